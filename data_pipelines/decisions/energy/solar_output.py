"""From sunshine or rainy days to the share of the time that solar panels spend at each output."""

from functools import cache

import numpy as np
import xarray as xr

from data_pipelines.decisions.coverage import months_where_whole
from data_pipelines.decisions.energy.wind_output import among_levels
from data_pipelines.weather import sun
from hdiv_core.arrays import Floats

#: Outputs as shares of the rating.
LEVELS = np.array([0, 0.06, 0.12, 0.18, 0.25, 0.33, 0.42, 0.5, 0.58, 0.65, 0.71, 0.77, 0.9])
# Both are from South Korea, by ``python -m measurements.sunshine_proxy``.
#: Hours of sunshine for each hour of daylight on a day without rain.
SUN_PER_DRY_HOUR = 0.81
#: How well that follows a station's measured sunshine from year to year: the median correlation.
PROXY_CORRELATION = 0.44


def dry_share(weather: xr.Dataset) -> Floats:
    """The share of days without rain, the paper's "sunny days", as (station, year, month)."""
    return (1 - months_where_whole(weather, "rainy_days", sun.DAYS_IN_MONTH)).clip(0, 1)


def sunny_share(weather: xr.Dataset, variable: str) -> Floats:
    """Hours of sunshine over hours of daylight, as (station, year, month)."""
    if variable == "rainy_days":
        return SUN_PER_DRY_HOUR * dry_share(weather)
    daylight = sun.monthly_daylight(np.nan_to_num(weather["lat"].to_numpy()))[:, None]
    return months_where_whole(weather, variable, daylight.clip(1e-6)).clip(0, 1)


@cache
def _times(lat: float) -> Floats:
    """(overcast or clear, month, level)."""
    outputs = [sun.panel_output(np.array([lat]), sky)[0] for sky in (0, 1)]
    return among_levels(np.array(outputs), LEVELS).mean(axis=2)


def time_at_levels(lat: Floats, sunny: Floats) -> Floats:
    """The share of the time at each of ``LEVELS``, as (station, year, month, level).

    Ångström's formula is a straight line from an overcast sky to a clear one, so a month is taken
    to be a mixture of the two. Latitudes count to the nearest half degree.
    """
    times = np.array([_times(each) for each in np.rint(2 * lat) / 2])
    overcast, clear = times.reshape(-1, 2, 1, 12, len(LEVELS)).swapaxes(0, 1)
    return overcast + sunny[..., None] * (clear - overcast)
