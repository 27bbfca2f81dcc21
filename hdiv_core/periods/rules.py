"""How an action is chosen from the mean losses of a period.

Arrays of means have the axes (station, option, resample). An option that a station does not have
has the mean +inf. Every rule here depends on the years only through such means, which is what
lets one matrix product evaluate all resamples at once.
"""

from dataclasses import dataclass
from typing import Protocol, Self

import numpy as np
from scipy.special import softmax, xlogy

from hdiv_core.arrays import Floats, Integers, Mask
from hdiv_core.periods import serial

#: Two allocations count as the same plan when less than this share of the whole moves.
SMALLEST_MOVE = 0.001
Compared = tuple[Floats, Floats, Floats, Mask]


class Rule(Protocol):
    """A decision rule for a block of stations."""

    def at(self, stations: Integers) -> Self:
        """The rule for some of the stations."""
        ...

    def contenders(self, losses: Floats, n_before: int, reach: Floats) -> Mask:
        """Which options can matter in a resample. ``losses`` is (station, option, year).

        No resample moves a mean by more than ``reach`` standard deviations of the years that it
        draws on. Its rows are for the pooled years and then, if they are redrawn, each period.
        """
        ...

    def persistence(self, losses: Floats, series: Floats, years: Integers, n_before: int) -> Floats:
        """Each station's lag-1 correlation, in the weather that moves the best action."""
        ...

    def entropy(self, means: Floats) -> Floats:
        """The expected loss of the best action."""
        ...

    def plan(self, means: Floats, tie_break: Floats, tolerance: Floats) -> Floats:
        """The best action, as a weight on each option. Ties go to the lower ``tie_break``."""
        ...

    def loss(self, plan: Floats, means: Floats) -> Floats:
        """The expected loss of one plan for each station, given as (station, option)."""
        ...

    def compare(self, before: Floats, after: Floats, tolerance: Floats) -> Compared:
        """The two entropies, what the best action of ``before`` loses in ``after``, and whether
        the best action changed."""
        ...

    def shuffled(self, pooled: Floats, moves: Floats, ratio: float) -> Floats:
        """The Jensen-Shannon divergence between pooled + moves and pooled − ratio · moves."""
        ...


def _weighted(plan: Floats, means: Floats) -> Floats:
    return np.einsum("sk,skr->sr", plan, np.where(np.isfinite(means), means, 0))


def _sure_sign(gap: Floats, n_before: int, reach: Floats) -> tuple[Mask, Mask]:
    """Where the mean of (station, option, year) is above zero in every resample, and below.

    ``gap`` is overwritten.
    """
    first = np.arange(gap.shape[2]) < n_before
    spans = np.array([first | True, first, ~first])[: len(reach)]
    averaging, gap = spans / spans.sum(axis=1, keepdims=True), gap.swapaxes(1, 2)
    mean, square = averaging @ gap, averaging @ np.square(gap, out=gap)
    # |mean| > limit · √(square − mean²), without the root.
    limit = (reach.T[..., None] * (1 + 1e-6)) ** 2
    signed = mean * np.abs(mean)
    square *= limit / (1 + limit)
    return (signed > square).all(axis=1), (signed < -square).all(axis=1)


class PickOne:
    """The action is one of the options."""

    persistence = staticmethod(serial.persistence)

    def at(self, stations: Integers) -> Self:
        return self

    def contenders(self, losses: Floats, n_before: int, reach: Floats) -> Mask:
        # An option that trails another by more than any resample can make up is never chosen, so
        # leaving it out changes no result. Most of a fine grid goes this way. The rivals tried are
        # the pooled best and the two neighbours, whose yearly losses on a grid are the most alike.
        left = ~np.isnan(losses[..., 0])
        above, below = _sure_sign(np.diff(losses, axis=1), n_before, reach)
        left[:, 1:] &= ~above
        left[:, :-1] &= ~below
        station, option = np.nonzero(left)
        rows, totals = losses[station, option], np.full(left.shape, np.inf)
        totals[left] = rows.sum(axis=1)
        rows -= losses[np.arange(len(losses)), totals.argmin(axis=1)][station]
        left[station, option] = ~_sure_sign(rows[:, None], n_before, reach[:, station])[0][:, 0]
        return left

    def entropy(self, means: Floats) -> Floats:
        return means.min(axis=1)

    def plan(self, means: Floats, tie_break: Floats, tolerance: Floats) -> Floats:
        candidates = self._where_best(means, tie_break, tolerance)
        chosen = self._is_best(candidates, tolerance).argmax(axis=1)
        return (np.arange(means.shape[1])[:, None] == chosen[:, None]).astype(float)

    def loss(self, plan: Floats, means: Floats) -> Floats:
        return _weighted(plan, means)

    def compare(self, before: Floats, after: Floats, tolerance: Floats) -> Compared:
        least_before, least_after = before.min(axis=1), after.min(axis=1)
        # +∞ for an option that was not the best, and otherwise −∞ or NaN. A mask is slower.
        barred = before - (least_before + tolerance[:, None])[:, None]
        with np.errstate(invalid="ignore"):
            barred *= np.inf
        regret = np.fmax(after, barred, out=barred).min(axis=1) - least_after
        return least_before, least_after, regret, regret > tolerance[:, None]

    def shuffled(self, pooled: Floats, moves: Floats, ratio: float) -> Floats:
        means = np.empty_like(moves)

        def least(factor: float) -> Floats:
            """Of pooled + factor · moves. A minimum scales, which saves a pass over the moves."""
            if not factor:
                return pooled.min(axis=1)
            (np.add if factor > 0 else np.subtract)(pooled / abs(factor), moves, out=means)
            return abs(factor) * means.min(axis=1)

        return least((1 - ratio) / 2) - (least(1) + least(-ratio)) / 2

    def _is_best(self, means: Floats, tolerance: Floats) -> Mask:
        return means <= means.min(axis=1, keepdims=True) + tolerance[:, None, None]

    def _where_best(self, means: Floats, values: Floats, tolerance: Floats) -> Floats:
        return np.where(self._is_best(means, tolerance), values, np.inf)


@dataclass(frozen=True)
class Allocate:
    """The action is shares s of the options, at the loss Σ sₖ·lossₖ + stiffness · Σ sₖ log sₖ.

    The best shares are the logit of the mean losses. To charge for moving away from baseline
    shares b, that is stiffness · KL(s ‖ b), subtract stiffness · log bₖ from each option's loss.
    """

    stiffness: Floats

    persistence = staticmethod(serial.persistence)

    def at(self, stations: Integers) -> "Allocate":
        return Allocate(self.stiffness[stations])

    def contenders(self, losses: Floats, n_before: int, reach: Floats) -> Mask:
        return ~np.isnan(losses[..., 0])

    def entropy(self, means: Floats) -> Floats:
        return self._logit(means)[0]

    def plan(self, means: Floats, tie_break: Floats, tolerance: Floats) -> Floats:
        return softmax(-means / self.stiffness[:, None, None], axis=1)

    def loss(self, plan: Floats, means: Floats) -> Floats:
        return _weighted(plan, means) + (self.stiffness * xlogy(plan, plan).sum(axis=1))[:, None]

    def compare(self, before: Floats, after: Floats, tolerance: Floats) -> Compared:
        (least_before, old, old_sum), (least_after, new, new_sum) = map(
            self._logit, (before, after)
        )
        old /= old_sum[:, None]
        new /= new_sum[:, None]
        with np.errstate(invalid="ignore"):
            change = after - before
        change[np.isinf(before[..., 0])] = 0
        regret = least_before + np.einsum("skr,skr->sr", old, change) - least_after
        new -= old
        moved = np.abs(new, out=new).sum(axis=1) / 2
        return least_before, least_after, regret, moved >= SMALLEST_MOVE

    def shuffled(self, pooled: Floats, moves: Floats, ratio: float) -> Floats:
        mixture, before, after = (
            self.entropy(pooled + factor * moves if factor else pooled)
            for factor in ((1 - ratio) / 2, 1, -ratio)
        )
        return mixture - (before + after) / 2

    def _logit(self, means: Floats) -> tuple[Floats, Floats, Floats]:
        """The entropy, each option's odds against the best, and their sum."""
        lowest = means.min(axis=1)
        odds = lowest[:, None] - means  # and then in place: most of a crop map's time goes here
        np.exp(np.multiply(odds, 1 / self.stiffness[:, None, None], out=odds), out=odds)
        total = odds.sum(axis=1)
        return lowest - self.stiffness[:, None] * np.log(total), odds, total


class MatchMean:
    """The action is a point a, at the loss 4‖f − a‖² for a year whose features are f.

    The "options" are the coordinates of ``kernel_features``, which have ‖f‖ = 1. The best action is
    their mean, and the H-Jensen-Shannon divergence is MMD² (the paper's Theorem 1).
    """

    def at(self, stations: Integers) -> Self:
        return self

    def contenders(self, losses: Floats, n_before: int, reach: Floats) -> Mask:
        # The same coordinates at every station, so that none is padded with infinite means.
        return np.broadcast_to(losses.any(axis=(0, 2)), losses.shape[:2])

    def persistence(self, losses: Floats, series: Floats, years: Integers, n_before: int) -> Floats:
        # The first feature is nearly constant, and the next ones follow the variables. One
        # component alone would miss a persistent variable, such as wind, beside an erratic one.
        leading = np.moveaxis(losses[:, 1:3] - losses[:, 1:3].mean(axis=2, keepdims=True), 1, 0)
        each = [serial.lag_correlation(series, years, n_before) for series in leading]
        return np.max([np.zeros(len(years)), *each], axis=0)

    def entropy(self, means: Floats) -> Floats:
        return 4 * (1 - _squared_length(means))

    def plan(self, means: Floats, tie_break: Floats, tolerance: Floats) -> Floats:
        return means

    def loss(self, plan: Floats, means: Floats) -> Floats:
        return self.entropy(means) + 4 * _squared_length(means - plan[..., None])

    def compare(self, before: Floats, after: Floats, tolerance: Floats) -> Compared:
        regret = 4 * _squared_length(after - before)
        return self.entropy(before), self.entropy(after), regret, regret > tolerance[:, None]

    def shuffled(self, pooled: Floats, moves: Floats, ratio: float) -> Floats:
        return (1 + ratio) ** 2 * _squared_length(moves)


def _squared_length(vectors: Floats) -> Floats:
    return np.einsum("skr,skr->sr", vectors, vectors)
