"""MMD-FUSE (Biggs, Schrab and Gretton, NeurIPS 2023): a soft maximum over twenty kernels."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from scipy.spatial.distance import cdist, pdist
from scipy.special import logsumexp

from hdiv_core.arrays import Floats
from hdiv_core.inference.kernels import squared_distances
from hdiv_core.inference.mmd.scaling import scaler
from hdiv_core.inference.mmd.statistic import TOLERANCE, permuted_mmd, witness
from hdiv_core.inference.permutation import resampled
from hdiv_core.inference.result import TestResult

_WIDTHS = 10
#: The rows whose distances set the widths.
_MOST_ROWS = 500

#: The widths of each kind of kernel.
_Widths = dict[str, Floats]


def test(
    x: Floats, y: Floats, *, n_resamples: int, rng: np.random.Generator, standardise: bool = True
) -> TestResult:
    """Fuse ten Gaussian kernels on the L2 distance and ten Laplace kernels on the L1 distance.

    The witness and the details are those of the kernel that saw the largest difference.
    """
    scaled, n_x = scaler(np.vstack([x, y]), standardise), len(x)
    pooled = scaled(np.vstack([x, y]))
    some = pooled[rng.permutation(len(pooled))[:_MOST_ROWS]]
    widths = {"gaussian": _widths(pdist(some)), "laplace": _widths(pdist(some, "cityblock"))}
    mmd, squares = permuted_mmd(pooled, n_x, partial(_grams, widths), n_resamples, rng)
    smaller = min(len(x), len(y))
    pairs = smaller * (smaller - 1)
    normalised = pairs * mmd / np.sqrt(np.where(squares > 0, squares, np.inf) / pairs)[:, None]
    name, width = [(k, w) for k in widths for w in widths[k]][normalised[:, 0].argmax()]

    def best(a: Floats, b: Floats) -> Floats:
        return next(_grams({name: np.array([width])}, a, b))

    return resampled(
        logsumexp(normalised, axis=0) - np.log(len(normalised)),
        tolerance=TOLERANCE,
        witness=lambda points: witness(pooled, n_x, best, scaled(points)),
        details={"kernel": name, "width": float(width)},
    )


def _widths(distances: Floats) -> Floats:
    """Even widths from half the 5% to twice the 95% quantile of the non-zero distances."""
    low, high = np.quantile(distances[distances > 0], [0.05, 0.95]) if distances.any() else (1, 1)
    return np.linspace(low / 2, 2 * high, _WIDTHS)


def _grams(widths: _Widths, a: Floats, b: Floats) -> Iterator[Floats]:
    """exp(−‖a − b‖₂²/2σ²) and exp(−√2‖a − b‖₁/σ) for each width σ, in single precision."""
    for name, sigmas in widths.items():
        if name == "gaussian":
            distances, rates = squared_distances(a, b), -0.5 / sigmas**2
        else:
            distances, rates = cdist(a, b, "cityblock"), -np.sqrt(2) / sigmas
        widest = np.maximum(distances * rates[-1], -100).astype(np.float32)
        for rate in rates:
            yield np.exp(widest * np.float32(rate / rates[-1]))
