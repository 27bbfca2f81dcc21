"""The kernel Stein discrepancy (Chwialkowski et al. 2016, Liu et al. 2016), in two forms."""

from dataclasses import replace

import numpy as np

from hdiv_core.arrays import Floats
from hdiv_core.inference.kernels import (
    SMOOTH,
    Kernel,
    KernelName,
    check_kernel,
    squared_distances,
)
from hdiv_core.inference.linear.nulls import positive_mean, random_signs
from hdiv_core.inference.linear.search import median_kernel
from hdiv_core.inference.linear.space import blocks
from hdiv_core.inference.permutation import resampled
from hdiv_core.inference.result import TestResult
from hdiv_core.inference.stein import surface


def _stein(kernel: Kernel, squares: Floats, alike: Floats, apart: Floats, columns: int) -> Floats:
    """The Stein kernel, from ‖x − y‖², s(x)·s(y) and (s(x) − s(y))·(x − y)."""
    values = kernel.profile(squares)
    return (
        values * alike
        - 2 * kernel.slope(values) * (apart + columns)
        - 4 * kernel.curvature(values) * squares
    )


def stein_matrix(kernel: Kernel, points: Floats, scores: Floats, rows: slice) -> Floats:
    """Some rows of the Stein kernel's Gram matrix."""
    own = np.einsum("ij,ij->i", points, scores)
    apart = own[rows, None] + own - scores[rows] @ points.T - points[rows] @ scores.T
    squares = squared_distances(points[rows], points)
    return _stein(kernel, squares, scores[rows] @ scores.T, apart, points.shape[1])


def stein_terms(kernel: Kernel, points: Floats, scores: Floats) -> Floats:
    """The Stein kernel of each two successive rows."""
    gaps, first, second = points[::2] - points[1::2], scores[::2], scores[1::2]
    squares, alike, apart = (
        np.einsum("ij,ij->i", *pair)
        for pair in ((gaps, gaps), (first, second), (first - second, gaps))
    )
    return _stein(kernel, squares, alike, apart, points.shape[1])


def test(
    x: Floats,
    y: Floats,
    *,
    n_resamples: int,
    rng: np.random.Generator,
    kernel: KernelName = "gaussian",
    standardise: bool = True,
) -> TestResult:
    """Σᵢⱼ hᵢⱼ/n, against the same sum with a random sign for each row. ``y`` holds the scores."""
    check_kernel(kernel, SMOOTH)
    space, chosen = median_kernel(x, kernel, standardise, rng)
    n, points, scores = len(x), space(x), surface.scaled_scores(space, y)
    statistics = []
    for batch in blocks(n_resamples + 1, n // 64):
        signs = random_signs(batch.stop - batch.start, n, rng).T
        if not batch.start:
            signs[:, 0] = 1
        parts = (
            np.sum(signs[rows] * (stein_matrix(chosen, points, scores, rows) @ signs), axis=0)
            for rows in blocks(n, n)
        )
        statistics.append(np.sum(list(parts), axis=0) / n)
    return resampled(
        np.concatenate(statistics),
        witness=surface.witness(space, chosen, x, y, rng),
        details={"widths": chosen.width * space.scale},
    )


def linear_test(
    x: Floats,
    y: Floats,
    *,
    n_resamples: int,
    rng: np.random.Generator,
    kernel: KernelName = "gaussian",
    standardise: bool = True,
) -> TestResult:
    check_kernel(kernel, SMOOTH)
    space, chosen = median_kernel(x, kernel, standardise, rng)
    pairs = rng.permutation(len(x))[: len(x) // 2 * 2].reshape(-1, 2)
    terms = [
        stein_terms(chosen, space(x[rows]), surface.scaled_scores(space, y[rows]))
        for rows in (pairs[block].ravel() for block in blocks(len(pairs), 4 * x.shape[1]))
    ]
    return replace(
        positive_mean(np.concatenate(terms), n_resamples, rng),
        witness=surface.witness(space, chosen, x, y, rng),
        details={"widths": chosen.width * space.scale},
    )
