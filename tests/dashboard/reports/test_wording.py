"""Reports say what the numbers say, for none, one and many stations."""

import re

import numpy as np
import pytest
import shapely

from dashboard.reports.compose import compose
from dashboard.text import words
from data_pipelines import bundled
from data_pipelines.analysis.by_region import with_regions
from data_pipelines.analysis.stations import analyse
from data_pipelines.errors import UserError
from data_pipelines.library import load_input_data
from data_pipelines.places.boundaries import drawn_region
from data_pipelines.places.catalogue import regions_of
from data_pipelines.places.search import find_region
from data_pipelines.results.world_results import WORLD_RESULTS, bundled_result
from data_pipelines.spec.spec import make_spec
from tests.dashboard.reports.made_up import report_on, said, warming, with_verdict

SPAN = "From 1981–1999 to 2000–2019, "
#: What a broken sentence leaves behind.
DEBRIS = re.compile(r"\b(nan|None|inf)\b|\b1 (more )?stations|\(\)|\.\.|[{}]| [,.]( |$)")


def prose(report):
    return said(block for block in report.blocks if getattr(block, "style", "") != "code")


@pytest.mark.parametrize(
    ("degrees", "opening"),
    [
        ([2], "the weather changed the best choice at Place 0, the only station tested in France."),
        ([0], "no change in the best choice was detected at Place 0, the only station tested"),
        ([2, 2], "the weather changed the best choice in France as a whole, and at both stations"),
        ([2, 2, 0], "the weather changed the best choice in France as a whole, and at 2 of the 3"),
        ([0, 0, 0], "no change in the best choice was detected for France as a whole, or at any"),
    ],
)
def test_the_finding_counts_its_stations(degrees, opening):
    report = report_on(warming(degrees))
    assert report.front[0].text.startswith(SPAN + opening)
    assert not DEBRIS.search(prose(report))


def test_the_first_page_has_the_cost_its_range_the_change_and_the_doubts():
    result = warming([2, np.nan])
    row, page = result.table.iloc[0], said(report_on(result).front)
    assert row["regret"] == pytest.approx(4)  # a setting that is 2 °C off, squared
    assert "costs 4.0 EUR" in page
    assert f"range is {words.number(row.regret_low)} to {words.number(row.regret_high)} EUR" in page
    assert "At Place 0: change a from 10 to 12." in page
    assert "Rests on one station" in page
    assert "1 station with too few years" in page
    assert "not an estimate of total climate damage" in page


def test_a_change_that_could_be_chance_is_never_recommended():
    result = warming([0.3, 0, 0, 0, 0, 0, 0, 0])
    assert result.table["advice"].iloc[0] == "Change a from 10 to 10.5"
    assert result.changed.empty
    for status, sentence in [
        ("not_detected", "Nothing, on this evidence"),
        ("detected", "no particular change is recommended"),
    ]:
        text = prose(report_on(with_verdict(result, status)))
        assert sentence in text
        assert "from 10 to" not in text


def test_a_local_change_is_not_passed_off_as_the_regions():
    lead = report_on(with_verdict(warming([2, 0, 0]), "not_detected")).front[0].text
    assert "detected for France as a whole, but one was at 1 of the 3 stations" in lead
    assert "Keeping the old one there costs 4.0 EUR" in lead


def test_opposite_changes_are_told_apart():
    page = said(report_on(warming([2, 2, 3, -2])).front)
    assert "in the same direction at 2 more stations: change a from 10 to 12." in page
    assert "At Place 3: change a from 10 to 8." in page


@pytest.mark.parametrize(
    ("region", "why"),
    [("Peru", "the dataset has no weather station"), ("France", "its one weather station could")],
)
def test_a_region_without_data_has_no_verdict(region, why):
    report = report_on(warming([np.nan]), region=region)
    assert report.front[0].text.startswith(f"There is no finding for {region}: {why}")
    assert "How to get a finding" in said(report.front)
    assert "detected" not in said(report.front)


def test_a_scenario_is_labelled_and_claims_no_test():
    report = report_on(warming([0, 0], scenario={"warming": 2}))
    assert "scenario" in report.kicker
    assert "made 2 °C warmer, the best choice would change at both" in report.front[0].text
    assert "would cost an average of 4.0 EUR" in report.front[0].text
    assert not re.search("[Ll]ikely range|[Cc]hange detected|p = ", prose(report))


def test_a_change_in_weather_alone_is_no_cost():
    report = report_on(warming([2, 2, 0], {"kind": "any-change"}))
    page = said(report.front)
    assert "the weather changed in France as a whole" in page
    assert "2.0 °C warmer" in page
    assert not re.search("should change|old plan|the best", page)


def test_weighting_is_stated_and_used():
    result = warming([3, 0, 0])
    report = report_on(result, weighting="equal")
    assert "every station counting the same" in said(report.front)
    assert "an average of 3.0 EUR" in report.front[0].text
    assert "an average of 3.0 EUR" not in report_on(result).front[0].text


def test_reruns_are_reported_or_their_absence_is():
    assert "was not rerun" in prose(report_on(warming([2])))
    assert "every change held every time" in said(report_on(warming([2], reruns=True)).front)


def test_several_results_have_a_summary_and_a_chapter_each():
    report = report_on(warming([2, 2]), warming([0, 0], scenario={"warming": 1}))
    assert "In a scenario, the best choice" in report.front[0].text
    chapters = [block.text for block in report.body if getattr(block, "new_page", False)]
    assert chapters == [
        "1. Your own formula (1981–1999 against 2000–2019)",
        "2. Your own formula (1981–1999 against the same years made 1 °C warmer)",
        "Appendix",
    ]


def test_a_drawn_region_needs_its_boundary_in_every_result():
    plain = warming([2, 2, 0])
    hers = with_regions(None, plain, drawn_region(plain, shapely.box(0, 46, 5, 49)))
    (region,) = regions_of(hers, "own")
    assert "at both stations tested" in compose([hers], region).front[0].text
    assert "Not tested" in said(compose([hers], region).front)
    with pytest.raises(UserError, match="does not have the boundary"):
        compose([hers, plain], region)


@pytest.mark.parametrize("kind", ["crop-choice", "cooling", "energy-capacity"])
def test_other_decisions_read_whole_on_the_sample(kind):
    result = analyse(
        load_input_data(bundled.SAMPLE), make_spec({"decision": {"kind": kind}, "permutations": 99})
    )
    text = prose(report_on(result, region="KOR"))
    assert f"the best {result.spec.decision.choice}" in text
    assert not DEBRIS.search(text)


@pytest.mark.parametrize("key", WORLD_RESULTS)
def test_world_results_read_whole_and_carry_noaas_notice(key):
    result = bundled_result(key)
    for name in ("USA", "Sweden", "Fiji"):
        text = prose(compose([result], find_region(result, name)))
        assert not DEBRIS.search(text)
        assert all(source.terms.rstrip(".") in text for source in result.sources)
