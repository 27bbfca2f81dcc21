"""Excel output in which text stays text: it never becomes a formula, a link or a number."""

import io
import math
import re
from typing import IO, Any

import pandas as pd

_SHEET_NAME_LENGTH = 31


class Workbook:
    """Use it in a ``with`` block. ``book`` is XlsxWriter's, for formats and pictures."""

    def __init__(self, file: IO[bytes]) -> None:
        import xlsxwriter  # here, so that opening a result does not wait for it

        # Built in memory, so that a failed write is a plain OSError and leaves no zip open.
        self._file, self._content = file, io.BytesIO()
        self.book = xlsxwriter.Workbook(self._content, {"in_memory": True})
        self.wrapped = self.book.add_format({"text_wrap": True, "valign": "top"})
        self._header = self.book.add_format({"bold": True, "text_wrap": True, "bottom": 1})

    def __enter__(self) -> "Workbook":
        return self

    def __exit__(self, *problem: object) -> None:
        self.book.close()
        self._file.write(self._content.getbuffer())

    def sheet(self, name: str) -> Any:
        """A new sheet, under the nearest name that Excel allows and no other sheet has."""
        stem = re.sub(r"[][:*?/\\']", " ", name)[:_SHEET_NAME_LENGTH].strip()
        taken = {sheet.name.lower() for sheet in self.book.worksheets()}
        name, copy = stem, 1
        while name.lower() in taken:
            copy += 1
            name = f"{stem[: _SHEET_NAME_LENGTH - 5]} ({copy})"
        return self.book.add_worksheet(name)

    def add_table(self, sheet: Any, table: pd.DataFrame, top: int = 0) -> None:
        """Write a table from row ``top`` on, under a header that stays in view and filters."""
        for column, (name, values) in enumerate(table.items()):
            put(sheet, top, column, str(name), self._header)
            cells = values.tolist()
            for row, value in enumerate(cells, top + 1):
                put(sheet, row, column, value)
            longest = max((len(value) for value in cells if isinstance(value, str)), default=0)
            sheet.set_column(column, column, min(max(longest + 2, min(len(str(name)), 18) + 4), 60))
        sheet.freeze_panes(top + 1, 1)
        sheet.autofilter(top, 0, top + len(table), table.shape[1] - 1)


def put(sheet: Any, row: int, column: int, value: Any, style: Any = None) -> None:
    """Write one cell. A missing number leaves it empty."""
    if not isinstance(value, str):
        if pd.notna(value) and math.isfinite(value):
            sheet.write(row, column, value, style)
    elif value.startswith("<r>") and value.endswith("</r>"):
        # XlsxWriter copies such a string into the file as XML, unless it comes in pieces.
        sheet.write_rich_string(row, column, "<", "r", value[2:], *filter(None, [style]))
    elif value:
        sheet.write_string(row, column, value, style)
