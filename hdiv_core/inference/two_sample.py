"""Whether two samples come from one distribution. A new test is one module and one entry here."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from hdiv_core.arrays import Floats, Seed
from hdiv_core.inference.method import Method, catalogue, find
from hdiv_core.inference.preparation import split_rows
from hdiv_core.inference.result import TestResult
from hdiv_core.samples import two_samples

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
        One observation per row, with the same columns. The numbers of rows may differ. Rows with
        a masked value are left out, and any other missing value raises ``ValueError``.
    method
        The test, with its options in brackets. Those marked * tune on a share of the rows
        (``train_fraction``, 0.5) and test on the rest. Those marked † need PyTorch.

        - ``"hdiv"`` (``phi``, ``loss``, ``progress``): H-divergences of many density models,
          fused. It suits any table and needs no tuning. With ``loss``, the H-divergence of that
          loss alone. ``progress(done, total)`` is called as it works.
        - ``"hdiv-gmm"`` (``phi``, ``components``, ``steps``): Gaussian mixtures, for clusters.
        - ``"hdiv-kde"`` (``phi``, ``bandwidth``, ``centres``): kernel densities, for fine
          structure in few columns.
        - ``"hdiv-angular"`` (``phi``): for up to 30 angles in radians.
        - ``"hdiv-vae"`` † (``phi``, ``hidden``, ``steps``, ``learning_rate``): for images.
        - ``"hdiv-refit"`` * (``family``, ``components``, ``phi``): the paper's slow procedure.
        - ``"mmd"`` (``kernel``, ``width``), ``"mmd-fuse"`` and ``"mmd-o"`` *: the maximum mean
          discrepancy with one kernel, many, or a tuned one. All take ``standardise``.
        - ``"mmd-d"``, ``"c2st-s"`` and ``"c2st-l"`` *† (``hidden``, ``steps``,
          ``learning_rate``, ``standardise``): a deep kernel, and classifiers.
        - ``"me"``, ``"me-grid"``, ``"scf"`` and ``"mmd-linear"`` *: in linear time, for millions
          of rows. ``"me"`` also finds where the samples differ.
    n_resamples
        Permutations. The smallest possible p-value is 1/(n_resamples + 1).
    rng
        Seed or generator, for the permutations and any random start or split.
    **options
        The method's own. An unknown one raises ``TypeError``, which lists them all. ``phi`` is as
        in ``h_divergence``, and a ``bandwidth`` or ``width`` is in pooled standard deviations.

    Returns
    -------
    TestResult
        ``pvalue``, ``statistic``, and for most methods a ``witness`` function that is positive
        where x is denser than y.

    References
    ----------
    Zhao, Sinha, He, Perreault, Song and Ermon (2022), Comparing distributions by measuring
    differences that affect decision making, ICLR.

    Gretton, Borgwardt, Rasch, Schölkopf and Smola (2012), A kernel two-sample test, JMLR 13.

    Jitkrittum, Szabó, Chwialkowski and Gretton (2016), Interpretable distribution features with
    maximum testing power, NIPS.

    Examples
    --------
    >>> import numpy as np
    >>> from hdiv_core import two_sample_test
    >>> rng = np.random.default_rng(0)
    >>> x, y = rng.normal(0, 1, (200, 2)), rng.normal(0, 1.5, (150, 2))
    >>> result = two_sample_test(x, y, n_resamples=199)
    >>> result.pvalue
    0.005
    >>> result.witness([[0, 0], [3, 3]]) > 0  # x is denser at the centre
    array([ True, False])
    """
    chosen, generator = find(METHODS, method), np.random.default_rng(rng)
    first, second = two_samples(x, y, chosen.least_rows)

    def split(fraction: float) -> tuple[tuple[Floats, Floats], tuple[Floats, Floats]]:
        (a, b), (c, d) = (split_rows(len(s), fraction, generator) for s in (first, second))
        return (first[a], second[c]), (first[b], second[d])

    return chosen.run(first, second, split, n_resamples, generator, options)
