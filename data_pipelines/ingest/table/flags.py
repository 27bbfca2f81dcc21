"""A provider's flags, and its readings that cover several days."""

import re

import numpy as np
import pandas as pd

from data_pipelines.files.sheets import Sheet
from data_pipelines.ingest.derive import wet_days
from data_pipelines.ingest.log import Log
from data_pipelines.ingest.records import station_dates
from data_pipelines.ingest.table.headers import bare
from data_pipelines.ingest.table.tables import Table

# A total of more days than this says too little about any one month.
_LONGEST_SPAN = 31


def _column(sheet: Sheet, pattern: str) -> int | None:
    found = (at for at, header in enumerate(sheet.header) if re.fullmatch(pattern, bare(header)))
    return next(found, None) if pattern else None


def apply(
    table: Table,
    name: str,
    column: int,
    values: dict[str, np.ndarray],
    dates: np.ndarray,
    codes: np.ndarray,
    log: Log,
) -> None:
    """Remove from ``values[name]`` what is flagged as bad, and share out totals of several days."""
    sheet, provider, series = table.sheet, table.provider, values[name]
    flagged = {
        kind: np.zeros(len(series), bool) for kind in ("bad", "forecast", "pending", "total")
    }
    at = _column(sheet, provider.flag_header.format(bare(sheet.header[column])))
    if at is not None:
        texts, rows = sheet.distinct(at)
        for pattern, kind in provider.flags.items():
            flagged[kind] = texts.str.fullmatch(pattern).to_numpy(bool)[rows]
    known = ~np.isnan(series)
    reason = f"{name} is flagged by its provider as suspect or incomplete"
    log.drop_where(flagged["bad"] & known, "value", reason, sheet.row_place)
    series[flagged["bad"] | flagged["pending"]] = np.nan
    if (forecast := flagged["forecast"] & known).any():
        reason = f"{name} is from a forecast model, where the station has a gap"
        log.warn("value", reason, sheet.row_place(int(forecast.argmax())), int(forecast.sum()))

    spans = np.ones(len(series))
    if (at := _column(sheet, provider.span_header)) is not None:
        texts, rows = sheet.distinct(at)
        spans = pd.to_numeric(texts, errors="coerce").fillna(1).to_numpy(float)[rows]
    if not (spans > 1).any() and not flagged["total"].any():
        return
    days = station_dates(codes, dates.astype("datetime64[D]"))
    pending = set(days[flagged["pending"]].tolist())
    for row in np.flatnonzero(flagged["total"]):
        while days[row] - int(spans[row]) in pending:
            spans[row] += 1
    several = (spans > 1) & ~np.isnan(series)
    unusable = several & ((spans > _LONGEST_SPAN) | (name != "precipitation"))
    log.drop_where(unusable, "value", f"{name} is a reading of several days", sheet.row_place)
    series[unusable] = np.nan
    if (totals := np.flatnonzero(several & ~unusable)).size:
        # Which of those days were wet is not known.
        values["wet_days"] = np.where(
            _share_out(series, days, totals, spans), np.nan, wet_days(series)
        )
        reason = "precipitation of several days is shared evenly among them"
        log.assume("value", reason, sheet.row_place(int(totals[0])), len(totals))


def _share_out(
    rain: np.ndarray, days: np.ndarray, totals: np.ndarray, spans: np.ndarray
) -> np.ndarray:
    """Spread each total over its days that have no rain of their own, and return a mask of them."""
    order = np.argsort(days, kind="stable")
    shared = np.zeros(len(rain), bool)
    starts = np.searchsorted(days[order], days[totals] - spans[totals].astype(int), "right")
    ends = np.searchsorted(days[order], days[totals], "left")
    for row, start, end in zip(totals, starts, ends, strict=True):
        before = order[start:end]
        empty = before[~(rain[before] > 0)]
        rain[[*empty, row]] = rain[row] / (spans[row] - len(before) + len(empty))
        shared[[*empty, row]] = True
    return shared
