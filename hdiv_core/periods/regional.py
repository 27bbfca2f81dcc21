"""Compare two periods over regions, whose costs are weighted means of their stations' costs.

Neighbours share their good and bad years, so they are not independent witnesses. Every resample
therefore picks the same calendar years at all stations, which keeps whatever correlation they have.

A resample is a queue of years. A station passes over the years that it lacks and takes as many of
the others as it needs. So each station's own resamples are just what they would be alone, with its
own numbers of years, and two stations differ only where their gaps force them to.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache, partial

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from hdiv_core.arrays import Floats, Integers, Mask
from hdiv_core.periods import block as blocks
from hdiv_core.periods import costs, serial
from hdiv_core.periods.batches import Batch
from hdiv_core.periods.block import BOOTSTRAP_DRAWS, TAIL, Block
from hdiv_core.periods.comparison import Comparison
from hdiv_core.periods.statistic import toss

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
        order = generator.random((shuffles, years)).argsort(axis=1).argsort(axis=1)
        places = np.ascontiguousarray(order.T, dtype=np.int16)  # (year, shuffle)
        # Among many stations the same few gaps come up again and again.
        self._redrawn = lru_cache(_COUNTS_KEPT // (years * BOOTSTRAP_DRAWS))(
            partial(_first, redraws)
        )
        self._dealt = lru_cache(_COUNTS_KEPT // (years * shuffles))(partial(_dealt, places))

    def redrawn(self, has: Mask, span: slice) -> Floats:
        """How often each of a period's years is drawn, as (year, bootstrap draw)."""
        return self._redrawn(tuple(has.nonzero()[0][span].tolist())).astype(float)

    def dealt(self, has: Mask, n_before: int) -> Floats:
        """Whether each of some years is dealt to the first period, as (year, shuffle)."""
        return self._dealt(has.tobytes(), n_before).astype(float)


_queues = lru_cache(maxsize=2)(_Queues)


def _dealt(places: NDArray[np.int16], years: bytes, n_before: int) -> Mask:
    has, end = np.frombuffer(years, bool), np.full(places.shape[1], n_before, dtype=np.int16)
    passed_over = places[~has]
    while not np.array_equal(end, further := n_before + (passed_over < end).sum(0, np.int16)):
        end = further
    return places[has] < end


def _first(queue: Floats, years: tuple[int, ...]) -> NDArray[np.uint8]:
    """How often each of n years is among their first n arrivals, as (year, resample)."""
    times, count = queue[:, list(years)], len(years)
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


@costs.unbuffered()
def sums_of(comparison: Comparison, batches: Iterable[Batch], weights: sparse.sparray) -> Sums:
    """Resample some stations. ``weights`` is (region, station), and 0 for one without a batch."""
    count, years = min(comparison.shuffles, MOST_SHUFFLES), _years(comparison)
    shares, stations = sparse.csr_array(weights), weights.shape[1]
    draws = np.zeros((stations, 1 + len(COSTS) * (1 + BOOTSTRAP_DRAWS) + count))
    series, inflation = np.zeros((stations, len(years))), np.ones(stations)
    for batch in batches:
        comparison.checkpoint()
        queues = _queues(len(batch.years), count, comparison.seed)
        if batch.block.tosses_coins:  # the tosses differ with the years
            for alike in _same_years(batch.valid):
                part = batch.block.at(alike)
                draws[batch.stations[alike]] = _draws(part, batch.valid[alike], queues, count)
        else:
            draws[batch.stations] = _draws(batch.block, batch.valid, queues, count)
        length = np.linalg.norm(batch.series, axis=1, keepdims=True)
        columns = (batch.years[:, None] == years).argmax(axis=1)[blocks.front(batch.valid)]
        series[batch.stations[:, None], columns] = batch.series / np.where(length > 0, length, 1)
        inflation[batch.stations] = batch.block.spread[0] ** 2
    regions = np.flatnonzero(np.diff(shares.indptr))
    # Where no shuffle changes the best action, the size would otherwise be that of rounding.
    size = np.maximum(np.abs(draws[:, -count:]).mean(axis=1), draws[:, 0])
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
    by_cost = total[:, 1:-count].reshape(len(total), len(COSTS), -1).swapaxes(0, 1)
    found = _test(by_cost[0, :, 0], total[:, -count:] * allowance, total[:, 0])
    for name, values in zip(COSTS, by_cost, strict=True):
        low, high = _range(values, np.sqrt(allowance[:, 0]), signed=name == "impact")
        if name != "impact":  # as at a station, it reaches zero unless the test rules that out
            low = np.where(found["p_value"] > TAIL, np.minimum(low, 0), low)
        found |= {f"{name}_low": low, f"{name}_high": high}
    return found


def _same_years(valid: Mask) -> Iterator[Integers]:
    groups: dict[bytes, list[int]] = {}
    for station, has in enumerate(valid):
        groups.setdefault(has.tobytes(), []).append(station)
    return map(np.array, groups.values())


def _draws(block: Block, valid: Mask, queues: _Queues, count: int) -> Floats:
    """A row for each station: its tolerance, each cost with its draws, and its shuffles."""
    observed, drawn = costs.observed_costs(block), _redrawn(block, valid, queues)
    columns = [part[name] for name in COSTS for part in (observed, drawn)]
    shuffled = _shuffled(block.for_shuffles(), valid, queues, count)
    return np.column_stack([block.tolerance, *columns, shuffled])


def _moves(deviations: Floats, valid: Mask, counts: Callable[[Mask], Floats]) -> Floats:
    """``costs.resampled``, where each station's weights depend on the years that it has."""
    if (valid == valid[0]).all():
        return costs.resampled(deviations, counts(valid[0]))
    return np.array([part @ counts(has) for part, has in zip(deviations, valid, strict=True)])


def _shuffled(block: Block, valid: Mask, queues: _Queues, count: int) -> Floats:
    """The divergence as (station, shuffle)."""
    deviations = block.deviations(slice(None), block.spread[0] / block.n_before)
    dealt, tosses = partial(queues.dealt, n_before=block.n_before), None
    if block.tosses_coins:
        tosses = toss(first := dealt(valid[0]), 1 - first, block.seed)
    pooled, null = block.means(slice(None)), np.empty((len(valid), count))
    for rows, width in blocks.alike_in_width(block.widths, costs.IN_CACHE // count):
        moves = _moves(deviations[rows, :width], valid[rows], dealt)
        null[rows] = costs.shuffled_divergence(block, rows, pooled[rows, :width], moves, tosses)
    return null


def _redrawn(block: Block, valid: Mask, queues: _Queues) -> dict[str, Floats]:
    """The costs as (station, bootstrap draw)."""
    spans, tosses = (slice(block.n_before), slice(block.n_before, None)), None
    deviations = [
        block.deviations(span, spread / size)
        for span, spread, size in zip(
            spans, block.spread[1:], (block.n_before, block.n_after), strict=True
        )
    ]
    counts = [partial(queues.redrawn, span=span) for span in spans]
    if block.tosses_coins:
        whole = np.zeros((2, block.losses.shape[2], BOOTSTRAP_DRAWS))
        whole[0, spans[0]], whole[1, spans[1]] = (drawn(valid[0]) for drawn in counts)
        tosses = toss(whole[0], whole[1], block.seed)

    def moves(period: int, rows: Integers, width: int) -> Floats:
        return _moves(deviations[period][rows, :width], valid[rows], counts[period])

    return costs.drawn_costs(block, moves, tosses)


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
