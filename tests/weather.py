"""Made-up datasets for tests."""

import numpy as np
import xarray as xr

from data_pipelines.analysis.stations import analyse
from data_pipelines.crops.model import bundled_models
from data_pipelines.decisions.base import InputData
from data_pipelines.sources import Source
from data_pipelines.spec.spec import make_spec
from data_pipelines.weather.dataset import describe
from data_pipelines.weather.variables import VARIABLES, own_attribute, own_variable

YEARS = np.arange(1981, 2020)
LATER = YEARS >= 2000


def made_up(*, lat=48.0, lon=2.0, country="FRA", years=YEARS, **variables):
    """Variables are (station, year), or (station, year, month) for names that end in _monthly."""
    arrays = {}
    for name, values in variables.items():
        values = np.asarray(values, dtype=float)
        if name.endswith("_monthly"):
            base = name.removesuffix("_monthly")
            arrays[name] = ("station", "year", "month"), values
            summary = np.mean if VARIABLES[base].kind == "mean" else np.sum
            arrays[base] = ("station", "year"), summary(values, axis=2)
        else:
            arrays[name] = ("station", "year"), np.atleast_2d(values)
    weather = xr.Dataset(arrays, coords={"year": years})
    count = weather.sizes["station"]
    if "month" in weather.dims:
        weather["month"] = np.arange(1, 13)
    details = {"lat": lat, "lon": lon, "elevation": 100.0, "country": country}
    weather = weather.assign_coords(
        station=[f"{index:03}" for index in range(count)],
        name=("station", [f"Place {index}" for index in range(count)]),
        **{name: ("station", np.broadcast_to(value, count)) for name, value in details.items()},
    )
    return describe(weather, title="Made up", sources=[Source("Made up for a test")])


def with_own(dataset, name, label, unit, values):
    """The dataset with one variable of the user's own."""
    weather = dataset.assign({name: (("station", "year"), np.asarray(values, dtype=float))})
    weather = weather.assign_attrs(own_attribute({name: own_variable(label, unit)}))
    return describe(weather, title="Made up", sources=[Source("Made up for a test")])


def series(before, after, noise, stations=1, seed=0):
    """(station, year) with a mean for each of the default periods."""
    draws = np.random.default_rng(seed).normal(0, noise, (stations, len(YEARS)))
    return np.where(LATER, after, before) + draws


def run(dataset, kind, settings=None, **parameters):
    """The result of a decision on a dataset."""
    spec = make_spec({**(settings or {}), "decision": {"kind": kind, **parameters}})
    return analyse(InputData(dataset, bundled_models()), spec)
