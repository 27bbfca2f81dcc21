"""What is on screen is what is exported, after a change of page and after a reload."""

import io

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from dashboard.visit import Visit
from data_pipelines.results.netcdf import open_result
from data_pipelines.spec.link import read_link
from tests.dashboard.reports.readers import squeezed, text_of
from tests.dashboard.zones import save_zones
from tests.pages import Page, query

WATER = {"decision": {"kind": "water"}, "permutations": 99}


def reloaded(page, name):
    return Page(name, dict(page.app.query_params))


def exported(page):
    return pd.read_csv(io.BytesIO(page.download("CSV")))


def finding(page):
    return page.app.code[0].value


def test_a_report_on_a_zone_survives_a_reload(tmp_path):
    page = Page("reports", query(**WATER))
    page.upload("Boundary file", save_zones(tmp_path))
    page.set("Region", "own:*East*")
    page.set("Weigh stations by", "equal")
    page.set("Format", ".docx")
    again = reloaded(page, "reports")
    assert "*East*" in finding(again)
    first, second = (
        text_of(p.download("Download the Word report"), ".docx") for p in (page, again)
    )
    assert first == second
    assert squeezed("--name-column basin") in second


def test_zones_too_detailed_for_the_address_are_asked_for_again(tmp_path):
    angles = np.linspace(0, 2 * np.pi, 3000, endpoint=False)
    radius = np.random.default_rng(0).uniform(1, 1.1, len(angles))
    shape = shapely.Polygon(np.c_[127.7 + radius * np.cos(angles), 36 + radius * np.sin(angles)])
    path = tmp_path / "ragged.geojson"
    gpd.GeoDataFrame({"name": ["Middle"], "id": [7]}, geometry=[shape], crs=4326).to_file(path)
    page = Page("reports", query(**WATER))
    page.upload("Boundary file", path)
    page.set("Column of names", "id")
    page.set("Region", "own:7")
    assert "cannot hold your boundaries" in page.text()

    again = reloaded(page, "reports")
    assert "Add their file again" in again.text()
    assert not again.app.code
    again.upload("Boundary file", path)
    assert finding(again) == finding(page)


def test_a_look_up_and_its_weighting_give_way_to_what_explore_shows():
    page = Page("reports", {"report": "world-water", "region": "FJI", "weighting": "equal"})
    assert "Fiji" in finding(page)
    page.go_to("explore")
    stations = len(page.table())
    page.go_to("reports")
    assert len(exported(page)) == stations
    assert page.control("Region").value == "KOR"
    assert page.control("Weigh stations by").value == "usual"


def test_a_colleagues_file_opens_on_reports_and_a_reload_says_that_it_is_gone(hdiv, tmp_path):
    path = tmp_path / "theirs.nc"
    assert hdiv("run", "--decision", "any-change", "-o", path).code == 0
    page = Page("reports", query(**WATER))
    page.upload("Open a result file", path)
    assert set(exported(page)["unit"]) == {open_result(path).unit}
    assert "open the file again" in reloaded(page, "reports").text()


def test_a_drawn_selection_has_a_report_that_survives_a_reload():
    page = Page(link=query(**WATER), visit=Visit(selection=shapely.box(126, 34, 128, 36.5)))
    page.click("Get its report")
    assert "selection" in finding(page).lower()
    assert finding(reloaded(page, "reports")) == finding(page)


def test_compare_keeps_the_assumptions_and_names_what_differs():
    crops = {"kind": "crop-shares", "crops": ["Rice", "Barley"], "prices": {"Rice": 900.0}}
    page = Page("compare", query(decision=crops, permutations=9))
    page.set("Compare with", "crop-choice")
    right = page.link().versus.decision
    assert (right.kind, right.crops, right.prices) == (
        "crop-choice",
        ("Rice", "Barley"),
        {"Rice": 900},
    )
    assert page.app.table[0].value["What differs"].tolist() == ["Decision"]

    page.click("Pin the left")
    page.set("Random seed", 5)
    assert page.app.table[0].value.to_numpy().tolist() == [["Random seed", "5", "0"]]


def test_a_sensitivity_test_survives_another_and_a_reload():
    page = Page("sensitivity", query(decision={"kind": "any-change"}, permutations=19, seed=77))
    for seed in (77, 78):
        page.set("Random seed", seed)
        page.click("Run the test")
    page.set("Random seed", 77)
    page.go_to("reports")
    assert read_link(page.app.query_params).spec.seed == 77
    again = reloaded(page, "reports")
    assert "Add the sensitivity test" not in {button.label for button in again.app.button}
    again.go_to("sensitivity")
    assert "Each rerun" in again.text()
