"""The permutation test of MMD with one kernel (Gretton et al., JMLR 2012)."""

from collections.abc import Callable
from typing import Any

import numpy as np

from hdiv_core.arrays import Floats
from hdiv_core.inference.kernels import Kernel, KernelName, median_distance
from hdiv_core.inference.mmd.scaling import scaler
from hdiv_core.inference.mmd.statistic import TOLERANCE, permuted_mmd, witness
from hdiv_core.inference.permutation import resampled
from hdiv_core.inference.result import TestResult


def test(
    x: Floats,
    y: Floats,
    *,
    n_resamples: int,
    rng: np.random.Generator,
    kernel: KernelName = "gaussian",
    width: float | None = None,
    standardise: bool = True,
) -> TestResult:
    """Unbiased MMD². The width is the median distance between pooled rows, unless given.

    It is in pooled standard deviations, or with ``standardise=False`` in the data's units.
    """
    pooled = np.vstack([x, y])
    scaled = scaler(pooled, standardise)
    if width is None:
        width = median_distance(scaled(pooled), rng)
    details = {"kernel": kernel, "width": width}
    return kernel_test(
        scaled, Kernel(kernel, width), details, x, y, n_resamples=n_resamples, rng=rng
    )


def kernel_test(
    features: Callable[[Floats], Floats],
    kernel: Callable[[Floats, Floats], Floats],
    details: dict[str, Any],
    x: Floats,
    y: Floats,
    *,
    n_resamples: int,
    rng: np.random.Generator,
) -> TestResult:
    """The test with a kernel on features of the rows. Neither may depend on these rows' labels."""
    pooled, n_x = features(np.vstack([x, y])), len(x)
    mmd, _ = permuted_mmd(pooled, n_x, lambda a, b: [kernel(a, b)], n_resamples, rng)
    return resampled(
        mmd[0],
        tolerance=TOLERANCE,
        witness=lambda points: witness(pooled, n_x, kernel, features(points)),
        details=details,
    )
