"""How much each station counts in a region's figure.

A station stands for the land of its region that is nearer to it than to any other tested station,
as far as ``REACH_KM``. So ten airports around one city share the weight that one would have had.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import shapely
from scipy.spatial import KDTree

from data_pipelines.places import geography
from data_pipelines.places.catalogue import Region, regions_of
from data_pipelines.places.network import Network
from data_pipelines.places.outlines import land
from hdiv_core.arrays import Floats, Integers, Mask

#: Each weighting, in words that follow "with".
WEIGHTINGS = {
    "equal": "every station counting the same",
    "area": "each station weighted by the land that it stands for",
    "farmland": "each station weighted by the farmland that it stands for",
}
#: Land further than this from every tested station is not covered, and adds to no weight.
REACH_KM = 250.0

#: The land is sampled on a grid with so many points, and at most so many degrees between them.
_POINTS, _POINTS_PER_STATION, _WIDEST_STEP = 150, 40, 0.6
_MOST_ROWS, _MOST_POINTS = 1000, 20_000_000
#: The user's outlines get up to so many times the points, and about so many in all.
_OWN_FINENESS, _OWN_POINTS = 16, 250_000
_FARMLAND_RADIUS_KM = 11.0


@dataclass(frozen=True)
class Ground:
    """A region's tested stations and what they stand for. The columns are land and farmland."""

    stations: Integers  # positions in ``network.tested``
    km2: Floats  # (station, 2)
    total_km2: Floats  # (2,), with what no station covers

    def basis(self, weighting: str) -> str:
        """The weighting, or the next best where the stations stand for no farmland or no land."""
        covered = self.km2.sum(axis=0)
        if weighting == "farmland" and covered[1] > 0:
            return weighting
        return "area" if weighting != "equal" and covered[0] > 0 else "equal"

    def weights(self, weighting: str) -> Floats:
        """They add up to 1."""
        sizes = np.column_stack([np.ones(len(self.stations)), self.km2])
        chosen = sizes[:, list(WEIGHTINGS).index(self.basis(weighting))]
        return chosen / chosen.sum()

    def coverage(self, weighting: str) -> float:
        """The share of the land or farmland that is within reach of a tested station."""
        column = int(self.basis(weighting) == "farmland")
        total = self.total_km2[column]
        if not len(self.stations):
            return 0.0
        return min(float(self.km2[:, column].sum() / total), 1.0) if total else np.nan


def station_weights(network: Network, region: Region, weighting: str | None = None) -> pd.Series:
    """The weight of each of a region's tested stations. They add up to 1."""
    (ground,) = grounds(network, [region])
    weights = ground.weights(weighting or network.default_weighting)
    return pd.Series(weights, network.tested.index[ground.stations])


def grounds(network: Network, regions: Sequence[Region]) -> list[Ground]:
    """The world and the continents are put together from their countries, so that all agree."""
    tested, wide = network.tested, ("world", "continent")
    with_numbers = set(tested.index.tolist())
    drawn = {
        region.code: region
        for region in regions
        if region.level not in wide and with_numbers.intersection(region.stations.tolist())
    }
    countries = []
    if any(region.level in wide for region in regions):
        countries = regions_of(network, "country", empty=True)
        # Ice that nobody farms or lives on would make the world look less covered than it is.
        countries = [c for c in countries if c.parent != "antarctica" or len(c.stations)]
        drawn |= {country.code: country for country in countries}
    found = dict(zip(drawn, _surveyed(tested, list(drawn.values())), strict=True))
    for region in regions:
        if region.level in wide:
            km2, total = np.zeros((len(tested), 2)), np.zeros(2)
            for country in countries:
                if region.level == "world" or country.parent == region.code:
                    km2[found[country.code].stations] = found[country.code].km2
                    total += found[country.code].total_km2
            stations = np.flatnonzero(tested.index.isin(region.stations))
            found[region.code] = Ground(stations, km2[stations], total)
    nothing = Ground(np.empty(0, dtype=np.intp), np.empty((0, 2)), np.zeros(2))
    return [found.get(region.code, nothing) for region in regions]


def _surveyed(tested: pd.DataFrame, regions: Sequence[Region]) -> list[Ground]:
    if not regions:
        return []
    position = {station: row for row, station in enumerate(tested.index.tolist())}
    members = [
        np.array([position[s] for s in region.stations.tolist() if s in position], dtype=np.intp)
        for region in regions
    ]
    wanted = np.array([_POINTS + _POINTS_PER_STATION * len(stations) for stations in members])
    is_own = np.array([region.level == "own" for region in regions])
    if is_own.any():
        wanted[is_own] *= int(np.clip(_OWN_POINTS / wanted[is_own].sum(), 1, _OWN_FINENESS))
    owner, lat, lon, km2 = _sample(np.array([r.geometry for r in regions]), wanted, is_own)
    # The user's own outlines, and a selection above all, may take in the sea.
    own = is_own[owner]
    if own.any():
        km2[own] *= land().cover(lat[own], lon[own])
    farmed = geography.farmland_share(lat, lon, radius_km=_FARMLAND_RADIUS_KM)
    sizes, points = np.column_stack([km2, km2 * farmed]), geography.in_space(lat, lon)
    sites = geography.in_space(tested["lat"].to_numpy(), tested["lon"].to_numpy())
    edges = np.searchsorted(owner, np.arange(len(regions) + 1))
    return [
        Ground(stations, _share_out(sites[stations], points[a:b], sizes[a:b]), sizes[a:b].sum(0))
        for stations, a, b in zip(members, edges[:-1], edges[1:], strict=True)
    ]


def _share_out(sites: Floats, points: Floats, sizes: Floats) -> Floats:
    """Give each point's land and farmland to the nearest station within reach."""
    km2, placed = np.zeros((len(sites), 2)), np.isfinite(sites[:, 0])
    if not placed.any():
        return km2
    # Stations in the very same place share it.
    places, place, count = np.unique(sites[placed], axis=0, return_inverse=True, return_counts=True)
    _, nearest = KDTree(places).query(points, distance_upper_bound=REACH_KM)
    sums = [np.bincount(nearest, size, len(places) + 1)[:-1] / count for size in sizes.T]
    km2[placed] = np.column_stack(sums)[place]
    if not placed.all():  # one without a position counts as the average station does
        km2[~placed] = km2[placed].mean(axis=0)
        km2 *= placed.mean()
    return km2


def _sample(
    shapes: np.ndarray, wanted: Integers, anchored: Mask
) -> tuple[Integers, Floats, Floats, Floats]:
    """Points all over each shape: the shape's number, latitude, longitude and the km² of each.

    An ``anchored`` shape's points lie on a fixed lattice, so that two drawings of it share them.
    """
    parts, owner = shapely.get_parts(shapes, return_index=True)
    shapely.prepare(parts)
    west, south, east, north = shapely.bounds(parts).T
    step = np.sqrt(shapely.area(shapes) / wanted).clip(1e-6, _WIDEST_STEP)[owner]
    fixed = anchored[owner] & (np.minimum(east - west, north - south) > step)
    step[fixed] = 2 ** np.floor(np.log2(step[fixed]))
    for edge, outward in ((west, np.floor), (south, np.floor), (east, np.ceil), (north, np.ceil)):
        edge[fixed] = outward(edge[fixed] / step[fixed]) * step[fixed]
    columns, rows = (
        np.ceil(span / step).clip(1, _MOST_ROWS).astype(int)
        for span in (east - west, north - south)
    )
    # A sliver along a diagonal fills next to nothing of its box, and many would fill the memory.
    if (excess := (columns * rows).sum() / _MOST_POINTS) > 1:
        columns, rows = (np.ceil(count / np.sqrt(excess)).astype(int) for count in (columns, rows))
    part = np.repeat(np.arange(len(parts)), columns * rows)
    row, column = np.divmod(np.arange(len(part)) - np.searchsorted(part, part), columns[part])
    lon = west[part] + (column + 0.5) * ((east - west) / columns)[part]
    lat = south[part] + (row + 0.5) * ((north - south) / rows)[part]
    inside = (columns * rows == 1)[part]  # an islet is one point, wherever in its box that falls
    inside[~inside] = shapely.contains_xy(parts[part[~inside]], lon[~inside], lat[~inside])
    part, lat, lon = part[inside], lat[inside], lon[inside]
    square_degrees = shapely.area(parts)[part] / np.bincount(part)[part]
    km2 = square_degrees * geography.KM_PER_DEGREE**2 * np.cos(np.radians(lat))
    return owner[part], lat, lon, km2
