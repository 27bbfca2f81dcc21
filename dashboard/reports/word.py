"""A report as a Word document to edit: named styles, real tables and numbered captions."""

import io
from collections import Counter
from dataclasses import replace
from typing import Any

import docx
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.shared import Cm

from dashboard.reports.document import (
    ACCENT,
    RULE,
    TEXT_WIDTH,
    TINT,
    Block,
    Bullets,
    Chart,
    Entries,
    Heading,
    KeyFigures,
    Paragraph,
    Rendered,
    Report,
    Row,
    Table,
    printable,
)
from dashboard.reports.drawing import picture
from dashboard.reports.word_styles import element, set_up

#: Word's own, on both sides together, in cm.
_CELL_MARGINS = 0.4
_PARAGRAPH_STYLES = {
    "body": "Normal",
    "lead": "Finding",
    "note": "Note",
    "credit": "Credit",
    "callout": "Callout",
    "code": "Code",
}


def word(report: Report) -> Rendered:
    writer = _Writer(report.is_brief)
    file = writer.file
    file.core_properties.title = printable(f"{report.title}: {report.subtitle}")[:255]
    file.core_properties.author = file.core_properties.comments = ""
    footer = file.sections[0].footer.paragraphs[0]
    footer.add_run(printable(f"{report.footer}  ·  Page "))
    _add_field(footer, "PAGE", "1")

    writer.say(report.kicker, "Kicker")
    writer.say(report.title, "Title")
    writer.say(report.subtitle, "Subtitle")
    for block in report.front:
        writer.add(block)
    for index, block in enumerate(report.body):
        writer.add(
            replace(block, new_page=True) if index == 0 and isinstance(block, Heading) else block
        )
    content = io.BytesIO()
    file.save(content)
    return Rendered(content.getvalue(), frozenset(writer.undrawn))


def _add_field(paragraph: Any, instruction: str, shown: str) -> None:
    """A number that Word keeps up to date."""
    field = element("fldSimple", instr=instruction)
    field.append(paragraph.add_run(shown)._r)
    paragraph._p.append(field)


def _tint(cell: Any) -> None:
    cell._tc.get_or_add_tcPr().append(element("shd", val="clear", fill=TINT[1:]))


def _underline(cell: Any, colour: str, size: str) -> None:
    line = element("bottom", val="single", sz=size, color=colour[1:])
    cell._tc.get_or_add_tcPr().append(element("tcBorders", line))


def _drop_empty_paragraphs(cell: Any) -> None:
    """Remove python-docx's empty paragraphs from a cell, except a required last one."""
    for paragraph in cell.paragraphs[:-1]:
        if not paragraph.runs:
            cell._tc.remove(paragraph._p)


class _Writer:
    def __init__(self, is_brief: bool) -> None:
        self.file = docx.Document()
        set_up(self.file, is_brief)
        # What is being written to: the document or a cell of a row, with its width in cm.
        self.within: Any = self.file
        self.width = TEXT_WIDTH
        # python-docx searches all styles whenever it is given one, which is slow for table cells.
        self.style_ids = {style.name: style.style_id for style in self.file.styles}
        self.numbers: Counter[str] = Counter()
        self.undrawn: set[str] = set()

    def fill(self, paragraph: Any, text: str, style: str) -> Any:
        paragraph._p.style = self.style_ids[style]
        if text:
            paragraph.add_run(printable(text))
        return paragraph

    def say(self, text: str, style: str) -> Any:
        return self.fill(self.within.add_paragraph(), text, style)

    def add(self, block: Block) -> None:
        match block:
            case Heading():
                heading = self.say(block.text, f"Heading {block.level}")
                heading.paragraph_format.page_break_before = block.new_page or None
            case Paragraph():
                paragraph = self.say("", _PARAGRAPH_STYLES[block.style])
                if block.label:
                    paragraph.add_run(printable(f"{block.label} "), "Strong")
                paragraph.add_run(printable(block.text))
            case Bullets():
                for item in block.items:
                    self.say(item, "List Bullet")
            case KeyFigures():
                self.key_figures(block)
            case Table():
                self.table(block)
            case Chart():
                self.chart(block)
            case Entries():
                self.entries(block)
            case Row():
                self.row(block)

    def row(self, row: Row) -> None:
        cells = self.grid([1.0] * len(row.cells)).add_row().cells
        for cell, blocks in zip(cells, row.cells, strict=True):
            if row.tinted:
                _tint(cell)
            self.within, self.width = cell, TEXT_WIDTH / len(cells) - _CELL_MARGINS
            for block in blocks:
                self.add(block)
            _drop_empty_paragraphs(cell)
        self.within, self.width = self.file, TEXT_WIDTH
        self.say("", "Gap")  # Word joins two tables that touch

    def entries(self, block: Entries) -> None:
        grid = self.grid(list(block.widths))
        for entry in block.entries:
            row = grid.add_row()
            row._tr.get_or_add_trPr().append(OxmlElement("w:cantSplit"))
            name, text, confidence = row.cells
            if not entry.grade:
                title = " · ".join(filter(None, [entry.title, entry.figure]))
                self.fill(name.paragraphs[0], title, "Entry Aside")
                self.fill(text.merge(confidence).paragraphs[0], entry.text, "Entry Aside")
            else:
                self.fill(name.paragraphs[0], entry.title, "Entry Title")
                if entry.figure:
                    self.fill(name.add_paragraph(), entry.figure, "Entry Figure")
                said = self.fill(text.paragraphs[0], "", "Entry Text")
                said.add_run(printable(entry.text), None if entry.figure else "Strong")
                said.add_run(printable(f" {entry.detail}".rstrip()))
                self.fill(confidence.paragraphs[0], entry.confidence, "Entry Aside")
            for cell in row.cells[: 3 if entry.grade else 2]:
                _underline(cell, RULE, "2")
        self.say("", "Gap")

    def caption(self, kind: str, title: str) -> None:
        self.numbers[kind] += 1
        before = self.within.paragraphs[-1]
        if before._p.style == self.style_ids["Normal"]:
            before.paragraph_format.keep_with_next = True  # it introduces this table or figure
        caption = self.say(f"{kind} ", "Caption")
        _add_field(caption, f"SEQ {kind} \\* ARABIC", str(self.numbers[kind]))
        caption.add_run(printable(f". {title}"))

    def chart(self, chart: Chart) -> None:
        self.caption("Figure", chart.title)
        drawn = picture(chart, "png")
        self.undrawn |= drawn.missing
        run = self.say("", "Picture").add_run()
        shape = run.add_picture(io.BytesIO(drawn.content), width=Cm(min(chart.width, self.width)))
        shape._inline.attrib.update({"distL": "0", "distR": "0"})
        shape._inline.docPr.set("descr", printable(f"{chart.title}. {chart.note}"))
        self.say(chart.note, "Note")

    def grid(self, widths: list[float]) -> Any:
        grid = self.within.add_table(0, len(widths))
        grid.autofit = False
        for column, width in zip(grid.columns, widths, strict=True):
            column.width = Cm(self.width * width / sum(widths))
        return grid

    def key_figures(self, block: KeyFigures) -> None:
        cells = self.grid([1.0] * len(block.figures)).add_row().cells
        for cell, figure in zip(cells, block.figures, strict=True):
            _tint(cell)
            self.fill(cell.paragraphs[0], figure.label, "Table Heading")
            value = self.fill(cell.add_paragraph(), figure.value, "Key Figure")
            value.add_run(printable(f" {figure.unit}"), "Key Unit")
            self.fill(cell.add_paragraph(), figure.detail, "Table Text")

    def table(self, table: Table) -> None:
        self.caption("Table", table.title)
        grid = self.grid([column.width for column in table.columns])
        header = tuple(column.title for column in table.columns)
        for index, texts in enumerate([header, *table.printed_rows]):
            row = grid.add_row()
            row._tr.get_or_add_trPr().append(OxmlElement("w:cantSplit"))
            if index == 0:
                row._tr.get_or_add_trPr().append(OxmlElement("w:tblHeader"))
            for cell, text, column in zip(row.cells, texts, table.columns, strict=True):
                _underline(cell, *((RULE, "2") if index else (ACCENT, "6")))
                if index == 0:
                    cell._tc.get_or_add_tcPr().append(element("vAlign", val="bottom"))
                style = "Table Text" if index else "Table Heading"
                paragraph = self.fill(cell.paragraphs[0], text, style)
                if column.numbers:
                    paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT
        self.say(table.printed_note, "Note")
