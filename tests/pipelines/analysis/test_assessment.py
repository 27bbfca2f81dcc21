"""A place as a whole."""

import geopandas as gpd
import h5py
import pandas as pd
import pytest
import shapely

from dashboard.text import assessment as text
from data_pipelines import bundled, library
from data_pipelines.analysis.assessment.area import find_area, may_reach, own_stations
from data_pipelines.analysis.assessment.whole import assess
from data_pipelines.analysis.by_region import with_regions
from data_pipelines.climate.projection import Projection
from data_pipelines.errors import UserError
from data_pipelines.results.atlas import atlas
from scripts.build_atlas import build


@pytest.fixture(scope="module")
def kenya():
    return assess(find_area("Kenya"), Projection())


def test_sectors_are_ranked_by_the_totals_that_a_run_gives(kenya):
    assert [sector.kind for sector in kenya.ranked] == ["crop-shares", "cooling"]
    for sector in kenya.ranked:
        country = with_regions(None, sector.result).regions.query("code == 'KEN'").iloc[0]
        names = ["damage_total", "damage_total_low", "damage_total_high", "regret_total"]
        assert sector.figures[names].tolist() == pytest.approx(country[names].tolist())


def test_what_is_graded_low_is_neither_ranked_nor_advised(kenya):
    (water,) = (sector for sector in kenya.sectors if sector.kind == "water")
    assert (water.figures["grade"], water.is_ranked, water.action) == ("low", False, None)
    assert text.amount(water) == "Not known"
    assert not any(character.isdigit() for character in text.finding(water))
    assert [sector.kind for sector in kenya.actions] == ["cooling", "drainage"]
    assert 0 < kenya.waiting["cooling"] < 10 * kenya.actions[0].action.figures["regret_total"]


def test_two_zones_that_split_a_country_add_up_to_it(kenya):
    outline = kenya.area.region.geometry
    halves = [outline.intersection(shapely.box(x, -5, x + 5, 6)) for x in (32, 37)]
    names = {"code": ["own-1", "own-2"], "name": ["West", "East"]}
    zones = gpd.GeoDataFrame(names, geometry=halves, crs=4326)
    parts = [assess(find_area(name, zones), Projection()) for name in zones["name"]]
    losses = [part.ranked[0].figures["damage_total"] for part in parts]
    assert sum(losses) == pytest.approx(kenya.ranked[0].figures["damage_total"], rel=0.03)
    assert "spread evenly" in text.basis(parts[0])


def test_stations_speak_only_for_a_place_that_they_cover():
    sample = [library.load_input_data(bundled.SAMPLE)]
    assert own_stations(find_area("South Korea"), sample).cover_it
    assert own_stations(find_area("Kenya"), sample) is None


def test_a_stored_dataset_is_read_only_for_a_place_in_its_countries(tmp_path):
    reached = [may_reach(bundled.SAMPLE, find_area(n)) for n in ("South Korea", "Seoul", "Kenya")]
    assert reached == [True, True, False]
    h5py.File(tmp_path / "empty.nc", "w").close()
    with pytest.raises(UserError, match=r"empty\.nc is damaged"):
        may_reach(tmp_path / "empty.nc", find_area("Kenya"))


def test_a_continent_is_refused():
    with pytest.raises(UserError, match="too large for one page"):
        find_area("Africa")


def test_the_first_page_s_map_is_not_stale():
    codes = find_area("Portugal").shares.index
    for kind, fresh in build("Portugal")["sectors"].items():
        stored = pd.Series(atlas()["sectors"][kind]["provinces"]).reindex(codes).dropna()
        assert stored.to_dict() == pytest.approx(fresh["provinces"], abs=0.11)
