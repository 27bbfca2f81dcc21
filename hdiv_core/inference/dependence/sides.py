"""The two variables of a kernel test of independence, and its witness."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from hdiv_core.arrays import Floats
from hdiv_core.inference.dependence.groups import Groups
from hdiv_core.inference.kernels import Kernel, KernelName
from hdiv_core.inference.linear.importance import DESCRIBING_ROWS
from hdiv_core.inference.linear.search import median_kernel
from hdiv_core.inference.linear.space import Space, at_most, by_blocks


@dataclass(frozen=True)
class Side:
    """One of the two variables: its units and its kernel."""

    space: Space
    kernel: Kernel

    @classmethod
    def by_median(
        cls, points: Floats, name: KernelName, standardise: bool, rng: np.random.Generator
    ) -> "Side":
        return cls(*median_kernel(points, name, standardise, rng))

    @property
    def widths(self) -> Floats:
        """The kernel's width along each column, in the data's units."""
        return self.kernel.width * self.space.scale

    def features(self, points: Floats, locations: Floats) -> Floats:
        """The kernel between points in the data's units and locations in the space's."""
        cost = sum(locations.shape)
        return by_blocks(lambda block: self.kernel(self.space(block), locations), points, cost)


def joint_witness(
    sides: tuple[Side, Side], x: Floats, y: Floats, groups: Groups, rng: np.random.Generator
) -> Callable[[Floats], Floats]:
    """The kernel mean of the pairs, minus the product of those of x and y."""
    rows = at_most(DESCRIBING_ROWS, len(x), rng)
    first, second = sides
    x, y, groups = first.space(x[rows]), second.space(y[rows]), groups[rows]

    def covariance(at: Floats) -> Floats:
        at_x, at_y = np.hsplit(at, [x.shape[1]])
        return np.mean(groups.centre(first.kernel(x, at_x)) * second.kernel(y, at_y), axis=0)

    return first.space.beside(second.space).witness(covariance, len(rows))
