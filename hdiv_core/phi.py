"""The function φ that joins θ = H(mixture) − H(P) and λ = H(mixture) − H(Q) into a divergence."""

from collections.abc import Callable

import numpy as np

from hdiv_core.arrays import Floats

Phi = Callable[[Floats, Floats], Floats]


def _jensen_shannon(theta: Floats, lam: Floats) -> Floats:
    return (theta + lam) / 2


# "Min" subtracts the smaller entropy, and so keeps the larger difference.
_NAMED: dict[str, Phi] = {"js": _jensen_shannon, "min": np.maximum}


def power_mean(s: float) -> Phi:
    """φ(θ, λ) = ((θˢ + λˢ)/2)^(1/s), from Jensen-Shannon at s = 1 to Min at s = ∞.

    The paper leaves it undefined when θ or λ is negative, which is common. Here both are then
    raised by the amount that brings the lower to zero, and the mean is lowered by as much. That
    keeps both limits, continuity, and the Lipschitz constant of 1 that Theorem 2 needs.

    Parameters
    ----------
    s
        The power, at least 1.

    Returns
    -------
    callable
        A function of θ and λ, to pass as ``phi``.

    References
    ----------
    Zhao, Sinha, He, Perreault, Song and Ermon (2022), Comparing distributions by measuring
    differences that affect decision making, ICLR, section 3.

    Examples
    --------
    >>> from hdiv_core import power_mean
    >>> round(float(power_mean(2)(1.0, 7.0)), 6)
    5.0
    """
    if not s >= 1:
        raise ValueError(f"The power mean needs s >= 1, not {s}.")

    def phi(theta: Floats, lam: Floats) -> Floats:
        floor = np.minimum(np.minimum(theta, lam), 0)
        low, high = np.minimum(theta, lam) - floor, np.maximum(theta, lam) - floor
        ratio = low / np.where(high > 0, high, 1)  # at most 1, so that no power overflows
        return floor + high * ((1 + ratio**s) / 2) ** (1 / s)

    return phi


def as_phi(phi: str | float | Phi) -> Phi:
    """The function that a name or the power of a mean stands for, or the callable itself."""
    if callable(phi):
        return phi
    if not isinstance(phi, str):
        return power_mean(phi)
    if phi not in _NAMED:
        raise ValueError(f"phi must be 'js', 'min', power_mean(s) or a callable, not {phi!r}.")
    return _NAMED[phi]
