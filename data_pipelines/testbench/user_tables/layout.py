"""Locating the header and the data rows in a file with arbitrary or no column names."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from data_pipelines.errors import Question, Remedy, UserError
from data_pipelines.files.archives import Member
from data_pipelines.files.numbers import MISSING_WORDS
from data_pipelines.files.sheets import Sheet, read_sheets

#: Loose on purpose: it only tells columns of numbers from text. 01.02.2020 is a date.
_NUMBER = r"(?!\d{1,4}\.\d{1,2}\.\d+$)'?[-+−–－]?[.,]?\d[\d.,．'’ \xa0\u202f]*([eE][-+]?\d+)?"
_SUMMARY = r"(?i)(grand |sub-?)?(totals?|sum|mean|average):?"


def cell_kinds(sheet: Sheet, column: int) -> tuple[np.ndarray, np.ndarray]:
    """Which rows hold something like a number, and which hold words. The rest are missing."""
    texts, codes = sheet.distinct(column)
    numeric = np.array([bool(re.fullmatch(_NUMBER, text)) for text in texts], bool)
    return numeric[codes], (~numeric & ~texts.str.lower().isin(MISSING_WORDS).to_numpy())[codes]


def find_table(member: Member, decimal: str | None) -> tuple[Sheet, bool, list[str]]:
    """The rows of data, whether they had a header, and a sentence for what was passed over."""
    sheet, notes = _only_sheet(member), []
    if _may_be_one_column(sheet) and (decimal or sheet.cells.index[0] > 2):
        if not decimal:
            raise Question(
                f"{sheet.origin}: '{','.join(sheet.header)}' could be one number or two.",
                Remedy("decimal"),
            )
        if decimal == "comma":
            pointed = replace(member, data=bytes(member.data).replace(b",", b"."))
            sheet = _only_sheet(pointed)
            sheet.cells[0] = sheet.cells[0].str.replace(".", ",").astype("category")
    first = int(sheet.cells.index[0]) - 1
    if first > 1:
        notes.append(f"{sheet.origin}: the table starts in row {first}; what is above is left out.")
    named = _has_header(sheet)
    if not named:
        top = pd.DataFrame([sheet.header], [first], dtype="str")
        sheet.cells = pd.concat([top, sheet.cells.astype("str")]).astype("category")
        sheet.header = [""] * len(sheet.header)
        notes.append(f"{sheet.origin} has no header, so its first row counts as data.")
    return sheet, named, notes + _drop_other_rows(sheet)


def _filled(row: list[str]) -> int:
    """The number of non-empty cells, or 0 for a row that was split at the wrong delimiter."""
    if any(re.search(r"\t|\d\s*[;|]|[;|]\s*-?\d", cell) for cell in row):
        return 0
    return sum(map(bool, row))


def _only_sheet(member: Member) -> Sheet:
    """The sheet's rows, from the first that is of full length and at least half filled."""
    widths = [_filled(sheet.header) for sheet in read_sheets(member, _filled, rows=1)]
    width = max(widths, default=0)

    def starts(row: list[str]) -> int:
        filled = _filled(row)
        return len(row) >= width and (2 * filled > width or (filled, width, row[0]) == (1, 2, ""))

    sheets = [sheet for sheet in read_sheets(member, starts) if len(sheet.cells)]
    if not sheets:
        raise UserError(f"{member.name} has no rows of data.")
    tables = [s for s in sheets if any(cell_kinds(s, c)[0].sum() > 3 for c in s.cells)] or sheets[
        :1
    ]
    if len(tables) > 1:
        raise UserError(
            f"{tables[0].origin} and {tables[1].origin} both hold a table. Save each table in a "
            "file of its own."
        )
    return tables[0]


def _may_be_one_column(sheet: Sheet) -> bool:
    """Whether the commas between two columns without a header could be decimal marks."""
    return (
        sheet.delimiter == ","
        and bool(re.fullmatch(r"-?\d+,\d+", ",".join(sheet.header)))
        and bool(sheet.distinct(1)[0].str.fullmatch(r"\d*").all())
    )


def _has_header(sheet: Sheet) -> bool:
    kinds = [cell_kinds(sheet, column) for column in sheet.cells]
    numeric = [c for c, (number, word) in enumerate(kinds) if number.sum() > word.sum()]
    cells = [sheet.header[c] for c in numeric if sheet.header[c].lower() not in ("", "na", "nan")]
    above = [cell for cell in cells if re.fullmatch(_NUMBER, cell)]
    if 2 * len(above) <= len(cells):
        return True
    # pandas calls columns 0, 1, 2, and people call them after years.
    if not all(cell.isascii() and cell.isdigit() and len(cell) < 5 for cell in above):
        return False
    counts_up = bool((np.diff([int(cell) for cell in above]) == 1).all())
    fractions = any(sheet.distinct(c)[0].str.contains("[.,]").any() for c in numeric)
    return counts_up and (above[0] == "0" or len(above) > 1) and (fractions or len(above) > 3)


def _drop_other_rows(sheet: Sheet) -> list[str]:
    """Remove empty rows, repeated headers, totals, and units or notes above and below the data."""
    number, word = np.array([cell_kinds(sheet, column) for column in sheet.cells]).swapaxes(0, 1)
    texts = [sheet.distinct(column) for column in sheet.cells]
    empty = np.all([(text == "").to_numpy()[codes] for text, codes in texts], axis=0)
    has_number = number.any(axis=0)
    inside = np.maximum.accumulate(has_number) & np.maximum.accumulate(has_number[::-1])[::-1]
    repeats = [
        (text == name).to_numpy()[codes]
        for (text, codes), name in zip(texts, sheet.header, strict=True)
    ]
    summed = np.any([text.str.fullmatch(_SUMMARY).to_numpy()[codes] for text, codes in texts], 0)
    faults = {
        "repeats the header": np.all(repeats, axis=0) & ~empty,
        "is a total or an average": summed & (summed.mean() < 0.25),
        "holds words and no numbers": word.any(axis=0) & ~inside & has_number.any(),
    }
    # In a table of one column, an empty row is a missing value.
    keep, notes = ~empty | (inside & (len(sheet.header) == 1)), []
    for reason, rows in faults.items():
        if count := int((rows & keep).sum()):
            more = f", as are {count - 1:,} more like it" if count > 1 else ""
            place = sheet.row_place(int((rows & keep).argmax()))
            notes.append(f"{place} {reason}, and is left out{more}.")
        keep &= ~rows
    sheet.cells = sheet.cells[keep]
    return notes
