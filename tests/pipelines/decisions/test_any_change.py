import numpy as np
import pytest
from sklearn.metrics.pairwise import rbf_kernel

from data_pipelines.decisions.any_change import change_in_words
from data_pipelines.errors import UserError
from data_pipelines.weather.variables import VARIABLES
from tests.weather import LATER, made_up, run, series

KIND = "any-change"


def test_the_divergence_is_mmd_squared_on_standardised_weather():
    weather = {"temperature": series(10, 11, 0.5), "precipitation": series(900, 950, 150, seed=1)}
    points = np.concatenate(list(weather.values())).T
    gram = rbf_kernel(points / points.std(axis=0), gamma=1 / 4)
    weights = np.where(LATER, 1 / 20, -1 / 19)
    row = run(made_up(**weather), KIND).table.iloc[0]
    assert row["h_divergence"] == pytest.approx(weights @ gram @ weights)
    assert row["status"] == "detected"


def test_the_advice_says_what_changed():
    dataset = made_up(temperature=series(10, 10.6, 0), precipitation=series(1000, 1090, 0))
    assert run(dataset, KIND).table["advice"].item() == "0.6 °C warmer, 9% wetter"


@pytest.mark.parametrize(
    ("name", "before", "after", "words"),
    [
        ("wind_speed", 4, 3, "25% less windy"),
        ("wet_days", 100, 88, "12.0 fewer wet days a year"),
        ("humidity", 70, 72.5, "2.5 points more humid"),
        ("precipitation", 0, 3, "3.0 mm wetter"),
        ("temperature", 10, 10.04, ""),
    ],
)
def test_changes_in_words(name, before, after, words):
    assert change_in_words(name, VARIABLES[name], before, after) == words


def test_a_fine_bandwidth_sees_a_change_in_spread_that_a_coarse_one_misses():
    swings = np.where(LATER, 3, 0.3) * np.resize([1, -1, 0], 39) + 10
    swings[LATER] -= swings[LATER].mean() - swings[~LATER].mean()
    fine, coarse = (
        run(made_up(temperature=swings), KIND, bandwidth=width).table.iloc[0] for width in (0.5, 10)
    )
    assert (fine["status"], coarse["status"]) == ("detected", "not_detected")
    assert fine["advice"] == "The same on average"


def test_only_the_chosen_variables_count():
    dataset = made_up(temperature=series(10, 10, 0), wind_speed=series(4, 3, 0.2))
    assert run(dataset, KIND).table["h_divergence"].item() == 0
    assert run(dataset, KIND, variables=["wind_speed"]).table["status"].item() == "detected"


@pytest.mark.parametrize(("gauges", "inputs"), [(5, 2), (2, 1)])
def test_precipitation_is_left_out_when_it_would_cost_most_stations(gauges, inputs):
    rain = series(900, 900, 100, 10)
    rain[gauges:] = np.nan
    result = run(made_up(temperature=series(10, 11, 1, 10), precipitation=rain), KIND)
    assert result.inputs == ["temperature", "precipitation"][:inputs]


def test_any_variable_will_do_and_a_wrong_one_is_named():
    dataset = made_up(rainy_days=series(100, 120, 5))
    assert run(dataset, KIND).inputs == ["rainy_days"]
    for name, message in (("humidity", "needs humidity"), ("rainy", "Did you mean 'rainy_days'")):
        with pytest.raises(UserError, match=message):
            run(dataset, KIND, variables=[name])


def test_the_divergence_grows_with_a_scenarios_warming():
    dataset = made_up(temperature=series(10, 10, 0.5))
    rows = [run(dataset, KIND, {"scenario": {"warming": w}}).table.iloc[0] for w in (1, 2)]
    assert rows[0]["h_divergence"] < rows[1]["h_divergence"]
    assert rows[0]["loss_before"] == pytest.approx(rows[1]["loss_before"])
