"""A report as an Excel workbook: its text and figures, then every table in full, as numbers."""

import io
import math
from typing import Any

import pandas as pd

from dashboard.reports.document import (
    ACCENT,
    MUTED,
    TINT,
    Block,
    Bullets,
    Chart,
    Heading,
    KeyFigures,
    Paragraph,
    Rendered,
    Report,
    Table,
)
from dashboard.reports.drawing import CM_PER_INCH, picture
from data_pipelines.files.excel_writer import Workbook, put

#: Of the first sheet's one column, in characters of Excel's 11-point type.
_WIDTH = 88
_A4 = 9
_ROW_POINTS, _TALLEST_ROW_POINTS = 15, 409
_STYLES: dict[str, dict[str, Any]] = {
    "title": {"font_size": 22, "bold": True},
    "heading 1": {"font_size": 16, "bold": True, "font_color": ACCENT},
    "heading 2": {"font_size": 13, "bold": True, "font_color": ACCENT},
    "lead": {"font_size": 13},
    "body": {},
    "caption": {"bold": True},
    "callout": {"bg_color": TINT},
    "note": {"font_size": 9, "font_color": MUTED},
    "code": {"font_size": 9, "font_name": "Courier New"},
}


def excel(report: Report) -> Rendered:
    file = io.BytesIO()
    with Workbook(file) as workbook:
        writer = _Writer(workbook)
        writer.say(report.kicker, "note")
        writer.say(report.title, "title")
        writer.say(report.subtitle, "body")
        for block in report.blocks:
            writer.add(block)
        writer.say(report.footer, "note")
        writer.sheet.print_area(0, 0, writer.row, 0)
        for name, table in report.data.items():
            workbook.add_table(workbook.sheet(name), table)
    return Rendered(file.getvalue(), frozenset(writer.undrawn))


class _Writer:
    def __init__(self, workbook: Workbook) -> None:
        self.workbook = workbook
        self.sheet = workbook.sheet("Report")
        self.sheet.hide_gridlines(2)
        self.sheet.set_column(0, 0, _WIDTH)
        self.sheet.set_paper(_A4)
        self.sheet.fit_to_pages(1, 0)
        self.styles = {
            name: workbook.book.add_format(style | {"text_wrap": True, "valign": "vcenter"})
            for name, style in _STYLES.items()
        }
        self.row = 0
        self.undrawn: set[str] = set()

    def say(self, text: str, style: str) -> None:
        scale = _STYLES[style].get("font_size", 11) / 11
        lines = sum(math.ceil(len(line) * scale / _WIDTH) or 1 for line in text.split("\n"))
        self.sheet.set_row(self.row, min(lines * _ROW_POINTS * scale + 6, _TALLEST_ROW_POINTS))
        put(self.sheet, self.row, 0, text, self.styles[style])
        self.row += 1

    def add(self, block: Block) -> None:
        match block:
            case Heading():
                self.row += 1
                self.say(block.text, f"heading {block.level}")
            case Paragraph():
                self.say(f"{block.label} {block.text}".strip(), block.style)
            case Bullets():
                for item in block.items:
                    self.say(f"• {item}", "body")
            case KeyFigures():
                for figure in block.figures:
                    amount = f"{figure.value} {figure.unit}".strip()
                    self.say(f"{figure.label}\n{amount}. {figure.detail}", "callout")
            case Table():
                self.table(block)
            case Chart():
                self.chart(block)

    def chart(self, chart: Chart) -> None:
        self.say(chart.title, "caption")
        drawn = picture(chart, "png")
        self.undrawn |= drawn.missing
        options = {"image_data": io.BytesIO(drawn.content), "description": chart.name}
        self.sheet.insert_image(self.row, 0, f"{chart.name}.png", options)
        self.row += math.ceil(chart.height / CM_PER_INCH * 72 / _ROW_POINTS)
        self.say(chart.note, "note")

    def table(self, table: Table) -> None:
        sheet = self.workbook.sheet(table.name)
        self.say(f"{table.title}: see the sheet “{sheet.name}”.", "caption")
        put(sheet, 0, 0, table.title, self.workbook.book.add_format(_STYLES["heading 2"]))
        put(sheet, 1, 0, table.note, self.workbook.book.add_format(_STYLES["note"]))
        columns: dict[str, Any] = {}
        for column in table.columns:
            columns |= column.numbers if column.numbers else {column.title: column.texts}
        self.workbook.add_table(sheet, pd.DataFrame(columns), top=3)
