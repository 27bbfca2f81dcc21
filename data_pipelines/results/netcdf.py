"""Results as files. The ending picks the format, and only NetCDF can be opened again.

In the NetCDF file the stations are the root group, so that any CF reader finds them. The regions,
the user's boundaries, the members' costs and the reruns of a sensitivity test are groups
beside them.
"""

import json
from collections.abc import Callable, Collection
from dataclasses import replace
from pathlib import Path
from typing import Any, get_args

import geopandas as gpd
import h5py
import numpy as np
import pandas as pd
import shapely
import xarray as xr

from data_pipelines.errors import UserError
from data_pipelines.files import storage
from data_pipelines.files.csv_writer import write_csv
from data_pipelines.places.boundary_files import (
    require_few_corners,
    require_few_members,
    require_few_regions,
)
from data_pipelines.results import exports
from data_pipelines.results.columns import (
    CODE_COLUMNS,
    COLUMNS,
    FIRST_COLUMNS,
    IN_UNIT,
    OPTIONAL_COLUMNS,
    REGION_COLUMNS,
    REGION_TEXTS,
    TEXT_COLUMNS,
)
from data_pipelines.results.harvests import FACTS, TEXTS, facts_of
from data_pipelines.results.result import MEMBER_COSTS, Origin, Reruns, Result
from data_pipelines.results.version_1 import upgraded
from data_pipelines.spec.spec import make_spec, parse_toml
from data_pipelines.weather.checks import check_stations, require_room
from data_pipelines.weather.dataset import STATION_ATTRIBUTES

_PLACE = ["name", "lat", "lon", "country"]
_ABOUT = ["title", "spec", "unit", "inputs", "comment", "dataset_title", "dataset_identity"]
_RERUN_TEXTS = ["setting", "value", "problem"]
_LARGEST = 1e300
#: The index of a compressed array takes so much, so a smaller one is stored as it is.
_INDEX_BYTES = 2_000


def _arrays(table: pd.DataFrame, dimension: str, meanings: dict[str, str], unit: str) -> xr.Dataset:
    arrays = {}
    for name, column in table.items():
        about = {"long_name": meanings[name]} if name in meanings else {}
        if name in IN_UNIT:
            # Not "units": CF readers would take a user's "days" for a span of time.
            about["cost_unit"] = unit
        arrays[name] = dimension, column.to_numpy(str if column.dtype.kind == "O" else None), about
    return xr.Dataset(arrays)


def station_arrays(result: Result) -> xr.Dataset:
    data = _arrays(result.table, "station", COLUMNS, result.unit).assign_attrs(result.about)
    data = data.assign_coords(station=result.table.index.to_numpy(str)).set_coords(_PLACE)
    for name in data.coords:
        data[name].attrs = STATION_ATTRIBUTES[str(name)]
    for name in result.inputs:
        for period in ("before", "after"):
            data[f"{name}_{period}"].attrs = {
                "long_name": f"{result.variables[name].label}, mean of the years {period}",
                **result.variables[name].cf_attributes,
            }
    return data


def _groups(result: Result) -> dict[str, xr.Dataset]:
    groups = {"/": station_arrays(result)}
    if result.regions is not None:
        groups["regions"] = _arrays(result.regions, "row", REGION_COLUMNS, result.unit)
    if result.boundaries is not None:
        # One text for all: as rows, every outline would be padded to the length of the longest.
        features = result.boundaries.to_json(drop_id=True).encode()
        geojson = "byte", np.frombuffer(features, np.uint8), {"long_name": "GeoJSON in UTF-8"}
        groups["boundaries"] = xr.Dataset({"geojson": geojson})
    if reruns := result.sensitivity:
        groups["sensitivity"] = _arrays(reruns.trials, "rerun", {}, result.unit).assign(
            regret=(("station", "rerun"), reruns.regret.to_numpy(float)),
            changed=(("station", "rerun"), reruns.changed.to_numpy(bool)),
        )
    if result.members is not None:
        groups["members"] = result.members.rename(station="tested")
    if result.harvests is not None:
        facts = _arrays(facts_of(result.harvests), "row", FACTS, result.unit)
        groups["harvests"] = facts.rename(station="place").assign(change=result.harvests["change"])
    return groups


def _encoding(array: xr.Variable) -> dict[str, Any]:
    # Text goes in as characters, because strings of varying length are not compressed.
    is_text = array.dtype.kind == "U"
    encoding: dict[str, Any] = {"dtype": "S1"} if is_text else {}
    if array.nbytes > _INDEX_BYTES:  # in one piece, since it is always read whole
        whole = (*array.shape, array.dtype.itemsize // 4) if is_text else array.shape
        encoding |= {"zlib": True, "shuffle": True, "chunksizes": whole}
    return encoding


def _to_netcdf(result: Result, path: Path) -> None:
    groups = {}
    for name, data in _groups(result).items():
        arrays = {n: a for n, a in data.variables.items() if a.size and n not in data.indexes}
        groups[name] = data, {n: _encoding(array) for n, array in arrays.items()}
    storage.write_groups(groups, path)


def _to_csv(result: Result, path: Path) -> None:
    write_csv(result.table.reset_index(), path)


WRITERS: dict[str, Callable[[Result, Path], None]] = {
    ".csv": _to_csv,
    ".nc": _to_netcdf,
    ".xlsx": exports.write_xlsx,
    ".geojson": exports.write_geojson,
    ".gpkg": exports.write_geopackage,
}


def check_result_path(path: Path) -> None:
    """Refuse an unknown ending or the path of a dataset or model, before any work is spent."""
    if path.suffix.lower() not in WRITERS:
        *others, last = WRITERS
        raise UserError(f"The output's name must end in {', '.join(others)} or {last}: {path.name}")
    if (kind := storage.stored_kind(path)) in ("dataset", "crop model"):
        raise UserError(f"{path.name} holds a {kind}. Choose another name, so as not to lose it.")


def save_result(result: Result, path: Path) -> None:
    """Write the format that the path's ending names."""
    check_result_path(path)
    WRITERS[path.suffix.lower()](result, path)


def open_result(path: Path) -> Result:
    """Read a NetCDF file that ``save_result`` wrote. It may have come from anyone."""
    data = storage.read_netcdf(path, "result")
    with storage.damage_explained(path.name):
        about = {name: _attribute(name, value) for name, value in data.attrs.items()}
        spec = make_spec(parse_toml(about["spec"]))
        check_stations(data)
        require_room(data.sizes["station"], 1, monthly=False)
        table = _table(data, ["station", *_PLACE, *data.data_vars]).set_index("station")
        if about["format_version"] != 1:  # a column that a file lacks was not worked out for it
            absent = [name for name in OPTIONAL_COLUMNS if name not in table]
            table = table.assign(**dict.fromkeys(absent, np.nan))
        result = Result(table, spec, about)
        _check_whole(result)
        with h5py.File(path, "r") as file:
            groups = [name for name in _READERS if name in file]
        for name in groups:
            part = _READERS[name](storage.read_group(path, name), table.index)
            result = replace(result, **{name: part})
        if about["format_version"] == 1:
            result = upgraded(result)
        _check_parts(result)
    return result


def _attribute(name: str, value: Any) -> Any:
    return int(value) if name in ("format_version", "own_borders", "simulated") else str(value)


def _check_whole(result: Result) -> None:
    means = [f"{name}_{period}" for name in result.inputs for period in ("before", "after")]
    columns = FIRST_COLUMNS if result.about["format_version"] == 1 else COLUMNS
    missing = {*columns, *means} - set(result.table) | {*_ABOUT, "sources"} - set(result.about)
    if missing := missing | set(result.inputs) - set(result.variables):
        raise ValueError(f"it lacks {min(missing)}")
    _check_kinds(result.table[[*columns, *means]], TEXT_COLUMNS | CODE_COLUMNS)
    # Each of these raises now what a page would otherwise stumble on later.
    _ = result.sources, result.log, result.crop_skills()


def _check_parts(result: Result) -> None:
    if result.origin not in get_args(Origin) or result.table["changed"].dtype != bool:
        raise ValueError("it does not say what changed")
    if result.regions is not None:
        _check_kinds(result.regions, REGION_TEXTS)
    members = result.members
    if members is not None and not members.indexes["station"].equals(result.tested.index):
        raise ValueError("its members are not of its stations")


def _check_kinds(table: pd.DataFrame, texts: Collection[str]) -> pd.DataFrame:
    """The table, if it has text in these columns and numbers of a sane size in the others."""
    for name, values in table.items():
        if name in texts:
            if values.dtype.kind != "O" or values.isna().any():
                raise ValueError(f"'{name}' is not text")
        elif values.dtype.kind not in "fiub" or (values.astype(float).abs() > _LARGEST).any():
            raise ValueError(f"'{name}' does not hold numbers")
    return table


def _table(data: xr.Dataset, names: list[Any]) -> pd.DataFrame:
    arrays = {name: data[name].to_numpy() for name in names}
    return pd.DataFrame({n: a.astype(str) if a.dtype.kind == "O" else a for n, a in arrays.items()})


def _read_regions(data: xr.Dataset, stations: pd.Index) -> pd.DataFrame:
    regions = _check_kinds(_table(data, [n for n in REGION_COLUMNS if n in data]), REGION_TEXTS)
    first_columns = list(REGION_COLUMNS)[: list(REGION_COLUMNS).index("flag") + 1]
    if missing := set(first_columns) - set(regions):
        raise ValueError(f"its regions lack {min(missing)}")
    regions = regions.reindex(columns=list(REGION_COLUMNS))
    if regions.duplicated(["code", "weighting"]).any():
        raise ValueError("a region is in it twice")
    return regions


def _read_boundaries(data: xr.Dataset, stations: pd.Index) -> gpd.GeoDataFrame:
    features = json.loads(data["geojson"].to_numpy().tobytes())
    try:
        boundaries = gpd.GeoDataFrame.from_features(features, crs=4326)
    except shapely.errors.ShapelyError as error:
        raise ValueError("an outline is broken") from error
    require_few_regions(len(boundaries))
    require_few_corners(boundaries.geometry, "The result")
    _check_kinds(boundaries[["code", "name"]], REGION_TEXTS)
    has_lists = all(isinstance(ids, list) for ids in boundaries["stations"])
    is_known = has_lists and set().union(*boundaries["stations"]) <= set(stations)
    on_globe = (np.abs(shapely.get_coordinates(boundaries.geometry)) <= [180.001, 90.001]).all()
    are_areas = boundaries.geom_type.isin(["Polygon", "MultiPolygon"]).all()
    if not (is_known and on_globe and are_areas and boundaries["code"].is_unique):
        raise ValueError("its boundaries are not areas with its stations")
    require_few_members(sum(map(len, boundaries["stations"])))
    return boundaries[["code", "name", "stations", "geometry"]]


def _read_reruns(data: xr.Dataset, stations: pd.Index) -> Reruns:
    trials = _check_kinds(_table(data, _RERUN_TEXTS), _RERUN_TEXTS)
    regret, changed = (
        pd.DataFrame(data[name].to_numpy().astype(kind), stations, trials.index)
        for name, kind in (("regret", float), ("changed", bool))
    )
    return Reruns(trials, regret, changed)


def _read_members(data: xr.Dataset, stations: pd.Index) -> xr.Dataset:
    costs = data[list(MEMBER_COSTS)].rename(tested="station").transpose("station", "member")
    return costs.astype(float).assign_coords({name: costs[name].astype(str) for name in costs.dims})


def _read_harvests(data: xr.Dataset, stations: pd.Index) -> xr.Dataset:
    data = data.rename(place="station")
    facts = _check_kinds(_table(data, list(FACTS)), TEXTS).astype({"candidate": bool})
    seasons = facts[["season_start", "season_months"]].isin(np.arange(1, 13, 0.5)).all(axis=None)
    if not (seasons and facts["station"].isin(stations).all()) or facts.duplicated(TEXTS).any():
        raise ValueError("its harvests are not of its stations")
    change = data["change"].transpose("row", "member").astype(float)
    if not (
        change.sizes["member"]
        and np.isfinite(change).all()
        and (facts[["share", "value"]] > 0).all(axis=None)
    ):
        raise ValueError("its harvests lack numbers")
    return _arrays(facts, "row", {}, "").assign(change=change)


_READERS: dict[str, Callable[[xr.Dataset, pd.Index], Any]] = {
    "regions": _read_regions,
    "boundaries": _read_boundaries,
    "sensitivity": _read_reruns,
    "members": _read_members,
    "harvests": _read_harvests,
}
