"""Checks on single rows: values that cannot be true, and rows that repeat."""

from functools import partial

import numpy as np

from data_pipelines.ingest.log import Log
from data_pipelines.ingest.records import Records, Step, station_dates
from data_pipelines.weather.variables import FIRST_YEAR, LAST_YEAR, is_own_name

_TEMPERATURES = ("temperature", "temperature_max", "temperature_min", "dew_point")
# Precipitation limits lie just above the world records. A mean wind above these is, bar a few
# summits and polar coasts, an instrument's fault, and losses that cube it would be ruled by it.
_HIGHEST: dict[str, dict[Step, float]] = {
    "wind_speed": {"day": 40, "month": 30, "year": 25},
    "precipitation": {"day": 1900, "month": 9400, "year": 27000},
    "wettest_day": {"day": 1900, "month": 1900, "year": 1900},
    "wettest_five_days": {"day": 5100, "month": 5100, "year": 5100},
}
_HOTTEST: dict[Step, float] = {"day": 60, "month": 55, "year": 45}
_HIGHEST_PER_DAY = {"sunshine_hours": 24, "heating_degree_days": 115, "cooling_degree_days": 45}
_LONGEST: dict[Step, int] = {"day": 1, "month": 31, "year": 366}
SAME_WITHIN = 1e-6


def possible_range(
    variable: str, step: Step, days: np.ndarray | int | None = None
) -> tuple[float, float | np.ndarray]:
    """The lowest and highest believable value, for periods of ``days`` or the longest there is."""
    if variable in _TEMPERATURES:
        return -95, _HOTTEST[step]
    if is_own_name(variable):
        return -np.inf, np.inf
    if variable == "hottest_day":
        return -95, _HOTTEST["day"]
    if variable == "humidity":
        return 0, 100
    if variable in _HIGHEST:
        return 0, _HIGHEST[variable][step]
    return 0, _HIGHEST_PER_DAY.get(variable, 1) * (_LONGEST[step] if days is None else days)


def check(records: Records, log: Log) -> Records:
    """The records without what cannot be true, sorted, with each station and date once."""
    first, last = np.datetime64(f"{FIRST_YEAR}"), np.datetime64(f"{LAST_YEAR + 1}")
    dated = (records.dates >= first) & (records.dates < last)
    if not dated.all():
        reason = f"the date is not a day of the years {FIRST_YEAR} to {LAST_YEAR}"
        log.drop_where(~dated, "row", reason, records.place)
        records = records.take(dated)
    _drop_impossible(records, log)
    return without_duplicates(records, log)


def _value_at(records: Records, values: np.ndarray, row: int) -> str:
    return f"{values[row]:g} at {records.place(row)}"


def _drop_impossible(records: Records, log: Log) -> None:
    days, columns = records.days, records.values
    for name, values in columns.items():
        lowest, highest = possible_range(name, records.step, days)
        impossible = (values < lowest) | (values > highest)
        if impossible.any():
            reason = f"{name} is impossible for one {records.step}"
            log.drop_where(impossible, "value", reason, partial(_value_at, records, values))
            columns[name] = np.where(impossible, np.nan, values)
    if "temperature_min" in columns and "temperature_max" in columns:
        crossed = columns["temperature_min"] > columns["temperature_max"]
        for name in ("temperature_min", "temperature_max"):
            log.drop_where(crossed, "value", "the minimum is above the maximum", records.place)
            columns[name] = np.where(crossed, np.nan, columns[name])


def without_duplicates(records: Records, log: Log, *, are_expected: bool = False) -> Records:
    """The records sorted, with the rows of one station and date made into one."""
    keys = station_dates(records.codes, records.dates)
    if (keys[1:] > keys[:-1]).all():
        return records
    order = np.argsort(keys, kind="stable")
    records, keys = records.take(order), keys[order]
    is_first = np.r_[True, keys[1:] != keys[:-1]]
    if is_first.all():
        return records
    if not are_expected:
        log.drop_where(~is_first, "row", "repeats a station and date, counted once", records.place)
    starts = np.flatnonzero(is_first)
    single = records.take(starts)
    for name, values in records.values.items():
        lowest, highest = np.fmin.reduceat(values, starts), np.fmax.reduceat(values, starts)
        conflict = highest - lowest > SAME_WITHIN
        if conflict.any():
            row = int(conflict.argmax())
            example = f"{lowest[row]:g} and {_value_at(single, highest, row)}"
            reason = f"{name} has conflicting duplicates, so neither is used"
            log.drop("value", reason, example, int(conflict.sum()))
        single.values[name] = np.where(conflict, np.nan, lowest)
    return single
