import pandas as pd
import pytest
import xarray as xr

from data_pipelines.ingest import ingest, log_of
from data_pipelines.weather.dataset import open_dataset
from tests.pipelines.ingest.made_up import gsod


@pytest.fixture
def table(tmp_path):
    path = tmp_path / "table.csv"
    path.write_text("station,name,year,Heat\n007,=1+1,2000,50\n007,=1+1,2001,500\n")
    return path


MAPPING = ["--column", "Heat=temperature", "--unit", "Heat=F"]


def test_a_dataset_is_written_and_its_log_printed(hdiv, table, tmp_path):
    done = hdiv("ingest", table, *MAPPING, "--title", "Mine", "-o", tmp_path / "out.nc")
    dataset = open_dataset(tmp_path / "out.nc")
    assert (done.code, done.err) == (0, "")
    assert (dataset["temperature"].item(), dataset.attrs["title"]) == (10, "Mine")
    assert "Dropped, 1 value: temperature is impossible" in done.out
    assert all(reason in done.out for reason in log_of(dataset)["reason"])


def test_text_stays_text_in_the_table_and_reads_back(hdiv, table, tmp_path):
    hdiv("ingest", table, *MAPPING, "-o", tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text().splitlines()[1].startswith("007,2000,10.0,'=1+1,")
    assert ingest([tmp_path / "out.csv"])["name"].item() == "=1+1"


def test_the_yearly_table_reads_back_to_the_same_values(hdiv, tmp_path):
    (tmp_path / "gsod").write_text(gsod())
    done = hdiv("ingest", tmp_path / "gsod", "-o", tmp_path / "out.csv")
    assert "WMO Resolution 40" in done.out
    original = ingest([tmp_path / "gsod"]).drop_dims("month")
    xr.testing.assert_equal(ingest([tmp_path / "out.csv"]), original)


def test_faostat_becomes_a_table_of_yields(hdiv, tmp_path):
    (tmp_path / "fao.csv").write_text(
        "Area Code,Area,Item Code,Item,Element Code,Element,Year Code,Year,Unit,Value,Flag\n"
        "68,France,15,Wheat,5312,Area harvested,2000,2000,ha,100,A\n"
        "68,France,15,Wheat,5510,Production,2000,2000,t,700,A\n"
    )
    assert hdiv("ingest", tmp_path / "fao.csv", "-o", tmp_path / "out.csv").code == 0
    assert pd.read_csv(tmp_path / "out.csv").to_dict("records") == [
        {"country": "FRA", "crop_code": 15, "year": 2000, "area_ha": 100, "yield_t_ha": 7}
    ]
    assert "must end in .csv" in hdiv("ingest", tmp_path / "fao.csv", "-o", tmp_path / "o.nc").err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["table.csv", "--column", "Heat=ignore", "-o", "old.nc"], "no column for weather"),
        (["absent.csv", "-o", "old.nc"], "There is no file or folder"),
        (["table.csv", "-o", "out.txt"], "must end in .nc"),
        (["table.csv", "-o", "table.csv"], "also an input"),
        (["table.csv", "--column", "Heat", "-o", "old.nc"], "two parts"),
        (["table.csv", "--units", "imperial", "-o", "old.nc"], "metric, standard, tenths"),
        (["table.csv", "--stations", "absent.csv", "-o", "old.nc"], "There is no file"),
        (["table.csv", "--workers", "0", "-o", "old.nc"], "at least 1"),
        (["table.csv", *MAPPING, "--cache", "old.nc", "-o", "new.nc"], "Cannot write"),
    ],
)
def test_a_mistake_gives_one_message_and_changes_no_file(
    hdiv, table, tmp_path, monkeypatch, arguments, message
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "old.nc").write_text("the earlier dataset")
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    done = hdiv("ingest", *arguments)
    assert (done.code, done.out, done.err.count("\n")) == (1, "", 1)
    assert message in done.err
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before
