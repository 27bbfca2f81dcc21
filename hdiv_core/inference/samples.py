"""Checking, scaling and splitting the samples that a test is given."""

import numpy as np
from numpy.typing import ArrayLike

from hdiv_core.arrays import Floats, Integers


def as_points(values: ArrayLike, name: str, least_rows: int = 1) -> Floats:
    """An (n, d) array of finite numbers. A vector is one column."""
    if np.iscomplexobj(_as_array(values, name, None)):
        raise ValueError(f"{name} has complex numbers. Give their two parts as columns.")
    points = _as_array(values, name, np.float64)
    if points.ndim == 1:
        points = points[:, None]
    if points.ndim != 2 or not points.shape[1]:
        raise ValueError(
            f"{name} must have one row for each observation and at least one column, but its "
            f"shape is {points.shape}."
        )
    if len(points) < least_rows:
        raise ValueError(f"This test needs at least {least_rows} rows; {name} has {len(points)}.")
    if not np.isfinite(points).all():
        row, column = np.argwhere(~np.isfinite(points))[0]
        raise ValueError(f"{name} has a missing or infinite value in row {row}, column {column}.")
    return points


def _as_array(values: ArrayLike, name: str, dtype: type | None) -> Floats:
    try:
        return np.asarray(values, dtype=dtype)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} is not a table of numbers: {error}") from None


def varying(points: Floats) -> Integers:
    """The columns that are not constant."""
    return np.flatnonzero(points.max(axis=0) > points.min(axis=0))


def centre_and_scale(points: Floats) -> tuple[Floats, Floats]:
    """Each column's mean and standard deviation. A constant column has its value and 1."""
    low, high = points.min(axis=0), points.max(axis=0)
    size = np.where(high > low, np.maximum(-low, high), 1)  # so that no square overflows
    shrunk = points / size
    return (
        np.where(high > low, shrunk.mean(axis=0) * size, low),
        np.where(high > low, shrunk.std(axis=0) * size, 1),
    )


def split_rows(n: int, fraction: float, rng: np.random.Generator) -> tuple[Integers, Integers]:
    """Random rows to tune on, and the others to test on. Each part has at least two."""
    order, cut = rng.permutation(n), min(max(round(n * fraction), 2), n - 2)
    return order[:cut], order[cut:]
