"""Steps in the mean of many yearly series at once."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]

MIN_YEARS = 10  # a shorter series says too little about its own noise
MIN_SEGMENT_YEARS = 2  # one odd year is an outlier, not a step
FULL_WEIGHT_YEARS = 8  # a level that lasts less moves a period's mean less, so must be further off
CANDIDATE_PENALTY = 10.0  # in noise variances: what a candidate step must explain
MIN_STANDARD_ERRORS = 3.5  # well above 2, because the year of the step was searched for
CORRELATION_RANGE = (0.1, 0.7)


def find_steps(
    series: Floats, min_size: float, *, reach: int | None = None, min_deviations: float = 0
) -> Floats:
    """The size of each step in the first year after it, and 0 elsewhere.

    ``series`` is (series, years), with NaN for missing years. A step counts when it is clear of
    the noise, at least ``min_size``, and at least ``min_deviations`` standard deviations of single
    years. Its size is the difference between the means of the levels on its two sides, each taken
    over at most ``reach`` years. A short reach keeps a slow trend from adding up to a step.
    """
    steps = np.zeros(series.shape)
    rows = np.flatnonzero(np.isfinite(series).sum(axis=1) >= MIN_YEARS)
    if not rows.size:
        return steps
    order, values, length = _pack(series[rows])
    sums = np.pad(values.cumsum(axis=1), ((0, 0), (1, 0)))
    least_noise = min_size / 20  # rounded values can repeat exactly
    deviation = np.maximum(_rough_noise(values, length), least_noise)
    smallest = np.maximum(min_size, min_deviations * deviation)
    starts = _best_partition(sums, length, deviation)
    noise = np.maximum(_noise_of_means(values, sums, starts, length), least_noise)

    # Drop the weakest candidate, join its two levels and look again, until all that remain count.
    active = np.flatnonzero(starts.any(axis=1))
    while active.size:
        size, before, after = _compare_sides(sums[active], starts[active], length[active], reach)
        shorter = np.minimum(before, after)
        standard_error = noise[active, None] * np.sqrt(1 / before + 1 / after)
        needed = np.maximum(
            MIN_STANDARD_ERRORS * standard_error,
            smallest[active, None] * np.maximum(FULL_WEIGHT_YEARS / shorter, 1),
        )
        strength = np.abs(size) / needed
        # Squeezed below 1, so that these all go, but still the weakest first.
        strength = np.where(shorter < MIN_SEGMENT_YEARS, np.tanh(strength) / 2, strength)
        strength[~starts[active]] = np.inf
        settled = strength.min(axis=1) >= 1
        done = active[settled]
        steps[rows[done, None], order[done]] = np.where(starts[done], size[settled], 0)
        starts[active[~settled], strength[~settled].argmin(axis=1)] = False
        active = active[~settled]
    return steps


def _pack(series: Floats) -> tuple[NDArray[np.intp], Floats, NDArray[np.intp]]:
    """Close the gaps: the year each value came from, the values padded with 0, and their count."""
    missing = ~np.isfinite(series)
    order = np.argsort(missing, axis=1, kind="stable")
    values = np.take_along_axis(np.where(missing, 0, series), order, axis=1)
    return order, values, (~missing).sum(axis=1)


def _rough_noise(values: Floats, length: NDArray[np.intp]) -> Floats:
    """A standard deviation from the changes between years, which a few steps hardly affect."""
    inside = np.arange(1, values.shape[1]) < length[:, None]
    return np.sqrt(np.pi) / 2 * np.abs(np.diff(values, axis=1)).mean(axis=1, where=inside)


def _best_partition(sums: Floats, length: NDArray[np.intp], noise: Floats) -> Mask:
    """Where levels start in the fit that minimises squared error plus a penalty for each level.

    Dynamic programming finds the exact optimum, so a level that returns to where it was is found
    too, which a search for one step at a time misses.
    """
    scaled = np.ascontiguousarray((sums / noise[:, None]).T)
    cost = np.zeros(scaled.shape)
    last_start = np.zeros(scaled.shape, dtype=np.intp)
    row = np.arange(len(length))
    for end in range(1, length.max() + 1):
        explained = (scaled[end] - scaled[:end]) ** 2 / np.arange(end, 0, -1)[:, None]
        options = cost[:end] - explained
        last_start[end] = options.argmin(axis=0)
        cost[end] = options[last_start[end], row] + CANDIDATE_PENALTY
    starts = np.zeros((len(length), sums.shape[1] - 1), dtype=bool)
    position = length
    while position.any():
        position = last_start[position, row]
        starts[row, position] = position > 0
    return starts


def _level_bounds(
    starts: Mask, length: NDArray[np.intp]
) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """For each position, the first position of its level and the first one after that level."""
    position = np.arange(starts.shape[1])
    first = np.maximum.accumulate(np.where(starts, position, 0), axis=1)
    later = np.where(np.roll(starts, -1, axis=1), position + 1, length[:, None])
    return first, np.minimum.accumulate(later[:, ::-1], axis=1)[:, ::-1]


def _mean(sums: Floats, first: NDArray[np.intp], end: NDArray[np.intp]) -> Floats:
    total = np.take_along_axis(sums, end, axis=1) - np.take_along_axis(sums, first, axis=1)
    return total / np.maximum(end - first, 1)


def _compare_sides(
    sums: Floats, starts: Mask, length: NDArray[np.intp], reach: int | None
) -> tuple[Floats, NDArray[np.intp], NDArray[np.intp]]:
    """At each start, the change of the mean, and the years before and after that it rests on."""
    position = np.broadcast_to(np.arange(starts.shape[1]), starts.shape)
    own_first, end = _level_bounds(starts, length)
    first = np.pad(own_first[:, :-1], ((0, 0), (1, 0)))
    if reach is not None:
        first, end = np.maximum(first, position - reach), np.minimum(end, position + reach)
    size = _mean(sums, position, end) - _mean(sums, first, position)
    return size, np.maximum(position - first, 1), np.maximum(end - position, 1)


def _noise_of_means(values: Floats, sums: Floats, starts: Mask, length: NDArray[np.intp]) -> Floats:
    """The standard deviation about the levels, widened for serial correlation.

    A mean of n years then has the standard error noise / √n.
    """
    inside = np.arange(values.shape[1]) < length[:, None]
    residual = np.where(inside, values - _mean(sums, *_level_bounds(starts, length)), 0)
    squares = (residual**2).sum(axis=1)
    levels = starts.sum(axis=1) + 1
    lag_one = (residual[:, 1:] * residual[:, :-1]).sum(axis=1) / np.maximum(squares, 1e-12)
    # Every fitted mean hides some correlation: about (1 + 3r) / n for a level of n years.
    correlation = np.clip(lag_one + (1 + 3 * lag_one) * levels / length, *CORRELATION_RANGE)
    variance = squares / np.maximum(length - 2 * levels + 1, 1)
    return np.sqrt(variance * (1 + correlation) / (1 - correlation))
