"""A place's page, without a browser."""

from tests.pages import Page


def test_a_place_survives_a_reload_and_its_findings_open_in_explore():
    page = Page("overview")
    page.set("Name a country or province", "Fiji")
    assert "Fiji is projected to be about" in page.text("finding")
    page.go_to("place")
    page.set("Period", "2081-2100")
    address = dict(page.app.query_params)
    assert address == {"place": "FJI", "pathway": "ssp245", "period": "2081-2100"}

    reloaded = Page("place", address)
    assert reloaded.text("finding") == page.text("finding")
    assert "In 2081–2100" in reloaded.text("finding")
    reloaded.click("Open in Explore")
    assert "2081–2100" in reloaded.text("finding")
    reloaded.go_to("place")
    assert reloaded.text("finding") == page.text("finding")


def test_an_unknown_place_is_explained():
    assert "Did you mean 'Kenya'" in Page("place", {"place": "Kenia"}).text()
    assert "Name a place above" in Page("place").text()
