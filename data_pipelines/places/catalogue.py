"""The regions that there are, and the stations of each."""

import re
import unicodedata
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import Literal, get_args

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from data_pipelines.places import geography
from data_pipelines.places.network import Network
from data_pipelines.places.outlines import Outlines

Level = Literal["world", "continent", "country", "province", "own"]
LEVELS: tuple[Level, ...] = get_args(Level)
WORLD = "world"

#: Letters that Unicode does not take apart into a plain letter and an accent.
_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "ə": "e", "æ": "ae"})


@dataclass(frozen=True)
class Region:
    """``stations`` has all that lie in it, tested or not. ``geometry`` is in degrees within ±180.

    The geometry of the world or a continent keeps the borders between its countries.
    """

    level: Level
    code: str
    name: str
    stations: pd.Index = field(compare=False, repr=False)
    geometry: shapely.Geometry = field(compare=False, repr=False)
    #: The code of the region that it is part of, or "".
    parent: str = ""

    @property
    def full_name(self) -> str:
        """The name, and for a province its country's too."""
        country = geography.country_name(self.parent) if self.level == "province" else self.name
        return self.name if country == self.name else f"{self.name}, {country}"


def folded(text: str) -> str:
    """Text without case, accents or punctuation, for comparing names."""
    letters = unicodedata.normalize("NFKD", text.casefold().translate(_LETTERS))
    if not letters.isascii():
        letters = "".join(c for c in letters if not unicodedata.combining(c))
    bare = re.sub("[.'’]", "", letters)
    return re.sub(r"[\W_]+", " ", bare.replace("&", " and ")).strip()


def _slug(text: str) -> str:
    return folded(text).replace(" ", "-")


def _collected(shapes: gpd.GeoSeries) -> shapely.Geometry:
    return shapely.multipolygons(shapely.get_parts(shapes.to_numpy()))


@cache
def known_regions(level: Level) -> pd.DataFrame:
    """Our regions of a level by code: ``name``, ``parent``, ``geometry`` and another ISO code."""
    if level == "province":
        return _provinces()
    countries = geography.countries()
    if level == "country":
        parents = countries["continent"].map(_slug)
        columns = countries["country"], countries["name"], parents, countries.geometry
        rows = list(zip(*columns, countries["iso2"], strict=True))
    elif level == "continent":
        continents = countries.groupby("continent").geometry
        rows = [(_slug(name), name, WORLD, _collected(shapes), "") for name, shapes in continents]
    else:
        rows = [(WORLD, "World", "", _collected(countries.geometry), "")]
    table = pd.DataFrame(rows, columns=["code", "name", "parent", "geometry", "iso"])
    return table.set_index("code").sort_values("name", key=lambda names: names.map(folded))


def _provinces() -> pd.DataFrame:
    """Provinces with unique codes. Natural Earth's ISO codes can repeat or be missing."""
    table = pd.DataFrame(geography.provinces()).rename(columns={"country": "parent", "code": "iso"})
    table["geometry"] = table["geometry"].to_numpy()
    table["slug"], identity = table["name"].map(_slug), ["parent", "slug", "iso"]
    for _, rows in table[table.duplicated(identity, keep=False)].groupby(identity):
        table.loc[rows.index[0], "geometry"] = shapely.union_all(rows["geometry"].to_numpy())
    table = table.drop_duplicates(identity)
    namesakes = table.duplicated(["parent", "name"], keep=False) & (table["iso"] != "")
    table.loc[namesakes, "name"] += " (" + table.loc[namesakes, "iso"] + ")"
    usable = (table["iso"] != "") & ~table["iso"].duplicated(keep=False)
    table["code"] = table["iso"].where(usable, table["parent"] + "-" + table["slug"])
    return table.drop(columns="slug").set_index("code")


@cache
def _province_outlines() -> Outlines:
    return Outlines(known_regions("province")["geometry"].to_numpy())


@lru_cache(maxsize=8)
def _province_codes(positions: bytes, countries: tuple[str, ...]) -> np.ndarray:
    """Each station's province: the one that it is in or the nearest, in its own country."""
    lat, lon = np.frombuffer(positions).reshape(-1, 2).T
    provinces, outlines = known_regions("province"), _province_outlines()
    parents, country = provinces["parent"].to_numpy(str), np.array(countries)
    codes = np.full(len(lat), "", dtype=object)

    def settle(stations: np.ndarray, shapes: np.ndarray) -> None:
        at_home = parents[shapes] == country[stations]
        stations, first = np.unique(stations[at_home], return_index=True)
        codes[stations] = provinces.index[shapes[at_home][first]]

    settle(*outlines.containing(lat, lon))
    # Most are just off the coast, and a short reach is quick.
    for reach in (10, 1.5 * geography.COAST_KM):
        left = np.flatnonzero((codes == "") & (country != "") & np.isfinite(lat + lon))
        pairs = outlines.near(lat[left], lon[left], reach)
        settle(left[pairs["point"]], pairs["shape"].to_numpy())
    return codes


def station_codes(table: pd.DataFrame, level: Level) -> np.ndarray:
    """The code of each station's region at a level, or ""."""
    if level == "province" and (known_regions(level).index.get_indexer(table.index) >= 0).all():
        return table.index.to_numpy(object)  # each station stands for a province
    if level == "province":
        positions = np.ascontiguousarray(table[["lat", "lon"]], dtype=float).tobytes()
        return _province_codes(positions, tuple(table["country"].tolist()))
    if level == "continent":
        return table["country"].map(known_regions("country")["parent"]).fillna("").to_numpy()
    return table["country"].to_numpy() if level == "country" else np.full(len(table), WORLD)


def nearest_provinces(table: pd.DataFrame) -> np.ndarray:
    """Each station's province or else the nearest, at any distance. "" without a position."""
    codes, index = station_codes(table, "province").copy(), known_regions("province").index
    lat, lon = table[["lat", "lon"]].to_numpy(dtype=float).T
    for reach in (1, 300, 1000, 4000):  # no sea is farther from land
        left = np.flatnonzero((codes == "") & np.isfinite(lat + lon))
        pairs = _province_outlines().near(lat[left], lon[left], reach).drop_duplicates("point")
        codes[left[pairs["point"]]] = index[pairs["shape"].to_numpy()]
    return codes


def regions_with_codes(network: Network, level: Level, codes: pd.Index) -> list[Region]:
    """Some of ``known_regions``, with the network's stations."""
    members = network.table.groupby(station_codes(network.table, level)).indices
    stations, rows = network.table.index, known_regions(level).loc[codes]
    return [
        Region(level, code, name, stations[members.get(code, slice(0))], geometry, parent)
        for code, name, geometry, parent in rows[["name", "geometry", "parent"]].itertuples()
    ]


def regions_of(network: Network, level: Level, *, empty: bool = False) -> list[Region]:
    """The regions of a level that have a station, and with ``empty`` also those that have none.

    Empty provinces are listed only for the countries that have a station.
    """
    if level == "own":
        rows = [] if network.boundaries is None else network.boundaries.itertuples()
        stations = network.table.index
        own = [
            Region(level, row.code, row.name, stations.intersection(row.stations), row.geometry)
            for row in rows
        ]
        return [region for region in own if empty or len(region.stations)]
    known = known_regions(level)
    if not empty:
        known = known[known.index.isin(set(station_codes(network.table, level)))]
    elif level == "province":
        known = known[known["parent"].isin(network.table["country"])]
    return regions_with_codes(network, level, known.index)


def subregions(network: Network, region: Region, *, empty: bool = False) -> list[Region]:
    """The countries of the world or of a continent, or the provinces of a country."""
    if region.level in ("province", "own"):
        return []
    level: Level = "province" if region.level == "country" else "country"
    known = known_regions(level)
    codes = known.index if region.level == "world" else known.index[known["parent"] == region.code]
    return [
        part for part in regions_with_codes(network, level, codes) if empty or len(part.stations)
    ]
