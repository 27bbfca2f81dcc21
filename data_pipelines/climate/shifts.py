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
from data_pipelines.climate.scaling import Rate, Scaling
from data_pipelines.weather.sun import DAYS_IN_MONTH
from data_pipelines.weather.variables import VARIABLES, is_own_name

#: The weather variables that each variable of a change moves, by a difference or by a percentage.
CHANGES = {
    "warming": ("temperature", "temperature_max", "temperature_min", "hottest_day"),
    "rain_percent": ("precipitation",),
    "wind_percent": ("wind_speed",),
    "humidity_points": ("humidity",),
}
#: A decision can read this variable of a change as if it were weather. Unshifted years lack it.
GLOBAL_WARMING = "global_warming"
#: Variables that belong with one of ``CHANGES`` without being moved by it directly.
RELATED = {"warming": (*COUNTS, GLOBAL_WARMING), "rain_percent": ("rainy_days", "wet_days")}
#: Heavy rain follows the air's moisture, not the mean rain: this much for each degree of global
#: warming (IPCC AR6 WGI, chapter 11).
HEAVY_RAIN, HEAVY_RAIN_RATE = ("wettest_day", "wettest_five_days"), Rate(percent=7)

_DAYS = xr.DataArray(DAYS_IN_MONTH, dims="month")


def moving_with(name: str, scaling: Scaling | None = None) -> str | None:
    """The variable of a change that moves a weather variable, if any does."""
    if name in COUNTS or name in HEAVY_RAIN or _rate(name, scaling):
        return "warming"
    return next((shift for shift, names in CHANGES.items() if name in names), None)


def can_be_scaled(name: str) -> bool:
    """Whether a spec's ``scaling`` decides how a variable moves, since nothing else does."""
    return name == "longest_dry_spell" or is_own_name(name)


def _rate(name: str, scaling: Scaling | None) -> Rate | None:
    rule = (scaling or {}).get(name)
    return rule if isinstance(rule, Rate) else None


def held(
    dataset: xr.Dataset, change: xr.Dataset, inputs: Iterable[str], scaling: Scaling | None = None
) -> list[str]:
    """The inputs that stay unshifted: the change omits them, or they need monthly data."""
    stuck = set(COUNTS) - set(movable_counts(dataset))
    return [name for name in inputs if moving_with(name, scaling) not in change or name in stuck]


def shifted(
    dataset: xr.Dataset, change: xr.Dataset, names: Iterable[str], scaling: Scaling | None = None
) -> xr.Dataset:
    """Some variables, yearly and monthly, in each member. Those that move gain its dimension."""
    names = list(names)
    moved: dict[str, xr.DataArray | xr.Variable] = {}
    moved |= {key: dataset[key] for n in names for key in (n, f"{n}_monthly") if key in dataset}
    for name in names:
        if (shift := moving_with(name, scaling)) not in change or name in COUNTS:
            continue
        if name in HEAVY_RAIN:
            degrees = _yearly(change, "global_warming" if "global_warming" in change else "warming")
            moved[name] = HEAVY_RAIN_RATE.moved(dataset[name].variable, degrees)
        elif rate := _rate(name, scaling):
            moved[name] = rate.moved(dataset[name].variable, _yearly(change, "warming"))
        else:
            moved |= _moved(dataset, name, change, str(shift))
    if GLOBAL_WARMING in names and GLOBAL_WARMING in change:
        moved[GLOBAL_WARMING] = change[GLOBAL_WARMING].variable
    if "warming" in change:
        moved |= moved_counts(dataset, change["warming"], names)
    return bounded(xr.Dataset(moved))


def _yearly(change: xr.Dataset, shift: str) -> xr.Variable:
    amount = change.get(f"{shift}_yearly", change[shift]).variable
    if "month" not in amount.dims:
        return amount
    return (amount * _DAYS.variable).sum("month", skipna=False) / DAYS_IN_MONTH.sum()


def _moved(
    dataset: xr.Dataset, name: str, change: xr.Dataset, shift: str
) -> dict[str, xr.Variable]:
    precision = np.promote_types(dataset[name].dtype, np.float32)
    in_percent, amount = shift.endswith("_percent"), change[shift].variable

    def move(values: xr.DataArray, by: xr.Variable) -> xr.Variable:
        if in_percent:
            return values.variable * (1 + by / 100).astype(precision)
        return values.variable + by.astype(precision)

    yearly, monthly = _yearly(change, shift), f"{name}_monthly"
    if name == "hottest_day" and "month" in amount.dims and "temperature_max_monthly" in dataset:
        # It warms as the place's hottest month does.
        maxima = dataset["temperature_max_monthly"]
        normal = (maxima.sum("year") / maxima.count("year")).variable
        hottest = normal == normal.max("month", skipna=False)
        yearly = ((amount * hottest).sum("month", skipna=False) / hottest.sum("month")).fillna(
            yearly
        )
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
    above zero, and so do the user's own variables where they are never below it.
    """
    moved = {}
    for name in map(str, source.data_vars):
        if "year" not in source[name].dims:
            continue
        old, new = source[name].mean("year"), target[name].mean("year")
        if name.startswith(("temperature", "humidity", "hottest_day")) and not is_own_name(name):
            moved[name] = weather[name] + (new - old)
        else:
            is_amount = old > 0
            if is_own_name(name):
                is_amount &= ~((source[name] < 0).any("year") | (target[name] < 0).any("year"))
            moved[name] = xr.where(
                is_amount, weather[name] * new / old.where(old > 0), weather[name] + new - old
            )
        moved[name] = moved[name].transpose(*weather[name].dims)
    return bounded(weather.assign(moved))
