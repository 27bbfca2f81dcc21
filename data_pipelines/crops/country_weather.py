"""One weather series per country, to set beside its national yields."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import xarray as xr

from data_pipelines.errors import UserError
from data_pipelines.places import geography
from data_pipelines.weather.breaks import suspected_breaks
from data_pipelines.weather.dataset import station_table

METHODS = ("auto", "mean", "nearest", "table")
#: Years that a series needs to give a trend and the swings around it.
MIN_YEARS = 15
MAX_DISTANCE_KM = 500.0


def country_weather(
    dataset: xr.Dataset,
    features: Sequence[str],
    *,
    method: str = "auto",
    max_distance_km: float = MAX_DISTANCE_KM,
    monthly: bool = False,
) -> pd.DataFrame:
    """A table of ``country``, ``year`` and the features, or with ``monthly`` twelve of each.

    ``table`` takes station ids as alpha-3 country codes. ``mean`` averages a country's stations
    near farmland. ``nearest`` is the paper's way: the station nearest the country's centre.
    ``auto`` is ``table`` where the ids allow it, and otherwise ``mean``. Stations with a suspected
    break are not used.
    """
    if method not in METHODS:
        raise UserError(f"Country weather comes from {', '.join(METHODS)}; not from '{method}'.")
    keyed = np.isin(dataset["station"], geography.country_centres().index).mean() > 0.9
    if method == "table" and not keyed:
        raise UserError("A table keyed by country needs ISO alpha-3 codes, such as KOR, as ids.")
    series = {name: dataset[name] for name in features}
    if monthly:
        series = {
            f"{name}_{month + 1}": dataset[f"{name}_monthly"].isel(month=month, drop=True)
            for name in features
            for month in range(12)
        }
    rows, columns = xr.Dataset(series).reset_coords(drop=True).to_dataframe().dropna(), list(series)
    rows = rows[rows.groupby("station")[columns[0]].transform("size") >= MIN_YEARS]
    if method == "table" or (method == "auto" and keyed):
        return rows.reset_index().rename(columns={"station": "country"})

    stations = station_table(dataset)
    span = int(dataset["year"].min()), int(dataset["year"].max())
    usable = stations.index.isin(rows.index.get_level_values("station"))
    stations = stations[usable & (suspected_breaks(dataset, features, *span) == "")]
    stations = stations.dropna(subset=["lat", "lon"])
    if stations.empty:
        raise UserError(
            f"No station has a position and {MIN_YEARS} unbroken years of {', '.join(features)}."
        )
    if method == "nearest":
        members = _nearest_to_centres(stations, max_distance_km)
    else:
        farming = geography.near_farmland(stations["lat"], stations["lon"])
        members = stations.loc[farming & (stations["country"] != ""), ["country"]].reset_index()

    # Averaging departures from each station's own mean keeps the series steady when a cold or a
    # wet station misses a year.
    normal = rows.groupby("station").mean()
    departures = members.merge(rows.sub(normal, level="station").reset_index())
    swings = departures.groupby(["country", "year"])[columns].mean()
    levels = members.merge(normal.reset_index()).groupby("country")[columns].mean()
    return swings.add(levels, level="country").reset_index()


def _nearest_to_centres(stations: pd.DataFrame, max_distance_km: float) -> pd.DataFrame:
    centres = geography.country_centres()
    distance = geography.distance_km(
        centres[["lat"]], centres[["lon"]], stations["lat"], stations["lon"]
    )
    pairs = pd.DataFrame({"country": centres.index, "station": stations.index[distance.argmin(1)]})
    return pairs[distance.min(axis=1) <= max_distance_km]
