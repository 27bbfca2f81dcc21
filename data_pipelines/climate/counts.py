"""Counts of days from monthly means, taking a month's daily temperatures to be normal.

Wet and rainy days are not here. Warming makes rain heavier as well as changing its total, so the
total does not say how they move.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
import xarray as xr
from scipy.special import ndtr

from data_pipelines.weather.sun import DAYS_IN_MONTH
from data_pipelines.weather.variables import (
    DEGREE_DAY_BASE_CELSIUS,
    FROST_CELSIUS,
    HOT_DAY_CELSIUS,
    WARM_NIGHT_CELSIUS,
)

Degrees = xr.DataArray | float

#: The median standard deviation of a month's daily maxima in °C, by degrees from the equator.
SPREAD_BY_LATITUDE = {7.5: 1.4, 22.5: 2.3, 37.5: 3.4, 52.5: 4.1}
SPREAD_ANYWHERE = 3.0
#: Keeps a station that reports one value all month from dividing by zero.
LEAST_SPREAD = 0.3

_DAYS = xr.DataArray(DAYS_IN_MONTH, dims="month")


def spread_of(dataset: xr.Dataset) -> xr.DataArray:
    """How far days stray from their month's mean, in °C by station and month.

    It is the dataset's ``daily_spread`` where that is known, and otherwise follows the latitude.
    """
    latitudes, spreads = zip(*SPREAD_BY_LATITUDE.items(), strict=True)
    usual = np.interp(abs(dataset["lat"].to_numpy()), latitudes, spreads)
    spread = xr.DataArray(
        np.repeat(np.nan_to_num(usual, nan=SPREAD_ANYWHERE)[:, None], 12, axis=1),
        {"station": dataset["station"].to_numpy(), "month": np.arange(1, 13)},
    )
    if "daily_spread" in dataset:
        spread = dataset["daily_spread"].clip(LEAST_SPREAD).fillna(spread)
    return spread.transpose("station", "month")


def days_above(monthly_mean: xr.DataArray, threshold: Degrees, spread: Degrees) -> xr.DataArray:
    """The expected number of days above a threshold, in each ``month``. All are in °C."""
    return xr.apply_ufunc(ndtr, (monthly_mean - threshold) / spread) * _DAYS


def degree_days_above(
    monthly_mean: xr.DataArray, threshold: Degrees, spread: Degrees
) -> xr.DataArray:
    """The expected sum of the days' excess over a threshold, in each ``month``, in °C·days."""
    z = (monthly_mean - threshold) / spread
    density = np.exp(-(z**2) / 2) / np.sqrt(2 * np.pi)
    return (z * xr.apply_ufunc(ndtr, z) + density) * (spread * _DAYS)


@dataclass(frozen=True)
class Count:
    """A count of days, or of degree days, on one side of a threshold."""

    #: The monthly array that it follows. A dataset without it cannot move the count.
    needs: str
    above: Callable[[xr.DataArray, Degrees, Degrees], xr.DataArray]
    threshold: float
    #: 1 counts what is above the threshold, and -1 what is below.
    side: int

    def expected(self, monthly_mean: xr.DataArray, spread: Degrees) -> xr.DataArray:
        return self.above(self.side * monthly_mean, self.side * self.threshold, spread)


_BASE = DEGREE_DAY_BASE_CELSIUS
COUNTS = {
    "hot_days": Count("temperature_max_monthly", days_above, HOT_DAY_CELSIUS, 1),
    "warm_nights": Count("temperature_min_monthly", days_above, WARM_NIGHT_CELSIUS, 1),
    "frost_days": Count("temperature_min_monthly", days_above, FROST_CELSIUS, -1),
    "heating_degree_days": Count("temperature_monthly", degree_days_above, _BASE, -1),
    "cooling_degree_days": Count("temperature_monthly", degree_days_above, _BASE, 1),
}


def movable_counts(dataset: xr.Dataset) -> list[str]:
    """The dataset's counts for which it has the monthly temperatures too."""
    return [name for name, count in COUNTS.items() if name in dataset and count.needs in dataset]


def _added(observed: xr.DataArray, change: xr.DataArray, most: Degrees) -> xr.DataArray:
    moved = (observed + change).clip(0, np.fmax(observed, most))
    return moved.drop_attrs(deep=False).assign_attrs(observed.attrs)


def moved_counts(
    dataset: xr.Dataset, warming: Degrees, names: Iterable[str] = COUNTS
) -> dict[str, xr.DataArray]:
    """The ``movable_counts`` among ``names`` after a warming in °C, yearly and monthly.

    Each is what was counted, plus the rise in what the monthly temperatures lead one to expect.
    ``warming`` may vary by station, by month and along dimensions of its own, which come last.
    """
    moved: dict[str, xr.DataArray] = {}
    for name in (name for name in names if name in movable_counts(dataset)):
        count, spread = COUNTS[name], spread_of(dataset)
        means = dataset[count.needs]
        # A year can be counted without every month's mean.
        means = means.fillna(means.sum("year") / means.count("year"))
        change = count.expected(means + warming, spread) - count.expected(means, spread)
        change = change.where(warming != 0, 0)
        leap_day = (dataset["month"] == 2) * (dataset["year"] % 4 == 0)
        most = np.floor(_DAYS) + leap_day + (0 if count.above is days_above else np.inf)
        if (monthly := f"{name}_monthly") in dataset:
            moved[monthly] = _added(dataset[monthly], change, most)
            change = (moved[monthly] - dataset[monthly]).fillna(change)
        moved[name] = _added(dataset[name], change.sum("month", skipna=False), most.sum("month"))
    return moved
