"""Explore by region."""

import numpy as np
import pytest
import shapely

from dashboard.figures.basemap import View
from dashboard.text import phrases
from dashboard.visit import Visit
from tests.dashboard.zones import DIVIDE, save_zones
from tests.pages import Page


def ranking(page):
    return page.table("Download the ranking as CSV", "name")


def test_the_map_the_list_and_the_ranking_agree():
    page = Page(level="province")
    table = ranking(page)
    assert len(table) == 17
    assert table.iloc[-1]["status"] == "no_data"
    assert table.loc["Seoul", "flag"] == "Rests on one station"
    pointed = page.pointed("region-map")
    assert set(pointed) == set(table["code"])
    assert (
        f"{phrases.number(table.loc['Seoul', 'regret'])} USD" in pointed[table.loc["Seoul", "code"]]
    )
    assert "weighted by the land" in page.text()
    assert "No data" in page.legend("region-map")
    assert page.control("Find a region").options == sorted(table.index)

    page.set("Weigh stations by", "equal")
    assert ranking(page).loc["Gangwon", "regret"] != table.loc["Gangwon", "regret"]
    page.control("Find a region").select_index(sorted(table.index).index("Gangwon"))
    page.run()
    assert "Gangwon" in page.text("region-details")
    assert "Likely range (90%)" in page.text("region-details")
    page.click("Get its report")
    assert page.app.code[0].value.count("Gangwon") == 1


def test_a_drawn_selection():
    page = Page(visit=Visit(selection=shapely.box(125.5, 33, 127.5, 33.8)))
    jeju = page.table().query("lat < 33.8")
    said = page.text("selection-details")
    assert f"From {jeju['regret'].count()} tested stations of {len(jeju)}," in said
    assert "Likely range (90%)" in said
    page.click("Clear the selection")
    assert "Your selection" not in page.text()


def test_a_users_own_boundaries(tmp_path):
    page = Page()
    western = (page.table()["lon"] < DIVIDE).sum()
    page.upload("Boundary file", save_zones(tmp_path))
    assert ranking(page).loc["<b>West</b>", "stations"] == western
    assert page.figure("region-map")["data"][0]["line"]["width"] > 0
    page.set("Draw them in place of our borders", True)
    assert page.figure("region-map")["data"][0]["line"]["width"] == 0
    page.set("Column of names", "number")
    assert set(ranking(page).index) == {1, 2}


@pytest.mark.parametrize("view", [View(), View(170, 200, -25, -10)], ids=["world", "date line"])
def test_a_drawn_point_is_where_it_was_drawn(view):
    lat, lon = np.array([-17.8, -13.8]), np.array([178.0, -171.8])
    back = view.unproject(np.column_stack(view.project(lat, lon)))
    assert back[:, 1] == pytest.approx(lat)
    assert back[:, 0] % 360 == pytest.approx(lon % 360)
    assert np.isfinite(view.unproject(np.array([[900.0, 900.0]]))).all()
