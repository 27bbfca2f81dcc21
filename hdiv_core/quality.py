"""Sample quality: how far the features of generated things are from those of real ones."""

import numpy as np
from numpy.typing import ArrayLike

from hdiv_core.arrays import Seed
from hdiv_core.inference.two_sample import two_sample_test
from hdiv_core.phi import Phi
from hdiv_core.samples import finite, two_samples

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

    Returns
    -------
    float
        In nats. Lower is more alike.

    References
    ----------
    Zhao, Sinha, He, Perreault, Song and Ermon (2022), Comparing distributions by measuring
    differences that affect decision making, ICLR.

    Examples
    --------
    >>> import numpy as np
    >>> from hdiv_core import mixture_divergence
    >>> real, good, poor = np.random.default_rng(0).normal(size=(3, 300, 2))
    >>> mixture_divergence(real, good) < mixture_divergence(real, 2 * poor)
    True
    """
    if np.ndim(components) or components is None:
        raise ValueError(f"components must be one positive whole number, not {components!r}.")
    options = {"components": components, "phi": phi, "steps": _EM_STEPS}
    return two_sample_test(x, y, method="hdiv-gmm", n_resamples=1, rng=rng, **options).statistic


def frechet_distance(x: ArrayLike, y: ArrayLike) -> float:
    """‖μ₁ − μ₂‖² + tr(Σ₁ + Σ₂ − 2(Σ₁Σ₂)^½), from the means and covariances of two samples.

    On Inception's features of images, this is the Fréchet Inception Distance (FID).

    Parameters
    ----------
    x, y
        One observation per row, with the same columns.

    Returns
    -------
    float
        In the square of the data's unit.

    References
    ----------
    Heusel, Ramsauer, Unterthiner, Nessler and Hochreiter (2017), GANs trained by a two time-scale
    update rule converge to a local Nash equilibrium, NIPS.

    Examples
    --------
    >>> from hdiv_core import frechet_distance
    >>> round(frechet_distance([0, 1, 2], [3, 4, 5]), 6)
    9.0
    """
    first, second = two_samples(x, y, 2)
    # With Σ = RᵀR, the trace of the root is the sum of the singular values of R₁R₂ᵀ. That holds
    # for singular covariances too, where a matrix square root fails.
    a, b = (np.linalg.qr(s - s.mean(axis=0), "r") / np.sqrt(len(s) - 1) for s in (first, second))
    shift = first.mean(axis=0) - second.mean(axis=0)
    spread = np.sum(a**2) + np.sum(b**2) - 2 * np.linalg.norm(a @ b.T, "nuc")
    return finite(shift @ shift + np.maximum(spread, 0), "The Fréchet distance")
