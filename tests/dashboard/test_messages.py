"""A page never tells the analyst to use an option of the command line."""

import ast
import re

import pytest

from dashboard.widgets.messages import in_page_words
from tests.browser import PROJECT

#: What only the command line runs, and mistakes that only its options can make.
NOT_ON_PAGES = ("benchmarking",)
OPTION = re.compile(r"(?<![\w-])--(?!scheduler|question)[a-z]")


def texts(node):
    """The strings in a module, without docstrings, and with X for each value put into one."""
    if isinstance(node, ast.JoinedStr):
        yield "".join(part.value if isinstance(part, ast.Constant) else "X" for part in node.values)
    elif isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield node.value
    elif not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)):
        for child in ast.iter_child_nodes(node):
            yield from texts(child)


@pytest.fixture(scope="module")
def advice():
    """Every message of the pipelines that names an option."""
    paths = (PROJECT / "data_pipelines").rglob("*.py")
    sources = [p.read_text("utf-8") for p in paths if not set(p.parts) & set(NOT_ON_PAGES)]
    trees = [ast.parse(source) for source in sources if OPTION.search(source)]
    return [text for tree in trees for text in texts(tree) if OPTION.search(text)]


def test_every_option_has_words_for_a_page(advice):
    assert len(advice) > 10
    assert not [text for text in advice if OPTION.search(in_page_words(text))]


def test_those_words_name_controls_that_exist(advice):
    panels = (PROJECT / "dashboard" / "panels").rglob("*.py")
    code = "".join(path.read_text("utf-8") for path in panels if path.name != "messages.py")
    named = {name for text in advice for name in re.findall("“(.+?)”", in_page_words(text))}
    assert named
    assert not [name for name in named if name not in code]
