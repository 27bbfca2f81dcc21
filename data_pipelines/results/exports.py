"""A result for spreadsheets and GIS programs: every column, with its meaning, spec and credits."""

import json
import shutil
import tempfile
from pathlib import Path

import geopandas as gpd
import pandas as pd

from data_pipelines.files.excel_writer import Workbook, put
from data_pipelines.files.storage import replacing
from data_pipelines.places.catalogue import known_regions
from data_pipelines.results.columns import COLUMNS, REGION_COLUMNS
from data_pipelines.results.harvests import HARVEST_COLUMNS, harvest_table
from data_pipelines.results.result import Result

_PLACE = {
    "station": "Identifier of the station",
    "name": "Name of the station",
    "lat": "Degrees north",
    "lon": "Degrees east",
    "country": "ISO 3166 alpha-3",
}


def column_meanings(result: Result) -> pd.DataFrame:
    """``column`` and ``meaning`` for each column of the table of stations."""
    meanings = _PLACE | COLUMNS
    for name in result.inputs:
        variable = result.variables[name]
        for period, which in (("before", "first"), ("after", "second")):
            meanings[f"{name}_{period}"] = (
                f"{variable.label} in the {which} period, {variable.unit or 'no unit'}"
            )
    return pd.DataFrame(meanings.items(), columns=["column", "meaning"])


def provenance(result: Result) -> dict[str, str]:
    """The title, unit, dataset, spec and sources that every export carries."""
    names = ["title", "source", "unit", "comment", "dataset_title", "dataset_identity", "spec"]
    texts = {name: str(result.about.get(name, "")) for name in names}
    return texts | {"sources": "\n".join(map(str, result.sources))}


def _other_tables(result: Result) -> dict[str, tuple[pd.DataFrame, dict[str, str]]]:
    """The tables beside that of stations, with their columns' meanings."""
    tables = {} if result.regions is None else {"Regions": (result.regions, REGION_COLUMNS)}
    if result.harvests is not None:
        tables["Harvests"] = harvest_table(result.harvests), HARVEST_COLUMNS
    return tables


def write_xlsx(result: Result, path: Path) -> None:
    """Sheets of stations, regions and harvests, of the columns' meanings, and of the sources."""
    tables, meanings = {"Stations": result.table.reset_index()}, column_meanings(result)
    meanings.insert(0, "sheet", "Stations")
    for name, (table, columns) in _other_tables(result).items():
        tables[name] = table
        rows = [(name, *row) for row in columns.items()]
        meanings = pd.concat([meanings, pd.DataFrame(rows, columns=meanings.columns)])
    with replacing(path) as temporary, temporary.open("wb") as file, Workbook(file) as workbook:
        for name, table in (tables | {"Columns": meanings}).items():
            workbook.add_table(workbook.sheet(name), table)
        about = workbook.sheet("About")
        about.set_column(0, 0, 18)
        about.set_column(1, 1, 110)
        for row, cells in enumerate(provenance(result).items()):
            for column, text in enumerate(cells):
                put(about, row, column, text, workbook.wrapped)


def located(result: Result) -> gpd.GeoDataFrame:
    """Provinces as areas, and stations as points. One without a position has no geometry."""
    table = result.table.reset_index()
    if result.is_simulated:
        shapes = known_regions("province")["geometry"][table["station"]].to_numpy()
        return gpd.GeoDataFrame(table, geometry=shapes, crs=4326)
    lon = table["lon"].where(table["lon"] <= 180, table["lon"] - 360)
    points = gpd.GeoSeries.from_xy(lon, table["lat"], crs=4326)
    return gpd.GeoDataFrame(table, geometry=points.where(lon.notna() & table["lat"].notna(), None))


def write_geojson(result: Result, path: Path) -> None:
    """Stations as points, or provinces. The provenance is the collection's member ``hdiv``."""
    collection = located(result).to_geo_dict(drop_id=True) | {"hdiv": provenance(result)}
    with replacing(path) as temporary:
        temporary.write_text(json.dumps(collection, ensure_ascii=False), encoding="utf-8")


def write_geopackage(result: Result, path: Path) -> None:
    """A layer of stations and tables beside it. The provenance is the file's metadata."""
    import pyogrio  # loads GDAL, which no other use of a result needs

    # GDAL wants the name to end in .gpkg, and keeps a journal beside it.
    with tempfile.TemporaryDirectory() as folder, replacing(path) as temporary:
        package = Path(folder, "result.gpkg")
        kind = "MultiPolygon" if result.is_simulated else "Point"
        about = {
            "dataset_metadata": provenance(result),
            "geometry_type": kind,
            "promote_to_multi": result.is_simulated,
        }
        try:
            pyogrio.write_dataframe(located(result), package, layer="stations", **about)
            for name, (table, _) in _other_tables(result).items():
                pyogrio.write_dataframe(table, package, layer=name.lower())
        except (pyogrio.errors.DataSourceError, pyogrio.errors.DataLayerError) as error:
            raise OSError(
                f"building it in {Path(folder).parent} failed, as on a full disk"
            ) from error
        shutil.copyfile(package, temporary)
