"""The extremes and the user's own variables, in results and in a changed climate."""

import numpy as np
import pytest

from data_pipelines.errors import UserError
from data_pipelines.results.columns import COLUMNS
from data_pipelines.results.netcdf import open_result, save_result
from data_pipelines.spec.spec import make_spec, parse_toml
from data_pipelines.weather.variables import is_own_name
from tests.weather import YEARS, made_up, run, series, with_own

WARMER = {"before": "1981-1999", "scenario": {"warming": 2}}
LATER = {"before": "1981-1999", "projection": {"warming_level": 3}}
FLOW = {"loss": "abs(flow - a)", "actions": {"start": 0, "stop": 200, "step": 1}}


@pytest.fixture(scope="module")
def river():
    weather = made_up(temperature=series(10, 10, 0))
    return with_own(weather, "flow", "River flow", "days", series(100, 60, 0))


def test_every_decision_of_any_variable_takes_the_users_own(river, tmp_path):
    table = {"variable": "flow", "points": [70, 120], "payoffs": {"Dry": [1, 0], "Wet": [0, 1]}}
    for kind, fields, advice in [
        ("formula", FLOW, "Change a from 100 to 60"),
        ("table", table, "Change from Wet to Dry"),
        ("any-change", {"variables": ["flow"]}, "River flow down 40 days"),
    ]:
        save_result(run(river, kind, **fields), tmp_path / "result.nc")
        result = open_result(tmp_path / "result.nc")
        assert result.table[["advice", "flow_after"]].values.tolist() == [[advice, 60]]
        assert result.variables["flow"].heading == "River flow (days)"


def test_a_misspelt_name_is_refused_with_the_right_one(river):
    with pytest.raises(UserError, match=r"character 5: 'flwo' is not .* Did you mean 'flow'"):
        run(river, "formula", **FLOW | {"loss": "abs(flwo - a)"})


def test_no_own_variable_can_overwrite_a_column_of_results():
    stems = {name.rpartition("_")[0] for name in COLUMNS if name.endswith(("_before", "_after"))}
    assert not list(filter(is_own_name, stems))


@pytest.mark.parametrize("settings", [WARMER, LATER])
def test_a_changed_climate_asks_how_it_scales(river, settings):
    with pytest.raises(UserError, match="how flow changes") as refused:
        run(river, "formula", settings, **FLOW)
    assert refused.value.remedies[0].setting == "scaling"


@pytest.mark.parametrize(
    ("rule", "after", "note"),
    [
        ({"percent": -10}, 81, "changes by −10% for each degree"),
        ({"units": 3}, 106, "changes by +3 days for each degree"),
        ("held", 100, "River flow is held"),
    ],
)
def test_it_scales_as_the_spec_says(river, rule, after, note):
    result = run(river, "formula", WARMER | {"scaling": {"flow": rule}}, **FLOW)
    assert result.table["flow_after"].item() == pytest.approx(after)
    assert note in result.about["comment"]
    assert make_spec(parse_toml(result.spec.to_toml())) == result.spec


def test_in_a_projection_it_follows_the_places_own_warming(river):
    fields = FLOW | {"loss": "abs(flow + temperature - a)"}
    row = run(river, "formula", LATER | {"scaling": {"flow": {"units": 3}}}, **fields).table.iloc[0]
    assert row["flow_after"] - 100 == pytest.approx(3 * (row["temperature_after"] - 10), rel=1e-4)


@pytest.mark.parametrize(
    "scaling", [{"flow": 5}, {"flow": {"percent": 1, "units": 1}}, {"temperature": "held"}]
)
def test_a_bad_scaling_is_explained(scaling):
    with pytest.raises(UserError, match=r"In 'scaling.*(write|not a variable of your own)"):
        make_spec({"scaling": scaling})


def test_the_extremes_move_with_the_climate():
    maxima = np.tile(25 - abs(np.arange(12) - 6), (1, len(YEARS), 1))
    values = {
        "wettest_day": 100,
        "wettest_five_days": 200,
        "hottest_day": 35,
        "longest_dry_spell": 30,
    }
    dataset = made_up(
        temperature_max_monthly=maxima, **{name: series(v, v, 0) for name, v in values.items()}
    )
    result = run(dataset, "any-change", WARMER, variables=list(values))
    after = [result.table[f"{name}_after"].item() for name in values]
    assert after == pytest.approx([114.49, 228.98, 37, 30])
    assert "Longest dry spell is held" in result.about["comment"]

    result = run(dataset, "any-change", LATER, variables=list(values))
    row, projection = result.table.iloc[0], result.spec.projection
    change = projection.changes(dataset, list(range(1981, 2000)))
    july = change["warming"].sel(month=7).mean().item()
    assert row["hottest_day_after"] == pytest.approx(35 + july)
    expected = (100 * 1.07 ** change["global_warming"]).mean().item()
    assert row["wettest_day_after"] == pytest.approx(expected)
    assert "no projection for longest dry spell, so that part" in result.about["comment"]
