"""Each province's response to global warming, as scripts/build_projections.py bundles it."""

import hashlib
from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd

from data_pipelines import bundled
from hdiv_core.arrays import Floats

FILE = bundled.FOLDER / "projections.npz"
#: The years of the curves of global warming.
YEARS = range(1850, 2101)
#: Responses are stored as whole multiples of this.
PRECISION = 0.002


@dataclass(frozen=True)
class Patterns:
    """Changes for each degree of global warming, and that warming itself."""

    identity: str
    provinces: pd.Index
    models: list[str]
    #: (province, model): °C, % of the year's rain, and points of relative humidity.
    warming: Floats
    rain: Floats
    humidity: Floats
    #: (province, 1): % of the mean wind. Only the mean of the models is published.
    wind: Floats
    #: (province, month): what a month adds to the year's response, the same in every model.
    warming_by_month: Floats
    rain_by_month: Floats
    #: (model): its place in the assessed range, which runs from -1 at 5% to 1 at 95%.
    places: Floats
    #: (pathway, 5% or best or 95%, year): °C above 1850-1900.
    curves: Floats


@cache
def patterns() -> Patterns:
    """The bundled patterns."""
    responses = ["warming", "rain", "humidity", "wind", "warming_by_month", "rain_by_month"]
    with np.load(FILE) as stored:
        return Patterns(
            identity=hashlib.sha256(FILE.read_bytes()).hexdigest()[:16],
            provinces=pd.Index(stored["provinces"]),
            models=stored["models"].tolist(),
            places=stored["places"],
            curves=stored["curves"],
            **{name: stored[name] * PRECISION for name in responses},
        )
