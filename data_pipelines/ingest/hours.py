"""Days from several readings a day."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np
import pandas as pd

from data_pipelines.ingest.log import Log
from data_pipelines.ingest.quality import SAME_WITHIN, possible_range
from data_pipelines.ingest.records import Records, station_dates
from data_pipelines.weather.variables import VARIABLES

DAY_MINUTES = 1440
# A day's mean needs this share of its readings, and no longer gap between two of them.
_SHARE_FOR_A_MEAN, _LONGEST_GAP_MINUTES = 0.75, 720
_EXTREMES = {"temperature_max": "max", "temperature_min": "min"}


def whole_days(records: Records, minutes: np.ndarray, rates: Collection[str], log: Log) -> Records:
    """Daily means, totals and extremes. A total or an extreme needs every reading of its day.

    ``minutes`` are the times of day. Totals named in ``rates`` are given as amounts for a day.
    """
    dated = ~np.isnat(records.dates)
    records, minutes = records.take(dated), minutes[dated]
    keys = station_dates(records.codes, records.dates)
    _, first, day = np.unique(keys, return_index=True, return_inverse=True)
    days = replace(records, values={}).take(first)
    years = station_dates(days.codes, days.dates.astype("datetime64[Y]"))
    for name, values in records.values.items():
        is_total = name in VARIABLES and VARIABLES[name].kind == "total"
        how = _EXTREMES.get(name, "sum" if is_total and name not in rates else "mean")
        known = np.isfinite(values)
        if name not in rates:
            lowest, highest = possible_range(name, "day")
            possible = (values >= lowest) & (values <= highest)
            # Where most are impossible the unit is wrong, which the days will show.
            known &= possible | (possible.sum() < known.sum() / 2)
        daily, whole = _daily(values[known], day[known], minutes[known], years, how, is_total)
        reason = f"{name} lacks readings, or they do not cover the day and the night"
        log.drop_where(~whole & ~np.isnan(daily), "day", reason, days.place)
        days.values[name] = np.where(whole, daily, np.nan)
    return days


def _daily(
    values: np.ndarray,
    day: np.ndarray,
    minutes: np.ndarray,
    years: np.ndarray,
    how: str,
    is_total: bool,
) -> tuple[np.ndarray, np.ndarray]:
    """Each day's value, and whether it is whole, going by the usual spacing of its station-year."""
    once = pd.Series(values, day * 2 * DAY_MINUTES + minutes.astype(np.int64))
    if not (np.diff(once.index) > 0).all():
        lowest, highest = once.groupby(level=0).min(), once.groupby(level=0).max()
        once = lowest[highest - lowest <= SAME_WITHIN]
    day, minutes = np.divmod(once.index.to_numpy(), 2 * DAY_MINUTES)
    # The gap after a day's last reading runs round to its first.
    times = pd.Series(minutes).groupby(day)
    gaps = times.shift(-1).fillna(times.transform("first") + DAY_MINUTES) - minutes
    spacing = gaps.groupby(years[day]).median().reindex(years).to_numpy()
    every = pd.RangeIndex(len(years))
    count = times.size().reindex(every).to_numpy()
    expected = np.floor(DAY_MINUTES / np.maximum(spacing, 1))
    if is_total or how != "mean":
        whole = count >= expected
    else:
        longest = gaps.groupby(day).max().reindex(every).to_numpy()
        whole = (count >= _SHARE_FOR_A_MEAN * expected) & (longest <= _LONGEST_GAP_MINUTES)
    return once.groupby(day).agg(how).reindex(every).to_numpy(), whole


def is_running_total(amounts: np.ndarray, restarts: np.ndarray) -> bool:
    """Whether amounts in the order of time rise, and fall only where ``restarts`` is true."""
    change = np.diff(amounts)[..., ~restarts[1:]]
    noise = 1e-3 * np.nanmax(amounts, initial=0)
    rises, falls = (change > noise).sum(), (change < -noise).sum()
    return bool(rises > 0 and falls <= 0.01 * rises)
