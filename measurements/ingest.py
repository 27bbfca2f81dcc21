"""Time ingestion of a yearly GSOD archive against a pandas loop, decompression, and ten years.

python -m measurements.ingest gsod-2019.tar.gz

Each measurement runs in a fresh process, after a small warm-up that pays for imports. The ten
years are copies of the archive with other dates, made in a temporary folder.
"""

import argparse
import gzip
import multiprocessing
import os
import resource
import sys
import tarfile
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import IO, Any

import numpy as np
import pandas as pd

from measurements.recorded import record

MISSING = {
    "TEMP": 9999.9,
    "DEWP": 9999.9,
    "MAX": 9999.9,
    "MIN": 9999.9,
    "WDSP": 999.9,
    "PRCP": 99.99,
}
MEANS = ["temperature", "temperature_max", "temperature_min", "humidity", "wind_speed"]


def decompress(archive: Path) -> None:
    with gzip.open(archive) as stream:
        while stream.read(2**20):
            pass


def daily_values(file: IO[bytes], year: int) -> pd.DataFrame:
    """One station's twelve variables, on every day of the year."""
    table = pd.read_csv(
        file,
        usecols=["DATE", "PRCP_ATTRIBUTES", "FRSHTT", *MISSING],
        index_col="DATE",
        parse_dates=True,
        date_format="%Y-%m-%d",
    )
    raw = {
        name: np.where(table[name] == code, np.nan, table[name]) for name, code in MISSING.items()
    }
    mean, dew, high, low = ((raw[name] - 32) * 5 / 9 for name in ("TEMP", "DEWP", "MAX", "MIN"))
    rain, flag, seen = raw["PRCP"] * 25.4, table["PRCP_ATTRIBUTES"], table["FRSHTT"].to_numpy()
    whole_day = flag.isin(["D", "F", "G"]) & ~np.isnan(rain)
    if not (rain[whole_day] > 0).any() and (not seen.any() or (seen // 10000 % 10).sum() > 10):
        whole_day &= False
    proven_wet = ~flag.isin(["H", "I"]) & (rain >= 1)
    exponent = dew / (dew + 243.04) - mean / (mean + 243.04)
    values = {
        "temperature": mean,
        "temperature_max": high,
        "temperature_min": low,
        "humidity": np.minimum(100 * np.exp(17.625 * exponent), 100),
        "wind_speed": raw["WDSP"] * 1852 / 3600,
        "precipitation": np.where(whole_day, rain, np.nan),
        "wet_days": np.where(whole_day | proven_wet, rain >= 1, np.nan),
        "rainy_days": seen // 10000 % 10 if seen.any() else np.nan,
        "hot_days": np.where(np.isnan(high), np.nan, high >= 30),
        "frost_days": np.where(np.isnan(low), np.nan, low < 0),
        "heating_degree_days": np.maximum(18 - mean, 0),
        "cooling_degree_days": np.maximum(mean - 18, 0),
    }
    return pd.DataFrame(values, table.index).reindex(pd.date_range(f"{year}", f"{year}-12-31"))


def yearly_values(daily: pd.DataFrame) -> pd.Series:
    """Days to months under WMO's rule, and months to the year."""
    month = daily.index.month
    missing = daily.isna()
    lengths = np.bincount(month)[1:]
    fifth_in_a_row = (missing.rolling(5).sum() == 5) & (daily.index.day >= 5)[:, None]
    most = [3 if name in ("precipitation", "wet_days") else 10 for name in daily]
    means = daily.groupby(month).mean()
    complete = (missing.groupby(month).sum() <= most) & ~fifth_in_a_row.groupby(month).any()
    complete["wind_speed"] &= means["wind_speed"] > 0
    totals = means.where(complete).mul(lengths, axis=0).sum(skipna=False)
    return totals / np.where(totals.index.isin(MEANS), lengths.sum(), 1)


def pandas_loop(archive: Path, year: int) -> pd.DataFrame:
    """The same summaries file by file, without the extremes, checks, countries and log."""
    rows = {}
    with tarfile.open(archive) as files:
        for entry in files:
            if file := files.extractfile(entry):
                rows[Path(entry.name).stem] = yearly_values(daily_values(file, year))
    return pd.DataFrame(rows).T


def timed(function: Callable[..., Any], *arguments: Any) -> tuple[float, float, Any]:
    """Seconds, this process's peak memory in GB, and the result."""
    start = time.perf_counter()
    result = function(*arguments)
    seconds = time.perf_counter() - start
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return seconds, peak * (1 if sys.platform == "darwin" else 1024) / 1e9, result


def timed_ingest(archives: list[Path], warm_up: Path, year: int) -> tuple[float, float, Any]:
    from data_pipelines.ingest import ingest
    from data_pipelines.weather.dataset import variables_of

    ingest([warm_up])
    seconds, peak, dataset = timed(ingest, archives)
    names = variables_of(dataset)
    return seconds, peak, dataset[names].sel(year=year).to_dataframe()[names]


def in_fresh_process(function: Callable[..., Any], *arguments: Any) -> tuple[float, float, Any]:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def copy_to_year(archive: Path, year: int, other_year: int, folder: Path) -> Path:
    """The archive with its dates moved, the day that some files have of the next year too."""
    copy = folder / f"{other_year}.tar.gz"
    with gzip.open(archive) as source, gzip.open(copy, "wb", compresslevel=6) as target:
        while chunk := source.read(2**24) + source.readline():
            for shift in (0, 1):
                chunk = chunk.replace(b'"%d-' % (year + shift), b'"%d-' % (other_year + shift))
            target.write(chunk)
    return copy


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archive", type=Path)
    parser.add_argument("--year", type=int, default=2019, help="the archive's; not a leap year")
    parser.add_argument("--repeats", type=int, default=3, help="of the short runs; medians count")
    options = parser.parse_args()
    archive, year = options.archive, options.year

    with tempfile.TemporaryDirectory() as scratch:
        warm_up = Path(scratch, "warm-up.csv")
        warm_up.write_text("station,lat,lon,year,temperature\na,50,10,2000,9\n")
        floors, runs = [], []
        for _ in range(options.repeats):
            floors.append(in_fresh_process(timed, decompress, archive)[0])
            runs.append(in_fresh_process(timed_ingest, [archive], warm_up, year))
        floor, one = np.median(floors), np.median([run[0] for run in runs])
        _, one_peak, ours = runs[0]
        loop, _, theirs = in_fresh_process(timed, pandas_loop, archive, year)
        copies = [copy_to_year(archive, year, year - n, Path(scratch)) for n in range(2, 11)]
        ten, ten_peak, _ = in_fresh_process(timed_ingest, [*copies, archive], warm_up, year)

    same = np.isclose(ours[theirs.columns], theirs.loc[ours.index], equal_nan=True)
    print(f"Cores: {os.cpu_count()}. The loop agrees on {same.sum():,} of {same.size:,} values.")
    for name, taken, peak in [
        ("Ingestion", one, f"{one_peak:.2f}"),
        ("Ten times the data", ten, f"{ten_peak:.2f}"),
        ("A pandas loop, without the extremes", loop, ""),
        ("Decompression alone", floor, ""),
    ]:
        times = {"Seconds": f"{taken:.1f}", "Times as long": f"{taken / one:.1f}"}
        record("ingestion", {"What": name} | times | {"GB": peak})


if __name__ == "__main__":
    main()
