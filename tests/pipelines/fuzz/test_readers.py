"""Any file gives a result or a clear error."""

import gzip
import io
import json
import shutil
import zipfile

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from hypothesis import given
from hypothesis import strategies as st

from data_pipelines import faostat, limits
from data_pipelines.analysis.by_region import with_regions
from data_pipelines.analysis.sensitivity import sensitivity_of
from data_pipelines.analysis.stations import analyse
from data_pipelines.crops.model import open_model
from data_pipelines.decisions.base import InputData
from data_pipelines.decisions.custom.payoff_file import read_payoffs
from data_pipelines.ingest import ingest, preview
from data_pipelines.places.boundaries import own_regions, read_outlines
from data_pipelines.results.netcdf import open_result
from data_pipelines.spec.spec import make_spec
from data_pipelines.weather.dataset import checked_dataset, open_dataset
from tests.browser import PROJECT
from tests.pipelines.faostat.test_layouts import LAYOUTS
from tests.pipelines.fuzz import damage
from tests.pipelines.fuzz.damage import result_or_refusal, seeded
from tests.pipelines.ingest import made_up
from tests.pipelines.ingest.test_gsod import ssod_table
from tests.pipelines.places.test_boundaries import BASINS, write

STORED = PROJECT / "tests" / "stored"
JANUARY = made_up.observations(TMAX=200, TMIN=50, PRCP=20)[:93]
MONTHLY = "station,name,lat,lon,year,month,temperature,precipitation\n" + "".join(
    f"007,Here,50.5,10.5,2019,{month},{month}.5,60\n" for month in range(1, 13)
)
WEATHER = {
    "plain, yearly": "station,year,temperature,rainy_days\na,2000,10.5,100\na,2001,11,90\n",
    "plain, monthly": MONTHLY,
    "plain, daily": "Date,Max temp (°F),Rain (in)\n"
    + "".join(f"{day}/01/2019,50,0.1\n" for day in range(1, 32)),
    "plain, months across": "Rainfall (mm)\nStation: a, Lat: 33°54'S, Lon: 70°36'W\n"
    "Year,Jan,Feb,Mar\n2001,50,60,70\n\nStation: b\n2001,5,6,7\n",
    "plain, hourly": "time,temp,rain\n"
    + "".join(f"2019-01-{n // 4 + 1:02} {n % 4 * 6}:00,5,1\n" for n in range(124)),
    "GSOD": made_up.quoted(made_up.gsod_table()[:31]),
    "GSOD .op": "\n".join(made_up.gsod_op().splitlines()[:32]),
    "SSOD": ssod_table()[:31].to_csv(index=False),
    "GHCN .dly": made_up.dly(JANUARY),
    "GHCN long": JANUARY.to_csv(index=False),
    "GHCN by station": made_up.wide(JANUARY),
    "GSOM": "STATION,DATE,LATITUDE,LONGITUDE,NAME,TAVG,PRCP\nGM000000001,2019-01,50,10,X,5.1,60\n",
    "GSOY": "STATION,DATE,LATITUDE,LONGITUDE,NAME,TAVG,PRCP\nGM000000001,2019,50,10,X,9.1,600\n",
}
STATION_LISTS = [
    "station,name,lat,lon,elevation,country\n007,Here,50.5,10.5,200,DE\n8,There,1,2,3,Ghana\n",
    "USAF,WBAN,STATION NAME,CTRY,LAT,LON,ELEV(M),END\n000007,99999,HERE,GM,+50.0,+10.0,+20,2025\n",
    "GHCN_ID,LATITUDE,LONGITUDE,ELEVATION,NAME,ISO_CODE\n007,50.0,10.0,20.0,HERE,DE\n",
    made_up.placed(85, {11: "GM000000001", 20: "50.0000", 30: "10.0000", 37: "20.0", 45: "HERE"}),
]
PAYOFFS = "temperature,Wheat,Maize\n5,100,20\n10,90.5,80\n15,40,120\n"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("fuzz")


def saved(folder, content, name="file.csv"):
    (folder / name).write_bytes(content)
    return folder / name


def check_weather(path, **options):
    """What ingestion accepts must also pass as a stored dataset."""
    with result_or_refusal():
        assert preview(path).format
    dataset = None
    with result_or_refusal():
        dataset = ingest([path], workers=1, **options)
    if dataset is not None:
        assert checked_dataset(dataset, "It").equals(dataset)


@seeded(25)
@given(st.sampled_from(list(WEATHER)), st.data())
def test_weather_tables(folder, kind, data):
    check_weather(saved(folder, data.draw(damage.damaged_table(WEATHER[kind]))))


@seeded(4)
@given(st.sampled_from(STATION_LISTS).flatmap(damage.damaged_table))
def test_station_lists(folder, content):
    stations = saved(folder, content, "list.csv")
    with result_or_refusal():
        dataset = ingest([saved(folder, MONTHLY.encode())], stations=stations, workers=1)
        assert dataset["precipitation"].item() == 720


def zipped(content):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(zipfile.ZipInfo("table.csv"), content)
    return buffer.getvalue()


def workbook(text):
    buffer = io.BytesIO()
    pd.read_csv(io.StringIO(text)).to_excel(buffer, index=False)
    return buffer.getvalue()


PACKERS = [zipped, lambda text: gzip.compress(text.encode(), mtime=0), workbook]


@seeded(8)
@given(st.sampled_from([*PACKERS, lambda text: made_up.tar_gz({"a.csv": text})]), st.data())
def test_archives_and_workbooks(folder, pack, data):
    check_weather(saved(folder, data.draw(damage.damaged_bytes(pack(MONTHLY)))))


@seeded(30)
@given(st.sampled_from(list(LAYOUTS.values())), st.data())
def test_faostat(folder, lines, data):
    text = "\n".join(lines)
    packed = st.sampled_from(PACKERS[:2]).flatmap(lambda pack: damage.damaged_bytes(pack(text)))
    path = saved(folder, data.draw(damage.damaged_table(text) | packed))
    with result_or_refusal():
        assert not np.isinf(faostat.read_table(path).select_dtypes("number")).any(axis=None)


@seeded(12)
@given(damage.damaged_table(PAYOFFS))
def test_payoff_tables(folder, content):
    with result_or_refusal():
        fields = read_payoffs(saved(folder, content))
        assert make_spec({"decision": {"kind": "table", "variable": "temperature", **fields}})


@pytest.fixture(scope="module")
def result():
    return open_result(STORED / "result-1.nc")


def check_boundaries(path, result):
    with result_or_refusal():
        outlines = read_outlines(path)
        assert outlines.is_valid.all()
        assert len(own_regions(result, outlines)) == len(outlines)


@seeded(20)
@given(st.data())
def test_geojson(folder, result, data):
    content = json.loads(BASINS.to_json())
    damage.damage_tree(data.draw, content, damage.ODD_VALUES | st.floats(-400, 400) | st.none())
    check_boundaries(saved(folder, json.dumps(content).encode(), "own.geojson"), result)


@pytest.fixture(scope="module")
def layers(folder):
    geopackage = write(BASINS, folder / "good.gpkg").read_bytes()
    write(BASINS, folder / "good.zip")
    parts = {end: (folder / f"good{end}").read_bytes() for end in (".shp", ".shx", ".dbf", ".prj")}
    return geopackage, parts


@seeded(8)
@given(st.sampled_from([".gpkg", ".shp", ".shx", ".dbf", ".prj"]), st.data())
def test_geopackages_and_shapefiles(folder, layers, result, ending, data):
    geopackage, parts = layers
    if ending == ".gpkg":
        path = saved(folder, data.draw(damage.damaged_bytes(geopackage)), "own.gpkg")
    else:
        parts = parts | {ending: data.draw(damage.damaged_bytes(parts[ending]))}
        with zipfile.ZipFile(path := folder / "own.zip", "w") as archive:
            for end, content in parts.items():
                archive.writestr(f"own{end}", content)
    check_boundaries(path, result)


def cf_stations():
    places = {"lat": ("n", [50.0, 51.0]), "lon": ("n", [10.0, 11.0]), "station": ("n", ["a", "b"])}
    time = pd.date_range("2019-01-01", periods=12, freq="MS")
    warmth = ("n", "time"), np.full((2, 12), 280.0), {"units": "K"}
    return xr.Dataset({"tas": warmth, **places}, {"time": time})


@seeded(5)
@given(st.sampled_from(["h5netcdf", "scipy"]), st.data())
def test_cf_netcdf(folder, engine, data):
    cf_stations().to_netcdf(path := folder / "cf.nc", engine=engine)
    if engine == "scipy":
        path.write_bytes(data.draw(damage.damaged_bytes(path.read_bytes())))
    else:
        damage.damage_hdf5(data.draw, path)
    check_weather(path)


def use_dataset(path):
    fields = {"decision": {"kind": "any-change"}, "permutations": 9}
    assert len(analyse(InputData(open_dataset(path)), make_spec(fields)).table)


def use_result(path):
    opened = with_regions(None, open_result(path))
    assert sensitivity_of(opened) is None or len(sensitivity_of(opened).trials)


def use_model(path):
    fields = {"decision": {"kind": "crop-choice", "near_farmland": False}, "permutations": 9}
    input_data = InputData(open_dataset(STORED / "dataset-1.nc"), {"own": open_model(path)})
    assert len(analyse(input_data, make_spec(fields | {"exclude_breaks": False})).table)


USES = {"dataset-1.nc": use_dataset, "result-1.nc": use_result, "crop-model-1.nc": use_model}


@pytest.mark.parametrize("name", USES)
@seeded(3)
@given(st.data())
def test_edited_files_of_ours(folder, name, data):
    damage.damage_hdf5(data.draw, path := shutil.copyfile(STORED / name, folder / name))
    with result_or_refusal():
        USES[name](path)


@seeded(2)
@given(st.sampled_from(["dataset-1.nc", "result-1.nc"]), st.data())
def test_a_visitors_damaged_files_of_ours(folder, name, data):
    path = saved(folder, data.draw(damage.damaged_bytes((STORED / name).read_bytes())), name)
    with result_or_refusal(), limits.reading(limits.VISITORS_FILES):
        USES[name](path)
