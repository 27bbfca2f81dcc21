"""The default test's models for a large pool, mostly refitted from sums alone.

Each point keeps the responsibilities that it has under the pooled fit. What a side gains by its own
fit then depends only on its means of the sufficient statistics, here called terms. One matrix
product gives those for all labellings.

That holds to first order in the difference between the sides. A few thousand rows detect only
differences at which the rest matters, so there the smallest mixtures are still refitted in full.
"""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from hdiv_core.arrays import Floats, Mask
from hdiv_core.inference.hdiv import em, kde, mixture
from hdiv_core.inference.hdiv.pool import Model, Pool
from hdiv_core.inference.kernels import squared_distances

#: Kernels for each of the bandwidths, from the narrowest to the widest.
_KERNELS = (2000, 1000, 500, 250, 250)
#: Rows, and labellings, in one matrix product.
_ROWS, _LABELLINGS = 512, 1000
#: Added to each kernel's count of points, so that no weight is zero.
_PSEUDO_COUNT = 0.5
#: The pooled mixture takes so many more steps of EM, on at most so many points.
_REFINEMENTS, _MOST_REFINED = 20, 40_000
#: Steps of EM for each side. One more than in a small pool makes up for the coarser kernels.
_STEPS = mixture.STEPS + 1
#: A mixture is refitted in full while its components times the pooled rows are at most this.
_MOST_IN_FULL = 30_000
#: With more terms than this, the information matrix would cost more than all the rest.
_MOST_TERMS = 1500
#: Directions with less than this share of the information are rounding, in single precision.
_RIDGE = 1e-7

#: Maps rows to their log-density under the pooled fit, and to their (row, term) terms.
Terms = Callable[[Floats], tuple[em.Reals, em.Reals]]
#: Maps a side's means of the terms, and the pool's, to one step of expectation-maximisation (EM):
#: the coefficients that turn terms into the log-likelihood of the side's fit.
Refit = Callable[[Floats, Floats], em.Reals]


def models(pool: Pool, rng: np.random.Generator) -> Iterator[Model]:
    for k in mixture.ladder(*pool.points.shape):
        yield _gaussians(pool, k, rng)
    for width, count in zip(kde.bandwidths(pool.points[: kde.CENTRES]), _KERNELS, strict=False):
        yield _kernels(pool, width, count)


def _gaussians(pool: Pool, k: int, rng: np.random.Generator) -> Model:
    gaussians = em.Gaussians(pool.points.shape[1])
    fewer = min(pool.in_x[0].sum(), (~pool.in_x[0]).sum())
    start = em.fit(pool.points[: mixture.MOST_FITTED], k, rng)
    features = gaussians.features(pool.points[:_MOST_REFINED])
    for _ in range(_REFINEMENTS * (k > 1)):
        shares = em.expectation(start[None], features)[1][0]
        start = gaussians.coefficients(shares @ features + 0.01 * features.mean(axis=0))
    if k > 1 and k * len(pool.points) <= _MOST_IN_FULL:  # so few that ``features`` has them all
        return mixture.refitted(pool, gaussians, features, start, _STEPS)

    def terms(rows: Floats) -> tuple[em.Reals, em.Reals]:
        features = gaussians.features(rows)
        (log_density,), (shares,) = em.expectation(start[None], features)
        return log_density, (shares.T[..., None] * features[:, None]).reshape(len(rows), -1)

    def refit(means: Floats, pooled: Floats) -> em.Reals:
        own, shared = (m.reshape(*m.shape[:-1], *start.shape) for m in (means, pooled))
        prior = mixture.PSEUDO_POINTS / fewer * shared / shared[:, :1]
        return gaussians.coefficients(own + prior).reshape(means.shape)

    # The means of a side with few rows, once stretched, may be those of no distribution.
    stretch = _stretch(pool.points, terms, k) if start.size <= min(fewer, _MOST_TERMS) else None
    losses, gains, *means = _measure(pool, terms, refit, stretch)
    witness = partial(mixture.log_ratio, gaussians, refit(*means).reshape(2, *start.shape))
    return Model(mixture.name(k), losses, gains, witness)


def _kernels(pool: Pool, width: float, count: int) -> Model:
    """A mixture of fixed Gaussian kernels on ``count`` of the points, whose weights are fitted."""
    centres: np.ndarray = pool.points[:count].astype(np.float32)

    def terms(rows: Floats) -> tuple[em.Reals, em.Reals]:
        # Half the variance: two points meet through a kernel, which smooths twice.
        shares = squared_distances(rows.astype(np.float32), centres) * np.float32(-1 / width**2)
        top = shares.max(axis=1, keepdims=True)
        shares -= top
        np.exp(np.maximum(shares, kde.LEAST_EXPONENT, out=shares), out=shares)
        total = shares.sum(axis=1, keepdims=True)
        return np.logaddexp(top + np.log(total), np.log(kde.OWN))[:, 0], shares / total

    def refit(means: Floats, pooled: Floats) -> em.Reals:
        return np.log(np.maximum(means, 0) + _PSEUDO_COUNT / len(pool.points))

    losses, gains, *means = _measure(pool, terms, refit)
    log_ratios = np.subtract(*refit(*means))

    def witness(rows: Floats) -> Floats:
        return np.concatenate([terms(block)[1] @ log_ratios for block in _blocks(rows)])

    return Model(kde.name(width), losses, gains, witness)


def _stretch(points: Floats, terms: Terms, k: int) -> Floats:
    """The map of a side's deviations under which one step of EM gains as ``_STEPS`` do.

    Where components overlap, a step goes only the fraction f of the way along each eigenvector of
    the observed information relative to the complete (Dempster, Laird and Rubin 1977).
    """
    from scipy.linalg import block_diag, eigh

    blocks = (terms(rows)[1].astype(float) for rows in _blocks(points))
    observed = np.asarray(sum(block.T @ block for block in blocks)) / len(points)
    # Responsibilities sum to 1, so a row of blocks sums to its component's complete information.
    complete = block_diag(*observed.reshape(k, len(observed) // k, k, -1).sum(axis=2))
    ridge = np.diag(_RIDGE * (np.diag(complete) + 1 / len(points)))
    fraction, axes = eigh(observed, complete + ridge)
    more = np.sqrt(sum((1 - fraction.clip(0, 1)) ** step for step in range(2 * _STEPS))) - 1
    return np.eye(len(axes)) + (axes * more) @ axes.T @ (complete + ridge)


def _blocks(rows: Floats) -> Iterator[Floats]:
    return (rows[start : start + _ROWS] for start in range(0, len(rows), _ROWS))


def _measure(
    pool: Pool, terms: Terms, refit: Refit, stretch: Floats | None = None
) -> tuple[Floats, Floats, Floats, Floats]:
    """A ``Model``'s two arrays, and the means of the terms on the true sides and in the pool."""
    losses, gains, true_means = [], [], []
    for first in range(0, len(pool.in_x), _LABELLINGS):
        means, pooled = _means(pool.points, pool.in_x[first : first + _LABELLINGS], terms)
        losses.append(-means[..., 0])
        means, pooled = means[..., 1:], pooled[1:]
        true_means.append(means[:, 0].copy())
        if stretch is not None:
            means = pooled + (means - pooled) @ stretch
        gains.append(np.einsum("slt,slt->sl", refit(means, pooled) - refit(pooled, pooled), means))
    return np.hstack(losses), np.hstack(gains), true_means[0], pooled


def _means(points: Floats, in_x: Mask, terms: Terms) -> tuple[Floats, Floats]:
    """Means of the log-density and the terms: (side, labelling, 1 + term), and for the pool."""
    # The smaller side is summed, since as a remainder it would drown in rounding.
    is_x = 2 * in_x[0].sum() <= len(points)
    members, part, total = in_x if is_x else ~in_x, np.zeros(()), np.zeros(())
    for start in range(0, len(points), _ROWS):
        values = np.column_stack(terms(points[start : start + _ROWS])).astype(np.float32)
        part = part + (members[:, start : start + _ROWS].astype(np.float32) @ values).astype(float)
        total = total + values.sum(axis=0, dtype=float)
    size = members[0].sum()
    sides = np.stack([part / size, (total - part) / (len(points) - size)])
    return sides if is_x else sides[::-1], total / len(points)
