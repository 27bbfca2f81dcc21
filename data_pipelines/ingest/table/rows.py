"""Which rows of a table hold data, and the cells that are written once for a block of them."""

import numpy as np
import pandas as pd

from data_pipelines.errors import UserError
from data_pipelines.files.dates import month_named
from data_pipelines.files.sheets import Sheet, too_wide
from data_pipelines.ingest.log import Log
from data_pipelines.ingest.table.headers import TIME, WEATHER

_SUMMED = r"(?i)^(?:total|sum|mean|average|annual)"


def _matches(sheet: Sheet, column: int, pattern: str) -> np.ndarray:
    texts, codes = sheet.distinct(column)
    return texts.str.contains(pattern).to_numpy(bool)[codes]


def trim_rows(sheet: Sheet, log: Log, *, has_remarks: bool) -> None:
    """Refuse rows that do not fit the header, and remove the columns beyond it."""
    if sheet.delimiter == " ":
        numbers = [_matches(sheet, column, r"^[-+]?[\d.]+$") for column in sheet.cells]
        worded = ~np.any(numbers, axis=0) & sheet.filled(0)
        log.drop_where(worded, "row", "is a note, not data", sheet.row_place)
        sheet.cells = sheet.cells[~worded]
        short = sheet.filled(0) & ~sheet.filled(sheet.width - 1)
        if short.any() and not has_remarks:
            raise UserError(
                f"{sheet.row_place(int(short.argmax()))} has fewer cells than the header, and "
                "spaces do not show which is missing. Write NA in its place."
            )
    beyond = range(sheet.width, len(sheet.header))
    for spare in (sheet.filled(column) for column in beyond):
        if spare.any() and sheet.delimiter and not has_remarks:
            raise too_wide(sheet.origin, sheet.cells.index[int(spare.argmax())], sheet.delimiter)
    sheet.header, sheet.cells = sheet.header[: sheet.width], sheet.cells.drop(columns=list(beyond))


def fill_down(
    sheet: Sheet, at: dict[str, int], key: int | None, variable: int | None, log: Log
) -> None:
    """Repeat a station, a time or a variable that is written only in the first row of its block."""
    times = [at[name] for name in (*TIME, "hour") if name in at]
    labels = [column for column in (key, variable) if column is not None]
    if variable is not None and sheet.filled(variable).sum() > 0.6 * len(sheet.cells):
        times.append(labels.pop())  # Each time then has a block of variables.
    for column in [*times[:-1], *labels] if times else []:
        finer = times[times.index(column) + 1 :] if column in times else times
        texts, codes = sheet.distinct(column)
        written = (texts != "").to_numpy()[codes]
        if written.all():
            continue
        dated = sheet.filled(finer[-1])
        if finer[-1] != variable:
            dated &= ~_matches(sheet, finer[-1], _SUMMED)
        source = np.maximum.accumulate(np.where(written, np.arange(len(codes)), -1))
        empty = ~written & dated & (source >= 0)
        repeats = (codes[1:] == codes[:-1]) & written[1:]
        if not empty.any() or repeats.any():
            continue
        rows = np.flatnonzero(dated & (source >= 0))
        others = [c for c in (*times, *labels) if c != column]
        keys = pd.DataFrame({c: sheet.distinct(c)[1][rows] for c in others} | {-1: source[rows]})
        if column == at.get("year") and finer[0] == at.get("month"):
            _require_calendar_years(sheet, finer[0], rows, source)
        elif keys.duplicated().mean() > 0.1:
            continue
        sheet.cells[column] = pd.Categorical(texts).take(np.where(empty, codes[source], codes))
        reason = f"an empty cell of '{sheet.header[column]}' repeats the one above"
        log.assume("row", reason, sheet.row_place(int(empty.argmax())), int(empty.sum()))


def _require_calendar_years(sheet: Sheet, month: int, rows: np.ndarray, source: np.ndarray) -> None:
    texts, codes = sheet.distinct(month)
    numbers = pd.to_numeric(texts, errors="coerce").fillna(texts.str.lower().map(month_named))
    months = numbers.astype(float).to_numpy()[codes[rows]]
    back = (np.diff(months) < 0) & (np.diff(source[rows]) == 0)
    if back.any():
        raise UserError(
            f"{sheet.row_place(int(rows[back.argmax() + 1]))} has no year, and the one above "
            "cannot be meant, as the months have begun again. Write the year there."
        )


def drop_other_rows(sheet: Sheet, at: dict[str, int], key: int | None, log: Log) -> None:
    """Remove empty rows, repeated headers, notes, and rows without a station or a date."""
    filled = np.array([sheet.filled(column) for column in range(len(sheet.header))])
    keep = filled.any(axis=0)
    first = min(at.values(), default=0)
    faults = {"repeats the header": np.asarray(sheet.text(first) == sheet.header[first])}
    faults["repeats the header"] &= bool(sheet.header[first])
    if time := [at[name] for name in (["date"] if "date" in at else TIME) if name in at]:
        weather = filled[[at[name] for name in WEATHER if name in at]].any(axis=0)
        faults["is a note, not data"] = (filled.sum(axis=0) == 1) & ~weather
        summed = [_matches(sheet, column, _SUMMED) for column in time]
        faults["is a total or an average of other rows"] = np.sum(summed, axis=0) > 0
        faults["has no date"] = filled[time].sum(axis=0) < len(time)
    if key is not None:
        faults["has no station"] = ~filled[key]
    for reason, rows in faults.items():
        log.drop_where(rows & keep, "row", reason, sheet.row_place)
        keep &= ~rows
    sheet.cells = sheet.cells[keep]
