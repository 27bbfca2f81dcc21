"""Reports say what the numbers say, for none, one and many stations."""

import io
import re
from functools import cache

import numpy as np
import openpyxl
import pytest
import shapely

from dashboard.reports.compose import compose, subjects_of
from dashboard.reports.document import KeyFigures
from dashboard.reports.formats import FORMATS
from dashboard.text import phrases, totals
from data_pipelines import bundled
from data_pipelines.analysis.by_region import region_figures, with_regions
from data_pipelines.analysis.stations import analyse
from data_pipelines.errors import UserError
from data_pipelines.library import load_input_data, world_data
from data_pipelines.places.boundaries import drawn_region
from data_pipelines.places.catalogue import regions_of
from data_pipelines.places.search import find_region
from data_pipelines.results.world_results import WORLD_RESULTS, bundled_result
from data_pipelines.spec.spec import make_spec
from tests.dashboard.reports.made_up import THERMOSTAT, report_on, said, warming, with_verdict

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
    assert (
        f"(90%): {phrases.number(row.regret_low)} to {phrases.number(row.regret_high)} EUR" in page
    )
    assert "At Place 0: change a from 10 to 12." in page
    assert "For France as a whole, low confidence: the data covers under half" in page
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
    [("Peru", "the dataset has no weather station"), ("France", "its one station could")],
)
def test_a_region_without_data_has_no_verdict(region, why):
    report = report_on(warming([np.nan]), region=region)
    assert report.front[0].text.startswith(f"There is no finding for {region}: {why}")
    assert "How to get a finding" in said(report.front)
    assert "detected" not in said(report.front)


def test_a_what_if_is_labelled_and_claims_no_test():
    report = report_on(warming([0, 0], scenario={"warming": 2}))
    assert "what-if" in report.kicker
    assert "2 °C warmer, the change in climate would cost France an average of 4.0" in report.lead
    assert "The best choice would change at both stations." in report.lead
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
    assert "In a what-if, the best choice" in report.front[0].text
    chapters = [block.text for block in report.body if getattr(block, "new_page", False)]
    assert chapters == [
        "1. Your own formula (1981–1999 against 2000–2019)",
        "2. Your own formula (1981–1999 against the same years made 1 °C warmer)",
        "Appendix",
    ]


def test_a_drawn_region_needs_its_boundary_in_every_result():
    plain = warming([2, 2, 0])
    drawn = with_regions(None, plain, drawn_region(plain, shapely.box(0, 46, 5, 49)))
    (region,) = regions_of(drawn, "own")
    assert "at both stations tested" in compose([drawn], region).front[0].text
    assert "as a whole was not tested" in said(compose([drawn], region).front)
    with pytest.raises(UserError, match="does not have the boundary"):
        compose([drawn, plain], region)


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


def large_type(report):
    return said(b for b in report.front if isinstance(b, KeyFigures) or b is report.front[0])


@pytest.mark.parametrize(
    ("key", "region", "why"),
    [("world-energy-mix", "Tokyo", "station wind"), ("world-crop-shares", "India", "crop")],
)
def test_a_low_grade_is_never_large_ranked_or_advised(key, region, why):
    report = report_on(bundled_result(key), region=region)
    assert "it is not known whether" in report.lead
    assert why in report.lead
    assert not re.search("detected|as a whole|USD", large_type(report))
    assert "The evidence is too weak to say." in said(report.front)
    assert not {"Stations", "Provinces", "Costs"} & {getattr(b, "name", "") for b in report.body}


def test_only_findings_are_ranked_and_the_rest_are_counted():
    report = report_on(warming([0, 2, 3, 0.1, 0]))
    (table,) = (block for block in report.body if getattr(block, "name", "") == "Stations")
    assert [name[:7] for name in table.columns[0].texts] == ["Place 2", "Place 1"]
    assert "no change detected, 3" in table.note


def test_a_negligible_cost_is_not_coloured():
    result = warming([2, 2], THERMOSTAT | {"loss": "1000000 + (temperature - a)**2"})
    (subject,) = subjects_of([result], find_region(result, "France"), None)
    assert result.table["status"].tolist() == ["detected", "detected"]
    assert subject.marks.tolist() == ["same", "same"]
    assert "EUR" not in large_type(report_on(result))


@cache
def projected(kind, region, **decision):
    fields = {"decision": {"kind": kind, **decision}, "projection": {}, "region": region}
    return analyse(world_data(region), make_spec(fields), regions=True)


def test_a_projection_leads_with_its_total_and_speaks_of_provinces():
    result = projected("water", "PRT", current=10)
    report, figures = (
        report_on(result, region="PRT"),
        region_figures(result, find_region(result, "PRT")),
    )
    total = totals.money(figures["damage_total"])
    assert f"would cost Portugal {total} a year" in report.lead
    assert report.kicker.endswith("projection")
    text = prose(report)
    for words_ in ("simulated", "Range of the models", "of 26 climate models", "Worth of knowing"):
        assert words_ in text
    assert "a backup for 10% of demand" in text
    assert not re.search(
        "[Ss]cenario|[Ss]tations|[Cc]hange detected", text[: text.index("Appendix")]
    )
    assert not DEBRIS.search(text)


def test_crops_lead_with_the_harvest_and_sheets_are_named_for_their_decision():
    crops, drains = projected("crop-shares", "RWA"), projected("drainage", "RWA")
    assert "with the modelled harvest" in report_on(crops, region="RWA").lead
    assert "build drains" in report_on(drains, region="RWA").lead
    report = report_on(crops, drains, region="RWA")
    sheets = openpyxl.load_workbook(io.BytesIO(FORMATS[".xlsx"].render(report).content)).sheetnames
    assert {"Crop shares, Harvests", "Crop shares, Province data", "Drainage, Costs"} <= set(sheets)
    assert "Drainage, Provinces" not in sheets  # its numbers are the same everywhere
    assert not any("(" in name or name[0].isdigit() for name in sheets)
