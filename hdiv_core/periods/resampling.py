"""Shuffles and bootstrap draws of years, as matrices of weights.

A matrix has one row per year and one column per resample. Multiplying a series by it gives the
distance of each resample's mean from the mean of the series. The draws depend on the seed and the
numbers of years alone, so a station's result is the same whichever stations are beside it.
"""

import math
from functools import lru_cache

import numpy as np

from hdiv_core.arrays import Floats, Integers, Mask, Seed

#: A larger matrix of shuffles is drawn afresh, so that the cache stays under 400 MB.
_WEIGHTS_KEPT = 6_000_000


def smallest_p_value(n_before: int, n_after: int, shuffles: int) -> float:
    """The p-value of a change so large that no other split of the years matches it.

    The observed split is one of C(n, n_before), and with equal periods its mirror image ties.
    """
    ties = 2 if n_before == n_after else 1
    return max(ties / math.comb(n_before + n_after, n_before), 1 / (1 + shuffles))


def shuffles(n_before: int, n_after: int, count: int, seed: int) -> Floats:
    """Weights for the first period's mean when the years are dealt to the periods at random.

    A larger ``count`` begins with the same shuffles as a smaller one.
    """
    is_small = (n_before + n_after) * count <= _WEIGHTS_KEPT
    dealt = (_kept_dealt if is_small else _dealt)(n_before, n_after, count, seed)
    weights = dealt / n_before
    weights -= 1 / len(dealt)
    return weights


def _dealt(n_before: int, n_after: int, count: int, seed: int) -> Mask:
    n = n_before + n_after
    in_first = np.tile(np.arange(n) < n_before, (count, 1))
    dealt = np.random.default_rng([seed, n_before, n_after]).permuted(in_first, axis=1)
    return np.ascontiguousarray(dealt.T)


_kept_dealt = lru_cache(maxsize=64)(_dealt)


@lru_cache(maxsize=64)
def bootstrap(n: int, count: int, seed: int, period: int) -> Floats:
    """Weights for a period's mean when its ``n`` years are drawn with replacement."""
    draws = np.random.default_rng([seed, n, period, 1]).multinomial(n, np.full(n, 1 / n), count)
    return (np.ascontiguousarray(draws.T) - 1) / n


def coin_flips(n_first: int, n_second: int, rng: Seed) -> tuple[Integers, Integers, Mask]:
    """Random pairs of rows from two samples, and for each pair whether the mixture takes the first.

    There are as many pairs as the smaller sample has rows.
    """
    generator, size = np.random.default_rng(rng), min(n_first, n_second)
    first, second = generator.permutation(n_first)[:size], generator.permutation(n_second)[:size]
    return first, second, generator.random(size) < 0.5


def reach(weights: Floats) -> float:
    """The most standard deviations that any column can move a mean, by Cauchy-Schwarz."""
    return float(np.sqrt(len(weights) * (weights**2).sum(axis=0).max()))
