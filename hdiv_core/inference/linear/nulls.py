"""P-values from a limiting distribution where it is accurate, and from resamples elsewhere."""

from typing import Any

import numpy as np
from scipy import special

from hdiv_core.arrays import Floats
from hdiv_core.inference.linear.space import blocks
from hdiv_core.inference.permutation import resampled
from hdiv_core.inference.result import TestResult

#: A mean of fewer terms is never taken for normal.
LEAST_TERMS = 500


def near_normal(fourth_moment: float, variances: Floats, n: int) -> bool:
    """Whether the mean of n vectors g, with this E‖g‖⁴ and these principal variances, is normal.

    It counts as such if heavy tails add under 0.5% to the variance of its squared length. That
    fails when a few rows carry a feature, however many rows there are.
    """
    spread = np.sum(variances**2)
    excess = fourth_moment - np.sum(variances) ** 2 - 2 * spread
    return bool(n >= LEAST_TERMS and spread > 0 and excess <= spread * n / 100)


def fourth_moment(vectors: Floats) -> float:
    return float(np.mean(np.einsum("ij,ij->i", vectors, vectors) ** 2))


def principal_variances(covariance: Floats) -> Floats:
    return np.maximum(np.linalg.eigvalsh(covariance), 0, dtype=float)


def whitening(covariance: Floats) -> Floats:
    """W for which features·W have unit covariance. Features that repeat others add no column."""
    spread = np.sqrt(np.diag(covariance))
    spread = np.where(spread > 1e-100, spread, np.inf)
    variances, axes = np.linalg.eigh(covariance / spread / spread[:, None])
    kept = variances > 1e-9
    return axes[:, kept] / np.sqrt(variances[kept]) / spread[:, None]


def standard_scores(sums: Floats, variances: Floats) -> Floats:
    """Sums in units of their standard deviation, and 0 for those that cannot vary."""
    return sums / np.sqrt(np.where(variances > 1e-200, variances, np.inf))


def chi_squared(statistic: float, degrees: int, **found: Any) -> TestResult:
    pvalue = float(special.chdtrc(degrees, statistic))
    return TestResult(statistic=float(statistic), pvalue=pvalue, **found)


def random_signs(n_resamples: int, n: int, rng: np.random.Generator) -> Floats:
    return 2.0 * rng.integers(2, size=(n_resamples, n), dtype=bool) - 1


def positive_mean(terms: Floats, n_resamples: int, rng: np.random.Generator) -> TestResult:
    """Test whether independent terms have a mean above 0, by Σh/√Σh² and random signs."""
    n, largest = len(terms), np.abs(terms).max()
    if largest:
        terms = terms / largest
        terms /= np.sqrt(np.mean(terms**2))
    statistic = terms.sum() / np.sqrt(n)
    if largest and near_normal(fourth_moment(terms[:, None]), np.ones(1), n):
        return TestResult(statistic=float(statistic), pvalue=float(special.ndtr(-statistic)))
    sums = sum(
        random_signs(n_resamples, len(terms[rows]), rng) @ terms[rows]
        for rows in blocks(n, n_resamples)
    )
    return resampled(np.r_[statistic, sums / np.sqrt(n)])
