"""Benchmark results on disk: one JSON file for each problem or experiment."""

import json
import os
import platform
import re
from functools import cache
from pathlib import Path
from typing import Any

import pandas as pd

from data_pipelines import bundled
from data_pipelines.errors import UserError
from data_pipelines.files.storage import replacing
from data_pipelines.testbench.benchmarks.cells import label

BUNDLED = bundled.FOLDER / "benchmarks"
FORMAT_VERSION = 1


def provenance(name: str, options: str) -> dict[str, Any]:
    """How and where a figure was made."""
    processor = platform.processor() or platform.machine()
    if (cpus := Path("/proc/cpuinfo")).is_file():
        processor = next(iter(re.findall(r"model name\s*: (.+)", cpus.read_text())), processor)
    return {
        "command": f"hdiv benchmark {name} {options}",
        "hardware": f"{processor}, {os.cpu_count()} cores, Python {platform.python_version()}",
    }


def read(path: Path) -> dict[str, Any]:
    try:
        stored = json.loads(path.read_text("utf-8"))
        newer = stored["format_version"] > FORMAT_VERSION
    except (OSError, ValueError, KeyError, TypeError):
        raise UserError(f"{path} is not a file of benchmark results. Move it away.") from None
    if newer:
        raise UserError(f"{path.name} was written by a newer hdiv. Upgrade hdiv to open it.")
    return stored


def _write(path: Path, content: dict[str, Any]) -> None:
    """Valid JSON with one line for each cell, so that changes are easy to read."""
    cells = ",\n".join(json.dumps(cell) for cell in content.pop("cells", []))
    text = json.dumps({"format_version": FORMAT_VERSION} | content, ensure_ascii=False)
    with replacing(path) as temporary:
        temporary.write_text(
            f'{text[:-1]}, "cells": [\n{cells}\n]}}\n' if cells else f"{text}\n", "utf-8"
        )


def save_cell(folder: Path, problem: str, record: dict[str, Any], options: str) -> None:
    """Add a cell to a problem's file, in place of an earlier run of the same cell."""

    def which(cell: dict[str, Any]) -> tuple[str, str, float]:
        return cell["method"], json.dumps(cell["options"], sort_keys=True), cell["value"]

    path = folder / f"{problem}.json"
    cells = {which(cell): cell for cell in (read(path)["cells"] if path.exists() else [])}
    cells[which(record)] = record | provenance(problem, options)
    _write(path, {"problem": problem, "cells": [cells[key] for key in sorted(cells)]})


def save_experiment(folder: Path, name: str, found: Any, options: str) -> None:
    _write(
        folder / f"{name}.json", {"experiment": name, **provenance(name, options), "found": found}
    )


@cache
def bundled_experiment(name: str) -> Any:
    return read(BUNDLED / f"{name}.json")["found"]


def as_table(cells: list[dict[str, Any]], level: float = 0.05) -> pd.DataFrame:
    """One row for each cell, with ``power`` and ``type_1`` and their ``_low`` and ``_high``."""
    endings = {"rate": "", "low": "_low", "high": "_high", "rejected": "_count"}
    return pd.DataFrame(
        cell
        | {"label": label(cell["method"], cell["options"])}
        | {
            kind + ending: cell[kind].get(f"{level}", {}).get(part, float("nan"))
            for kind in ("power", "type_1")
            for part, ending in endings.items()
        }
        for cell in cells
    )


@cache
def bundled_cells(problem: str, level: float = 0.05) -> pd.DataFrame:
    """A problem's bundled results as a table. It is cached, so callers must not change it."""
    return as_table(read(BUNDLED / f"{problem}.json")["cells"], level)
