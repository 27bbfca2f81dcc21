"""Expectation-maximisation for many Gaussian mixtures at once.

A Gaussian's log-density is linear in the features (1, z, zzᵀ) of a point, and its fit needs only
their weighted sums. So each step of all the mixtures is one matrix product.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

#: Sums over points are in single precision, and the algebra of a fit in double.
Reals = NDArray[np.floating[Any]]

#: With more columns than this, components have diagonal covariances.
MOST_FULL = 24
_RIDGE = 1e-3


@dataclass(frozen=True)
class Gaussians:
    """The algebra for standardised points with ``d`` columns."""

    d: int

    @property
    def pairs(self) -> tuple[np.ndarray, ...]:
        """The entries of a covariance matrix that are fitted."""
        return np.triu_indices(self.d) if self.d <= MOST_FULL else np.diag_indices(self.d)

    def features(self, points: Reals) -> Reals:
        z, (i, j) = points.astype(np.float32), self.pairs
        return np.hstack([np.ones_like(z[:, :1]), z, z[:, i] * z[:, j]])

    def coefficients(self, sums: Reals) -> Reals:
        """From sums of features (..., components, features) to log(weight × density) as such."""
        d, (i, j) = self.d, self.pairs
        sums = sums.astype(float)
        mass = np.maximum(sums[..., 0], 1e-12)
        mean, second = np.split(sums[..., 1:] / mass[..., None], [d], axis=-1)
        entries = second - mean[..., i] * mean[..., j] + _RIDGE * (i == j)
        if d <= MOST_FULL:
            covariance = np.empty((*mass.shape, d, d))
            covariance[..., i, j] = covariance[..., j, i] = entries
            precision, log_determinant = _inverted(covariance)
            linear = np.einsum("...ij,...j->...i", precision, mean)
            quadratic = precision[..., i, j] * np.where(i == j, -0.5, -1)
        else:
            entries = np.maximum(entries, _RIDGE)
            linear, quadratic = mean / entries, -0.5 / entries
            log_determinant = np.log(entries).sum(axis=-1)
        constant = np.log(mass / mass.sum(axis=-1, keepdims=True)) - 0.5 * (
            log_determinant + (linear * mean).sum(axis=-1) + d * np.log(2 * np.pi)
        )
        return np.concatenate([constant[..., None], linear, quadratic], axis=-1).astype(np.float32)


def _inverted(matrices: Reals) -> tuple[Reals, Reals]:
    """Inverses and log-determinants. In two dimensions, a formula is many times faster."""
    if matrices.shape[-1] != 2:
        return np.linalg.inv(matrices), np.linalg.slogdet(matrices)[1]
    determinant = matrices[..., 0, 0] * matrices[..., 1, 1] - matrices[..., 0, 1] ** 2
    adjugate = matrices[..., ::-1, ::-1] * [[1, -1], [-1, 1]]
    return adjugate / determinant[..., None, None], np.log(np.abs(determinant))


def expectation(coefficients: Reals, features: Reals) -> tuple[Reals, Reals]:
    """Log-densities (mixtures, points) and responsibilities (mixtures, components, points).

    ``features`` are the same points for all mixtures, or one set for each.
    """
    if features.ndim == 2:
        joint = coefficients.reshape(-1, features.shape[1]) @ features.T
        joint = joint.reshape(*coefficients.shape[:2], -1)
    else:
        joint = coefficients @ features.transpose(0, 2, 1)
    top = joint.max(axis=1, keepdims=True)
    joint -= top
    np.exp(np.maximum(joint, np.float32(-40), out=joint), out=joint)
    total = joint.sum(axis=1, keepdims=True)
    joint /= total
    return (top + np.log(total))[:, 0], joint


def fit(points: Reals, components: int, rng: np.random.Generator, starts: int = 4) -> Reals:
    """The coefficients (components, features) of the most likely of several fits."""
    gaussians = Gaussians(points.shape[1])
    features = gaussians.features(points)
    if components == 1:
        return gaussians.coefficients(features.sum(axis=0, dtype=float)[None])
    shares = _k_means(points.astype(np.float32), components, starts, rng)
    # A hundredth of a point like the whole sample keeps a deserted component defined.
    prior, before = 0.01 * features.mean(axis=0), -np.inf
    for _ in range(50):
        sums = (shares.reshape(-1, len(points)) @ features).reshape(starts, components, -1)
        coefficients = gaussians.coefficients(sums + prior)
        log_density, shares = expectation(coefficients, features)
        likelihood = log_density.mean(axis=1)
        if likelihood.max() - before < 2e-3:
            break
        before = likelihood.max()
    return coefficients[likelihood.argmax()]


def _k_means(points: Reals, components: int, starts: int, rng: np.random.Generator) -> Reals:
    """Memberships (starts, components, points): greedy k-means++, then a few of Lloyd's steps."""
    n, norms, each = len(points), (points**2).sum(axis=1), np.arange(starts)

    def squares(centres: Reals) -> Reals:
        flat = centres.reshape(-1, points.shape[1])
        found = (-2 * flat) @ points.T + norms + (flat**2).sum(axis=1, keepdims=True)
        return np.maximum(found, 1e-12).reshape(*centres.shape[:2], n)

    centres = np.empty((starts, components, points.shape[1]), np.float32)
    centres[:, 0] = points[rng.integers(n, size=starts)]
    nearest = squares(centres[:, :1])[:, 0]
    for k in range(1, components):
        cumulative = nearest.cumsum(axis=1, dtype=float)
        draws = rng.random((starts, 4, 1)) * cumulative[:, None, -1:]
        candidates = points[(cumulative[:, None] < draws).sum(axis=2)]
        after = np.minimum(squares(candidates), nearest[:, None])
        best = after.sum(axis=2).argmin(axis=1)
        centres[:, k], nearest = candidates[each, best], after[each, best]
    for _ in range(8):
        distances = squares(centres)
        members = (distances == distances.min(axis=1, keepdims=True)).astype(np.float32)
        centres = members @ points / np.maximum(members.sum(axis=2, keepdims=True), 1)
    return members / members.sum(axis=1, keepdims=True)
