"""Sample quality: how far the features of generated things are from those of real ones."""

import numpy as np
from numpy.typing import ArrayLike

from hdiv_core.arrays import Seed
from hdiv_core.inference.samples import as_points
from hdiv_core.inference.two_sample import two_sample_test
from hdiv_core.phi import Phi

_EM_STEPS = 10


def mixture_divergence(
    x: ArrayLike,
    y: ArrayLike,
    *,
    components: int = 4,
    phi: str | float | Phi = "min",
    rng: Seed = 0,
) -> float:
    """The H-divergence under the log-loss of Gaussian mixtures, in nats (appendix B.2).

    It is the statistic of the test ``"hdiv-gmm"``, with each side fitted for longer. Two samples
    of one distribution score above zero, so compare scores only between samples of equal sizes.

    Parameters
    ----------
    x, y
        One observation per row, such as a network's features of an image.
    components
        Gaussians in each mixture. With more than 24 columns their covariances are diagonal.
    phi
        As in ``h_divergence``. The default is the paper's max(θ, λ).
    rng
        Seed or generator for the start of the fit.
    """
    if np.ndim(components) or components is None:
        raise ValueError(f"components must be one positive whole number, not {components!r}.")
    options = {"components": components, "phi": phi, "steps": _EM_STEPS}
    return two_sample_test(x, y, method="hdiv-gmm", n_resamples=1, rng=rng, **options).statistic


def frechet_distance(x: ArrayLike, y: ArrayLike) -> float:
    """‖μ₁ − μ₂‖² + tr(Σ₁ + Σ₂ − 2(Σ₁Σ₂)^½), from the means and covariances of two samples.

    On Inception's features of images, this is the FID of Heusel et al. (2017).
    """
    first, second = as_points(x, "x", 2), as_points(y, "y", 2)
    if first.shape[1] != second.shape[1]:
        raise ValueError(f"x and y have different columns: shapes {first.shape}, {second.shape}.")
    # With Σ = RᵀR, the trace of the root is the sum of the singular values of R₁R₂ᵀ. That holds
    # for singular covariances too, where a matrix square root fails.
    a, b = (np.linalg.qr(s - s.mean(axis=0), "r") / np.sqrt(len(s) - 1) for s in (first, second))
    shift = first.mean(axis=0) - second.mean(axis=0)
    spread = np.sum(a**2) + np.sum(b**2) - 2 * np.linalg.norm(a @ b.T, "nuc")
    return float(shift @ shift + max(spread, 0))
