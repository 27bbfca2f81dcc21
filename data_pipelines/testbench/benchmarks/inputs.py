"""Real data that benchmarks need and that hdiv does not ship."""

import os
from importlib.util import find_spec
from pathlib import Path

from data_pipelines.errors import Remedy, UserError
from data_pipelines.files.storage import home

SETTING = "HDIV_BENCHMARK_INPUTS"


class Unavailable(UserError):
    """A benchmark lacks a file or a package. The others can still run."""


def input_file(name: str) -> Path:
    path = Path(os.environ.get(SETTING) or home() / "benchmark-inputs") / name
    if not path.is_file():
        raise Unavailable(
            f"It needs the file {name}, which docs/benchmarks.md describes.", Remedy("inputs")
        )
    return path


def package_file(package: str, relative_path: str) -> Path:
    """A data file of an installed package, without importing that package."""
    found = find_spec(package)
    if not (found and found.submodule_search_locations):
        raise Unavailable(
            f"It needs the package {package}. In the folder of hdiv, run: "
            'pip install ".[benchmark]"'
        )
    return Path(next(iter(found.submodule_search_locations)), relative_path)
