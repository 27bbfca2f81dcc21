"""Standardised coordinates for distances, and processing rows in blocks."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from hdiv_core.arrays import Floats, Integers, Mask
from hdiv_core.inference.kernels import median_distance
from hdiv_core.inference.preparation import centre_and_scale
from hdiv_core.samples import as_points

#: How many numbers one block of work holds.
BLOCK = 2**18


@dataclass(frozen=True)
class Space:
    """Maps points from the data's units to centred ones of about unit size, and back."""

    centre: Floats
    scale: Floats

    @classmethod
    def of(cls, points: Floats, standardise: bool = True) -> "Space":
        """Without ``standardise``, all columns share one scale and keep their proportions."""
        if not isinstance(standardise, bool | np.bool_):
            raise ValueError(f"standardise must be True or False, not {standardise!r}.")
        centre, scale = centre_and_scale(points)
        if not standardise and len(varied := scale[np.ptp(points, axis=0) > 0]):
            typical = varied.max() * np.sqrt(np.mean((varied / varied.max()) ** 2))
            scale = np.full_like(scale, typical)
        return cls(centre, scale)

    def __call__(self, points: Floats) -> Floats:
        scaled = points - self.centre
        scaled /= self.scale
        return np.clip(scaled, -1e30, 1e30, out=scaled)  # an outlier's square stays finite

    def restore(self, scaled: Floats) -> Floats:
        return scaled * np.where(np.isinf(self.scale), 0, self.scale) + self.centre

    def only(self, columns: Mask) -> "Space":
        """This space, with the other columns shrunk to nothing."""
        return Space(self.centre, np.where(columns, self.scale, np.inf))

    def beside(self, other: "Space") -> "Space":
        """The space of this one's columns followed by the other's."""
        return Space(np.r_[self.centre, other.centre], np.r_[self.scale, other.scale])

    def witness(self, function: Callable[[Floats], Floats], cost: int) -> Callable[..., Floats]:
        """``function`` for points in the data's units. It needs ``cost`` numbers for a point."""

        def witness(points: Floats) -> Floats:
            checked = as_points(points, "points")
            if checked.shape[1] != len(self.centre):
                raise ValueError(
                    f"The witness takes points with {len(self.centre)} columns, one in each row, "
                    f"not {checked.shape[1]}."
                )
            return by_blocks(lambda block: function(self(block)), checked, cost)

        return witness


def blocks(n: int, cost: int) -> Iterator[slice]:
    """Slices of n items, each of which needs ``cost`` numbers."""
    step = max(1, BLOCK // max(cost, 1))
    return (slice(start, min(start + step, n)) for start in range(0, n, step))


def by_blocks(function: Callable[[Floats], Floats], points: Floats, cost: int) -> Floats:
    """``function(points)``, a block of rows at a time."""
    first, *others = blocks(len(points), cost)
    begun = function(points[first])
    whole = np.empty((len(points), *begun.shape[1:]))
    whole[first] = begun
    for rows in others:
        whole[rows] = function(points[rows])
    return whole


def typical_distance(points: Floats, rng: np.random.Generator) -> float:
    """The median distance among 300 rows, which is as good a width as that among all."""
    return median_distance(points[at_most(300, len(points), rng)], rng)


def at_most(count: int, n: int, rng: np.random.Generator) -> Integers:
    """All of n rows, or ``count`` of them at random, in their order."""
    return np.arange(n) if n <= count else np.sort(rng.choice(n, count, replace=False))
