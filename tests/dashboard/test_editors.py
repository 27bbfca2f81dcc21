"""The editors of the user's own formula and table."""

from urllib.parse import parse_qsl, urlsplit

import pytest

from data_pipelines import library
from data_pipelines.spec.link import Link, read_link
from data_pipelines.spec.spec import make_spec
from tests.pages import Page, query
from tests.weather import made_up, series, with_own

LOSS = "What one year costs, given its weather and your choice a"
TABLE = {
    "kind": "table",
    "variable": "temperature",
    "points": [5, 20],
    "payoffs": {"Apples": [100, 0], "Citrus": [0, 100]},
}
WEIGHED = {"kind": "formula", "loss": "abs(temperature - a) * weight", "actions": [10, 14]}


def test_a_table_typed_quickly_on_a_busy_machine_arrives_whole(visit):
    address = "&".join(f"{key}={value}" for key, value in query(decision=TABLE).items())
    visitor = visit(f"explore?{address}")
    page, typed = visitor.page, ["8", "125", "-340.5", "11", "17", "1250", "16", "0", "55"]
    processor = page.context.new_cdp_session(page)
    processor.send("Emulation.setCPUThrottlingRate", {"rate": 6})
    page.get_by_label("Weather, row 1").select_text()
    for number in typed:
        page.keyboard.type(number)
        page.keyboard.press("Tab")
    assert read_link(dict(parse_qsl(urlsplit(page.url).query))).spec.decision.points == (5, 20)
    page.get_by_role("button", name="Apply the table").click()
    processor.send("Emulation.setCPUThrottlingRate", {"rate": 1})
    visitor.settle()
    table = read_link(dict(parse_qsl(urlsplit(page.url).query))).spec.decision
    assert table.points == (8, 11, 16)
    assert table.payoffs == {"Apples": (125, 17, 0), "Citrus": (-340.5, 1250, 55)}


@pytest.mark.parametrize(
    ("text", "message"),
    [("", "row 2 has nothing under Citrus"), ("1,200", "'1,200' is not a number")],
)
def test_a_mistake_in_a_cell_stops_the_result_and_stays_to_be_mended(text, message):
    page = Page(link=query(decision=TABLE))
    page.control("Citrus, row 2").set_value(text)
    page.click("Apply the table")
    assert message in page.text()
    assert page.control("Citrus, row 2").value == text
    page.control("Citrus, row 2").set_value("1200")
    page.click("Apply the table")
    assert page.link().spec.decision.payoffs["Citrus"] == (0, 1200)


def test_an_upload_takes_its_variable_from_its_header_and_a_wrong_one_is_warned_of(tmp_path):
    page = Page(link=query(decision=TABLE))
    (tmp_path / "pay.csv").write_text("Precipitation (mm),<b>Dry</b>,Wet\n400,9,0\n3000,0,9\n")
    page.upload("Or upload the table", tmp_path / "pay.csv")
    assert page.link().spec.decision.variable == "precipitation"
    assert set(page.table()["action_after"].dropna()) == {"<b>Dry</b>", "Wet"}
    assert "outside the table" not in page.text()
    page.set("The payoffs depend on", "temperature")
    assert "100% of this dataset's years lie outside the table" in page.text()


def test_a_named_number_can_be_typed_beyond_its_slider():
    page = Page(link=query(decision=WEIGHED | {"constants": {"weight": 2}}))
    page.set("weight", 1234.567)
    knob = page.link().spec.decision.constants["weight"]
    assert (knob.value, knob.high, page.control("Slide weight").value) == (1234.567,) * 3
    page.set("Slide weight", 101.0)
    assert page.control("weight").value == 101


def test_a_new_formula_drops_the_examples_unit_and_keeps_the_users():
    page = Page(link=query(decision=TABLE))
    page.set("Decision", "formula")
    assert page.control("Unit").value == "°C²"
    page.set(LOSS, "abs(temperature - a)")
    assert page.control("Unit").value == page.link().spec.decision.unit == "units"
    page.set("Unit", "EUR")
    page.set(LOSS, "abs(temperature - a) + a")
    assert page.link().spec.decision.unit == "EUR"


def test_a_variable_of_the_users_own_is_shown_and_a_what_if_asks_how_it_scales():
    weather = made_up(temperature=series(10, 11, 1, stations=3))
    dataset = with_own(weather, "flow", "<b>Flow</b> $x$", "m³/s", series(100, 70, 9, stations=3))
    library.store(dataset)
    formula = {"kind": "formula", "loss": "abs(flow - a)", "actions": list(range(50, 130))}
    page = Page(link=Link(dataset.identity, make_spec({"decision": formula})).query())
    page.set("Find a station", "000")
    page.open_tab("kinds", True)
    assert "below-usual <b>flow</b> $x$" in page.text()
    page.go_to("data")

    what_if = make_spec({"decision": formula, "after": "2000-2019", "scenario": {"warming": 2}})
    page = Page(link=Link(dataset.identity, what_if).query())
    assert "Say how in the sidebar" in page.text()
    page.set("With each degree of warming, <b>Flow</b> $x$", "percent")
    unchanged = page.table()["flow_after"]
    page.set("By (% a degree)", -10.0)
    assert (page.table()["flow_after"] / unchanged).tolist() == pytest.approx([0.81] * 3)
