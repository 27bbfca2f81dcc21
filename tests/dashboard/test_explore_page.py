"""Explore by station, and her own decisions."""

import pandas as pd

from tests.pages import Page, query

SQUARED = {
    "kind": "formula",
    "loss": "(temperature - a)**2",
    "actions": {"start": 0, "stop": 20, "step": 0.25},
    "unit": "°C²",
}


def test_each_control_changes_the_map():
    page = Page()
    assert "best crop mix" in page.text("finding")
    seen = [page.mapped()]
    for label, value in (
        ("Colour shows", "impact"),
        ("First period", "1981-1999"),
        ("Second period", "2000-2019"),
        ("Decision", "energy-mix"),
        ("Solar power (USD/MWh)", 60),
        ("What to compare", "scenario"),
        ("Windier by (%)", -10),
    ):
        page.set(label, value)
        assert page.mapped() not in seen, label
        seen.append(page.mapped())
    assert page.text("finding").startswith("Scenario:")


def test_a_stations_words_are_its_numbers():
    page = Page(link=query(decision=SQUARED), station="108")
    details, seoul = page.text("station-details"), page.table().loc["108"]
    assert f"{seoul['advice']}. Not doing so costs {seoul['regret']:.2f} °C²" in details
    for heading in ("The weather", "The choices", "Could it be chance?", "What drives the cost"):
        assert heading in details
    assert "°C more. Change a from" in details


def test_a_station_under_a_scenario_is_not_tested():
    page = Page(link=query(scenario={"warming": 2}), station="108")
    assert "Scenario: from" in page.text()
    assert "What drives the cost" in page.text()
    assert "Could it be chance?" not in page.text()


def test_the_finding_follows_the_country_and_its_copy_keeps_the_doubts():
    page = Page(link={"saved": "world-crop-shares"}, country="USA")
    tested = page.table().query("country == 'USA'")["regret"].count()
    assert page.text("finding").startswith("In the United States")
    assert f"of the {tested} stations tested" in page.text("finding")
    assert "no skill" in page.app.code[0].value


def test_a_price_counts_once_it_is_typed_and_until_it_is_removed():
    page = Page()
    for label, value, prices in (
        ("Your own prices", ["Rice"], {}),
        ("Rice (USD/t)", 600, {"Rice": 600}),
        ("Your own prices", [], {}),
    ):
        page.set(label, value)
        assert page.link().spec.decision.prices == prices


def test_a_formula_gives_the_same_numbers_by_link_by_file_and_by_command(hdiv, tmp_path):
    page = Page(link=query(decision=SQUARED))
    template = page.mapped()
    label = "What one year costs, given its weather and your choice a"
    page.set(label, "abs(temperature - a) * weight")
    assert "character 24: 'weight' is not a known name" in page.text()
    page.click("Make weight a slider")
    written = page.mapped()
    assert written != template
    page.set("weight", 10.0)
    assert page.mapped() != written
    numbers = page.table()

    colleague = Page(link=page.app.query_params)
    pd.testing.assert_frame_equal(colleague.table(), numbers)

    (tmp_path / "spec.toml").write_bytes(page.download("Download these settings"))
    hdiv("run", tmp_path / "spec.toml", "-o", tmp_path / "result.csv")
    by_command = pd.read_csv(tmp_path / "result.csv", dtype={"station": str})
    pd.testing.assert_frame_equal(by_command.set_index("station"), numbers)

    colleague.set("First period", "1990-1999")
    colleague.upload("Load settings", tmp_path / "spec.toml")
    pd.testing.assert_frame_equal(colleague.table(), numbers)


def test_pasted_text_that_is_not_settings_loses_nothing():
    page = Page(link=query(decision=SQUARED))
    before = page.link()
    page.control("Or paste them").set_value("These are its settings:")
    page.click("Use these settings")
    assert "The text is not valid TOML" in page.text()
    assert page.link() == before


def test_a_crowded_map_is_thinned_and_keeps_the_open_station(monkeypatch):
    monkeypatch.setattr("dashboard.widgets.map.MOST_DRAWN", 10)
    page = Page()
    assert "95 stations would hide each other" in page.text()
    assert len(page.table()) == 95
    drawn = {row[0] for trace in page.figure()["data"] for row in trace.get("customdata", [])}
    assert len(drawn) == len(page.control("Find a station").options) == 10
    hidden = page.table().drop(index=list(drawn)).iloc[0]
    assert hidden["name"] in Page(station=hidden.name).text("station-details")
