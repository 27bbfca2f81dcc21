import numpy as np
import pytest

from data_pipelines.analysis.stations import analyse
from data_pipelines.decisions.water import (
    Water,
    potential_evaporation,
    river_flow,
    runoff,
    shortage_loss,
)
from data_pipelines.errors import UserError
from data_pipelines.library import world_data
from data_pipelines.spec.spec import make_spec
from tests.pipelines.decisions.amounts import amounts
from tests.weather import made_up, run, series

DRYING = made_up(precipitation=series(1000, 800, 170), temperature=series(15, 15, 0))
M3_IN_ACRE_FOOT = 1233.48


@pytest.mark.parametrize(("shortage", "usd_per_acre_foot"), [(0.1, 1458), (0.3, 3426)])
def test_shortages_cost_what_buck_and_others_found(shortage, usd_per_acre_foot):
    per_m3 = shortage_loss(shortage, Water().shortage_cost) / shortage
    assert per_m3 * M3_IN_ACRE_FOOT == pytest.approx(usd_per_acre_foot, rel=0.005)


def test_elasticity_is_the_percent_of_flow_for_a_percent_of_rain():
    assert river_flow(np.array(0.99), 3) == pytest.approx(0.97, abs=0.001)


def test_a_case_worked_by_hand():
    # The river gives 80% of demand. A m³ from the plant costs 0.9 USD, which is between the
    # 0.82 that one more missing m³ costs in a shortage of 3%, and the 1.03 in one of 4%.
    dataset = made_up(precipitation=series(900, 900, 0))
    row = run(dataset, "water", usual_supply_percent=80, demand=200).table.iloc[0]
    assert row["action_before"] == "Backup for 17% of demand"
    assert row["loss_before"] == pytest.approx(73.05 * (1 + 0.9 * 0.17 + 0.03 * 0.4614), rel=1e-4)


def test_drier_years_call_for_more_backup():
    row = run(made_up(precipitation=series(1100, 700, 40)), "water").table.iloc[0]
    assert row["status"] == "detected"
    assert row["advice"].startswith("Plan a backup supply for")
    assert row["advice"].endswith("instead of none")


RAISING = [
    ("usual_supply_percent", 170, -1),
    ("catchment_shape", 4, 1),
    ("river_elasticity", 3, 1),
    ("building_cost", 0.9, -1),
    ("running_cost", 1.5, -1),
    ("shortage_cost", 6, 1),
    ("ordinary_cost", 2, 0),
    ("demand", 300, 0),
]


@pytest.mark.parametrize(("name", "value", "direction"), RAISING)
def test_raising_a_parameter(name, value, direction):
    assert {name for name, *_ in RAISING} == set(Water.parameters()) - {"current"}
    usual, raised = run(DRYING, "water"), run(DRYING, "water", **{name: value})
    assert np.sign(amounts(raised) - amounts(usual)) == direction
    dearer = raised.table["loss_after"].item() > usual.table["loss_after"].item()
    assert dearer == (name != "usual_supply_percent")


def test_deserts_and_gaps_in_the_record():
    rain = series(800, 800, 80, stations=3)
    rain[0] /= 8
    rain[1, :3], rain[2, 3] = np.nan, 150
    table = run(made_up(precipitation=rain), "water").table
    assert table["reason"].iloc[0].startswith("Under 250 mm")
    assert table["years_before"].tolist() == [19, 16, 19]
    assert table["caution"].str.contains("gap in the record").tolist() == [False, False, True]


def test_a_scenario_does_not_resize_the_river():
    usual, drier = (
        run(DRYING, "water", {"scenario": {"rain_percent": change}}).table.iloc[0]
        for change in (0, -20)
    )
    assert drier["loss_before"] == pytest.approx(usual["loss_before"])
    assert drier["loss_after"] > usual["loss_after"]


def test_fus_curve_keeps_within_the_limits_of_water_and_of_energy():
    rain = np.array([1.0, 1000, 1e6])
    dry, even, wet = rain - runoff(rain, np.array(1000.0), 2.6)
    assert [dry, even, wet] == pytest.approx([1, 1000 * (2 - 2 ** (1 / 2.6)), 1000], rel=1e-3)


def test_hargreaves_at_the_equator():
    # FAO 56, table 2.6: about 36 MJ/m² a day reach the top of the air, or 14.7 mm of water.
    potential = potential_evaporation(np.full((1, 1, 12), 25.0), np.zeros(1))
    assert potential.item() == pytest.approx(0.0023 * 14.7 * 42.8 * 11**0.5 * 365, rel=0.01)


def test_warming_alone_raises_the_backup_unless_the_river_follows_only_rain():
    warmer = {"scenario": {"warming": 3}}
    both, old = (run(DRYING, "water", warmer, **river) for river in ({}, Water.version_1))
    alone = run(DRYING.drop_vars("temperature"), "water", warmer)
    assert 4 <= amounts(both) - amounts(both, "before") <= 9
    assert old.table["regret"].item() == alone.table["regret"].item() == 0
    assert "leaves out the flow lost to evaporation" in alone.about["comment"]
    assert [r.table["flags"].item() for r in (both, old, alone)] == ["", "", "rain_alone"]


def test_income_scales_the_costs_and_leaves_the_choice():
    rich, poor = (
        run(DRYING.assign_coords(country=("station", [code])), "water").table.iloc[0]
        for code in ("USA", "BDI")
    )
    assert rich["action_after"] == poor["action_after"]
    assert 5 < rich["loss_after"] / poor["loss_after"] < 12


def test_madrids_backup_rises_by_20_to_30_points_in_a_world_3_degrees_warmer():
    fields = {"decision": {"kind": "water"}, "projection": {"warming_level": 3}}
    result = analyse(world_data("Madrid"), make_spec(fields))
    assert 20 <= amounts(result) - amounts(result, "before") <= 30


def test_it_needs_precipitation():
    with pytest.raises(UserError, match="water needs precipitation"):
        run(made_up(temperature=series(10, 11, 1)), "water")
