"""``formula``: the user's own loss, of the weather and an action ``a``."""

import math
from typing import Any, ClassVar, Literal, Self

import numpy as np
import pandas as pd
import xarray as xr
from pydantic import BaseModel, ConfigDict, field_validator, model_validator

from data_pipelines.climate.counts import spread_of
from data_pipelines.decisions.base import (
    Checks,
    Decision,
    InputData,
    Label,
    Problem,
    Setup,
    Variation,
    climate_means,
    known_years,
    loss_table,
    parameter,
    said_where,
)
from data_pipelines.decisions.custom.expression import FUNCTIONS, Expression
from data_pipelines.decisions.custom.seasons import YEAR_BEFORE
from data_pipelines.errors import UserError
from data_pipelines.limits import MAX_ACTIONS, MAX_CONSTANTS
from data_pipelines.weather.dataset import require_variables, variables_of
from data_pipelines.weather.variables import DAILY_SPREAD, EARLIER_VARIABLES, VARIABLES
from hdiv_core.arrays import Floats

#: Beyond this a loss counts as undefined: its square would overflow.
MAX_LOSS = 1e100
_ESTIMATED_DAYS = (
    "Days above or below a threshold are estimated from each month's mean and the usual spread of "
    "its days, not counted. Rare days are the least certain."
)


class Grid(BaseModel):
    """Evenly spaced actions, with ``stop`` included."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    start: float
    stop: float
    step: float

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.step <= 0:
            raise ValueError("the step must be above 0")
        if self.stop < self.start:
            raise ValueError("the last action is below the first")
        if (self.stop - self.start) / self.step > MAX_ACTIONS - 1 + 1e-6:
            raise ValueError(f"that makes more than {MAX_ACTIONS} actions. Use a larger step")
        return self

    def values(self) -> list[float]:
        count = math.floor((self.stop - self.start) / self.step + 1e-9) + 1
        digits = 9 - math.floor(math.log10(self.step))  # so that 3 steps of 0.1 are 0.3
        return [round(self.start + k * self.step, digits) + 0.0 for k in range(count)]


class Knob(BaseModel):
    """A named number in a formula, with the range of its slider and of a sensitivity test."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    value: float
    low: float
    high: float

    @model_validator(mode="before")
    @classmethod
    def _around_number(cls, knob: Any) -> Any:
        if type(knob) not in (int, float):
            return knob
        low, high = sorted((knob / 2, knob * 2)) if knob else (-1, 1)
        return {"value": knob, "low": low, "high": high}

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not (self.low <= self.value <= self.high and self.low < self.high):
            raise ValueError("the value must lie between low and high")
        return self


class Formula(Decision):
    kind: Literal["formula"] = "formula"
    title: ClassVar[str] = "Your own formula"
    summary: ClassVar[str] = "Write what a year costs, from its weather and your choice a."
    choice: ClassVar[str] = "choice"
    stake: ClassVar[str] = "the loss"
    limits: ClassVar[str] = "The costs are as good as the formula."

    loss: str = parameter(..., "Loss", "What one year costs, given its weather and the choice a.")
    actions: Grid | tuple[float, ...] = parameter(..., "Choices", "The values that a can take.")
    unit: Label = parameter("units", "Unit", "The unit of the loss, for labels.")
    constants: dict[str, Knob] = parameter(
        {},
        "Named numbers",
        "Numbers that the loss uses by name, each as price = 2 or as "
        "price = { value = 2, low = 1, high = 5 }. The dashboard gives each a slider.",
    )
    current: float | None = parameter(None, "Choice in force", "The value of a that applies today.")

    @field_validator("constants")
    @classmethod
    def _check_names(cls, constants: dict[str, Knob]) -> dict[str, Knob]:
        if len(constants) > MAX_CONSTANTS:
            raise ValueError(f"a formula may have {MAX_CONSTANTS} named numbers")
        for name in constants:
            if not name.isidentifier() or name in ("a", *EARLIER_VARIABLES, *FUNCTIONS):
                raise ValueError(f"'{name}' cannot be the name of a number")
        return constants

    @field_validator("actions", mode="before")
    @classmethod
    def _read_actions(cls, actions: Any) -> Any:
        if isinstance(actions, dict | Grid):
            return Grid.model_validate(actions)
        numbers = isinstance(actions, list | tuple) and all(
            type(action) in (int, float) and math.isfinite(action) for action in actions
        )
        if not numbers:
            raise ValueError("give a list of numbers, or { start = 0, stop = 10, step = 1 }")
        if not 1 <= len(actions) <= MAX_ACTIONS:
            raise ValueError(f"give from 1 to {MAX_ACTIONS} actions, not {len(actions)}")
        return tuple(dict.fromkeys(actions))

    @model_validator(mode="after")
    def _check_loss(self) -> Self:
        names = self.expression().names
        if "a" not in names:
            raise UserError(
                "The formula does not use the choice, a, so there is nothing to choose."
            )
        if not names - {"a", *self.constants}:
            raise UserError("The formula uses no weather variable, so the periods cannot differ.")
        return self

    def expression(self) -> Expression:
        """The parsed loss. Names are not checked here, since some may be the user's variables."""
        return Expression(self.loss)

    def variations(self) -> list[Variation]:
        used, knobs = self.expression().names, self.model_dump()["constants"]
        return [
            Variation(name, "", value, {"constants": {**knobs, name: {**knob, "value": value}}})
            for name, knob in knobs.items()
            for value in (knob["low"], knob["high"])
            if name in used
        ]

    def action_values(self) -> list[float]:
        return self.actions.values() if isinstance(self.actions, Grid) else list(self.actions)

    def setup(self, input_data: InputData) -> Setup:
        dataset = input_data.dataset
        known = dict.fromkeys([*VARIABLES, *variables_of(dataset)])
        expression = Expression(self.loss, ["a", *self.constants, *known])
        inputs = [name for name in known if name in expression.names - set(self.constants)]
        require_variables(dataset, inputs, "The formula")
        if lacking := [name for name in expression.months if f"{name}_monthly" not in dataset]:
            raise UserError(
                f"The formula reads the months of {lacking[0]}, and the dataset has only its "
                "years. Use monthly or daily data."
            )
        notes = [_ESTIMATED_DAYS] * expression.counts_days
        return Setup(inputs, self.unit, len(self.action_values()), notes=notes)

    def inputs(self, dataset: xr.Dataset, setup: Setup) -> xr.Dataset:
        expression, weather = self.expression(), dataset[setup.inputs]
        for name, months in expression.months.items():
            monthly = dataset[f"{name}_monthly"]
            before = monthly.reindex(year=monthly["year"].to_numpy() - 1)
            before = before.assign_coords(year=monthly["year"].to_numpy())
            for key, array, read in (
                (f"{name}_monthly", monthly, [month for month in months if month > 0]),
                (name + YEAR_BEFORE, before, [month + 12 for month in months if month <= 0]),
            ):
                if read:
                    weather[key] = array
                    whole = array.sel(month=read).notnull().all("month")
                    weather[name] = weather[name].where(whole)
        if expression.counts_days:
            weather[DAILY_SPREAD] = spread_of(dataset).variable
        return weather

    def problem(self, weather: xr.Dataset, setup: Setup) -> Problem:
        actions = self.action_values()
        values = {name: weather[name].to_numpy()[..., None] for name in setup.inputs}
        numbers = {name: knob.value for name, knob in self.constants.items()}
        losses = self.expression()({"a": np.array(actions), **numbers, **values}, weather)
        losses = np.broadcast_to(losses, (*values[setup.inputs[0]].shape[:2], len(actions)))
        missing = np.isnan(values[setup.inputs[0]])
        undefined = ~(np.abs(losses) < MAX_LOSS) & ~missing
        refusals = np.full(len(losses), "", dtype=object)
        for station in np.flatnonzero(undefined.any(axis=(1, 2))):
            year, action = np.unravel_index(undefined[station].argmax(), losses.shape[1:])
            refusals[station] = (
                f"The formula has no value for a = {actions[action]:g} in "
                f"{int(weather['year'][year])}: it divides by zero, overflows, or takes "
                "the root or logarithm of too small a number"
            )
        table = loss_table(np.where(missing, np.nan, losses), weather, list(map(repr, actions)))
        return Problem(table, {"undefined": refusals.astype(str)})

    def _yearly_current(self, weather: xr.Dataset, setup: Setup) -> Floats:
        """The losses of ``current`` as (station, year, 1), at stations where all have a value."""
        problem = self.model_copy(update={"actions": (self.current,)}).problem(weather, setup)
        return np.where(problem.applies[:, None, None], problem.losses, np.nan)

    def current_losses(self, means: xr.DataArray, weather: xr.Dataset, setup: Setup) -> Floats:
        known = known_years(weather, setup)
        return climate_means(self._yearly_current(weather, setup), weather, known)[..., 0]

    def failures(self, old_plans: Floats, weather: xr.Dataset, setup: Setup) -> Floats | None:
        """The share of years that cost more than nine in ten of the first period's did."""
        if self.current is None:
            return None
        losses = self._yearly_current(weather, setup)
        first = pd.DataFrame(losses[:, weather["climate"].to_numpy() == 0, 0])
        bad = first.quantile(0.9, axis=1).to_numpy()[:, None, None]
        known = known_years(weather, setup)
        return climate_means((losses > bad) + 0 * losses, weather, known)[..., 0]

    def cautions(self, before: Floats, after: Floats, problem: Problem, setup: Setup) -> Checks:
        is_range = isinstance(self.actions, Grid) and before.shape[1] > 2
        at_an_end = ((before + after)[:, [0, -1]].sum(axis=1) > 0) & is_range
        doubt = "The best choice is the lowest or highest that you allowed"
        return {"edge_of_choices": said_where(at_an_end, doubt)}

    def axes(self, options: list[str]) -> dict[str, Floats]:
        return {"Your choice, a": np.array(options, dtype=float)}

    def advise(self, before: Floats, after: Floats, options: list[str]) -> str:
        old, new = (float(self.name_plan(plan, options)) for plan in (before, after))
        return "" if old == new else f"Change a from {old:.10g} to {new:.10g}"
