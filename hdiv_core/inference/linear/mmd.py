"""The linear-time MMD of Gretton et al. (2012), which looks at each row once."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from hdiv_core.arrays import Floats
from hdiv_core.inference.kernels import Kernel, KernelName, check_kernel
from hdiv_core.inference.linear.contrast import pool
from hdiv_core.inference.linear.importance import DESCRIBING_ROWS
from hdiv_core.inference.linear.mean_embedding import difference
from hdiv_core.inference.linear.nulls import positive_mean, standard_scores
from hdiv_core.inference.linear.search import TUNING_ROWS
from hdiv_core.inference.linear.space import Space, at_most, blocks, typical_distance
from hdiv_core.inference.result import TestResult


def terms(kernel: Kernel, x: Floats, y: Floats) -> Floats:
    """An estimate of MMD² from each two successive rows of both samples.

    Swapping one row of x with its row of y changes a term's sign, so random signs are exact.
    """
    k = kernel.paired
    return k(x[::2], x[1::2]) + k(y[::2], y[1::2]) - k(x[::2], y[1::2]) - k(y[::2], x[1::2])


@dataclass(frozen=True)
class LinearMmd:
    space: Space
    kernel: Kernel

    def __call__(
        self, x: Floats, y: Floats, *, n_resamples: int, rng: np.random.Generator
    ) -> TestResult:
        pairs = min(len(x), len(y)) // 2
        in_x, in_y = (rng.permutation(len(s))[: 2 * pairs].reshape(pairs, 2) for s in (x, y))
        estimates = np.concatenate(
            [
                terms(self.kernel, self.space(x[in_x[b].ravel()]), self.space(y[in_y[b].ravel()]))
                for b in blocks(pairs, 4 * x.shape[1])
            ]
        )
        points, contrast = pool(
            *(self.space(s[at_most(DESCRIBING_ROWS, len(s), rng)]) for s in (x, y))
        )
        return replace(
            positive_mean(estimates, n_resamples, rng),
            witness=self.space.witness(
                partial(difference, self.kernel, points, contrast), len(points)
            ),
            details={
                "mmd_squared": float(estimates.mean()),
                "widths": self.kernel.width * self.space.scale,
            },
        )


def tune(
    x: Floats,
    y: Floats,
    *,
    rng: np.random.Generator,
    kernel: KernelName = "gaussian",
    standardise: bool = True,
) -> LinearMmd:
    check_kernel(kernel)
    n = min(len(x), len(y), TUNING_ROWS) // 2 * 2
    points = np.vstack([s[rng.choice(len(s), n, replace=False)] for s in (x, y)])
    space = Space.of(points, standardise)
    points = space(points)
    median = typical_distance(points, rng)
    kernels = [Kernel(kernel, median * 2**power) for power in np.linspace(-3, 3, 13)]
    estimates = np.array([terms(k, points[:n], points[n:]) for k in kernels])
    scores = standard_scores(estimates.sum(axis=1), np.sum(estimates**2, axis=1) + 1e-8 * n)
    return LinearMmd(space, kernels[scores.argmax()])
