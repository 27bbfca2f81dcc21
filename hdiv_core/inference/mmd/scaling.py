"""The change of units that a test fixes once and then applies to any rows."""

from collections.abc import Callable

from numpy.typing import ArrayLike

from hdiv_core.arrays import Floats
from hdiv_core.inference.preparation import centre_and_scale
from hdiv_core.samples import as_points

Scaler = Callable[[ArrayLike], Floats]


def scaler(pooled: Floats, standardise: bool) -> Scaler:
    """Maps rows to standard deviations from the pooled mean, or only checks them."""
    centre, scale = centre_and_scale(pooled) if standardise else (0.0, 1.0)
    n_columns = pooled.shape[1]

    def scaled(values: ArrayLike) -> Floats:
        points = as_points(values, "points")
        if points.shape[1] != n_columns:
            raise ValueError(
                f"The samples have {n_columns} columns, but the points have {points.shape[1]}."
            )
        return (points - centre) / scale

    return scaled
