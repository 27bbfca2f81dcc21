"""Where things are: countries, provinces, farmland and distances, from the bundled files.

Positions are in degrees. Longitudes may run from −180 to 180 or from 0 to 360.
"""

from functools import cache

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely
from numpy.typing import ArrayLike, NDArray

from data_pipelines import bundled

EARTH_RADIUS_KM = 6371.0088
KM_PER_DEGREE = EARTH_RADIUS_KM * np.pi / 180

# Reaches lighthouses and islets that are too small for the outlines, but not ships at sea.
COAST_KM = 100.0

# MODIS sees small fields among trees or grass as forest or savanna: it finds next to no cropland
# in Finland or Kordofan. So a little cropland in a wide circle marks a farming region, and green
# land close by keeps out the deserts and rocks that such a circle also reaches.
FARMLAND_RADIUS_KM = 200.0
FARMLAND_MIN_SHARE = 0.001
GREEN_RADIUS_KM = 25.0
GREEN_MIN_SHARE = 0.05


def distance_km(
    lat1: ArrayLike, lon1: ArrayLike, lat2: ArrayLike, lon2: ArrayLike
) -> NDArray[np.float64]:
    """Great-circle distance by the haversine formula. The arguments broadcast."""
    phi1, lambda1, phi2, lambda2 = (
        np.radians(np.asarray(degrees, dtype=float)) for degrees in (lat1, lon1, lat2, lon2)
    )
    haversine = (
        np.sin((phi2 - phi1) / 2) ** 2
        + np.cos(phi1) * np.cos(phi2) * np.sin((lambda2 - lambda1) / 2) ** 2
    )
    return 2 * EARTH_RADIUS_KM * np.arcsin(np.sqrt(np.clip(haversine, 0, 1)))


def on_sphere(lat: ArrayLike, lon: ArrayLike) -> NDArray[np.float64]:
    """Positions on a sphere of radius 1, with x, y and z along a new last axis."""
    phi, lam = np.radians(lat), np.radians(lon)
    return np.stack([np.cos(phi) * np.cos(lam), np.cos(phi) * np.sin(lam), np.sin(phi)], axis=-1)


def in_space(lat: ArrayLike, lon: ArrayLike) -> NDArray[np.float64]:
    """Positions in km from the Earth's centre, where the date line is no edge."""
    return EARTH_RADIUS_KM * np.atleast_2d(on_sphere(lat, lon))


@cache
def _outlines(kind: str) -> gpd.GeoDataFrame:
    return gpd.read_parquet(bundled.FOLDER / f"{kind}.parquet")


@cache
def _country_table() -> pd.DataFrame:
    columns = ["country", "name", "lat", "lon"]
    return pd.read_parquet(bundled.FOLDER / "countries.parquet", columns=columns).set_index(
        "country"
    )


def countries() -> gpd.GeoDataFrame:
    """One row for each ISO 3166 country or territory, and Kosovo as XKX.

    Columns: ``country`` (alpha-3), ``name``, ``continent``, ``iso2``, ``m49`` and ``fips``
    (text, "" where there is none), ``lat`` and ``lon`` of the centre, and ``geometry``. Outlines
    are true to about 1 km: simplify them before sending a map of the world to a browser.
    """
    return _outlines("countries").copy()


def provinces(country: str | None = None) -> gpd.GeoDataFrame:
    """The provinces of one country (alpha-3), or of all.

    Columns: ``name``, ``code`` (ISO 3166-2, or ""), ``country`` and ``geometry``.
    """
    table = _outlines("provinces")
    if country is None:
        return table.copy()
    return table[table["country"] == country].reset_index(drop=True)


def country_name(code: str) -> str:
    """The English name for an alpha-3 code, or the code itself if it is unknown."""
    return _country_table()["name"].get(code, code)


def country_centres() -> pd.DataFrame:
    """``lat`` and ``lon`` of the centre of each country's largest landmass, by alpha-3 code."""
    return _country_table()[["lat", "lon"]]


def _positions(
    lat: ArrayLike, lon: ArrayLike
) -> tuple[NDArray[np.bool_], NDArray[np.float64], NDArray[np.float64]]:
    """Which positions are on the globe, and those as flat arrays with longitudes within ±180."""
    lats, lons = np.broadcast_arrays(np.asarray(lat, dtype=float), np.asarray(lon, dtype=float))
    known = np.asarray((np.abs(lats) <= 90) & np.isfinite(lons))
    return known, lats[known], (lons[known] + 180) % 360 - 180


@cache
def _landmasses() -> tuple[shapely.STRtree, NDArray[np.str_]]:
    """An index of every mainland and island, and the country of each."""
    table = _outlines("countries")
    parts, row = shapely.get_parts(table.geometry.to_numpy(), return_index=True)
    shapely.prepare(parts)
    return shapely.STRtree(parts), table["country"].to_numpy(dtype=str)[row]


def _nearest_country(lat: float, lon: float, within_km: float) -> str:
    """The country whose coast is nearest to a point at sea, or "" if none is within reach."""
    index, codes = _landmasses()
    shrink = max(np.cos(np.radians(lat)), 0.01)  # of a degree of longitude
    reach = within_km / KM_PER_DEGREE
    nearest, nearest_degrees = "", reach
    for x in (lon, lon - np.copysign(360, lon)):  # the second is seen across the date line
        window = (x - reach / shrink, lat - reach, x + reach / shrink, lat + reach)
        for part in index.query(shapely.box(*window)):
            coast = shapely.clip_by_rect(index.geometries[part], *window)
            flat = shapely.transform(coast, lambda points: points * [shrink, 1])
            degrees = shapely.distance(flat, shapely.Point(x * shrink, lat))
            if degrees < nearest_degrees:
                nearest, nearest_degrees = codes[part], degrees
    return nearest


def country_at(lat: ArrayLike, lon: ArrayLike, *, within_km: float = COAST_KM) -> NDArray[np.str_]:
    """The alpha-3 code at each position, or that of the nearest coast within ``within_km``.

    The open sea and unknown positions get "".
    """
    known, lats, lons = _positions(lat, lon)
    index, codes = _landmasses()
    point, part = index.query(shapely.points(lons, lats))
    inside = shapely.intersects_xy(index.geometries[part], lons[point], lats[point])
    found = np.full(lats.shape, "", dtype="U3")
    found[point[inside]] = codes[part[inside]]
    for at_sea in np.flatnonzero(found == ""):
        found[at_sea] = _nearest_country(lats[at_sea], lons[at_sea], within_km)
    result = np.full(known.shape, "", dtype="U3")
    result[known] = found
    return result


@cache
def _running_pixels(cover: str) -> NDArray[np.uint16]:
    """Pixels of a cover west of each cell's edge, as (row from 90°N, edge from 180°W)."""
    with np.load(bundled.FOLDER / "farmland.npz") as grid:
        counts = grid[cover]
    running = np.zeros(np.add(counts.shape, [0, 1]), np.uint16)
    running[:, 1:] = counts
    return running.cumsum(axis=1, out=running)


def _share_of_land(
    cover: str, lat: ArrayLike, lon: ArrayLike, radius_km: float
) -> NDArray[np.float64]:
    """The share of the land in a circle that has this cover, "cropland" or "green"."""
    known, lats, lons = _positions(lat, lon)
    rows, columns = _running_pixels(cover)[:, 1:].shape
    cell = 180 / rows
    reach = int(radius_km / KM_PER_DEGREE / cell) + 1

    # The circle is a stack of runs of cells, one in each row, and a run is a difference of sums.
    offset = np.arange(-reach, reach + 1)
    row = np.minimum((90 - lats[:, None]) // cell, rows - 1).astype(int) + offset
    on_globe = (row >= 0) & (row < rows)
    row = row.clip(0, rows - 1)
    phi, row_phi = np.radians(lats[:, None]), np.radians(90 - (row + 0.5) * cell)
    cosine = np.cos(radius_km / EARTH_RADIUS_KM) - np.sin(phi) * np.sin(row_phi)
    half_run = np.degrees(np.arccos((cosine / (np.cos(phi) * np.cos(row_phi))).clip(-1, 1)))

    ends = np.rint((lons[:, None] + [-half_run, half_run] + 180) / cell).astype(int)
    turns, edges = np.divmod(ends, columns)
    edges += row * (columns + 1)

    def pixels(running: NDArray[np.uint16]) -> NDArray[np.int_]:
        west, east = running.take(edges[0]), running.take(edges[1])
        return (((turns[1] - turns[0]) * running[:, -1][row] + east - west) * on_globe).sum(axis=1)

    share = np.full(known.shape, np.nan)
    share[known] = pixels(_running_pixels(cover)) / np.maximum(pixels(_running_pixels("land")), 1)
    return share


def farmland_share(
    lat: ArrayLike, lon: ArrayLike, *, radius_km: float = FARMLAND_RADIUS_KM
) -> NDArray[np.float64]:
    """The share of the land within ``radius_km`` that MODIS classed as cropland in 2019.

    It is 0 where there is no land, and NaN for an unknown position.
    """
    return _share_of_land("cropland", lat, lon, radius_km)


def near_farmland(
    lat: ArrayLike, lon: ArrayLike, *, min_share: float = FARMLAND_MIN_SHARE
) -> NDArray[np.bool_]:
    """Whether each position lies in a farming region. False for an unknown position.

    By default, 0.1% of the land within 200 km must be cropland, and 5% of the land within 25 km
    must be other than desert, scrub or ice.
    """
    green = _share_of_land("green", lat, lon, GREEN_RADIUS_KM) >= GREEN_MIN_SHARE
    return green & (farmland_share(lat, lon) >= min_share)
