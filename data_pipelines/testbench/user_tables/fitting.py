"""Whether a Gaussian mixture fits, when the mixture itself had to be fitted.

The library's tests take the model as known. Fitted to other rows, its errors raise false alarms;
fitted to the same rows, it hides real ones. So the fit and the test are both repeated on samples
drawn from the fitted model, and those repeats are the null distribution: a parametric bootstrap.
"""

import warnings
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.mixture import GaussianMixture

from data_pipelines import limits
from data_pipelines.errors import UserError
from data_pipelines.progress import Progress
from data_pipelines.testbench.user_tables.questions import Request
from hdiv_core import TestResult, goodness_of_fit_test, mixture_score
from hdiv_core.arrays import Floats
from hdiv_core.inference.permutation import resampled
from hdiv_core.inference.preparation import centre_and_scale

#: Resamples inside each test. They only put statistics with different kernels on one scale.
_INNER_RESAMPLES = 49
_MODEL_ROWS = 20_000


@dataclass(frozen=True)
class _Model:
    """A mixture that is fitted to standardised columns, with methods in the data's units."""

    mixture: GaussianMixture
    centre: Floats
    scale: Floats

    @classmethod
    def of(cls, points: Floats, components: int, rng: np.random.Generator) -> "_Model":
        centre, scale = centre_and_scale(points)
        start = "kmeans" if components > 1 else "random_from_data"
        mixture = GaussianMixture(components, init_params=start, random_state=rng.integers(2**31))
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            return cls(mixture.fit((points - centre) / scale), centre, scale)

    def score(self) -> Callable[[Floats], Floats]:
        standard = mixture_score(self.mixture)
        return lambda points: standard((points - self.centre) / self.scale) / self.scale

    def draw(self, rows: int, rng: np.random.Generator) -> Floats:
        self.mixture.random_state = rng.integers(2**31)
        return rng.permutation(self.mixture.sample(rows)[0]) * self.scale + self.centre


def fit_test(
    x: Floats, reference: Floats | None, asked: Request, progress: Progress
) -> tuple[TestResult, Floats]:
    """The result for a model of ``reference``, or else of ``x``, and rows drawn from that model."""
    rng = np.random.default_rng(asked.seed)
    _check(x if reference is None else reference, asked.components)

    def once(x: Floats, reference: Floats | None) -> tuple[float, TestResult, _Model]:
        model = _Model.of(x if reference is None else reference, asked.components, rng)
        found = goodness_of_fit_test(
            x, model.score(), method=asked.method, n_resamples=_INNER_RESAMPLES, rng=rng
        )
        if (null := found.null_distribution) is None:
            return found.statistic, found, model
        return (found.statistic - null.mean()) / (null.std() or 1), found, model

    statistic, found, model = once(x, reference)
    statistics = [statistic]
    for done in range(asked.resamples):
        limits.checkpoint()
        progress(done, asked.resamples, "Testing samples drawn from the model")
        other = None if reference is None else model.draw(len(reference), rng)
        statistics.append(once(model.draw(len(x), rng), other)[0])
    result = resampled(
        np.array(statistics),
        method=asked.method,
        locations=found.locations,
        witness=found.witness,
        importance=found.importance,
    )
    return result, model.draw(_MODEL_ROWS, rng)


def _check(points: Floats, components: int) -> None:
    rows, columns = points.shape
    if rows < (least := 5 * components * (columns + 1)):
        raise UserError(
            f"A model of these columns needs at least {least} rows to be fitted to, and there are "
            f"{rows}. Choose fewer columns or fewer components."
        )
    if np.linalg.eigvalsh(np.atleast_2d(np.corrcoef(points.T)))[0] < 1e-5:
        raise UserError(
            "One column follows from the others, as a total does from its parts, so no such model "
            "can fit them all. Leave that column out."
        )
