"""The appendix is enough to make the report again."""

import io
import re
import shlex
import tomllib

import geopandas as gpd
import pypdf
import pytest
import shapely

from dashboard.reports.compose import compose
from dashboard.reports.formats import FORMATS
from dashboard.reports.recipe import copyable
from data_pipelines import bundled
from data_pipelines.analysis.by_region import with_boundaries, with_regions
from data_pipelines.analysis.stations import analyse
from data_pipelines.library import load_input_data, world_data
from data_pipelines.places.boundaries import own_regions, read_outlines
from data_pipelines.places.catalogue import regions_of
from data_pipelines.places.search import find_region
from data_pipelines.results.world_results import bundled_result
from data_pipelines.spec.spec import make_spec
from tests.dashboard.reports.made_up import THERMOSTAT, report_on, said, warming
from tests.dashboard.reports.readers import text_of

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
        r"version = \d.*?(?=In the dashboard|Made with)",
        "".join(p.extract_text() for p in pages),
        re.S,
    )[0]
    assert make_spec(tomllib.loads(copied)) == result.spec


def test_its_commands_make_the_same_report_on_the_same_zone(hdiv, tmp_path, monkeypatch):
    # By the likeliest column, or in the other layer, the second region would be another area.
    strips = [shapely.box(125, south, 131, south + 2) for south in (33, 35, 37)]
    names = {"zone": ["South", "Middle", "North"], "river basin": ["Han", "Han", "Baker's 강"]}
    zones = tmp_path / "zones.gpkg"
    gpd.GeoDataFrame(names, geometry=strips[::-1], crs=4326).to_file(zones, layer="old")
    gpd.GeoDataFrame(names, geometry=strips, crs=4326).to_file(zones, layer="new plan")
    input_data, outlines = (
        load_input_data(bundled.SAMPLE),
        read_outlines(zones, "river basin", "new plan"),
    )
    result = analyse(input_data, make_spec({"decision": THERMOSTAT, "seed": 3}))
    result = with_boundaries(result, own_regions(result, outlines), as_borders=True)
    result = with_regions(input_data, result)
    report = compose([result], regions_of(result, "own")[1], "equal")

    commands = code(report)[-1]
    assert "own-" not in commands
    assert max(map(len, commands.splitlines())) <= 80
    monkeypatch.chdir(tmp_path)
    assert_commands_remake(report, hdiv, tmp_path, zones.name)


def test_its_commands_make_the_same_report_from_the_world_model(hdiv, tmp_path, monkeypatch):
    spec = make_spec({"decision": THERMOSTAT, "region": "LSO", "projection": {}})
    result = analyse(world_data("LSO"), spec, regions=True)
    monkeypatch.chdir(tmp_path)
    assert_commands_remake(compose([result], find_region(result, "LSO"), None), hdiv, tmp_path)


def assert_commands_remake(report, hdiv, folder, boundaries=""):
    settings, commands = code(report)
    (folder / "formula.toml").write_text(settings, "utf-8")
    commands = commands.replace("BOUNDARIES", boundaries).replace(".pdf", ".docx")
    for line in commands.replace("\\\n", "").splitlines():
        ended = hdiv(*shlex.split(line)[1:])
        assert ended.code == 0, ended.err
    original = FORMATS[".docx"].render(report).content
    assert text_of((folder / "report.docx").read_bytes(), ".docx") == text_of(original, ".docx")


def test_it_says_which_files_are_needed_and_what_cannot_be_computed_again():
    assert "--data DATASET" in code(report_on(warming([2])))[-1]
    world = report_on(bundled_result("world-water"), region="Fiji")
    assert "so the result cannot be computed again" in said(world.body)
    assert code(world)[-1].startswith("hdiv report water.nc --region FJI")
