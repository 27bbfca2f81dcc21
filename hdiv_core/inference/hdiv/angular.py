"""The squared loss of predicting sines and cosines of angles, and of their differences.

The features are whitened on the pool. The best prediction is their mean, so the Jensen-Shannon
form is a quarter of the squared distance between the two sides' means.
"""

from collections.abc import Callable

import numpy as np

from hdiv_core.arrays import Floats
from hdiv_core.inference.hdiv.pool import Model, Pool, conclude, make_pool
from hdiv_core.inference.result import TestResult
from hdiv_core.phi import Phi, as_phi

_MOST_ANGLES = 30


def _differences(angles: Floats) -> Floats:
    i, j = np.triu_indices(angles.shape[1], 1)
    return angles[:, i] - angles[:, j]


def _separations(angles: Floats) -> Floats:
    """Cosines of differences, which are invariant to rotation and reflection."""
    return np.cos(_differences(angles))


def _harmonics(angles: Floats) -> Floats:
    every = np.hstack([angles, 2 * angles, _differences(angles)])
    return np.hstack([np.cos(every), np.sin(every)])


def test(
    x: Floats,
    y: Floats,
    *,
    n_resamples: int,
    rng: np.random.Generator,
    phi: str | float | Phi = "js",
) -> TestResult:
    if (largest := max(np.abs(x).max(), np.abs(y).max())) > 2 * np.pi + 0.01:
        raise ValueError(
            f"hdiv-angular takes angles in radians, between −2π and 2π, but found {largest:g}. "
            "Multiply degrees by π/180."
        )
    if x.shape[1] > _MOST_ANGLES:
        raise ValueError(f"hdiv-angular takes at most {_MOST_ANGLES} columns, not {x.shape[1]}.")
    join, pool = as_phi(phi), make_pool(x, y, n_resamples, rng, standardise=False)
    models = [_model(pool, "angles and their differences", _harmonics)]
    if x.shape[1] > 1:
        models.append(_model(pool, "cosines of differences", _separations))
    return conclude(pool, models, join)


def _model(pool: Pool, name: str, features: Callable[[Floats], Floats]) -> Model:
    values = features(pool.points)
    centre = values.mean(axis=0)
    variances, axes = np.linalg.eigh(np.atleast_2d(np.cov(values, rowvar=False, bias=True)))
    whiten = axes[:, variances > 1e-10] / np.sqrt(variances[variances > 1e-10])
    white = (values - centre) @ whiten
    batches = np.array_split(pool.in_x, 1 + pool.in_x.size // 1_000_000)
    sums, n_x = np.vstack([in_x @ white for in_x in batches]), pool.in_x[0].sum()
    means = np.stack([sums / n_x, -sums / (len(white) - n_x)])
    direction = whiten @ (means[0, 0] - means[1, 0])
    return Model(
        name,
        pool.side_means((white**2).sum(axis=1)),
        (means**2).sum(axis=2),
        lambda rows: (features(rows) - centre) @ direction,
    )
