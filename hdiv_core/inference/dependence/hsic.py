"""The Hilbert-Schmidt independence criterion in full: tr(KHLH)/n², by permutation."""

import numpy as np

from hdiv_core.arrays import Floats
from hdiv_core.inference.dependence.features import shuffled_statistics, squared_norm
from hdiv_core.inference.dependence.groups import Grouped, Groups
from hdiv_core.inference.dependence.sides import Side, joint_witness
from hdiv_core.inference.kernels import Kernel, KernelName
from hdiv_core.inference.linear.space import blocks, by_blocks
from hdiv_core.inference.permutation import resampled
from hdiv_core.inference.result import TestResult

#: The most numbers of a Gram matrix, or of its factor, that are kept in memory.
KEPT = 2**25


def test(
    x: Floats,
    y: Grouped,
    *,
    n_resamples: int,
    rng: np.random.Generator,
    kernel: KernelName = "gaussian",
    standardise: bool = True,
) -> TestResult:
    first, second = (Side.by_median(points, kernel, standardise, rng) for points in (x, y.y))
    u, v, groups = first.space(x), second.space(y.y), y.groups
    a, b = factor(first.kernel, u), factor(second.kernel, v)
    if a is None or b is None:
        statistics = by_row_blocks(first.kernel, u, second.kernel, v, groups, n_resamples, rng)
    else:
        a, b = groups.centre(a), groups.centre(b)
        statistics = shuffled_statistics(a, b, groups, squared_norm, n_resamples, rng)
    return resampled(
        statistics,
        witness=joint_witness((first, second), x, y.y, groups, rng),
        details={"widths": np.r_[first.widths, second.widths]},
    )


def factor(kernel: Kernel, points: Floats) -> Floats | None:
    """F for which FFᵀ is the Gram matrix to nine digits, if it is narrow enough to save time.

    With few columns of data it is, and a permutation then takes linear time.
    """
    n = len(points)
    left = kernel.paired(points, points)
    tolerance = 1e-9 * left.max()
    rows = np.empty((min(n, int(8 * np.sqrt(n)), KEPT // n), n))
    for rank in range(len(rows)):
        pivot = left.argmax()
        column = kernel.paired(points, np.broadcast_to(points[pivot], points.shape))
        rows[rank] = (column - rows[:rank, pivot] @ rows[:rank]) / np.sqrt(left[pivot])
        left -= rows[rank] ** 2
        if left.max() <= tolerance:
            return rows[: rank + 1].T.copy()
    return None


def by_row_blocks(
    first: Kernel,
    x: Floats,
    second: Kernel,
    y: Floats,
    groups: Groups,
    n_resamples: int,
    rng: np.random.Generator,
) -> Floats:
    """The statistic of the true order and of each shuffle, from a few rows of K at a time."""
    n = len(x)
    group_means = by_blocks(lambda block: groups.means(first(x, block)).T, x, n).T
    gram = by_blocks(lambda block: second(block, y), y, n) if n * n <= KEPT else None
    statistics = []
    for batch in blocks(n_resamples + 1, n // 32):
        orders = groups.shuffle(rng, batch.stop - batch.start)
        if not batch.start:
            orders[0] = np.arange(n)
        sums = np.zeros(len(orders))
        for rows in blocks(n, 8 * n):
            centred = groups.centre(
                (first(x[rows], x) - group_means[groups.codes[rows]]).T
            ).T.copy()
            for index, order in enumerate(orders):
                part = second(y[order[rows]], y) if gram is None else gram[order[rows]]
                sums[index] += np.vdot(centred, part.take(order, axis=1))
        statistics.append(sums / n**2)
    return np.concatenate(statistics)
