"""The ME test of Jitkrittum et al. (2016): two samples' kernel means at a few locations."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from hdiv_core.arrays import Floats
from hdiv_core.inference.kernels import (
    SMOOTH,
    Kernel,
    KernelName,
    check_kernel,
    squared_distances,
)
from hdiv_core.inference.linear import search
from hdiv_core.inference.linear.columns import Start, best_start, marginal_evidence, widen
from hdiv_core.inference.linear.contrast import Contrast, pool
from hdiv_core.inference.linear.importance import DESCRIBING_ROWS, shares, shuffle_losses
from hdiv_core.inference.linear.space import Space, by_blocks, typical_distance
from hdiv_core.inference.result import TestResult


@dataclass(frozen=True)
class MeanEmbedding:
    space: Space
    kernel: Kernel
    locations: Floats

    def __call__(
        self, x: Floats, y: Floats, *, n_resamples: int, rng: np.random.Generator
    ) -> TestResult:
        points, contrast = pool(x, y)
        features = by_blocks(
            lambda block: self.kernel(self.space(block), self.locations), points, points.shape[1]
        )
        result = contrast.test(features, n_resamples, rng)
        order = np.argsort(-np.abs(result.details["z"]), kind="stable")
        rows, contrast = contrast.subset(DESCRIBING_ROWS, rng)
        points = self.space(points[rows])
        return replace(
            result,
            locations=self.space.restore(self.locations[order]),
            witness=self.space.witness(
                partial(difference, self.kernel, points, contrast), len(rows)
            ),
            importance=self._importance(points, contrast, rng),
            details={
                "z": result.details["z"][order],
                "widths": self.kernel.width * self.space.scale,
            },
        )

    def _importance(self, points: Floats, contrast: Contrast, rng: np.random.Generator) -> Floats:
        squares, weights = squared_distances(points, self.locations), contrast.weights
        direction = contrast.direction(self.kernel.profile(squares))
        losses = shuffle_losses(
            lambda column: (points[:, column, None] - self.locations[:, column]) ** 2,
            squares,
            lambda total: float(weights @ self.kernel.profile(np.abs(total)) @ direction),
            points.shape[1],
            rng.permutation(len(points)),
        )
        return shares(losses)


def difference(kernel: Kernel, points: Floats, contrast: Contrast, at: Floats) -> Floats:
    """The kernel mean of x minus that of y."""
    values = kernel(at, points)
    return values[:, : contrast.n_x].mean(axis=1) - values[:, contrast.n_x :].mean(axis=1)


def criterion(
    name: KernelName, points: Floats, contrast: Contrast, parameters: Floats
) -> tuple[float, Floats]:
    kernel = Kernel(name, np.exp(parameters[-1]))
    locations = parameters[:-1].reshape(-1, points.shape[1])
    squares = squared_distances(points, locations)
    values = kernel.profile(squares)
    value, by_value = contrast.criterion(values)
    by_location, by_width = search.kernel_gradient(
        kernel, points, locations, squares, values, by_value
    )
    return value, np.r_[by_location.ravel(), by_width]


def tune(
    x: Floats,
    y: Floats,
    *,
    rng: np.random.Generator,
    optimise: bool,
    kernel: KernelName = "gaussian",
    n_locations: int = 5,
    standardise: bool = True,
) -> MeanEmbedding:
    check_kernel(kernel, SMOOTH)
    search.check_count(n_locations, "n_locations", 50)
    points, contrast = pool(x, y)
    rows, contrast = contrast.subset(search.TUNING_ROWS, rng)
    space = Space.of(points[rows], standardise)
    points = space(points[rows])
    if not optimise:
        median = typical_distance(points, rng)
        locations = search.gaussian_draws(points, n_locations, rng)
        squares = squared_distances(points, locations)
        kernels = [Kernel(kernel, median * 2**power) for power in np.linspace(-4, 2.5, 27)]
        best = max(kernels, key=lambda k: contrast.criterion(k.profile(squares))[0])
        return MeanEmbedding(space, best, locations)

    start, used = best_start(partial(_start, kernel, n_locations, contrast, rng), points, contrast)
    found = search.climb(
        partial(criterion, kernel, points[:, used], contrast),
        search.pack(start.vectors, start.width),
        *search.limits(points[:, used], n_locations, start.width),
    )
    locations = widen(found[:-1].reshape(n_locations, -1), used)
    return MeanEmbedding(space.only(used), Kernel(kernel, np.exp(found[-1])), locations)


def _start(
    name: KernelName, count: int, contrast: Contrast, rng: np.random.Generator, points: Floats
) -> Start:
    """The best width on a grid, with the best few of many candidate locations.

    They are rows of the data, the centre, and points along the telling columns and the mean shift.
    """
    columns, median, weights = points.shape[1], typical_distance(points, rng), contrast.weights
    axes = np.argsort(-marginal_evidence(points, contrast))[:8, None] == range(columns)
    shifts = [weights[half::2] @ points[half::2] for half in (0, 1)]
    *spots, by_even, by_odd = _along(np.vstack([axes, weights @ points, *shifts]), points)
    candidates = np.vstack([search.some_rows(points, 100, rng), np.zeros(columns), *spots])
    rows, few = contrast.subset(search.SCREENING_ROWS, rng)
    squares = search.single(squared_distances(points[rows], candidates))
    # Each half judges the other half's shift. In many columns, noise alone would pass for its own.
    for judges, shifted in ((rows % 2 == 1, by_even), (rows % 2 == 0, by_odd)):
        squares[judges, -len(shifted) :] = squared_distances(points[rows[judges]], shifted)
    starts = []
    for width in (median * 2.0**power for power in range(-4 if columns > 1 else -3, 1)):
        chosen, value = few.select(Kernel(name, width).profile(squares), count)
        starts.append(Start(candidates[chosen], width, value))
    return max(starts, key=lambda start: start.value)


def _along(ways: Floats, points: Floats) -> Floats:
    """Four candidate locations on each side of the centre along each direction, within range."""
    units = ways / np.maximum(np.linalg.norm(ways, axis=1, keepdims=True), 1e-100)
    units *= np.std(points @ units.T, axis=0)[:, None]
    spots = np.multiply.outer([-3, -1.5, 1.5, 3], units).swapaxes(0, 1)
    return np.clip(spots, points.min(axis=0), points.max(axis=0))
