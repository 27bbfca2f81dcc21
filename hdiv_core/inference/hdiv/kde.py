"""The log-loss of a Gaussian kernel density estimate, for all labellings at once.

With K the kernel matrix and W the matrix of labellings, KW holds every point's density under
every labelling. A point's own kernel is reduced and shared between the sides, whatever its label,
so it neither flatters its side nor leaves an outlier with a density of zero.
"""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np

from hdiv_core.arrays import Floats, Mask
from hdiv_core.inference.hdiv.pool import Model, Pool, conclude, make_pool, positive
from hdiv_core.inference.kernels import squared_distances
from hdiv_core.inference.result import TestResult
from hdiv_core.phi import Phi, as_phi

#: Beyond this many points, kernels sit on a random subset, and time grows only linearly.
CENTRES = 4000
BANDWIDTHS = 5
#: The weight of a point's own kernel.
OWN = 0.2
_BLOCK = 256
#: Smaller exponents would give subnormal numbers, which are slow to multiply.
LEAST_EXPONENT = np.float32(-40)


def test(
    x: Floats,
    y: Floats,
    *,
    n_resamples: int,
    rng: np.random.Generator,
    phi: str | float | Phi = "js",
    bandwidth: float | Sequence[float] | None = None,
    centres: int = CENTRES,
) -> TestResult:
    join, pool = as_phi(phi), make_pool(x, y, n_resamples, rng)
    widths = None if bandwidth is None else positive("bandwidth", bandwidth)
    most = max(int(positive("centres", centres, whole=True)[0]), 2)
    return conclude(pool, models(pool, widths, most), join)


def bandwidths(centres: Floats) -> Floats:
    """Widths at which a typical point's kernel covers from one of the others to half of them.

    Rules based on the data's overall spread miss fine structure, such as small clusters.
    """
    from scipy.spatial.distance import cdist

    squares = np.sort(cdist(centres[:64], centres, "sqeuclidean"), axis=1)
    typical = np.median(squares, axis=0)  # to the nearest neighbour, the second nearest, and so on
    typical = typical[typical > 0] if typical.any() else squares[squares > 0]
    if not len(typical):
        return np.ones(1)
    widths = np.sqrt(np.geomspace(max(typical.min(), 1e-6) / 100, 4 * typical.max() + 1e-6, 40))
    covered = np.exp(np.maximum(typical / (-2 * widths[:, None] ** 2), -60)).sum(axis=1)
    wanted = np.geomspace(min(1, len(typical) / 8), len(typical) / 2, BANDWIDTHS)
    return np.exp(np.interp(np.log(wanted), np.log(covered), np.log(widths)))


def name(width: float) -> str:
    return f"kernel density, bandwidth {width:.3g}"


def models(pool: Pool, widths: Floats | None = None, most_centres: int = CENTRES) -> list[Model]:
    centres = pool.points[:most_centres]
    widths = bandwidths(centres) if widths is None else widths
    n, count = len(pool.points), len(centres)
    weights = pool.in_x[:, :count].T.astype(np.float32)
    centres_in_x = weights.sum(axis=0)
    pooled, gain = np.empty((len(widths), n)), np.zeros((len(widths), 2, len(pool.in_x)))
    edges = [*range(0, count, _BLOCK), *range(count, n, _BLOCK), n]
    for start, stop in pairwise(edges):
        squares = squared_distances(pool.points[start:stop], centres).astype(np.float32)
        own = int(start < count)
        if own:
            np.fill_diagonal(squares[:, start:stop], np.inf)
        in_x = pool.in_x[:, start:stop].T
        others = np.where(in_x, centres_in_x, count - centres_in_x) - own
        per_share = (count - own) / np.maximum(others, 1)
        kernel = np.empty_like(squares)
        for i, width in enumerate(widths):
            np.multiply(squares, np.float32(-0.5 / width**2), out=kernel)
            np.exp(np.maximum(kernel, LEAST_EXPONENT, out=kernel), out=kernel)
            total, from_x = kernel.sum(axis=1, keepdims=True), kernel @ weights
            from_own_side = np.where(in_x, from_x, np.maximum(total - from_x, 0))
            log_ratio = np.log((from_own_side * per_share + OWN) / (total + OWN))
            pooled[i, start:stop] = -np.log(total[:, 0] + OWN)
            of_x = (log_ratio * in_x).sum(axis=0, dtype=float)
            gain[i] += of_x, log_ratio.sum(axis=0, dtype=float) - of_x
    sizes = np.array([[pool.in_x[0].sum()], [n - pool.in_x[0].sum()]])
    return [
        Model(
            name(width),
            pool.side_means(pooled[i]),
            gain[i] / sizes,
            _witness(centres, pool.in_x[0, :count].copy(), width),
        )
        for i, width in enumerate(widths)
    ]


def _witness(centres: Floats, in_x: Mask, width: float) -> Callable[[Floats], Floats]:
    """The logarithm of the ratio of the two densities."""
    weights = np.column_stack([side / max(side.mean(), 1e-12) for side in (in_x, ~in_x)])

    def witness(rows: Floats) -> Floats:
        blocks = (rows[start : start + _BLOCK] for start in range(0, len(rows), _BLOCK))
        masses = [np.exp(squared_distances(b, centres) / (-2 * width**2)) @ weights for b in blocks]
        return np.log(np.vstack(masses) + OWN) @ [1, -1]

    return witness
