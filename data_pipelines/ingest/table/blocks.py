"""Where the tables of a file are: the row of each header, and tables stacked below one another."""

import re
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from data_pipelines import limits
from data_pipelines.files.archives import Member
from data_pipelines.files.dates import month_named
from data_pipelines.files.sheets import Sheet, read_sheets
from data_pipelines.ingest.options import Options
from data_pipelines.ingest.table.columns import meanings, positions_of, provider_of
from data_pipelines.ingest.table.headers import TIME, WEATHER
from data_pipelines.ingest.table.preamble import POSITION, STATION_LINE
from data_pipelines.ingest.table.reshape import times_across

_NUMBER = re.compile(r"[-+−]?[\d.,]+")


def sheets_of(member: Member, options: Options, rows: int | None = None) -> list[Sheet]:
    """The file's sheets, each from the row that is most like a header of weather or stations."""
    anywhere = options.for_table(None)

    def read(header_rows: Mapping[str, int]) -> list[Sheet]:
        return read_sheets(
            member,
            lambda row: _score(row, anywhere),
            rows=rows,
            encoding=options.encoding,
            header_rows=header_rows,
            loose=True,
        )

    sheets = read(options.header_rows)
    # The best header can be that of a later table.
    earlier = {
        sheet.names[-1]: row
        for sheet in sheets
        if options.header_rows.keys().isdisjoint(("", *sheet.names))
        and (row := _first_header(sheet, anywhere))
    }
    return read({**options.header_rows, **earlier}) if earlier else sheets


def _first_header(sheet: Sheet, options: Options) -> int | None:
    """The number of the first row above a sheet's header that heads rows of data itself."""
    lines = [
        [cell.strip() for cell in (line[0].split() if sheet.delimiter == " " else line)]
        for line in sheet.above
    ]
    for number, line in enumerate(lines):
        below = (row + [""] * len(line) for row in lines[number + 1 : number + 3])
        is_header = any(line) and _is_header(line, options)
        if is_header and any(_is_data(row, _names(line, options), options) for row in below):
            return number + 1
    return None


def _names(row: list[str], options: Options) -> dict[str, int]:
    row = [cell if len(cell) < 200 and not _NUMBER.fullmatch(cell) else "" for cell in row]
    return positions_of(meanings(row, options, provider_of(row)))


def _score(row: list[str], options: Options) -> int:
    """The columns that a row names. A time counts for more, and a label with its value for less."""
    names = _names(row, options)
    if across := times_across(row):
        return len(names) + min(len(across.labels), 6) * (bool(names) or across.name == "month")
    after = [row[at + 1] for at in names.values() if at + 1 < len(row)]
    if sum(map(bool, row)) < 2 or any(re.match(r"[-+−]?\d+([.,/°:-]\d|°|$)", c) for c in after):
        return min(len(names), 1)
    has_time = bool(names.keys() & set(TIME))
    is_measured = names.keys() & set(WEATHER) or any(cell.endswith(")") for cell in row)
    return len(names) + has_time * (2 + 2 * bool(is_measured))


def _is_header(row: list[str], options: Options) -> bool:
    names = _names(row, options)
    has_time = (len(names) > 1 and names.keys() & set(TIME)) or times_across(row)
    return bool(has_time) and _score(row, options) >= 3 and not _is_label(row)


def _is_label(row: list[str]) -> bool:
    return next(filter(None, row), "").endswith(":")


def _is_data(row: list[str], names: dict[str, int], options: Options) -> bool:
    """Whether a row has a time where the header says, and is no line about a station."""
    filled = list(filter(None, row))
    if len(filled) < 2 or re.fullmatch(STATION_LINE, filled[0]) or _is_label(row):
        return False
    if _names(filled[:1], options).keys() & {*POSITION, *TIME}:
        return False
    times = [row[at] for name, at in names.items() if name in TIME and row[at]]
    if not times:
        return sum(bool(_NUMBER.fullmatch(cell)) for cell in row) >= 2
    return all(re.match(r"(\w+\W+)?\d", t) or month_named(t.lower()) for t in times)


def blocks_of(sheet: Sheet, options: Options) -> list[Sheet]:
    """The sheet, cut wherever another header or a line about another station begins a table."""
    names = _names(sheet.header, options)
    anchor = next((names[name] for name in TIME if name in names), None)
    if sheet.cells.empty or (anchor is None and not times_across(sheet.header)):
        return [sheet]
    texts, codes = sheet.distinct(anchor or 0)
    suspects = texts.str.fullmatch(r"\D+").to_numpy(bool)[codes]
    texts, codes = sheet.distinct(0)
    suspects |= texts.str.fullmatch(STATION_LINE).to_numpy(bool)[codes]
    if not suspects.any():
        return [sheet]
    columns = [sheet.distinct(at) for at in range(len(sheet.header))]
    lookup = [(texts.tolist(), codes) for texts, codes in columns]

    def row(number: int) -> list[str]:
        return [texts[codes[number]] for texts, codes in lookup]

    blocks, start = [sheet], 0
    for number in map(int, np.flatnonzero(suspects)):
        limits.checkpoint()
        if number <= start:  # Straight below a header stand its units.
            continue
        if not _is_header(row(number), options) and not re.fullmatch(STATION_LINE, row(number)[0]):
            continue
        top, end = number, number
        while top > start and not _is_data(row(top - 1), names, options):
            top -= 1
        while end < len(suspects) and not _is_header(row(end), options):
            if _is_data(row(end), names, options):
                break
            end += 1
        if end == len(suspects):
            break
        above, last = [row(n) for n in range(top, end)], blocks[-1]
        has_header = _is_header(row(end), options)
        header = row(end) if has_header else last.header
        if header == last.header and not any(map(any, above)):
            continue
        blocks[-1] = replace(last, cells=sheet.cells.iloc[start:top])
        start, names = end + has_header, _names(header, options)
        width = max(at + 1 for at, cell in enumerate(header) if cell)
        cells = sheet.cells.iloc[start:]
        blocks.append(replace(sheet, header=header, cells=cells, above=above, width=width))
    return [block for block in blocks if len(block.cells)] or [sheet]
