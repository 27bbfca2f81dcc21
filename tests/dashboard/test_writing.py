"""No command loses a file: not to its own output, and not to a full disk."""

import os
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from data_pipelines.weather.dataset import open_dataset


def weather(path, station, warmest=13.0):
    years = range(1981, 2021)
    temperature = [10 + year % 7 / 10 for year in years[:-1]] + [warmest]
    table = pd.DataFrame({"station": station, "year": years, "temperature": temperature})
    table.assign(lat=50, lon=10 + ord(station) / 100).to_csv(path, index=False)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in").mkdir()
    weather("in/a.csv", "A")
    weather("in/b.csv", "B")
    (tmp_path / "in/stations.csv").write_text("station,lat,lon\nA,50,10.65\n")
    os.link("in/a.csv", "alias.csv")
    return tmp_path / "in"


@pytest.mark.parametrize(
    "command",
    [
        "ingest in -o in/a.csv",
        "ingest . -o in/../in/a.csv",
        "ingest in/a.csv -o alias.csv",
        "ingest in/a.csv -o in/stations.csv",
        "run --decision any-change --data in -o in/a.csv",
        "run --decision any-change --scenario-data in -o in/b.csv",
    ],
)
def test_an_input_is_not_written_over(hdiv, folder, command):
    before = {file: file.read_bytes() for file in folder.iterdir()}
    ended = hdiv(*command.split())
    assert ended.code == 1
    assert "also an input" in ended.err
    assert {file: file.read_bytes() for file in folder.iterdir()} == before


def test_a_dataset_is_replaced_only_by_one_that_covers_it(hdiv, folder):
    command = ["ingest", "in", "-o", "in/all.nc", "--cache", "in/cache"]
    assert hdiv(*command).code == 0
    weather("in/a.csv", "A", warmest=11.5)
    again = hdiv(*command)
    assert "Dropped" not in again.out
    assert open_dataset(folder / "all.nc")["temperature"].sel(station="A", year=2020) == 11.5

    kept = (folder / "all.nc").read_bytes()
    (folder / "b.csv").unlink()
    assert "holds the station B" in hdiv(*command).err
    assert "holds a dataset" in hdiv("run", "-o", "in/all.nc").err
    assert (
        "also an input" in hdiv("fit-crops", "--weather", "in", "--yields", "y", *command[2:4]).err
    )
    assert (folder / "all.nc").read_bytes() == kept


@pytest.mark.parametrize("ending", ["csv", "xlsx", "nc"])
def test_a_result_beside_its_data_can_be_made_again(hdiv, folder, ending):
    command = ["run", "--decision", "any-change", "--data", "in", "-o", f"in/result.{ending}"]
    first, second = hdiv(*command), hdiv(*command)
    assert (first.code, second.code) == (0, 0)
    assert first.out == second.out


@pytest.mark.skipif(os.name != "posix", reason="needs a limit on the size of files")
def test_a_full_disk_gives_a_message_and_keeps_the_earlier_files(tmp_path):
    names = ["dataset.nc", "r.csv", "r.geojson", "r.gpkg", "r.nc", "r.xlsx"]
    for name in names:
        (tmp_path / name).write_text("earlier")
    code = """
import pathlib, resource, sys
from data_pipelines import bundled
from data_pipelines.errors import UserError
from data_pipelines.results.netcdf import open_result, save_result
from data_pipelines.weather.dataset import open_dataset, save_dataset

dataset, result = open_dataset(bundled.SAMPLE), open_result(pathlib.Path(sys.argv[1]))
resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500))
for path in map(pathlib.Path, sys.argv[2:]):
    try:
        save_result(result, path) if path.stem == "r" else save_dataset(dataset, path)
    except UserError as error:
        print(error)
"""
    stored = Path(__file__).parents[1] / "stored" / "result-1.nc"
    paths = [tmp_path / name for name in names]
    ended = subprocess.run(
        [sys.executable, "-B", "-c", code, stored, *paths], capture_output=True, text=True
    )
    assert (ended.returncode, ended.stderr) == (0, "")
    assert [line.split(": ")[0] for line in ended.stdout.splitlines()] == [
        f"Cannot write {path}" for path in paths
    ]
    assert sorted(tmp_path.glob("*.*")) == paths
    assert {path.read_text() for path in paths} == {"earlier"}


def test_own_zones_among_the_inputs_are_not_written_over(hdiv, folder):
    zones, text = folder / "zones.geojson", '{"type": "FeatureCollection", "features": []}'
    zones.write_text(text)
    assert (
        "also an input" in hdiv("run", "--decision", "any-change", "--data", "in", "-o", zones).err
    )
    assert zones.read_text() == text


@pytest.mark.parametrize("out", ["in/map.geojson", "in/map.gpkg"])
def test_an_earlier_map_among_the_inputs_is_replaced(hdiv, folder, out):
    for _ in range(2):
        assert hdiv("run", "--decision", "any-change", "--data", "in", "-o", out).code == 0
