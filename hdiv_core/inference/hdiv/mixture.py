"""The log-loss of a Gaussian mixture, for all labellings at once.

The mixture is fitted once to the pool, without the labels. Each side of each labelling then takes
a few steps of expectation-maximisation from there, held back by pseudo-points of the pooled fit.
"""

from collections.abc import Sequence
from functools import partial

import numpy as np

from hdiv_core.arrays import Floats
from hdiv_core.inference.hdiv import em
from hdiv_core.inference.hdiv.pool import Model, Pool, conclude, make_pool, positive
from hdiv_core.inference.result import TestResult
from hdiv_core.phi import Phi, as_phi

STEPS = 2
PSEUDO_POINTS = 3.0
_LADDER = (1, 2, 3, 4, 6, 8, 10, 12, 16)
#: The starting fit sees at most this many points.
MOST_FITTED = 4000
#: Numbers held at once for a batch of labellings.
_BATCH = 250_000


def test(
    x: Floats,
    y: Floats,
    *,
    n_resamples: int,
    rng: np.random.Generator,
    phi: str | float | Phi = "js",
    components: int | Sequence[int] | None = None,
    steps: int = STEPS,
) -> TestResult:
    join, pool = as_phi(phi), make_pool(x, y, n_resamples, rng)
    counts = None if components is None else positive("components", components, whole=True)
    if counts is not None and counts.max() > len(pool.points):
        raise ValueError(f"{counts.max()} components are too many for {len(pool.points)} rows.")
    steps = int(positive("steps", steps, whole=True)[0])
    return conclude(pool, models(pool, rng, counts, steps), join)


def ladder(n: int, d: int) -> list[int]:
    """The numbers of components that ``n`` points in ``d`` dimensions can support."""
    counts = _LADDER if d <= 3 else (1, 2, 3, 4, 8) if d <= 12 else (1, 2, 4)
    return [k for k in counts if k == 1 or n >= 3 * k * (min(d, em.MOST_FULL) + 1)]


def models(
    pool: Pool, rng: np.random.Generator, counts: Floats | None = None, steps: int = STEPS
) -> list[Model]:
    chosen = ladder(*pool.points.shape) if counts is None else counts.astype(int).tolist()
    gaussians = em.Gaussians(pool.points.shape[1])
    features = gaussians.features(pool.points)
    starts = [em.fit(pool.points[:MOST_FITTED], k, rng) for k in chosen]
    return [refitted(pool, gaussians, features, start, steps) for start in starts]


def refitted(
    pool: Pool, gaussians: em.Gaussians, features: em.Reals, start: em.Reals, steps: int
) -> Model:
    """Each side takes ``steps`` of EM from ``start``. ``features`` are those of the whole pool."""
    (n, width), k = features.shape, len(start)
    (log_density,), (shares,) = em.expectation(start[None], features)
    totals = shares @ features
    prior = PSEUDO_POINTS * totals / totals[:, :1]
    gain, true_fits = np.empty((2, len(pool.in_x))), []
    size = max(1, _BATCH // (n * k))
    for first in range(0, len(pool.in_x), size):
        in_x = pool.in_x[first : first + size]
        for side, members in enumerate((in_x, ~in_x)):
            weights, own_shares = members.astype(np.float32), shares
            for _ in range(steps):
                weighted = (own_shares * weights[:, None]).reshape(-1, n)
                sums = (weighted @ features).reshape(-1, k, width)
                fits = gaussians.coefficients(sums + prior)
                own_density, own_shares = em.expectation(fits, features)
            gained = ((own_density - log_density) * weights).sum(axis=1, dtype=float)
            gain[side, first : first + size] = gained / members[0].sum()
            if not first:
                true_fits.append(fits[0])
    witness = partial(log_ratio, gaussians, np.array(true_fits))
    return Model(name(k), pool.side_means(-log_density.astype(float)), gain, witness)


def log_ratio(gaussians: em.Gaussians, fits: em.Reals, rows: Floats) -> Floats:
    """The log-density of rows under the first of two fits, less that under the second."""
    of_x, of_y = em.expectation(fits, gaussians.features(rows))[0]
    return (of_x - of_y).astype(float)


def name(components: int) -> str:
    return "one Gaussian" if components == 1 else f"mixture of {components} Gaussians"
