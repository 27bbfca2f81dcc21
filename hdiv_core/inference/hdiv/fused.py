"""The default test: mixtures and kernel densities of many sizes in one permutation test."""

import numpy as np

from hdiv_core.arrays import Floats
from hdiv_core.divergence import h_divergence
from hdiv_core.inference.hdiv import kde, mixture
from hdiv_core.inference.hdiv.pool import conclude, make_pool
from hdiv_core.inference.permutation import labellings, resampled
from hdiv_core.inference.result import TestResult
from hdiv_core.losses import Loss
from hdiv_core.phi import Phi, as_phi


def test(
    x: Floats,
    y: Floats,
    *,
    n_resamples: int,
    rng: np.random.Generator,
    phi: str | float | Phi = "js",
    loss: Loss | None = None,
) -> TestResult:
    join = as_phi(phi)
    if loss is None:
        pool = make_pool(x, y, n_resamples, rng)
        return conclude(pool, [*mixture.models(pool, rng), *kde.models(pool)], join)
    if isinstance(loss, type) or not hasattr(loss, "minimum"):
        raise TypeError(
            "loss must be an object with a method minimum(x, weights), such as SquaredLoss() or "
            f"TableLoss(function, actions), not {loss!r}."
        )
    # In random order, in case the loss's fit depends on the order of the rows.
    order = rng.permutation(len(x) + len(y))
    points = np.vstack([x, y])[order]
    divergences = [
        h_divergence(points[in_x], points[~in_x], loss, phi=join)
        for in_x in labellings(len(x), len(y), n_resamples, rng)[:, order]
    ]
    return resampled(np.array(divergences))
