"""Explore by station, and the user's own decisions."""

import json
import re

import numpy as np
import pandas as pd
import pytest

from tests.pages import Page, _array, query

SQUARED = {
    "kind": "formula",
    "loss": "(temperature - a)**2",
    "actions": {"start": 0, "stop": 20, "step": 0.25},
    "unit": "°C²",
}
DRIER = {"warming": 2, "rain_percent": -15}


def test_each_control_changes_the_map():
    page = Page()
    assert "best size of cooling plant" in page.text("finding")
    assert "negligible" not in page.text("finding")
    seen = [page.pointed()]
    for label, value in (
        ("Colour shows", "impact"),
        ("First period", "1981-1999"),
        ("Second period", "2000-2019"),
        ("Decision", "water"),
        ("What to compare", "scenario"),
        ("Wetter by (%)", -10),
    ):
        page.set(label, value)
        assert page.pointed() not in seen, label
        seen.append(page.pointed())
    assert page.text("finding").startswith("What if:")


def test_a_stations_words_are_its_numbers():
    page = Page(link=query(decision=SQUARED), station="108")
    details, seoul = page.text("station-details"), page.table().loc["108"]
    assert f"{seoul['advice']}." in details
    shown = {
        m.label: m.value.replace("\\", "").replace("Gain of ", "-").split()[0]
        for m in page.app.metric
    }
    assert float(shown["Cost of keeping the old plan"]) == pytest.approx(seoul["regret"], rel=0.05)
    assert float(shown["Damage under the old plan"]) == pytest.approx(seoul["damage"], rel=0.05)
    for heading in ("The weather", "The choices", "Could it be chance?"):
        assert heading in details
    assert "°C more. Change a from" in details


def test_a_station_under_a_scenario_is_not_tested():
    page = Page(link=query(decision={"kind": "water"}, scenario=DRIER), station="108")
    assert "What if: in South Korea, from" in page.text()
    assert "What drives the cost" in page.text()
    assert "Could it be chance?" not in page.text()


def test_the_finding_follows_the_country_and_its_copy_keeps_the_doubts():
    page = Page(link={"saved": "world-crop-shares"}, country="USA")
    tested = page.table().query("country == 'USA'")["regret"].count()
    assert page.text("finding").startswith("In the United States")
    assert f"of the {tested} stations tested" in page.text("finding")
    assert page.text("finding").split(". ")[-1] in page.app.code[0].value


def test_a_price_counts_once_it_is_typed_and_until_it_is_removed():
    page = Page(link=query(decision={"kind": "crop-shares"}))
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


def test_a_crowd_shares_marks_and_every_station_is_counted_and_can_be_found(monkeypatch):
    monkeypatch.setattr("dashboard.figures.station_map.CROWD", 10)
    monkeypatch.setattr("dashboard.figures.station_map._CELLS", 12)
    page = Page(link=query(decision=SQUARED))
    marks = page.pointed()
    shared = [re.search(r"typical of (\d+) here", text) for text in marks.values()]
    assert len(marks) < 60
    assert sum(int(found[1]) if found else 1 for found in shared) == 95
    assert len(page.control("Find a station").options) == 95
    detected = page.table().query("changed and grade != 'low'")
    name, colours = next((n, c) for n, c in page.mapped().items() if c)
    trace = next(t for t in page.figure()["data"] if t.get("name") == name and "hovertext" in t)
    counts = [int((re.findall(r"of (\d+) here", text) or [1])[0]) for text in trace["hovertext"]]
    assert np.dot(counts, colours) == pytest.approx(detected["regret"].sum())


def test_station_wind_is_charted_whole_and_gives_no_advice():
    fields = {"before": "1973-1992", "after": "2004-2023", "decision": {"kind": "energy-mix"}}
    page = Page(link=query(**fields), station="159")
    busan = page.table().loc["159"]
    assert (busan["status"], busan["grade"]) == ("detected", "low")
    assert busan["advice"] not in page.text() + page.pointed()["159"]
    assert not any(page.mapped().values()), "nothing is coloured"
    assert "The choices" not in page.text()
    assert "Low confidence: " in page.text("station-details")
    chart = next(c.proto for c in page.app.get("plotly_chart") if "Wind speed" in c.proto.id)
    dots = [trace for trace in json.loads(chart.spec)["data"] if trace["mode"] == "markers"]
    assert {year for trace in dots for year in _array(trace["x"])} >= set(range(1973, 2024))
    (marked,) = (t for t in json.loads(chart.spec)["data"] if t.get("name") == "Suspected break")
    assert 1992 < _array(marked["x"])[0] < 2004, "the step lies between the periods"
