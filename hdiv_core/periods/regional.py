"""Compare two periods over regions, whose costs are weighted means of their stations' costs.

Neighbours share their good and bad years, so they are not independent witnesses. Every resample
therefore picks the same calendar years at all stations, which keeps whatever correlation they have.

A resample is a queue of years. A station passes over the years that it lacks and takes as many of
the others as it needs. So each station's own resamples are just what they would be alone, with its
own numbers of years, and two stations differ only where their gaps force them to.
"""

from collections.abc import Iterable, Iterator
from functools import lru_cache, partial

import numpy as np
import xarray as xr
from numpy.typing import NDArray
from scipy import sparse

from hdiv_core.arrays import Floats, Integers, Mask
from hdiv_core.periods import block as blocks
from hdiv_core.periods import serial
from hdiv_core.periods.block import BOOTSTRAP_DRAWS, TAIL, Block
from hdiv_core.periods.comparison import Comparison
from hdiv_core.periods.rules import Rule
from hdiv_core.periods.statistic import Tosses, toss

COSTS = ("h_divergence", "regret", "impact")
NUMBERS = (*(f"{c}_{end}" for c in COSTS for end in ("low", "high")), "chance_level", "p_value")
#: The most shuffles that are held for every region at once.
MOST_SHUFFLES = 9_999
#: A year is in a bootstrap queue so many times. A draw wants more about once in a million.
_REPEATS = 8
#: Bytes of resamples that are kept for the next station with the same years.
_COUNTS_KEPT = 50_000_000
#: A χ² variable exceeds so many times its mean with the chance ``TAIL``.
_CHI_SQUARED_TAIL = 3.84


class _Queues:
    """When each calendar year comes up in each resample, as (resample, year, repeat)."""

    def __init__(self, years: int, shuffles: int, seed: int) -> None:
        generator = np.random.default_rng([seed, years, 3])
        # Arrivals of a Poisson process for each year: the first n are n draws with replacement.
        redraws = generator.exponential(size=(BOOTSTRAP_DRAWS, years, _REPEATS)).cumsum(axis=2)
        self.shuffles = generator.random((shuffles, years, 1))
        # Among many stations the same few gaps come up again and again.
        kept = lru_cache(maxsize=_COUNTS_KEPT // (years * max(shuffles, BOOTSTRAP_DRAWS)))
        self._redrawn = kept(partial(_first, redraws))
        self._dealt = kept(partial(_first, self.shuffles))

    def redrawn(self, years: Integers) -> Floats:
        """How often each of some years is drawn for their period, as (year, bootstrap draw)."""
        return self._redrawn(tuple(years.tolist()), len(years)).astype(float)

    def dealt(self, years: Integers, n_before: int) -> Floats:
        """Whether each of some years is dealt to the first period, as (year, shuffle)."""
        return self._dealt(tuple(years.tolist()), n_before).astype(float)


def _first(queue: Floats, years: tuple[int, ...], count: int) -> NDArray[np.uint8]:
    """How often each of some years is among their first ``count``, as (year, resample)."""
    times = queue[:, list(years)]
    last = np.partition(times.reshape(len(times), -1), count - 1, axis=1)[:, count - 1]
    return np.einsum("ryk->yr", (times <= last[:, None, None]).view(np.uint8))


class _Weather:
    """The series that moves each station's best action, kept to find what neighbours share.

    A station's own erratic weather hides a slow swing that it shares with its neighbours, so the
    station's allowance for serial correlation is too small for their mean, in which only the swing
    is left. Without more, such regions are rejected 10% of the time at the 5% level.
    """

    def __init__(self, comparison: Comparison, stations: int) -> None:
        self.adjusts = comparison.serial_correlation == "adjust"
        self.years = np.array([*sorted(set(comparison.before)), *sorted(set(comparison.after))])
        self.n_before = len(set(comparison.before))
        self.series = np.zeros((stations, len(self.years)))  # of length 1; 0 in a missing year
        self.inflation = np.ones(stations)  # of the variance, that the station has had already
        self.size = np.zeros(stations)  # of its divergence by chance

    def note(self, stations: Integers, block: Block, years: Integers, valid: Mask) -> None:
        if self.adjusts:
            series = serial.first_component(block.losses)
            length = np.linalg.norm(series, axis=1, keepdims=True)
            columns = (years[:, None] == self.years).argmax(axis=1)[blocks.front(valid)]
            self.series[stations[:, None], columns] = series / np.where(length > 0, length, 1)
            self.inflation[stations] = block.spread[0] ** 2

    def allowance(self, weights: sparse.csr_array) -> Floats:
        """By how much more each region's variance exceeds that of its shuffles. At least 1."""
        count, seen = weights.shape[0], np.count_nonzero(self.series, axis=0) > 0
        n_before = int(seen[: self.n_before].sum())
        if not 0 < n_before < seen.sum():
            return np.ones(count)
        shared, share, had = np.zeros((count, seen.sum())), np.zeros(count), np.ones(count)
        for region in range(count):
            span = slice(*weights.indptr[region : region + 2])
            stations = weights.indices[span]
            parts = weights.data[span] * self.size[stations]
            if len(stations) > 1 and parts.sum() > 0:
                parts /= parts.sum()
                series = self.series[stations][:, seen] * np.sqrt(parts)[:, None]
                _, sizes, patterns = np.linalg.svd(series, full_matrices=False)
                shared[region], share[region] = patterns[0], sizes[0] ** 2
                had[region] = parts @ self.inflation[stations]
        years = np.tile(self.years[seen], (count, 1))
        rho = serial.lag_correlation(shared, years, n_before)
        needed = blocks.serial_spread(years, n_before, rho)[0] ** 2
        # The rest averages out, so in the tail the shared series counts for more than its share.
        in_tail = _CHI_SQUARED_TAIL * share / (_CHI_SQUARED_TAIL * share + 1 - share)
        return 1 + in_tail * np.maximum(needed / had - 1, 0)


def compare_regions(
    comparison: Comparison, parts: Iterable[tuple[xr.DataArray, Rule]], weights: sparse.sparray
) -> dict[str, Floats]:
    """``NUMBERS`` for each region.

    ``parts`` has the losses and the rule of all stations, some at a time and with the same years.
    ``weights`` is (region, station), and every station in it must have enough years.
    """
    count = min(comparison.shuffles, MOST_SHUFFLES)
    columns, start = sparse.csc_array(weights), 0
    total = np.zeros((weights.shape[0], 1 + len(COSTS) * (1 + BOOTSTRAP_DRAWS) + count))
    weather, queues = _Weather(comparison, weights.shape[1]), None
    for losses, rule in parts:
        table, years, valid = comparison.arrange(losses)
        queues = queues or _Queues(len(years), count, comparison.seed)
        for stations, block, _ in comparison.blocks_of(table, years, valid, rule):
            for rows, draws in _station_draws(block, valid[stations], queues):
                comparison.checkpoint()
                some = columns[:, start + stations[rows]]
                regions = np.unique(some.indices)
                total[regions] += some.tocsr()[regions] @ draws
                weather.size[start + stations[rows]] = np.abs(draws[:, -count:]).mean(axis=1)
            weather.note(start + stations, block, years, valid[stations])
        start += len(table)
    allowance = weather.allowance(sparse.csr_array(weights))[:, None]
    costs = total[:, 1:-count].reshape(len(total), len(COSTS), -1).swapaxes(0, 1)
    found = _test(costs[0, :, 0], total[:, -count:] * allowance, total[:, 0])
    for name, values in zip(COSTS, costs, strict=True):
        low, high = _range(values, np.sqrt(allowance[:, 0]), signed=name == "impact")
        if name != "impact":  # as at a station, it reaches zero unless the test rules that out
            low = np.where(found["p_value"] > TAIL, np.minimum(low, 0), low)
        found |= {f"{name}_low": low, f"{name}_high": high}
    return found


def _station_draws(block: Block, valid: Mask, queues: _Queues) -> Iterator[tuple[Integers, Floats]]:
    """Stations in batches, each with a row: its tolerance, its costs and its shuffles."""
    count = len(queues.shuffles)
    for rows, options in block.batches(count):
        batch = block.at(rows, options)
        observed = blocks.observe(batch)
        redrawn = np.empty((len(rows), len(COSTS), 1 + BOOTSTRAP_DRAWS))
        redrawn[..., 0] = np.column_stack([observed[name] for name in COSTS])
        shuffled = np.empty((len(rows), count))
        for alike, own_years in _same_years(valid[rows]):
            part = batch.at(alike)
            redrawn[alike, :, 1:] = _redrawn(part, own_years, queues)
            shuffled[alike] = _shuffled(part, own_years, queues)
        yield (
            rows,
            np.column_stack([batch.tolerance, redrawn.reshape(len(rows), -1), shuffled]),
        )


def _same_years(valid: Mask) -> Iterator[tuple[Integers, Integers]]:
    """Groups of stations that have the same years, and those years."""
    groups: dict[bytes, list[int]] = {}
    for station, has in enumerate(valid):
        groups.setdefault(has.tobytes(), []).append(station)
    for stations in groups.values():
        yield np.array(stations), np.flatnonzero(valid[stations[0]])


def _tosses(block: Block, first: Floats, second: Floats) -> Tosses | None:
    return toss(first, second, block.seed) if block.tosses_coins else None


def _shuffled(block: Block, years: Integers, queues: _Queues) -> Floats:
    """The divergence as (station, shuffle)."""
    dealt = queues.dealt(years, block.n_before)
    pooled = block.means(slice(None))
    moves = block.deviations(slice(None), block.spread[0]) @ dealt
    before, after = pooled + moves / block.n_before, pooled - moves / block.n_after
    tosses = _tosses(block, dealt, 1 - dealt)
    return block.statistic.divergence(block.rule, before, after, block.losses, tosses)


def _redrawn(block: Block, years: Integers, queues: _Queues) -> Floats:
    """The costs as (station, cost, bootstrap draw)."""
    means, counts = [], np.zeros((2, len(years), BOOTSTRAP_DRAWS))
    for period, span in enumerate((slice(block.n_before), slice(block.n_before, None))):
        size = len(years[span])
        counts[period, span] = queues.redrawn(years[span])
        moves = block.deviations(span, block.spread[1 + period]) @ counts[period, span]
        means.append(block.means(span) + moves / size)
    costs = blocks.costs_of(block, means[0], means[1], _tosses(block, counts[0], counts[1]))
    return np.stack([costs[name] for name in COSTS], axis=1)


def _test(observed: Floats, shuffled: Floats, tolerance: Floats) -> dict[str, Floats]:
    count = shuffled.shape[1]
    matches = (shuffled >= (observed - tolerance)[:, None]).sum(axis=1)
    chance = np.sort(shuffled, axis=1)[:, -max(1, int(TAIL * (count + 1)))]
    return {
        "p_value": (1 + matches) / (1 + count),
        "chance_level": np.where(np.abs(chance) > tolerance, chance, 0),
    }


def _range(values: Floats, widening: Floats, *, signed: bool) -> tuple[Floats, Floats]:
    """From (region, draw), with the observed value first.

    The luck of the years raises a cost at every station, and a mean over stations does not average
    that away. The draws are raised once more. So the range is centred on the observed value, and
    then stretched to where the value would be without that bias.
    """
    # A cost that cannot be negative grows like a square, and its root scatters evenly.
    rooted = (values.min(axis=1) >= 0) & (not signed)
    scaled = np.where(rooted[:, None], np.sqrt(np.abs(values)), values)
    centre, mean = scaled[:, 0], scaled[:, 1:].mean(axis=1)
    ends = centre + widening * (np.quantile(scaled[:, 1:], [TAIL, 1 - TAIL], axis=1) - mean)
    ends -= [np.maximum(mean - centre, 0), np.minimum(mean - centre, 0)]
    low, high = np.where(rooted, ends.clip(0) ** 2, ends)
    return np.minimum(low, values[:, 0]), np.maximum(high, values[:, 0])
