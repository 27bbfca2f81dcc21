"""Coordinates in which a kernel is a dot product, so that MMD² depends on the years by means."""

import numpy as np

from hdiv_core.arrays import Floats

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
    sizes, directions = np.linalg.eigh(gram)
    features = (directions * np.sqrt(np.where(sizes > _NOISE, sizes, 0))[:, None])[..., ::-1]
    # An eigenvector's sign is arbitrary. With every mean below zero, the largest feature has the
    # lowest, and that is the one from which a comparison takes its tolerance for ties.
    features *= np.where(features.sum(axis=1, keepdims=True) > 0, -1, 1)
    return np.where(known[..., None], features, np.nan)
