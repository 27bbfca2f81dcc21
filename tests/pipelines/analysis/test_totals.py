"""Exposure, and totals in USD a year."""

import geopandas as gpd
import numpy as np
import pandas as pd
import pytest
import shapely

from data_pipelines.analysis.by_region import with_regions
from data_pipelines.analysis.stations import analyse
from data_pipelines.analysis.totals import unused_amounts
from data_pipelines.errors import UserError
from data_pipelines.library import world_data
from data_pipelines.places.boundaries import own_regions
from data_pipelines.places.exposure import province_exposure
from data_pipelines.results.netcdf import open_result, save_result
from data_pipelines.spec.link import Link, read_link
from data_pipelines.spec.spec import make_spec
from tests.weather import made_up, run, series

TOTALS = ["exposure", "damage_total", "regret_total"]


def portugal(kind="water", **exposure):
    fields = {"decision": {"kind": kind}, "projection": {}, "region": "Portugal"}
    return analyse(world_data("Portugal"), make_spec(fields | {"exposure": exposure}), regions=True)


def rows(result, level, weighting="area"):
    regions = result.regions
    return regions[(regions["level"] == level) & (regions["weighting"] == weighting)]


def towns(**people):
    dataset = made_up(precipitation=series(900, 600, 80, 3), lon=[1.0, 2.0, 5.0], lat=47.0)
    return run(dataset, "water", {"exposure": {"people": people}, "exclude_breaks": False})


@pytest.fixture(scope="module")
def estimated():
    return portugal()


def test_provinces_add_up_to_their_country_under_every_weighting(estimated):
    table = estimated.tested
    assert table["exposure"].tolist() == province_exposure()["people"][table.index].tolist()
    assert table["damage_total"].tolist() == pytest.approx(table["damage"] * table["exposure"])
    assert table["regret_total"].sum() > 0
    for weighting in ("equal", "people"):
        for level in ("country", "province"):
            sums = rows(estimated, level, weighting)[TOTALS].sum()
            assert sums.tolist() == pytest.approx(table[TOTALS].sum().tolist())


def test_a_countrys_range_is_over_each_members_own_sum(estimated):
    sums = estimated.tested["exposure"].to_numpy() @ estimated.members["damage"].to_numpy()
    ends = rows(estimated, "country").iloc[0][["damage_total_low", "damage_total_high"]]
    assert ends.tolist() == pytest.approx(np.quantile(sums, [0.05, 0.95]))


def test_a_country_shares_out_what_its_provinces_were_not_given(estimated):
    first, *others = estimated.table.index
    result = portugal(people={"portugal": 5e6, first: 1e6, "Kenya": 1, "Europe": 1, "Nowhere": 1})
    people, usual = result.table["exposure"], estimated.table["exposure"][others]
    assert people[first] == 1e6
    assert people[others].tolist() == pytest.approx(4e6 * usual / usual.sum())
    assert unused_amounts(result) == ["Kenya", "Europe", "Nowhere"]
    with pytest.raises(UserError, match="Portugal, 5, is less than the 6 given"):
        portugal(people={"Portugal": 5, first: 6})


def test_an_amount_in_another_unit_gives_no_total():
    result = portugal("energy-capacity", people={"Portugal": 5e6})
    assert len(result.tested) > 10
    for table in (result.table, result.regions):
        assert table[TOTALS].isna().all(axis=None)
        assert set(table["exposure_unit"]) == {""}


def test_stations_have_a_total_only_where_the_user_gives_an_amount():
    result = with_regions(None, towns(**{"001": 2000}))
    table = result.table
    assert table["exposure_unit"].tolist() == ["", "people", ""]
    assert table["regret_total"].isna().tolist() == [True, False, True]
    france = rows(result, "country").iloc[0]
    assert france["regret_total"] == pytest.approx(2000 * table["regret"]["001"])
    assert france["regret_total"] > 0
    assert towns(France=900).table["exposure"].sum() == pytest.approx(900)


def test_a_zone_of_the_users_own_takes_its_amount_and_a_file_keeps_it(tmp_path):
    result, shapes = towns(West=5000), [shapely.box(0, 46, 3, 48), shapely.box(4, 46, 6, 48)]
    zones = {"code": ["own-1", "own-2"], "name": ["West", "East"]}
    outlines = gpd.GeoDataFrame(zones, geometry=shapes, crs=4326)
    result = with_regions(None, result, own_regions(result, outlines))
    west, east = (row for _, row in rows(result, "own").iterrows())
    assert west["damage_total"] == pytest.approx(5000 * west["damage"])
    assert np.isnan(east["damage_total"])
    save_result(result, tmp_path / "result.nc")
    again = open_result(tmp_path / "result.nc")
    pd.testing.assert_frame_equal(again.regions[TOTALS], result.regions[TOTALS])
    assert again.spec == read_link(Link("x", result.spec).query()).spec == result.spec


@pytest.mark.parametrize("exposure", [{"people": {"Paris": -1}}, {"cows": {"Paris": 1}}, 5])
def test_a_wrong_exposure_is_refused(exposure):
    with pytest.raises(UserError, match="exposure"):
        make_spec({"exposure": exposure})
