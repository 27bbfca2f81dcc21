"""The first screen, and saved results."""

import re
import subprocess
import sys
from functools import partial, reduce

import numpy as np
import pandas as pd
import pytest
import shapely

from dashboard.figures.atlas_map import atlas_map
from data_pipelines.places.catalogue import known_regions
from data_pipelines.results.atlas import atlas, atlas_outlines
from data_pipelines.results.netcdf import save_result
from data_pipelines.results.world_results import bundled_result
from scripts.build_atlas_outlines import on_page, svg_path
from tests.browser import PROJECT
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
    facts = atlas()["sectors"]["crop-shares"]
    assert f"main crops would be {-100 * facts['change']:.1f}% lower" in page.text()
    page.set("The map shows", "water")
    assert "more drought-proof supply in provinces where" in page.text()


def test_the_first_screen_is_made_without_loading_the_analysis():
    script = (
        "import sys; from dashboard.views.overview import first_screen; "
        "first_screen.atlas_map('water'); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script], cwd=PROJECT, text=True).split()
    assert not {"dashboard.session", "pandas", "pydantic", "shapely"} & set(loaded)


valid = partial(shapely.make_valid, method="structure", keep_collapsed=False)


def rings_of(path):
    moves = (np.array(re.findall(r"-?\d+", part), int) for part in path.split("M")[1:])
    return [shapely.Polygon(each.reshape(-1, 2).cumsum(axis=0)) for each in moves]


def test_a_path_keeps_its_shapes_holes_and_islands_with_north_up():
    ring = shapely.box(0, 0, 2, 2).difference(shapely.box(0.5, 0.5, 1.5, 1.5))
    speck = shapely.box(5, 5, 5.05, 5.05)
    whole = shapely.MultiPolygon([ring, shapely.box(-2, -2, -1, -1), speck])
    outer, hole, island = rings_of(svg_path(whole))
    assert outer.contains(hole)
    assert outer.area == pytest.approx(4 * island.area, rel=0.05)
    assert outer.centroid.y < 0 < island.centroid.y
    assert len(rings_of(svg_path(speck))) == 1


def test_the_bundled_outlines_are_not_stale():
    stored, provinces = atlas_outlines(), known_regions("province")
    assert stored["codes"] == provinces.index.tolist()
    assert stored["names"] == provinces["name"].tolist()
    assert stored["countries"] == provinces["parent"].tolist()
    assert list(stored["country_names"].items()) == list(known_regions("country")["name"].items())
    for shape, path in zip(provinces["geometry"], stored["paths"], strict=True):
        if shape.area > 20:
            true = shapely.transform(shape.segmentize(1), on_page)
            drawn = reduce(shapely.symmetric_difference, map(valid, rings_of(path)))
            assert (valid(true) ^ drawn).area < 0.15 * true.area  # fjords are smoothed away


def test_each_province_has_the_colour_and_the_words_of_its_figure():
    figure = atlas_map("crop-shares")
    values = pd.Series(atlas()["sectors"]["crop-shares"]["provinces"]).reindex(figure["codes"])
    labels = np.array([label for _, label in figure["legend"]])[figure["classes"]]
    assert all(figure["paths"])
    assert set(labels[values.isna()]) == {"No firm finding"}
    assert set(labels[values < 0]) == {"Better off"}
    assert set(labels[values == 5]) == {"4–6"}
    assert set(np.array(figure["figures"])[values == 5]) == {"Harvest 5% lower"}


def test_the_map_answers_the_pointer_zooms_is_saved_and_opens_a_country(visit):
    visitor = visit(width=1366, height=768)
    page, row = visitor.page, atlas_outlines()["codes"].index("BR-MT")
    province = page.locator(f".st-key-provinces [data-row='{row}']")
    province.hover()
    lost = atlas()["sectors"]["crop-shares"]["provinces"]["BR-MT"]
    said = page.locator(".st-key-provinces").get_by_role("tooltip")
    assert said.inner_text() == f"Mato Grosso, Brazil\nHarvest {lost:g}% lower"

    width = province.bounding_box()["width"]
    page.get_by_role("button", name="Zoom in", exact=True).first.click()
    visitor.click("Heat in offices")
    before = province.bounding_box()
    assert before["width"] == pytest.approx(2 * width, rel=0.02)
    province.hover()
    assert "more hours a year too hot" in said.inner_text()
    page.mouse.down()
    page.mouse.move(before["x"] + before["width"] / 2 + 100, before["y"], steps=2)
    page.mouse.up()
    assert province.bounding_box()["x"] == pytest.approx(before["x"] + 100, abs=2)

    assert visitor.download("Save as a picture").startswith(b"\x89PNG")
    province.click()
    page.get_by_role("button", name="Download the brief").wait_for()
    visitor.settle()
    assert "place=BRA" in page.url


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
