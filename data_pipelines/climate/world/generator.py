"""Simulated years from a place's coefficients.

A month is its normal, plus the trend, plus its swing times a standardised draw. The draws are the
same at every place. They repeat every 30 years and add up to nothing in each calendar month, so
any 30 consecutive years have the model's means, whatever their luck.

Arrays are (station, year, month) unless a comment says otherwise.
"""

from collections.abc import Iterator

import numpy as np
import xarray as xr

from data_pipelines.climate.counts import COUNTS
from data_pipelines.climate.world.history import YEARS, trends
from data_pipelines.weather.sun import DAYS_IN_MONTH, monthly_daylight
from data_pipelines.weather.variables import VARIABLES, WET_DAY_MM
from hdiv_core.arrays import Floats

CYCLE = 30
SERIES = ("temperature", "rain", "humidity", "sunshine", "wind")
#: Where each year falls in the cycle.
_TURN = (YEARS - YEARS[0]) % CYCLE
_BATCH = 250
_SHARES = DAYS_IN_MONTH / DAYS_IN_MONTH.sum()

# Rounded from CLIMAT stations.
#: Correlations of a month's humidity and sunshine with its rain.
HUMIDITY_LINK, SUNSHINE_LINK = 0.44, -0.47
#: The relative change in the daily range for each standard deviation of rain.
RANGE_LINK = -0.04
#: Wet days go as rain to this power where they are rare, and respond less as they fill the month.
WET_POWER = 0.7
# Rounded from the stations of Japan and South Korea.
#: A month's standard deviation of wind speed, over its mean.
WIND_SWING = 0.1
#: The correlation of a month's own draw with its year's, for humidity, sunshine and wind.
COHERENCE = 0.3
#: No draw for humidity or sunshine is further from 0, in standard deviations.
_FURTHEST = 3.5


def _mixed(link: Floats | float, shared: Floats, own: Floats) -> Floats:
    """Standardised draws with a given correlation to ``shared``."""
    return link * shared + np.sqrt(1 - link**2) * own


def _persistent(draws: Floats, persistence: Floats) -> Floats:
    """A first-order autoregression around the cycle, with mean 0 and variance 1."""
    years = sum(persistence**lag * np.roll(draws, lag, axis=-2) for lag in range(CYCLE // 2))
    return years / np.std(years, axis=1, keepdims=True)


def _months(years: Floats, months: Floats, swings: Floats, yearly_swing: Floats) -> Floats:
    """Standardised months whose sum, weighted by ``swings``, is ``yearly_swing`` × ``years``."""
    total = swings.sum(axis=2, keepdims=True)
    within = months - (swings * months).sum(axis=2, keepdims=True) / total
    # A month that brings all of the year's rain has no swing apart from the year's.
    left = np.sqrt(1 - ((swings / total) ** 2).sum(axis=2, keepdims=True)).clip(0.5)
    return _mixed((yearly_swing / total).clip(0, 0.95), years, within / left)


def _gamma(draws: Floats, variation: Floats) -> Floats:
    """Gamma variates with a mean of exactly 1 over the cycle (Wilson and Hilferty, 1931)."""
    root = (1 - variation**2 / 9 + draws * variation / 3).clip(0)
    amounts = root * root * root
    return amounts / amounts.mean(axis=1, keepdims=True)


def _bounded(normal: Floats, swing: Floats, draws: Floats, most: float) -> Floats:
    """The swing narrows near 0 and ``most``, which keeps the mean as clipping would not."""
    room = np.minimum(normal, most - normal) / _FURTHEST
    return (normal + np.minimum(swing, room) * draws).clip(0, most)[:, _TURN]


def _monthly(model: xr.Dataset) -> Iterator[tuple[str, Floats]]:
    """Each variable by month."""

    def of(name: str) -> Floats:
        values = model[name].to_numpy().astype(float)
        return values[:, None] if values.ndim == 2 else values[:, None, None]

    # These are (turn of the cycle, 1) and (turn of the cycle, month).
    years = dict(zip(SERIES, model["yearly_draws"].to_numpy()[..., None], strict=True))
    months = dict(zip(SERIES, model["monthly_draws"].to_numpy(), strict=True))
    own = {name: _mixed(COHERENCE, years[name], months[name]) for name in SERIES}
    warming, wetness = (trend[..., None] for trend in trends(model))

    heat = _months(
        _persistent(years["temperature"], of("temperature_persistence")),
        months["temperature"],
        of("temperature_swing") * _SHARES,
        of("yearly_temperature_swing"),
    )
    normal_rain = of("precipitation")
    rain_years = _mixed(of("yearly_link"), years["temperature"], years["rain"])
    wet = _months(
        _persistent(rain_years, of("rain_persistence")),
        _mixed(of("monthly_link"), months["temperature"], months["rain"]),
        of("rain_swing") * normal_rain,
        of("yearly_rain_swing") * normal_rain.sum(axis=2, keepdims=True),
    )

    mean = of("temperature") + warming + (of("temperature_swing") * heat)[:, _TURN]
    span = (1 + RANGE_LINK * wet)[:, _TURN]
    yield "temperature", mean
    yield "temperature_max", mean + of("rise") * span
    yield "temperature_min", mean - of("fall") * span

    # The driest year's share of the normal swings, and the rest of the trend is added to it. So
    # rain is never negative, and the trend's means are kept exactly.
    driest = wetness.min(axis=1, keepdims=True)
    swinging = driest * _gamma(wet, (of("rain_swing") / driest).clip(max=2.5))
    share = swinging[:, _TURN] + (wetness - driest)
    rain = normal_rain * share
    yield "precipitation", rain

    power = WET_POWER * (1 - of("wet_share"))
    often = share**power / ((swinging + 1 - driest) ** power).mean(axis=1, keepdims=True)
    wet_days = DAYS_IN_MONTH * (of("wet_share") * often).clip(max=1)
    yield "wet_days", np.minimum(wet_days, rain / WET_DAY_MM)
    yield "rainy_days", DAYS_IN_MONTH * (of("rainy_share") * often).clip(max=1)

    damp = _mixed(HUMIDITY_LINK, wet, own["humidity"])
    yield "humidity", _bounded(of("humidity"), of("humidity_swing"), damp, 100)
    bright = _mixed(SUNSHINE_LINK, wet, own["sunshine"])
    daylight = monthly_daylight(model["lat"].to_numpy())[:, None]
    yield "sunshine_hours", daylight * _bounded(of("sunny_share"), of("sunny_swing"), bright, 1)
    yield "wind_speed", of("wind_speed") * (1 + WIND_SWING * own["wind"][_TURN])


def _years(model: xr.Dataset) -> xr.Dataset:
    """Yearly and monthly weather at a few stations."""
    weather = xr.Dataset({"daily_spread": model["daily_spread"]}, {"year": YEARS})
    dims = ("station", "year", "month")
    for name, values in _monthly(model):
        weights = _SHARES if VARIABLES[name].kind == "mean" else 1
        weather[name] = dims[:2], (values * weights).sum(axis=2)
        weather[f"{name}_monthly"] = dims, values.astype(np.float32)
    for name, count in COUNTS.items():
        days = count.expected(weather[count.needs], weather["daily_spread"])
        weather[name] = days.sum("month", skipna=False).drop_attrs(deep=False)
    return weather


def simulate(model: xr.Dataset) -> xr.Dataset:
    """The years 1951-2020 at each station of a model, in the layout of a dataset."""
    starts = range(0, max(model.sizes["station"], 1), _BATCH)
    batches = [_years(model.isel(station=slice(start, start + _BATCH))) for start in starts]
    return xr.concat(batches, "station")
