"""A station's departure from its neighbours: what is left when the shared climate is taken out."""

import numpy as np
from numpy.typing import NDArray

from data_pipelines.places.geography import EARTH_RADIUS_KM, on_sphere
from data_pipelines.weather.breaks.steps import MIN_YEARS, Floats, Mask
from data_pipelines.workers import cores

RADIUS_KM = 500
CANDIDATES = 20  # the nearest stations, of which the most alike serve
NEIGHBOURS = 9
MIN_NEIGHBOURS = 3  # the fewest among which one faulty station is outvoted


def nearest_stations(lat: Floats, lon: Floats, eligible: Mask) -> NDArray[np.intp]:
    """For each station, the rows of the nearest other eligible stations, padded with −1."""
    from scipy.spatial import KDTree  # slow to import, and the world model has no use for it

    points = on_sphere(lat, lon)
    placed = np.isfinite(points).all(axis=1)
    pool = np.flatnonzero(placed & eligible)
    chord = 2 * np.sin(RADIUS_KM / EARTH_RADIUS_KM / 2)
    _, found = KDTree(points[pool]).query(
        points[placed], CANDIDATES + 1, distance_upper_bound=chord, workers=cores()
    )
    nearest = np.full((len(lat), CANDIDATES + 1), -1)
    nearest[placed] = np.append(pool, -1)[found]
    nearest[nearest == np.arange(len(lat))[:, None]] = -1
    return nearest


def departures(own: Floats, candidates: Floats, min_correlation: float) -> Floats:
    """Each series less the median of its neighbours, and NaN in years with too few of them.

    ``own`` is (stations, years) and ``candidates`` is (stations, candidates, years).
    """
    likeness = _correlation_of_changes(own, candidates)
    best = np.argsort(-likeness, axis=1, kind="stable")[:, :NEIGHBOURS]
    row = np.arange(len(own))[:, None]
    differences = own[:, None] - candidates[row, best]
    differences[likeness[row, best] < min_correlation] = np.nan

    # Each neighbour has its own level. Fitting that against the consensus, over the years that
    # the neighbour has, keeps one that opens or closes from making a step.
    differences -= _median(differences, axis=2)[:, :, None]
    consensus = _median(differences, axis=1)
    differences -= _median(differences - consensus[:, None], axis=2)[:, :, None]
    enough = np.isfinite(differences).sum(axis=1) >= MIN_NEIGHBOURS
    return np.where(enough, _median(differences, axis=1), np.nan)


def _correlation_of_changes(own: Floats, candidates: Floats) -> Floats:
    """How alike the changes from year to year are, which a step spoils in one year only.

    A pair with too few years in common gets −inf.
    """
    ours, theirs = np.diff(own)[:, None], np.diff(candidates)
    both = np.isfinite(ours) & np.isfinite(theirs)
    ours, theirs = np.where(both, ours, 0), np.where(both, theirs, 0)
    spread = np.sqrt(np.vecdot(ours, ours) * np.vecdot(theirs, theirs))
    correlation = np.vecdot(ours, theirs) / np.maximum(spread, 1e-12)
    return np.where(both.sum(axis=2) >= MIN_YEARS - 1, correlation, -np.inf)


def _median(values: Floats, axis: int) -> Floats:
    """``np.nanmedian``, several times faster on short axes and silent where all are missing."""
    ordered = np.sort(values, axis=axis)
    count = np.isfinite(values).sum(axis=axis, keepdims=True)
    low = np.take_along_axis(ordered, (count - 1) // 2, axis=axis)
    high = np.take_along_axis(ordered, count // 2, axis=axis)
    return ((low + high) / 2).squeeze(axis)
