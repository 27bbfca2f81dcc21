"""Tests on the covariance of a few features of x with a few of y: HSIC in linear time, and RDC."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from hdiv_core.arrays import Floats
from hdiv_core.inference.dependence.groups import Grouped, Groups
from hdiv_core.inference.dependence.sides import Side, joint_witness
from hdiv_core.inference.kernels import KernelName, check_kernel
from hdiv_core.inference.linear import nulls
from hdiv_core.inference.linear.search import TUNING_ROWS, check_count, some_rows
from hdiv_core.inference.linear.space import at_most, blocks, by_blocks
from hdiv_core.inference.permutation import resampled
from hdiv_core.inference.result import TestResult


def shuffled_statistics(
    a: Floats,
    b: Floats,
    groups: Groups,
    statistic: Callable[[Floats], Floats],
    n_resamples: int,
    rng: np.random.Generator,
) -> Floats:
    """The statistic of aᵀb/n for centred features: as they are, then with b's rows shuffled."""
    batches = groups.orders(n_resamples, b.shape[1], rng)
    return np.concatenate([statistic(a.T @ b.take(orders, axis=0) / len(a)) for orders in batches])


def squared_norm(covariances: Floats) -> Floats:
    return np.sum(covariances**2, axis=(1, 2))


def _test(
    a: Floats,
    b: Floats,
    groups: Groups,
    statistic: Callable[[Floats], Floats],
    n_resamples: int,
    rng: np.random.Generator,
) -> TestResult:
    """Test by permutation, or by draws from the normal limit of aᵀb/n where that is accurate."""
    n = len(a)
    variances = np.outer(*(nulls.principal_variances(f.T @ f / n) for f in (a, b)))
    fourth = nulls.fourth_moment(a) * nulls.fourth_moment(b)
    if len(groups) > 1 or not nulls.near_normal(fourth, variances.ravel(), n):
        return resampled(shuffled_statistics(a, b, groups, statistic, n_resamples, rng))
    draws = [
        statistic(
            np.sqrt(variances / n) * rng.standard_normal((b.stop - b.start, *variances.shape))
        )
        for b in blocks(n_resamples, variances.size)
    ]
    return resampled(np.concatenate([statistic((a.T @ b / n)[None]), *draws]))


def nystrom(side: Side, points: Floats, count: int, rng: np.random.Generator) -> Floats:
    landmarks = side.space(some_rows(points, count, rng))
    values, axes = np.linalg.eigh(side.kernel(landmarks, landmarks))
    root = axes / np.sqrt(np.abs(values) + 1e-6)
    return by_blocks(lambda block: side.features(block, landmarks) @ root, points, 2 * count)


def fourier(side: Side, points: Floats, count: int, rng: np.random.Generator) -> Floats:
    """A cosine and a sine for each of half as many frequencies."""
    check_kernel(side.kernel.name, ("gaussian", "laplace", "cauchy"))
    frequencies = side.kernel.frequencies(points.shape[1], (count + 1) // 2, rng)

    def waves(block: Floats) -> Floats:
        phases = side.space(block) @ frequencies.T
        return np.hstack([np.cos(phases), np.sin(phases)]) / np.sqrt(len(frequencies))

    return by_blocks(waves, points, points.shape[1] + count)


def approximate_hsic(
    x: Floats,
    y: Grouped,
    *,
    n_resamples: int,
    rng: np.random.Generator,
    landmarks: bool,
    kernel: KernelName = "gaussian",
    n_features: int = 10,
    standardise: bool = True,
) -> TestResult:
    check_count(n_features, "n_features", 500)
    first, second = (Side.by_median(points, kernel, standardise, rng) for points in (x, y.y))
    features = nystrom if landmarks else fourier
    a = y.groups.centre(features(first, x, n_features, rng))
    b = y.groups.centre(features(second, y.y, n_features, rng))
    return replace(
        _test(a, b, y.groups, squared_norm, n_resamples, rng),
        witness=joint_witness((first, second), x, y.y, y.groups, rng),
        details={"widths": np.r_[first.widths, second.widths]},
    )


def rdc(
    x: Floats, y: Grouped, *, n_resamples: int, rng: np.random.Generator, n_features: int = 10
) -> TestResult:
    """The largest canonical correlation of random features of ranks (Lopez-Paz et al. 2013)."""
    check_count(n_features, "n_features", 500)

    def whitened(points: Floats) -> Floats:
        ranks = _ranks(points, points[at_most(TUNING_ROWS, len(points), rng)])
        side = Side.by_median(ranks, "gaussian", False, rng)
        features = y.groups.centre(fourier(side, ranks, n_features, rng))
        variances, axes = np.linalg.eigh(features.T @ features / len(features))
        return features @ (axes / np.sqrt(np.abs(variances) + 1e-5))

    def largest(covariances: Floats) -> Floats:
        return np.linalg.svd(covariances, compute_uv=False)[:, 0].astype(float)

    return _test(whitened(x), whitened(y.y), y.groups, largest, n_resamples, rng)


def _ranks(points: Floats, among: Floats) -> Floats:
    """Each value's rank in its column of ``among``. Equal values share the mean of their ranks."""
    tables = []
    for column in among.T:
        values, counts = np.unique(column, return_counts=True)
        tables.append((values, np.r_[np.cumsum(counts) - counts / 2, len(among)]))

    def look_up(block: Floats) -> Floats:
        columns = zip(block.T, tables, strict=True)
        return np.column_stack([ranks[values.searchsorted(c)] for c, (values, ranks) in columns])

    return by_blocks(look_up, points, points.shape[1])
