"""A CSV file or a workbook as sheets of text: a header, and rows that know their numbers."""

import csv
import io
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import islice

import numpy as np
import pandas as pd

from data_pipelines import limits
from data_pipelines.errors import UserError
from data_pipelines.files.archives import Member, is_workbook
from data_pipelines.files.guards.spreadsheet import sheets_as_text
from data_pipelines.files.text import decode

HEADER_WITHIN_ROWS, _LOOSELY_WITHIN_ROWS = 60, 300
_DELIMITERS = ",;\t|"
_MOST_SPARE = 40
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
    #: The cells of the lines above the header.
    above: list[list[str]] = field(default_factory=list)
    #: A workbook's name for the sheet.
    title: str = ""
    #: What a setting can call it. The last one tells it from all others.
    names: tuple[str, ...] = ()
    #: The columns of the header as written. Read loosely, ``header`` is padded to the widest row.
    width: int = 0
    #: For a column made of many, its header, and theirs by the text in the column before it.
    was_across: tuple[str, Mapping[str, str]] | None = None

    def distinct(self, column: int) -> tuple[pd.Series, np.ndarray]:
        """A column's distinct texts, trimmed, and for each row the position of its text."""
        codes, found = pd.factorize(self.cells[column])
        return pd.Series(found.astype("str")).str.strip(), codes

    def text(self, column: int) -> pd.Categorical:
        """A column's trimmed texts."""
        texts, codes = self.distinct(column)
        return pd.Categorical(texts).take(codes)

    def filled(self, column: int) -> np.ndarray:
        """Which rows have anything but spaces in a column."""
        codes, found = pd.factorize(self.cells[column].array)
        return np.array([bool(text.strip()) for text in found.tolist()], bool)[codes]

    def fault(self, column: int, rows: np.ndarray, cause: str) -> str:
        """A message about the first of the rows that a mask picks."""
        row = int(rows.argmax())
        cell = str(self.cells[column].iloc[row]).strip()
        header = self.header[column]
        if self.was_across is not None and header == self.was_across[0]:
            header = self.was_across[1][self.cells[column - 1].iloc[row]]
        place = f"{self.origin}, row {self.cells.index[row]}, column '{header}'"
        return f"{place}: '{cell[:60]}' {cause}"

    def row_place(self, row: int) -> str:
        """Where the row at a position is, in words."""
        return f"{self.origin}, row {self.cells.index[row]}"


def read_sheets(
    member: Member,
    score: HeaderScore,
    *,
    rows: int | None = None,
    encoding: str | None = None,
    header_rows: Mapping[str, int] | None = None,
    loose: bool = False,
) -> list[Sheet]:
    """The file's tables, each from the row that scores best or, if none does, its widest.

    With ``rows``, no more than that many are read below the header. ``header_rows`` fixes the
    header's row by one of a sheet's ``names``, or by "" for all. With ``loose``, spaces can part
    the cells, and the caller checks rows that are wider than the header.
    """
    within = _LOOSELY_WITHIN_ROWS if loose else HEADER_WITHIN_ROWS
    search = _Search(score, within, header_rows or {}, loose)
    names = (member.name.rpartition("/")[2], member.name)
    if is_workbook(member):
        return list(_workbook_sheets(member, names, search, rows))
    text, encoding = decode(bytes(member.data), member.name, encoding)
    if not text.strip():
        return []
    return [replace(_csv_sheet(member.name, names, text, search, rows), encoding=encoding)]


@dataclass(frozen=True)
class _Search:
    """How a header is looked for."""

    score: HeaderScore
    within: int
    header_rows: Mapping[str, int]
    loose: bool

    def rows(self, origin: str, names: tuple[str, ...], count: int) -> range:
        """The rows, of ``count``, that can be the header."""
        stated = [self.header_rows[name] for name in ("", *names) if name in self.header_rows]
        if not stated:
            return range(count)
        if not 1 <= stated[-1] <= count:
            raise UserError(f"The header of {origin} must be in one of rows 1 to {count}.")
        return range(stated[-1] - 1, stated[-1])


def _header_rank(row: list[str], score: HeaderScore) -> tuple[int, int]:
    points = score([cell.strip() for cell in row]) if any(map(str.strip, row)) else 0
    return points, 0 if points else sum(bool(cell.strip()) for cell in row)


def _cells(lines: list[str], delimiter: str) -> list[str]:
    """The cells of the row that starts in the first of these lines."""
    if delimiter == " ":
        return lines[0].split()
    return next(csv.reader(lines, delimiter=delimiter), [])


def _is_spaced(lines: list[str]) -> bool:
    """Whether the last lines are numbers with nothing but spaces between them."""
    last = [line for line in lines if line.strip()][-9:]
    spaced = [
        re.search(r"\d +[-+]?\d", line) and not re.search(r"[;\t|]|,(?!\d+\s)", line)
        for line in last
    ]
    return 2 * sum(map(bool, spaced)) > len(last)


def _csv_sheet(
    origin: str, names: tuple[str, ...], text: str, search: _Search, rows: int | None
) -> Sheet:
    lines = list(islice(io.StringIO(text[:500_000], newline=""), search.within))
    spaces = " " * (search.loose and _is_spaced(lines))
    try:
        candidates = [
            (number, delimiter, _cells(lines[number:], delimiter))
            for number in search.rows(origin, names, len(lines))
            for delimiter in _DELIMITERS + spaces
            if delimiter in lines[number] or delimiter == ","
        ]
        number, delimiter, header = max(candidates, key=lambda c: _header_rank(c[2], search.score))
        above = [
            [ln.strip()] if delimiter == " " else _cells([ln], delimiter) for ln in lines[:number]
        ]
        body = text[sum(map(len, lines[:number])) :]
        if delimiter == " ":
            body = "\n".join(" ".join(line.split()) for line in body.splitlines())
        width = len(header)
        if search.loose:
            counts = (line.count(delimiter) + 1 for line in body.splitlines())
            header += [""] * (min(max(counts, default=0), width + _MOST_SPARE) - width)
        require_room(origin, body.count("\n") + body.count("\r") - body.count("\r\n"), len(header))
        # One spare column lets rows end with a delimiter. A first row of letters keeps pandas from
        # making numbers of a column's texts.
        letters = delimiter.join("x" * len(header))
        cells = pd.read_csv(
            io.BytesIO(f"{letters}\n{body}".encode()),
            sep=delimiter,
            names=range(len(header) + 1),
            nrows=rows and rows + 2,
            dtype="category",
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
            low_memory=len(body) > 10 * limits.MB,  # chunks' categories are slow to join
        )
    except csv.Error as error:
        raise UserError(f"{origin} is not a table: {error}.") from error
    except pd.errors.ParserError as error:
        found = re.search(r"in line (\d+)|at row (\d+)", str(error))
        if found and found[1]:
            raise too_wide(origin, number + int(found[1]) - 1, delimiter) from error
        place = f", row {number + int(found[2])}" if found else ""
        raise UserError(f"{origin}{place}: a quotation mark is never closed.") from error
    cells.index = pd.RangeIndex(number, number + len(cells))
    header = [cell.strip() for cell in header]
    sheet = Sheet(origin, header, cells.iloc[2:], delimiter, above=above, names=names, width=width)
    spare = np.asarray(sheet.text(len(header)) != "")
    if spare.any():
        raise too_wide(origin, sheet.cells.index[int(spare.argmax())], delimiter)
    sheet.cells = sheet.cells.drop(columns=len(header))
    return sheet


def too_wide(origin: str, row: int, delimiter: str) -> UserError:
    """The error for a row with more cells than its header."""
    return UserError(
        f"{origin}, row {row} has more cells than the header. A cell that holds {delimiter!r} "
        "needs quotation marks around it."
    )


def require_room(origin: str, rows: int, columns: int) -> None:
    """Refuse a table that is past the limits."""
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


def _workbook_sheets(
    member: Member, of_file: tuple[str, ...], search: _Search, limit: int | None
) -> Iterator[Sheet]:
    for origin, title, rows in sheets_as_text(
        member.data, member.name, limit and limit + search.within
    ):
        require_room(origin, len(rows), len(rows[0]))
        own = (title, f"{member.name}/{title}")
        names = (title, *of_file) if origin == member.name else (*of_file, *own)
        candidates = search.rows(origin, names, min(len(rows), search.within))
        number = max(candidates, key=lambda row: _header_rank(rows[row], search.score))
        header, body = [cell.strip() for cell in rows[number]], rows[number + 1 :]
        index = pd.RangeIndex(number + 2, len(rows) + 1)
        cells = pd.DataFrame(body, index, range(len(header)), dtype="str").astype("category")
        yield Sheet(origin, header, cells, None, None, rows[:number], title, names, len(header))
