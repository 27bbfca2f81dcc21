"""Every format shows the same document, and users' text stays text."""

import io
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import docx
import pandas as pd
import pytest
from PIL import Image

from dashboard.reports import fonts
from dashboard.reports.document import Paragraph, Table
from dashboard.reports.drawing import picture
from dashboard.reports.formats import FORMATS, figure
from dashboard.reports.pdf import missing_characters
from data_pipelines.results.world_results import WORLD_RESULTS, bundled_result
from tests.dashboard.reports.made_up import report_on, warming
from tests.dashboard.reports.readers import cells, pdf_pages, squeezed, text_of

NAMES = ["=1+1", "<b>bold</b>", '#import "x"', "*a* _b_ $\\x$", "{=A1}", "<r>x</r>", "Łódź Ωμ Жук"]
OPTIONS = ["=SUM(A1) $", "<i>#x</i> *"]
UNIT = "$\\bad{ *k* $"


@pytest.fixture(scope="module")
def plain():
    result = warming([2, 3, 0], reruns=True)
    return result, report_on(result)


@pytest.fixture(scope="module")
def marked_up():
    payoffs = dict(zip(OPTIONS, [[1, 0], [0, 1]], strict=True))
    table = {"kind": "table", "variable": "temperature", "points": [9, 13], "payoffs": payoffs}
    result = warming([2] * 8, table | {"unit": UNIT}, names=[*NAMES, "Bell\x07Tab\there"])
    result.about["dataset_title"] = "#set page(fill: red) @ref"
    return report_on(result)


@pytest.mark.parametrize("ending", FORMATS)
def test_every_format_has_the_documents_words(plain, ending):
    _, report = plain
    text = text_of(FORMATS[ending].render(report).content, ending)
    for block in report.front + report.body[:8]:
        if isinstance(block, Paragraph):
            assert squeezed(block.text) in text
        elif isinstance(block, Table) and ending != ".xlsx":
            assert all(squeezed("".join(row)) in text for row in block.printed_rows)


@pytest.mark.parametrize("ending", FORMATS)
def test_users_text_stays_text(marked_up, ending):
    rendered = FORMATS[ending].render(marked_up)
    text = text_of(rendered.content, ending)
    for expected in [*NAMES, *OPTIONS, UNIT, "#set page(fill: red) @ref"]:
        assert squeezed(expected) in text
    assert not rendered.missing
    if ending == ".xlsx":
        assert {cell.data_type for cell in cells(rendered.content)} == {"b", "n", "s"}


def test_figures_show_users_text_as_it_is(marked_up):
    weather = figure(marked_up, marked_up.charts[1], "svg").content.decode()
    assert "<!-- *a* _b_ $\\x$ -->" in weather
    assert "<b>" not in weather
    assert marked_up.charts[1].title in weather


def test_characters_without_a_font_are_reported(monkeypatch):
    monkeypatch.setattr(fonts, "system_fonts", tuple)
    report = report_on(warming([2], names=["서울 Café"]))
    rendered = FORMATS[".pdf"].render(report)
    assert rendered.missing == missing_characters(report) == {"서", "울"}
    page = pdf_pages(rendered.content)[0]
    assert squeezed("Install Noto Sans CJK (Korean), free") in page
    assert squeezed("No font on this computer can draw 2 characters") in page
    word = FORMATS[".docx"].render(report)
    assert "서울Café" in text_of(word.content, ".docx")
    assert word.missing == {"서", "울"}  # from its figures


def test_other_scripts_survive_or_are_reported():
    rendered = FORMATS[".pdf"].render(report_on(warming([2], names=["東京"])))
    assert ("東京" in pdf_pages(rendered.content)[0]) != (rendered.missing == {"東", "京"})


@pytest.mark.parametrize("keys", [["world-crop-shares"], list(WORLD_RESULTS)])
def test_the_first_page_stands_alone(keys):
    report = report_on(*map(bundled_result, keys), region="United States")
    first, second, *_ = pdf_pages(
        FORMATS[".pdf"].render(replace(report, body=report.body[:1])).content
    )
    assert squeezed(report.front[0].text) in first
    assert squeezed(report.front[-1].text) in first
    assert squeezed(report.body[0].text) in second


def test_word_has_real_headings_tables_and_captions(plain):
    _, report = plain
    file = docx.Document(io.BytesIO(FORMATS[".docx"].render(report).content))
    styled = [(paragraph.style.name, paragraph.text) for paragraph in file.paragraphs]
    assert {("Title", "France"), ("Heading 1", "Appendix"), ("Heading 2", "Sensitivity")} <= {
        *styled
    }
    tables = [block for block in report.blocks if isinstance(block, Table)]
    assert len(file.tables) == len(tables) + 1  # and the key figures
    assert len(file.inline_shapes) == len(report.charts)
    assert sum(style == "Caption" for style, _ in styled) == len(tables) + len(report.charts)


def test_the_workbook_has_unrounded_numbers(plain):
    result, report = plain
    workbook = io.BytesIO(FORMATS[".xlsx"].render(report).content)
    sheets = pd.read_excel(workbook, sheet_name=None, engine="openpyxl")
    for column in ("regret", "regret_low", "regret_high", "q_value"):
        assert sheets["Station data"][column].tolist() == pytest.approx(
            result.table[column].tolist()
        )
    assert sheets["Region data"]["code"][0] == "FRA"
    assert sheets["Stations"].iloc[3, 1] == pytest.approx(result.table["regret"].max())


def test_visitors_can_draw_at_the_same_time(plain):
    chart = plain[1].charts[0]
    with ThreadPoolExecutor(3) as pool:
        (drawn,) = set(pool.map(lambda _: picture(chart, "png").content, range(3)))
    assert len(Image.open(io.BytesIO(drawn)).getcolors(100_000)) > 50


@pytest.mark.parametrize(
    ("name", "font"), [("दिल्ली", "Devanagari"), ("กรุงเทพ", "Thai"), ("አዲስ", "Ethiopic (Amharic)")]
)
def test_the_font_to_install_is_named(monkeypatch, name, font):
    monkeypatch.setattr(fonts, "system_fonts", tuple)
    _, missing = fonts.coverage(f"{name} القاهرة")
    assert missing == set(name)
    assert f"Install Noto Sans {font}, free" in fonts.missing_notice(missing)
