"""Test every series of a dataset for steps."""

import numpy as np
import xarray as xr
from numpy.lib.stride_tricks import sliding_window_view

from data_pipelines.weather.breaks.neighbours import departures, nearest_stations
from data_pipelines.weather.breaks.rules import COUNTED_FROM, RULES, Rule
from data_pipelines.weather.breaks.steps import (
    MIN_SEGMENT_YEARS,
    MIN_YEARS,
    Floats,
    Mask,
    find_steps,
)
from data_pipelines.weather.dataset import variables_of

CLIMATE_REACH_YEARS = 10  # on each side of a step in a station's own series
CLIMATE_DEVIATIONS = 3.0  # where years differ more, so do decades, as in Alaska around 2014
SAME_STEP_YEARS = 3  # the two tests may date one step this far apart
SMALLEST_COUNT = 1.0  # days or degree days a year
BLOCK_STATIONS = 512  # bounds memory


def mark_breaks(weather: xr.Dataset) -> xr.Dataset:
    """Add ``<variable>_break``: each suspected step's size in its first year, and 0 elsewhere.

    Years must be in ascending order. The weather itself is never adjusted.
    """
    lat, lon = (weather[name].to_numpy().astype(float) for name in ("lat", "lon"))
    values = {
        name: weather[name].transpose("station", "year").to_numpy().astype(float)
        for name in variables_of(weather)
        if name in RULES
    }
    found: dict[str, Floats] = {}
    for name, own in values.items():
        source = COUNTED_FROM.get(name, "")
        if source in found:
            follows = (np.isfinite(own) & np.isfinite(values[source])).sum(axis=1) >= MIN_YEARS
            sizes = found[source] * _per_degree(own, values[source])
            found[name] = np.where(np.abs(sizes) >= SMALLEST_COUNT, sizes, 0)
        else:
            follows = np.zeros(len(own), dtype=bool)
            found[name] = np.zeros(own.shape)
        rest = ~follows
        found[name][rest] = _find_breaks(own[rest], lat[rest], lon[rest], RULES[name])
    # Rounded, so that the last digit of a sum does not differ between machines.
    return weather.assign(
        {f"{name}_break": (("station", "year"), sizes.round(3)) for name, sizes in found.items()}
    )


def _per_degree(counts: Floats, temperature: Floats) -> Floats:
    """A column: how much each station's count changes with its temperature from year to year."""
    count_change, warming = np.diff(counts), np.diff(temperature)
    both = np.isfinite(count_change) & np.isfinite(warming)
    product = (count_change * warming).sum(axis=1, where=both, keepdims=True)
    return product / np.maximum((warming**2).sum(axis=1, where=both, keepdims=True), 1e-12)


def _find_breaks(values: Floats, lat: Floats, lon: Floats, rule: Rule) -> Floats:
    """Breaks in one variable, (stations, years), in its own unit."""
    level, unit = rule.scales(values)
    long_enough = np.isfinite(values).sum(axis=1) >= MIN_YEARS
    tested = np.flatnonzero(long_enough)
    blocks = [tested[at : at + BLOCK_STATIONS] for at in range(0, len(tested), BLOCK_STATIONS)]

    alone = np.zeros(values.shape)
    for block in blocks:
        alone[block] = _too_large_for_climate(values[block] / unit[block], rule)

    # Where a whole network can step, the stations that did would condemn the few that did not.
    network_wide = rule.drift is not None
    nearest = nearest_stations(lat, lon, long_enough & ~(network_wide & alone.any(axis=1)))
    # The added row is the one that index −1, "no neighbour", picks.
    comparable = np.vstack([values / level, np.full(values.shape[1], np.nan)])
    relative = np.zeros(values.shape)
    for block in blocks:
        apart = departures(comparable[block], comparable[nearest[block]], rule.min_correlation)
        relative[block] = find_steps(apart * level[block] / unit[block], rule.against_neighbours)
        if not network_wide:
            alone[block] *= ~_compared_on_both_sides(apart)
    return _combine(relative, alone) * unit


def _too_large_for_climate(series: Floats, rule: Rule) -> Floats:
    """Steps in the stations' own series."""
    if rule.drift is None:
        return find_steps(
            series, rule.alone, reach=CLIMATE_REACH_YEARS, min_deviations=CLIMATE_DEVIATIONS
        )
    sudden = find_steps(series, rule.alone, reach=CLIMATE_REACH_YEARS)
    return np.where(sudden.any(axis=1, keepdims=True), sudden, find_steps(series, rule.drift))


def _compared_on_both_sides(apart: Floats) -> Mask:
    """The years in which the test against neighbours would have seen a step."""
    compared = np.isfinite(apart)
    total = compared.sum(axis=1, keepdims=True)
    before = compared.cumsum(axis=1) - compared
    return (total >= MIN_YEARS) & (np.minimum(before, total - before) >= MIN_SEGMENT_YEARS)


def _combine(relative: Floats, alone: Floats) -> Floats:
    """The steps of both tests. Where both found one, the neighbours give the better estimate."""
    found = np.pad(relative != 0, [(0, 0), (SAME_STEP_YEARS, SAME_STEP_YEARS)])
    already_found = sliding_window_view(found, 2 * SAME_STEP_YEARS + 1, axis=1).any(axis=2)
    return np.where(already_found, relative, alone)
