"""H-entropy and H-divergence of samples, for any loss."""

from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from hdiv_core.arrays import Floats, Seed
from hdiv_core.losses import Loss
from hdiv_core.periods.resampling import coin_flips
from hdiv_core.phi import Phi, as_phi


def h_entropy(x: ArrayLike, loss: Loss, *, weights: ArrayLike | None = None) -> float:
    """The expected loss of the best action, with one observation in each row of ``x``.

    ``weights`` are the rows' probabilities, up to a factor. By default they are equal.
    """
    sample = _as_sample(x, "x")
    mass = np.ones(len(sample)) if weights is None else np.asarray(weights, dtype=float)
    if mass.shape != (len(sample),):
        raise ValueError(f"x has {len(sample)} rows, but weights has the shape {mass.shape}.")
    if not (np.isfinite(mass).all() and mass.min() >= 0 and mass.sum() > 0):
        raise ValueError("weights must be finite, non-negative and not all zero.")
    return loss.minimum(sample[mass > 0], mass[mass > 0] / mass.sum())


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
    """
    join = as_phi(phi)
    first, second = _as_sample(x, "x"), _as_sample(y, "y")
    if first.shape[1:] != second.shape[1:]:
        raise ValueError(f"x and y have different columns: shapes {first.shape}, {second.shape}.")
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
    return float(join(theta, lam))


def _uniform(sample: NDArray[Any]) -> Floats:
    return np.full(len(sample), 1 / len(sample))


def _as_sample(values: ArrayLike, name: str) -> NDArray[Any]:
    sample = np.asarray(values)
    if sample.ndim == 0 or sample.size == 0:
        raise ValueError(f"{name} must have at least one row.")
    if sample.dtype.kind == "f" and not np.isfinite(sample).all():
        row = np.argwhere(~np.isfinite(sample))[0, 0]
        raise ValueError(f"{name} has a missing or infinite value in row {row}.")
    return sample
