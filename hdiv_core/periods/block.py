"""A block of stations with the same numbers of years, ready to be resampled."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from hdiv_core.arrays import Floats, Integers, Mask
from hdiv_core.periods import resampling, serial
from hdiv_core.periods.rules import Rule
from hdiv_core.periods.statistic import Statistic

#: Share of shuffles above the chance level, and of bootstrap draws beyond each end of a range.
TAIL = 0.05
BOOTSTRAP_DRAWS = 399


@dataclass(frozen=True)
class Block:
    """Stations whose years are packed without gaps, the first period's years first."""

    losses: Floats  # (station, option, year); NaN for an option that the station lacks
    n_before: int
    rule: Rule
    spread: Floats  # (3, station): serial inflation of shuffles and of each period's bootstrap
    seed: int
    statistic: Statistic
    checkpoint: Callable[[], object] = lambda: None  # may raise to end the shuffling

    @property
    def n_after(self) -> int:
        return self.losses.shape[2] - self.n_before

    @property
    def tosses_coins(self) -> bool:
        return self.statistic.estimator == "coin-flip"

    def at(self, stations: Integers, options: Mask | None = None) -> "Block":
        """Some stations, with the chosen options of each moved to the front and the rest cut."""
        if options is None:
            losses = self.losses[stations]
        else:
            order = front(options)
            losses = np.ascontiguousarray(self.losses[stations[:, None], order])
            losses[np.arange(order.shape[1]) >= options.sum(axis=1, keepdims=True)] = np.nan
        rule, spread = self.rule.at(stations), self.spread[:, stations]
        return replace(self, losses=losses, rule=rule, spread=spread)

    def contenders(self, *, redrawn: bool = True) -> Mask:
        """The options that can matter in a shuffle, or with ``redrawn`` in a bootstrap draw too."""
        if self.tosses_coins:  # samples of half a period go beyond any of these reaches
            return ~np.isnan(self.losses[..., 0])
        ratio = self.n_before / self.n_after
        reach = [np.sqrt(max(ratio, 1 / ratio))]
        for period, years in enumerate((self.n_before, self.n_after) if redrawn else ()):
            draws = resampling.bootstrap(years, BOOTSTRAP_DRAWS, self.seed, period)
            reach.append(resampling.reach(draws))
        limits = self.spread[: len(reach)] * np.array(reach)[:, None]
        return self.rule.contenders(self.losses, self.n_before, limits)

    def for_shuffles(self) -> "Block":
        """Without the options that only a bootstrap draw can make the best."""
        return self.at(np.arange(len(self.losses)), self.contenders(redrawn=False))

    @property
    def widths(self) -> Integers:
        """How many options each station has. They are at the front."""
        return np.count_nonzero(~np.isnan(self.losses[..., 0]), axis=1)

    @cached_property
    def period_means(self) -> tuple[Floats, Floats]:
        return self.means(slice(self.n_before)), self.means(slice(self.n_before, None))

    def means(self, years: slice) -> Floats:
        """Mean losses over some of the years, as (station, option, 1)."""
        losses = self.losses[..., years]
        mean = np.einsum("sky->sk", losses)[..., None] / losses.shape[2]
        return np.where(np.isnan(mean), np.inf, mean)

    def deviations(self, years: slice, spread: Floats) -> Floats:
        """Each year's distance from the mean, widened by ``spread``."""
        means = self.means(years)
        distance = self.losses[..., years] - means
        distance *= spread[:, None, None]
        distance[np.isinf(means[..., 0])] = 0
        return distance

    @cached_property
    def tolerance(self) -> Floats:
        """Differences below this are rounding, and count as ties."""
        leaders = np.argsort(self.means(slice(None))[..., 0], axis=1)[:, :2]
        losses = self.losses[np.arange(len(leaders))[:, None], leaders]
        return 1e-12 * np.fmax.reduce(np.abs(losses), axis=(1, 2))


def front(options: Mask) -> Integers:
    """Indices that list each row's true entries first, as many as the fullest row needs."""
    return np.argsort(~options, axis=1, kind="stable")[:, : options.sum(axis=1).max()]


def alike_in_width(widths: Integers, at_once: int) -> Iterator[tuple[Integers, int]]:
    """Stations, the widest first, in parts with about so many options, and each part's width."""
    order = np.argsort(-widths, kind="stable")
    while len(order):
        width = int(widths[order[0]])
        size = max(1, at_once // width)
        yield order[:size], width
        order = order[size:]


def persistence(block: Block, series: Floats, years: Integers) -> Floats:
    """The lag-1 correlation to allow for at each station, given its first component."""
    rho = block.rule.persistence(block.losses, series, years, block.n_before)
    if block.statistic.is_cost:
        return rho
    # The other forms also feel a change that moves every option's loss alike.
    pooled = block.means(slice(None))
    plan = block.rule.plan(pooled, pooled, block.tolerance)
    return np.maximum(rho, serial.level_persistence(block.losses, plan, years, block.n_before))


def serial_spread(years: Integers, n_before: int, rho: Floats) -> Floats:
    """The three rows of ``Block.spread``."""
    first, second = years[:, :n_before], years[:, n_before:]
    even = [np.full(part.shape[1], 1 / part.shape[1]) for part in (first, second)]
    return np.array(
        [
            serial.inflation(years, np.concatenate([even[0], -even[1]]), rho),
            serial.inflation(first, even[0], rho),
            serial.inflation(second, even[1], rho),
        ]
    )
