import numpy as np
import pytest
from scipy.stats import genextreme

from data_pipelines.analysis.by_region import with_regions
from data_pipelines.analysis.drivers import drivers
from data_pipelines.analysis.stations import analyse
from data_pipelines.decisions import drainage
from data_pipelines.decisions.base import InputData
from data_pipelines.library import world_data
from data_pipelines.spec.spec import make_spec
from tests.weather import LATER, made_up, run, series

GEV = genextreme(-drainage.SHAPE, drainage.LOCATION, drainage.SCALE)
STORMS = 80 * GEV.rvs((12, len(LATER)), random_state=0)
DAILY = made_up(wettest_day=STORMS[:2], temperature=series(10, 10, 0.5, 2))


def test_the_distribution_against_scipys():
    assert GEV.mean() == pytest.approx(1)
    assert drainage.design_storm(50) == pytest.approx(GEV.isf(1 / 50))
    for level in (0.2, 1.0, 2.5):
        assert drainage.exceedance(np.array(level)) == pytest.approx(GEV.sf(level))
        excess = GEV.expect(lambda x, level=level: x - level, lb=level)
        assert drainage.overflow(np.array(level)) == pytest.approx(excess)


@pytest.mark.parametrize("years", [10, 50])
def test_both_losses_are_least_at_the_design_storm_and_agree_near_it(years):
    capacity = drainage.design_storm(years) * np.linspace(0.97, 1.03, 61)
    exact, linear = (
        cost(capacity, np.array(1.0), years)
        for cost in (drainage.expected_cost, drainage.yearly_cost)
    )
    assert exact.argmin() == linear.argmin() == 30
    np.testing.assert_allclose(linear - exact.min(), exact - exact.min(), rtol=0.07, atol=1e-12)


@pytest.mark.parametrize(("degrees", "published"), [(1, 1.3), (1.5, 1.5), (2, 1.7), (4, 2.7)])
def test_the_ten_year_storm_comes_as_often_as_the_ipcc_says(degrees, published):
    row = run(DAILY, "drainage", {"scenario": {"warming": degrees}}, return_period=10).table.iloc[0]
    assert row["failure_before"] == pytest.approx(0.1)
    assert row["failure_after"] / 0.1 == pytest.approx(published, abs=0.1)


@pytest.mark.parametrize(("rate", "larger"), [(7, 8), (10, 12)])
def test_a_projection_is_the_same_with_or_without_daily_rain(rate, larger):
    settings, columns = {"projection": {}}, ["regret", "amount_after", "failure_after"]
    daily, without = (
        run(dataset, "drainage", settings, percent_per_degree=rate)
        for dataset in (DAILY, DAILY.drop_vars("wettest_day"))
    )
    np.testing.assert_allclose(daily.table[columns], without.table[columns], rtol=1e-5)
    assert daily.table["advice"].iloc[0] == f"Build drains {larger}% larger"
    assert ["same everywhere" in r.about["comment"] for r in (daily, without)] == [False, True]


def test_the_world_model_has_one_uplift_that_warming_drives_and_no_total():
    data = world_data("Malta")
    for fields in ({"projection": {"warming_level": 3}}, {}):
        spec = make_spec({"decision": {"kind": "drainage"}} | fields)
        table = analyse(data, spec).table
        assert table["amount_after"].nunique() == 1
        assert table["amount_after"].iloc[0] > 100
        assert table["regret_total"].isna().all()
    parts = drivers(data, spec, table.index[0])
    assert parts["Temperature"] == pytest.approx(table["regret"].iloc[0], rel=0.01)


def test_observed_storms_are_tested_at_stations_and_together():
    rain = STORMS * np.where(LATER, 1.25, 1)
    dataset = made_up(wettest_day=rain, lat=np.linspace(44, 49, 12))
    result = with_regions(InputData(dataset), run(dataset, "drainage"))
    ratio = rain[:, LATER].mean(axis=1) / rain[:, ~LATER].mean(axis=1)
    sizes = result.table["amount_after"] / result.table["amount_before"]
    np.testing.assert_allclose(sizes, ratio, rtol=0.015)
    france = result.regions.query("code == 'FRA' and weighting == 'equal'").iloc[0]
    index = (rain / rain.mean(axis=1, keepdims=True)).mean(axis=0)
    pooled = index[LATER].mean() / index[~LATER].mean()
    assert france["amount_after"] / france["amount_before"] == pytest.approx(pooled, rel=0.015)
    assert france["failure_after"] == pytest.approx(GEV.sf(GEV.isf(0.02) / pooled))
    assert france["status"] == "detected"
    assert france["p_value"] < result.table["p_value"].median() / 10


def test_past_storms_need_daily_rain():
    table = run(DAILY.drop_vars("wettest_day"), "drainage").table
    assert set(table["reason_code"]) == {"no_daily_rain"}
