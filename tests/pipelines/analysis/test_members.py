"""Projections and the world model, through the one preparation."""

import numpy as np
import pandas as pd
import pytest

from data_pipelines import library
from data_pipelines.analysis.preparation import prepare
from data_pipelines.analysis.stations import analyse
from data_pipelines.errors import UserError
from data_pipelines.results.netcdf import open_result, save_result
from data_pipelines.spec.spec import make_spec
from tests.weather import made_up, run, series

SQUARED = {
    "kind": "formula",
    "loss": "(temperature - a)**2",
    "actions": {"start": 12, "stop": 32, "step": 0.01},
}
PAST = {"before": "1961-1990", "after": "1991-2020"}


@pytest.fixture(scope="module")
def kenya():
    return library.world_data("Kenya")


def result_of(data, decision=SQUARED, **settings):
    return analyse(data, make_spec({**settings, "decision": decision}), regions=True)


def test_the_squared_loss_gives_the_mean_and_variance_of_warming(kenya):
    result = result_of(kenya, projection={})
    warming = prepare(kenya, result.spec).change["warming_yearly"]
    np.testing.assert_allclose(result.table["regret"], warming.mean("member") ** 2, atol=0.012)
    np.testing.assert_allclose(result.table["information_value"], warming.var("member"), atol=2e-4)
    assert result.table["changed"].all()
    assert result.table[["p_value", "q_value", "chance_level"]].isna().all(axis=None)


def test_without_warming_nothing_changes(kenya):
    table = result_of(kenya, before="2001-2020", projection={"period": "2001-2020"}).table
    assert not table["changed"].any()
    assert table["damage"].abs().max() < 1e-3


@pytest.mark.parametrize("settings", [PAST, {"projection": {}}])
def test_a_region_has_the_rows_of_a_larger_run(kenya, settings):
    both = kenya.dataset["station"].values.tolist()
    larger = library.InputData(library.world_dataset([*library.provinces_in("Uganda")[:9], *both]))
    alone = result_of(kenya, region="Kenya", **settings)
    pd.testing.assert_frame_equal(alone.table, result_of(larger, **settings).table.loc[both])
    assert set(alone.regions["level"]) == {"country", "province"}


def test_a_country_is_the_weighted_mean_of_its_provinces_in_each_member(kenya, tmp_path):
    save_result(result_of(kenya, projection={}), tmp_path / "kenya.nc")
    result = open_result(tmp_path / "kenya.nc")
    country = result.regions.set_index(["code", "weighting"]).loc[("KEN", "equal")]
    gains = result.members["regret"].mean("station").to_pandas()
    assert (country["regret"], country["regret_low"]) == pytest.approx(
        (gains.mean(), gains.quantile(0.05))
    )
    assert (country["agreement"], country["flags"]) == (1, "")


def test_an_unknown_change_is_not_given_as_zero(kenya):
    table = result_of(kenya, {"kind": "energy-capacity"}, **PAST).table
    assert set(table["reason_code"]) == {"unknown_change"}
    assert table[["regret", "damage", "wind_speed_after"]].isna().all(axis=None)
    assert table["action_before"].str.contains("MW").all()


def test_a_variable_without_a_projection_is_held_and_says_so(kenya):
    formula = SQUARED | {"loss": "(temperature + sunshine_hours / 3000 - a)**2"}
    result = result_of(kenya, formula, projection={})
    assert "no projection for sunshine" in result.about["comment"]
    assert set(result.table["flags"]) == {"held"}
    table = result.table
    np.testing.assert_allclose(table["sunshine_hours_after"], table["sunshine_hours_before"], 1e-5)


def test_stations_are_projected_where_they_have_a_position():
    dataset = made_up(lat=[48, np.nan], temperature=series(15, 15, 0.5, stations=2))
    table = run(dataset, settings={"projection": {"warming_level": 3}}, **SQUARED).table
    assert table["reason_code"].tolist() == ["", "no_position"]
    assert 2 < table["amount_after"].iloc[0] - table["amount_before"].iloc[0] < 3


def test_a_projection_starts_from_the_latest_thirty_years():
    dataset = made_up(temperature=series(15, 15, 0.5))
    assert make_spec({"projection": {}}, dataset).before == "1990-2019"
    with pytest.raises(UserError, match="cannot have 'after'"):
        make_spec({"projection": {}, "after": "2041-2060"})
    with pytest.raises(UserError, match="use a projection"):
        run(dataset, settings={"after": "2041-2060"}, **SQUARED)
