"""A CSV file or a workbook as sheets of text: a header, and rows that know their numbers."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np
import pandas as pd

from data_pipelines import limits
from data_pipelines.errors import UserError
from data_pipelines.files.archives import Member, is_workbook
from data_pipelines.files.guards.spreadsheet import sheets_as_text
from data_pipelines.files.text import decode

HEADER_WITHIN_ROWS = 60
_DELIMITERS = ",;\t|"
# How much a row looks like the header that a reader wants; 0 for not at all.
HeaderScore = Callable[[list[str]], int]


@dataclass
class Sheet:
    """``cells`` has a categorical column of text for each header, and row numbers as its index.

    ``delimiter`` and ``encoding`` are None for a workbook.
    """

    origin: str
    header: list[str]
    cells: pd.DataFrame
    delimiter: str | None
    encoding: str | None = None

    def distinct(self, column: int) -> tuple[pd.Series, np.ndarray]:
        """A column's distinct texts, trimmed, and for each row the position of its text."""
        codes, found = pd.factorize(self.cells[column])
        return pd.Series(found.astype("str")).str.strip(), codes

    def text(self, column: int) -> pd.Categorical:
        """A column's trimmed texts."""
        texts, codes = self.distinct(column)
        return pd.Categorical(texts).take(codes)

    def fault(self, column: int, rows: np.ndarray, cause: str) -> str:
        """A message about the first of the rows that a mask picks."""
        row = int(rows.argmax())
        cell = str(self.cells[column].iloc[row]).strip()
        place = f"{self.origin}, row {self.cells.index[row]}, column '{self.header[column]}'"
        return f"{place}: '{cell[:60]}' {cause}"

    def row_place(self, row: int) -> str:
        """Where the row at a position is, in words."""
        return f"{self.origin}, row {self.cells.index[row]}"


def read_sheets(
    member: Member, score: HeaderScore, *, rows: int | None = None, encoding: str | None = None
) -> list[Sheet]:
    """The file's tables, each from the row that scores best or, if none does, its widest.

    With ``rows``, no more than that many are read below the header.
    """
    if is_workbook(member):
        return list(_workbook_sheets(member, score, rows))
    text, encoding = decode(bytes(member.data), member.name, encoding)
    if not text.strip():
        return []
    return [replace(_csv_sheet(member.name, text, score, rows), encoding=encoding)]


def _header_rank(row: list[str], score: HeaderScore) -> tuple[int, int]:
    points = score([cell.strip() for cell in row]) if any(map(str.strip, row)) else 0
    return points, 0 if points else sum(bool(cell.strip()) for cell in row)


def _csv_sheet(origin: str, text: str, score: HeaderScore, rows: int | None) -> Sheet:
    lines = list(islice(io.StringIO(text[:500_000], newline=""), HEADER_WITHIN_ROWS))
    try:
        candidates = [
            (number, delimiter, next(csv.reader(lines[number:], delimiter=delimiter), []))
            for number, line in enumerate(lines)
            for delimiter in _DELIMITERS
            if delimiter in line or delimiter == ","
        ]
        number, delimiter, header = max(candidates, key=lambda c: _header_rank(c[2], score))
        body = text[sum(map(len, lines[:number])) :]
        _require_room(origin, body.count("\n") + body.count("\r") - body.count("\r\n"), len(header))
        # One spare column lets rows end with a delimiter.
        cells = pd.read_csv(
            io.BytesIO(body.encode()),
            sep=delimiter,
            names=range(len(header) + 1),
            nrows=rows and rows + 1,
            dtype="category",
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
        )
    except csv.Error as error:
        raise UserError(f"{origin} is not a table: {error}.") from error
    except pd.errors.ParserError as error:
        found = re.search(r"in line (\d+)|at row (\d+)", str(error))
        if found and found[1]:
            raise _too_wide(origin, number + int(found[1]), delimiter) from error
        place = f", row {number + int(found[2]) + 1}" if found else ""
        raise UserError(f"{origin}{place}: a quotation mark is never closed.") from error
    cells.index = pd.RangeIndex(number + 1, number + 1 + len(cells))
    sheet = Sheet(origin, [cell.strip() for cell in header], cells.iloc[1:], delimiter)
    spare = np.asarray(sheet.text(len(header)) != "")
    if spare.any():
        raise _too_wide(origin, sheet.cells.index[int(spare.argmax())], delimiter)
    sheet.cells = sheet.cells.drop(columns=len(header))
    return sheet


def _too_wide(origin: str, row: int, delimiter: str) -> UserError:
    return UserError(
        f"{origin}, row {row} has more cells than the header. A cell that holds {delimiter!r} "
        "needs quotation marks around it."
    )


def _require_room(origin: str, rows: int, columns: int) -> None:
    if columns > limits.MAX_COLUMNS:
        raise UserError(
            f"{origin} has {columns:,} columns, and the limit is {limits.MAX_COLUMNS:,}. Give each "
            "variable a column, and each station and date a row."
        )
    allowed, remedy = limits.files(), "Give a part of it, or monthly values in place of daily ones"
    allowed.require(rows, allowed.rows, origin + " has {} rows", remedy)
    allowed.require(
        rows * columns, allowed.cells, origin + " has {} cells", "Remove unused columns"
    )


def _workbook_sheets(member: Member, score: HeaderScore, limit: int | None) -> Iterator[Sheet]:
    most_rows = limit and limit + HEADER_WITHIN_ROWS
    for origin, rows in sheets_as_text(member.data, member.name, most_rows):
        _require_room(origin, len(rows), len(rows[0]))
        ranks = [_header_rank(row, score) for row in rows[:HEADER_WITHIN_ROWS]]
        number = ranks.index(max(ranks))
        header, body = [cell.strip() for cell in rows[number]], rows[number + 1 :]
        index = pd.RangeIndex(number + 2, len(rows) + 1)
        cells = pd.DataFrame(body, index, range(len(header)), dtype="str").astype("category")
        yield Sheet(origin, header, cells, None)
