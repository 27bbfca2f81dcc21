"""The user's own regions: from a layer of a file, or drawn on the map."""

from pathlib import Path

import geopandas as gpd
import numpy as np
import pandas as pd
import pyproj
import shapely
from shapely.affinity import translate

from data_pipelines import limits
from data_pipelines.errors import UserError, did_you_mean
from data_pipelines.places import geography
from data_pipelines.places.boundary_files import (
    Layers,
    read_layers,
    require_few_members,
    require_few_regions,
)
from data_pipelines.places.network import Network
from data_pipelines.places.outlines import Outlines, land
from hdiv_core.arrays import Floats, Integers

SELECTION = "selection"
#: The attributes of boundaries, and of a result, that say how their file was read.
NAME_COLUMN, LAYER = "boundaries_name_column", "boundaries_layer"
#: How far two maps of one coast may disagree.
SHORE_KM = 5.0

#: A landmass under this many square degrees (about 1,000 km²) may be missing from the outlines.
_ISLET = 0.1
#: An edge that spans more longitude than this goes the other way, across the date line.
_LONGEST_EDGE = 270
#: A stored outline is true to this share of its size.
_DETAIL = 0.002
_STATIONS_AT_ONCE = 100
#: Two outlines of one zone, from files in different systems, differ by less of its area than this.
_SAME_AREA = 0.02


def name_columns(layer: gpd.GeoDataFrame) -> list[str]:
    """The columns that could name the areas, the likeliest first."""

    def promise(column: str) -> tuple[bool, int, bool]:
        texts = layer[column].dropna().astype(str)
        is_words = bool(texts.str.fullmatch(r"\D*[^\W\d]\D*").mean() > 0.5) if len(texts) else False
        return is_words, texts.nunique(), "name" in column.lower()

    columns = [column for column in layer.columns if column != layer.geometry.name]
    return sorted(columns, key=promise, reverse=True)


def read_outlines(
    path: Path, name_column: str | None = None, layer: str | None = None
) -> gpd.GeoDataFrame:
    """``named_outlines`` of a file's only layer, or of the one that is named."""
    layers = read_layers(path)
    if layer not in layers and (layer or len(layers) > 1):
        raise UserError(f"Say which layer of {path.name} to use. It has {', '.join(layers)}.")
    return named_outlines(layers, layer or next(iter(layers)), name_column)


def named_outlines(layers: Layers, chosen: str, name_column: str | None = None) -> gpd.GeoDataFrame:
    """``code``, ``name`` and ``geometry`` in degrees. Areas with one name become one region.

    Its ``attrs`` say how to read the file again: the column, and the layer if there are several.
    """
    layer = layers[chosen]
    columns = name_columns(layer)
    if name_column and name_column not in columns:
        raise UserError(
            f"The boundaries have no column '{name_column}'.{did_you_mean(name_column, columns)} "
            f"They have {', '.join(columns) or 'none'}."
        )
    layer = layer[~layer.is_empty]
    name_column = name_column or next(iter(columns), "")
    values = layer[name_column].convert_dtypes() if columns else [None] * len(layer)
    names = [_name(value, number) for number, value in enumerate(values, 1)]
    require_few_regions(len(set(names)))
    shapes = pd.Series([on_globe(shape) for shape in _in_degrees(layer.geometry)], names)
    merged = shapes.groupby(level=0, sort=False).agg(lambda parts: shapely.union_all(parts.array))
    merged = merged[shapely.area(merged.to_numpy()) > 0]
    if merged.empty:
        raise UserError("The boundaries enclose no area.")
    codes = [f"own-{number}" for number in range(1, len(merged) + 1)]
    named = gpd.GeoDataFrame({"code": codes, "name": merged.index}, geometry=list(merged), crs=4326)
    named.attrs = {NAME_COLUMN: name_column, LAYER: chosen if len(layers) > 1 else ""}
    return named


def _name(value: object, number: int) -> str:
    text = "" if pd.isna(value) is True else " ".join(str(value).split())[:120]
    return text or f"Area {number}"


def _in_degrees(shapes: gpd.GeoSeries) -> np.ndarray:
    shapes, known = shapes.force_2d(), shapes.crs is not None
    try:
        if known and shapes.crs.is_projected:
            # A straight edge bends on the way to degrees.
            west, south, east, north = shapes.total_bounds
            shapes = shapes.segmentize(max(east - west, north - south, 1) / 200)
        points = (shapes.to_crs(4326) if known else shapes).to_numpy()
    except (pyproj.exceptions.ProjError, shapely.errors.ShapelyError, ValueError) as error:
        raise UserError(
            "The boundaries' coordinate system cannot be turned into degrees."
        ) from error
    if not (np.abs(shapely.get_coordinates(points)) <= [360.001, 90.001]).all():
        raise UserError(
            "The boundaries' coordinates are not longitudes and latitudes, and the file does not "
            "say rightly what they are. Export it with its coordinate system (for a shapefile, "
            "the .prj file)."
        )
    return points


def _areas(shape: shapely.Geometry) -> np.ndarray:
    parts = shapely.get_parts(shapely.get_parts(shape))
    return parts[(shapely.get_dimensions(parts) == 2) & ~shapely.is_empty(parts)]


def _enclosed(ring: shapely.LinearRing) -> shapely.Geometry:
    """What a ring encloses, cut at the date line, with longitudes within ±180."""
    limits.checkpoint()
    drawn, lat = shapely.get_coordinates(ring).T
    lon = np.unwrap(drawn, _LONGEST_EDGE, period=360)
    if abs(lon[-1] - lon[0]) > 180:  # it goes round a pole
        lon, lat = np.append(lon, lon[[-1, 0]]), np.append(lat, [np.copysign(90, lat.mean())] * 2)
    elif np.ptp(lon) == 0:  # a belt round the world
        lon = drawn
    shape = shapely.Polygon(np.column_stack([lon, lat]))
    shape = shapely.make_valid(shape, method="structure", keep_collapsed=False)
    if np.abs(lon).max() <= 180:
        return shape
    globe = shapely.box(-180, -90, 180, 90)
    pieces = [translate(shape, turn).intersection(globe) for turn in (-360, 0, 360)]
    return shapely.union_all(np.concatenate([_areas(piece) for piece in pieces]))


def on_globe(shape: shapely.Geometry) -> shapely.Geometry:
    """A valid shape within ±180, from one that may cross itself or the date line."""
    pieces = []
    for polygon in _areas(shape):
        holes = shapely.union_all([_enclosed(ring) for ring in polygon.interiors])
        pieces.append(_enclosed(polygon.exterior).difference(holes))
    return shapely.multipolygons(_areas(shapely.union_all(pieces)))


def own_regions(network: Network, outlines: gpd.GeoDataFrame) -> gpd.GeoDataFrame:
    """A result's ``boundaries``. The stations are found before the outlines are simplified."""
    placed = network.table.dropna(subset=["lat", "lon"])
    lat, lon = placed["lat"].to_numpy(), placed["lon"].to_numpy()
    shapes = outlines.geometry.to_numpy()
    own = Outlines(shapes)
    station, shape = _inside(own, lat, lon)
    left = np.setdiff1d(np.arange(len(placed)), station)
    offshore, nearest = _off_the_coast(own, lat[left], lon[left])
    station, shape = np.append(station, left[offshore]), np.append(shape, nearest)
    members = [
        placed.index[np.unique(station[shape == row])].tolist() for row in range(len(shapes))
    ]
    simple = shapely.simplify(shapes, _DETAIL * np.sqrt(shapely.area(shapes)))
    columns = {"code": outlines["code"].array, "name": outlines["name"].array, "stations": members}
    boundaries = gpd.GeoDataFrame(columns, geometry=simple, crs=4326)
    boundaries.attrs = outlines.attrs
    return boundaries


def same_regions(first: gpd.GeoDataFrame, second: gpd.GeoDataFrame) -> bool:
    """Whether two ``boundaries`` have the same names, stations and areas, in any order."""
    first, second = (rows.sort_values("name") for rows in (first, second))
    lists = [(list(rows["name"]), list(map(set, rows["stations"]))) for rows in (first, second)]
    if lists[0] != lists[1]:
        return False
    one, other = (shapely.make_valid(rows.geometry.to_numpy()) for rows in (first, second))
    apart = shapely.area(shapely.symmetric_difference(one, other))
    return bool((apart <= _SAME_AREA * shapely.area(one)).all())


def _inside(own: Outlines, lat: Floats, lon: Floats) -> tuple[Integers, Integers]:
    """``own.containing``, a few stations at a time: each could be in every one of the shapes."""
    pairs, count = [np.empty((2, 0), np.intp)], 0
    for start in range(0, len(lat), _STATIONS_AT_ONCE):
        limits.checkpoint()
        some = slice(start, start + _STATIONS_AT_ONCE)
        station, shape = own.containing(lat[some], lon[some])
        require_few_members(count := count + len(station))
        pairs.append(np.array([start + station, shape]))
    stations, shapes = np.concatenate(pairs, axis=1)
    return stations, shapes


def _off_the_coast(own: Outlines, lat: Floats, lon: Floats) -> tuple[Integers, Integers]:
    """Stations that the outlines miss only because of how they draw the coast, and their shapes.

    Those are on the shore, at sea or on an islet, and about as near to the outline as to any larger
    landmass. A station inland, or off someone else's coast, stays out.
    """
    pairs = own.near(lat, lon, geography.COAST_KM).drop_duplicates("point")
    point, km = pairs["point"].to_numpy(), pairs["km"].to_numpy()
    lat, lon = lat[point], lon[point]
    parts = land().parts
    mainland = Outlines(parts[shapely.area(parts) > _ISLET])
    shore = mainland.near(lat, lon, geography.COAST_KM).groupby("point")["km"].min()
    to_mainland = shore.reindex(range(len(point)), fill_value=geography.COAST_KM).to_numpy()
    step, by_water = SHORE_KM / geography.KM_PER_DEGREE, to_mainland > 0
    for angle in np.linspace(0, 2 * np.pi, 8, endpoint=False):
        east = step * np.cos(angle) / np.cos(np.radians(lat))
        by_water |= ~mainland.cover(lat + step * np.sin(angle), lon + east)
    taken = by_water & (km <= to_mainland + SHORE_KM)
    return point[taken], pairs["shape"].to_numpy()[taken]


def drawn_region(network: Network, shape: shapely.Geometry) -> gpd.GeoDataFrame:
    """A result's ``boundaries`` for a selection on the map: exactly the stations inside it."""
    # In short edges, so that a wide box is not taken for a narrow one across the date line.
    shape, table = on_globe(shapely.segmentize(shape, 10)), network.table
    inside = Outlines(np.array([shape])).cover(table["lat"].to_numpy(), table["lon"].to_numpy())
    columns = {
        "code": [SELECTION],
        "name": ["Selection"],
        "stations": [table.index[inside].tolist()],
    }
    return gpd.GeoDataFrame(columns, geometry=[shape], crs=4326)
