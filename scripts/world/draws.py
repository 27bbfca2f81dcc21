"""The standardised draws that every place shares.

Thirty random numbers are skewed and correlated by chance. These are evenly spaced normal scores,
put in an order in which they have next to no correlation with each other or with their own past.
"""

import numpy as np
import xarray as xr

from data_pipelines.climate.world.generator import CYCLE, SERIES
from data_pipelines.climate.world.history import normal_scores
from hdiv_core.arrays import Floats

SEED, SWAPS = 0, 40


def _unrelated(others: list[Floats], lags: range, rng: np.random.Generator) -> Floats:
    """Shuffle the scores, then keep making the swap that most lowers their correlations."""
    swaps = np.tile(np.arange(CYCLE), (CYCLE**2, 1))
    first, second = np.divmod(np.arange(CYCLE**2), CYCLE)
    swaps[np.arange(CYCLE**2), first], swaps[np.arange(CYCLE**2), second] = second, first
    scores = rng.permutation(normal_scores(CYCLE))
    for _ in range(SWAPS):
        tried = scores[swaps]
        related = [*others, *(np.roll(tried, lag, axis=1) for lag in lags)]
        scores = tried[np.argmin(sum((tried * other).sum(axis=1) ** 2 for other in related))]
    return scores


def standard_draws() -> xr.Dataset:
    """``yearly_draws`` as (series, turn) and ``monthly_draws`` as (series, turn, month)."""
    rng = np.random.default_rng(SEED)
    yearly: list[Floats] = []
    for _ in SERIES:
        shifted = [np.roll(earlier, lag) for earlier in yearly[:2] for lag in (-1, 1)]
        yearly.append(_unrelated([*yearly, *shifted], range(1, 7), rng))
    monthly = np.zeros((len(SERIES), CYCLE, 12))
    for series, month in np.ndindex(len(SERIES), 12):
        others = [*yearly, *monthly[series, :, :month].T, *monthly[:series, :, month]]
        monthly[series, :, month] = _unrelated(others, range(1, 2), rng)
    return xr.Dataset(
        {
            "yearly_draws": (("series", "turn"), np.array(yearly)),
            "monthly_draws": (("series", "turn", "month"), monthly),
        }
    )
