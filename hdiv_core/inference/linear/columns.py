"""Whether a two-sample test should look at all columns, or at those that differ on their own."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from hdiv_core.arrays import Floats, Mask
from hdiv_core.inference.linear.contrast import Contrast
from hdiv_core.inference.linear.nulls import standard_scores

#: Up to this many columns are always all kept.
FEW = 4
#: What each feature gains by chance, in units of χ², when it is picked among all columns.
CHANCE = 8.0


class Start(NamedTuple):
    """Where a search begins: locations or frequencies, a width, and their criterion."""

    vectors: Floats
    width: float
    value: float


def marginal_evidence(points: Floats, contrast: Contrast) -> Floats:
    """For each centred column, a χ² of two degrees for differences in its mean and its spread."""
    weights = contrast.weights
    return np.sum(
        [standard_scores(weights @ f, f.var(axis=0)) ** 2 for f in (points, np.abs(points))], axis=0
    )


def best_start(
    start: Callable[[Floats], Start], points: Floats, contrast: Contrast
) -> tuple[Start, Mask]:
    """The better of two starts, and the columns that it uses.

    Every column that is noise blurs the distances, so one start leaves out those without evidence.
    """
    columns = points.shape[1]
    broad, everything = start(points), np.ones(columns, dtype=bool)
    telling = marginal_evidence(points, contrast) > 2 * np.log(10 * columns)
    if columns <= FEW or telling.all() or not telling.any():
        return broad, everything
    narrow = start(points[:, telling])
    if narrow.value + CHANCE * len(broad.vectors) < broad.value:
        return broad, everything
    return narrow, telling


def widen(vectors: Floats, used: Mask) -> Floats:
    """Vectors in the used columns, with 0 in the others."""
    full = np.zeros((len(vectors), len(used)))
    full[:, used] = vectors
    return full
