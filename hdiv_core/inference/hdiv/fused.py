"""The default test: mixtures and kernel densities of many sizes in one permutation test."""

from collections.abc import Callable, Iterator

import numpy as np

from hdiv_core.arrays import Floats
from hdiv_core.divergence import h_divergence
from hdiv_core.inference.hdiv import kde, large, mixture
from hdiv_core.inference.hdiv.pool import Model, Pool, conclude, make_pool
from hdiv_core.inference.permutation import labellings, resampled
from hdiv_core.inference.result import TestResult
from hdiv_core.losses import Loss
from hdiv_core.phi import Phi, as_phi

#: With more pooled rows than this, the models are those of ``large``.
LARGE = 4000


def small_models(pool: Pool, rng: np.random.Generator) -> Iterator[Model]:
    for k in mixture.ladder(*pool.points.shape):
        yield from mixture.models(pool, rng, np.array([k]))
    yield from kde.models(pool)


def test(
    x: Floats,
    y: Floats,
    *,
    n_resamples: int,
    rng: np.random.Generator,
    phi: str | float | Phi = "js",
    loss: Loss | None = None,
    progress: Callable[[int, int], object] = lambda done, total: None,
) -> TestResult:
    join = as_phi(phi)
    if loss is None:
        pool = make_pool(x, y, n_resamples, rng)
        total, models = len(mixture.ladder(*pool.points.shape)) + kde.BANDWIDTHS, []
        for model in (large.models if len(pool.points) > LARGE else small_models)(pool, rng):
            models.append(model)
            progress(len(models), total)
        return conclude(pool, models, join)
    if isinstance(loss, type) or not hasattr(loss, "minimum"):
        raise TypeError(
            "loss must be an object with a method minimum(x, weights), such as SquaredLoss() or "
            f"TableLoss(function, actions), not {loss!r}."
        )
    # In random order, in case the loss's fit depends on the order of the rows.
    order = rng.permutation(len(x) + len(y))
    points = np.vstack([x, y])[order]
    divergences = []
    for in_x in labellings(len(x), len(y), n_resamples, rng)[:, order]:
        divergences.append(h_divergence(points[in_x], points[~in_x], loss, phi=join))
        progress(len(divergences), n_resamples + 1)
    return resampled(np.array(divergences))
