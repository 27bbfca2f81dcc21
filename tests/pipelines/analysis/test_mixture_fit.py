"""The check of a Gaussian mixture, on simulated weather."""

import numpy as np
import pytest

from data_pipelines.analysis.mixture_fit import check_mixture
from data_pipelines.errors import UserError
from measurements.mixture_fit import VARIABLES, simulate
from tests.weather import made_up, series


def test_the_edge_of_skewed_rain_is_found():
    fit = check_mixture(simulate(0.5, True, np.random.default_rng(0)), VARIABLES, 1)
    assert fit.fails
    assert 0 <= fit.worst[1] < 200
    assert list(fit.below_zero) == ["precipitation"]
    assert fit.below_zero["precipitation"] > 0.05


def test_a_right_model_passes_although_stations_and_months_are_correlated():
    rng = np.random.default_rng(2)
    fits = [check_mixture(simulate(0.5, False, rng), VARIABLES, 1, seed) for seed in range(8)]
    assert sum(fit.fails for fit in fits) <= 2
    assert len(fits[0].tested) == 60 * 12 / 3  # not ten stations' worth


def yearly(stations, noise=50):
    rain = series(800, 800, noise, stations, seed=1)
    return made_up(temperature=series(10, 10, 1, stations), precipitation=rain)


def test_many_stations_give_one_year_each():
    fit = check_mixture(yearly(300), VARIABLES, 1)
    assert (fit.step, len(fit.tested)) == ("year", 100)


@pytest.mark.parametrize(
    ("dataset", "message"),
    [(yearly(20), r"Too little data.* has 39\."), (yearly(300, 0), "Precipitation never varies")],
)
def test_it_says_why_it_cannot_answer(dataset, message):
    with pytest.raises(UserError, match=message):
        check_mixture(dataset, VARIABLES, 2)
