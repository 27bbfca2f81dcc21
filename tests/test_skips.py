"""Which skips fail a run in CI."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

TESTS = """
import pytest

@pytest.fixture
def no_real_services(): ...

def test_real_data(shared): ...

def test_other():
    pytest.skip("needs something else")
"""


@pytest.mark.parametrize(
    ("has_shared", "test", "code"),
    [(False, "real_data", 0), (True, "real_data", 1), (False, "other", 1)],
)
def test_only_a_clone_without_the_real_data_may_skip(tmp_path, has_shared, test, code):
    folder = tmp_path / "clone" / "tests"
    folder.mkdir(parents=True)
    shutil.copy(Path(__file__).with_name("conftest.py"), folder)
    (folder / "test_it.py").write_text(TESTS)
    if has_shared:
        (tmp_path / "shared").mkdir()
    ended = subprocess.run(
        [sys.executable, "-m", "pytest", f"test_it.py::test_{test}"],
        cwd=folder,
        env=os.environ | {"CI": "true", "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"},
        capture_output=True,
        text=True,
    )
    assert "1 skipped" in ended.stdout
    assert ended.returncode == code
