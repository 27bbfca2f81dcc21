"""The standard in force: its cost, its failures, its expiry, and the cost of waiting."""

import numpy as np
import pandas as pd
import pytest
import xarray as xr

from data_pipelines.analysis.by_region import overall_figures
from data_pipelines.analysis.outlook.decades import DECADES, costs_by_decade
from data_pipelines.analysis.stations import analyse
from data_pipelines.analysis.waiting import expiry, present_value, with_waiting
from data_pipelines.errors import UserError
from data_pipelines.library import world_data
from data_pipelines.results.columns import WAITING_COLUMNS
from data_pipelines.results.netcdf import open_result, save_result
from data_pipelines.spec.spec import make_spec
from tests.weather import LATER, made_up, run, series

SEASONS = -12 * np.cos(np.arange(12) * np.pi / 6)
WEATHER = made_up(
    temperature_monthly=series(14, 16, 0.4)[..., None] + SEASONS,
    precipitation=series(1000, 800, 170),
)
WARMER = {"scenario": {"warming": 2, "rain_percent": -10}}
SQUARED = {"loss": "(temperature - a)**2", "actions": {"start": 0, "stop": 30, "step": 1}}
TABLE = {"variable": "temperature", "points": [10, 20], "payoffs": {"Oak": [9, 1], "Pine": [1, 9]}}


@pytest.mark.parametrize("settings", [{}, WARMER])
@pytest.mark.parametrize("kind", ["water", "cooling"])
def test_the_old_best_plan_as_a_standard_costs_the_regret(kind, settings):
    plain = run(WEATHER, kind, settings)
    row, decision = plain.table.iloc[0], plain.spec.decision
    old = getattr(decision, "design_temperature", float)(row["amount_before"])
    stated = run(WEATHER, kind, settings, current=old).table.iloc[0]
    assert np.isnan(row["current_cost"])
    assert stated["current_cost"] == pytest.approx(row["regret"])
    assert (stated["current_cost_before"], stated["regret"]) == (0, row["regret"])
    assert stated["failure_after"] == pytest.approx(row["failure_after"])
    assert row["failure_after"] > row["failure_before"]


def test_a_backup_fails_in_the_years_when_the_river_leaves_more_unmet():
    rain = np.where(np.arange(len(LATER)) % 4 == 0, 500.0, 1000.0)
    dataset = made_up(precipitation=rain)
    deficit = 100 - 130 * (500 / rain.mean()) ** 2
    short, enough = (run(dataset, "water", current=deficit + x).table.iloc[0] for x in (-1, 1))
    assert short[["failure_before", "failure_after"]].tolist() == pytest.approx([5 / 19, 5 / 20])
    assert enough["failure_after"] == 0


def test_a_formulas_standard_need_not_be_among_its_choices():
    row = run(WEATHER, "formula", current=11.5, **SQUARED).table.iloc[0]
    later = WEATHER["temperature"].to_numpy()[0, LATER]
    assert row["current_cost"] == pytest.approx(((later - 11.5) ** 2 - (later - 16) ** 2).mean())
    assert (row["failure_before"], row["failure_after"]) == pytest.approx((2 / 19, 1))


def test_a_standard_for_which_the_formula_has_no_value_has_no_cost():
    formula = {"loss": "temperature / a + a", "actions": [1, 4]}
    row = run(WEATHER, "formula", current=0, **formula).table.iloc[0]
    assert row[["current_cost", "failure_after"]].isna().all()


def test_a_tables_standard_is_one_of_its_options():
    row = run(WEATHER, "table", current="Oak", **TABLE).table.iloc[0]
    assert row["current_cost"] == pytest.approx(1.6 * (row["temperature_after"] - 15))
    assert (row["current_cost_before"], row["failure_before"]) == (0, 0)
    assert row["failure_after"] > 0.9
    with pytest.raises(UserError, match=r"'Pines', is not in the table\. Did you mean"):
        run(WEATHER, "table", current="Pines", **TABLE)


def test_drains_below_the_design_storm_cost_something_already():
    dataset = made_up(wettest_day=series(80, 80, 10))
    own, under = (
        run(dataset, "drainage", WARMER, current=10, **design).table.iloc[0]
        for design in ({}, {"return_period": 50})
    )
    assert own["current_cost"] == pytest.approx(own["regret"])
    assert under["current_cost"] > under["current_cost_before"] > own["current_cost_before"] == 0
    assert under["failure_before"] == own["failure_before"] == pytest.approx(0.1)


def test_a_present_value_against_an_annuity_and_a_straight_line():
    decades = {"decade": list(DECADES)}
    level, rising = xr.DataArray(np.ones(8), decades), xr.DataArray(np.arange(8.0), decades)
    assert present_value(level, 20, 2027, 5) == pytest.approx((1 - 1.05**-20) / 0.05 * 1.05)
    assert present_value(rising, 10, 2030, 0) == pytest.approx(10)


def test_a_standard_expires_when_the_climate_passes_it_and_not_when_it_grows_safer():
    cost = [[3, 2, 1, 0, 1, 2, 3, 4], [4, 5, 6, 7, 8, 9, 9, 9], [4, 5, 6, 7, 8, 9, 9, 9], [3] * 8]
    costs = xr.Dataset({"current_cost": (("station", "decade"), cost)}, {"decade": list(DECADES)})
    one = xr.ones_like(costs["current_cost"])
    more = xr.DataArray([2, 2, 0.5, 2], dims="station") * one
    costs = costs.assign(regret=one, stake=100 * one, current_cost_before=3 * one)
    found = expiry(costs.assign(failure_before=one, failure_after=more))
    np.testing.assert_equal(found, [2060, 2020, np.nan, np.nan])
    always = expiry(costs.assign(failure_before=one, failure_after=one))
    np.testing.assert_equal(always, [2060, 2020, 2020, np.nan])


def test_waiting_adds_up_over_a_country_and_a_file_keeps_it(tmp_path):
    data, decision = world_data("Belgium"), {"kind": "cooling", "current": 33}
    fields = {"decision": decision, "projection": {}, "region": "Belgium"}
    result = analyse(data, make_spec(fields), regions=True)
    costs = costs_by_decade(data, result.spec, result.table.index.tolist())
    result = with_waiting(result, costs)
    table, country = result.table, result.regions.query("code == 'BEL'").iloc[-1]
    assert (table["waiting_5"] < table["waiting_10"]).all()
    assert country["waiting_20_total"] == pytest.approx(table["waiting_20"] @ table["exposure"])
    assert overall_figures(result)["waiting_20_total"] == pytest.approx(country["waiting_20_total"])
    people = table["exposure"] / table["exposure"].sum()
    assert people[table["expires"] < country["expires"]].sum() < 0.5
    assert people[table["expires"] <= country["expires"]].sum() >= 0.5

    hasty = with_waiting(analyse(data, make_spec(fields | {"discount_percent": 10})), costs)
    assert (hasty.table["waiting_20"] < table["waiting_20"]).all()
    save_result(result, tmp_path / "result.nc")
    names = list(WAITING_COLUMNS)
    pd.testing.assert_frame_equal(open_result(tmp_path / "result.nc").table[names], table[names])
