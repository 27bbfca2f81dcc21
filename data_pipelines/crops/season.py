"""Weather over a growing season instead of a calendar year."""

import calendar
from collections.abc import Sequence

import numpy as np
import xarray as xr

from data_pipelines.errors import UserError
from data_pipelines.weather.dataset import variables_of
from data_pipelines.weather.variables import VARIABLES
from data_pipelines.workers import cores, in_threads
from hdiv_core.arrays import Floats, Integers

#: Four months predicted held-out harvests a little better than five or six.
SEASON_MONTHS = 4
#: What a place's own season is found from.
SEASON_VARIABLES = ("temperature", "precipitation")
MONTHS = {month: calendar.month_name[month] for month in range(1, 13)}


def require_months(dataset: xr.Dataset, names: Sequence[str], user: str) -> None:
    """Refuse a dataset that lacks monthly values which ``user``, such as a model, needs."""
    if missing := [name for name in names if f"{name}_monthly" not in dataset]:
        monthly = [name for name in variables_of(dataset) if f"{name}_monthly" in dataset]
        raise UserError(
            f"{user} needs {' and '.join(missing)} month by month. The dataset has "
            f"{'monthly ' + ', '.join(monthly) if monthly else 'only yearly values'}."
        )


def own_starts(dataset: xr.Dataset, months: int) -> Integers:
    """The first month (1 to 12) of each station's run of months that best suits growth."""
    return best_starts(*monthly_normals(dataset), months)


def monthly_normals(dataset: xr.Dataset) -> tuple[Floats, Floats]:
    """Mean temperature and precipitation, each as (station, month)."""
    months = [dataset[f"{name}_monthly"].variable for name in SEASON_VARIABLES]
    warmth, rain = in_threads(lambda array: array.mean("year").to_numpy(), months, min(2, cores()))
    return warmth, rain


def best_starts(warmth: Floats, rain: Floats, months: int) -> Integers:
    """``own_starts`` from ``monthly_normals``.

    Growth starts at 5 °C, and is held back where a month's rain in mm is not well above twice its
    temperature in °C. This finds summer at high latitudes, the rains in the tropics, and spring
    where summers are dry.
    """
    mild = warmth.clip(5)
    growth = np.tanh((mild - 5) / 10) * np.tanh(rain / (2 * mild))
    growth = np.nan_to_num(growth + 1e-6 * warmth)  # Where nothing grows, take the warmest months.
    runs = np.sum([np.roll(growth, -later, axis=1) for later in range(months)], axis=0)
    return runs.round(9).argmax(axis=1) + 1


def months_in_season(monthly: xr.DataArray, starts: Integers, months: int) -> Floats:
    """Each station's season as (station, year in which it ends, months before its end)."""
    last = (starts + months - 2) % 12
    columns, years = last[:, None] - np.arange(months), monthly.indexes["year"]
    inside = monthly.to_numpy()[np.arange(len(starts))[:, None], :, columns]
    before, crosses = years.get_indexer(years - 1), columns < 0
    inside[crosses] = np.where(before >= 0, inside[crosses][:, before], np.nan)
    return np.ascontiguousarray(inside.swapaxes(1, 2), dtype=float)


def season_weather(
    dataset: xr.Dataset, names: Sequence[str], starts: Integers, months: int
) -> xr.Dataset:
    """Means and totals over each station's season, which counts for the year in which it ends.

    A season that lacks a month is missing.
    """
    seasons = {}
    for name in names:
        inside = months_in_season(dataset[f"{name}_monthly"], starts, months)
        summary = np.mean if VARIABLES[name].kind == "mean" else np.sum
        seasons[name] = dataset[name].copy(data=summary(inside, axis=2))
    return xr.Dataset(seasons)


def name_season(start: float, months: int) -> str:
    """Such as "November to February", or from a start of 5.5 "mid-May to mid-October"."""
    month = int(start)
    if start != month:
        return f"mid-{MONTHS[month]} to mid-{MONTHS[(month + months - 1) % 12 + 1]}"
    last = MONTHS[(month + months - 2) % 12 + 1]
    return last if months == 1 else f"{MONTHS[month]} to {last}"
