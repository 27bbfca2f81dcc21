"""How much each station counts in a region's figure.

A station stands for the land of its region that is nearer to it than to any other tested station,
as far as ``REACH_KM``. So ten airports around one city share the weight that one would have had.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from threading import Thread

import numpy as np
import pandas as pd
import shapely

from data_pipelines.places import geography
from data_pipelines.places.catalogue import Region, known_regions, regions_of
from data_pipelines.places.exposure import province_exposure
from data_pipelines.places.network import Network
from data_pipelines.places.outlines import land
from data_pipelines.workers import cores, in_threads
from hdiv_core.arrays import Floats, Integers, Mask

#: Each weighting, in words that follow "with".
WEIGHTINGS = {
    "equal": "every station counting the same",
    "area": "each station weighted by the land that it stands for",
    "farmland": "each station weighted by the farmland that it stands for",
}
#: Likewise where the stations are the world model's provinces.
PROVINCE_WEIGHTINGS = {
    "equal": "every province counting the same",
    "area": "each province weighted by its area",
    "farmland": "each province weighted by its farmland",
    "people": "each province weighted by its people",
}
#: Land further than this from every tested station is not covered, and adds to no weight.
REACH_KM = 250.0

#: The land is sampled on a grid with so many points, and at most so many degrees between them.
_POINTS, _POINTS_PER_STATION, _WIDEST_STEP = 150, 40, 0.6
_MOST_ROWS, _MOST_POINTS = 1000, 20_000_000
#: The user's outlines get up to so many times the points, and about so many in all.
_OWN_FINENESS, _OWN_POINTS = 16, 250_000
_FARMLAND_RADIUS_KM = 11.0
_AT_ONCE = 20_000
_COLUMNS = {"area": 0, "farmland": 1, "people": 2}


@dataclass(frozen=True)
class Ground:
    """A region's tested stations and what they stand for: land, farmland and perhaps people."""

    stations: Integers  # positions in ``network.tested``
    sizes: Floats  # (station, 2 or 3)
    total: Floats  # (2 or 3,), with what no station covers

    def basis(self, weighting: str) -> str:
        """The weighting, or the next best where the stations stand for none of it."""
        if weighting == "equal":
            return weighting
        usable = (name for name in (weighting, "area") if self.sizes[:, _COLUMNS[name]].any())
        return next(usable, "equal")

    def weights(self, weighting: str) -> Floats:
        """The stations' weights, which add up to 1."""
        basis = self.basis(weighting)
        chosen = np.ones(len(self.stations)) if basis == "equal" else self.sizes[:, _COLUMNS[basis]]
        return chosen / chosen.sum()

    def coverage(self, weighting: str) -> float:
        """The share of the land, farmland or people that the tested stations stand for."""
        if not len(self.stations):
            return 0.0
        column = _COLUMNS.get(self.basis(weighting), 0)
        total = self.total[column]
        return min(float(self.sizes[:, column].sum() / total), 1.0) if total else np.nan


def load_maps_meanwhile() -> None:
    """Have another core read the outlines and the farmland that ``grounds`` will need."""

    def load() -> None:
        known_regions("country")
        known_regions("province")
        geography.farmland_share(0, 0)

    if cores() > 1:
        Thread(target=load).start()


def weightings_of(network: Network) -> dict[str, str]:
    return PROVINCE_WEIGHTINGS if network.is_simulated else WEIGHTINGS


def station_weights(network: Network, region: Region, weighting: str | None = None) -> pd.Series:
    """The weight of each of a region's tested stations. They add up to 1."""
    (ground,) = grounds(network, [region])
    weights = ground.weights(weighting or network.default_weighting)
    return pd.Series(weights, network.tested.index[ground.stations])


def grounds(network: Network, regions: Sequence[Region]) -> list[Ground]:
    """Each region's ``Ground``. Continents and the world are sums of their countries."""
    if network.is_simulated:
        return _of_provinces(network.tested.index, regions)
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
                    km2[found[country.code].stations] = found[country.code].sizes
                    total += found[country.code].total
            stations = np.flatnonzero(tested.index.isin(region.stations))
            found[region.code] = Ground(stations, km2[stations], total)
    nothing = Ground(np.empty(0, dtype=np.intp), np.empty((0, 2)), np.zeros(2))
    return [found.get(region.code, nothing) for region in regions]


@cache
def province_sizes() -> pd.DataFrame:
    """km² of land and of farmland, and people, by province."""
    shapes = known_regions("province")["geometry"]
    lat = shapely.get_y(shapely.centroid(shapes.to_numpy()))
    km2 = shapely.area(shapes.to_numpy()) * geography.KM_PER_DEGREE**2 * np.cos(np.radians(lat))
    exposure = province_exposure().reindex(shapes.index)
    sizes = {"area": km2, "farmland": exposure["cropland_ha"] / 100, "people": exposure["people"]}
    return pd.DataFrame(sizes).fillna(0)


def _of_provinces(tested: pd.Index, regions: Sequence[Region]) -> list[Ground]:
    """``grounds`` for the world model, where each province has its own size as weight."""
    table = province_sizes()
    sizes, rows = table.to_numpy(float), {code: row for row, code in enumerate(table.index)}
    position = {code: row for row, code in enumerate(tested)}
    found = []
    for region in regions:
        codes = region.stations.tolist()
        known = [code for code in codes if code in position]
        stations = np.array([position[code] for code in known], dtype=np.intp)
        own, whole = (sizes[[rows[code] for code in part]] for part in (known, codes))
        found.append(Ground(stations, own, whole.sum(axis=0)))
    return found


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

    def farmed(some: slice) -> Floats:
        return geography.farmland_share(lat[some], lon[some], radius_km=_FARMLAND_RADIUS_KM)

    parts = [slice(start, start + _AT_ONCE) for start in range(0, len(lat) + 1, _AT_ONCE)]
    shares = np.concatenate(list(in_threads(farmed, parts, min(cores(), len(parts)))))
    sizes, points = np.column_stack([km2, km2 * shares]), geography.in_space(lat, lon)
    sites = geography.in_space(tested["lat"].to_numpy(), tested["lon"].to_numpy())
    edges = np.searchsorted(owner, np.arange(len(regions) + 1))
    place = np.unique(sites, axis=0, return_inverse=True)[1].ravel()
    return [
        Ground(at, _share_out(sites[at], place[at], points[a:b], sizes[a:b]), sizes[a:b].sum(0))
        for at, a, b in zip(members, edges[:-1], edges[1:], strict=True)
    ]


def _share_out(sites: Floats, place: Integers, points: Floats, sizes: Floats) -> Floats:
    """Give each point's land and farmland to the nearest station within reach.

    Stations in the very same place have the same number in ``place``, and share its land.
    """
    from scipy.spatial import KDTree  # slow to import, and the world model has no use for it

    km2, placed = np.zeros((len(sites), 2)), np.isfinite(sites[:, 0])
    if not placed.any():
        return km2
    _, first, place = np.unique(place[placed], return_index=True, return_inverse=True)
    places, count = sites[placed][first], np.bincount(place)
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
