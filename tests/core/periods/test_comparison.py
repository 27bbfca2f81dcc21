from itertools import combinations

import numpy as np
import pytest
import xarray as xr
from scipy.optimize import minimize
from scipy.special import xlogy
from scipy.stats import false_discovery_control

from hdiv_core import TableLoss, compare_periods, h_divergence
from hdiv_core.periods import serial
from hdiv_core.periods.comparison import Comparison, q_values
from hdiv_core.periods.rules import Allocate, PickOne
from measurements.false_positives import AFTER, BEFORE, YEARS, false_positive_rate, simulated_losses


def labelled(table, years=None):
    table = np.asarray(table, dtype=float)
    years = np.arange(table.shape[1]) if years is None else years
    return xr.DataArray(table, dims=("station", "year", "action"), coords={"year": years})


def test_a_case_worked_by_hand():
    # Mean losses are (1, 3, 2.25) before and (6, 2, 2.5) after.
    table = [[[0, 2, 2], [2, 4, 2.5], [5, 2, 2], [6, 1, 3], [7, 3, 2.5]]]
    losses = labelled(table).assign_coords(action=["rye", "maize", "wheat"])
    result = compare_periods(losses, [0, 1], [2, 3, 4]).isel(station=0)
    assert result["h_divergence"] == pytest.approx(2.375 - 1.5)
    assert result["regret"] == pytest.approx(4)
    assert result["impact"] == pytest.approx(1)
    best = [result[f"action_{name}"].item() for name in ("before", "after", "pooled")]
    assert best == ["rye", "maize", "wheat"]


def test_among_tied_actions_the_smallest_regret_counts():
    # 0.1 + 0.2 is not 0.3 in floating point, and is still a tie.
    result = compare_periods(labelled([[[0.3, 0.1 + 0.2, 1], [5, 3, 2]]]), [0], [1])
    assert (result["regret"].item(), result["action_before"].item()) == (1, 1)


def test_a_tie_in_the_second_period_keeps_the_old_action():
    result = compare_periods(labelled([[[2, 1], [3, 3]]]), [0], [1]).isel(station=0)
    assert result["action_before"] == result["action_after"] == result["action_pooled"] == 1
    assert (result["h_divergence"], result["regret"], result["p_value"]) == (0, 0, 1)


@pytest.fixture(scope="module")
def gappy():
    """Stations with a shift of their own, missing years, and actions ruled out."""
    rng = np.random.default_rng(0)
    table = rng.normal(size=(60, 39, 6))
    table[:, 19:] += rng.normal(size=(60, 1, 6)) * np.linspace(0, 3, 60)[:, None, None]
    table[rng.random((60, 39)) < 0.12] = np.nan
    table[::3, :, 2] = np.nan
    return labelled(table, YEARS)


def test_stations_agree_with_the_general_divergence_on_the_years_they_have(gappy):
    result = compare_periods(gappy, BEFORE, AFTER, min_years=1)
    for index in range(60):
        own = gappy[index].dropna("year", how="all").dropna("action")
        x, y = own.sel(year=slice(None, 1999)), own.sel(year=slice(2000, None))
        row = result.isel(station=index)
        assert (row["years_before"], row["years_after"]) == (len(x), len(y))
        assert row["h_divergence"] == pytest.approx(h_divergence(x, y, TableLoss()), abs=1e-12)
        whole_change = (y.mean("year") - x.mean("year"))[x.mean("year").argmin("action")]
        assert row["regret"] + row["impact"] == pytest.approx(whole_change)
    assert (result["h_divergence"] <= result["regret"] / 2).all()
    assert (result["action_after"][::3] != 2).all()


def test_statuses_ranges_and_q_values(gappy):
    result = compare_periods(gappy, BEFORE, AFTER).to_dataframe()
    short = (result["years_before"] < 15) | (result["years_after"] < 15)
    assert short.any()
    assert (result["status"] == "too_few_years").equals(short)
    assert result[short].drop(columns=["status", "years_before", "years_after"]).isna().all().all()
    tested = result[~short]
    np.testing.assert_allclose(tested["q_value"], false_discovery_control(tested["p_value"]))
    assert (tested["status"] == "detected").equals(tested["q_value"] <= 0.1)
    assert set(tested["status"]) == {"detected", "not_detected"}
    assert (tested["h_divergence"] > tested["chance_level"]).equals(tested["p_value"] <= 0.05)
    for cost in ("h_divergence", "regret", "impact"):
        assert tested[cost].between(tested[f"{cost}_low"], tested[f"{cost}_high"]).all()
    assert (tested["regret_low"][tested["p_value"] > 0.05] == 0).all()


def test_the_best_action_changes_in_all_half_or_none_of_the_resamples():
    noise = np.tile([-1.0, 1.0], 20) * np.repeat(np.linspace(0.5, 1.5, 20), 2)
    second = [np.where(np.arange(40) < 20, 3, later) + noise for later in (-3, 0, 3)]
    table = np.stack([np.zeros((3, 40)), second], axis=2)
    result = compare_periods(labelled(table), range(20), range(20, 40))
    np.testing.assert_allclose(result["change_share"], [1, 0.5, 0], atol=0.07)


def test_small_p_values_get_more_shuffles_only_where_the_verdict_needs_them():
    table = np.random.default_rng(6).normal(size=(300, 39, 2))
    table[0, :, 0] += np.where(YEARS < 2000, -4, 4)
    losses = labelled(table, YEARS)
    default = compare_periods(losses, BEFORE, AFTER)
    fixed = compare_periods(losses, BEFORE, AFTER, n_resamples=999)
    assert (default["p_value"][0], fixed["p_value"][0]) == (1e-4, 1e-3)
    assert (default["status"][0], fixed["status"][0]) == ("detected", "not_detected")
    np.testing.assert_array_equal(default["permutations"] == 9999, fixed["p_value"] <= 0.01)
    among_few = compare_periods(losses[:5], BEFORE, AFTER).isel(station=0)
    assert (among_few["permutations"], among_few["status"]) == (999, "detected")


def test_a_station_does_not_depend_on_its_company_or_the_order_of_years(gappy):
    together = compare_periods(gappy, BEFORE, AFTER, n_resamples=999).drop_vars(
        ["q_value", "status"]
    )
    rearranged = gappy[7:9].roll(year=20, roll_coords=True).transpose("action", "station", "year")
    apart = compare_periods(rearranged, BEFORE, AFTER, n_resamples=999).drop_vars(
        ["q_value", "status"]
    )
    xr.testing.assert_allclose(together.isel(station=slice(7, 9)), apart)


@pytest.mark.parametrize("n_before", [3, 5, 8])
def test_p_values_against_full_enumeration(n_before):
    rng = np.random.default_rng(n_before)
    table = rng.integers(0, 4, (12, 11, 3)) / 10  # few values, so many ties
    table[6:, n_before:, 0] += 0.2
    table[::2, 10] = np.nan
    periods = range(n_before), range(n_before, 11)
    options = {"min_years": 2, "n_resamples": 99_999, "serial_correlation": "ignore"}
    result = compare_periods(labelled(table), *periods, **options)
    for station, p_value in zip(table, result["p_value"].values, strict=True):
        station = station[~np.isnan(station[:, 0])]
        null = [
            h_divergence(station[list(first)], np.delete(station, first, axis=0), TableLoss())
            for first in combinations(range(len(station)), n_before)
        ]
        exact = np.mean(np.array(null) >= null[0] - 1e-12)
        assert p_value == pytest.approx(exact, abs=4 * np.sqrt(exact * (1 - exact) / 1e5) + 1e-9)


@pytest.mark.parametrize("split", [5, 19, 33])
def test_leaving_out_hopeless_actions_changes_nothing(split, monkeypatch):
    losses = simulated_losses(80, 0.5, np.random.default_rng(1))
    losses[:40, split:] = losses[:40, split:].roll(action=20).values  # a change far beyond chance
    quick = compare_periods(losses, YEARS[:split], YEARS[split:], n_resamples=499)
    monkeypatch.setattr(PickOne, "contenders", lambda _, table, *rest: ~np.isnan(table[..., 0]))
    full = compare_periods(losses, YEARS[:split], YEARS[split:], n_resamples=499)
    xr.testing.assert_allclose(quick, full, atol=1e-10)


@pytest.mark.parametrize(("correlation", "limit"), [(0, 0.06), (0.3, 0.07), (0.55, 0.07)])
def test_false_positives_stay_near_the_level_when_years_are_correlated(correlation, limit):
    assert 0.025 < false_positive_rate(correlation, "adjust", batches=4) <= limit


def test_a_plain_shuffle_is_misled_by_correlated_years():
    assert false_positive_rate(0.55, "ignore", batches=1) > 0.2


@pytest.mark.parametrize("noise", [0, 0.01, 0.1, 0.3])
def test_a_sudden_change_is_not_taken_for_persistence(noise):
    weather = (YEARS >= 2000) + noise * np.random.default_rng(5).normal(size=(50, 39))
    losses = labelled((weather[..., None] - np.linspace(0, 1, 5)) ** 2, YEARS)
    result = compare_periods(losses, BEFORE, AFTER)
    assert (result["status"] == "detected").all()
    assert result["p_value"].median() == 1 / 1000  # no shuffle comes near


def test_the_serial_allowance_follows_its_definition():
    rng = np.random.default_rng(2)
    years = rng.permutation(np.delete(np.arange(1981, 2011), [4, 5, 17]))
    weights, rho, n = rng.normal(size=27), 0.6, 27
    c = rho ** np.abs(years[:, None] - years)
    expected = np.sqrt(weights @ c @ weights / (weights @ weights * (n - c.sum() / n) / (n - 1)))
    assert serial.inflation(years[None], weights, np.array([rho])) == pytest.approx(expected)

    table = simulated_losses(1, 0.6, rng).values[0]
    centred = table - table.mean(axis=0) - table.mean(axis=1, keepdims=True) + table.mean()
    component = np.linalg.svd(centred)[0][:, 0]
    residual = component - np.polyval(np.polyfit(YEARS, component, 1), YEARS)
    r = residual[1:] @ residual[:-1] / (residual @ residual)
    component = serial.first_component(table.T[None])
    assert serial.lag_correlation(component, YEARS[None], 19) == pytest.approx((39 * r + 2) / 35)


def test_ranges_cover_the_true_costs_about_nine_times_in_ten():
    weather = np.random.default_rng(3).normal(size=(1500, 39)) + 1.5 * (YEARS >= 2000)
    losses = labelled((weather[..., None] - np.arange(-1.5, 3, 0.05)) ** 2, YEARS)
    result = compare_periods(losses, BEFORE, AFTER, n_resamples=199)
    for cost, truth in {"regret": 1.5**2, "h_divergence": 1.5**2 / 4, "impact": 0}.items():
        covered = (result[f"{cost}_low"] <= truth) & (truth <= result[f"{cost}_high"])
        assert 0.85 < covered.mean() < 0.96


def test_shares_against_a_numerical_optimum():
    table = np.random.default_rng(4).normal(size=(1, 9, 4))
    table[..., 1] = np.nan
    row = (
        Comparison(range(4), range(4, 9))
        .measure(labelled(table), Allocate(np.array([0.7])))
        .squeeze()
    )
    p, q = (np.delete(part.mean(axis=0), 1) for part in (table[0, :4], table[0, 4:]))

    def loss(shares, means):
        return shares @ means + 0.7 * xlogy(shares, shares).sum()

    whole = {"type": "eq", "fun": lambda shares: shares.sum() - 1}
    old, new, pooled = (
        minimize(loss, np.ones(3) / 3, (m,), bounds=[(1e-9, 1)] * 3, constraints=whole, tol=1e-14)
        for m in (p, q, (p + q) / 2)
    )
    np.testing.assert_allclose(row["plan_after"], np.insert(new.x, 1, 0), atol=1e-6)
    assert row["regret"] == pytest.approx(loss(old.x, q) - new.fun, abs=1e-6)
    assert row["h_divergence"] == pytest.approx(pooled.fun - (old.fun + new.fun) / 2, abs=1e-8)


@pytest.mark.parametrize(
    ("losses", "options", "message"),
    [
        (labelled(np.ones((1, 4, 2))), {"after": [1, 2]}, "1 is in both"),
        (labelled(np.ones((1, 4, 2))), {"after": []}, "at least one year"),
        (labelled(np.ones((1, 4, 2))), {"n_resamples": 0}, "n_resamples"),
        (labelled(np.ones((1, 4, 2))), {"serial_correlation": "no"}, "'adjust' or 'ignore'"),
        (labelled(np.ones((1, 4, 2)))[0], {}, "dimensions"),
        (labelled(np.ones((1, 4, 2)), [0, 1, 1, 2]), {}, "same year twice"),
        (labelled(np.full((1, 4, 2), np.inf)), {}, "infinite"),
        (labelled([[[1, np.nan], [1, 1], [1, 1], [1, 1]]]), {}, "not otherwise"),
    ],
)
def test_bad_input_is_named(losses, options, message):
    with pytest.raises(ValueError, match=message):
        compare_periods(losses, **{"before": [0, 1], "after": [2, 3], **options})


@pytest.mark.parametrize(("years", "n_resamples"), [(1, None), (2, None), (10, 1)])
def test_a_change_that_could_not_be_detected_is_not_called_undetected(years, n_resamples):
    losses = labelled([np.repeat([[1, 2], [9, 2]], years, axis=0)])
    with pytest.warns(UserWarning, match="No change can be detected at 1 of 1 stations"):
        result = compare_periods(
            losses, range(years), range(years, 2 * years), n_resamples=n_resamples
        )
    assert (result["status"].item(), result["regret"].item()) == ("undetectable", 7)


def test_a_pair_of_years_is_not_taken_for_a_span():
    with pytest.raises(ValueError, match=r"Write range\(0, 10\)"):
        compare_periods(labelled(np.ones((1, 20, 2))), (0, 9), (10, 19))


def test_q_values_are_scipy_s():
    p = np.random.default_rng(0).random(200).round(2) ** 3
    np.testing.assert_array_equal(q_values(p), false_discovery_control(p))
