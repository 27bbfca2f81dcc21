"""Which stations have a suspected break in the years of an analysis, in plain words."""

from collections.abc import Sequence

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from data_pipelines.weather.breaks.rules import COUNTED_FROM, RULES
from data_pipelines.weather.breaks.steps import Floats, Mask
from data_pipelines.weather.variables import VARIABLES

FULL_WEIGHT_SHARE = 0.2  # of a station's years in the analysis, on the shorter side of a break


def suspected_breaks(
    dataset: xr.Dataset, variables: Sequence[str], first_year: int, last_year: int
) -> NDArray[np.str_]:
    """For each station, "" or a reason that names the largest break in each of the variables.

    A break counts only if the station has values on both sides of it within the given years. One
    near either end must be large as well, since the few years beyond it hardly move a mean.
    """
    years = dataset["year"].to_numpy()
    inside = (years >= first_year) & (years <= last_year)
    phrases: list[list[str]] = [[] for _ in range(dataset.sizes["station"])]
    for name in dict.fromkeys(variables):
        if f"{name}_break" not in dataset:
            continue
        marked = np.flatnonzero(_table(dataset, f"{name}_break").any(axis=1))
        counted = _sizes_that_count(dataset.isel(station=marked), name, inside)
        for station, sizes in zip(marked, counted, strict=True):
            if sizes.any():
                largest = np.abs(sizes).argmax()
                phrases[station].append(_phrase(name, years[largest], sizes[largest]))
    reasons = [f"Suspected break in {' and in '.join(each)}" if each else "" for each in phrases]
    return np.array(reasons, dtype=str)


def _table(dataset: xr.Dataset, name: str) -> Floats:
    return dataset[name].transpose("station", "year").to_numpy()


def _in_smallest_steps(dataset: xr.Dataset, name: str) -> Floats:
    """The sizes of a variable's breaks, as multiples of the smallest that counts."""
    rule = RULES[name]
    _, unit = rule.scales(_table(dataset, name))
    return np.abs(_table(dataset, f"{name}_break")) / unit / rule.against_neighbours


def _sizes_that_count(dataset: xr.Dataset, name: str, inside: Mask) -> Floats:
    """The variable's breaks, without those that leave the years ``inside`` as good as whole."""
    present = np.isfinite(_table(dataset, name)) & inside
    total = present.sum(axis=1, keepdims=True)
    before = present.cumsum(axis=1) - present
    shorter_share = np.minimum(before, total - before) / np.maximum(total, 1)
    multiple = _in_smallest_steps(dataset, name)
    if f"{COUNTED_FROM.get(name)}_break" in dataset:
        multiple = np.fmax(multiple, _in_smallest_steps(dataset, COUNTED_FROM[name]))
    counts = shorter_share * np.maximum(multiple, 1) >= FULL_WEIGHT_SHARE
    return np.where(counts, _table(dataset, f"{name}_break"), 0)


def _phrase(name: str, year: int, size: float) -> str:
    """Such as "wind speed in 1997 (a step of −1.2 m/s)"."""
    variable = VARIABLES[name]
    label = variable.label.partition(" (")[0].lower()
    unit = "percentage points" if variable.unit == "%" else variable.unit
    if variable.kind == "total":
        unit += " a year"
    decimals = 1 if abs(size) < 10 else 0
    amount = f"{size:+,.{decimals}f}".replace("-", "−")
    return f"{label} in {year} (a step of {amount} {unit})"
