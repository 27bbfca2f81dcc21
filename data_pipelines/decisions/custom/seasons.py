"""What a formula can read besides a year's values: its months, and what is usual at the place.

Each function takes a decision's weather and returns an array of (station, year, action or 1).
"""

import calendar
from collections.abc import Iterator
from functools import reduce

import numpy as np
import xarray as xr
from scipy.special import ndtr

from data_pipelines.decisions import base
from data_pipelines.weather.sun import DAYS_IN_MONTH
from data_pipelines.weather.variables import DAILY_SPREAD, VARIABLES
from hdiv_core.arrays import Floats

#: Months from 1 to 12. Those of the year before count back from 0, which is its December.
Season = range
#: The suffix of the array that holds the months of the year before.
YEAR_BEFORE = "_year_before"
MONTHS = {
    name.lower(): number
    for names in (calendar.month_abbr, calendar.month_name)
    for number, name in enumerate(names)
    if number
}


def season(first: int, last: int) -> Season:
    """A season belongs to the year in which it ends."""
    return range(first if first <= last else first - 12, last + 1)


def _months(weather: xr.Dataset, name: str, months: Season) -> Iterator[Floats]:
    for month in months:
        array = weather[name + ("_monthly" if month > 0 else YEAR_BEFORE)]
        yield array.to_numpy()[:, :, (month - 1) % 12, None].astype(float)


def _lengths(months: Season) -> Floats:
    return np.take(DAYS_IN_MONTH, np.array(months) - 1, mode="wrap")


def total(name: str, months: Season, weather: xr.Dataset) -> Floats:
    return reduce(np.add, _months(weather, name, months))


def mean(name: str, months: Season, weather: xr.Dataset) -> Floats:
    """The mean of the season's days or, for an amount, of its months."""
    weights = _lengths(months) if VARIABLES[name].kind == "mean" else np.ones(len(months))
    return reduce(np.add, map(np.multiply, _months(weather, name, months), weights / weights.sum()))


def highest(name: str, months: Season, weather: xr.Dataset) -> Floats:
    return reduce(np.maximum, _months(weather, name, months))


def lowest(name: str, months: Season, weather: xr.Dataset) -> Floats:
    return reduce(np.minimum, _months(weather, name, months))


def days_above(name: str, months: Season, weather: xr.Dataset, threshold: Floats) -> Floats:
    """The expected count, taking a month's daily temperatures to be normal about its mean."""
    spread = weather[DAILY_SPREAD].to_numpy()
    days = (
        length * ndtr((means - threshold) / spread[:, (month - 1) % 12, None, None])
        for month, length, means in zip(
            months, _lengths(months), _months(weather, name, months), strict=True
        )
    )
    return reduce(np.add, days)


def days_below(name: str, months: Season, weather: xr.Dataset, threshold: Floats) -> Floats:
    return _lengths(months).sum() - days_above(name, months, weather, threshold)


def peak_season(name: str, length: int, weather: xr.Dataset) -> Floats:
    """The total or mean over the ``length`` months in a row that are usually highest there."""
    normal = base.usual(weather[f"{name}_monthly"].to_numpy().astype(float), weather)
    ends = np.sum([np.roll(normal, lag, axis=1) for lag in range(length)], 0).argmax(axis=1) + 1
    summary = mean if VARIABLES[name].kind == "mean" else total
    values = np.empty((len(ends), weather.sizes["year"], 1))
    for end in np.unique(ends):
        months = range(end - length + 1, end + 1)
        values[ends == end] = summary(name, months, weather.isel(station=ends == end))
    return values


def usual(weather: xr.Dataset, values: Floats) -> Floats:
    """The mean over the observed years, which a changed climate leaves as it is."""
    years = np.zeros((weather.sizes["station"], weather.sizes["year"], 1))
    return base.usual(values + years, weather)[:, None]
