"""A region's test and ranges, against the station's own and on simulated neighbours."""

import numpy as np
import pytest
import xarray as xr
from scipy import sparse

from hdiv_core.periods.comparison import Comparison
from hdiv_core.periods.kernel_features import kernel_features
from hdiv_core.periods.regional import compare_regions, sums_of
from hdiv_core.periods.rules import Allocate, MatchMean, PickOne
from measurements.regions import LATER, YEARS, Case, measure, simulate

PERIODS = YEARS[~LATER].tolist(), YEARS[LATER].tolist()


def losses_of(stations=1, shift=0.5, missing=0.0, seed=3):
    case = Case(stations, 0.5, 0.0, 0.0, missing, shift)
    return simulate(case, np.random.default_rng(seed))


def regions(losses, weights, rule=None, **settings):
    comparison = Comparison(*PERIODS, min_years=5, **settings)
    shares = sparse.csr_array(weights)
    sums = sums_of(comparison, comparison.batches(losses, rule or PickOne()), shares)
    return compare_regions(comparison, [sums], shares)


@pytest.mark.parametrize(
    "settings", [{}, {"phi": "min"}, {"phi": 2.0}, {"estimator": "coin-flip"}], ids=str
)
@pytest.mark.parametrize("kind", ["pick", "allocate", "match"])
def test_one_station_with_gaps_gets_its_own_test(kind, settings):
    losses = losses_of(missing=0.15)
    rule = {"pick": PickOne(), "allocate": Allocate(np.ones(1)), "match": MatchMean()}[kind]
    if kind == "match":
        features = kernel_features(losses[..., :1].to_numpy() / 6)
        losses = xr.DataArray(features, dims=losses.dims, coords={"year": YEARS})
    settings = settings | {"n_resamples": 3999}
    alone = Comparison(*PERIODS, min_years=5, **settings).measure(losses, rule)
    found = regions(losses, [[1.0]], rule, **settings)
    # Other shuffles of the same years: four standard errors of the difference are 0.045 at most.
    assert found["p_value"] == pytest.approx(alone["p_value"].values, abs=0.045)
    assert found["chance_level"] == pytest.approx(alone["chance_level"].values, rel=0.2)
    assert found["regret_low"] <= alone["regret"].values <= found["regret_high"]


def test_copies_of_a_station_are_no_more_evidence_than_one():
    losses = losses_of()
    copies = xr.concat([losses] * 20, "station")
    one = regions(losses, [[1.0]], serial_correlation="ignore")
    many = regions(copies, np.full((1, 20), 0.05), serial_correlation="ignore")
    for name, values in one.items():
        assert many[name] == pytest.approx(values)


def test_independent_stations_add_up_to_evidence():
    losses = simulate(Case(30, 0.0, 0.0, 0.0, shift=0.5), np.random.default_rng(0))
    found = regions(losses, np.vstack([np.full(30, 1 / 30), np.eye(30)]))
    assert found["p_value"][0] < 0.01 < 0.05 < np.median(found["p_value"][1:])
    assert 0 < found["regret_low"][0] < 0.25 < found["regret_high"][0]


def test_stations_may_come_in_parts():
    losses, weights = losses_of(6, missing=0.1), np.random.default_rng(0).dirichlet(np.ones(6), 3)
    comparison, shares = Comparison(*PERIODS, min_years=5), sparse.csr_array(weights)
    parts = [
        sums_of(comparison, comparison.batches(losses[some], PickOne()), shares[:, some])
        for some in (slice(2), slice(2, None))
    ]
    found = compare_regions(comparison, parts, shares)
    for name, values in regions(losses, weights).items():
        assert found[name] == pytest.approx(values)


def test_a_choice_that_never_changes_costs_nothing():
    losses = losses_of(3)[..., :2] * 0 + [1.0, 2.0]
    found = regions(losses, np.full((1, 3), 1 / 3))
    assert found["p_value"] == 1
    assert found["regret_high"] == found["chance_level"] == 0


@pytest.mark.parametrize(
    "case", [Case(8, 0.7, 0.55, 0.55, missing=0.05), Case(12, 0.5, 0.55, 0.0)], ids=["all", "swing"]
)
def test_false_positives_on_correlated_stations(case):
    """A test at 5% rejects more than 17 of 200 about once in a hundred."""
    rejected, covered = measure(case, 200)
    assert rejected <= 17 / 200
    assert covered >= 0.85


def test_without_the_allowance_persistent_weather_passes_for_change():
    rejected, _ = measure(Case(4, 0.7, 0.55, 0.55), 100, serial_correlation="ignore")
    assert rejected > 0.15


def test_rounding_does_not_move_the_range_where_no_action_can_change():
    losses = simulate(Case(12, 0.7, 0.6, 0.0), np.random.default_rng(1)).isel(action=[0, -1])
    losses += xr.DataArray([0, 1e4], dims="action")
    weights = np.full((1, 12), 1 / 12)
    plain, scaled = regions(losses, weights), regions(3 * losses, weights)
    assert plain["p_value"] == 1
    assert scaled["impact_high"] == pytest.approx(3 * plain["impact_high"], rel=1e-9)
