"""``any-change``: whether the weather changed at all, whatever anyone decides.

The loss is the kernel loss of the paper's Theorem 1, whose divergence is MMD². The kernel is
Gaussian, on variables in units of their standard deviation over the years of both periods.
"""

from typing import ClassVar, Literal

import numpy as np
import pandas as pd
import xarray as xr
from pydantic import field_validator

from data_pipelines.decisions.base import (
    ASSUMPTION,
    Decision,
    InputData,
    Label,
    Problem,
    Setup,
    climate_starts,
    loss_table,
    mean_table,
    parameter,
    usual,
    ways,
)
from data_pipelines.decisions.coverage import usable_years
from data_pipelines.errors import UserError
from data_pipelines.weather.dataset import require_variables, variables_of
from data_pipelines.weather.variables import VARIABLES, Variable, described
from hdiv_core.arrays import Floats
from hdiv_core.periods.kernel_features import kernel_features, mean_features
from hdiv_core.periods.rules import MatchMean

#: The default variables, in order of preference.
DEFAULTS = (("temperature", "precipitation"), ("temperature",), ("precipitation",))
#: The share of the best-covered default's years that an earlier default must keep.
ENOUGH = 1 / 3
#: Words for a rise and for a fall. The other variables are "more" or "fewer" of their label.
_CHANGES = {
    "temperature": ("warmer", "cooler"),
    "temperature_max": ("warmer by day", "cooler by day"),
    "temperature_min": ("warmer at night", "cooler at night"),
    "humidity": ("points more humid", "points less humid"),
    "wind_speed": ("windier", "less windy"),
    "precipitation": ("wetter", "drier"),
    "sunshine_hours": ("sunnier", "less sunny"),
}
_IN_PERCENT = ("wind_speed", "precipitation", "sunshine_hours")


def change_in_words(name: str, variable: Variable, before: float, after: float) -> str:
    """Such as "0.6 °C warmer" or "9% wetter", or "" for a change that rounds to nothing."""
    change = abs(after - before)
    if variable.kind in ("extreme", "own"):
        size = np.format_float_positional(change, 2, fractional=False, trim="-")
        parts = [variable.in_sentence, "down" if after < before else "up", size, variable.unit]
        return " ".join(parts).strip() if change > 1e-3 * max(abs(before), abs(after)) else ""
    things = variable.in_sentence.partition(" (")[0]
    counted = (f"more {things} a year", f"fewer {things} a year")
    direction = _CHANGES.get(name, counted)[int(after < before)]
    if name in _IN_PERCENT and before > 0:
        percent = round(100 * change / before)
        return f"{percent:,}% {direction}" if percent else ""
    unit = f" {variable.unit}" if variable.unit == "°C" or name in _IN_PERCENT else ""
    return f"{change:,.1f}{unit} {direction}" if round(change, 1) else ""


class AnyChange(Decision):
    kind: Literal["any-change"] = "any-change"
    title: ClassVar[str] = "No decision: any change in weather"
    summary: ClassVar[str] = (
        "See where the weather changed at all. Beside a decision, it shows the places where the "
        "weather changed and the best choice did not."
    )
    choice: ClassVar[str] = "description of the weather"
    stake: ClassVar[str] = "the weather's variation"
    has_action: ClassVar[bool] = False
    limits: ClassVar[str] = (
        "The size of a change is an index, not a cost: 0 for periods that are alike, and never "
        "above 2. It is relative to a place's own swings from year to year, so the same warming "
        "counts for more where years differ little."
    )

    variables: tuple[Label, ...] = parameter(
        (),
        "Weather variables",
        "The yearly weather to compare. Only years with all of them count. By default, temperature "
        "and precipitation, as far as the dataset has them.",
    )
    bandwidth: float = parameter(
        1.0,
        "Coarseness",
        "How far apart two years must be to count as different. High values see only a change in "
        "the average; low values also see years becoming more or less alike.",
        unit="standard deviations",
        limits=(0.1, 10),
        plausible=(0.5, 2),
        source=ASSUMPTION,
    )

    @field_validator("variables")
    @classmethod
    def _in_order(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(name for name in dict.fromkeys([*VARIABLES, *sorted(names)]) if name in names)

    @classmethod
    def offered(cls, name: str, input_data: InputData) -> list[str]:
        return variables_of(input_data.dataset) if name == "variables" else []

    def setup(self, input_data: InputData) -> Setup:
        dataset = input_data.dataset
        inputs = list(self.variables) or _default_variables(dataset)
        require_variables(dataset, inputs, self.kind)
        compared = " and ".join(described(dataset.attrs)[name].in_sentence for name in inputs)
        # A station's kernel and its decomposition take several arrays of years × years.
        width = 4 * dataset.sizes["year"]
        return Setup(inputs, "MMD²", width, notes=[f"The periods are compared in {compared}."])

    def _points(self, weather: xr.Dataset, setup: Setup) -> Floats:
        """The weather in units of the kernel's width, as (station, year, variable)."""
        values = np.stack([weather[name].to_numpy() for name in setup.inputs], axis=-1)
        values = values - usual(values, weather)[:, None]
        spread = np.sqrt(usual(values**2, weather))
        scale = np.where(spread > 1e-9, spread, 1) * self.bandwidth * np.sqrt(len(setup.inputs))
        return values / scale[:, None]

    def problem(self, weather: xr.Dataset, setup: Setup) -> Problem:
        features = kernel_features(self._points(weather, setup))
        return Problem(loss_table(features, weather, _patterns(features)), rule=MatchMean())

    def mean_problem(self, weather: xr.Dataset, setup: Setup) -> Problem:
        means = mean_features(self._points(weather, setup), climate_starts(weather))
        means = means[:, : int(weather["climate"].max()) + 1]
        return Problem(mean_table(means, weather, _patterns(means)), rule=MatchMean())

    def name_plan(self, plan: Floats, options: list[str]) -> str:
        return ""

    def reword(self, tested: pd.DataFrame, setup: Setup) -> dict[str, list[str]]:
        changes = [
            [
                change_in_words(name, setup.variables[name], before, after)
                for before, after in tested[[f"{name}_before", f"{name}_after"]].values.tolist()
            ]
            for name in setup.inputs
        ]
        advice = [
            ", ".join(filter(None, each)) or "The same on average"
            for each in zip(*changes, strict=True)
        ]
        means = [tested[[f"{n}_{p}" for n in setup.inputs]].to_numpy() for p in ("before", "after")]
        return {"advice": advice, "direction": ways(*means)}


def _patterns(features: Floats) -> list[str]:
    return [f"Pattern {number + 1}" for number in range(features.shape[2])]


def _default_variables(dataset: xr.Dataset) -> list[str]:
    for candidates in (DEFAULTS, [(name,) for name in variables_of(dataset)]):
        years = [usable_years(dataset, names) for names in candidates]
        if most := max(years):
            return next(
                list(names)
                for names, count in zip(candidates, years, strict=True)
                if count >= ENOUGH * most
            )
    raise UserError("any-change needs a whole year of some weather variable, and has none.")
