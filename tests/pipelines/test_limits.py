"""A small file or link cannot reach another file, fill the memory or start endless work."""

import re
import shutil
from dataclasses import replace

import h5py
import numpy as np
import pandas as pd
import pytest
import shapely
import xarray as xr
import xlsxwriter

from data_pipelines import limits
from data_pipelines.analysis.sensitivity import with_sensitivity
from data_pipelines.analysis.stations import analyse
from data_pipelines.crops.model import bundled_models, open_model
from data_pipelines.decisions.base import InputData
from data_pipelines.errors import UserError
from data_pipelines.ingest import ingest
from data_pipelines.places.boundaries import own_regions, read_outlines
from data_pipelines.results.netcdf import open_result
from data_pipelines.spec.spec import make_spec, parse_toml
from data_pipelines.weather.dataset import open_dataset
from tests.browser import PROJECT
from tests.weather import made_up, series

STORED = PROJECT / "tests" / "stored"
READERS = [
    ("dataset-1.nc", open_dataset),
    ("dataset-1.nc", lambda path: ingest([path])),
    ("result-1.nc", open_result),
    ("crop-model-1.nc", open_model),
]


def as_visitor(**tighter):
    return limits.reading(replace(limits.VISITORS_FILES, **tighter))


def copy_of(name, folder):
    return shutil.copyfile(STORED / name, folder / name)


@pytest.mark.parametrize(("name", "read"), READERS)
@pytest.mark.parametrize("how", ["link", "storage", "virtual", "loop"])
def test_hdf5_cannot_draw_on_another_file(tmp_path, name, read, how):
    with h5py.File(other := tmp_path / "other.h5", "w") as file:
        file["private"] = np.arange(4.0)
    with h5py.File(path := copy_of(name, tmp_path), "a") as file:
        if how == "link":
            file["more"] = h5py.ExternalLink(other, "private")
        elif how == "storage":
            file.create_dataset("more", (4,), "u1", external=[(str(other), 0, 4)])
        elif how == "virtual":
            layout = h5py.VirtualLayout((4,), "f8")
            layout[:] = h5py.VirtualSource(str(other), "private", (4,))
            file.create_virtual_dataset("more", layout)
        else:
            file["more"] = file["/"]
    with pytest.raises(UserError, match="refers to other files"):
        read(path)


@pytest.mark.parametrize(("name", "read"), READERS)
def test_a_declared_size_is_refused_unread(tmp_path, name, read):
    with h5py.File(path := copy_of(name, tmp_path), "a") as file:
        file.create_dataset("more", (10**6, 10**6), "f8", chunks=(10, 10))
    with pytest.raises(UserError, match=r"holds 8,000,001 MB unpacked, and the limit is 8,000\."):
        read(path)


def test_a_visitors_file_is_measured_by_reading_it(tmp_path):
    path = copy_of("dataset-1.nc", tmp_path)
    with as_visitor():
        assert open_dataset(path).sizes["station"] == 4
        with h5py.File(path, "a") as file:
            # Each of these texts is stored as nothing, and read as the long default.
            file.create_dataset("more", (5000,), h5py.string_dtype(), fillvalue="x" * 50_000)
        with pytest.raises(UserError, match=r"holds 25\d MB unpacked.*your own computer"):
            open_dataset(path)


def test_a_stray_cell_in_a_workbooks_far_corner_is_explained(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "far.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["year", "temperature"])
        sheet.write(1_048_575, 16_383, "stray")
    with pytest.raises(UserError, match="stray cell"):
        ingest([path])


@pytest.mark.parametrize(
    ("tighter", "message"),
    [
        ({"rows": 2}, "has 4 rows, and the limit on this shared server is 2"),
        ({"cells": 11}, "has 12 cells"),
        ({"stations": 2}, "There are 3 stations"),
        ({"values": 299}, "3 stations over 100 years make 300 values"),
    ],
)
def test_a_table_beyond_a_visitors_limits(tmp_path, tighter, message):
    (path := tmp_path / "t.csv").write_text("station,year,temp\na,1901,1\nb,2000,2\nc,2000,3\n")
    with as_visitor(**tighter), pytest.raises(UserError, match=message):
        ingest([path])


def test_one_long_cell_is_not_copied_into_every_row(tmp_path):
    long, path = "t" * 100_000, tmp_path / "t.csv"
    path.write_text(f"station,name,date,temp\na,{long},2000,1\n")
    assert ingest([path])["name"].item() == long[:200]
    for row, message in ((f"{long},2000,1", "id of over 200"), (f"a,{long},1", "is not a date")):
        path.write_text(f"station,date,temp\nb,2000,1\n{row}\n")
        with pytest.raises(UserError, match=message):
            ingest([path])


def test_many_small_files_count_together_in_every_thread(tmp_path):
    for name in "abc":
        (tmp_path / f"{name}.csv").write_text("year,temp\n2000,1\n2001,2\n")
    with as_visitor(rows=5), pytest.raises(UserError, match="The files have over 6 rows"):
        ingest([tmp_path], workers=2)


def test_a_grid_is_not_spread_out_beyond_the_limit(tmp_path):
    axes = {"lat": np.linspace(0, 60, 2000), "lon": np.linspace(0, 60, 2000)}
    time = np.array(["2019-01", "2019-02"], "datetime64[ns]")
    data = xr.Dataset({"tas": ("time", [280.0, 281], {"units": "K"})}, axes | {"time": time})
    data.to_netcdf(tmp_path / "grid.nc", engine="scipy")
    (points := tmp_path / "points.csv").write_text("station,lat,lon\na,10,10\n")
    with as_visitor(), pytest.raises(UserError, match="4,000,000 grid cells"):
        ingest([tmp_path / "grid.nc"], stations=points)


def test_errors_name_the_file_and_not_its_folder(tmp_path):
    (path := tmp_path / "cut.nc").write_bytes(b"CDF\x01" + b"\0" * 5)
    with pytest.raises(UserError, match=r"^cut\.nc") as refused:
        ingest([path])
    assert str(tmp_path) not in str(refused.value)


def test_boundaries_with_too_many_corners(tmp_path):
    (path := tmp_path / "own.geojson").write_text(shapely.to_geojson(shapely.Point(0, 0).buffer(1)))
    with as_visitor(corners=50), pytest.raises(UserError, match="Simplify the outlines"):
        read_outlines(path)


def test_regions_that_overlap_too_much(monkeypatch):
    result = open_result(STORED / "result-1.nc")
    outlines = pd.concat([result.boundaries] * 3)
    assert own_regions(result, outlines)["stations"].tolist() == [["001", "002"]] * 3
    monkeypatch.setattr(limits, "MAX_MEMBERS", 5)
    with pytest.raises(UserError, match="overlap less"):
        own_regions(result, outlines)


def test_a_spec_names_a_model_and_never_a_path(tmp_path):
    fields = {"kind": "crop-choice", "model": str(copy_of("crop-model-1.nc", tmp_path))}
    input_data = InputData(open_dataset(STORED / "dataset-1.nc"), bundled_models())
    with pytest.raises(UserError, match="no crop model"):
        analyse(input_data, make_spec({"decision": fields}))


def test_a_model_with_text_for_numbers(tmp_path):
    arrays = open_model(STORED / "crop-model-1.nc").arrays
    arrays.assign(high=arrays["high"].astype(str)).to_netcdf(tmp_path / "m.nc", engine="h5netcdf")
    with pytest.raises(UserError, match="'high' does not hold numbers"):
        open_model(tmp_path / "m.nc")


def test_a_spec_is_bounded():
    with pytest.raises(UserError, match="is too large"):
        make_spec({"decision": {"kind": "formula", "loss": "a * humidity", "actions": [10**400]}})
    with pytest.raises(UserError, match="not valid TOML"):
        parse_toml("seed = " + "9" * 5000)
    with pytest.raises(UserError, match="a period may have 250 years"):
        make_spec({"before": "1000-1999"})
    with pytest.raises(UserError, match="too large for a spec"):
        parse_toml("#" * (limits.MAX_SPEC_BYTES + 1))


@pytest.fixture(scope="module")
def water():
    input_data = InputData(made_up(precipitation=series(900, 800, 50, stations=10)))
    return input_data, analyse(input_data, make_spec({"decision": {"kind": "water"}}))


def test_work_is_counted_over_all_reruns_before_any_is_done(water):
    input_data, result = water
    with limits.spending(limits.Budget(comparisons=10 * 101 * 999)):
        assert len(analyse(input_data, result.spec).tested) == 10
        with pytest.raises(UserError, match="10 stations × 101 choices × 1,000 shuffles is"):
            analyse(input_data, result.spec.model_copy(update={"permutations": 1000}))
        with pytest.raises(UserError, match="× 14 reruns"):
            with_sensitivity(input_data, result, lambda *_: pytest.fail("a rerun began"))


def test_time_ends_the_whole_request(water, tmp_path):
    (path := tmp_path / "t.csv").write_text("year,temp\n2000,1\n")
    with limits.spending(limits.Budget(seconds=-1)):
        for work in (lambda: with_sensitivity(*water), lambda: ingest([path])):
            with pytest.raises(limits.OutOfTime, match="Ask for less at once"):
                work()


def test_the_manual_states_every_limit():
    manual = (PROJECT / "docs" / "deployment.md").read_text("utf-8")
    stated = {int(number.replace(",", "")) for number in re.findall(r"\d[\d,]*", manual)}
    values = {name: value for name, value in vars(limits).items() if name.isupper()}
    for holder in (limits.OWN_FILES, limits.VISITORS_FILES, limits.VISITORS_BUDGET):
        values |= {f"{name} {value}": value for name, value in vars(holder).items()}
    for name, value in values.items():
        if type(value) in (int, float) and 0 < value < np.inf and name != "MB":
            assert {value, value / 1e6, value / 1e9, value / 60} & stated, name
