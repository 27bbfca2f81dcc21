"""Whether a stored dataset is whole. It may have been edited, or have come from anyone."""

import numpy as np
import pandas as pd
import xarray as xr

from data_pipelines import limits
from data_pipelines.weather.variables import (
    DAILY_SPREAD,
    FIRST_YEAR,
    LARGEST_OWN_VALUE,
    LAST_YEAR,
    described,
)

#: Wider than any weather, and narrow enough for no decision's loss to overflow.
_TEMPERATURES, _AMOUNTS, _STEPS = (-150, 150), (0, 1e6), (-1e6, 1e6)
_POSITIONS = {"lat": (-90, 90), "lon": (-360, 360), "elevation": (-1e4, 1e4)}
_LAYERS = {"": ("station", "year"), "_break": ("station", "year")}
_LAYERS_WITH_MONTHS = _LAYERS | {"_monthly": ("station", "year", "month")}


def require_room(stations: int, years: int, *, monthly: bool) -> None:
    """Refuse a dataset beyond the limits, before its arrays are made."""
    allowed, remedy = limits.files(), "Give fewer stations or years"
    allowed.require(stations, allowed.stations, "There are {} stations", remedy)
    what = f"{stations:,} stations over {years:,} years make {{}} values of each variable"
    allowed.require(stations * years * (13 if monthly else 1), allowed.values, what, remedy)


def check_stations(data: xr.Dataset) -> None:
    """Raise ValueError unless each station has an id of its own, a name and a place."""
    for name in ("station", "name", "country"):
        if (
            data[name].dims != ("station",)
            or pd.api.types.infer_dtype(data[name].values) != "string"
        ):
            raise ValueError(f"'{name}' is not a text for each station")
        if max(map(len, data[name].values), default=0) > limits.MAX_NAME_LENGTH:
            raise ValueError(f"a '{name}' has over {limits.MAX_NAME_LENGTH} characters")
    if not data.sizes["station"] or not data.indexes["station"].is_unique:
        raise ValueError("its stations are missing or repeated")
    for name in ("lat", "lon"):
        check_numbers(data, name, ("station",), _POSITIONS[name])


def check_numbers(
    data: xr.Dataset, name: str, dims: tuple[str, ...], bounds: tuple[float, float]
) -> None:
    """Raise ValueError unless an array has these dimensions, and only numbers within bounds."""
    values = data[name].to_numpy()
    if data[name].dims != dims or values.dtype.kind not in "fiu":
        raise ValueError(f"'{name}' is not a number for each {' and '.join(dims)}")
    if values.size and (
        np.fmin.reduce(values, None) < bounds[0] or np.fmax.reduce(values, None) > bounds[1]
    ):
        raise ValueError(f"'{name}' has values outside {bounds[0]:g} to {bounds[1]:g}")


def whole_dataset(data: xr.Dataset) -> xr.Dataset:
    """The arrays that belong to a dataset. Raises ValueError or KeyError if one is wrong."""
    check_stations(data)
    check_numbers(data, "elevation", ("station",), _POSITIONS["elevation"])
    check_numbers(data, "year", ("year",), (FIRST_YEAR, LAST_YEAR))
    years = data["year"].to_numpy()
    if years.dtype.kind == "f" or not len(years) or (years[1:] <= years[:-1]).any():
        raise ValueError("its years are not whole numbers in rising order")
    monthly = "month" in data.coords
    if monthly and data["month"].to_numpy().tolist() != list(range(1, 13)):
        raise ValueError("its months are not 1 to 12")
    require_room(data.sizes["station"], len(years), monthly=monthly)
    arrays = []
    for name, variable in described(data.attrs).items():
        if name not in data:
            continue
        if variable.kind == "own":
            check_numbers(data, name, _LAYERS[""], (-LARGEST_OWN_VALUE, LARGEST_OWN_VALUE))
            arrays.append(name)
            continue
        bounds = _TEMPERATURES if variable.unit == "°C" else _AMOUNTS
        for suffix, dims in (_LAYERS_WITH_MONTHS if monthly else _LAYERS).items():
            if name + suffix in data:
                check_numbers(data, name + suffix, dims, _STEPS if suffix == "_break" else bounds)
                arrays.append(name + suffix)
    if not any(np.isfinite(data[name].to_numpy()).any() for name in arrays):
        raise ValueError("it has no weather")
    if monthly and DAILY_SPREAD in data:
        check_numbers(data, DAILY_SPREAD, ("station", "month"), (0, _TEMPERATURES[1]))
        arrays.append(DAILY_SPREAD)
    details = ["station", "year", "name", "country", *_POSITIONS, *["month"] * monthly]
    data = data.drop_vars(set(data.variables) - {*arrays, *details}).set_coords(details)
    whole = {name: data[name].astype(float) for name in arrays if data[name].dtype.kind != "f"}
    return data.reset_coords([name for name in arrays if name in data.coords]).assign(whole)
