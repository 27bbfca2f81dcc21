import gc
import os
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the hdiv command does

_MAIN = sys.modules["__main__"]
SHARED_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
NO_SHARED_DATA = "needs the real data in ../shared/data"


def pytest_collection_finish():
    """What has been imported by now lasts, so the garbage collector need not go through it."""
    gc.freeze()


def pytest_sessionfinish(session):
    """In CI a skip is a failure, except for want of ../shared, which a clone does not have."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if not (os.environ.get("CI") and reporter):
        return
    excused = None if SHARED_DATA.parent.exists() else f"Skipped: {NO_SHARED_DATA}"
    if any(report.longrepr[2] != excused for report in reporter.stats.get("skipped", [])):
        reporter.write_line("Tests were skipped, which CI does not allow.", red=True)
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@pytest.fixture(scope="session")
def shared():
    """The folder of real data that is not distributed with the project."""
    if not SHARED_DATA.is_dir():
        pytest.skip(NO_SHARED_DATA)
    return SHARED_DATA


@pytest.fixture(autouse=True)
def own_main_module():
    """Streamlit leaves the app as ``__main__``, and a spawned process would run it again."""
    sys.modules["__main__"] = _MAIN


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """An empty data folder, so that no test touches the user's own."""
    folder = tmp_path / "hdiv-home"
    monkeypatch.setenv("HDIV_HOME", str(folder))
    return folder


@pytest.fixture(autouse=True)
def no_real_services(monkeypatch):
    """Make every download address invalid. The ``mirror`` fixture puts its own in their place."""
    from data_pipelines.fetch.services import SERVICES

    for service in SERVICES:
        monkeypatch.setenv(service.setting, "not for tests")


@dataclass
class Finished:
    code: int
    out: str
    err: str


@pytest.fixture
def hdiv(monkeypatch, capsys):
    """Run the command line in this process: ``hdiv("run", "-o", path)``."""
    from dashboard.cli import main

    def call(*arguments):
        monkeypatch.setattr(sys, "argv", ["hdiv", *map(str, arguments)])
        with pytest.raises(SystemExit) as stopped:
            main()
        return Finished(stopped.value.code or 0, *capsys.readouterr())

    return call
