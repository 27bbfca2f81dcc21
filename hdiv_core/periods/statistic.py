"""The divergence that a comparison of periods reports and tests: its φ and its estimator.

The observed years, a shuffle and a bootstrap draw all go through ``Statistic.divergence``. The
coins are tossed once, for seats in the two periods, and a resample only changes which year has
which seat. So the statistic is one fixed function of the years, and shuffling them is a fair test.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from hdiv_core.arrays import Floats
from hdiv_core.periods import resampling
from hdiv_core.periods.rules import Rule
from hdiv_core.phi import as_phi

Estimator = Literal["exact", "coin-flip"]


@dataclass(frozen=True)
class Tosses:
    """How far the coin-flip estimator's three samples are from the exact ones, in each resample."""

    heads: float  # the share of the mixture that the first period supplies
    weights: Floats  # (first, second or mixture; year; resample), each column summing to 0

    def columns(self, chosen: slice) -> "Tosses":
        return Tosses(self.heads, self.weights[..., chosen])


def toss(first: Floats, second: Floats, seed: int, *, in_order: bool = False) -> Tosses:
    """The tosses for resamples that count each year so often in each period, as (year, resample).

    The years take their period's seats at random, or, for ``in_order``, as ``h_divergence`` seats
    its rows.
    """
    sizes = [round(counts[:, 0].sum()) for counts in (first, second)]
    kept_first, kept_second, heads = resampling.coin_flips(sizes[0], sizes[1], seed)
    share = heads.mean()
    by_seat = np.zeros((3, sum(sizes)))
    by_seat[0, kept_first] = by_seat[1, sizes[0] + kept_second] = 1 / len(heads)
    by_seat[2, [*kept_first[heads], *(sizes[0] + kept_second[~heads])]] = 1 / len(heads)
    by_seat[:, : sizes[0]] -= np.array([[1], [0], [share]]) / sizes[0]
    by_seat[:, sizes[0] :] -= np.array([[0], [1], [1 - share]]) / sizes[1]

    years, count = first.shape
    seated = []
    for period, counts in enumerate((first, second)):
        listed = np.repeat(np.tile(np.arange(years), count), counts.T.round().astype(int).ravel())
        seats = listed.reshape(count, -1)
        if not in_order:
            seats = np.random.default_rng([seed, period, 2]).permuted(seats, axis=1)
        seated.append(seats)
    weights = np.zeros((3, years, count))
    for seat, occupant in enumerate(np.hstack(seated).T):
        weights[:, occupant, np.arange(count)] += by_seat[:, seat, None]
    return Tosses(float(share), weights)


@dataclass(frozen=True)
class Statistic:
    """A choice of φ and estimator, as described in ``compare_periods``."""

    phi: str | float = "js"
    estimator: Estimator = "exact"

    def __post_init__(self) -> None:
        as_phi(self.phi)
        if self.estimator not in ("exact", "coin-flip"):
            raise ValueError(f"estimator must be 'exact' or 'coin-flip', not {self.estimator!r}.")

    @property
    def is_cost(self) -> bool:
        """Whether this is the exact Jensen-Shannon form, the cost of one plan for both periods."""
        return self.phi in ("js", 1) and self.estimator == "exact"

    def divergence(
        self, rule: Rule, before: Floats, after: Floats, losses: Floats, tosses: Tosses | None
    ) -> Floats:
        """The divergence, from (station, option, resample) mean losses and the yearly losses."""
        if tosses is None:
            mixture = before + after
            mixture /= 2
        else:
            noise = np.nan_to_num(losses - losses[..., :1]) @ tosses.weights[:, None]
            # An option that the station lacks stays infinite, even if every coin fell one way.
            parts = ((tosses.heads, before), (1 - tosses.heads, after))
            mixture = noise[2] + sum(share * means for share, means in parts if share)
            before, after = before + noise[0], after + noise[1]
        if self.is_cost:
            return rule.entropy(mixture) - (rule.entropy(before) + rule.entropy(after)) / 2
        mixed = rule.entropy(mixture)
        return as_phi(self.phi)(mixed - rule.entropy(before), mixed - rule.entropy(after))
