"""Where the series of a CF NetCDF file are: at its stations, or at grid cells near given points."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd
import xarray as xr
from scipy.spatial import KDTree

from data_pipelines import limits
from data_pipelines.errors import Question, Remedy, UserError
from data_pipelines.ingest.records import Reading
from data_pipelines.weather.checks import require_room

# Our name: CF standard names, then variable names and units that give it away.
_COORDINATES = {
    "lat": ("latitude", "lat", "degrees_north"),
    "lon": ("longitude", "lon", "degrees_east"),
    "elevation": ("surface_altitude", "altitude", "elevation", "alt"),
    "name": ("platform_name", "station_name", "name"),
    "station": ("timeseries_id", "platform_id", "station_id", "station"),
    "time": ("time", "valid_time"),
}


@dataclass(frozen=True)
class Places:
    """Stations, and for each dimension of space the position of each station along it."""

    stations: pd.DataFrame
    positions: dict[str, np.ndarray]


def find(data: xr.Dataset, what: str) -> xr.Variable | None:
    """The variable that plays a role in ``_COORDINATES``, by the first sign that any shows."""
    for sign in _COORDINATES[what]:
        for name, variable in data.variables.items():
            attributes = (variable.attrs.get(key) for key in ("standard_name", "cf_role", "units"))
            is_bounds = str(name).endswith(("bnds", "bounds"))
            if sign in (str(name).lower(), *map(str, attributes)) and not is_bounds:
                return variable
    return None


def _texts(variable: xr.Variable) -> list[str]:
    values = variable.to_numpy().ravel().tolist()
    return [
        (v.decode(errors="replace") if isinstance(v, bytes) else str(v)).strip() for v in values
    ]


def places_in(data: xr.Dataset, origin: str, stem: str, reading: Reading) -> Places:
    """The file's own stations or, for a grid, the user's points."""
    lat, lon = find(data, "lat"), find(data, "lon")
    if lat is None or lon is None:
        raise UserError(f"{origin} has no latitude and longitude that follow the CF conventions.")
    if lat.dims != lon.dims or lat.ndim > 1:
        return _nearest_cells(xr.DataArray(lat), xr.DataArray(lon), origin, reading)
    require_room(lat.size, 1, monthly=False)
    stations = pd.DataFrame({"lat": np.ravel(lat), "lon": np.ravel(lon)}, dtype=float)
    for name in ("station", "name", "elevation"):
        variable = find(data, name)
        if variable is not None and variable.dims == lat.dims:
            is_number = name == "elevation"
            stations[name] = np.ravel(variable).astype(float) if is_number else _texts(variable)
    if "station" not in stations:
        numbered = [f"{stem}-{number + 1}" for number in range(len(stations))]
        stations["station"] = stations.get("name", numbered)
    return Places(stations, {str(dim): np.arange(len(stations)) for dim in lat.dims})


def _on_sphere(lat: np.ndarray, lon: np.ndarray) -> np.ndarray:
    phi, lam = np.radians(lat, dtype=float), np.radians(lon, dtype=float)
    return np.stack([np.cos(phi) * np.cos(lam), np.cos(phi) * np.sin(lam), np.sin(phi)], axis=-1)


def _nearest_cells(lat: xr.DataArray, lon: xr.DataArray, origin: str, reading: Reading) -> Places:
    points = reading.options.points
    if points is None:
        raise Question(f"{origin} is a grid.", Remedy("points"))
    reading.uses_station_list = True
    allowed, size = limits.files(), math.prod({**lat.sizes, **lon.sizes}.values())
    allowed.require(size, allowed.values, origin + " has {} grid cells", "Cut out your region")
    lat, lon = xr.broadcast(lat, lon)
    cells = _on_sphere(lat.to_numpy(), lon.to_numpy())
    points = points.dropna(subset=["lat", "lon"]).drop_duplicates("station")
    targets = _on_sphere(points["lat"].to_numpy(), points["lon"].to_numpy())
    distance, nearest = KDTree(cells.reshape(-1, 3)).query(targets)
    sides = [np.linalg.norm(np.diff(cells, axis=axis), axis=-1).max(initial=0) for axis in (0, 1)]
    # No point inside the grid is further from a cell's centre than half the longest diagonal.
    inside = distance <= 0.51 * np.hypot(*sides) + 1e-6
    reason = "lies outside the grid"
    reading.log.drop_where(
        ~inside, "station", reason, lambda i: f"station {points['station'].iloc[i]}"
    )
    if not inside.any():
        raise UserError(f"None of the stations lies inside the grid of {origin}.")
    reason = "takes the values of the nearest grid cell, which are not observations at the station"
    reading.log.assume("station", reason, origin, int(inside.sum()))
    positions = np.unravel_index(nearest[inside], lat.shape)
    return Places(points[inside], dict(zip(map(str, lat.dims), positions, strict=True)))
