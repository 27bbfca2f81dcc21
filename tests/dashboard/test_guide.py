"""The guide's worked example, and the README's finding, are what the pages say."""

import re

from tests.browser import PROJECT
from tests.pages import Page

GUIDE = (PROJECT / "docs" / "guide.md").read_text("utf-8")


def test_the_worked_example():
    said = Page("place", {"place": "Kenya"}).text()
    quotations = re.findall(r"^> (.+)", GUIDE + (PROJECT / "README.md").read_text("utf-8"), re.M)
    assert len(quotations) == 4
    assert not [text for text in quotations if text not in said]


def test_it_names_controls_that_exist():
    code = "".join(path.read_text("utf-8") for path in PROJECT.glob("da*/**/*.py"))
    names = [name for name in re.findall(r"\*\*(.+?)\*\*", GUIDE) if name[0].isupper()]
    assert len(names) > 10
    assert not [name for name in names if name not in code]
