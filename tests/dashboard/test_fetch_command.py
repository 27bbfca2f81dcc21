import io
import subprocess
import sys

import pandas as pd
import pytest

from dashboard.commands import fetch
from data_pipelines.weather.dataset import open_dataset
from tests.mirror import mirror  # noqa: F401
from tests.pipelines.fetch import stock

GERMANY = ["fetch", "gsod", "--years", "2001-2004", "--country", "germany"]


@pytest.fixture(autouse=True)
def server(request):
    stocked = request.getfixturevalue("mirror")
    stock.gsod(stocked)
    return stocked


def test_without_a_terminal_it_says_the_size_and_terms_and_goes_on(hdiv, home):
    finished = hdiv(*GERMANY)
    assert (finished.code, finished.err) == (0, "")
    told = ["1 station with", "4 files, about", "WMO Resolution 40", "Wrote", "bundled crop models"]
    places = [finished.out.index(text) for text in told]
    assert places == sorted(places)
    assert open_dataset(home / "datasets" / "gsod-deu-2001-2004.nc").sizes["station"] == 1


def test_a_dry_run_downloads_no_weather(hdiv, server, home):
    finished = hdiv(*GERMANY, "--dry-run")
    assert "4 files, about" in finished.out
    assert server.downloads() == server.downloads("isd-history")
    assert not (home / "datasets").exists()


@pytest.mark.parametrize(
    ("answer", "flags", "code"), [("n\n", [], 1), ("y\n", [], 0), ("", ["-y"], 0)]
)
def test_on_a_terminal_it_asks_first(hdiv, server, monkeypatch, answer, flags, code):
    monkeypatch.setattr(fetch, "_someone_can_answer", lambda: True)
    monkeypatch.setattr(sys, "stdin", io.StringIO(answer))
    assert hdiv(*GERMANY, *flags).code == code
    assert bool(server.downloads("2001/")) == (code == 0)


def test_a_box_to_a_table(hdiv, tmp_path):
    out = tmp_path / "years.csv"
    assert hdiv("fetch", "gsod", "--years", "2002", "--box", "-10,-40,150,0", "-o", out).code == 0
    assert pd.read_csv(out)[["name", "year"]].values.tolist() == [["WATTLE", 2002]]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["gsodd"], "Did you mean 'gsod'?"),
        (["gsod", "--years", "81-19"], "not a year or a range of years"),
        (["gsod", "--years", "2004-2001"], "ends before it starts"),
        (["gsod", "--years", "2001,2004"], "write 2001-2004"),
        (["gsod", "--years", "2999"], "no observations yet"),
        (["gsod", "--years", "1900-1910"], "gsod runs from 2001 to 2025"),
        (["gsod", "--country", "Germny"], "Did you mean 'germany'?"),
        (["gsod", "--country", "DEU,Atlantis"], "'Atlantis' is not a known country"),
        (["gsod", "--country", "Peru"], "No gsod station in Peru"),
        (["gsod", "--box", "5,45,15"], "is not a box"),
        (["gsod", "--box", "5,55,15,45"], "south below north"),
        (["gsod", "--box", "5,45,nan,55"], "longitudes from -180 to 180"),
        (["gsod", "-o", "weather.xlsx"], "must end in .nc"),
        (["faostat", "--box", "5,45,15,55"], "Choose with --country"),
        (["gsoy"], "set HDIV_URL_GHCN"),
    ],
)
def test_a_mistake_gives_one_message(hdiv, home, arguments, message):
    finished = hdiv("fetch", *arguments)
    assert (finished.code, finished.out) == (1, "")
    assert message in finished.err
    assert finished.err.count("\n") == 1
    assert not (home / "datasets").exists()


def test_after_a_kill_the_old_dataset_is_whole_and_a_rerun_resumes(hdiv, server, home, tmp_path):
    out = tmp_path / "weather.nc"
    hdiv("fetch", "gsod", "--years", "2001-2003", "--country", "DEU", "-o", out)
    old = out.read_bytes()
    server.fail("2004/", "stall")
    command = [sys.executable, "-m", "dashboard", *GERMANY, "-o", out]
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as process:
        try:
            # Progress is only printed once part of the file is on disk.
            assert any(line.startswith(b"Downloading") for line in process.stdout)
        finally:
            process.kill()
    assert out.read_bytes() == old

    assert hdiv(*GERMANY, "-o", out).code == 0
    assert server.asked[-1].status == 206
    assert open_dataset(out)["temperature"].count() == 4
    assert not list((home / "downloads" / "partial").iterdir())
