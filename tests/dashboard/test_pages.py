"""The pages' logic, through Streamlit's test runner. The browser tests are far slower."""

import re

import pytest
from streamlit.testing.v1 import AppTest

from dashboard import session
from data_pipelines import library
from data_pipelines.decisions import DECISIONS
from data_pipelines.link import Link, read_link
from data_pipelines.spec import make_spec
from tests.browser import PROJECT
from tests.weather import made_up, series

SQUARED = {"kind": "formula", "loss": "(temperature - a)**2", "actions": list(range(8, 18))}


def query(versus=None, **fields):
    return Link(library.stored_datasets()[0].identity, make_spec(fields), versus).query()


def open_page(name="explore", link=None):
    page = AppTest.from_file(PROJECT / "dashboard" / "app.py", default_timeout=120)
    page.query_params.update(link or {})
    return page.switch_page(f"views/{name}.py").run()


def control(page, label):
    kinds = ("selectbox", "text_input", "number_input", "toggle", "button")
    return next(item for kind in kinds for item in getattr(page, kind) if item.label == label)


def text(page):
    assert not page.exception
    kinds = ("header", "subheader", "markdown", "caption", "error", "warning")
    said = " ".join(item.value for kind in kinds for item in getattr(page, kind))
    return re.sub(r"[\\\u2060]", "", said)


def published(page):
    values = {name: v if isinstance(v, str) else v[0] for name, v in page.query_params.items()}
    return read_link(values)


def table(page):
    return page.dataframe[-1].value


@pytest.mark.parametrize("kind", DECISIONS)
def test_every_decision_draws_its_form_and_opens_a_station(kind):
    page = open_page(link=query(decision={"kind": "water"}, exclude_breaks=False, permutations=99))
    control(page, "Decision").set_value(kind)
    control(page, "Find a station").set_value("159").run()
    assert "Busan, South Korea" in text(page)
    assert "Could it be chance?" in text(page)
    if kind not in ("formula", "table"):
        assert published(page).spec.decision == DECISIONS[kind]()


def test_a_station_under_a_scenario_is_not_tested():
    page = open_page(link=query(scenario={}))
    control(page, "Find a station").set_value("108")
    control(page, "Warmer by (°C)").set_value(2.0).run()
    assert "Scenario: from" in text(page)
    assert "What drives the cost" in text(page)
    assert "Could it be chance?" not in text(page)


def test_each_advanced_control_changes_the_result():
    page = open_page(link=query(decision=SQUARED))
    for label, value in (
        ("Leave out stations with a suspected break", False),
        ("Allow for one year resembling the next", False),
        ("Fewest years in each period", 5),
        ("Shuffles of the years", 99),
        ("Random seed", 1),
        ("Form of the divergence (φ)", "min"),
        ("Form of the divergence (φ)", "power"),
        ("Estimator", "coin-flip"),
    ):
        before = table(page)
        control(page, label).set_value(value).run()
        assert not table(page).equals(before), label


def test_a_link_with_unusual_settings_comes_back_unchanged():
    crops = {"kind": "crop-shares", "crops": ["Rice", "Barley"], "costs": {"Rice": 250.5}}
    link = query(decision=crops, seed=10**9, phi=3, min_years=4, scenario={"warming": 0.25})
    assert published(open_page(link=link)) == read_link(link)


def test_changing_what_is_shown_recomputes_nothing(monkeypatch):
    calls = []

    def counting(*arguments, analyse=session.results.analyse):
        calls.append(arguments)
        return analyse(*arguments)

    monkeypatch.setattr(session.results, "analyse", counting)
    page = open_page(link=query(decision=SQUARED))
    control(page, "Colour shows").set_value("impact").run()
    control(page, "Find a station").set_value("108").run()
    assert len(calls) == 1
    control(page, "Second period").set_value("2001-2020").run()
    assert len(calls) == 2


def test_only_what_can_run_is_offered_and_a_dataset_changes_the_result():
    dataset = made_up(precipitation=series(900, 700, 100, stations=2))
    library.store(dataset)
    page = open_page()
    control(page, "Weather data").set_value(dataset.attrs["identity"]).run()
    offered = [DECISIONS[kind].title for kind in ("water", "any-change", "formula", "table")]
    assert control(page, "Decision").options == offered
    assert len(table(page)) == 2


def test_mistakes_are_explained_in_place_of_the_result():
    page = open_page(link=query(decision={"kind": "energy-mix"}, scenario={"rain_percent": 10}))
    assert "uses rainy days" in text(page)
    control(page, "First period").set_value("the eighties").run()
    assert "'the eighties' is not a year" in text(page)
    assert not page.dataframe


@pytest.mark.parametrize(
    ("damage", "message"),
    [({"spec": "eNqr"}, "incomplete or damaged"), ({"data": "0123"}, "not on this machine")],
)
def test_a_link_that_cannot_be_honoured_says_why(damage, message):
    page = open_page(link=query(decision=SQUARED) | damage)
    assert message in text(page)
    assert not page.dataframe
    control(page, "Start afresh").click().run()
    assert "best crop mix" in text(page)


def test_a_comparison_has_a_link_too():
    link = query(make_spec({"decision": {"kind": "any-change"}, "seed": 5}), decision=SQUARED)
    page = open_page("compare", link)
    assert "with a result on both sides, they agree at" in text(page)
    assert published(page) == read_link(link)


def test_sensitivity_names_what_matters_most():
    decision = SQUARED | {"loss": "scale * (temperature - a)**2", "constants": {"scale": 10}}
    page = open_page("sensitivity", query(decision=decision))
    control(page, "Run the test").click().run()
    assert "all 6 reruns" in text(page)
    assert "“scale” matters most" in text(page)
