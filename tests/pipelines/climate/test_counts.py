import numpy as np
import pytest
import xarray as xr

from data_pipelines import bundled
from data_pipelines.climate.counts import (
    days_above,
    degree_days_above,
    movable_counts,
    moved_counts,
    spread_of,
)
from data_pipelines.weather.dataset import open_dataset
from data_pipelines.weather.sun import DAYS_IN_MONTH


@pytest.fixture(scope="module")
def korea():
    return open_dataset(bundled.SAMPLE).isel(station=slice(0, None, 6))


def test_expected_counts_match_those_of_normal_days():
    days = np.random.default_rng(0).normal(27, 2.5, 400_000)
    means = xr.DataArray(np.full(12, 27.0), dims="month")
    share = days_above(means, 30, 2.5) / DAYS_IN_MONTH
    excess = degree_days_above(means, 30, 2.5) / DAYS_IN_MONTH
    assert share.to_numpy() == pytest.approx((days > 30).mean(), rel=0.02)
    assert excess.to_numpy() == pytest.approx((days - 30).clip(0).mean(), rel=0.02)


def test_no_warming_leaves_every_count_as_it_was(korea):
    moved = moved_counts(korea, 0.0)
    assert {"hot_days", "frost_days_monthly", "heating_degree_days"} <= moved.keys()
    for name, values in moved.items():
        np.testing.assert_array_equal(values, korea[name])


def test_counts_move_the_right_way_and_stay_possible(korea):
    moved = moved_counts(korea, 10.0)
    for name, sign in (("hot_days", 1), ("frost_days", -1), ("heating_degree_days", -1)):
        gained = sign * (moved[name] - korea[name])
        assert gained.min() >= 0
        assert gained.median() > 30
        assert (moved[name].isnull() == korea[name].isnull()).all()
    assert moved["frost_days_monthly"].min() == 0
    assert moved["hot_days_monthly"].max() == 31
    assert moved["hot_days_monthly"].sel(month=6).max() <= 30


def test_degree_days_together_gain_the_whole_warming(korea):
    moved = moved_counts(korea, 0.5)
    cooling, heating = (moved[n] - korea[n] for n in ("cooling_degree_days", "heating_degree_days"))
    assert float((cooling - heating).median()) == pytest.approx(0.5 * 365.25, rel=0.02)


def test_warming_may_vary_by_month_and_member(korea):
    warming = xr.DataArray(np.outer([1, 2], np.arange(12) == 6), dims=("member", "month"))
    moved = moved_counts(korea, warming, ["hot_days"])
    gained = (moved["hot_days_monthly"] - korea["hot_days_monthly"]).mean(["station", "year"])
    assert moved.keys() == {"hot_days", "hot_days_monthly"}
    assert 0 < gained[6, 0] < gained[6, 1]
    assert not gained.drop_sel(month=7).any()


def test_a_count_without_its_monthly_temperature_is_not_moved(korea):
    without = korea.drop_vars("temperature_max_monthly")
    assert "hot_days" not in {*movable_counts(without), *moved_counts(without, 2.0)}


def test_the_spread_is_the_datasets_own_or_follows_the_latitude():
    places = xr.Dataset(coords={"station": [*"abc"], "lat": ("station", [0, -60, np.nan])})
    assert spread_of(places).sel(month=1).to_numpy().tolist() == [1.4, 4.1, 3.0]
    own = spread_of(places).copy(data=np.repeat([[2.0], [np.nan], [5.0]], 12, axis=1))
    assert spread_of(places.assign(daily_spread=own))[:, 0].to_numpy().tolist() == [2.0, 4.1, 5.0]
