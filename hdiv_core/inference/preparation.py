"""Scaling and splitting the samples that a test is given."""

import numpy as np

from hdiv_core.arrays import Floats, Integers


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
