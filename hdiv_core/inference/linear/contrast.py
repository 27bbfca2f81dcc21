"""Whether a few features have the same mean in two samples: the core of ME and SCF."""

from dataclasses import dataclass

import numpy as np

from hdiv_core.arrays import Floats, Integers
from hdiv_core.inference.linear import nulls
from hdiv_core.inference.linear.search import forward_selection
from hdiv_core.inference.linear.space import at_most, blocks
from hdiv_core.inference.permutation import resampled
from hdiv_core.inference.result import TestResult

#: Tuning adds this share of each feature's variance, and this amount, to the covariance.
RIDGE, FLOOR = 0.01, 1e-6


@dataclass(frozen=True)
class Contrast:
    """The difference between the first ``n_x`` rows of a pooled sample and the ``n_y`` others."""

    n_x: int
    n_y: int

    @property
    def weights(self) -> Floats:
        """Row weights of unit length that give a multiple of x's mean minus y's mean."""
        weights = np.repeat([1 / self.n_x, -1 / self.n_y], [self.n_x, self.n_y])
        return weights / np.sqrt(1 / self.n_x + 1 / self.n_y)

    def subset(self, count: int, rng: np.random.Generator) -> tuple[Integers, "Contrast"]:
        """At most ``count`` rows of each sample, and their contrast."""
        x, y = at_most(count, self.n_x, rng), at_most(count, self.n_y, rng)
        return np.r_[x, self.n_x + y], Contrast(len(x), len(y))

    def direction(self, features: Floats) -> Floats:
        """The combination of the features that best separates the samples."""
        centred = features - features.mean(axis=0)
        covariance = centred.T @ centred / len(centred)
        covariance += np.diag(RIDGE * np.diag(covariance) + FLOOR)
        return np.linalg.solve(covariance, self.weights @ centred)

    def criterion(self, features: Floats) -> tuple[float, Floats]:
        """The regularised statistic, and its gradient by the features."""
        direction, weights = self.direction(features), self.weights
        centred = features - features.mean(axis=0)
        combined = centred @ direction
        residuals = (weights - combined / len(centred))[:, None]
        gradient = 2 * direction * (residuals - centred * (RIDGE / len(centred) * direction))
        return float(weights @ combined), gradient

    def select(self, features: Floats, count: int) -> tuple[Integers, float]:
        """The features that together do best, and their criterion."""
        centred, n = features - features.mean(axis=0), len(features)
        return forward_selection(
            self.weights.astype(features.dtype) @ centred,
            (1 + RIDGE) * np.einsum("ij,ij->j", centred, centred) / n + FLOOR,
            lambda column: centred[:, column] @ centred / n,
            count,
        )

    def test(self, features: Floats, n_resamples: int, rng: np.random.Generator) -> TestResult:
        """Hotelling's statistic with the pooled covariance, which no relabelling changes."""
        centred, weights = features - features[0], self.weights  # a constant becomes exactly 0
        centred -= centred.mean(axis=0)
        n = len(centred)
        covariance = centred.T @ centred / (n - 1)
        white = centred @ nulls.whitening(covariance)
        statistic, degrees = np.sum((weights @ white) ** 2), white.shape[1]
        details = {"z": nulls.standard_scores(weights @ centred, np.diag(covariance))}
        if nulls.near_normal(nulls.fourth_moment(white), np.ones(degrees), min(self.n_x, self.n_y)):
            return nulls.chi_squared(statistic, degrees, details=details)
        statistics = np.full(n_resamples + 1, statistic)
        for batch in blocks(n_resamples, n):
            shuffled = rng.permuted(np.tile(weights, (batch.stop - batch.start, 1)), axis=1)
            statistics[1:][batch] = np.sum((shuffled @ white) ** 2, axis=1)
        return resampled(statistics, details=details)


def pool(x: Floats, y: Floats) -> tuple[Floats, Contrast]:
    return np.vstack([x, y]), Contrast(len(x), len(y))
