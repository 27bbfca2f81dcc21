"""``cooling``: how large an office building's cooling plant should be.

The load rises in a straight line with the temperature outside, so a plant's capacity is the same
thing as the design temperature up to which it copes. Beyond that, the rooms warm by a degree for
each degree outside, and work suffers.
"""

from typing import Any, ClassVar, Literal

import numpy as np
import pandas as pd
import xarray as xr
from scipy.special import ndtr

from data_pipelines.climate.counts import spread_of
from data_pipelines.decisions.base import (
    ASSUMPTION,
    Checks,
    Decision,
    Exposure,
    InputData,
    Problem,
    Setup,
    between,
    climate_means,
    climate_starts,
    loss_table,
    mean_table,
    parameter,
    said_where,
)
from data_pipelines.decisions.coverage import keeps_most_years
from data_pipelines.decisions.degree_hours import degree_hours
from data_pipelines.errors import UserError
from data_pipelines.places.exposure import RICH_INCOME, by_income
from data_pipelines.weather.sun import DAYS_IN_MONTH
from data_pipelines.weather.variables import DAILY_SPREAD
from data_pipelines.wording import spanned
from hdiv_core.arrays import Floats, Integers

#: Design temperatures on offer, in °C: from the balance temperature to the hottest, in steps.
HOTTEST, STEP = 60, 0.2
#: Outside air up to this many °C can cool the rooms by itself.
MILD = 24
#: From 9 to 18 h, a daily wave that peaks at 15 h is on average this far from its mean to its top.
WORKING_DAY = 0.72
#: The same at 10:54 and 16:06, which stand for half of those hours each (Gauss's quadrature).
TIMES_OF_DAY = np.array([0.48, 0.96])
#: °C from a day's mean to its maximum, where maxima were not recorded.
AFTERNOON_RISE = 5.0
#: At ``RICH_INCOME``, with the power of income that each follows: the value of an hour's work on a
#: m² in USD, and the m² of office floor for each resident.
RICH_WORK, WAGE_ELASTICITY = 2.0, 0.7
RICH_FLOOR, FLOOR_ELASTICITY = 4.0, 0.75
FLOOR_PER_WORKER = 15  # m²


class Cooling(Decision):
    kind: Literal["cooling"] = "cooling"
    title: ClassVar[str] = "Cooling: capacity for hot days"
    summary: ClassVar[str] = (
        "Size an office building's air conditioning: the cost of a larger plant against the work "
        "lost when it cannot keep up."
    )
    choice: ClassVar[str] = "size of cooling plant"
    stake: ClassVar[str] = "the cost of cooling"
    limits: ClassVar[str] = (
        "The building is a model office with closed windows, the same everywhere. Hot hours are "
        "estimated from monthly means and the usual spread of days, so heat waves that leave the "
        "mean alone are missed. Humidity and the heat that walls store are left out. It shows how "
        "far the right size moved, and does not replace a load calculation."
    )
    version_1: ClassVar[dict[str, Any]] = {"work_value": RICH_WORK, "temperature_spread": 3.0}

    current: float | None = parameter(
        None,
        "Design temperature in force",
        "The temperature outside up to which plants are built to cope, as in a building code.",
        unit="°C",
        limits=(0, HOTTEST),
    )
    capacity_cost: float = parameter(
        100.0,
        "Cost of capacity",
        "Repayments and upkeep for each kW of cooling installed: about a tenth of its price.",
        unit="USD/kW a year",
        limits=(1, 2000),
        plausible=(60, 200),
        source=ASSUMPTION,
    )
    load_per_degree: float = parameter(
        5.0,
        "Cooling needed per degree",
        "What each further degree outside adds to the load, for each m² of floor. Insulation and "
        "heat recovery lower it.",
        unit="W/m² per °C",
        limits=(0.5, 30),
        plausible=(3, 7),
        source=ASSUMPTION,
    )
    balance_temperature: float = parameter(
        15.0,
        "Temperature at which cooling starts",
        "Above this temperature outside, people, machines and sun would warm the rooms past 25 °C.",
        unit="°C",
        limits=(0, 25),
        plausible=(12, 18),
        source=ASSUMPTION,
    )
    work_lost_percent: float = parameter(
        2.0,
        "Work lost to heat",
        "How much less gets done for each degree that the rooms are above 25 °C.",
        unit="% per °C",
        limits=(0.01, 20),
        plausible=(1, 3),
        source="Seppänen, Fisk and Faulkner (2004), Control of Temperature for Health and "
        "Productivity in Offices",
    )
    work_value: float | None = parameter(
        None,
        "Value of the work",
        "An hour's work on a m² of floor. 2 is a wage of 30 USD an hour and 15 m² for each person. "
        f"That is the default where GDP per person is {RICH_INCOME:,} USD, and elsewhere it "
        f"follows income to the power {WAGE_ELASTICITY:g}.",
        unit="USD/m² an hour",
        limits=(0.01, 100),
        plausible=(0.7, 4),
        source=ASSUMPTION,
    )
    hours_per_week: float = parameter(
        45.0,
        "Working hours",
        "The daytime hours in which the building is used and cooled.",
        unit="hours a week",
        limits=(1, 84),
        plausible=(40, 63),
        source=ASSUMPTION,
    )
    running_cost: float = parameter(
        0.04,
        "Cost of running",
        "Electricity for each kWh of heat removed. 0.04 is power at 0.14 USD/kWh and a plant that "
        "removes 3.5 kWh with each.",
        unit="USD/kWh",
        limits=(0, 1),
        plausible=(0.02, 0.08),
        source=ASSUMPTION,
    )
    temperature_spread: float | None = parameter(
        None,
        "Spread of temperatures in a month",
        "How far a working hour typically is from its month's average (the standard deviation). "
        "By default it comes from the place's own daily maxima, or else from its latitude.",
        unit="°C",
        limits=(0.5, 8),
        plausible=(2, 4),
        source=ASSUMPTION,
    )

    def _sizes(self) -> tuple[Floats, Floats]:
        """Each option's design temperature in °C, and its capacity in W/m²."""
        degrees = STEP * np.arange(int((HOTTEST - self.balance_temperature) / STEP) + 1.0)
        return self.balance_temperature + degrees, self.load_per_degree * degrees

    def design_temperature(self, capacity: float) -> float:
        """The °C outside up to which a plant of so many W/m² copes."""
        return self.balance_temperature + capacity / self.load_per_degree

    def setup(self, input_data: InputData) -> Setup:
        dataset = input_data.dataset
        if "temperature_monthly" not in dataset:
            found = "has it only by year" if "temperature" in dataset else "lacks it"
            raise UserError(
                f"{self.kind} needs monthly temperature, and the dataset {found}. Use daily or "
                "monthly records."
            )
        inputs = ["temperature"]
        notes = ["Each place stands for the same model office. Areas are of its floor."]
        if self.work_value is None:
            wages = RICH_WORK * FLOOR_PER_WORKER * by_income(dataset["country"], WAGE_ELASTICITY)
            notes.append(
                f"Wages follow the country's income ({spanned(wages)} USD an hour here). Lower "
                "ones justify a smaller plant."
            )
        if not (self.temperature_spread or DAILY_SPREAD in dataset):
            notes.append(
                "Without daily records, the spread of hot days is taken from the latitude."
            )
        means = ["temperature_monthly"]
        if keeps_most_years(dataset, [*means, "temperature_max_monthly"], means):
            inputs.append("temperature_max")
        else:
            notes.append(
                "Too few daily maxima were recorded, so afternoons are taken to be "
                f"{AFTERNOON_RISE:g} °C above the day's mean."
            )
        return Setup(inputs, "USD/m² a year", len(self._sizes()[0]), notes=notes)

    def inputs(self, dataset: xr.Dataset, setup: Setup) -> xr.Dataset:
        weather = super().inputs(dataset, setup)
        whole = {name: weather[f"{name}_monthly"].notnull().all("month") for name in setup.inputs}
        weather[DAILY_SPREAD] = spread_of(dataset).variable
        return weather.assign({name: weather[name].where(whole[name]) for name in whole})

    def _working_hours(self, weather: xr.Dataset) -> tuple[Floats, Floats]:
        """Mean °C as (station, year, month, time of day), and a spread that broadcasts with it."""
        mean = weather["temperature_monthly"].to_numpy()[..., None]
        rise = AFTERNOON_RISE
        if "temperature_max_monthly" in weather:
            rise = weather["temperature_max_monthly"].to_numpy()[..., None] - mean
        if self.temperature_spread:
            return mean + WORKING_DAY * rise, np.array(self.temperature_spread)
        return mean + TIMES_OF_DAY * rise, weather[DAILY_SPREAD].to_numpy()[:, None, :, None]

    def _hours_by_month(self, daytime: Floats) -> Floats:
        """Working hours as (month, time of day)."""
        times = daytime.shape[3]
        return np.outer(DAYS_IN_MONTH / 7 * self.hours_per_week, np.full(times, 1 / times))

    def _losses(self, weather: xr.Dataset, starts: Integers) -> Floats:
        daytime, spread = self._working_hours(weather)
        if not self.temperature_spread:  # with many spreads, few pairs would repeat otherwise
            daytime, spread = daytime.round(1), spread.round(1)
        hours = self._hours_by_month(daytime)
        too_hot = degree_hours(daytime, spread, hours, self._sizes()[0], starts)
        work = self.work_value or RICH_WORK * by_income(weather["country"], WAGE_ELASTICITY)
        lost = np.reshape(work, (-1, 1, 1)) * self.work_lost_percent / 100
        running = self.running_cost * self.load_per_degree / 1000
        # The first option is no plant at all, so what it leaves over is the whole load.
        whole_load = running * too_hot[..., :1]
        too_hot *= lost - running
        too_hot += whole_load
        too_hot += self.capacity_cost * self._sizes()[1] / 1000
        return too_hot

    def _names(self) -> list[str]:
        return [
            f"{size:.4g} W/m², enough for {limit:.1f} °C outside" if size else "No cooling"
            for limit, size in zip(*self._sizes(), strict=True)
        ]

    def problem(self, weather: xr.Dataset, setup: Setup) -> Problem:
        losses = self._losses(weather, np.arange(weather.sizes["year"]))
        return Problem(loss_table(losses, weather, self._names()))

    def mean_problem(self, weather: xr.Dataset, setup: Setup) -> Problem:
        climates = int(weather["climate"].max()) + 1  # without the years that only calibrate
        means = self._losses(weather, climate_starts(weather))[:, :climates]
        return Problem(mean_table(means, weather, self._names()))

    def current_losses(self, means: xr.DataArray, weather: xr.Dataset, setup: Setup) -> Floats:
        return between(means, self._sizes()[0], self.current or 0)

    def failures(self, old_plans: Floats, weather: xr.Dataset, setup: Setup) -> Floats:
        """The working hours a year that are hotter than the design temperature."""
        design = old_plans @ self._sizes()[0] if self.current is None else self.current
        daytime, spread = self._working_hours(weather)
        hotter = ndtr((daytime - np.reshape(design, (-1, 1, 1, 1))) / spread)
        hours = np.tensordot(hotter, self._hours_by_month(daytime))
        return climate_means(hours[..., None], weather, np.isfinite(hours))[..., 0]

    def exposure(self) -> Exposure:
        return Exposure(
            "floor_m2",
            "All of that floor is counted as such a model office, with air conditioning. Homes, "
            "outdoor work and health are left out.",
            f"The floor is an assumption: {RICH_FLOOR:g} m² for each resident where GDP per person "
            f"is {RICH_INCOME:,} USD, and less where it is lower. It does not grow.",
        )

    def estimated_exposure(self, places: pd.DataFrame, setup: Setup) -> pd.Series:
        return places["people"] * RICH_FLOOR * by_income(places["country"], FLOOR_ELASTICITY)

    def axes(self, options: list[str]) -> dict[str, Floats]:
        return {"Cooling capacity (W/m² of floor)": self._sizes()[1]}

    def advise(self, before: Floats, after: Floats, options: list[str]) -> str:
        design, capacity = self._sizes()
        old, new = before.argmax(), after.argmax()
        if old == new:
            return ""
        if not new:
            return f"Install no cooling, instead of {capacity[old]:.4g} W/m²"
        if not old:
            return f"Install {capacity[new]:.4g} W/m² of cooling, instead of none"
        return (
            f"Install {capacity[new]:.4g} W/m² of cooling instead of {capacity[old]:.4g}, to cope "
            f"with {design[new]:.1f} °C outside instead of {design[old]:.1f} °C"
        )

    def cautions(self, before: Floats, after: Floats, problem: Problem, setup: Setup) -> Checks:
        largest = f"The best plant is the largest on offer, which is sized for {HOTTEST} °C"
        mild = f"It is seldom above {MILD} °C here, so open windows would do in place of a plant"
        return {
            "edge_of_choices": said_where((before + after)[:, -1] > 0, largest),
            "mild": said_where((after @ self._sizes()[0] < MILD) & (after[:, 0] == 0), mild),
        }
