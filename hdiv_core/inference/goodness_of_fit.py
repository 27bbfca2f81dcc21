"""Whether a sample comes from a model. A new test is one module and one entry here."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from hdiv_core.arrays import Floats, Seed
from hdiv_core.inference.method import Method, catalogue, find
from hdiv_core.inference.preparation import split_rows, varying
from hdiv_core.inference.result import TestResult
from hdiv_core.inference.stein.scores import Score, evaluate
from hdiv_core.samples import as_points, require_same_names, unmasked

METHODS = catalogue(
    Method("fssd", "stein.fssd:tune", "Stein discrepancy at learned locations", 0.2, 50),
    Method("fssd-random", "stein.fssd:random_test", "Stein discrepancy at random locations", 0, 20),
    Method("ksd", "stein.ksd:test", "Kernel Stein discrepancy", 0, 20),
    Method("ksd-linear", "stein.ksd:linear_test", "Kernel Stein discrepancy in linear time", 0, 20),
)


def goodness_of_fit_test(
    x: ArrayLike,
    score: Score,
    *,
    method: str = "fssd",
    n_resamples: int = 999,
    rng: Seed = 0,
    **options: Any,
) -> TestResult:
    """Test whether independent observations come from a model with a smooth, positive density p.

    Parameters
    ----------
    x
        One observation per row. Fit the model to other rows than these. Rows with a masked value
        are left out.
    score
        Maps (n, d) points to the (n, d) gradients of log p, so p need not be normalised.
        ``gaussian_score`` and ``mixture_score`` make one.
    method
        - ``"fssd"``: learns where the model fails from a share of the rows (``train_fraction``,
          0.2), and tests on the rest, in linear time.
        - ``"fssd-random"``: the same at random locations, with all the rows.
        - ``"ksd"``: the kernel Stein discrepancy, in quadratic time.
        - ``"ksd-linear"``: its weaker form in linear time.
    n_resamples
        Draws from the null distribution. The smallest p-value is then 1/(n_resamples + 1).
    rng
        Seed or generator, for those draws and any random start or split.
    **options
        The method's own, such as ``kernel="cauchy"``. An unknown one raises ``TypeError``, which
        lists them all.

    Returns
    -------
    TestResult
        ``pvalue`` and ``statistic``. With ``"fssd"``, also the ``locations`` of the misfit.

    References
    ----------
    Jitkrittum, Xu, Szabó, Fukumizu and Gretton (2017), A linear-time kernel goodness-of-fit test,
    NIPS.

    Liu, Lee and Jordan (2016), A kernelized Stein discrepancy for goodness-of-fit tests, ICML.

    Examples
    --------
    >>> import numpy as np
    >>> from hdiv_core import gaussian_score, goodness_of_fit_test
    >>> skewed = np.random.default_rng(0).exponential(size=500)
    >>> goodness_of_fit_test(skewed, gaussian_score(1, 1)).pvalue < 0.01
    True
    """
    chosen, generator = find(METHODS, method), np.random.default_rng(rng)
    points = as_points(unmasked(x)[0], "x", chosen.least_rows)
    require_same_names(x, score, "the model")
    if len(constant := np.setdiff1d(np.arange(points.shape[1]), varying(points))):
        raise ValueError(
            f"Column {constant[0]} of x is constant, so no model with a density can fit it. Leave "
            "it out of the data and the model."
        )
    scores = evaluate(score, points)

    def split(fraction: float) -> tuple[tuple[Floats, Floats], tuple[Floats, Floats]]:
        training, held_out = map(np.sort, split_rows(len(points), fraction, generator))
        return (points[training], scores[training]), (points[held_out], scores[held_out])

    return chosen.run(points, scores, split, n_resamples, generator, options)
