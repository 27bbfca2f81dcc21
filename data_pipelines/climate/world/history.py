"""The change in temperature and rain since 1951, and its error."""

from collections.abc import Sequence

import numpy as np
import xarray as xr
from scipy.special import ndtri

from data_pipelines.errors import UserError
from hdiv_core.arrays import Floats

YEARS = np.arange(1951, 2021)
#: The years of the normals. Warming averages 0 over them, and wetness 1.
NORMAL = YEARS >= 1991
#: Trends are straight between these years.
KNOTS = (1951, 1974, 1997, 2020)
#: What each knot's value contributes to each year, as (knot, year).
HATS = np.array([np.interp(YEARS, KNOTS, unit) for unit in np.eye(len(KNOTS))])
#: The rank of each member's draw for rain. Mirrored, it is uncorrelated with that for heat.
_RAIN_RANKS = (4, 7, 1, 6, 3, 9, 2, 5, 8, 0, 0, 8, 5, 2, 9, 3, 6, 1, 7, 4)
MEMBERS = len(_RAIN_RANKS)


def normal_scores(count: int) -> Floats:
    """Evenly spaced quantiles of the normal distribution, with mean 0 and variance 1."""
    scores = ndtri((np.arange(count) + 0.5) / count)
    return scores / scores.std()


def trends(model: xr.Dataset) -> tuple[Floats, Floats]:
    """Warming in °C, and rain as a multiple of the normal, each as (station, year)."""
    warming, wetness = (
        (model[name].to_numpy()[..., None] * HATS).sum(axis=1) for name in ("warming", "wetness")
    )
    return (
        warming - warming[:, NORMAL].mean(axis=1, keepdims=True),
        wetness / wetness[:, NORMAL].mean(axis=1, keepdims=True),
    )


def _averaging(years: Sequence[int]) -> Floats:
    """The weight of each of ``YEARS`` in a period's mean."""
    if not len(years) or not np.isin(years, YEARS).all():
        raise UserError(
            f"The world model has the years {YEARS[0]}-{YEARS[-1]}. Choose periods within them, "
            "or a projection for later years."
        )
    inside = np.isin(YEARS, years)
    return inside / inside.sum()


def _error(swing: Floats, persistence: Floats, contrast: Floats) -> Floats:
    """The standard error of a weighted sum of years that follow a first-order autoregression."""
    by_lag = np.correlate(contrast, contrast, "full")
    lags = np.abs(np.arange(1 - len(YEARS), len(YEARS)))
    return swing * np.sqrt((by_lag * persistence[:, None] ** lags).sum(axis=1))


def change_draws(model: xr.Dataset, before: Sequence[int], after: Sequence[int]) -> xr.Dataset:
    """``warming`` and ``rain_percent`` between two periods, as (member, station)."""
    first, second = _averaging(before), _averaging(after)
    warming, wetness = trends(model)
    heat_error, rain_error = (
        _error(
            model[f"yearly_{name}_swing"].to_numpy().astype(float),
            model[f"{name}_persistence"].to_numpy().astype(float),
            second - first,
        )
        for name in ("temperature", "rain")
    )
    # Doubt is in °C a year: half of the rate at which the two records of warming part.
    doubt = model["warming_doubt"].to_numpy() * (YEARS * (second - first)).sum()
    heat_error = np.hypot(heat_error, doubt)
    heat = normal_scores(MEMBERS)[:, None]
    apart = normal_scores(MEMBERS // 2)[list(_RAIN_RANKS), None]
    link = model["yearly_link"].to_numpy()
    # Lognormal, so that no draw takes away more than all of the rain.
    luck = np.exp(rain_error * (link * heat + np.sqrt(1 - link**2) * apart))
    ratio = (wetness * second).sum(axis=1) / (wetness * first).sum(axis=1)
    draws = {
        "warming": (warming * (second - first)).sum(axis=1) + heat_error * heat,
        "rain_percent": 100 * (ratio * luck / luck.mean(axis=0) - 1),
    }
    return xr.Dataset(
        {name: (("member", "station"), values) for name, values in draws.items()},
        {"member": np.arange(MEMBERS), "station": model["station"].to_numpy()},
    )
