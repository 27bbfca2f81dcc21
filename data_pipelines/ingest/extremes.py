"""The year's extremes, and the spread of daily maxima, from the summaries' daily detail.

The indices are the ETCCDI's TXx, Rx1day, Rx5day and CDD (Zhang et al. 2011). A year has them only
if the completeness rule accepts all twelve of its months.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import xarray as xr

from data_pipelines import limits
from data_pipelines.ingest.completeness import Rule
from data_pipelines.ingest.log import Log
from data_pipelines.ingest.summary import DAILY_DETAIL
from data_pipelines.ingest.sums import Grid, Sums, merged
from data_pipelines.weather.variables import DAILY_SPREAD, WET_DAY_MM

# Bounds memory: the summaries are read once for each block of stations.
_STATION_YEARS_AT_ONCE = 50_000
# Daily amounts are float32, whose error is far below this.
_DECIMALS = 3


def add_extremes(weather: xr.Dataset, paths: Sequence[Path], grid: Grid, rule: Rule) -> xr.Dataset:
    """The weather with its extremes. A yearly value that the input gives is kept."""
    found: dict[str, np.ndarray] = {}
    if "temperature_max_monthly" in weather:
        found["hottest_day"], spread = _heat(weather, paths, grid, rule)
        if np.isfinite(spread).any():
            weather[DAILY_SPREAD] = ("station", "month"), spread.round(_DECIMALS)
    if "precipitation_monthly" in weather:
        found |= _rain(weather, paths, grid, rule)
    for name, values in found.items():
        if np.isfinite(values).any():
            computed = xr.DataArray(values.round(_DECIMALS), dims=("station", "year"))
            weather[name] = weather[name].fillna(computed) if name in weather else computed
    return weather


def _whole_months(sums: Sums, name: str, monthly: np.ndarray, rule: Rule) -> np.ndarray:
    """The months that have enough days, and that no other check has dropped."""
    accepted = rule.accepts(name, sums.days[..., 1:], sums.grid.month_lengths)
    return accepted & ~sums.conflict[..., 1:] & np.isfinite(monthly)


def _heat(
    weather: xr.Dataset, paths: Sequence[Path], grid: Grid, rule: Rule
) -> tuple[np.ndarray, np.ndarray]:
    """The hottest day by station and year, and the daily spread by station and month."""
    name = "temperature_max"
    monthly = weather[f"{name}_monthly"].to_numpy()
    hottest, variance = np.full(monthly.shape[:2], np.nan), np.full(monthly.shape, np.nan)
    if sums := merged(paths, name, grid, Log(), DAILY_DETAIL[name]):
        whole = _whole_months(sums, name, monthly, rule)
        hottest = np.where(whole, sums.detail["highest"][..., 1:], np.nan).max(axis=2)
        days = np.where(whole, np.bitwise_count(sums.days[..., 1:]), np.nan).astype(float)
        variance = sums.detail["squares"][..., 1:] / days - (sums.values[..., 1:] / days) ** 2
    if given := merged(paths, DAILY_SPREAD, grid, Log()):  # by a dataset among the inputs
        variance = np.where(given.days[..., 1:] > 0, given.values[..., 1:] ** 2, variance)
    years = np.isfinite(variance).sum(axis=1)
    mean = np.nansum(variance, axis=1) / np.where(years, years, np.nan)
    return hottest, np.sqrt(np.maximum(mean, 0))


def _rain(
    weather: xr.Dataset, paths: Sequence[Path], grid: Grid, rule: Rule
) -> dict[str, np.ndarray]:
    """The extremes of rain, by station and year."""
    name = "precipitation"
    monthly = weather[f"{name}_monthly"].to_numpy()
    found = np.full((3, *monthly.shape[:2]), np.nan)
    block = max(_STATION_YEARS_AT_ONCE // len(grid.years), 1)
    for start in range(0, len(monthly), block):
        limits.checkpoint()
        rows = slice(start, start + block)
        sums = merged(paths, name, grid.part(rows), Log(), DAILY_DETAIL[name])
        if sums is None:
            break
        whole = _whole_months(sums, name, monthly[rows], rule)
        sums.detail["each"][sums.conflict] = 0
        for year in np.flatnonzero(whole.all(axis=2).any(axis=0)).tolist():
            stations = np.flatnonzero(whole[:, year].all(axis=1))
            found[:, start + stations, year] = _rain_of_year(sums, stations, year)
    return dict(zip(("wettest_day", "wettest_five_days", "longest_dry_spell"), found, strict=True))


def _rain_of_year(sums: Sums, stations: np.ndarray, year: int) -> list[np.ndarray]:
    """The heaviest rain of one day and of five, and the longest dry spell, at some stations.

    Five days count in the year in which they end. A dry spell ends with the year, or at a
    missing day.
    """
    each, day = sums.detail["each"], np.arange(31, dtype=np.uint32)
    real = day < sums.grid.month_lengths[year][:, None]  # (12, 31)
    rain = each[stations, year, 1:][:, real]  # (stations, days)
    observed = (sums.days[stations, year, 1:, None] >> day & 1)[:, real] > 0
    december = each[stations, year - 1, 12, -4:] if year else np.zeros((len(stations), 4))
    padded = np.hstack([december, rain], dtype=float)
    five_days = sum(padded[:, lag : lag + rain.shape[1]] for lag in range(5))
    numbers = np.arange(1, rain.shape[1] + 1, dtype=np.int16)
    last_not_dry = np.maximum.accumulate(numbers * ~(observed & (rain < WET_DAY_MM)), axis=1)
    return [np.max(days, axis=1) for days in (rain, five_days, numbers - last_not_dry)]
