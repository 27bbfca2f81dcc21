"""Groups of rows, such as countries, within which alone pairs may be broken."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from hdiv_core.arrays import Floats, Integers
from hdiv_core.inference.linear.space import blocks


class Groups:
    """Each row's group. Where none were given, all rows form one."""

    def __init__(self, codes: Integers) -> None:
        if codes.any():
            codes = np.unique(codes, return_inverse=True)[1]
        self.codes, self.sizes = codes, np.bincount(codes)

    @classmethod
    def of(cls, labels: ArrayLike | None, n: int) -> "Groups":
        if labels is None:
            return cls(np.zeros(n, dtype=np.intp))
        values = np.asarray(labels, dtype=object)
        if values.shape != (n,):
            raise ValueError(
                f"groups must have one label for each of the {n} rows, but its shape is "
                f"{values.shape}."
            )
        import pandas as pd

        codes = pd.factorize(values)[0]
        if (codes < 0).any():
            raise ValueError(f"groups has no label in row {np.argmax(codes < 0)}.")
        if codes.max() == n - 1:
            raise ValueError("Every row is alone in its group, so no pair can be broken.")
        return cls(codes)

    def __len__(self) -> int:
        return len(self.sizes)

    def __getitem__(self, rows: Integers) -> "Groups":
        return Groups(self.codes[rows])

    @cached_property
    def _order(self) -> Integers:
        return np.argsort(self.codes, kind="stable")

    @cached_property
    def _starts(self) -> Integers:
        return np.cumsum(self.sizes) - self.sizes

    def means(self, values: Floats) -> Floats:
        """The mean row of each group."""
        if len(self) == 1:
            return values.mean(axis=0, keepdims=True)
        return np.add.reduceat(values[self._order], self._starts) / self.sizes[:, None]

    def centre(self, values: Floats) -> Floats:
        """Rows less their group's mean. What is constant within groups becomes exactly 0."""
        if len(self) == 1:
            shifted = values - values[0]
            return np.subtract(shifted, self.means(shifted), out=shifted)
        shifted = values - values[self._order[self._starts]][self.codes]
        return shifted - self.means(shifted)[self.codes]

    def shuffle(self, rng: np.random.Generator, count: int = 1) -> Integers:
        """Orders of the rows, one in each row of the result, that keep every row in its group."""
        orders = np.tile(np.arange(len(self.codes)), (count, 1))
        rng.permuted(orders, axis=1, out=orders)
        if len(self) > 1:
            small = self.codes.astype(np.min_scalar_type(len(self)))  # these sort in linear time
            by_group = np.argsort(small[orders], axis=1, kind="stable")
            orders[:, self._order] = np.take_along_axis(orders, by_group, axis=1)
        return orders

    def orders(self, n_resamples: int, cost: int, rng: np.random.Generator) -> Iterator[Integers]:
        """The true order, then batches of shuffles. Each row of one needs ``cost`` numbers."""
        yield np.arange(len(self.codes))[None]
        for batch in blocks(n_resamples, cost * len(self.codes)):
            yield self.shuffle(rng, batch.stop - batch.start)

    def split(self, fraction: float, rng: np.random.Generator) -> tuple[Integers, Integers]:
        """Rows to tune on and to test on. Each group is divided, unless it has under four rows."""
        cuts = np.clip(np.round(self.sizes * fraction), 2, self.sizes - 2)
        small = rng.permutation(np.flatnonzero(self.sizes < 4))
        small = small[np.argsort(self.sizes[small] == 1, kind="stable")]
        cuts[small] = self.sizes[small] * (np.diff(np.floor(np.arange(len(small) + 1) * fraction)))
        if not cuts.any():
            cuts[small[-1]] = self.sizes[small[-1]]
        rows = self.shuffle(rng)[0][self._order]
        codes = self.codes[self._order]
        tuning = np.arange(len(rows)) - self._starts[codes] < cuts[codes]
        return np.sort(rows[tuning]), np.sort(rows[~tuning])


class Grouped(NamedTuple):
    """The sample y with its groups: the second argument of a test of independence."""

    y: Floats
    groups: Groups
