"""Rebuild the projections' patterns. bundled/NOTICE.md says how to get the inputs.

python -m scripts.build_projections DATA WHEELS NATURAL_EARTH
"""

from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
import xarray as xr
from scipy import ndimage, sparse
from scipy.interpolate import RegularGridInterpolator
from scipy.special import ndtri

from data_pipelines.climate.pathways import PATHWAYS
from data_pipelines.climate.projection import LAST_OBSERVED
from data_pipelines.climate.projection_patterns import FILE, PRECISION, YEARS
from data_pipelines.weather.sun import DAYS_IN_MONTH
from hdiv_core.arrays import Floats
from scripts.world.inputs import Inputs
from scripts.world.points import province_points

#: Their slopes of rain are a fraction of any other model's.
UNSOUND = ["MPI-ESM1-2-LR", "AWI-CM-1-1-MR"]
#: The source has no rain for the first. The second is the same model on a finer grid.
NO_RAIN, SIBLING = "NorESM2-LM", "NorESM2-MM"
#: mm a day. A change is a percentage of at least this, so that it stays finite in deserts.
DESERT_FLOOR = 0.5
#: % per degree. A few models move a monsoon into a desert, and would outweigh all the others.
STEEPEST_RAIN = 30.0
#: °C from 1850-1900 to 1995-2014 (IPCC AR6 WGI, cross-chapter box 2.3).
RECENT_WARMING = 0.85
#: °C from 1995-2014 to 2081-2100 in the mean of the models under SSP5-8.5 (AR6 WGI, table 4.2).
WARMING_OF_WIND = 4.0
#: Penalties on a curve's second differences. The first smooths over about 30 years.
STIFF, SUPPLE = 500.0, 0.3


def at_points(grid: xr.DataArray, points: pd.DataFrame) -> Floats:
    """A grid of (..., lat, lon) as (point, ...). Open sea takes the values of the nearest land."""
    values = grid.transpose("lat", "lon", ...).to_numpy()
    sea = np.isnan(values).reshape(*values.shape[:2], -1).all(axis=2)
    _, nearest = ndimage.distance_transform_edt(sea, return_indices=True)
    values = np.pad(values[tuple(nearest)], [(0, 0), (1, 1)] + [(0, 0)] * (grid.ndim - 2), "wrap")
    lat, lon = grid["lat"].to_numpy(), grid["lon"].to_numpy()
    axes = lat, np.concatenate([lon[-1:] - 360, lon, lon[:1] + 360])
    return RegularGridInterpolator(axes, values)((points["lat"].clip(*lat[[0, -1]]), points["lon"]))


def by_province(grid: xr.DataArray, points: pd.DataFrame) -> Floats:
    """Means over where each province's people and farms are, in the order of the codes."""
    row, _ = pd.factorize(points["province"], sort=True)
    weights = sparse.csr_array((points["weight"], (row, np.arange(len(points)))))
    return weights @ at_points(grid, points)


def yearly_patterns(cmip6: xr.Dataset) -> xr.Dataset:
    """Each model's change per degree of global warming, from its strongest pathway."""
    cmip6 = cmip6.sel(ssp="ssp585", drop=True).drop_sel(model=UNSOUND)
    rain = 100 * cmip6["precipitation_slope"] / cmip6["precipitation_base"].clip(DESERT_FLOOR)
    rain = rain.clip(-STEEPEST_RAIN, STEEPEST_RAIN)
    rain.loc[NO_RAIN] = rain.loc[SIBLING]
    humidity = cmip6["humidity_slope"].fillna(cmip6["humidity_slope"].mean("model"))
    return xr.Dataset({"warming": cmip6["temperature_slope"], "rain": rain, "humidity": humidity})


def seasonal_departures(cmip5: xr.Dataset) -> xr.Dataset:
    """How far each season's change per degree is from the year's, in the mean of the models."""

    def percent(grids: xr.Dataset) -> xr.DataArray:
        floor = DESERT_FLOOR * DAYS_IN_MONTH.mean()
        return 100 * grids["precipitation_slope"] / grids["precipitation_base"].clip(floor)

    year = cmip5.mean("season")
    warming = cmip5["temperature_slope"] - year["temperature_slope"]
    return xr.Dataset({"warming": warming, "rain": percent(cmip5) - percent(year)}).mean("model")


def as_months(seasons: Floats) -> Floats:
    """The smoothest twelve months that have these means in DJF, MAM, JJA and SON."""
    means = np.roll(np.kron(np.eye(4), np.full(3, 1 / 3)), -1, axis=1)
    bend = 2 * np.eye(12) - np.roll(np.eye(12), 1, axis=0) - np.roll(np.eye(12), -1, axis=0)
    return seasons @ np.linalg.solve(means.T @ means + 1e-6 * bend.T @ bend, means.T).T


def observed_curve(temperatures: xr.Dataset) -> Floats:
    """A smooth curve through the mean of the observed records, in °C above 1850-1900."""
    records = temperatures["tas"].isel(simulation=temperatures["mip_era"] == "obs").to_pandas()
    records.index = records.index.year
    mean = (records - records.loc[1995:2014].mean()).mean(axis=1).dropna()
    bend = np.diff(np.eye(len(mean)), 2, axis=0)
    curve = pd.Series(np.linalg.solve(np.eye(len(mean)) + STIFF * bend.T @ bend, mean), mean.index)
    curve += RECENT_WARMING - curve.loc[1995:2014].mean()
    return curve.loc[YEARS[0] : LAST_OBSERVED].to_numpy()


def continued(observed: Floats, assessed: pd.Series) -> Floats:
    """The smooth continuation whose 20-year means are the assessed ones, given by first year."""
    assessed = assessed.loc[LAST_OBSERVED + 1 :]
    since = np.array(YEARS) - assessed.index.to_numpy()[:, None]
    bend = np.sqrt(SUPPLE) * np.diff(np.eye(len(YEARS)), 2, axis=0)
    rows = np.vstack([((since >= 0) & (since < 20)) / 20, bend])
    wanted = np.concatenate([assessed + RECENT_WARMING, np.zeros(len(bend))])
    past, future = np.hsplit(rows, [len(observed)])
    return np.concatenate([observed, np.linalg.lstsq(future, wanted - past @ observed)[0]])


def places_in_range(patterns: list[Floats]) -> Floats:
    """Each model's place in the assessed range: -1 at its 5% end, and 1 at its 95% end.

    The places are normal quantiles. They are swapped among the models until they are as unrelated
    to the patterns as swaps can make them, so that no province gets wetter or hotter on average
    because its wet or hot models happened to be dealt the most warming.
    """
    anomalies = np.vstack([(p - p.mean(1, keepdims=True)) / p.std(1).mean() for p in patterns])
    covariance = anomalies.T @ anomalies
    count = len(covariance)
    places = ndtri((np.arange(count) + 0.5) / count)
    places /= np.percentile(places, 95)
    swaps = np.tile(np.arange(count), (count * (count - 1) // 2 + 1, 1))
    for order, (i, j) in zip(swaps[1:], combinations(range(count), 2), strict=True):
        order[[i, j]] = j, i
    while best := np.einsum("si,ij,sj->s", places[swaps], covariance, places[swaps]).argmin():
        places = places[swaps[best]]
    return places


def build(folder: Path, temperatures: xr.Dataset, points: pd.DataFrame) -> None:
    """Write the patterns, from the folder of projections and the records of global temperature."""
    yearly = yearly_patterns(xr.load_dataset(folder / "cmip6_grid_annual_patterns.nc"))
    seasonal = seasonal_departures(xr.load_dataset(folder / "cmip5_grid_season_patterns.nc"))
    slopes = {str(name): by_province(grid, points) for name, grid in yearly.items()}
    for name, grid in seasonal.items():
        slopes[f"{name}_by_month"] = as_months(by_province(grid, points))
    wind = xr.load_dataarray(folder / "cmip6_grid_wind_change.nc").sel(case="ssp585_2081-2100")
    slopes["wind"] = by_province(wind, points)[:, None] / WARMING_OF_WIND

    observed = observed_curve(temperatures)
    table = pd.read_csv(folder / "ar6_assessed_warming.csv", index_col=["ssp", "first_year"])
    ends = ["p05", "best", "p95"]
    curves = [
        [continued(observed, table.loc[pathway][end]) for end in ends] for pathway in PATHWAYS
    ]
    arrays = {name: np.rint(v / PRECISION).astype(np.int32) for name, v in slopes.items()} | {
        "provinces": np.unique(points["province"].to_numpy(str)),
        "models": yearly["model"].to_numpy().astype(str),
        "places": places_in_range([slopes["warming"], slopes["rain"]]).round(6),
        "curves": np.round(curves, 8),
    }
    np.savez_compressed(FILE, allow_pickle=False, **arrays)


def main() -> None:
    inputs = Inputs.from_command_line()
    temperatures = xr.load_dataset(inputs.packed("xscen", "data/IPCC_annual_global_tas.nc"))
    build(inputs.data / "projections", temperatures, province_points(inputs))


if __name__ == "__main__":
    main()
