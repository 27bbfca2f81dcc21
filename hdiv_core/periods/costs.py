"""A block's costs: as observed, under shuffles of the years, and in bootstrap draws."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import numpy as np

from hdiv_core.arrays import Floats, Integers
from hdiv_core.periods import resampling
from hdiv_core.periods.block import BOOTSTRAP_DRAWS, TAIL, Block, alike_in_width
from hdiv_core.periods.statistic import Tosses, toss

FIRST_SHUFFLES = 999
#: Means held at once. Small enough to stay in the processor's cache.
IN_CACHE = 50_000


@contextmanager
def unbuffered() -> Iterator[None]:
    """NumPy copies rows shorter than its buffer, which doubles the time to add a mean to each."""
    with np.errstate():
        np.setbufsize(256)
        yield


def rounded(values: Floats, tolerance: Floats) -> Floats:
    """(station, resample) with zero for what is only rounding."""
    kept = values * (np.abs(values) > tolerance[:, None])
    kept += 0.0  # no minus zero
    return kept


def costs_of(
    block: Block, before: Floats, after: Floats, tosses: Tosses | None, rows: Integers | None = None
) -> dict[str, Floats]:
    """The costs at all stations or in some ``rows``, from the two periods' means there."""
    rows = np.arange(len(before)) if rows is None else rows
    rule, tolerance = block.rule.at(rows), block.tolerance[rows]
    least_before, least_after, regret, changed = rule.compare(before, after, tolerance)
    regret = rounded(np.maximum(regret, 0), tolerance)
    impact = least_after - least_before
    if block.statistic.is_cost:
        mixture = before + after
        mixture *= 0.5
        divergence = rule.entropy(mixture) - (least_before + least_after) / 2
        divergence = np.minimum(np.maximum(divergence, 0), regret / 2)
    else:
        losses = block.losses[rows, : before.shape[1]]
        divergence = block.statistic.divergence(rule, before, after, losses, tosses)
        divergence = rounded(divergence, tolerance)
    return {
        "h_divergence": divergence,
        "regret": regret,
        "impact": rounded(impact, tolerance),
        "changed": changed.astype(float),
    }


def observed_costs(block: Block) -> dict[str, Floats]:
    """The costs on the years as they were, as (station, 1)."""
    before, after = block.period_means
    tosses = None
    if block.tosses_coins:
        first = (np.arange(block.losses.shape[2]) < block.n_before).astype(float)[:, None]
        tosses = toss(first, 1 - first, block.seed, in_order=True)
    return costs_of(block, before, after, tosses)


def observe(block: Block) -> dict[str, Floats]:
    """The costs and the best actions on the years as they were."""
    before, after = block.period_means
    costs = observed_costs(block)
    plan, tolerance = block.rule.plan, block.tolerance
    old = plan(before, after, tolerance)
    prefer_old = np.where(old > 0, 0.0, 1.0)
    observed = {
        **{name: costs[name] for name in ("h_divergence", "regret", "impact")},
        "loss_before": block.rule.entropy(before),
        "loss_after": block.rule.entropy(after),
        "plan_before": old,
        "plan_after": plan(after, prefer_old, tolerance),
        "plan_pooled": plan((before + after) / 2, prefer_old, tolerance),
    }
    return {name: values[..., 0] for name, values in observed.items()}


def resampled(deviations: Floats, weights: Floats) -> Floats:
    """(station, option, resample), for weights of (year, resample)."""
    stations, options, years = deviations.shape
    return (deviations.reshape(-1, years) @ weights).reshape(stations, options, -1)


def shuffled_divergence(
    block: Block, rows: Integers, pooled: Floats, moves: Floats, tosses: Tosses | None
) -> Floats:
    """At some stations, when shuffles move the first period's means from the pooled ones."""
    rule, ratio = block.rule.at(rows), block.n_before / block.n_after
    if block.statistic.is_cost:
        return rule.shuffled(pooled, moves, ratio)
    before, after = pooled + moves, pooled - ratio * moves
    losses = block.losses[rows, : pooled.shape[1]]
    return block.statistic.divergence(rule, before, after, losses, tosses)


def null_distribution(block: Block, count: int) -> Floats:
    """The divergence under each shuffle of the years, as (station, shuffle)."""
    weights = resampling.shuffles(block.n_before, block.n_after, count, block.seed)
    tolerance, block = block.tolerance, block.for_shuffles()
    pooled, deviations = block.means(slice(None)), block.deviations(slice(None), block.spread[0])
    tosses = None
    if block.tosses_coins:
        dealt = (weights > 0).astype(float)
        tosses = toss(dealt, 1 - dealt, block.seed)
    null = np.empty((len(pooled), count))
    for rows, width in alike_in_width(block.widths, IN_CACHE // min(count, FIRST_SHUFFLES)):
        means, distances = pooled[rows, :width], deviations[rows, :width]
        columns = max(64, IN_CACHE // means.size)
        for first in range(0, count, columns):
            block.checkpoint()
            some = slice(first, first + columns)
            moves, tossed = resampled(distances, weights[:, some]), tosses and tosses.columns(some)
            divergence = shuffled_divergence(block, rows, means, moves, tossed)
            null[rows, some] = rounded(divergence, tolerance[rows])
    return null


def shuffle_test(block: Block, observed: Floats, count: int) -> dict[str, Floats]:
    """P-values and chance levels."""
    null = null_distribution(block, count)
    matches = np.count_nonzero(null >= (observed - block.tolerance)[:, None], axis=1)
    null.sort(axis=1)  # quicker than a partition, with ties
    # The order statistic that a divergence must exceed for p ≤ TAIL.
    rank = min(count - int(TAIL * (count + 1)), count - 1)
    return {
        "p_value": (1 + matches) / (1 + count),
        "permutations": np.full(len(null), float(count)),
        "chance_level": null[:, rank],
    }


def drawn_costs(
    block: Block, moves: Callable[[int, Integers, int], Floats], tosses: Tosses | None
) -> dict[str, Floats]:
    """``costs_of`` as (station, draw). ``moves(period, rows, width)`` says how far the draws move
    a period's means, for the first so many options of some stations."""
    costs: dict[str, Floats] = defaultdict(lambda: np.empty((len(block.losses), BOOTSTRAP_DRAWS)))
    for rows, width in alike_in_width(block.widths, IN_CACHE // BOOTSTRAP_DRAWS):
        before, after = moves(0, rows, width), moves(1, rows, width)
        before += block.period_means[0][rows, :width]
        after += block.period_means[1][rows, :width]
        for name, values in costs_of(block, before, after, tosses, rows).items():
            costs[name][rows] = values
    return costs


def bootstrap_ranges(block: Block, observed: dict[str, Floats]) -> dict[str, Floats]:
    """Ranges of the costs, from drawing each period's years again with replacement."""
    deviations, weights, counts = [], [], np.zeros((2, block.losses.shape[2], BOOTSTRAP_DRAWS))
    for period, years in enumerate((slice(block.n_before), slice(block.n_before, None))):
        deviations.append(block.deviations(years, block.spread[1 + period]))
        size = deviations[period].shape[2]
        weights.append(resampling.bootstrap(size, BOOTSTRAP_DRAWS, block.seed, period))
        counts[period, years] = weights[period] * size + 1
    costs = drawn_costs(
        block,
        lambda period, rows, width: resampled(deviations[period][rows, :width], weights[period]),
        toss(counts[0], counts[1], block.seed) if block.tosses_coins else None,
    )
    ranges = {"change_share": costs.pop("changed").mean(axis=1)}
    rank = int(TAIL * (BOOTSTRAP_DRAWS + 1))
    for name, draws in costs.items():
        draws.sort(axis=1)
        ranges[f"{name}_low"] = np.minimum(draws[:, rank - 1], observed[name])
        ranges[f"{name}_high"] = np.maximum(draws[:, -rank], observed[name])
    # A cost that cannot be negative is above zero in almost every draw, even when nothing
    # changed. So its range reaches down to zero unless the test rules that out.
    for name in ("h_divergence_low", "regret_low"):
        np.minimum(ranges[name], 0, out=ranges[name], where=observed["p_value"] > TAIL)
    return ranges
