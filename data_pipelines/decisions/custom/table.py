"""``table``: the user's own options, each with a payoff curve over one weather variable."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import ClassVar, Literal, Self

import numpy as np
import xarray as xr
from pydantic import model_validator

from data_pipelines.decisions.base import (
    Decision,
    InputData,
    Label,
    Problem,
    Setup,
    climate_means,
    loss_table,
    parameter,
)
from data_pipelines.errors import UserError, did_you_mean
from data_pipelines.limits import MAX_LABEL_LENGTH, MAX_OPTIONS, MAX_POINTS
from data_pipelines.weather.dataset import require_variables, variables_of
from hdiv_core.arrays import Floats

MAX_NUMBER = 1e15
#: A station gets a caution when this share of its years is beyond the ends of the table.
MANY_YEARS = 0.25


class Table(Decision):
    kind: Literal["table"] = "table"
    title: ClassVar[str] = "Your own table"
    summary: ClassVar[str] = (
        "List your options, and what each pays in a year at a few values of one weather variable."
    )
    choice: ClassVar[str] = "option"
    stake: ClassVar[str] = "the payoff"
    gain: ClassVar[str] = "Payoff"
    limits: ClassVar[str] = (
        "The costs are as good as the table, and the same table serves every place. Payoffs "
        "follow straight lines between its rows, and stay level beyond the first and the last."
    )

    variable: Label = parameter(
        ..., "Weather variable", "The yearly weather that the payoffs depend on."
    )
    unit: Label = parameter("units", "Unit", "The unit of the payoffs, for labels.")
    points: tuple[float, ...] = parameter(
        ..., "Weather values", f"From 2 to {MAX_POINTS} values of the variable, in rising order."
    )
    payoffs: dict[str, tuple[float, ...]] = parameter(
        ...,
        "Payoffs",
        f"For each of 2 to {MAX_OPTIONS} options, what it pays at each weather value. More is "
        "better, so write a cost as a negative number.",
    )
    current: Label | None = parameter(None, "Option in force", "The option that applies today.")

    @model_validator(mode="after")
    def _check(self) -> Self:
        check_table(self.points, self.payoffs)
        if self.current is not None and self.current not in self.payoffs:
            raise UserError(
                f"The option in force, '{self.current}', is not in the table."
                f"{did_you_mean(self.current, self.payoffs)}"
            )
        return self

    @classmethod
    def offered(cls, name: str, input_data: InputData) -> list[str]:
        return variables_of(input_data.dataset) if name == "variable" else []

    def setup(self, input_data: InputData) -> Setup:
        require_variables(input_data.dataset, [self.variable], "The table")
        return Setup([self.variable], self.unit, len(self.payoffs))

    def problem(self, weather: xr.Dataset, setup: Setup) -> Problem:
        values = weather[self.variable].to_numpy()
        payoffs = [np.interp(values, self.points, curve) for curve in self.payoffs.values()]
        losses = loss_table(-np.stack(payoffs, axis=-1), weather, list(self.payoffs))

        unit = setup.variables[self.variable].unit
        first, last = self.points[0], self.points[-1]
        beyond = ((values < first) | (values > last)).sum(axis=1)
        cautions = [
            f"In {count} of {years} years the weather is beyond the table's {first:g} to "
            f"{last:g} {unit}, where payoffs are taken to stay level"
            if count >= MANY_YEARS * years
            else ""
            for count, years in zip(beyond, np.isfinite(values).sum(axis=1), strict=True)
        ]
        return Problem(losses, cautions={"beyond_table": np.array(cautions)})

    def current_losses(self, means: xr.DataArray, weather: xr.Dataset, setup: Setup) -> Floats:
        return means.sel(action=self.current).to_numpy()

    def failures(self, old_plans: Floats, weather: xr.Dataset, setup: Setup) -> Floats | None:
        """The share of years in which another option would have paid more."""
        if self.current is None:
            return None
        losses = self.problem(weather, setup).losses
        own = losses.sel(action=[self.current]).to_numpy()
        beaten = own > losses.to_numpy().min(axis=2, keepdims=True)
        return climate_means(beaten, weather, np.isfinite(own[..., 0]))[..., 0]


def check_table(points: Sequence[float], payoffs: Mapping[str, Sequence[float]]) -> None:
    """Refuse a table that is too small, too large, ragged or out of order."""
    for what, count, most in (
        ("weather values", len(points), MAX_POINTS),
        ("options", len(payoffs), MAX_OPTIONS),
    ):
        if not 2 <= count <= most:
            raise UserError(f"The table needs from 2 to {most} {what}, and has {count}.")
    for earlier, later in pairwise(points):
        if later <= earlier:
            raise UserError(
                f"The table's weather values must rise, but {later:g} comes after {earlier:g}."
            )
    for name, curve in payoffs.items():
        if not name.strip() or len(name) > MAX_LABEL_LENGTH:
            raise UserError(
                f"Each option needs a name of 1 to {MAX_LABEL_LENGTH} characters, which "
                f"'{name[:MAX_LABEL_LENGTH]}' is not."
            )
        if len(curve) != len(points):
            raise UserError(
                f"The option '{name}' needs a payoff for each of the {len(points)} weather values, "
                f"and has {len(curve)}."
            )
        if (largest := max(map(abs, (*curve, *points)))) > MAX_NUMBER:
            raise UserError(
                f"The table holds {largest:g}, and the limit is {MAX_NUMBER:g}. Use a larger unit."
            )
