"""The SCF test: two samples' smoothed characteristic functions at a few frequencies.

After Chwialkowski et al. (2015), tuned as in Jitkrittum et al. (2016).
"""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from hdiv_core.arrays import Floats
from hdiv_core.inference.linear import search
from hdiv_core.inference.linear.columns import Start, best_start, marginal_evidence, widen
from hdiv_core.inference.linear.contrast import Contrast, pool
from hdiv_core.inference.linear.importance import shares, shuffle_losses
from hdiv_core.inference.linear.space import Space, by_blocks
from hdiv_core.inference.result import TestResult


def _sums(points: Floats, frequencies: Floats) -> Floats:
    """Each point's squared length, followed by its phase at each frequency."""
    return np.column_stack([np.einsum("ij,ij->i", points, points), points @ frequencies.T])


def _waves(sums: Floats, width: float) -> Floats:
    """Sines, then cosines, under a Gaussian window."""
    window = np.exp(np.abs(sums[:, :1]) / (-2 * width**2))
    return window * np.hstack([np.sin(sums[:, 1:]), np.cos(sums[:, 1:])])


@dataclass(frozen=True)
class Characteristic:
    space: Space
    width: float
    frequencies: Floats

    def features(self, points: Floats) -> Floats:
        return _waves(_sums(points, self.frequencies), self.width)

    def __call__(
        self, x: Floats, y: Floats, *, n_resamples: int, rng: np.random.Generator
    ) -> TestResult:
        points, contrast = pool(x, y)
        cost = points.shape[1] + 2 * len(self.frequencies)
        features = by_blocks(lambda block: self.features(self.space(block)), points, cost)
        result = contrast.test(features, n_resamples, rng)
        direction, average = contrast.direction(features), features.mean(axis=0)
        rows, contrast = contrast.subset(search.SCREENING_ROWS, rng)
        points, weights = self.space(points[rows]), contrast.weights
        losses = shuffle_losses(
            lambda j: _sums(points[:, j, None], self.frequencies[:, j, None]),
            _sums(points, self.frequencies),
            lambda total: float(weights @ _waves(total, self.width) @ direction),
            points.shape[1],
            rng.permutation(len(points)),
        )
        return replace(
            result,
            witness=self.space.witness(lambda at: (self.features(at) - average) @ direction, cost),
            importance=shares(losses),
            details={
                "frequencies": self.frequencies / self.space.scale,
                "widths": self.width * self.space.scale,
            },
        )


def criterion(points: Floats, contrast: Contrast, parameters: Floats) -> tuple[float, Floats]:
    width = np.exp(parameters[-1])
    sums = _sums(points, parameters[:-1].reshape(-1, points.shape[1]))
    waves = _waves(sums, width)
    value, by_wave = contrast.criterion(waves)
    (sines, cosines), (by_sine, by_cosine) = np.hsplit(waves, 2), np.hsplit(by_wave, 2)
    by_frequency = (by_sine * cosines - by_cosine * sines).T @ points
    by_width = np.einsum("ij,ij->i", by_wave, waves) @ sums[:, 0] / width**2
    return value, np.r_[by_frequency.ravel(), by_width]


def tune(
    x: Floats,
    y: Floats,
    *,
    rng: np.random.Generator,
    n_frequencies: int = 5,
    standardise: bool = True,
) -> Characteristic:
    search.check_count(n_frequencies, "n_frequencies", 50)
    points, contrast = pool(x, y)
    rows, contrast = contrast.subset(search.TUNING_ROWS, rng)
    space = Space.of(points[rows], standardise)
    points = space(points[rows])
    start, used = best_start(partial(_start, n_frequencies, contrast, rng), points, contrast)
    fastest = np.full_like(start.vectors, 50)
    found = search.climb(
        partial(criterion, points[:, used], contrast),
        search.pack(start.vectors, start.width),
        search.pack(-fastest, start.width / 4),
        search.pack(fastest, start.width * 4),
    )
    frequencies = widen(found[:-1].reshape(n_frequencies, -1), used)
    return Characteristic(space.only(used), np.exp(found[-1]), frequencies)


def _start(count: int, contrast: Contrast, rng: np.random.Generator, points: Floats) -> Start:
    """The best of slow waves along single columns, and of many waves in random directions."""
    columns = points.shape[1]
    axes = np.argsort(-marginal_evidence(points, contrast))[:8, None] == range(columns)
    ways = rng.standard_normal((150, columns))
    ways /= np.linalg.norm(ways, axis=1, keepdims=True)
    fastest = np.clip(30 / columns, 2, 15)  # among many columns, a fast wave never hits by chance
    candidates = np.vstack([axes, ways * np.linspace(0.3, fastest, len(ways))[:, None]])
    rows, few = contrast.subset(search.SCREENING_ROWS, rng)
    sums = search.single(_sums(points[rows], candidates))
    starts = []
    for width in (columns**0.5 / 2, columns**0.5 * 2):
        chosen, value = few.select(_waves(sums, width), count)
        starts.append(Start(candidates[chosen % len(candidates)], width, value))
    return max(starts, key=lambda start: start.value)
