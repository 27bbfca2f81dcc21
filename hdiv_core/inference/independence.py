"""Whether two paired samples are independent. A new test is one module and one entry here."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from hdiv_core.arrays import Floats, Seed
from hdiv_core.inference.dependence.groups import Grouped, Groups
from hdiv_core.inference.method import Method, catalogue, find
from hdiv_core.inference.result import TestResult
from hdiv_core.inference.samples import as_points

METHODS = catalogue(
    Method("nfsic", "dependence.nfsic:tune", "Kernel covariance at learned locations", 0.5, 10),
    Method("nfsic-median", "dependence.nfsic:median_test", "Kernel covariance at random locations"),
    Method("hsic", "dependence.hsic:test", "Hilbert-Schmidt independence criterion"),
    Method(
        "hsic-nystrom",
        "dependence.features:approximate_hsic",
        "HSIC in linear time, from a few rows",
        preset={"landmarks": True},
    ),
    Method(
        "hsic-rff",
        "dependence.features:approximate_hsic",
        "HSIC in linear time, from random Fourier features",
        preset={"landmarks": False},
    ),
    Method("rdc", "dependence.features:rdc", "Randomised dependence coefficient", least_rows=20),
    Method(
        "hdiv",
        "dependence.divergence:test",
        "H-divergence between the joint distribution and the product of its marginals",
    ),
)


def independence_test(
    x: ArrayLike,
    y: ArrayLike,
    *,
    method: str = "nfsic",
    groups: ArrayLike | None = None,
    n_resamples: int = 999,
    rng: Seed = 0,
    **options: Any,
) -> TestResult:
    """Test whether x and y are independent, from independent observations of the pair.

    Parameters
    ----------
    x, y
        One observation per row: row i of x belongs with row i of y. The columns may differ.
    method
        ``"nfsic"`` also says where they depend on each other. The manual lists the others.
    groups
        A label for each row, such as its country. The test then asks whether x and y are
        independent within every group, so differences between groups count for nothing.
    n_resamples
        Permutations. The smallest p-value that they can give is 1/(n_resamples + 1).
    rng
        Seed or generator, for the permutations and any random start or split.
    **options
        The method's own, such as ``kernel="cauchy"``.
    """
    chosen, generator = find(METHODS, method), np.random.default_rng(rng)
    first, second = as_points(x, "x", chosen.least_rows), as_points(y, "y", chosen.least_rows)
    if len(first) != len(second):
        raise ValueError(
            f"x and y must be paired row by row, but x has {len(first)} rows and y has "
            f"{len(second)}."
        )
    grouping = Groups.of(groups, len(first))

    def split(fraction: float) -> tuple[tuple[Floats, Grouped], tuple[Floats, Grouped]]:
        training, held_out = (
            (first[rows], Grouped(second[rows], grouping[rows]))
            for rows in grouping.split(fraction, generator)
        )
        return training, held_out

    return chosen.run(first, Grouped(second, grouping), split, n_resamples, generator, options)
