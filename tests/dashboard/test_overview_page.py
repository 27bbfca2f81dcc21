"""The first screen, and saved results."""

from data_pipelines.results.atlas import atlas
from data_pipelines.results.netcdf import save_result
from data_pipelines.results.world_results import bundled_result
from tests.pages import Page, query
from tests.weather import made_up, run, series


def test_the_world_maps_say_what_they_cover_and_open_on_explore():
    page = Page("overview")
    for key in ("world-crop-shares", "world-energy-mix"):
        assert f"It covers {len(bundled_result(key).tested):,} stations" in page.text()
    page.click("Explore this map")
    assert page.app.query_params == {"saved": "world-crop-shares"}


def test_the_first_finding_is_material_and_each_layer_has_one():
    page = Page("overview")
    facts = atlas().attrs["sectors"]["crop-shares"]
    assert f"main crops would be {-100 * facts['change']:.1f}% lower" in page.text()
    page.set("The map shows", "water")
    assert "more drought-proof supply in provinces where" in page.text()


def test_the_ways_onward():
    page = Page("overview")
    page.click("Download worldwide data")
    assert page.control("See what it takes")
    page.go_to("overview")
    page.click("Explore the Korean sample live")
    assert len(page.table()) == 95


def test_a_link_on_the_root_opens_explore():
    page = Page("overview", query(before="1975-1994", decision={"kind": "any-change"}))
    assert "from 1975–1994" in page.text("finding")


def test_a_result_file_works_without_its_dataset_and_is_private(tmp_path):
    dataset = made_up(lat=[48, 45, 44], temperature=series(10, 12, 0.5, 3))
    for name, unit in (("first.nc", "*points*"), ("second.nc", "euros")):
        result = run(dataset, "formula", loss="(temperature - a)**2", actions=[10, 12], unit=unit)
        save_result(result, tmp_path / name)
    (tmp_path / "broken.nc").write_text("not a result")

    page = Page()
    page.upload("Open a result file", tmp_path / "broken.nc")
    assert "not an hdiv result" in page.text()
    page.upload("Open a result file", tmp_path / "first.nc")
    assert "all of the 3 stations" in page.text("finding")
    assert r"\*points\*" in page.app.subheader[0].value
    page.set("Find a station", result.table.index[1])
    assert "needs the dataset" in page.text("station-details")
    for name in ("sensitivity", "compare"):
        page.go_to(name)
        assert "needs the dataset" in page.text()
    page.upload("Open a result file", tmp_path / "second.nc")
    assert "they agree at 3" in page.text()

    other = Page("sensitivity", {"saved": "world-water"})
    assert "reruns" in other.text("verdict")
    assert not [name for name in other.control("Saved result").options if name.endswith(".nc")]
