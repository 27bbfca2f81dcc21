"""The manual's examples run, and its links and generated page are current."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from scripts import build_benchmark_tables, build_parameter_docs

PROJECT = Path(__file__).parents[1]
PAGES = [PROJECT / "README.md", *sorted((PROJECT / "docs").rglob("*.md"))]


def examples(language):
    return [
        pytest.param(code, id=page.name)
        for page in PAGES
        for code in re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.S)
    ]


@pytest.mark.parametrize("code", examples("toml"))
def test_a_spec_in_the_manual_runs(code, hdiv, tmp_path):
    (tmp_path / "spec.toml").write_text(code, "utf-8")
    assert hdiv("run", tmp_path / "spec.toml", "-o", tmp_path / "result.csv").code == 0


@pytest.mark.parametrize("code", examples("python"))
def test_python_in_the_manual_runs(code, tmp_path):
    (tmp_path / "example.py").write_text(code, "utf-8")
    assert subprocess.run([sys.executable, tmp_path / "example.py"], check=False).returncode == 0


def test_links_lead_somewhere():
    broken = [
        (page.name, target)
        for page in PAGES
        for target in re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text("utf-8"))
        if not (page.parent / target).exists()
    ]
    assert not broken


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_links_to_sections_lead_to_headings():
    broken = [
        (page.name, target, anchor)
        for page in PAGES
        for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#([^)]+)", page.read_text("utf-8"))
        if anchor not in anchors(page.parent / target if target else page)
    ]
    assert not broken


def test_the_page_of_parameters_is_current():
    assert build_parameter_docs.PAGE.read_text("utf-8") == build_parameter_docs.page()


def test_the_tables_of_benchmarks_are_current():
    text = build_benchmark_tables.PAGE.read_text("utf-8")
    assert set(re.findall(r"benchmark table: (\w+)", text)) == set(build_benchmark_tables.TABLES)
    assert text == build_benchmark_tables.page()
