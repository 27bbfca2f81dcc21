"""The procedure of Zhao et al. (2022), as the reference for the fast tests.

A model family and φ are chosen on a training split. Then the model is fitted afresh to
both sides and to a coin-flip mixture of them, for the true labels and for every permutation.
"""

import warnings
from collections.abc import Callable, Sequence
from typing import Any, Literal

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.exceptions import ConvergenceWarning
from sklearn.mixture import GaussianMixture
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.neighbors import KernelDensity

from hdiv_core.arrays import Floats
from hdiv_core.inference.hdiv.pool import positive
from hdiv_core.inference.method import Tester
from hdiv_core.inference.permutation import labellings, resampled
from hdiv_core.inference.preparation import centre_and_scale
from hdiv_core.inference.result import TestResult
from hdiv_core.periods.resampling import coin_flips
from hdiv_core.phi import Phi, as_phi

#: Maps a sample to its entropy under a model that is fitted to it.
Entropy = Callable[[Floats, np.random.Generator], float]
_TUNING_RESAMPLES = 19
_BLOCK = 64


def kde_entropy(bandwidth: float) -> Entropy:
    """What scikit-learn's ``KernelDensity`` scores, from the kernel matrix, which is faster."""

    def entropy(points: Floats, rng: np.random.Generator) -> float:
        (n, d), scaled = points.shape, points / (np.sqrt(2) * bandwidth)
        masses = np.zeros(n)
        for start in range(0, n, _BLOCK):  # the upper triangle alone
            rows = slice(start, start + _BLOCK)
            kernel = np.exp(-np.minimum(cdist(scaled[rows], scaled[start:], "sqeuclidean"), 100))
            masses[rows] += kernel.sum(axis=1)
            masses[start + _BLOCK :] += kernel[:, _BLOCK:].sum(axis=0)
        return float(d / 2 * np.log(2 * np.pi * bandwidth**2) - np.log(masses / n).mean())

    return entropy


def mixture_entropy(components: int) -> Entropy:
    def entropy(points: Floats, rng: np.random.Generator) -> float:
        model = GaussianMixture(min(components, len(points)), random_state=rng.integers(2**31))
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            return -model.fit(points).score(points)

    return entropy


def differences(
    x: Floats, y: Floats, entropy: Entropy, n_resamples: int, rng: np.random.Generator
) -> Floats:
    """θ and λ for the true labels and each permutation: (2, n_resamples + 1)."""
    points, found = np.vstack([x, y]), []
    for in_x in labellings(len(x), len(y), n_resamples, rng):
        kept_x, kept_y, heads = coin_flips(len(x), len(y), rng)
        first, second = points[in_x][kept_x], points[~in_x][kept_y]
        mixture = entropy(np.where(heads[:, None], first, second), rng)
        found.append((mixture - entropy(first, rng), mixture - entropy(second, rng)))
    return np.array(found).T


def tune(
    x: Floats,
    y: Floats,
    *,
    rng: np.random.Generator,
    family: Literal["kde", "gmm"] | None = None,
    components: int | Sequence[int] = (1, 2, 4, 10),
    phi: str | float | Phi | None = None,
) -> Tester:
    """Choose the model and φ under which the training split's divergence stands out most."""
    if family not in (None, "kde", "gmm"):
        raise ValueError(f"family must be 'kde', 'gmm' or None, not {family!r}.")
    centre, scale = centre_and_scale(np.vstack([x, y]))
    x, y = (x - centre) / scale, (y - centre) / scale
    entropies = {}
    if family != "gmm":
        bandwidth = _best_bandwidth(np.vstack([x, y]), rng)
        entropies[f"kernel density, bandwidth {bandwidth:.3g}"] = kde_entropy(bandwidth)
    if family != "kde":
        for k in positive("components", components, whole=True):
            entropies[f"mixture of {k} Gaussians"] = mixture_entropy(int(k))
    choices = []
    for name, entropy in entropies.items():
        theta, lam = differences(x, y, entropy, _TUNING_RESAMPLES, rng)
        for option in ("js", 2.0, "min") if phi is None else (phi,):
            values = as_phi(option)(theta, lam)
            choices.append(((values[0] - values[1:].mean()) / (values.std() or 1), name, option))
    _, model, best_phi = max(choices, key=lambda choice: choice[0])

    def test(x: Floats, y: Any, *, n_resamples: int, rng: np.random.Generator) -> TestResult:
        sides = (x - centre) / scale, (y - centre) / scale
        statistics = as_phi(best_phi)(*differences(*sides, entropies[model], n_resamples, rng))
        return resampled(statistics, details={"model": model, "phi": best_phi})

    return test


def _best_bandwidth(points: Floats, rng: np.random.Generator) -> float:
    """The bandwidth with the highest cross-validated likelihood."""
    grid = {"bandwidth": np.geomspace(0.02, 2, 15)}
    search = GridSearchCV(KernelDensity(), grid, cv=KFold(min(5, len(points))), refit=False)
    return float(search.fit(rng.permutation(points)[:1000]).best_params_["bandwidth"])
