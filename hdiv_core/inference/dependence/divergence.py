"""The H-divergence between the joint distribution of x and y and the product of their marginals.

An action is a histogram on the cells of x times the cells of y, and its loss is minus the
logarithm of the probability that it gives a pair's cell. The best action is the table of shares
itself, so the H-entropy is that table's entropy, and nothing needs fitting. Tables of many
resolutions are combined. Cells depend on one variable alone, so permutation is exact.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np

from hdiv_core.arrays import Floats, Integers
from hdiv_core.inference.dependence.groups import Grouped, Groups
from hdiv_core.inference.linear.nulls import standard_scores
from hdiv_core.inference.linear.space import Space, at_most
from hdiv_core.inference.permutation import resampled
from hdiv_core.inference.result import TestResult

#: A variable with more columns is reduced to this many principal components.
MOST_AXES = 12
#: How often cells are halved at most: along all axes in turn, and along one axis of several.
DEPTH, AXIS_DEPTH = 6, 3


@dataclass(frozen=True)
class Halvings:
    """Nested cells: at each level, every cell is cut at its median along that level's axis."""

    axes: Floats
    cuts: list[Floats]

    @classmethod
    def fit(cls, points: Floats, axes: Floats) -> "Halvings":
        cells, cuts = np.zeros(len(points), dtype=np.intp), []
        for level, axis in enumerate(axes):
            values = points @ axis
            cuts.append(np.array([_middle(values[cells == cell]) for cell in range(2**level)]))
            cells = 2 * cells + (values > cuts[-1][cells])
        return cls(axes, cuts)

    def __call__(self, points: Floats) -> Integers:
        cells = np.zeros(len(points), dtype=np.intp)
        for axis, cuts in zip(self.axes, self.cuts, strict=True):
            cells = 2 * cells + (points @ axis > cuts[cells])
        return cells

    def __len__(self) -> int:
        return 2 ** len(self.cuts)


def _middle(values: Floats) -> float:
    """The cut between two unequal values that divides them most evenly."""
    distinct, counts = np.unique(values, return_counts=True)
    if len(distinct) < 2:
        return np.inf
    below = np.abs(np.cumsum(counts[:-1]) - len(values) / 2).argmin()
    return (distinct[below] + distinct[below + 1]) / 2


def _partitions(points: Floats, rng: np.random.Generator) -> list[Halvings]:
    depth = int(np.clip(np.log2(len(points) / 4), 1, DEPTH))
    points = points[at_most(10_000, len(points), rng)]
    varied = np.flatnonzero(np.ptp(points, axis=0))
    if len(varied) > MOST_AXES:
        axes = np.linalg.svd(points[at_most(1000, len(points), rng)], False)[2][:MOST_AXES]
    else:
        axes = 1.0 * ((varied if len(varied) else np.zeros(1))[:, None] == range(points.shape[1]))
    turns = [axes[np.arange(depth) % len(axes)]]
    if len(axes) > 1:
        turns += [np.tile(axis, (min(depth, AXIS_DEPTH), 1)) for axis in axes]
    return [Halvings.fit(points, turn) for turn in turns]


def entropy(tables: Floats) -> Floats:
    """The least mean log loss on each table of shares."""
    return -np.einsum("...ij,...ij->...", tables, np.log(np.maximum(tables, 1e-300)))


def divergence(joint: Floats, independent: Floats) -> Floats:
    """H(mixture) − ½H(joint) − ½H(independent)."""
    return entropy((joint + independent) / 2) - (entropy(joint) + entropy(independent)) / 2


class _Table:
    """One partition of x against one of y."""

    def __init__(self, x: Halvings, y: Halvings, in_x: Integers, in_y: Integers, groups: Groups):
        self.x, self.y, self.in_x, self.in_y = x, y, in_x, in_y
        counts = [
            np.bincount(groups.codes * size + cells, minlength=len(groups) * size).reshape(-1, size)
            for cells, size in ((in_x, len(x)), (in_y, len(y)))
        ]
        self.independent = (counts[0].T / groups.sizes) @ counts[1] / len(in_x)

    def joint(self, shuffled: Integers) -> Floats:
        """The table of shares for each row of ``shuffled``, which holds the cells of y."""
        size = len(self.x) * len(self.y)
        cells = shuffled + self.in_x * len(self.y)
        cells += size * np.arange(len(cells))[:, None]
        counts = np.bincount(cells.ravel(), minlength=size * len(cells))
        return counts.reshape(-1, len(self.x), len(self.y)) / len(self.in_x)

    def resolutions(self, joint: Floats) -> Iterator[tuple[Floats, Floats]]:
        """Joint and independent tables at every coarseness that has two rows of data to a cell."""
        tables = np.concatenate([self.independent[None], joint])
        while tables.shape[1] > 1:
            coarse = tables
            while coarse.shape[2] > 1:
                if coarse[0].size <= max(4, len(self.in_x) / 2):
                    yield coarse[1:], coarse[0]
                coarse = coarse[:, :, ::2] + coarse[:, :, 1::2]
            tables = tables[:, ::2] + tables[:, 1::2]


def test(x: Floats, y: Grouped, *, n_resamples: int, rng: np.random.Generator) -> TestResult:
    spaces = Space.of(x), Space.of(y.y)
    in_x, in_y = (
        [(partition, partition(points)) for partition in _partitions(points, rng)]
        for points in (spaces[0](x), spaces[1](y.y))
    )
    tables = [_Table(p, q, a, b, y.groups) for (q, b), (p, a) in product(in_y, in_x)]
    batches = []
    for orders in y.groups.orders(n_resamples, 1 + 4096 // len(x), rng):
        batches.append(
            [
                divergence(*pair)
                for table in tables
                for pair in table.resolutions(table.joint(table.in_y[orders]))
            ]
        )
    divergences = np.hstack(batches).round(12)  # rounding errors must not pass for variation
    gaps = divergences - divergences[:, :1]
    scores = standard_scores(gaps - gaps.mean(axis=1, keepdims=True), gaps.var(axis=1)[:, None])
    best = scores[:, 0].argmax()
    table, joint, independent = [
        (table, *pair)
        for table in tables
        for pair in table.resolutions(table.joint(table.in_y[None]))
    ][best]
    excess = joint[0] - independent

    def witness(at: Floats) -> Floats:
        at_x, at_y = np.hsplit(at, [x.shape[1]])
        rows, columns = excess.shape
        return excess[table.x(at_x) * rows // len(table.x), table.y(at_y) * columns // len(table.y)]

    return resampled(
        np.logaddexp.reduce(scores, axis=0) - np.log(len(scores)),
        witness=spaces[0].beside(spaces[1]).witness(witness, x.shape[1] + y.y.shape[1]),
        details={"divergence": float(divergences[best, 0]), "cells": excess.shape},
    )
