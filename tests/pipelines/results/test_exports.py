"""A result as a workbook, GeoJSON and GeoPackage, read back by other programs."""

import json
from dataclasses import replace

import geopandas as gpd
import numpy as np
import openpyxl
import pandas as pd
import pyogrio
import pytest

from data_pipelines.analysis.by_region import with_regions
from data_pipelines.results.exports import column_meanings
from data_pipelines.results.netcdf import open_result, save_result
from tests.weather import made_up, run, series

NAMES = ["=1+1", "<r><b>서울</b></r>", "{=A1} #import * $ Łódź"]
READERS = {
    ".xlsx": lambda path: pd.read_excel(path, dtype=object, engine="openpyxl"),
    ".geojson": gpd.read_file,
    ".gpkg": lambda path: gpd.read_file(path, layer="stations"),
    ".nc": lambda path: open_result(path).table.reset_index(),
}


@pytest.fixture(scope="module")
def result():
    """A station with a change, one east of 180° with too few years, and one without a position."""
    temperature = series(10, 12, 0.5, stations=3)
    temperature[1, 10:] = np.nan
    dataset = made_up(temperature=temperature, lat=[48, 48, np.nan], lon=[2, 358, np.nan])
    dataset = dataset.assign_coords(name=("station", NAMES))
    settings = {"exclude_breaks": False, "serial_correlation": "ignore"}
    found = run(
        dataset, "formula", settings, loss="(temperature - a)**2", actions=[10, 12], unit="=$"
    )
    return with_regions(None, found)


@pytest.mark.parametrize("ending", READERS)
def test_every_column_survives(result, tmp_path, ending):
    path = tmp_path / f"result{ending}"
    save_result(result, path)
    assert list(tmp_path.iterdir()) == [path]
    table = READERS[ending](path).set_index("station")
    assert table.index.tolist() == ["000", "001", "002"]
    assert table["status"].tolist() == ["detected", "too_few_years", "detected"]
    for name, values in result.table.items():
        if values.dtype.kind == "O":
            assert table[name].fillna("").tolist() == values.tolist()
        else:
            np.testing.assert_allclose(table[name].astype(float), values, rtol=1e-12)


@pytest.mark.parametrize("ending", [".geojson", ".gpkg"])
def test_points_are_on_the_globe(result, tmp_path, ending):
    save_result(result, tmp_path / f"r{ending}")
    points = READERS[ending](tmp_path / f"r{ending}").geometry
    assert points.crs.to_epsg() == 4326
    assert (points.x[:2].tolist(), points.y[:2].tolist()) == ([2, -2], [48, 48])
    assert points[2] is None


def test_the_spec_and_credits_travel_with_the_numbers(result, tmp_path):
    for ending in (".geojson", ".gpkg", ".xlsx"):
        save_result(result, tmp_path / f"r{ending}")
    book = openpyxl.load_workbook(tmp_path / "r.xlsx")
    strict = {"parse_constant": pytest.fail}  # NaN is not JSON
    for about in (
        json.loads((tmp_path / "r.geojson").read_text("utf-8"), **strict)["hdiv"],
        pyogrio.read_info(tmp_path / "r.gpkg", "stations")["dataset_metadata"],
        dict(book["About"].values),
    ):
        assert about["spec"] == result.spec.to_toml()
        assert about["sources"] == "Made up for a test"
    assert not any(cell.data_type == "f" for sheet in book for row in sheet for cell in row)
    assert len(pyogrio.read_dataframe(tmp_path / "r.gpkg", "regions")) == len(result.regions)
    assert book["Regions"].max_row == len(result.regions) + 1


def test_a_result_without_regions_has_no_such_sheet(result, tmp_path):
    save_result(replace(result, regions=None), tmp_path / "r.xlsx")
    assert openpyxl.load_workbook(tmp_path / "r.xlsx").sheetnames == [
        "Stations",
        "Columns",
        "About",
    ]


def test_every_column_is_explained(result):
    assert set(column_meanings(result)["column"]) == {"station", *result.table}


def test_hdiv_run_takes_the_format_from_the_ending(hdiv, tmp_path):
    assert hdiv("run", "--decision", "water", "-o", tmp_path / "water.gpkg").code == 0
    assert gpd.read_file(tmp_path / "water.gpkg", layer="stations")["p_value"].notna().any()
