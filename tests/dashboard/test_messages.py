"""The pipelines name settings. The command words them as options, and a page as controls."""

import ast
import json
import re

import pytest
import xarray as xr

from dashboard.text.remedies import COMMAND, PAGE, for_command, for_page
from data_pipelines.errors import Remedy
from data_pipelines.weather.dataset import advised_log
from tests.browser import PROJECT

OPTION = re.compile(r"(?<![\w-])--[a-z][a-z-]+")


@pytest.fixture(scope="module")
def nodes():
    paths = (PROJECT / "data_pipelines").rglob("*.py")
    return [(path, node) for path in paths for node in ast.walk(ast.parse(path.read_text("utf-8")))]


def test_no_error_of_the_pipelines_names_an_option(nodes):
    raised = [ast.unparse(node) for _, node in nodes if isinstance(node, ast.Raise)]
    assert len(raised) > 100
    assert not [text for text in raised if OPTION.search(text)]


def test_every_remedy_has_words(nodes):
    calls = [node for _, node in nodes if isinstance(node, ast.Call) and node.args]
    named = [call.args[0] for call in calls if getattr(call.func, "id", "") == "Remedy"]
    settings = {name.value for name in named if isinstance(name, ast.Constant)}
    assert settings == set(COMMAND) >= set(PAGE)


def test_the_words_name_options_and_controls_that_exist():
    surface = (PROJECT / "tests" / "public_surface.txt").read_text("utf-8").split()
    assert set(OPTION.findall(" ".join(COMMAND.values()))) <= set(surface)
    assert not OPTION.search(" ".join(PAGE.values()))
    paths = [*(PROJECT / "dashboard/views").rglob("*.py"), *PROJECT.glob("dashboard/widgets/*.py")]
    code = "".join(path.read_text("utf-8") for path in paths)
    assert not [name for name in re.findall("“(.+?)”", " ".join(PAGE.values())) if name not in code]


def test_the_users_own_text_is_left_alone():
    cause, remedies = "'--stations {x}' has no unit", [Remedy("units", "{a}", ("mm", "cm", "m"))]
    assert for_command(cause, remedies) == (
        f"{cause}. State the unit with --unit '{{a}}=UNIT', where UNIT is mm, cm or m."
    )
    assert for_page(cause, remedies).startswith(f"{cause}. Choose the unit of '{{a}}' under")


def test_a_version_1_log_gets_its_remedies_on_opening():
    reason = "the text is in cp1252; if names look wrong, give --encoding"
    entry = {"action": "assumed", "what": "file", "reason": reason, "count": 1, "example": "a.csv"}
    log = advised_log(xr.Dataset(attrs={"log": json.dumps([entry])}))
    assert log["reason"].tolist() == ["the text is in cp1252"]
    assert log["remedies"].tolist() == [(Remedy("encoding"),)]
