"""Stein features, whose mean is 0 at every location if the model is right."""

from collections.abc import Callable
from functools import partial

import numpy as np

from hdiv_core.arrays import Floats
from hdiv_core.inference.kernels import Kernel, squared_distances
from hdiv_core.inference.linear.importance import DESCRIBING_ROWS
from hdiv_core.inference.linear.space import Space, at_most


def variance_floor(kernel: Kernel, points: Floats) -> float:
    """What is added to the variance of FSSD², so that a location far from all data scores 0.

    It follows the kernel's typical value, which is tiny where there are many columns.
    """
    values = kernel(points[::2][:: len(points) // 200 + 1], points[1::2][:: len(points) // 200 + 1])
    return 0.1 * float(values.mean()) ** 4 + 1e-60


def scaled_scores(space: Space, scores: Floats) -> Floats:
    """The model's score in the space's units."""
    scaled = scores * space.scale
    if np.abs(scaled).max() > 1e30:
        raise ValueError(
            "The score is too large to compute with. Is the model in the data's units?"
        )
    return scaled


def features(kernel: Kernel, points: Floats, scores: Floats, locations: Floats) -> Floats:
    """k(x, v)·s(x) + ∇ₓk(x, v), by point, location and column."""
    values = kernel(points, locations)[:, :, None]
    return values * scores[:, None] + 2 * kernel.slope(values) * (points[:, None] - locations)


def surface(kernel: Kernel, points: Floats, scores: Floats, floor: float, at: Floats) -> Floats:
    """FSSD² over its standard deviation, for each location on its own: the power of a test there.

    It expands the sums over ``features``, so that no array has three axes.
    """
    n, squares = len(points), squared_distances(points, at)
    values = kernel.profile(squares)
    slopes = 2 * kernel.slope(values)
    means = (values.T @ scores + slopes.T @ points - slopes.sum(axis=0)[:, None] * at) / n
    outward = np.einsum("ij,ij->i", scores, points)[:, None] - scores @ at.T
    lengths = np.einsum("ij,ij->i", scores, scores) @ values**2
    lengths += np.sum(slopes * (2 * values * outward + slopes * squares), axis=0)
    along = values * (scores @ means.T) + slopes * (points @ means.T - np.sum(at * means, axis=1))
    discrepancy = (n * np.sum(means**2, axis=1) - lengths / n) / (n - 1)
    return discrepancy / np.sqrt(4 * along.var(axis=0) + floor)


def witness(
    space: Space, kernel: Kernel, x: Floats, scores: Floats, rng: np.random.Generator
) -> Callable[[Floats], Floats]:
    rows = at_most(DESCRIBING_ROWS, len(x), rng)
    points, scores = space(x[rows]), scaled_scores(space, scores[rows])
    function = partial(surface, kernel, points, scores, variance_floor(kernel, points))
    return space.witness(function, len(rows))
