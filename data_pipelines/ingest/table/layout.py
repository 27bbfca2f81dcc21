"""Which columns and rows of a sheet hold data."""

from dataclasses import replace

import numpy as np

from data_pipelines.errors import Remedy
from data_pipelines.files.archives import Member
from data_pipelines.files.sheets import Sheet, read_sheets
from data_pipelines.files.text import UNICODE
from data_pipelines.ingest.log import Log
from data_pipelines.ingest.options import Options
from data_pipelines.ingest.table import headers
from data_pipelines.ingest.table.headers import WEATHER, Column

TIME = ("date", "year", "month", "day")


def sheets_of(member: Member, options: Options, rows: int | None = None) -> list[Sheet]:
    """The file's tables, each from the row in which most cells are names of columns."""

    def score(row: list[str]) -> int:
        named = (headers.interpret(cell, options).name for cell in row if 0 < len(cell) < 200)
        return len(set(filter(None, named)))

    return read_sheets(member, score, rows=rows, encoding=options.encoding)


def note_encoding(sheet: Sheet, log: Log) -> None:
    """Log the code page of a table, since another one could have been meant."""
    if sheet.encoding and sheet.encoding not in UNICODE:
        reason = f"the text is in {sheet.encoding}"
        log.add("assumed", "file", reason, 1, sheet.origin, [Remedy("encoding")])


def columns_of(sheet: Sheet, options: Options) -> list[Column]:
    """What each column is taken for. A row of units below the header is used and removed."""
    columns = [headers.interpret(header, options) for header in sheet.header]
    if len(sheet.cells):
        below = [str(cell).strip(" ()[]") for cell in sheet.cells.iloc[0]]
        pairs = list(zip(columns, below, strict=True))
        dated = any(c.name in TIME and any(map(str.isdigit, text)) for c, text in pairs)
        stated = [headers.with_unit(column, text) for column, text in pairs]
        if not dated and any(
            new.unit and not text.isdigit() for new, text in zip(stated, below, strict=True)
        ):
            columns, sheet.cells = stated, sheet.cells.iloc[1:]
    names = [column.name for column in columns]
    for position, column in enumerate(columns):
        # Beside "Station ID" a column "Station" holds names, and beside "Date", "Time" is a clock.
        if column.name and names.count(column.name) > 1 and column.header not in options.columns:
            if column.header.lower() == "station" and "name" not in names:
                columns[position] = replace(column, name="name")
            elif column.header.lower() in ("time", "id", "location", "city", "period"):
                columns[position] = Column(column.header)
    return [headers.with_stated_unit(column, options) for column in columns]


def drop_other_rows(sheet: Sheet, at: dict[str, int], key: int | None, log: Log) -> None:
    """Remove empty rows, repeated headers, notes, and rows without a station or a date."""

    def matches(column: int, pattern: str) -> np.ndarray:
        texts, codes = sheet.distinct(column)
        return texts.str.contains(pattern).to_numpy(bool)[codes]

    filled = np.array([matches(column, ".") for column in range(len(sheet.header))])
    keep = filled.any(axis=0)
    first = min(at.values())
    faults = {"repeats the header": np.asarray(sheet.text(first) == sheet.header[first])}
    if time := [at[name] for name in (["date"] if "date" in at else TIME) if name in at]:
        weather = filled[[at[name] for name in WEATHER if name in at]].any(axis=0)
        faults["is a note, not data"] = (filled.sum(axis=0) == 1) & ~weather
        summed = [matches(column, r"(?i)^(?:total|sum|mean|average|annual)") for column in time]
        faults["is a total or an average of other rows"] = np.sum(summed, axis=0) > 0
        faults["has no date"] = filled[time].sum(axis=0) < len(time)
    if key is not None:
        faults["has no station"] = ~filled[key]
    for reason, rows in faults.items():
        log.drop_where(rows & keep, "row", reason, sheet.row_place)
        keep &= ~rows
    sheet.cells = sheet.cells[keep]
