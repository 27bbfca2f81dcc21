import io
import zipfile

import pandas as pd
import pytest

from dashboard.reports import fonts, formats
from data_pipelines.results.netcdf import save_result
from data_pipelines.results.world_results import bundled_path
from tests.dashboard.reports.made_up import warming
from tests.dashboard.reports.readers import squeezed, text_of


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("results") / "france.nc"
    save_result(warming([2, 0], names=["서울", "Aurillac"]), path)
    return path


@pytest.mark.parametrize(
    ("region", "ending"), [("Japan", ".pdf"), ("jAPAN", ".docx"), ("jpn", ".xlsx")]
)
def test_a_country_by_name_or_code(hdiv, tmp_path, region, ending):
    out = tmp_path / f"japan{ending}"
    done = hdiv("report", bundled_path("world-energy-mix"), "--region", region, "-o", out)
    assert (done.code, done.err) == (0, "")
    finding = done.out.splitlines()[0]
    assert "Japan" in finding
    assert squeezed(finding) in text_of(out.read_bytes(), ending)


@pytest.mark.parametrize(("name", "ending"), [("all.zip", ".pdf"), ("all.docx.zip", ".docx")])
def test_every_region_as_a_zip(hdiv, saved, tmp_path, name, ending):
    assert hdiv("report", saved, "--every", "province", "-o", tmp_path / name).code == 0
    with zipfile.ZipFile(tmp_path / name) as archive:
        index = pd.read_csv(io.BytesIO(archive.read("index.csv")))
        assert sorted(index["status"]) == ["detected", "not_detected"]
        assert sorted(archive.namelist()) == sorted([*index["file"], "index.csv"])
        for row in index.itertuples():
            assert squeezed(f"{row.name}, France") in text_of(archive.read(row.file), ending)


def test_missing_characters_are_a_warning(hdiv, saved, tmp_path, monkeypatch):
    monkeypatch.setattr(fonts, "system_fonts", tuple)
    done = hdiv("report", saved, "--region", "FR", "-o", tmp_path / "r.pdf")
    assert done.code == 0
    assert "can draw 2 characters (서 울)" in done.err


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--region", "Frnace", "-o", "r.pdf"], "Did you mean 'France'"),
        (["--region", "France", "-o", "r.txt"], "must end in .pdf, .docx or .xlsx"),
        (["--region", "France", "-o", "r.zip"], "needs --every"),
        (["--every", "country", "-o", "r.pdf"], "must end in .zip"),
        (["--every", "own", "-o", "r.zip"], "No region of the level 'own'"),
        (["-o", "r.pdf"], "either --region"),
        (["--region", "France", "--every", "country", "-o", "r.zip"], "either --region"),
        (["absent.nc", "--region", "France", "-o", "r.pdf"], "There is no file absent.nc"),
    ],
)
def test_a_mistake_leaves_one_message_and_no_file(
    hdiv, saved, tmp_path, monkeypatch, options, message
):
    monkeypatch.chdir(tmp_path)
    done = hdiv("report", saved, *options)
    assert done.code == 1
    assert message in done.err
    assert done.err.count("\n") == 1
    assert not list(tmp_path.iterdir())


def test_a_regions_name_cannot_leave_the_archive():
    assert formats.file_stem("../..\\Côte d'Or/x") == "cote-dor-x"
    assert formats.file_stem("..") == "region"
