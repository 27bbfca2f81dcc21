"""Whether two paired samples are independent. A new test is one module and one entry here."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from hdiv_core.arrays import Floats, Seed
from hdiv_core.inference.dependence.groups import Grouped, Groups
from hdiv_core.inference.method import Method, catalogue, find
from hdiv_core.inference.result import TestResult
from hdiv_core.samples import as_points, unmasked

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
        One observation per row: row i of x belongs with row i of y, whatever their index. The
        columns may differ. A pair with a masked value is left out.
    method
        - ``"nfsic"``: learns where they depend on each other from a share of the rows
          (``train_fraction``, 0.5), and tests on the rest, in linear time.
        - ``"nfsic-median"``: the same at random locations, with all the rows.
        - ``"hsic"``: the Hilbert-Schmidt independence criterion, in quadratic time.
        - ``"hsic-nystrom"`` and ``"hsic-rff"``: its approximations in linear time.
        - ``"rdc"``: the randomised dependence coefficient.
        - ``"hdiv"``: the H-divergence between the joint distribution and its marginals' product.
    groups
        A label for each row, such as its country. The test then asks whether x and y are
        independent within every group, so differences between groups count for nothing.
    n_resamples
        Permutations. The smallest p-value that they can give is 1/(n_resamples + 1).
    rng
        Seed or generator, for the permutations and any random start or split.
    **options
        The method's own, such as ``kernel="cauchy"``. An unknown one raises ``TypeError``, which
        lists them all.

    Returns
    -------
    TestResult
        ``pvalue`` and ``statistic``. With ``"nfsic"``, also the ``locations`` of the dependence.

    References
    ----------
    Jitkrittum, Szabó and Gretton (2017), An adaptive test of independence with analytic kernel
    embeddings, ICML.

    Gretton, Fukumizu, Teo, Song, Schölkopf and Smola (2007), A kernel statistical test of
    independence, NIPS.

    Examples
    --------
    A dependence without correlation:

    >>> import numpy as np
    >>> from hdiv_core import independence_test
    >>> x, noise = np.random.default_rng(0).normal(size=(2, 300))
    >>> independence_test(x, x**2 + noise / 2).pvalue < 0.01
    True
    """
    chosen, generator = find(METHODS, method), np.random.default_rng(rng)
    x, y, groups = unmasked(x, y, groups)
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
