"""The unbiased MMD² of many labellings and kernels at once, in bounded memory."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np

from hdiv_core.arrays import Floats
from hdiv_core.inference.permutation import labellings

#: Maps two sets of rows to a new Gram matrix for each of several kernels.
Grams = Callable[[Floats, Floats], Iterable[Floats]]

#: Statistics this close, relative to the largest, are tied: the products are in single precision.
TOLERANCE = 1e-5
TILE = 256


def tiles(n: int) -> Iterator[tuple[slice, slice]]:
    """The square blocks on and above the diagonal of an n × n matrix."""
    for top in range(0, n, TILE):
        for left in range(top, n, TILE):
            yield slice(top, top + TILE), slice(left, left + TILE)


def permuted_mmd(
    pooled: Floats, n_x: int, grams: Grams, n_resamples: int, rng: np.random.Generator
) -> tuple[Floats, Floats]:
    """MMD² by kernel and labelling, the true labelling first, and each kernel's Σ_{i≠j} K_ij².

    The first ``n_x`` rows of ``pooled`` are x. With c the centred 0/1 labels, MMD² is a linear
    function of cᵀKc, cᵀK1 and 1ᵀK1, so a block of K serves all labellings in one product.
    """
    n, n_y = len(pooled), len(pooled) - n_x
    in_x = labellings(n_x, n_y, n_resamples, rng)
    order = rng.permutation(n)  # so that rounding treats the true labelling like any other
    pooled, in_x = pooled[order], in_x.T[order]
    # MMD² ignores a constant added to the kernel. Taking the mean away keeps the digits that count.
    levels = [gram.mean() for gram in grams(pooled[:TILE], pooled[:TILE])]
    quadratic = np.zeros((len(levels), n_resamples + 1))
    row_sums, squares = np.zeros((len(levels), n)), np.zeros(len(levels))
    for rows, columns in tiles(n):
        left, right = (in_x[part] - np.float32(n_x / n) for part in (rows, columns))
        copies = 1 if rows == columns else 2
        for k, gram in enumerate(grams(pooled[rows], pooled[columns])):
            block = (gram - levels[k]).astype(np.float32, copy=False)
            if rows == columns:
                np.fill_diagonal(gram, 0)
                np.fill_diagonal(block, 0)
            else:
                row_sums[k, columns] += np.ones(len(left), np.float32) @ block
            row_sums[k, rows] += block @ np.ones(len(right), np.float32)
            squares[k] += copies * np.vdot(gram, gram)
            quadratic[k] += copies * np.einsum("ib,ib->b", left, block @ right)

    total = row_sums.sum(axis=1, keepdims=True)
    from_x = sum(row_sums[:, i : i + TILE] @ in_x[i : i + TILE] for i in range(0, n, TILE))
    within_x = quadratic + 2 * n_x / n * from_x - (n_x / n) ** 2 * total
    within_y, across = total - 2 * from_x + within_x, from_x - within_x
    mmd = within_x / (n_x * (n_x - 1)) + within_y / (n_y * (n_y - 1)) - 2 * across / (n_x * n_y)
    return mmd, squares


def witness(
    pooled: Floats, n_x: int, kernel: Callable[[Floats, Floats], Floats], points: Floats
) -> Floats:
    """The mean kernel between each point and x, less that between the point and y."""
    weights = np.where(np.arange(len(pooled)) < n_x, 1 / n_x, -1 / (len(pooled) - n_x))
    blocks = (points[i : i + TILE] for i in range(0, len(points), TILE))
    return np.concatenate([kernel(block, pooled) @ weights for block in blocks])
