"""Kinds of weather from a dataset and a spec."""

import numpy as np
import pytest

from data_pipelines.analysis.weather_kinds import kinds_of_weather
from data_pipelines.crops.model import bundled_models
from data_pipelines.decisions.base import InputData
from data_pipelines.errors import UserError
from data_pipelines.spec.spec import make_spec
from tests.weather import LATER, YEARS, made_up, series

BOTH = ["temperature", "precipitation"]
MONTHS = np.arange(1, 13)


def seasonal(warming=0.0, stations=1):
    noise = np.random.default_rng(0).normal(size=(2, stations, len(YEARS), 12))
    summer = -np.cos(2 * np.pi * (MONTHS - 1) / 12)
    return made_up(
        temperature_monthly=12 + 12 * summer + noise[0] + warming * LATER[:, None],
        precipitation_monthly=(100 + 60 * summer) * np.exp(0.3 * noise[1]),
    )


def find(dataset, variables=BOTH, weights=None, **fields):
    spec = make_spec({"decision": {"kind": "any-change"}} | fields)
    weights = weights or dict.fromkeys(dataset["station"].values, 1.0)
    return kinds_of_weather(InputData(dataset, bundled_models()), spec, weights, variables)


def detected(found):
    return [kind for kind in found.kinds if kind.detected]


def test_warming_is_told_in_degrees_from_the_months_usual():
    found = find(seasonal(1.0))
    assert found.step == "month"
    assert found.years == (13, 26)
    assert len(detected(found)) == 2
    assert found.swing[0] == pytest.approx(np.sqrt(1.25), rel=0.1)  # the seasons are not in it
    assert 1 < found.typical[0][0] < 2


def test_only_the_season_counts_and_it_may_cross_the_new_year():
    dataset = seasonal(2.0 * np.isin(MONTHS, [11, 12, 1, 2]))
    winter, summer = (
        find(dataset, decision={"kind": "crop-shares", "season_start": start}) for start in (11, 5)
    )
    assert winter.step == "growing-season month"
    assert sum(winter.years) == len(YEARS) - 1
    assert len(detected(winter)) == 2
    assert not detected(summer)


def test_stations_count_by_their_weights():
    dataset = seasonal(np.array([2.0, -2.0])[:, None, None], stations=2)
    assert find(dataset, weights={"000": 0.9, "001": 0.1}).typical[0][0] > 0
    assert find(dataset, weights={"000": 0.1, "001": 0.9}).typical[0][0] < 0


def test_yearly_values_give_kinds_of_years():
    found = find(made_up(temperature=series(10, 11.5, 0.5, stations=3)), ["temperature"])
    assert found.step == "year"
    assert detected(found)[0].after > 0.5


def test_a_suspected_break_is_left_out_or_warned_of():
    dataset = seasonal(np.array([3.0, 0.0])[:, None, None], stations=2)
    dataset["temperature_break"] = ("station", "year"), np.outer([3.0, 0], YEARS == 2000)
    careful = find(dataset)
    assert (careful.stations, careful.left_out["a suspected break"]) == (1, 1)
    assert not detected(careful)
    assert find(dataset, exclude_breaks=False).caution == "Suspected break at 1 of the 2 stations"
    with pytest.raises(UserError, match="Suspected break in mean temperature in 2000"):
        find(dataset, weights={"000": 1.0})
    assert find(dataset, ["precipitation"]).stations == 2


def test_months_that_never_vary_are_left_out():
    frost = np.random.default_rng(0).integers(5, 25, (1, len(YEARS), 12)) * (MONTHS <= 3)
    found = find(made_up(frost_days_monthly=frost), ["frost_days"])
    assert found.steady_share == pytest.approx(0.75)
    with pytest.raises(UserError, match="no variation in frost days"):
        find(made_up(frost_days_monthly=0 * frost), ["frost_days"])


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"before": "1990-1999"}, "Too little data.* 10 and 20 years here, and this needs 12"),
        ({"before": "1961-1990"}, "Too little data.* 10 and 20 years here, and this needs 23"),
        ({"scenario": {"warming": 2}}, "two observed periods"),
    ],
)
def test_it_says_why_it_cannot_answer(fields, message):
    with pytest.raises(UserError, match=message):
        find(seasonal(), **fields)
