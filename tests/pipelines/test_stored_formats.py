"""Saved work from every release still opens. Never replace a file in tests/stored."""

import shutil
from urllib.parse import parse_qsl

import h5py
import numpy as np
import pytest

from data_pipelines import library
from data_pipelines.analysis.sensitivity import sensitivity_of
from data_pipelines.analysis.stations import analyse
from data_pipelines.crops.model import open_model
from data_pipelines.crops.stress.warming import warmed_yields
from data_pipelines.decisions.base import InputData
from data_pipelines.errors import UserError
from data_pipelines.ingest import ingest
from data_pipelines.results.netcdf import open_result
from data_pipelines.spec.link import read_link
from data_pipelines.spec.spec import make_spec, read_toml
from data_pipelines.weather.dataset import log_of, open_dataset, sources_of, station_table
from scripts.build_format_samples import FOLDER, WRITERS, main

IDENTITY = "528580f57375d38d"
CREDIT = "Made-up numbers (hdiv). For tests only."


def test_every_current_version_has_a_file_and_none_is_replaced(tmp_path):
    assert set(WRITERS) <= {path.name for path in FOLDER.iterdir()}
    for name in WRITERS:
        (tmp_path / name).write_text("old")
    main(tmp_path)
    assert {path.read_text() for path in tmp_path.iterdir()} == {"old"}


def test_dataset_1():
    dataset = open_dataset(FOLDER / "dataset-1.nc")
    # The identity is a digest of every value but the breaks, and saved links depend on it.
    assert (dataset.attrs["identity"], dataset.attrs["title"]) == (IDENTITY, "Made-up weather")
    assert station_table(dataset).loc["002"].tolist() == ["Made-up île", 47.5, 1.5, 200, "FRA"]
    in_2002 = dataset.sel(year=2002)
    np.testing.assert_array_equal(in_2002["temperature"], [12.5, 12.5, 10.5, np.nan])
    assert in_2002["temperature_monthly"].values[0].tolist() == list(range(7, 19))
    assert in_2002["precipitation"].values.tolist() == [602] * 4
    assert dataset["temperature_break"].sel(year=2001).values.tolist() == [0, 2, 0, 0]
    assert log_of(dataset).values.tolist() == [
        ["dropped", "value", "a made-up reason", 20, "station 004"]
    ]
    assert list(map(str, sources_of(dataset))) == [CREDIT]


def check_spec(spec):
    assert (spec.before, spec.after, spec.min_years) == ("1981-2000", "2001-2020", 12)
    assert (spec.permutations, spec.seed, spec.exclude_breaks) == (199, 7, False)
    assert (spec.serial_correlation, spec.phi, spec.estimator) == ("adjust", "js", "exact")
    assert (spec.decision.loss, spec.decision.unit) == ("price * (temperature - a)**2", "EUR")
    assert spec.decision.action_values() == [8 + step / 2 for step in range(13)]
    assert spec.decision.constants["price"].model_dump() == {"value": 3, "low": 1, "high": 5}


def check_stations(table):
    """A step of 2 °C at a price of 3 costs 3 × 2² under the old plan, and 3 × 1² halfway."""
    assert table["status"].tolist() == ["detected", "detected", "not_detected", "too_few_years"]
    np.testing.assert_allclose(table["regret"], [12, 12, 0, np.nan])
    np.testing.assert_allclose(table["h_divergence"], [3, 3, 0, np.nan])
    np.testing.assert_allclose(table["p_value"], [0.005, 0.005, 1, np.nan])
    assert table.loc["002", ["name", "advice"]].tolist() == [
        "Made-up île",
        "Change a from 10 to 12",
    ]


def test_spec_1():
    spec = make_spec(read_toml(FOLDER / "spec-1.toml"))
    check_spec(spec)
    check_stations(analyse(InputData(open_dataset(FOLDER / "dataset-1.nc")), spec).table)


def link_1():
    return dict(parse_qsl((FOLDER / "link-1.txt").read_text().strip()))


def test_link_1():
    link = read_link(link_1())
    check_spec(link.spec)
    assert link.dataset_identity == IDENTITY
    assert (link.versus.decision.demand, link.versus.scenario.rain_percent) == (150, -10)


def test_result_1():
    result = open_result(FOLDER / "result-1.nc")
    check_spec(result.spec)
    check_stations(result.table)
    assert (result.unit, result.about["dataset_identity"]) == ("EUR", IDENTITY)
    assert (list(map(str, result.sources)), result.log["count"].item()) == ([CREDIT], 20)
    regions = result.regions.set_index(["code", "weighting"])["regret"]
    assert [regions["FRA", "equal"], regions["selection", "equal"]] == pytest.approx([8, 12])
    assert result.boundaries["stations"].tolist() == [["001", "002"]]
    assert result.boundaries.total_bounds.tolist() == [0, 46, 2, 48]
    spread = sensitivity_of(result).stations.loc["001", ["lowest", "highest"]]
    assert spread.tolist() == pytest.approx([4, 20])


def test_crop_model_1():
    model = open_model(FOLDER / "crop-model-1.nc")
    assert (model.title, model.crops, model.features) == (
        "Made-up wheat",
        ["Wheat"],
        ["temperature"],
    )
    country = model.arrays["country"].values[15:16]
    usual = model.arrays["normal"].sel(country=country).values
    yields = model.yields(np.array([[usual[0], usual[0] + 1]]), usual, country).ravel()
    assert yields == pytest.approx(
        [3.9213, 3.7406], abs=1e-4
    )  # made as 4 t/ha, and 5% less a degree
    assert (model.prices(country).item(), model.has_skill.item()) == (200, True)
    assert model.checks["p_yield"].item() < 0.05


def test_crop_model_2():
    model = open_model(FOLDER / "crop-model-2.nc")
    assert (model.title, model.crops, model.has_skill.item()) == ("Made-up wheat", ["Wheat"], True)
    change = warmed_yields(model, "Wheat", [1])[1]
    assert change.median() == pytest.approx(-0.0509, abs=1e-4)  # made as 5% less a degree
    assert model.areas(change.index[:1]).item() == 50_000


@pytest.mark.parametrize(
    ("name", "read"),
    [
        ("dataset-1.nc", open_dataset),
        ("dataset-1.nc", lambda path: ingest([path])),
        ("crop-model-1.nc", open_model),
        ("result-1.nc", open_result),
    ],
)
def test_a_later_file_is_refused_before_anything_in_it_is_read(tmp_path, name, read):
    with h5py.File(FOLDER / name) as old, h5py.File(tmp_path / name, "w") as later:
        later.attrs.update(hdiv_kind=old.attrs["hdiv_kind"], format_version=99)
        later["unknown to this release"] = np.zeros((2, 3))
        later["alias"] = h5py.SoftLink("unknown to this release")
    with pytest.raises(UserError, match=r"version 99, .* up to version \d\. Upgrade hdiv"):
        read(tmp_path / name)


def test_a_later_dataset_does_not_hide_the_others():
    library.datasets_folder().mkdir(parents=True)
    shutil.copy(FOLDER / "dataset-1.nc", library.datasets_folder())
    with h5py.File(library.datasets_folder() / "later.nc", "w") as later:
        later.attrs.update(hdiv_kind="dataset", format_version=99)
    assert [entry.title for entry in library.stored_datasets()[1:]] == ["Made-up weather", "later"]


def test_a_later_spec_or_link_is_refused_before_anything_in_it_is_read():
    with pytest.raises(UserError, match=r"version 99, .* Upgrade hdiv"):
        make_spec({"version": 99, "decision": "unknown to this release"})
    with pytest.raises(UserError, match=r"version 99, .* Upgrade hdiv"):
        read_link({"v": "99", "unknown": "to this release"})
