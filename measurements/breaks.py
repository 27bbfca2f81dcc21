"""Break detection: planted steps, false alarms, speed, and what it flags in real data.

python -m measurements.breaks [--data FOLDER]
"""

import argparse
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import xarray as xr
from scipy.signal import lfilter

from data_pipelines import bundled
from data_pipelines.weather.breaks import mark_breaks, suspected_breaks
from data_pipelines.weather.dataset import open_dataset, variables_of
from data_pipelines.weather.variables import VARIABLES
from measurements.recorded import record

YEARS = np.arange(1981, 2020)
BEFORE, AFTER = slice(1981, 1999), slice(2000, 2019)
REGION_STATIONS = 10
MISSING_SHARE = 0.05


@dataclass(frozen=True)
class Climate:
    """A mean, a trend per decade, and AR(1) noise: one for each region and one for each station."""

    mean: float
    trend: float
    regional_noise: float
    local_noise: float
    correlation: float


CLIMATES = {
    "temperature": Climate(12, 0.4, 0.5, 0.2, 0.2),
    "wind_speed": Climate(3.5, -0.14, 0.1, 0.15, 0.55),
    "rainy_days": Climate(120, 0, 10, 7, 0.2),
    "precipitation": Climate(1000, 0, 150, 90, 0),
}
STEP_SIZES = {
    "temperature": (0.2, 0.5, 0.75, 1, 2, 3),
    "wind_speed": (0.2, 0.4, 0.6, 0.8, 1, 1.5),
    "rainy_days": (10, 20, 30, 40, 60, 80),
    "precipitation": (100, 200, 300, 400, 600, 800),
}


def simulate(variable: str, regions: int, rng: np.random.Generator) -> xr.Dataset:
    """Up to 240 regions far apart, each of ten stations that share their weather. No breaks."""
    climate = CLIMATES[variable]
    region = np.arange(regions).repeat(REGION_STATIONS)

    def noise(rows: int) -> np.ndarray:
        shocks = rng.normal(size=(rows, 30 + len(YEARS))) * np.sqrt(1 - climate.correlation**2)
        return lfilter([1], [1, -climate.correlation], shocks)[:, 30:]

    values = (
        climate.mean
        + climate.trend * (YEARS - YEARS.mean()) / 10
        + climate.regional_noise * noise(regions)[region]
        + climate.local_noise * noise(len(region))
    )
    values[rng.random(values.shape) < MISSING_SHARE] = np.nan
    lat, lon = rng.uniform(-1, 1, (2, len(region))) + 12 * np.array(np.divmod(region, 30))
    return xr.Dataset(
        {variable: (("station", "year"), values)},
        {"year": YEARS, "lat": ("station", lat - 42), "lon": ("station", lon - 175)},
    )


def isolated(weather: xr.Dataset) -> xr.Dataset:
    """The same stations without positions, and so without neighbours."""
    return weather.assign_coords(lat=weather["lat"] * np.nan)


def flagged(weather: xr.Dataset, *variables: str) -> np.ndarray:
    """Which stations an analysis of 1981-2019 would leave out."""
    return suspected_breaks(mark_breaks(weather), variables, YEARS[0], YEARS[-1]) != ""


def detection(
    variable: str, size: float, *, neighbours: bool, regions: int, rng: np.random.Generator
) -> tuple[float, float]:
    """The shares flagged of stations with a planted step, one a region, and of the others."""
    weather = simulate(variable, regions, rng)
    planted = np.arange(weather.sizes["station"]) % REGION_STATIONS == 0
    first_year = rng.integers(1989, 2013, (regions, 1))
    sign = rng.choice([-1, 1], (regions, 1))
    weather[variable].values[planted] += sign * size * (first_year <= YEARS)
    found = flagged(weather if neighbours else isolated(weather), variable)
    return found[planted].mean(), found[~planted].mean()


def print_simulations(rng: np.random.Generator) -> None:
    print("Flagged of 240 stations with a planted step (and of their 2,160 sound neighbours)")
    for variable, sizes in STEP_SIZES.items():
        found = []
        for size in sizes:
            hit, others = detection(variable, size, neighbours=True, regions=240, rng=rng)
            alone, _ = detection(variable, size, neighbours=False, regions=240, rng=rng)
            step = f"{variable} ±{size} {VARIABLES[variable].unit}"
            print(f"  {step:28} with neighbours {hit:4.0%} ({others:.1%}), alone {alone:4.0%}")
            found.append(f"{size}: {hit:.0%} / {alone:.0%}")
        row = {"Step": f"{VARIABLES[variable].label}, {VARIABLES[variable].unit}"}
        record("planted_breaks", row | {"Small": found[1], "Medium": found[2], "Large": found[-1]})
    print("False alarms among 12,000 stations with a smooth trend and no step")
    for variable, climate in CLIMATES.items():
        draws = [simulate(variable, 240, rng) for _ in range(5)]
        together = np.mean([flagged(weather, variable) for weather in draws])
        alone = np.mean([flagged(isolated(weather), variable) for weather in draws])
        trend = f"{variable} {climate.trend:+} a decade"
        print(f"  {trend:28} with neighbours {together:.2%}, alone {alone:.2%}")


def print_speed(rng: np.random.Generator) -> None:
    print("Seconds for 13 variables and 39 years")
    for copies in (2, 6, 15):
        dense = xr.concat([simulate("rainy_days", 200, rng) for _ in range(copies)], "station")
        weather = dense.assign(dict.fromkeys(VARIABLES, dense["rainy_days"]))
        start = time.process_time()
        mark_breaks(weather)
        print(f"  {weather.sizes['station']:6,} stations: {time.process_time() - start:.1f}")


def read_world(folder: Path) -> xr.Dataset:
    """The world table, with the columns of its station list as coordinates."""
    stations = pd.read_csv(folder / "stations.csv", dtype={"station": str}, index_col="station")
    years = pd.read_csv(folder / "station_years.csv", dtype={"station": str})
    weather = years.set_index(["station", "year"]).to_xarray().sortby("year")
    stations = stations.loc[weather["station"].to_numpy()]
    return weather.assign_coords({key: ("station", stations[key].to_numpy()) for key in stations})


def covered(weather: xr.Dataset, *variables: str) -> np.ndarray:
    """Which stations have 15 years of all the variables in both periods."""
    whole = weather[list(variables)].notnull().to_dataarray().all("variable")
    before, after = (whole.sel(year=period).sum("year").to_numpy() for period in (BEFORE, AFTER))
    return np.minimum(before, after) >= 15


def ratio(series: xr.DataArray) -> np.ndarray:
    """The mean of the later period over that of the earlier one."""
    return (series.sel(year=AFTER).mean("year") / series.sel(year=BEFORE).mean("year")).to_numpy()


def print_real(title: str, weather: xr.Dataset) -> None:
    start = time.process_time()
    marked = mark_breaks(weather)
    print(f"{title}, 1981-2019 ({time.process_time() - start:.1f} s)")

    def count(label: str, among: np.ndarray, *variables: str) -> str:
        found = suspected_breaks(marked, variables, YEARS[0], YEARS[-1]) != ""
        chosen = covered(weather, *variables) & among
        counted = f"{(found & chosen).sum():,} of {chosen.sum():,}"
        print(f"  {label:36} {counted} flagged")
        return counted

    everywhere = np.ones(weather.sizes["station"], dtype=bool)
    names = [name for name in variables_of(weather) if f"{name}_break" in marked]
    counts = {name: count(name, everywhere, name) for name in names}
    shown = {VARIABLES[name].label: counts.get(name, "") for name in [*CLIMATES, "sunshine_hours"]}
    record("real_breaks", {"Stations": title} | shown)
    count("wind_speed or rainy_days", everywhere, "wind_speed", "rainy_days")
    doubled = np.abs(np.log2(ratio(weather["wind_speed"] ** 3))) > 1
    count("cubed wind doubles or halves", doubled, "wind_speed")
    windy = weather["wind_speed"].mean("year").to_numpy() >= 2
    count("  with a mean of 2 m/s or more", doubled & windy, "wind_speed")
    changed = np.abs(ratio(weather["rainy_days"]) - 1) > 0.25
    count("rainy days change by a quarter", changed, "rainy_days")
    rainy = weather["rainy_days"].mean("year").to_numpy() >= 50
    count("  with a mean of 50 or more", changed & rainy, "rainy_days")
    if "temperature_source" in weather.coords:
        count("temperature from JMA", weather["temperature_source"].values == "jma", "temperature")


def print_country_means(path: Path) -> None:
    """Area means have real warming, droughts and regime shifts, and no station that moved."""
    months = pd.read_csv(path).rename(columns={"iso3": "station"}).groupby(["station", "year"])
    means = {
        "temperature": months["temperature"].mean(),
        "precipitation": months["precipitation"].sum(min_count=12),
    }
    weather = pd.DataFrame(means).to_xarray().sortby("year")
    nowhere = ("station", np.full(weather.sizes["station"], np.nan))
    marked = mark_breaks(weather.assign_coords(lat=nowhere, lon=nowhere))
    print("CRU's country means, 1961-2021, each tested alone")
    for name in means:
        found, tested = marked[f"{name}_break"].any("year"), marked[name].count("year") > 0
        print(f"  {name:36} {found.sum().item():5,} flagged of {tested.sum().item():,}")


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure break detection.")
    parser.add_argument("--data", type=Path, default=Path("../shared/data"), help="the real data")
    data = parser.parse_args().data
    rng = np.random.default_rng(0)
    print_simulations(rng)
    print_speed(rng)
    print_real("South Korean sample", open_dataset(bundled.SAMPLE))
    if data.is_dir():
        print_real("World table", read_world(data / "world"))
        print_country_means(data / "country-climate/country_months.csv.gz")
    else:
        print(f"There is no real data in {data}.")


if __name__ == "__main__":
    main()
