"""Moving years of weather into a changed climate.

A *change* is a dataset with any of the variables of ``CHANGES``, over the dimension ``member`` and
optionally ``station`` and ``month``. It may also have ``global_warming``, by member, and
``NAME_yearly`` for data without months. A what-if, a projection and the world model's past all make
one, and ``shifted`` applies it.
"""

from collections.abc import Iterable

import numpy as np
import xarray as xr

from data_pipelines.climate.counts import COUNTS, movable_counts, moved_counts
from data_pipelines.weather.sun import DAYS_IN_MONTH
from data_pipelines.weather.variables import VARIABLES

#: The weather variables that each variable of a change moves, by a difference or by a percentage.
CHANGES = {
    "warming": ("temperature", "temperature_max", "temperature_min"),
    "rain_percent": ("precipitation",),
    "wind_percent": ("wind_speed",),
    "humidity_points": ("humidity",),
}
#: Variables that belong with one of ``CHANGES`` without being moved by it directly.
RELATED = {"warming": tuple(COUNTS), "rain_percent": ("rainy_days", "wet_days")}

_DAYS = xr.DataArray(DAYS_IN_MONTH, dims="month")


def moving_with(name: str) -> str | None:
    """The variable of a change that moves a weather variable, if any does."""
    if name in COUNTS:
        return "warming"
    return next((shift for shift, names in CHANGES.items() if name in names), None)


def held(dataset: xr.Dataset, change: xr.Dataset, inputs: Iterable[str]) -> list[str]:
    """The inputs of which a change says nothing, or that the dataset lacks the months to move."""
    stuck = set(COUNTS) - set(movable_counts(dataset))
    return [name for name in inputs if moving_with(name) not in change or name in stuck]


def shifted(dataset: xr.Dataset, change: xr.Dataset, names: Iterable[str]) -> xr.Dataset:
    """Some variables, yearly and monthly, in each member. Those that move gain its dimension."""
    names = list(names)
    moved: dict[str, xr.DataArray | xr.Variable] = {}
    moved |= {key: dataset[key] for n in names for key in (n, f"{n}_monthly") if key in dataset}
    for name in names:
        if (shift := moving_with(name)) in change and name not in COUNTS:
            moved |= _moved(dataset, name, change, str(shift))
    if "warming" in change:
        moved |= moved_counts(dataset, change["warming"], names)
    return bounded(xr.Dataset(moved))


def _moved(
    dataset: xr.Dataset, name: str, change: xr.Dataset, shift: str
) -> dict[str, xr.Variable]:
    precision = np.promote_types(dataset[name].dtype, np.float32)
    in_percent, amount = shift.endswith("_percent"), change[shift].variable

    def move(values: xr.DataArray, by: xr.Variable) -> xr.Variable:
        if in_percent:
            return values.variable * (1 + by / 100).astype(precision)
        return values.variable + by.astype(precision)

    yearly, monthly = amount, f"{name}_monthly"
    if f"{shift}_yearly" in change:
        yearly = change[f"{shift}_yearly"].variable
    elif "month" in amount.dims:
        yearly = (amount * _DAYS.variable).sum("month", skipna=False) / DAYS_IN_MONTH.sum()
    moved = {name: move(dataset[name], yearly)}
    if monthly in dataset:
        moved[monthly] = move(dataset[monthly], amount)
        if in_percent and "month" in amount.dims and VARIABLES[name].kind == "total":
            # A month counts for its share of the year's total, where the months are known.
            old, new = (
                a.sum("month", skipna=False) for a in (dataset[monthly].variable, moved[monthly])
            )
            moved[name] = (dataset[name].variable * new / old.where(old > 0)).fillna(moved[name])
    return moved


def bounded(weather: xr.Dataset) -> xr.Dataset:
    """Weather held within what is possible: a share within 100%, a count within its days."""
    kept = {}
    for key in map(str, weather.data_vars):
        name = key.removesuffix("_monthly")
        unit = VARIABLES[name].unit if name in VARIABLES else ""
        days = 366 if key == name else _DAYS.where(_DAYS >= 30, 29)
        if unit == "%":
            kept[key] = weather[key].clip(0, 100)
        elif unit in ("days", "hours"):
            kept[key] = weather[key].clip(0, days * (24 if unit == "hours" else 1))
    return weather.assign(kept)


def move_means(weather: xr.Dataset, source: xr.Dataset, target: xr.Dataset) -> xr.Dataset:
    """Move each variable of ``source`` as far as its mean is from ``target``'s, month by month.

    Temperatures and humidity move by the difference. Amounts move by the ratio, so that they stay
    above zero.
    """
    moved = {}
    for name in map(str, source.data_vars):
        if "year" not in source[name].dims:
            continue
        old, new = source[name].mean("year"), target[name].mean("year")
        if name.startswith(("temperature", "humidity")):
            moved[name] = weather[name] + (new - old)
        else:
            moved[name] = xr.where(
                old > 0, weather[name] * new / old.where(old > 0), weather[name] + new - old
            )
        moved[name] = moved[name].transpose(*weather[name].dims)
    return bounded(weather.assign(moved))
