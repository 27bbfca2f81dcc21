"""The results that ship with the program, so that it has a world map before any download."""

from functools import cache
from pathlib import Path

from data_pipelines import bundled
from data_pipelines.results.netcdf import open_result
from data_pipelines.results.result import Result

FOLDER = bundled.FOLDER / "results"
#: The decision of each, by the key that its file is named after.
WORLD_RESULTS = {
    f"world-{kind}": kind for kind in ("crop-shares", "energy-mix", "water", "any-change")
}


def bundled_path(key: str) -> Path:
    return FOLDER / f"{key}.nc"


@cache
def bundled_result(key: str) -> Result:
    """One of ``WORLD_RESULTS``, read once. Callers must not change it."""
    return open_result(bundled_path(key))
