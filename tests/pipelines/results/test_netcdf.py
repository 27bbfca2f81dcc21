"""A result keeps all that a report needs, in one file and without yearly values."""

from dataclasses import replace

import h5py
import pandas as pd
import pytest
import shapely
import xarray as xr

from data_pipelines import bundled
from data_pipelines.analysis.by_region import with_regions
from data_pipelines.analysis.sensitivity import sensitivity_of, trials_for, with_sensitivity
from data_pipelines.analysis.stations import analyse
from data_pipelines.errors import UserError
from data_pipelines.library import load_input_data
from data_pipelines.places.boundaries import drawn_region
from data_pipelines.places.search import find_region
from data_pipelines.places.weights import station_weights
from data_pipelines.results.netcdf import open_result, save_result
from data_pipelines.spec.spec import make_spec
from data_pipelines.weather.dataset import log_of


@pytest.fixture(scope="module")
def input_data():
    return load_input_data(bundled.SAMPLE)


@pytest.fixture(scope="module")
def result(input_data):
    found = analyse(input_data, make_spec({"permutations": 199}))
    found.table.iloc[0, 0] = "서울 =1+1 <b>é"
    own = drawn_region(found, shapely.box(126, 35, 128, 38))
    return with_sensitivity(input_data, with_regions(input_data, found, own))


@pytest.fixture
def path(result, tmp_path):
    save_result(result, tmp_path / "result.nc")
    return tmp_path / "result.nc"


def test_everything_comes_back(result, path, input_data):
    opened = open_result(path)
    assert (opened.spec, opened.about) == (result.spec, result.about)
    for name in ("table", "regions", "boundaries"):
        pd.testing.assert_frame_equal(getattr(opened, name), getattr(result, name))
    for name in ("trials", "stations"):
        pd.testing.assert_frame_equal(*(getattr(sensitivity_of(r), name) for r in (opened, result)))
    pd.testing.assert_frame_equal(opened.log, log_of(input_data.dataset))
    xr.testing.assert_equal(opened.harvests, result.harvests)
    model = input_data.crop_models["crop-seasons"]
    assert opened.crop_skills()["has_skill"].tolist() == model.has_skill.tolist()
    korean = model.arrays["area_share"].sel(country="KOR").to_series()
    assert opened.crop_skills("KOR").loc["Rice", "area_share"] == pytest.approx(
        korean["Rice"], abs=1e-4
    )


def test_the_file_has_no_years(path):
    with xr.open_datatree(path, engine="h5netcdf") as tree:
        assert {name for node in tree.subtree for name in node.dims} == {
            "station",
            "row",
            "byte",
            "rerun",
            "member",
        }


def test_what_is_absent_stays_absent(input_data, tmp_path):
    bare = analyse(input_data, make_spec({"decision": {"kind": "any-change"}, "permutations": 9}))
    save_result(bare, tmp_path / "bare.nc")
    opened = open_result(tmp_path / "bare.nc")
    assert opened.regions is opened.boundaries is opened.borders is sensitivity_of(opened) is None
    assert opened.crop_skills().empty


def test_a_regions_sensitivity_is_that_of_a_rerun(result, input_data):
    region = find_region(result, "Gangwon")
    trial = trials_for(result.spec, input_data.dataset["year"].to_numpy())[-1]
    rerun = analyse(input_data, make_spec(result.spec.fields() | trial.fields))
    row = sensitivity_of(result, region.stations).trials.iloc[-1]
    assert row["tested"] == rerun.tested.index.isin(region.stations).sum()
    assert row["changed"] == rerun.changed.index.isin(region.stations).sum()
    assert row["cost"] == pytest.approx(rerun.table["regret"][region.stations].mean())
    weights = station_weights(result, region)
    weighted = sensitivity_of(result, region.stations, weights).trials.iloc[-1]
    assert weighted["cost"] == pytest.approx(weights @ rerun.table["regret"][weights.index])
    assert sensitivity_of(result, region.stations[:0]).trials["cost"].isna().all()


def test_damaged_and_foreign_files(result, path):
    with pytest.raises(UserError, match="holds a dataset"):
        open_result(bundled.SAMPLE)
    with h5py.File(path, "a") as file:
        file["more"] = h5py.ExternalLink(bundled.SAMPLE, "/temperature")
    with pytest.raises(UserError, match="refers to other files"):
        open_result(path)
    save_result(replace(result, table=result.table.drop(columns="regret")), path)
    with pytest.raises(UserError, match="lacks regret"):
        open_result(path)
    path.write_bytes(path.read_bytes()[:20_000])
    with pytest.raises(UserError, match="damaged"):
        open_result(path)


def test_the_command_stores_regions_always_and_reruns_on_request(hdiv, tmp_path):
    out = tmp_path / "out.nc"
    for options in ([], ["--sensitivity"]):
        assert hdiv("run", "--decision", "any-change", *options, "-o", out).code == 0
        assert "KOR" in set(open_result(out).regions["code"])
        assert (open_result(out).sensitivity is not None) == bool(options)
    assert ".nc" in hdiv("run", "--sensitivity", "-o", tmp_path / "out.csv").err
