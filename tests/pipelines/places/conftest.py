import numpy as np
import pytest

from data_pipelines.analysis.stations import analyse
from data_pipelines.decisions.base import InputData
from data_pipelines.places import geography
from data_pipelines.spec.spec import make_spec
from tests.weather import made_up, series

GUESS = {
    "kind": "formula",
    "loss": "(temperature - a)**2",
    "actions": {"start": 5, "stop": 20, "step": 0.25},
    "unit": "°C²",
}


@pytest.fixture
def analysed():
    """InputData and a result for stations at (lat, lon), each warming by its own amount."""

    def analyse_at(places, warming=2.0, **settings):
        lat, lon = np.array(places, dtype=float).T
        after = 10 + np.broadcast_to(warming, len(lat))[:, None]
        temperature = series(10, after, 0.5, len(lat))
        country = geography.country_at(lat, lon)
        input_data = InputData(made_up(lat=lat, lon=lon, country=country, temperature=temperature))
        spec = make_spec({"decision": GUESS, "exclude_breaks": False, **settings})
        return input_data, analyse(input_data, spec)

    return analyse_at
