"""Trends, yearly swings and persistence, from the CRU series of provinces and countries."""

import numpy as np
import pandas as pd
import shapely
import xarray as xr

from data_pipelines.climate.world.history import HATS, KNOTS, NORMAL, YEARS
from data_pipelines.places.geography import distance_km
from hdiv_core.arrays import Floats
from scripts.world.inputs import Inputs

#: Changes in rain are taken as a share of at least this many mm, or deserts' would explode.
LEAST_RAIN = 100
#: Seventy years give a correlation only to ±0.12, so each is drawn this far towards the median.
SHRINKAGE = 0.3
EARLIER = (YEARS >= 1961) & ~NORMAL


def _knots(series: Floats) -> Floats:
    """The least-squares trend, held to the means of 1961-1990 and 1991-2020: (unit, knot)."""
    periods = np.array([EARLIER, NORMAL])
    rows = np.concatenate([np.eye(len(YEARS)), 100 * periods])
    return np.linalg.lstsq(rows @ HATS.T, rows @ series.T)[0].T


def _correlation(first: Floats, second: Floats) -> Floats:
    sizes = np.linalg.norm(first, axis=1) * np.linalg.norm(second, axis=1)
    found = (first * second).sum(axis=1) / (sizes + 1e-9)
    return found + SHRINKAGE * (np.median(found) - found)


def _era5_excess(inputs: Inputs, cru: pd.DataFrame) -> pd.Series:
    """How much faster each country warms in ERA5 than in CRU's (unit, year), in °C a year."""
    months = pd.read_csv(inputs.data / "country-climate/country_months_era5_popweighted.csv.gz")
    era5 = months.pivot_table("temperature", "iso3", "year")
    gap = era5 - cru.rename(lambda unit: unit.removesuffix("-0"))
    return (gap[YEARS[NORMAL]].mean(axis=1) - gap[YEARS[EARLIER]].mean(axis=1)) / NORMAL.sum()


def cru_units(inputs: Inputs) -> xr.Dataset:
    """The coefficients of each CRU province that has a position, and of each country."""
    folder = inputs.data / "provinces"
    units = pd.read_csv(folder / "provinces.csv", index_col="unit")
    units = units[units["lat"].notna() & ~units["doubtful_position"]]
    table = pd.read_csv(folder / "province_years.csv.gz").pivot(index="unit", columns="year")
    table = table.loc[:, (slice(None), YEARS)].dropna()
    units = units.loc[units.index.intersection(table.index)]
    heat, rain = (table.loc[units.index, k].to_numpy() for k in ("temperature", "precipitation"))
    usual = rain[:, NORMAL].mean(axis=1, keepdims=True)
    heat = heat - heat[:, NORMAL].mean(axis=1, keepdims=True)
    rain = 1 + (rain - usual) / usual.clip(LEAST_RAIN)

    warming, wetness = _knots(heat), _knots(rain)
    heat, rain = heat - warming @ HATS, rain - wetness @ HATS
    # Where gauges are few CRU's warming can be far off (it has none in Bolivia), so the model
    # meets ERA5 half way.
    excess = units["country"].map(_era5_excess(inputs, table["temperature"])).fillna(0).to_numpy()
    warming += excess[:, None] / 2 * (np.array(KNOTS) - YEARS[NORMAL].mean())
    found = {
        "warming_doubt": np.abs(excess) / 2,
        "yearly_link": _correlation(heat, rain).clip(-0.8, 0.8),
    }
    for name, left in {"temperature": heat, "rain": rain}.items():
        found[f"yearly_{name}_swing"] = left.std(axis=1, ddof=len(HATS))
        # Taking out a trend lowers the correlation by about 1/n for each of its coefficients.
        persistence = _correlation(left[:, 1:], left[:, :-1]) + len(HATS) / len(YEARS)
        found[f"{name}_persistence"] = persistence.clip(0, 0.6)
    return xr.Dataset(
        {name: ("unit", values) for name, values in found.items()}
        | {"warming": (("unit", "knot"), warming), "wetness": (("unit", "knot"), wetness)},
        units[["lat", "lon", "country"]].assign(whole=units["match"] == "country").to_xarray(),
    )


def history_at(units: xr.Dataset, places: xr.Dataset, outlines: np.ndarray | None) -> xr.Dataset:
    """Each place takes a CRU province in its outline, or else its country's nearest series."""
    lat, lon = units["lat"].to_numpy(), units["lon"].to_numpy()
    km = distance_km(places["lat"].to_numpy()[:, None], places["lon"].to_numpy()[:, None], lat, lon)
    if outlines is not None:
        km += 1000 * (places["country"].to_numpy()[:, None] != units["country"].to_numpy())
        place, unit = shapely.STRtree(shapely.points(lon, lat)).query(outlines, "contains")
        km[place, unit] -= 1e5 * ~units["whole"].to_numpy()[unit]
    chosen = units.isel(unit=km.argmin(axis=1))
    return chosen.drop_vars(list(chosen.coords)).rename(unit="station")
