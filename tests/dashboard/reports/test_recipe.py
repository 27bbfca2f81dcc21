"""The appendix is enough to make the report again."""

import io
import re
import shlex
import tomllib

import pypdf
import pytest

from dashboard.reports.compose import compose
from dashboard.reports.formats import FORMATS
from dashboard.reports.recipe import copyable
from data_pipelines import bundled
from data_pipelines.analysis.by_region import with_regions
from data_pipelines.analysis.stations import analyse
from data_pipelines.library import load_input_data
from data_pipelines.places.boundaries import own_regions, read_outlines
from data_pipelines.places.catalogue import regions_of
from data_pipelines.results.world_results import bundled_result
from data_pipelines.spec.spec import make_spec
from tests.dashboard.reports.made_up import THERMOSTAT, report_on, said, warming
from tests.dashboard.reports.readers import text_of
from tests.dashboard.zones import save_zones

LONG = THERMOSTAT | {"loss": " + ".join(f"{n} * abs(temperature - a - 0.{n})" for n in range(1, 9))}


def code(report):
    return [block.text for block in report.body if getattr(block, "style", "") == "code"]


@pytest.mark.parametrize(
    "decision",
    [
        LONG | {"actions": [n / 7 - 1e-7 for n in range(-30, 200)]},
        LONG | {"loss": LONG["loss"].replace(" ", ""), "unit": 'a\\"' * 9},
        {"kind": "crop-shares", "crops": ["Rice", "Barley"], "prices": {"Rice": 1e-3}},
    ],
)
def test_settings_fit_the_page_and_mean_the_same(decision):
    spec = make_spec({"decision": decision, "before": ",".join(map(str, range(1901, 1999, 2)))})
    text = copyable(spec.to_toml())
    assert make_spec(tomllib.loads(text)) == spec
    assert max(map(len, text.splitlines())) <= 80


def test_a_long_formula_can_be_copied_out_of_the_pdf():
    result = warming([2], LONG)
    pages = pypdf.PdfReader(io.BytesIO(FORMATS[".pdf"].render(report_on(result)).content)).pages
    copied = re.search(
        r"version = 1.*?(?=In the dashboard|Made with)",
        "".join(p.extract_text() for p in pages),
        re.S,
    )[0]
    assert make_spec(tomllib.loads(copied)) == result.spec


def test_its_commands_make_the_same_report(hdiv, tmp_path, monkeypatch):
    input_data, zones = load_input_data(bundled.SAMPLE), save_zones(tmp_path)
    result = analyse(input_data, make_spec({"decision": THERMOSTAT, "seed": 3}))
    result = with_regions(input_data, result, own_regions(result, read_outlines(zones, None, None)))
    report = compose([result], regions_of(result, "own")[0], "equal")

    settings, commands = code(report)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "formula.toml").write_text(settings, "utf-8")
    for line in commands.replace("BOUNDARIES", zones.name).replace(".pdf", ".docx").splitlines():
        assert hdiv(*shlex.split(line)[1:]).code == 0
    original = FORMATS[".docx"].render(report).content
    assert text_of((tmp_path / "report.docx").read_bytes(), ".docx") == text_of(original, ".docx")


def test_it_says_which_files_are_needed():
    assert "--data DATASET" in code(report_on(warming([2])))[-1]
    assert "comes with hdiv" in said(report_on(bundled_result("world-water"), region="Fiji").body)
