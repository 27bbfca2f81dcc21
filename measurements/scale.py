"""Every built-in decision at scale: on many stations, with regions, and on the world model.

python -m measurements.scale stations [DECISION...] --against FOLDER [--keep FOLDER]
python -m measurements.scale regions [DECISION...] --against FOLDER [--keep FOLDER]
python -m measurements.scale world [DECISION...]

The stations' weather is simulated: 45 years of months, at places on land. ``--against`` is a
checkout of release 0.1, which is given the same file and the same spec of version 1.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
import timeit
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import tomli_w
import xarray as xr

from data_pipelines.analysis.stations import analyse
from data_pipelines.decisions import DECISIONS
from data_pipelines.library import world_data
from data_pipelines.places import geography
from data_pipelines.places.outlines import land
from data_pipelines.sources import Source
from data_pipelines.spec.spec import make_spec
from data_pipelines.weather.breaks import mark_breaks
from data_pipelines.weather.dataset import describe, save_dataset
from data_pipelines.weather.variables import VARIABLES
from measurements.recorded import record

YEARS = np.arange(1975, 2020)
ROOT = Path(__file__).parents[1]
#: Drainage needs daily rain, or a projection.
ON_STATIONS = [kind for kind in DECISIONS if kind not in ("formula", "table", "drainage")]
FORMULA = {"loss": "(temperature - a)**2", "actions": {"start": -20, "stop": 40, "step": 0.25}}


def places(count: int, rng: np.random.Generator) -> dict[str, Any]:
    lat, lon = rng.uniform(-45, 65, 5 * count), rng.uniform(-180, 180, 5 * count)
    on_land = np.flatnonzero(land().cover(lat, lon))[:count]
    lat, lon = lat[on_land], lon[on_land]
    details: dict[str, Any] = {"lat": lat, "lon": lon, "country": geography.country_at(lat, lon)}
    details |= {"name": [f"Simulated {number}" for number in range(count)]}
    details |= {"elevation": rng.uniform(0, 800, count)}
    return {name: ("station", values) for name, values in details.items()}


def simulated(count: int) -> xr.Dataset:
    """Climates by latitude, with warming, drying, calming winds, and 3% of years missing."""
    rng = np.random.default_rng(0)
    coords = {"station": [f"{number:06}" for number in range(count)], "year": YEARS}
    weather = xr.Dataset(coords=coords | {"month": np.arange(1, 13)} | places(count, rng))
    lat, decades = weather["lat"].to_numpy()[:, None, None], (YEARS[:, None] - 2000) / 10
    summer = -np.cos((np.arange(12) + 0.5) * np.pi / 6) * lat / 45
    missing = np.where(rng.random((count, len(YEARS), 1)) < 0.03, np.nan, 0)

    def swings(yearly: float, monthly: float) -> np.ndarray:
        years = rng.normal(0, yearly, missing.shape) + missing
        return years + monthly * rng.standard_normal((count, len(YEARS), 12), np.float32)

    def amount(low: float, high: float, trend: float, yearly: float, monthly: float) -> np.ndarray:
        return rng.uniform(low, high, lat.shape) * np.exp(trend * decades + swings(yearly, monthly))

    def add(name: str, months: np.ndarray) -> None:
        summary = np.mean if VARIABLES[name].kind == "mean" else np.sum
        weather[name] = ("station", "year"), summary(months, axis=2)
        weather[f"{name}_monthly"] = ("station", "year", "month"), months.astype(np.float32)

    temperature = 27 - 0.006 * lat**2 + 10 * summer + 0.25 * decades + swings(0.4, 1.2)
    add("temperature", temperature)
    add("temperature_max", temperature + 5)
    add("temperature_min", temperature - 5)
    add("humidity", amount(50, 80, 0, 0.02, 0.04).clip(max=100))
    add("wind_speed", amount(2, 6, -0.02, 0.04, 0.1))
    add("precipitation", amount(25, 130, -0.02, 0.12, 0.4))
    add("rainy_days", amount(4, 14, 0, 0.08, 0.2).clip(max=28))
    add("sunshine_hours", amount(130, 230, 0.01, 0.04, 0.1) * (1 + 0.3 * summer))
    return weather


def stored(count: int, folder: Path) -> Path:
    if not (path := folder / f"simulated-{count}.nc").exists():
        title, sources = f"Simulated, {count:,} stations", [Source("Simulated weather")]
        save_dataset(describe(mark_breaks(simulated(count)), title=title, sources=sources), path)
    return path


def projected(kind: str) -> dict[str, Any]:
    decision = {"kind": kind} | (FORMULA if kind == "formula" else {})
    return {"decision": decision, "projection": {"period": "2041-2060"}}


def command(
    fields: dict[str, Any], data: Path | str, code: Path = ROOT, ending: str = "csv"
) -> tuple[float, float]:
    """Seconds and peak gigabytes of a whole ``hdiv run``."""
    with tempfile.TemporaryDirectory() as folder:
        spec, out = Path(folder, "spec.toml"), Path(folder, f"result.{ending}")
        spec.write_text(tomli_w.dumps(fields))
        words = [sys.executable, "-m", "dashboard", "run", spec, "--data", data, "--out", out]
        settings, start = os.environ | {"PYTHONPATH": str(code)}, time.perf_counter()
        with subprocess.Popen(
            [*map(str, words)], cwd=code, env=settings, stdout=subprocess.DEVNULL
        ) as process:
            usage = os.wait4(process.pid, 0)[2]
        if not out.exists():
            raise RuntimeError(f"The run of {fields} failed.")
        return time.perf_counter() - start, usage.ru_maxrss * 1024 / 1e9


def observed(kind: str, version: int = 1) -> dict[str, Any]:
    return {"version": version, "decision": {"kind": kind}}


def on_stations(kind: str, data: Path, against: Path) -> dict[str, str]:
    data.read_bytes()  # so that both find it in the system's cache
    (ours, peak), (theirs, _) = (command(observed(kind), data, code) for code in (ROOT, against))
    return {
        "Seconds": f"{ours:.1f}",
        "GB": f"{peak:.1f}",
        "Release 0.1": f"{theirs:.1f}",
        "Times faster": f"{theirs / ours:.1f}",
        "Seconds with today's defaults": f"{command(observed(kind, 2), data)[0]:.1f}",
    }


def with_regions(kind: str, data: Path, against: Path) -> dict[str, str]:
    """A NetCDF result has regions, and a CSV result has none."""
    row = {}
    for code, suffix in ((ROOT, ""), (against, " in release 0.1")):
        plain, whole = (command(observed(kind), data, code, end)[0] for end in ("csv", "nc"))
        row[f"Seconds{suffix}"] = f"{plain:.1f}"
        row[f"Regions add{suffix}"] = f"{whole - plain:.1f} ({whole / plain - 1:.0%})"
    return row


def on_world(kind: str) -> dict[str, str]:
    """Spain as a running server analyses it, and then the command for the whole world."""
    spain = world_data("Spain")
    work = partial(analyse, spain, make_spec(projected(kind), spain.dataset))
    one_country = np.median(timeit.repeat(work, number=1, repeat=3))
    seconds, peak = command(projected(kind), "world")
    return {"Spain": f"{one_country:.2f}", "World": f"{seconds:.0f}", "GB": f"{peak:.1f}"}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["stations", "regions", "world"])
    parser.add_argument("decisions", nargs="*")
    parser.add_argument("--against", type=Path, help="a checkout of release 0.1")
    parser.add_argument("--keep", type=Path, help="a folder that keeps the datasets between runs")
    given = parser.parse_args()
    if given.what != "world" and not given.against:
        parser.error("--against is needed")
    kinds = ON_STATIONS + ["drainage", "formula"] * (given.what == "world")
    with tempfile.TemporaryDirectory() as scratch:
        kept = (given.keep or Path(scratch)).resolve()
        for kind in given.decisions or kinds:
            if given.what == "stations":
                found = on_stations(kind, stored(30_000, kept), given.against.resolve())
            elif given.what == "regions":
                found = with_regions(kind, stored(4_000, kept), given.against.resolve())
            else:
                found = on_world(kind)
            record(given.what, {"Decision": f"`{kind}`"} | found)
