"""The choices of φ and estimator in the per-station comparison."""

from itertools import permutations

import numpy as np
import pytest
import xarray as xr

from hdiv_core import TableLoss, compare_periods, h_divergence
from hdiv_core.periods.rules import PickOne
from measurements.false_positives import AFTER, BEFORE, YEARS, simulated_losses

CHOICES = [("min", "exact"), (2.5, "exact"), ("js", "coin-flip"), ("min", "coin-flip")]
each_choice = pytest.mark.parametrize(("phi", "estimator"), CHOICES)


def labelled(table):
    years = np.arange(table.shape[1])
    return xr.DataArray(table, dims=("station", "year", "action"), coords={"year": years})


@pytest.fixture(scope="module")
def gappy():
    rng = np.random.default_rng(0)
    table = rng.normal(size=(24, 39, 5))
    table[:, 19:] += rng.normal(size=(24, 1, 5)) * np.linspace(0, 2, 24)[:, None, None]
    table[rng.random((24, 39)) < 0.05] = np.nan
    table[::3, :, 2] = np.nan
    return labelled(table).assign_coords(year=YEARS)


@each_choice
def test_the_statistic_is_the_general_divergence_and_the_costs_stay(gappy, phi, estimator):
    choice = {"phi": phi, "estimator": estimator, "rng": 7}
    result = compare_periods(gappy, BEFORE, AFTER, n_resamples=199, **choice)
    for station, found in zip(gappy, result["h_divergence"].values, strict=True):
        own = station.dropna("year", how="all").dropna("action")
        x, y = own.sel(year=slice(None, 1999)), own.sel(year=slice(2000, None))
        assert found == pytest.approx(h_divergence(x, y, TableLoss(), **choice), abs=1e-12)

    usual = compare_periods(gappy, BEFORE, AFTER, n_resamples=199, rng=7)
    same = [name for name in usual if name.startswith(("regret", "impact", "action", "change"))]
    xr.testing.assert_allclose(result[same], usual[same])
    table = result.to_dataframe()
    assert (
        table["h_divergence"].between(table["h_divergence_low"], table["h_divergence_high"]).all()
    )
    assert (table["h_divergence"] > table["chance_level"]).equals(table["p_value"] <= 0.05)
    for name in ("chance_level", "h_divergence_high"):
        assert not np.allclose(result[name], usual[name])


@each_choice
@pytest.mark.parametrize("n_before", [2, 3])
def test_p_values_against_every_order_of_the_years(phi, estimator, n_before):
    table = np.random.default_rng(n_before).integers(0, 4, (3, 6, 3)) / 10
    choice = {"phi": phi, "estimator": estimator, "rng": 1}
    options = {"n_resamples": 19_999, "serial_correlation": "ignore", **choice}
    result = compare_periods(labelled(table), range(n_before), range(n_before, 6), **options)
    for station, p_value in zip(table, result["p_value"].values, strict=True):
        null = [
            h_divergence(*np.split(station[list(order)], [n_before]), TableLoss(), **choice)
            for order in permutations(range(6))
        ]
        exact = np.mean(np.array(null) >= null[0] - 1e-12)
        assert p_value == pytest.approx(exact, abs=4 * np.sqrt(exact * (1 - exact) / 2e4) + 1e-9)


def test_a_power_of_one_is_the_default(gappy):
    xr.testing.assert_identical(*(compare_periods(gappy, BEFORE, AFTER, phi=p) for p in ("js", 1)))


def test_min_sees_a_change_that_no_action_can_answer():
    losses = labelled(np.repeat([1.0, 3.0], 10).reshape(1, 20, 1))
    result = compare_periods(losses, range(10), range(10, 20), phi="min").squeeze()
    assert (result["h_divergence"], result["regret"], result["status"]) == (1, 0, "detected")


def test_leaving_out_hopeless_actions_changes_nothing_under_min(monkeypatch):
    losses = simulated_losses(40, 0.5, np.random.default_rng(1))
    quick = compare_periods(losses, BEFORE, AFTER, n_resamples=299, phi="min")
    monkeypatch.setattr(PickOne, "contenders", lambda _, table, *rest: ~np.isnan(table[..., 0]))
    full = compare_periods(losses, BEFORE, AFTER, n_resamples=299, phi="min")
    xr.testing.assert_allclose(quick, full, atol=1e-10)


@each_choice
def test_a_persistent_level_of_loss_is_not_taken_for_a_change(phi, estimator):
    rng = np.random.default_rng(2)
    squares = simulated_losses(1500, 0.55, rng)
    level = (squares.sel(action=0) - squares.sel(action=1)).to_numpy()  # linear in the weather
    losses = labelled(level[..., None] + 0.3 * rng.normal(size=(1500, 39, 2)))
    options = {"n_resamples": 199, "phi": phi, "estimator": estimator}
    result = compare_periods(losses, range(19), range(19, 39), **options)
    assert 0.015 < (result["p_value"] <= 0.05).mean() < 0.08


@pytest.mark.parametrize(
    ("options", "message"),
    [({"phi": "max"}, "phi must"), ({"phi": 0.5}, "s >= 1"), ({"estimator": "x"}, "estimator")],
)
def test_unknown_choices_are_named(options, message):
    with pytest.raises(ValueError, match=message):
        compare_periods(labelled(np.ones((1, 4, 2))), [0, 1], [2, 3], **options)
