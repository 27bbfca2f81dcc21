import io
import json
import re
import shlex
from dataclasses import replace
from types import SimpleNamespace

import docx
import pytest

from dashboard.reports.brief import compose_brief, render_brief
from dashboard.reports.document import Entries, Paragraph, Table
from dashboard.reports.pdf import pdf
from dashboard.text import assessment as text
from data_pipelines.analysis.assessment.area import find_area
from data_pipelines.analysis.assessment.whole import SECTORS, assess
from data_pipelines.climate.projection import Projection
from tests.dashboard.reports.readers import pdf_pages, squeezed, text_of


@pytest.fixture(scope="module")
def fiji():
    return assess(find_area("Fiji"), Projection())


@pytest.mark.parametrize("ending", [".pdf", ".docx"])
def test_it_says_what_the_page_says(fiji, ending):
    said = [text.headline(fiji), text.NOT_COVERED, text.basis(fiji)]
    for sector in fiji.sectors:
        said += [
            text.amount(sector) * sector.is_sound,
            text.finding(sector),
            text.spread(sector, fiji.gdp),
        ]
    for sector in fiji.actions:
        said += [text.advice(sector), text.gain(sector), text.waiting(fiji, sector)]
    written = text_of(render_brief(fiji, ending), ending)
    assert fiji.actions
    assert [sentence for sentence in said if squeezed(sentence) not in written] == []


def test_no_amount_of_text_makes_a_third_page(fiji):
    brief, more = compose_brief(fiji), [Paragraph("Many more words. " * 60)] * 8
    front, body = (
        [*brief.front, *more, Paragraph("End one")],
        [*brief.body, *more, Paragraph("End two")],
    )
    first, second = pdf_pages(pdf(replace(brief, front=front, body=body)).content)
    assert "Endone" in first
    assert "Endtwo" in second


def test_a_low_grade_has_no_figure_and_no_advice(fiji):
    sectors, actions = (b.entries for b in compose_brief(fiji).blocks if isinstance(b, Entries))
    weak = [SECTORS[sector.kind] for sector in fiji.sectors if not sector.is_sound]
    assert "Wind and solar power" in weak
    assert {(e.figure, e.bar, e.grade) for e in sectors if e.title in weak} == {("", 0, "")}
    assert not any(name in action.title for name in weak for action in actions)


def test_the_provinces_are_the_pages_in_its_order(fiji):
    table = next(block for block in compose_brief(fiji).blocks if isinstance(block, Table))
    rows, scale = (
        fiji.by_province().dropna(subset="total"),
        1e6 if "million" in table.title else 1e3,
    )
    assert table.columns[0].texts == rows["name"].tolist()
    assert table.columns[-1].numbers["Total"] == pytest.approx((rows["total"] / scale).tolist())


def test_an_island_or_a_delta_is_warned_of_the_sea(fiji):
    assert "rising sea" in text.headline(fiji)
    places = "Tuvalu", "Bangladesh", "Jamaica", "Kenya", "Azerbaijan", "Australia"
    warned = [a.lies_low or a.is_insular for a in map(find_area, places)]
    assert warned == [True, True, True, False, False, False]


def test_every_country_with_a_coast_is_warned_of_the_sea():
    def is_warned(name):
        return bool(text.sea_warning(SimpleNamespace(area=find_area(name))))

    assert all(map(is_warned, ["Haiti", "Indonesia", "Hong Kong", "Mozambique", "Jordan"]))
    assert not any(map(is_warned, ["Uganda", "Kazakhstan", "Switzerland", "Nebraska"]))


def test_word_has_styles_and_tables_and_one_page_break(fiji):
    file = docx.Document(io.BytesIO(render_brief(fiji, ".docx")))
    assert {"Title", "Heading 2", "Caption"} <= {p.style.name for p in file.paragraphs}
    assert sum(bool(p.paragraph_format.page_break_before) for p in file.paragraphs) == 1
    assert any(table.cell(0, 0).text.startswith("Harvests") for table in file.tables)


def test_a_zones_name_stays_text_and_the_printed_command_repeats_it(hdiv, tmp_path, monkeypatch):
    name, ring = "#Tana *basin* $x$ <b>", [[38, -2], [40, -2], [40, 0], [38, 0], [38, -2]]
    shape = {"type": "Polygon", "coordinates": [ring]}
    zone = {"type": "Feature", "properties": {"title": "Other", "id": name}, "geometry": shape}
    monkeypatch.chdir(tmp_path)
    (tmp_path / "z.geojson").write_text(
        json.dumps({"type": "FeatureCollection", "features": [zone]})
    )
    options = "--boundaries", "z.geojson", "--name-column", "id", "--pathway", "SSP5-8.5"
    first = hdiv("brief", name, *options, "--period", "2061-2080", "-o", "zone.docx")
    assert (first.code, first.err) == (0, "")
    assert "2061–2080 under very high emissions" in first.out
    printed = docx.Document("zone.docx").paragraphs[-1].text.removeprefix("To reproduce: hdiv ")
    again = hdiv(*shlex.split(printed))
    assert again.out.splitlines()[0] == first.out.splitlines()[0]
    pages = pdf_pages((tmp_path / "brief.pdf").read_bytes())
    assert len(pages) == 2
    assert squeezed(name) in pages[0]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["Kenya", "-o", "brief.xlsx"], "must end in .pdf or .docx"),
        (["Kenia", "-o", "brief.pdf"], "Kenya"),
        (["Africa", "-o", "brief.pdf"], "too large"),
        (["Kenya", "--pathway", "rcp45", "-o", "brief.pdf"], "no pathway 'rcp45'"),
        (["Kenya", "--period", "2050", "-o", "brief.pdf"], "20 years"),
        (["Kenya", "--layer", "basins", "-o", "brief.pdf"], "need --boundaries"),
    ],
)
def test_a_mistake_is_named_and_writes_nothing(hdiv, tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    done = hdiv("brief", *arguments)
    assert done.code == 1
    assert cause in done.err
    assert not list(tmp_path.glob("brief*"))


@pytest.mark.parametrize("place", ["BVT", "ATA"])
def test_a_place_without_people_or_at_the_pole_has_its_two_pages(place):
    pages = pdf_pages(render_brief(assess(find_area(place), Projection()), ".pdf"))
    assert len(pages) == 2
    assert not re.search(r"\D0USD|nan[%U]", "".join(pages))
