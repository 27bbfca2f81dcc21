"""H-entropy and H-divergence of samples, for any loss."""

from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from hdiv_core.arrays import Floats, Seed
from hdiv_core.losses import Loss
from hdiv_core.periods.resampling import coin_flips
from hdiv_core.phi import Phi, as_phi
from hdiv_core.samples import as_sample, finite, require_same_names, unmasked


def h_entropy(x: ArrayLike, loss: Loss, *, weights: ArrayLike | None = None) -> float:
    """The H-entropy of a sample: the mean loss of the action that is best for it.

    Parameters
    ----------
    x
        One observation per row. Rows with a masked value are left out.
    loss
        The decision problem, such as ``TableLoss()`` or ``SquaredLoss()``.
    weights
        The rows' probabilities, up to a factor. By default they are equal.

    Returns
    -------
    float
        In the unit of the loss.

    References
    ----------
    DeGroot (1962), Uncertainty, information, and sequential experiments, Annals of Mathematical
    Statistics 33.

    Examples
    --------
    Under the squared loss it is the variance:

    >>> from hdiv_core import SquaredLoss, h_entropy
    >>> h_entropy([0, 4], SquaredLoss())
    4.0
    """
    x, weights = unmasked(x, weights)
    mass = None if weights is None else np.asarray(weights, dtype=float)
    if mass is not None and mass.shape != np.shape(x)[:1]:
        raise ValueError(
            f"x has {len(np.atleast_1d(x))} rows, but weights has the shape {mass.shape}."
        )
    sample = as_sample(x, "x")
    mass = _uniform(sample) if mass is None else mass
    if not (np.isfinite(mass).all() and mass.min() >= 0 and mass.max() > 0):
        raise ValueError("weights must be finite, non-negative and not all zero.")
    mass = mass / mass.max()
    return finite(loss.minimum(sample[mass > 0], mass[mass > 0] / mass.sum()), "The H-entropy")


def h_divergence(
    x: ArrayLike,
    y: ArrayLike,
    loss: Loss,
    *,
    phi: str | float | Phi = "js",
    estimator: Literal["exact", "coin-flip"] = "exact",
    rng: Seed = None,
) -> float:
    """How much harder it is to act well on a mixture of two samples than on each alone.

    Parameters
    ----------
    x, y
        Samples with one observation per row. They weigh one half each, whatever their sizes.
        Data frames must have the same columns. Rows with a masked value are left out.
    loss
        The decision problem, such as ``TableLoss()`` or ``SquaredLoss()``.
    phi
        ``"js"`` (Jensen-Shannon), ``"min"``, a number s for ``power_mean(s)``, or a function
        of θ and λ.
    estimator
        ``"exact"`` gives the divergence of the two empirical distributions, which is never
        negative and is biased upwards. ``"coin-flip"`` is the estimator of the paper's section
        3.5, which draws the mixture with as many points as each side has, so that all three
        entropies overfit alike. It can be negative. To keep the sizes equal, it thins the larger
        sample at random to the size of the smaller.
    rng
        Seed or generator for the coin flips.

    Returns
    -------
    float
        φ(θ, λ) in the unit of the loss, where θ and λ are the mixture's H-entropy less that of x
        and of y. With the defaults, it is the mean loss saved by acting on each sample separately.

    References
    ----------
    Zhao, Sinha, He, Perreault, Song and Ermon (2022), Comparing distributions by measuring
    differences that affect decision making, ICLR, section 3.

    Examples
    --------
    Each row holds the losses of two actions in one year. The first action was best, and now the
    second is:

    >>> from hdiv_core import TableLoss, h_divergence
    >>> h_divergence([[1, 3], [1, 5]], [[4, 1], [2, 1]], TableLoss())
    1.0
    """
    join = as_phi(phi)
    first, second = as_sample(unmasked(x)[0], "x"), as_sample(unmasked(y)[0], "y")
    if first.shape[1:] != second.shape[1:]:
        raise ValueError(f"x and y have different columns: shapes {first.shape}, {second.shape}.")
    require_same_names(x, y)
    if estimator == "exact":
        halves = np.concatenate([_uniform(first), _uniform(second)]) / 2
        mixture = loss.minimum(np.concatenate([first, second]), halves)
    elif estimator == "coin-flip":
        kept_first, kept_second, heads = coin_flips(len(first), len(second), rng)
        first, second = first[kept_first], second[kept_second]
        mixture = loss.minimum(np.concatenate([first[heads], second[~heads]]), _uniform(first))
    else:
        raise ValueError(f"estimator must be 'exact' or 'coin-flip', not {estimator!r}.")
    theta, lam = (np.asarray(mixture - loss.minimum(s, _uniform(s))) for s in (first, second))
    return finite(join(theta, lam), "The H-divergence")


def _uniform(sample: NDArray[Any]) -> Floats:
    return np.full(len(sample), 1 / len(sample))
