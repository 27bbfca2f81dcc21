"""What if: a second period that was not observed, made by shifting one that was or by a model."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import xarray as xr
from pydantic import BaseModel, ConfigDict, Field

from data_pipelines.errors import UserError
from data_pipelines.weather.variables import VARIABLES

#: A scenario's years are labelled this much later, so that the observed years can stay beside them.
LATER = 10_000

#: For each shift: the variables that it moves, and those that it should move but cannot.
SHIFTS = {
    "warming": (
        ("temperature", "temperature_max", "temperature_min"),
        ("hot_days", "frost_days", "heating_degree_days", "cooling_degree_days"),
    ),
    "rain_percent": (("precipitation",), ("rainy_days", "wet_days")),
    "wind_percent": (("wind_speed",), ()),
}
SHIFT_LIMITS = {"warming": (-10, 10), "rain_percent": (-90, 200), "wind_percent": (-90, 200)}


def _shift(name: str) -> Any:
    low, high = SHIFT_LIMITS[name]
    return Field(0.0, ge=low, le=high)


class Scenario(BaseModel):
    """The second period's years, taken from another dataset or not, and then shifted."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    warming: float = _shift("warming")
    rain_percent: float = _shift("rain_percent")
    wind_percent: float = _shift("wind_percent")
    #: The identity of a second dataset with the same station ids.
    dataset: str | None = Field(None, min_length=1)

    def check(self, inputs: Iterable[str]) -> None:
        """Refuse a shift that would leave one of a decision's inputs as it was."""
        for shift, (_, stale) in SHIFTS.items():
            for name in inputs:
                if getattr(self, shift) and name in stale:
                    what = "temperature" if shift == "warming" else "the amount of rain"
                    raise UserError(
                        f"This decision uses {VARIABLES[name].label.lower()}, and a shift in "
                        f"{what} does not say how those change. Set that shift to 0, or take the "
                        "scenario from a dataset that has them."
                    )

    def shift(self, dataset: xr.Dataset) -> xr.Dataset:
        """The dataset with every year shifted."""
        for shift in SHIFTS:
            dataset = shifted(dataset, shift, getattr(self, shift))
        return dataset


def shifted(dataset: xr.Dataset, shift: str, amount: float | xr.Variable) -> xr.Dataset:
    """The dataset with the yearly and monthly variables of one of the ``SHIFTS`` moved."""
    names = [n for base in SHIFTS[shift][0] for n in (base, f"{base}_monthly") if n in dataset]
    if shift == "warming":
        return dataset.assign({name: dataset[name] + amount for name in names})
    return dataset.assign({name: dataset[name] * (1 + amount / 100) for name in names})


def as_made_up(weather: xr.Dataset) -> xr.Dataset:
    """The same weather, labelled as years that were not observed."""
    observed = np.zeros(weather.sizes["year"], dtype=bool)
    return weather.assign_coords(year=weather["year"] + LATER, observed=("year", observed))


def move_means(weather: xr.Dataset, source: xr.Dataset, target: xr.Dataset) -> xr.Dataset:
    """Move each variable of ``source`` as far as its mean is from ``target``'s, month by month.

    Temperatures and humidity move by the difference. Amounts move by the ratio, so that they stay
    above zero.
    """
    moved = {}
    for name in map(str, source.data_vars):
        old, new = source[name].mean("year"), target[name].mean("year")
        if name.startswith(("temperature", "humidity")):
            moved[name] = weather[name] + (new - old)
        else:
            moved[name] = xr.where(
                old > 0, weather[name] * new / old.where(old > 0), weather[name] + new - old
            )
        moved[name] = moved[name].transpose(*weather[name].dims)
    return weather.assign(moved)
