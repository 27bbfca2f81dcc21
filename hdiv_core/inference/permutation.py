"""Permutation tests: relabellings of a pooled sample, and the p-value that they give."""

from typing import Any

import numpy as np

from hdiv_core.arrays import Floats, Mask
from hdiv_core.inference.result import TestResult


def labellings(n_x: int, n_y: int, n_resamples: int, rng: np.random.Generator) -> Mask:
    """Which rows of ``vstack([x, y])`` count as x: a row for each labelling, the true one first."""
    in_x = np.tile(np.arange(n_x + n_y) < n_x, (n_resamples + 1, 1))
    rng.permuted(in_x[1:], axis=1, out=in_x[1:])
    return in_x


def resampled(statistics: Floats, *, tolerance: float = 1e-9, **found: Any) -> TestResult:
    """The result of a test whose observed statistic is followed by those of its resamples.

    The observed one counts as a resample, and so does any within ``tolerance`` of it, relative to
    the largest: rounding must not break a tie.
    """
    if not np.isfinite(statistics).all():
        raise ValueError("The statistic is not a finite number on these samples.")
    least = statistics[0] - tolerance * np.abs(statistics).max()
    return TestResult(
        statistic=float(statistics[0]),
        pvalue=float(np.mean(statistics >= least)),
        null_distribution=np.asarray(statistics[1:], dtype=float),
        **found,
    )
