"""MMD-O (Sutherland et al., ICLR 2017): the width that promises most power on training rows."""

from functools import partial

import numpy as np
from scipy.spatial.distance import pdist, squareform

from hdiv_core.arrays import Floats
from hdiv_core.inference.kernels import Kernel, median_distance, squared_distances
from hdiv_core.inference.method import Tester
from hdiv_core.inference.mmd.quadratic import kernel_test
from hdiv_core.inference.mmd.scaling import scaler
from hdiv_core.inference.mmd.statistic import tiles

_WIDTHS = 20


def tune(x: Floats, y: Floats, *, rng: np.random.Generator, standardise: bool = True) -> Tester:
    """Choose a Gaussian kernel by MMD² over its standard error."""
    scaled = scaler(np.vstack([x, y]), standardise)
    pooled = scaled(np.vstack([x, y]))
    kernels = [Kernel("gaussian", float(width)) for width in _widths(pooled, rng)]
    best = kernels[power_criterion(pooled, len(x), kernels).argmax()]
    return partial(kernel_test, scaled, best, {"kernel": best.name, "width": best.width})


def power_criterion(pooled: Floats, n_x: int, kernels: list[Kernel]) -> Floats:
    """Each kernel's unbiased MMD² over its standard error.

    Both come from the witness at each row, with the row itself left out: MMD² is its mean over x
    less its mean over y.
    """
    n = len(pooled)
    sides = np.column_stack([np.arange(n) < n_x, np.arange(n) >= n_x]).astype(float)
    sums = np.zeros((len(kernels), n, 2))
    for rows, columns in tiles(n):
        squares = squared_distances(pooled[rows], pooled[columns])
        for k, kernel in enumerate(kernels):
            gram = kernel.profile(squares)
            if rows == columns:
                np.fill_diagonal(gram, 0)
            else:
                sums[k, columns] += gram.T @ sides[rows]
            sums[k, rows] += gram @ sides[columns]
    means = sums / (sides.sum(axis=0) - sides)
    at_x, at_y = np.split(means[..., 0] - means[..., 1], [n_x], axis=1)
    variance = 4 * (at_x.var(axis=1) / n_x + at_y.var(axis=1) / (n - n_x))
    return (at_x.mean(axis=1) - at_y.mean(axis=1)) / np.sqrt(variance + 1e-8 / n)


def _widths(pooled: Floats, rng: np.random.Generator) -> Floats:
    """Widths from half the distance between neighbours to twice the median distance.

    A narrower kernel sees only a few pairs, and a wider one only the difference of the means.
    """
    some = np.unique(pooled[rng.permutation(len(pooled))[:1000]], axis=0)
    if len(some) == 1:
        return np.ones(1)
    nearest = np.partition(squareform(pdist(some)), 1, axis=1)[:, 1]
    return np.geomspace(np.median(nearest) / 2, 2 * median_distance(some, rng), _WIDTHS)
