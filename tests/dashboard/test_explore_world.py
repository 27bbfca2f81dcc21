"""Explore, Compare and Sensitivity on the world model, and the grades that they go by."""

import re

import pandas as pd
import pytest

from dashboard.text import costs, verdicts
from dashboard.text.measures import MEASURES
from data_pipelines import library
from data_pipelines.analysis.stations import analyse
from data_pipelines.results.grades import of_damage
from data_pipelines.spec.link import Link
from data_pipelines.spec.spec import make_spec
from tests.pages import Page

AHEAD = {"before": "1991-2020", "projection": {"pathway": "ssp245", "period": "2041-2060"}}
PAST = {"before": "1961-1990", "after": "1991-2020"}
CSV = "Download all provinces as CSV"


def kenya(kind, climates):
    return make_spec({"region": "Kenya", "decision": {"kind": kind}} | climates)


def world_page(kind, climates, name="explore", versus=None, **state):
    link = Link(library.world_entry().identity, kenya(kind, climates), versus)
    return Page(name, link.query(), **state)


def test_a_projection_leads_with_the_damage_and_draws_provinces():
    page = world_page("cooling", AHEAD, station="KE-300")
    table, said = page.table(CSV), page.text("finding")
    millions = float(re.search(r"would cost ([\d.]+) million USD a year if the old", said)[1])
    assert millions == pytest.approx(table["damage_total"].sum() / 1e6, rel=0.05)
    assert "Act now." in said
    assert "26 climate models" in said
    assert set(page.pointed()) == set(table.index)
    assert sum(trace.get("fill") == "toself" for trace in page.figure()["data"]) > 2
    for part in ("finding", "station-details"):
        assert not re.findall(".{0,40}(?:station|scenario)", page.text(part), re.I)
    assert page.app.dataframe[0].value.columns.str.startswith("Simulated mean").all()
    page.set("Colour shows", "information_value")
    assert page.figure()["layout"]["legend"]["title"]["text"].startswith("Worth of knowing")


def test_an_unknown_change_maps_todays_plan_and_no_zero():
    page = world_page("energy-capacity", PAST)
    assert "is unknown, which does not mean zero" in page.text("finding")
    for code, plan in page.table(CSV)["action_before"].items():
        assert page.pointed()[code].endswith(plan)
    assert len(page.legend()) > 1


def test_a_low_grade_is_not_coloured_ranked_compared_or_rerun():
    page = world_page("water", PAST, station="KE-300")
    assert (page.table(CSV)["grade"] == "low").all()
    assert "records disagree" in page.text("finding")
    assert page.legend() == ["Too uncertain to say"]
    assert "USD" not in page.text("finding") + "".join(page.pointed().values())
    assert not page.app.metric
    page.set("Map by", "country")
    assert "Rank" not in page.app.dataframe[-1].value
    page.go_to("compare")
    assert "No province here has a firm finding on both sides" in page.text()
    page.go_to("sensitivity")
    assert "There is no finding to test" in page.text()


def test_the_damage_can_be_firm_where_the_advice_is_not():
    rows = pd.DataFrame(
        {
            "flags": ["no_skill members_disagree", "past_rain", "", "snow"],
            "damage_agreement": [1.0, 1.0, 0.5, 0.8],
            "damage": 1.0,
            "regret": 0.1,
        }
    )
    found = of_damage(rows)
    assert found["grade"].tolist() == ["high", "low", "low", "medium"]
    assert found["flags"].tolist() == ["", "past_rain", "members_disagree", "members_split snow"]


def test_acting_now_is_told_from_waiting_and_a_negligible_cost_has_no_colour():
    result = analyse(library.world_data("Kenya"), kenya("cooling", AHEAD))
    rows = result.table.head(4).assign(regret=1.0, information_value=[0.2, 0.8, 3.0, 0.0])
    rows = rows.assign(stake=[10, 10, 10, 1e4], changed=[True, True, True, False])
    assert costs.timings(rows, result).tolist() == [costs.ACT, costs.HEDGE, costs.WAIT, ""]
    colours = verdicts.coloured(rows, result, MEASURES["regret"])
    assert colours.notna().tolist() == [True, True, True, False]
