"""Allowance for the correlation between one year's weather and the next."""

import numpy as np

from hdiv_core.arrays import Floats, Integers

MAX_CORRELATION = 0.9


def persistence(losses: Floats, series: Floats, years: Integers, n_before: int) -> Floats:
    """Each station's lag-1 correlation, in the direction of weather that separates its options.

    ``series`` is the ``first_component`` of the losses. It and ``years`` are (station, year), the
    first period first. Its linear trend is removed, so that the change being tested is not taken
    for persistence.
    """
    return lag_correlation(series, years, n_before)


def lag_correlation(series: Floats, years: Integers, n_before: int) -> Floats:
    """The lag-1 correlation of each row of (station, year), with its trend or step removed."""
    n = years.shape[1]
    if n <= 4:
        return np.zeros(len(years))
    order = np.argsort(years, axis=1)
    years = np.take_along_axis(years, order, axis=1)
    series = np.take_along_axis(series, order, axis=1)
    time = years - years.mean(axis=1, keepdims=True)
    series = _without(series, time)
    # A line cannot follow a large, sudden change. What it leaves would pass for persistence and
    # hide the clearest changes of all, so a step that dominates the remainder goes too.
    rest = _without(series, _without((order < n_before) - n_before / n, time))
    sudden = (rest**2).sum(axis=1) < (series**2).sum(axis=1) / 2
    series[sudden] = rest[sudden]

    adjacent = np.diff(years, axis=1) == 1
    products = (series[:, 1:] * series[:, :-1] * adjacent).sum(axis=1)
    squares = (series**2).sum(axis=1) * adjacent.sum(axis=1) / (n - 1)
    r = np.divide(products, squares, out=np.zeros_like(products), where=squares > 1e-18)
    # Removing a mean and a trend from n years biases r by about −(2 + 4ρ)/n.
    return np.clip((n * r + 2) / (n - 4), 0, MAX_CORRELATION)


def level_persistence(losses: Floats, plan: Floats, years: Integers, n_before: int) -> Floats:
    """The lag-1 correlation of the yearly loss under a plan, which is (station, option, 1)."""
    series = (np.nan_to_num(losses - losses[..., :1]) * plan).sum(axis=1)
    series -= series.mean(axis=1, keepdims=True)
    series /= np.maximum(np.abs(series).max(axis=1, keepdims=True), np.finfo(float).tiny)
    return lag_correlation(series, years, n_before)


def _without(series: Floats, pattern: Floats) -> Floats:
    """What is left of each row after a least-squares fit of its pattern."""
    return series - pattern * ((pattern * series).sum(axis=1) / (pattern**2).sum(axis=1))[:, None]


def first_component(losses: Floats) -> Floats:
    """The first principal component of the double-centred table, scaled to at most 1.

    ``losses`` is (station, option, year) with NaN for options that a station lacks. The component
    is found by power iteration, for speed.
    """
    stations, options, years = losses.shape
    means = losses @ np.full(years, 1 / years)
    table, present = losses - means[..., None], ~np.isnan(means)
    if lacking := not present.all():
        table[~present] = 0
    table -= (present / present.sum(axis=1, keepdims=True))[:, None] @ table
    if lacking:
        table[~present] = 0
    strongest = np.einsum("sky,sky->sk", table, table).argmax(axis=1)
    series = table[np.arange(stations), strongest, :, None]
    factors = [table, table.swapaxes(1, 2)]
    if options > years:
        factors = [factors[1] @ table]
    for _ in range(12):
        for factor in factors:
            series = factor @ series
        series /= np.maximum(np.abs(series).max(axis=1, keepdims=True), np.finfo(float).tiny)
    return series[..., 0]


def inflation(years: Integers, weights: Floats, rho: Floats) -> Floats:
    """How much more a weighted sum of years varies than resampling single years suggests.

    √[wᵀCw / (wᵀw · (n − ΣC/n)/(n − 1))] with Cᵢⱼ = ρ^|yearᵢ − yearⱼ|. The second factor of the
    divisor is there because correlated years also understate their own variance.
    """
    n = years.shape[1]
    if n < 2:
        return np.ones(len(years))
    order = np.argsort(years, axis=1)
    decay = rho[:, None] ** np.diff(np.take_along_axis(years, order, axis=1), axis=1)
    sample_variance = (n - _quadratic_form(np.ones(years.shape), decay) / n) / (n - 1)
    return np.sqrt(_quadratic_form(weights[order], decay) / (weights @ weights * sample_variance))


def _quadratic_form(weights: Floats, decay: Floats) -> Floats:
    """wᵀCw in one pass over the years, without forming C."""
    earlier = np.zeros(len(weights))
    total = (weights**2).sum(axis=1)
    for year in range(1, weights.shape[1]):
        earlier = (earlier + weights[:, year - 1]) * decay[:, year - 1]
        total += 2 * weights[:, year] * earlier
    return total
