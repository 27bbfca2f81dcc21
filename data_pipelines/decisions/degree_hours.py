"""Degree-hours above thresholds, for temperatures that are normal around each month's mean."""

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import ndtr

from hdiv_core.arrays import Floats, Integers


def degrees_above(mean: Floats, threshold: Floats, spread: Floats) -> Floats:
    """The average excess over a threshold, of normal temperatures: the unit normal loss."""
    z = (threshold - mean) / spread
    density = np.exp(-(z**2) / 2) / np.sqrt(2 * np.pi)
    return spread * (density - z * ndtr(-z))


def degree_hours(
    means: Floats, spread: Floats, hours: Floats, thresholds: Floats, starts: Integers
) -> Floats:
    """°C × hours a year above each threshold, averaged over groups of years.

    ``means`` is (station, year, month, time of day) in °C, and NaN in a missing year. ``spread``
    and ``hours`` broadcast with it. A group runs from one of ``starts`` to the next. The result is
    (station, group, threshold).

    Means and the rises between thresholds count to a hundredth of a degree. Each pair of a mean
    and a spread is worked out once, so coarser values are quicker.
    """
    known = np.isfinite(means[:, :, 0, 0])
    spreads, kind = np.unique(spread, return_inverse=True)
    steps = np.rint(100 * np.nan_to_num(means)).astype(int)
    index, pairs = pd.factorize((steps * len(spreads) + kind).ravel())
    step, kind = np.divmod(pairs[:, None], len(spreads))
    # The excess depends only on how far a threshold is above the mean, and such gaps repeat too.
    rises = np.rint(100 * (thresholds - thresholds[0])).astype(int)
    unit = max(1, np.gcd.reduce(np.append(rises, step)))
    gaps = np.arange(-step.max(), rises[-1] - step.min() + 1, unit)
    by_gap = degrees_above(-gaps / 100, thresholds[0], spreads[:, None])
    excess = by_gap.take(kind * len(gaps) + (step.max() - step) // unit + rises // unit)

    lengths = np.diff(starts, append=known.shape[1])
    years = np.add.reduceat(known, starts, axis=1, dtype=int)
    weights = (known / years.clip(1).repeat(lengths, axis=1))[..., None, None] * hours
    edges = np.append(0, np.tile(lengths * hours.size, len(known)).cumsum())
    counts = sparse.csr_array((weights.ravel(), index, edges), (years.size, len(pairs)))
    total = (counts @ excess).reshape(*years.shape, -1)
    total[years == 0] = np.nan
    return total
