"""Dependence within countries, on simulated ones."""

import numpy as np
import pytest

from hdiv_core.inference.dependence.panel import dependence_pvalue, swings
from measurements.crop_checks import COUNTRY, YEAR, series, simulate


def test_swings_have_no_level_trend_or_scale():
    noise = series(0, 0, np.random.default_rng(0))
    dressed = (1 + COUNTRY[:, None]) * (noise + 5 + (YEAR[:, None] / 10) ** 3)
    assert swings(dressed, COUNTRY, YEAR) == pytest.approx(swings(noise, COUNTRY, YEAR))


def test_a_series_that_never_swings_depends_on_nothing():
    weather, _ = simulate(0, 0, 0, np.random.default_rng(0))
    steady = swings(YEAR[:, None] * 0.02, COUNTRY, YEAR)
    assert dependence_pvalue(weather, steady, COUNTRY, YEAR) == 1


def test_a_link_without_correlation_is_found():
    weather, noise = simulate(0, 0, 0, np.random.default_rng(0))
    harvest = swings(noise - 0.5 * weather[:, :1] ** 2, COUNTRY, YEAR)
    assert dependence_pvalue(weather, harvest, COUNTRY, YEAR) < 0.01


def test_countries_that_share_their_years_are_not_independent_witnesses():
    rng = np.random.default_rng(2)
    trials = [dependence_pvalue(*simulate(0.95, 0.3, 0, rng), COUNTRY, YEAR) for _ in range(20)]
    assert np.sum(np.array(trials) <= 0.05) <= 4
