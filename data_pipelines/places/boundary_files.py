"""Read the user's own boundaries from GeoJSON, TopoJSON, a GeoPackage or a zipped shapefile.

GDAL picks a driver by what a file holds, and some drivers open whatever path or address the file
names. So JSON never reaches it, and the others only after their first bytes have been checked.
"""

import json
import re
import sqlite3
import tempfile
import warnings
import zipfile
import zlib
from contextlib import closing
from pathlib import Path, PurePosixPath

import geopandas as gpd
import pyproj
import shapely

from data_pipelines import limits
from data_pipelines.errors import UserError
from data_pipelines.files.guards.sandbox import size_of_file
from data_pipelines.files.text import decode
from data_pipelines.places import topojson

_SIMPLIFY = "Simplify the outlines"
_SHAPEFILE_PARTS = (".shp", ".shx", ".dbf", ".prj", ".cpg")
_SHAPEFILE_START, _SQLITE_START = b"\x00\x00\x27\x0a", b"SQLite format 3\x00"
#: A .dbf file's codes for its language that say nothing: none, and whatever Windows was set to.
_NO_LANGUAGE = (0x00, 0x57)
_SPATIAL_INDEX = re.compile(
    r"""CREATE VIRTUAL TABLE (\w+|"[^"]+"|'[^']+') USING rtree ?\([\w, ]*\)""", re.IGNORECASE
)
#: What the libraries raise on damaged boundaries. pyogrio's own errors are RuntimeErrors.
DAMAGE = (
    *(OSError, ValueError, LookupError, TypeError, AttributeError, RuntimeError, EOFError),
    *(zipfile.BadZipFile, zlib.error, sqlite3.Error, shapely.errors.ShapelyError),
    OverflowError,
    UnboundLocalError,  # from pyogrio, for a coordinate system that is not UTF-8
)

Layers = dict[str, gpd.GeoDataFrame]


def read_layers(path: Path) -> Layers:
    """Each layer of the file that has areas, by name, as the file has it."""
    if path.suffix.lower() not in _FORMATS:
        raise UserError(
            f"{path.name} is not a boundary file. Give GeoJSON (.geojson), TopoJSON (.topojson), "
            "a GeoPackage (.gpkg), or a .zip with all the files of a shapefile."
        )
    if not path.is_file():
        raise UserError(f"There is no file {path}.")
    kind, read = _FORMATS[path.suffix.lower()]
    try:
        with warnings.catch_warnings(action="ignore"):
            layers = read(path)
    except DAMAGE as error:
        raise UserError(f"{path.name} is damaged, or is not {kind}.") from error
    for rows in layers.values():
        require_few_corners(rows.geometry, path.name)
    areas = {
        name: rows[shapely.get_dimensions(rows.geometry) == 2] for name, rows in layers.items()
    }
    if found := {name: rows for name, rows in areas.items() if not rows.is_empty.all()}:
        return found
    raise UserError(f"{path.name} has no areas. Boundaries must be polygons, not points or lines.")


def require_few_regions(count: int) -> None:
    if count > limits.MAX_REGIONS:
        raise UserError(
            f"The boundaries have {count:,} regions, and the limit is {limits.MAX_REGIONS:,}. "
            "Name them by a column of larger areas."
        )


def require_few_members(count: int) -> None:
    if count > limits.MAX_MEMBERS:
        raise UserError(
            f"The regions have over {limits.MAX_MEMBERS:,} stations in all, which is the limit. "
            "Use regions that overlap less."
        )


def require_few_corners(shapes: gpd.GeoSeries, name: str) -> None:
    allowed, count = limits.files(), int(shapely.get_num_coordinates(shapes.to_numpy()).sum())
    allowed.require(count, allowed.corners, name + " has {} corners", _SIMPLIFY)


def _try_if_foreign(path: Path, name: str) -> None:
    if (allowed := limits.files()).shared:
        allowed.require_loadable(size_of_file("layers", path, name), name)


def _query(database: Path, sql: str) -> list[tuple]:
    address = f"{database.resolve().as_uri()}?mode=ro&immutable=1"
    with closing(sqlite3.connect(address, uri=True)) as connection:
        return connection.execute(sql).fetchall()


def _start(path: Path, size: int) -> bytes:
    with path.open("rb") as file:
        return file.read(size)


def _read_json(path: Path) -> Layers:
    text, allowed = path.read_bytes(), limits.files()
    # Parsed, a corner takes twenty times its text, so they are counted before that.
    corners = text.count(b"[") + text.count(b"{")
    allowed.require(corners, allowed.corners, path.name + " has {} corners", _SIMPLIFY)
    content = json.loads(decode(text, path.name)[0])
    system = "4326"
    if content.get("crs"):
        name = str(content["crs"].get("properties", {}).get("name", ""))
        if code := re.search(r"EPSG\W.*?(\d+)$", name, re.IGNORECASE):
            system = code[1]
        elif "CRS84" not in name:
            raise UserError(f"{path.name} must name its coordinate system by an EPSG code.")
    if content["type"] == "Topology":
        layers = topojson.layers_of(content, path.name)
    else:
        features = content["features"] if content["type"] == "FeatureCollection" else [content]
        layers = {path.stem: [one if "geometry" in one else {"geometry": one} for one in features]}
    crs = pyproj.CRS.from_epsg(system)
    return {key: gpd.GeoDataFrame.from_features(rows, crs) for key, rows in layers.items() if rows}


def _read_geopackage(path: Path) -> Layers:
    if _start(path, len(_SQLITE_START)) != _SQLITE_START:
        raise ValueError("not a database")
    schema = _query(path, "SELECT type, name, rootpage, sql FROM sqlite_master")
    # A virtual table can stand for another file, and a view can call on one.
    stored = {name for kind, name, page, _ in schema if kind == "table" and page}
    for kind, name, _, sql in schema:
        spatial = _SPATIAL_INDEX.fullmatch(sql or "")
        computed = kind == "table" or (kind == "view" and name.lower().startswith("gpkg"))
        if computed and name not in stored and not spatial:
            raise UserError(
                f"{path.name} has a table, '{name}', whose content is not in the file itself. "
                "Export the boundaries to a new file."
            )
    with tempfile.TemporaryDirectory(prefix="hdiv-boundaries-") as scratch:
        # Under a plain name, and away from any files beside it that GDAL would also read.
        copy = Path(scratch, "boundaries.gpkg")
        copy.write_bytes(path.read_bytes())
        _try_if_foreign(copy, path.name)
        names = [name for (name,) in _query(copy, "SELECT table_name FROM gpkg_geometry_columns")]
        stored_names = [name for name in dict.fromkeys(names) if name in stored]
        return {name: gpd.read_file(copy, layer=name) for name in stored_names}


def _encoding(shapes: Path) -> str | None:
    """That of a shapefile's text, or None where the file states it and GDAL knows."""
    table = shapes.with_suffix(".dbf").read_bytes()
    if shapes.with_suffix(".cpg").exists() or table[29] not in _NO_LANGUAGE:
        return None
    start = int.from_bytes(table[8:10], "little")  # of the rows, after 32 bytes for each column
    columns = [table[at : at + 11] for at in range(32, start - 32, 32)]
    words = re.findall(rb"[^\x00-\x20]+", b" ".join([*columns, table[start:]]))
    return decode(b" ".join(dict.fromkeys(words)), "The shapefile's table")[1]


def _read_zip(path: Path) -> Layers:
    layers = {}
    with zipfile.ZipFile(path) as archive:
        members = {
            m.filename.lower(): m for m in archive.infolist() if "__MACOSX" not in m.filename
        }
        wanted = [member for name, member in members.items() if name.endswith(_SHAPEFILE_PARTS)]
        limits.files().require_loadable(sum(member.file_size for member in wanted), path.name)
        for stem in [name.removesuffix(".shp") for name in members if name.endswith(".shp")]:
            name = PurePosixPath(members[f"{stem}.shp"].filename).stem
            if missing := [end for end in _SHAPEFILE_PARTS[:3] if stem + end not in members]:
                raise UserError(f"{path.name} lacks {name}{missing[0]}. Zip all of its files.")
            with tempfile.TemporaryDirectory(prefix="hdiv-boundaries-") as scratch:
                shapes = Path(scratch, "boundaries.shp")
                for end in (end for end in _SHAPEFILE_PARTS if stem + end in members):
                    shapes.with_suffix(end).write_bytes(archive.read(members[stem + end]))
                if _start(shapes, len(_SHAPEFILE_START)) != _SHAPEFILE_START:
                    raise ValueError("not a shapefile")
                _try_if_foreign(shapes, path.name)
                layers[stem if name in layers else name] = gpd.read_file(
                    shapes, encoding=_encoding(shapes)
                )
    if not layers:
        raise UserError(f"{path.name} holds no shapefile (.shp).")
    return layers


_FORMATS = {
    ".geojson": ("GeoJSON", _read_json),
    ".json": ("GeoJSON or TopoJSON", _read_json),
    ".topojson": ("TopoJSON", _read_json),
    ".gpkg": ("a GeoPackage", _read_geopackage),
    ".zip": ("a zipped shapefile", _read_zip),
}
#: The endings that ``read_layers`` takes.
ENDINGS = tuple(_FORMATS)
