"""Where the series of a CF NetCDF file are: at its stations, or at grid cells near given points."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd
import xarray as xr
from scipy.spatial import KDTree

from data_pipelines import limits
from data_pipelines.errors import Question, Remedy, UserError
from data_pipelines.files.archives import Member
from data_pipelines.files.text import decode
from data_pipelines.ingest.records import Reading
from data_pipelines.places.geography import on_sphere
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
# The side, in radians, of a cell whose neighbours the file does not have.
_LONE_CELL = math.radians(0.5)
_CELLS_TO_THE_COAST = 2


@dataclass(frozen=True)
class Places:
    """Stations, and for each dimension of space the position of each station along it."""

    stations: pd.DataFrame
    positions: dict[str, np.ndarray]

    def few(self) -> list["Places"]:
        """The first, the middle and the last, each alone."""
        rows = {0, len(self.stations) // 2, len(self.stations) - 1} if self.positions else {0}
        return [
            Places(self.stations.iloc[[row]], {d: at[[row]] for d, at in self.positions.items()})
            for row in sorted(rows)
        ]

    def sample(self, array: xr.DataArray, along: str, times: np.ndarray) -> np.ndarray:
        """Values at some times, station after station."""
        box = {dim: slice(at.min(), at.max() + 1) for dim, at in self.positions.items()}
        block = _one_layer(
            array.isel({along: slice(times.min(), times.max() + 1), **box}), [along, *box]
        )
        values = block.transpose(*self.positions, along).to_numpy()
        picked = values[tuple(at - at.min() for at in self.positions.values())]
        return picked[..., times - times.min()].astype(float).ravel()


def _one_layer(array: xr.DataArray, dims: list[str]) -> xr.DataArray:
    """The array with only these dimensions. ERA5's final and provisional versions are joined."""
    if array.sizes.get("expver") == 2 and "expver" not in dims:
        array = array.isel(expver=0, drop=True).fillna(array.isel(expver=1, drop=True))
    others = [dim for dim in array.dims if dim not in dims]
    if layered := [dim for dim in others if array.sizes[dim] > 1]:
        raise ValueError(f"'{array.name}' has several values of '{layered[0]}'; keep only one.")
    return array.isel(dict.fromkeys(others, 0))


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
    if values and isinstance(values[0], bytes):
        joined = b"\n".join(value.replace(b"\n", b" ").partition(b"\0")[0] for value in values)
        values = decode(joined, "A station's name")[0].split("\n")
    return [str(value).strip() for value in values]


def places_in(
    data: xr.Dataset, weather: xr.DataArray, along: str, member: Member, reading: Reading
) -> Places:
    """The file's own stations or, for a grid, the user's points, where ``weather`` has values."""
    origin, stem = member.name, member.stem
    lat, lon = find(data, "lat"), find(data, "lon")
    if lat is None or lon is None:
        raise UserError(f"{origin} has no latitude and longitude that follow the CF conventions.")
    if lat.dims != lon.dims or lat.ndim > 1:
        if lat.size == lon.size == 1 and reading.options.points is None:
            cell = pd.DataFrame({"station": [stem], "lat": np.ravel(lat), "lon": np.ravel(lon)})
            reading.uses_station_list = True
            return Places(cell, {str(dim): np.zeros(1, int) for dim in (*lat.dims, *lon.dims)})
        ends = (
            weather.isel({along: sorted({0, weather.sizes[along] // 2})})
            if along in weather.dims
            else weather
        )
        return _nearest_cells(xr.DataArray(lat), xr.DataArray(lon), ends, along, origin, reading)
    require_room(lat.size, 1, monthly=False)
    stations = pd.DataFrame({"lat": np.ravel(lat), "lon": np.ravel(lon)}, dtype=float)
    for name in ("station", "name", "elevation"):
        variable = find(data, name)
        if variable is not None and variable.dims == lat.dims:
            is_number = name == "elevation"
            stations[name] = np.ravel(variable).astype(float) if is_number else _texts(variable)
    labels = data.variables.get(lat.dims[0]) if lat.dims else None
    if "station" not in stations and labels is not None and labels.dtype.kind in "OSUT":
        stations["station"] = stations.get("name", _texts(labels))
    if "station" not in stations:
        numbered = [f"{stem}-{number + 1}" for number in range(len(stations))]
        stations["station"] = stations.get("name", numbered)
    return Places(stations, {str(dim): np.arange(len(stations)) for dim in lat.dims})


def _nearest_cells(
    lat: xr.DataArray,
    lon: xr.DataArray,
    some: xr.DataArray,
    along: str,
    origin: str,
    reading: Reading,
) -> Places:
    points = reading.options.points
    if points is None:
        raise Question(f"{origin} is a grid.", Remedy("points"))
    reading.uses_station_list = True
    allowed, size = limits.files(), math.prod({**lat.sizes, **lon.sizes}.values())
    allowed.require(size, allowed.values, origin + " has {} grid cells", "Cut out your region")
    lat, lon = xr.broadcast(lat, lon)
    cells = on_sphere(np.asarray(lat, float), np.asarray(lon, float))
    points = points.dropna(subset=["lat", "lon"]).drop_duplicates("station")
    targets = on_sphere(points["lat"].to_numpy(float), points["lon"].to_numpy(float))
    distance, nearest = KDTree(cells.reshape(-1, 3)).query(targets)
    sides = [np.linalg.norm(np.diff(cells, axis=axis), axis=-1).max(initial=0) for axis in (0, 1)]
    # No point inside the grid is further from a cell's centre than half the longest diagonal.
    diagonal = math.hypot(*(side or max(sides) or _LONE_CELL for side in sides))
    inside = distance <= 0.51 * diagonal + 1e-6
    reason = "lies outside the grid"
    reading.log.drop_where(
        ~inside, "station", reason, lambda i: f"station {points['station'].iloc[i]}"
    )
    if not inside.any():
        raise UserError(f"None of the stations lies inside the grid of {origin}.")
    reason = "takes the values of the nearest grid cell, which are not observations at the station"
    reading.log.assume("station", reason, origin, int(inside.sum()))
    dims = list(map(str, lat.dims))
    has_values = _one_layer(some, [along, *dims]).notnull().any(along).transpose(*dims)
    land = np.flatnonzero(has_values.to_numpy())
    if len(land) and (at_sea := inside & ~np.isin(nearest, land)).any():
        distance, other = KDTree(cells.reshape(-1, 3)[land]).query(targets)
        moved = at_sea & (distance <= _CELLS_TO_THE_COAST * diagonal)
        nearest = np.where(moved, land[other], nearest)
        reason = "lies in a cell without values, and takes those of the nearest that has some"
        example = f"station {points['station'].iloc[moved.argmax()]}"
        reading.log.assume("station", reason, example, int(moved.sum()))
    positions = np.unravel_index(nearest[inside], lat.shape)
    return Places(points[inside], dict(zip(dims, positions, strict=True)))
