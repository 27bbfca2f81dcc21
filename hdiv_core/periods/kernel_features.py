"""Coordinates in which a kernel is a dot product, so that MMD² depends on the years by means."""

import numpy as np

from hdiv_core.arrays import Floats, Integers

#: Eigenvalues of a Gram matrix below this are rounding.
_NOISE = 1e-10


def kernel_features(points: Floats) -> Floats:
    """Features f with fᵢ·fⱼ = exp(−‖xᵢ − xⱼ‖²/2), from and as (station, year, coordinate).

    There are as many coordinates as years, the most important first, and those that a station does
    not need are 0. A year with a missing value has NaN features.
    """
    known = np.isfinite(points.sum(axis=2))
    distance = np.zeros((*known.shape, known.shape[1]))
    for values in np.moveaxis(np.where(known[..., None], points, 0), 2, 0):
        distance += (values[:, :, None] - values[:, None]) ** 2
    gram = np.exp(-distance / 2) * (known[:, :, None] & known[:, None])
    return np.where(known[..., None], _factors(gram), np.nan)


def mean_features(points: Floats, starts: Integers) -> Floats:
    """The mean of ``kernel_features`` in each run of years, in as few coordinates as runs.

    The runs begin at ``starts``, and the result is (station, run, coordinate).
    """
    from scipy.spatial.distance import cdist  # slow to import, and seldom needed

    known = np.isfinite(points.sum(axis=2))
    run = np.searchsorted(starts, np.arange(points.shape[1]), side="right") - 1
    gram = np.zeros((len(points), len(starts), len(starts)))
    for station, (values, has) in enumerate(zip(points, known, strict=True)):
        shares = (run[has] == np.arange(len(starts))[:, None]).astype(float)
        shares /= shares.sum(axis=1, keepdims=True).clip(1)
        kernel = cdist(values[has], values[has], "sqeuclidean")
        np.exp(np.multiply(kernel, -0.5, out=kernel), out=kernel)
        gram[station] = shares @ kernel @ shares.T
    return _factors(gram, _NOISE**1.5)


def _factors(gram: Floats, noise: float = _NOISE) -> Floats:
    sizes, directions = np.linalg.eigh(gram)
    features = (directions * np.sqrt(np.where(sizes > noise, sizes, 0))[:, None])[..., ::-1]
    # An eigenvector's sign is arbitrary. With every mean below zero, the largest feature has the
    # lowest, and that is the one from which a comparison takes its tolerance for ties.
    return features * np.where(features.sum(axis=1, keepdims=True) > 0, -1, 1)
