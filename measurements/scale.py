"""Every built-in decision on a large simulated dataset, against one a tenth of its size.

python -m measurements.scale [DECISION...] [--stations 30000] [--keep FOLDER]

The weather is simulated: 45 years of months, at places on land. Each run is a fresh process that
opens the dataset, tests every station and adds up the regions. The times are processor time after
imports, and the memory is the process's peak.
"""

import argparse
import multiprocessing
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import xarray as xr

from data_pipelines.analysis.by_region import with_regions
from data_pipelines.analysis.stations import analyse
from data_pipelines.decisions import DECISIONS
from data_pipelines.library import load_input_data
from data_pipelines.places import geography
from data_pipelines.places.outlines import land
from data_pipelines.sources import Source
from data_pipelines.spec.spec import make_spec
from data_pipelines.weather.breaks import mark_breaks
from data_pipelines.weather.dataset import describe, save_dataset
from data_pipelines.weather.variables import VARIABLES

YEARS = np.arange(1975, 2020)
BUILT_IN = [kind for kind in DECISIONS if kind not in ("formula", "table")]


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


def build(count: int, path: Path) -> list[float]:
    weather = simulated(count)
    start = time.process_time()
    marked = mark_breaks(weather)
    seconds = time.process_time() - start
    title = f"Simulated, {count:,} stations"
    save_dataset(describe(marked, title=title, sources=[Source("Simulated weather")]), path)
    return [seconds]


def run(kind: str, path: Path) -> list[float]:
    """Seconds to open, to test and to add up; then stations tested, and gigabytes."""
    clock = [time.process_time()]
    input_data = load_input_data(path)
    clock.append(time.process_time())
    result = analyse(input_data, make_spec({"decision": {"kind": kind}}))
    clock.append(time.process_time())
    with_regions(input_data, result)
    clock.append(time.process_time())
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9
    return [*np.diff(clock), len(result.tested), peak]


def afresh(function: Callable[..., list[float]], *arguments: object) -> list[float]:
    with ProcessPoolExecutor(1, multiprocessing.get_context("forkserver")) as pool:
        return pool.submit(function, *arguments).result()


def help_seconds() -> float:
    """The processor time of ``hdiv --help``: the median of five runs."""
    spent = [sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])]
    for _ in range(5):
        subprocess.run(
            [sys.executable, "-m", "dashboard", "--help"], capture_output=True, check=True
        )
        spent.append(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]))
    return float(np.median(np.diff(spent)))


def main(kinds: list[str], stations: int, folder: Path) -> None:
    print(f"hdiv --help: {help_seconds():.2f} s")
    # Imported once, and not again by each run.
    multiprocessing.set_forkserver_preload(
        ["data_pipelines.regions", "data_pipelines.library", "scipy.stats", "pvlib"]
    )
    paths = {count: folder / f"simulated-{count}.nc" for count in (stations // 10, stations)}
    for count, path in paths.items():
        if not path.exists():
            print(f"Breaks at {count:,} stations: {afresh(build, count, path)[0]:.1f} s")
    print(f"{'':16}{'tested':>8}{'open':>7}{'test':>7}{'regions':>8}{'all':>7}{'tenth':>7}", end="")
    print(f"{'ratio':>7}{'of test':>8}{'GB':>6}")
    for kind in kinds:
        small, large = (afresh(run, kind, path) for path in paths.values())
        opening, test, regions, tested, peak = large
        whole, tenth = sum(large[:3]), sum(small[:3])
        print(
            f"{kind:16}{tested:8,}{opening:7.1f}{test:7.1f}{regions:8.1f}{whole:7.1f}{tenth:7.1f}"
            f"{whole / tenth:7.1f}{test / small[1]:8.1f}{peak:6.2f}",
            flush=True,
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("decisions", nargs="*", default=BUILT_IN)
    parser.add_argument("--stations", type=int, default=30_000)
    parser.add_argument("--keep", type=Path, help="a folder that keeps the datasets between runs")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        main(given.decisions, given.stations, given.keep or Path(scratch))
