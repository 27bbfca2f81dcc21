"""Whether two samples come from one distribution. A new test is one module and one entry here."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from hdiv_core.arrays import Floats, Seed
from hdiv_core.inference.method import Method, catalogue, find
from hdiv_core.inference.result import TestResult
from hdiv_core.inference.samples import as_points, split_rows

METHODS = catalogue(
    Method("hdiv", "hdiv.fused:test", "H-divergence of many density models, without tuning"),
    Method("hdiv-kde", "hdiv.kde:test", "H-divergence of kernel density estimates"),
    Method("hdiv-gmm", "hdiv.mixture:test", "H-divergence of Gaussian mixtures"),
    Method("hdiv-angular", "hdiv.angular:test", "H-divergence for angles in radians"),
    Method(
        "hdiv-vae",
        "neural.vae:test",
        "H-divergence of a variational autoencoder",
        least_rows=10,
        needs_torch=True,
    ),
    Method(
        "hdiv-refit",
        "hdiv.refit:tune",
        "H-divergence as in the paper: tuned, then refitted for every permutation",
        0.5,
        20,
    ),
    Method("mmd", "mmd.quadratic:test", "Maximum mean discrepancy, with the median width"),
    Method("mmd-o", "mmd.optimised:tune", "MMD with a tuned width", 0.5, 8),
    Method("mmd-d", "neural.deep_kernel:tune", "MMD with a learned deep kernel", 0.5, 10, True),
    Method("mmd-fuse", "mmd.fuse:test", "MMD of many kernels, without tuning"),
    Method("mmd-linear", "linear.mmd:tune", "MMD in linear time", 0.5, 16),
    Method(
        "c2st-s",
        "neural.classifier:tune",
        "A classifier's predicted labels",
        0.5,
        10,
        True,
        {"output": "label"},
    ),
    Method(
        "c2st-l",
        "neural.classifier:tune",
        "A classifier's predicted probabilities",
        0.5,
        10,
        True,
        {"output": "probability"},
    ),
    Method(
        "me",
        "linear.mean_embedding:tune",
        "Mean embeddings at learned locations",
        0.5,
        10,
        preset={"optimise": True},
    ),
    Method(
        "me-grid",
        "linear.mean_embedding:tune",
        "Mean embeddings at random locations",
        0.5,
        10,
        preset={"optimise": False},
    ),
    Method("scf", "linear.characteristic:tune", "Smoothed characteristic functions", 0.5, 10),
)


def two_sample_test(
    x: ArrayLike,
    y: ArrayLike,
    *,
    method: str = "hdiv",
    n_resamples: int = 999,
    rng: Seed = 0,
    **options: Any,
) -> TestResult:
    """Test whether two samples of independent observations come from the same distribution.

    Parameters
    ----------
    x, y
        One observation per row, with the same columns. The numbers of rows may differ.
    method
        ``"hdiv"`` needs no tuning. The manual's page on tests lists the others.
    n_resamples
        Permutations. The smallest possible p-value is 1/(n_resamples + 1).
    rng
        Seed or generator, for the permutations and any random start or split.
    **options
        The method's own, such as ``components`` for ``"hdiv-gmm"``.
    """
    chosen, generator = find(METHODS, method), np.random.default_rng(rng)
    first, second = as_points(x, "x", chosen.least_rows), as_points(y, "y", chosen.least_rows)
    if first.shape[1] != second.shape[1]:
        raise ValueError(
            f"x and y must have the same columns, but x has {first.shape[1]} and y has "
            f"{second.shape[1]}."
        )
    _check_names(x, y)

    def split(fraction: float) -> tuple[tuple[Floats, Floats], tuple[Floats, Floats]]:
        (a, b), (c, d) = (split_rows(len(s), fraction, generator) for s in (first, second))
        return (first[a], second[c]), (first[b], second[d])

    return chosen.run(first, second, split, n_resamples, generator, options)


def _check_names(x: object, y: object) -> None:
    """Data frames must name their columns alike, or temperature could be compared with rain."""
    if hasattr(x, "columns") and hasattr(y, "columns") and list(x.columns) != list(y.columns):
        raise ValueError(
            "x and y must have the same columns in the same order, but x has "
            f"{list(x.columns)} and y has {list(y.columns)}."
        )
