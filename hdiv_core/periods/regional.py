"""Compare two periods over regions, whose costs are weighted means of their stations' costs.

Neighbours share their good and bad years, so they are not independent witnesses. Every resample
therefore picks the same calendar years at all stations, which keeps whatever correlation they have.

A resample is a queue of years. A station passes over the years that it lacks and takes as many of
the others as it needs. So each station's own resamples are just what they would be alone, with its
own numbers of years, and two stations differ only where their gaps force them to.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache, partial

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from hdiv_core.arrays import Floats, Integers, Mask
from hdiv_core.periods import block as blocks
from hdiv_core.periods import serial
from hdiv_core.periods.batches import Batch
from hdiv_core.periods.block import BOOTSTRAP_DRAWS, TAIL, Block
from hdiv_core.periods.comparison import Comparison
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
#: Rows of a block whose stations have the same years, and which years those are.
_Group = tuple[Integers, Mask]


class _Queues:
    """When each calendar year comes up in each resample, as (resample, year, repeat)."""

    def __init__(self, years: int, shuffles: int, seed: int) -> None:
        generator = np.random.default_rng([seed, years, 3])
        # Arrivals of a Poisson process for each year: the first n are n draws with replacement.
        redraws = generator.exponential(size=(BOOTSTRAP_DRAWS, years, _REPEATS)).cumsum(axis=2)
        self._places = generator.random((shuffles, years)).argsort(axis=1).argsort(axis=1)
        self._places = np.ascontiguousarray(self._places.T, dtype=np.int16)  # (year, shuffle)
        # Among many stations the same few gaps come up again and again.
        kept = lru_cache(maxsize=_COUNTS_KEPT // (years * BOOTSTRAP_DRAWS))
        self._redrawn = kept(partial(_first, redraws))

    def redrawn(self, years: Integers) -> Floats:
        """How often each of some years is drawn for their period, as (year, bootstrap draw)."""
        return self._redrawn(tuple(years.tolist()), len(years)).astype(float)

    def dealt(self, has: Mask, n_before: int) -> Floats:
        """Whether each of some years is dealt to the first period, as (year, shuffle)."""
        end = np.full(self._places.shape[1], n_before, dtype=np.int16)
        passed_over = self._places[~has]
        while not np.array_equal(end, further := n_before + (passed_over < end).sum(0, np.int16)):
            end = further
        return (self._places[has] < end).astype(float)


_queues = lru_cache(maxsize=2)(_Queues)


def _first(queue: Floats, years: tuple[int, ...], count: int) -> NDArray[np.uint8]:
    """How often each of some years is among their first ``count``, as (year, resample)."""
    times = queue[:, list(years)]
    last = np.partition(times.reshape(len(times), -1), count - 1, axis=1)[:, count - 1]
    return np.einsum("ryk->yr", (times <= last[:, None, None]).view(np.uint8))


@dataclass(frozen=True)
class Sums:
    """What some stations add to their regions, and what is kept of each station."""

    regions: Integers
    total: Floats  # (those regions; the tolerance, each cost with its draws, and the shuffles)
    series: Floats  # (station, year), of length 1; 0 in a missing year
    inflation: Floats  # of the variance, that the station has had already
    size: Floats  # of its divergence by chance


def _years(comparison: Comparison) -> Integers:
    return np.array([*sorted(set(comparison.before)), *sorted(set(comparison.after))])


def sums_of(comparison: Comparison, batches: Iterable[Batch], weights: sparse.sparray) -> Sums:
    """Resample some stations. ``weights`` is (region, station), and 0 for one without a batch."""
    count, years = min(comparison.shuffles, MOST_SHUFFLES), _years(comparison)
    shares, stations = sparse.csr_array(weights), weights.shape[1]
    draws = np.zeros((stations, 1 + len(COSTS) * (1 + BOOTSTRAP_DRAWS) + count))
    series, inflation = np.zeros((stations, len(years))), np.ones(stations)
    for batch in batches:
        comparison.checkpoint()
        queues = _queues(len(batch.years), count, comparison.seed)
        groups = list(_same_years(batch.valid))
        if batch.block.tosses_coins:  # the tosses differ with the years
            for alike, has in groups:
                part, whole = batch.block.at(alike), [(np.arange(len(alike)), has)]
                draws[batch.stations[alike]] = _draws(part, whole, queues, count)
        else:
            draws[batch.stations] = _draws(batch.block, groups, queues, count)
        length = np.linalg.norm(batch.series, axis=1, keepdims=True)
        columns = (batch.years[:, None] == years).argmax(axis=1)[blocks.front(batch.valid)]
        series[batch.stations[:, None], columns] = batch.series / np.where(length > 0, length, 1)
        inflation[batch.stations] = batch.block.spread[0] ** 2
    regions, size = np.flatnonzero(np.diff(shares.indptr)), np.abs(draws[:, -count:]).mean(axis=1)
    return Sums(regions, shares[regions] @ draws, series, inflation, size)


def _allowance(comparison: Comparison, parts: list[Sums], weights: sparse.csr_array) -> Floats:
    """By how much more each region's variance exceeds that of its shuffles. At least 1.

    A station's own erratic weather hides a slow swing that it shares with its neighbours, so the
    station's allowance for serial correlation is too small for their mean, in which only the swing
    is left. Without more, such regions are rejected 10% of the time at the 5% level.
    """
    series, inflation, size = (
        np.concatenate([getattr(part, name) for part in parts])
        for name in ("series", "inflation", "size")
    )
    count, seen = weights.shape[0], np.count_nonzero(series, axis=0) > 0
    n_before, series = int(seen[: len(set(comparison.before))].sum()), series[:, seen]
    if not 0 < n_before < seen.sum():
        return np.ones(count)
    shared, share, had = np.zeros((count, seen.sum())), np.zeros(count), np.ones(count)
    for region in range(count):
        span = slice(*weights.indptr[region : region + 2])
        stations = weights.indices[span]
        shares = weights.data[span] * size[stations]
        if len(stations) > 1 and shares.sum() > 0:
            shares /= shares.sum()
            shared[region], share[region] = _leading(series[stations] * np.sqrt(shares)[:, None])
            had[region] = shares @ inflation[stations]
    years = np.tile(_years(comparison)[seen], (count, 1))
    rho = serial.lag_correlation(shared, years, n_before)
    needed = blocks.serial_spread(years, n_before, rho)[0] ** 2
    # The rest averages out, so in the tail the shared series counts for more than its share.
    in_tail = _CHI_SQUARED_TAIL * share / (_CHI_SQUARED_TAIL * share + 1 - share)
    return 1 + in_tail * np.maximum(needed / had - 1, 0)


def _leading(series: Floats) -> tuple[Floats, float]:
    """The first right singular vector and its squared value, by way of the smaller Gram matrix."""
    if len(series) > series.shape[1]:
        sizes, patterns = np.linalg.eigh(series.T @ series)
        return patterns[:, -1], sizes[-1]
    sizes, mixes = np.linalg.eigh(series @ series.T)
    return mixes[:, -1] @ series / np.sqrt(sizes[-1] or 1), sizes[-1]


def compare_regions(
    comparison: Comparison, parts: Iterable[Sums], weights: sparse.sparray
) -> dict[str, Floats]:
    """``NUMBERS`` for each region.

    ``weights`` is (region, station), and ``parts`` has the ``sums_of`` all its stations, in order.
    """
    count = min(comparison.shuffles, MOST_SHUFFLES)
    total = np.zeros((weights.shape[0], 1 + len(COSTS) * (1 + BOOTSTRAP_DRAWS) + count))
    kept = []
    for part in parts:
        total[part.regions] += part.total
        kept.append(replace(part, total=np.empty(0)))
    allowance = _allowance(comparison, kept, sparse.csr_array(weights))[:, None]
    costs = total[:, 1:-count].reshape(len(total), len(COSTS), -1).swapaxes(0, 1)
    found = _test(costs[0, :, 0], total[:, -count:] * allowance, total[:, 0])
    for name, values in zip(COSTS, costs, strict=True):
        low, high = _range(values, np.sqrt(allowance[:, 0]), signed=name == "impact")
        if name != "impact":  # as at a station, it reaches zero unless the test rules that out
            low = np.where(found["p_value"] > TAIL, np.minimum(low, 0), low)
        found |= {f"{name}_low": low, f"{name}_high": high}
    return found


def _same_years(valid: Mask) -> Iterator[_Group]:
    groups: dict[bytes, list[int]] = {}
    for station, has in enumerate(valid):
        groups.setdefault(has.tobytes(), []).append(station)
    for stations in groups.values():
        yield np.array(stations), valid[stations[0]]


def _draws(block: Block, groups: list[_Group], queues: _Queues, count: int) -> Floats:
    """A row for each station: its tolerance, each cost with its draws, and its shuffles."""
    costs = _redrawn(block, groups, queues)
    shuffled = _shuffled(block.for_shuffles(), groups, queues, count)
    return np.column_stack([block.tolerance, *(costs[name] for name in COSTS), shuffled])


def _tosses(block: Block, first: Floats, second: Floats) -> Tosses | None:
    return toss(first, second, block.seed) if block.tosses_coins else None


def _shuffled(block: Block, groups: list[_Group], queues: _Queues, count: int) -> Floats:
    """The divergence as (station, shuffle)."""
    deviations = block.deviations(slice(None), block.spread[0] / block.n_before)
    moves = np.empty((*deviations.shape[:2], count))
    for alike, has in groups:
        dealt = queues.dealt(has, block.n_before)
        moves[alike] = blocks.resampled(deviations[alike], dealt)
    tosses = _tosses(block, dealt, 1 - dealt)
    pooled, null = block.means(slice(None)), np.empty((len(moves), count))
    for rows, width in blocks.alike_in_width(block.widths, blocks.IN_CACHE // count):
        at = rows, slice(width)
        null[rows] = blocks.shuffled_divergence(block, rows, pooled[at], moves[at], tosses)
    return null


def _redrawn(block: Block, groups: list[_Group], queues: _Queues) -> dict[str, Floats]:
    """The costs as (station, draw): the observed ones, and then those of the bootstrap."""
    means, counts = [], np.zeros((2, block.losses.shape[2], BOOTSTRAP_DRAWS))
    for period, span in enumerate((slice(block.n_before), slice(block.n_before, None))):
        deviations = block.deviations(span, block.spread[1 + period] / len(counts[period, span]))
        moves = np.empty((*deviations.shape[:2], BOOTSTRAP_DRAWS))
        for alike, has in groups:
            drawn = queues.redrawn(np.flatnonzero(has)[span])
            moves[alike] = blocks.resampled(deviations[alike], drawn)
        counts[period, span] = drawn
        moves += block.means(span)
        means.append(moves)
    costs = blocks.costs_of(block, means[0], means[1], _tosses(block, counts[0], counts[1]))
    observed = blocks.observed_costs(block)
    return {name: np.hstack([observed[name], costs[name]]) for name in COSTS}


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
