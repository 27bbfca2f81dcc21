"""The Benchmarks page shows what was measured, marks what was published, and reruns a cell."""

import re

import pytest

from data_pipelines.testbench.benchmarks.plan import PROBLEMS
from data_pipelines.testbench.benchmarks.results import bundled_cells
from tests.pages import Page

SECTIONS = {
    "two-sample": "Do two samples differ?",
    "independence": "Are two things related?",
    "fit": "Does a model fit?",
}


@pytest.fixture
def page():
    return Page("benchmarks")


def test_every_problem_has_its_charts(page):
    for question, section in SECTIONS.items():
        page.set("Section", section)
        for problem in (p for p in PROBLEMS.values() if p.question == question):
            page.set("Problem", problem.title)
            assert len(page.figure(f"False alarms on {problem.title}")["data"]) >= 4
            chart = f"{'Time' if problem.null_only else 'Power'} on {problem.title}"
            drawn = {trace["name"] for trace in page.figure(chart)["data"]}
            assert drawn >= set(bundled_cells(problem.name)["label"])
            assert not re.search(r"\bnan\b", page.text())


def test_published_figures_are_marked_and_kept_to_their_level(page):
    def names():
        return [trace["name"] for trace in page.figure("Power on HIGGS")["data"]]

    page.set("Problem", "HIGGS")
    assert {"hdiv", "hdiv-angular", "Published: H-divergence"} <= set(names())
    assert "0.847" in page.text()
    assert "0.706" in page.text()
    assert "on equal data" in page.text()
    page.set("False alarms allowed", 0.01)
    assert not [name for name in names() if "Published" in name]


def test_a_visitor_reruns_a_cell(page):
    page.set("Method and size", "hdiv-kde at 20")
    page.click("Run 50 new trials")
    found = int(re.search(r"found the difference in (\d+) of 50", page.text())[1])
    assert found >= 22  # the saved rate is near 80%, so a lower count has odds under 1 in a million


def test_the_experiments_draw(page):
    for section, words in [("Where do they differ?", "digits"), ("Speed", "20,000 points a side")]:
        page.set("Section", section)
        assert words in page.text()


def test_the_overview_quotes_the_measured_power():
    power = bundled_cells("blob").set_index(["label", "value"]).loc[("hdiv", 10), "power"]
    assert f"hdiv finds a hidden difference {power:.0%}" in Page("overview").text()
