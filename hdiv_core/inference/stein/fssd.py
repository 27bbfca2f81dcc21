"""The finite set Stein discrepancy of Jitkrittum et al. (2017)."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from hdiv_core.arrays import Floats
from hdiv_core.inference.kernels import SMOOTH, Kernel, KernelName, check_kernel
from hdiv_core.inference.linear import nulls, search
from hdiv_core.inference.linear.importance import shares
from hdiv_core.inference.linear.space import Space, at_most, blocks, typical_distance
from hdiv_core.inference.permutation import resampled
from hdiv_core.inference.result import TestResult
from hdiv_core.inference.stein import surface

#: The criterion levels off as the evidence grows. This lets it still outweigh the search's pull.
GAIN = 10.0


@dataclass(frozen=True)
class Fssd:
    space: Space
    kernel: Kernel
    locations: Floats

    def __call__(
        self, x: Floats, y: Floats, *, n_resamples: int, rng: np.random.Generator
    ) -> TestResult:
        """``y`` holds the model's score at each row of x."""
        n, size = len(x), self.locations.size
        sums, squares, fourth = np.zeros(size), np.zeros(size), 0.0
        products = np.zeros((size, size)) if n > max(10 * size, nulls.LEAST_TERMS) else None
        for block in self._features(x, y, size):
            sums += block.sum(axis=0)
            squares += np.einsum("ij,ij->j", block, block)
            fourth += nulls.fourth_moment(block) * len(block) / n
            if products is not None:
                products += block.T @ block / n
        variances = np.zeros(1) if products is None else nulls.principal_variances(products)
        if nulls.near_normal(fourth, variances, n):
            draws = np.concatenate(
                [
                    n * rng.standard_normal((batch.stop - batch.start, size)) ** 2 @ variances
                    for batch in blocks(n_resamples, size)
                ]
            )
        else:
            flipped = np.zeros((n_resamples, size))
            for block in self._features(x, y, max(size, n_resamples)):
                flipped += nulls.random_signs(n_resamples, len(block), rng) @ block
            draws = np.sum(flipped**2, axis=1)
        witness = surface.witness(self.space, self.kernel, x, y, rng)
        locations = self.space.restore(self.locations)
        return resampled(
            (np.r_[sums @ sums, draws] - squares.sum()) / (n - 1),
            locations=locations[np.argsort(-witness(locations), kind="stable")],
            witness=witness,
            importance=shares((sums**2 - squares).reshape(self.locations.shape).sum(axis=0)),
            details={"widths": self.kernel.width * self.space.scale},
        )

    def _features(self, x: Floats, scores: Floats, cost: int) -> Iterator[Floats]:
        for rows in blocks(len(x), cost):
            points, scaled = self.space(x[rows]), surface.scaled_scores(self.space, scores[rows])
            block = surface.features(self.kernel, points, scaled, self.locations)
            yield block.reshape(len(block), -1) / np.sqrt(self.locations.size)


def criterion(
    name: KernelName, points: Floats, scores: Floats, floor: float, parameters: Floats
) -> tuple[float, Floats]:
    """A multiple of FSSD² over its standard error, and the gradient of that."""
    n, kernel = len(points), Kernel(name, np.exp(parameters[-1]))
    locations = parameters[:-1].reshape(-1, points.shape[1])
    stein = surface.features(kernel, points, scores, locations)
    mean = stein.mean(axis=0)
    along = np.tensordot(stein, mean)
    along -= along.mean()
    discrepancy = (n * np.vdot(mean, mean) - np.vdot(stein, stein) / n) / (n - 1)
    variance = 4 * np.mean(along**2) + floor * len(locations) ** 2
    by_discrepancy = 2 * (mean - stein / n) / (n - 1)
    by_variance = 8 / n * (along[:, None, None] * mean + np.tensordot(along, stein, 1) / n)
    factor = np.sqrt(n / variance) * GAIN
    by_feature = factor * (by_discrepancy - discrepancy / (2 * variance) * by_variance)

    gaps = points[:, None] - locations
    squares = np.einsum("ijk,ijk->ij", gaps, gaps)
    values = kernel.profile(squares)
    slopes = kernel.slope(values)
    by_slope = 2 * np.einsum("ijk,ijk->ij", by_feature, gaps)
    by_square = np.einsum("ijk,ik->ij", by_feature, scores) * slopes
    by_square += by_slope * kernel.curvature(values)
    by_location = -2 * (
        np.einsum("ij,ijk->jk", by_square, gaps) + np.einsum("ij,ijk->jk", slopes, by_feature)
    )
    by_width = -2 * (np.vdot(by_square, squares) + np.vdot(by_slope, slopes))
    return float(factor * discrepancy), np.r_[by_location.ravel(), by_width]


def tune(
    x: Floats,
    y: Floats,
    *,
    rng: np.random.Generator,
    kernel: KernelName = "gaussian",
    n_locations: int = 5,
    standardise: bool = True,
) -> Fssd:
    _check(kernel, n_locations)
    count = min(search.TUNING_ROWS, max(200, 500_000 // (n_locations * x.shape[1])))
    rows = at_most(count, len(x), rng)
    space = Space.of(x[rows], standardise)
    points, scores = space(x[rows]), surface.scaled_scores(space, y[rows])
    median = typical_distance(points, rng)

    draws = search.gaussian_draws(points, 100, rng) * rng.uniform(0, 1.5, (100, 1))
    candidates = np.clip(draws, points.min(axis=0), points.max(axis=0))
    few = at_most(search.SCREENING_ROWS, len(points), rng)
    starts = []
    for width in (median * 2.0**power for power in (-2, -1.5, -1, -0.5, 0, 0.5)):
        floor = surface.variance_floor(Kernel(kernel, width), points)
        power = surface.surface(Kernel(kernel, width), points[few], scores[few], floor, candidates)
        best = candidates[np.argsort(-power)[:n_locations]]
        starts.append((partial(criterion, kernel, points, scores, floor), search.pack(best, width)))
    objective, start = max(starts, key=lambda start: start[0](start[1])[0])
    found = search.climb(objective, start, *search.limits(points, n_locations, np.exp(start[-1])))
    return Fssd(space, Kernel(kernel, np.exp(found[-1])), found[:-1].reshape(n_locations, -1))


def random_test(
    x: Floats,
    y: Floats,
    *,
    n_resamples: int,
    rng: np.random.Generator,
    kernel: KernelName = "gaussian",
    n_locations: int = 5,
    standardise: bool = True,
) -> TestResult:
    _check(kernel, n_locations)
    few = x[at_most(search.TUNING_ROWS, len(x), rng)]
    space = Space.of(few, standardise)
    points = space(few)
    locations = search.gaussian_draws(points, n_locations, rng)
    test = Fssd(space, Kernel(kernel, typical_distance(points, rng)), locations)
    return test(x, y, n_resamples=n_resamples, rng=rng)


def _check(kernel: KernelName, n_locations: int) -> None:
    check_kernel(kernel, SMOOTH)
    search.check_count(n_locations, "n_locations", 50)
