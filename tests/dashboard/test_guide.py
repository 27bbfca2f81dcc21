"""The guide's worked example is what the pages say."""

import re

from tests.browser import PROJECT
from tests.pages import Page

GUIDE = (PROJECT / "docs" / "guide.md").read_text("utf-8")


def test_the_worked_example():
    page = Page()
    page.set("Decision", "energy-mix")
    said = [page.text()]
    page.set("Map by", "province")
    ranking = page.table("Download the ranking as CSV", "name")
    assert "{} and {} come first".format(*ranking.index) in GUIDE
    assert ranking["flag"].head(2).str.contains("one station").all()
    page.go_to("sensitivity")
    page.click("Run the test")
    said.append(page.text())
    page.go_to("reports")
    said.append(page.text())

    quotations = re.findall(r"^> (.+)", GUIDE, re.M)
    assert len(quotations) == 5
    assert not [text for text in quotations if text not in " ".join(said)]


def test_it_names_controls_that_exist():
    code = "".join(path.read_text("utf-8") for path in PROJECT.glob("da*/**/*.py"))
    names = [name for name in re.findall(r"\*\*(.+?)\*\*", GUIDE) if name[0].isupper()]
    assert len(names) > 20
    assert not [name for name in names if name not in code]
