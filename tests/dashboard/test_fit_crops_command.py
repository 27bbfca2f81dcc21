"""``hdiv fit-crops`` on real files, and ``hdiv run`` with the model that it writes."""

import pandas as pd
import pytest

from data_pipelines.crops.model import open_model
from data_pipelines.crops.stress.model import StressModel
from data_pipelines.results.netcdf import open_result

COUNTRY_MONTHS = "country-climate/country_months.csv.gz"


@pytest.fixture(scope="module")
def yields(shared, tmp_path_factory):
    """FAO's file cut down to three crops, which fit in a fifth of the time."""
    table = pd.read_csv(shared / "fao/production.csv.gz", dtype=str)
    path = tmp_path_factory.mktemp("fao") / "production.csv"
    table[table["Item Code"].isin(["15", "27", "236"])].to_csv(path, index=False)
    return path


@pytest.mark.parametrize(
    ("weather", "options", "features"),
    [
        ("capitals/station_years.csv", [], "temperature, humidity, wind_speed, wet_days"),
        (COUNTRY_MONTHS, [], "temperature, precipitation"),
        (COUNTRY_MONTHS, ["--season"], "temperature, precipitation"),
        (COUNTRY_MONTHS, ["--season", "--features", "temperature"], "temperature"),
    ],
)
def test_a_fitted_model_runs_on_the_sample(
    hdiv, shared, yields, tmp_path, weather, options, features
):
    model, out = tmp_path / "model.nc", tmp_path / "result.nc"
    done = hdiv(
        "fit-crops", "--weather", shared / weather, "--yields", yields, *options, "-o", model
    )
    assert done.code == 0, done.err
    assert f"3 crops on {features}." in done.out
    fitted = open_model(model)
    assert done.out.count("little skill") == (~fitted.has_skill).sum()
    assert bool(fitted.season_months) == bool(options)
    assert isinstance(fitted, StressModel) == (options == ["--season"])

    assert hdiv("run", "--model", model, "-o", out).code == 0
    result = open_result(out)
    assert result.about["crop_model_identity"] == fitted.arrays.attrs["identity"]
    assert len(result.tested) >= 10


def test_a_model_of_the_world_table_runs_on_it(hdiv, shared, yields, tmp_path):
    world, model, out = (tmp_path / name for name in ("world.nc", "model.nc", "result.csv"))
    table, stations = shared / "world/station_years.csv", shared / "world/stations.csv"
    assert hdiv("ingest", table, "--stations", stations, "-o", world).code == 0
    files = "--weather", world, "--yields", yields, "--prices", shared / "fao/prices.csv.gz"
    assert "on temperature, rainy_days." in hdiv("fit-crops", *files, "-o", model).out
    assert hdiv("run", "--data", world, "--model", model, "-o", out).code == 0
    assert pd.read_csv(out)["p_value"].count() > 100


@pytest.mark.parametrize(
    ("weather", "options", "message"),
    [
        ("japan/station_months.csv.gz", [], "Use a worldwide dataset"),
        ("capitals/station_years.csv", ["--season"], "month by month"),
        ("capitals/station_years.csv", ["--features", "sunshine_hours"], "needs sunshine_hours"),
    ],
)
def test_a_mistake_leaves_a_message_and_no_file(
    hdiv, shared, yields, tmp_path, weather, options, message
):
    model = tmp_path / "model.nc"
    done = hdiv(
        "fit-crops", "--weather", shared / weather, "--yields", yields, *options, "-o", model
    )
    assert done.code != 0
    assert message in done.err
    assert not model.exists()
