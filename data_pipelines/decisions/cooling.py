"""``cooling``: how large an office building's cooling plant should be.

The load rises in a straight line with the temperature outside, so a plant's capacity is the same
thing as the design temperature up to which it copes. Beyond that, the rooms warm by a degree for
each degree outside, and work suffers.
"""

from typing import ClassVar, Literal

import numpy as np
import xarray as xr
from scipy.special import ndtr

from data_pipelines.decisions.base import (
    ASSUMPTION,
    Checks,
    Decision,
    InputData,
    Problem,
    Setup,
    loss_table,
    parameter,
    said_where,
)
from data_pipelines.decisions.coverage import keeps_most_years
from data_pipelines.errors import UserError
from data_pipelines.weather.sun import DAYS_IN_MONTH
from hdiv_core.arrays import Floats

#: Design temperatures on offer, in °C: from the balance temperature to the hottest, in steps.
HOTTEST, STEP = 60, 0.2
#: From 9 to 18 h, a daily wave that peaks at 15 h is on average this far from its mean to its top.
WORKING_DAY = 0.72
#: °C from a day's mean to its maximum, where maxima were not recorded.
AFTERNOON_RISE = 5.0


def degrees_above(mean: Floats, threshold: Floats, spread: float) -> Floats:
    """The average excess over a threshold, of normal temperatures: the unit normal loss."""
    z = (threshold - mean) / spread
    density = np.exp(-(z**2) / 2) / np.sqrt(2 * np.pi)
    return spread * (density - z * ndtr(-z))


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
        "The building is a model office with closed windows, the same at every station. Hot hours "
        "are estimated from monthly means with a fixed spread, so heat waves that leave the mean "
        "alone are missed. Humidity and the heat that walls store are left out. It shows how far "
        "the right size moved, and does not replace a load calculation."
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
    work_value: float = parameter(
        2.0,
        "Value of the work",
        "An hour's work on a m² of floor. 2 is a wage of 30 USD an hour and 15 m² for each person.",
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
    temperature_spread: float = parameter(
        3.0,
        "Spread of temperatures in a month",
        "How far a working hour typically is from its month's average (the standard deviation). "
        "Lower it for the tropics and small islands.",
        unit="°C",
        limits=(0.5, 8),
        plausible=(2, 4),
        source=ASSUMPTION,
    )

    def _sizes(self) -> tuple[Floats, Floats]:
        """Each option's design temperature in °C, and its capacity in W/m²."""
        degrees = STEP * np.arange(int((HOTTEST - self.balance_temperature) / STEP) + 1.0)
        return self.balance_temperature + degrees, self.load_per_degree * degrees

    def setup(self, input_data: InputData) -> Setup:
        dataset = input_data.dataset
        if "temperature_monthly" not in dataset:
            found = "has it only by year" if "temperature" in dataset else "lacks it"
            raise UserError(
                f"{self.kind} needs monthly temperature, and the dataset {found}. Use daily or "
                "monthly records."
            )
        inputs = ["temperature"]
        notes = ["Each station stands for the same model office. Areas are of its floor."]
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
        return weather.assign({name: weather[name].where(whole[name]) for name in whole})

    def problem(self, weather: xr.Dataset, setup: Setup) -> Problem:
        mean = weather["temperature_monthly"].to_numpy()
        rise = AFTERNOON_RISE
        if "temperature_max" in setup.inputs:
            rise = weather["temperature_max_monthly"].to_numpy() - mean
        design, capacity = self._sizes()
        too_hot = self._degree_hours(mean + WORKING_DAY * rise, design)
        # The first option is no plant at all, so what it leaves over is the whole load.
        removed = (too_hot[..., :1] - too_hot) * self.load_per_degree / 1000
        losses = self.capacity_cost * capacity / 1000 + self.running_cost * removed
        losses += too_hot * self.work_value * self.work_lost_percent / 100
        names = [
            f"{size:.4g} W/m², enough for {limit:.1f} °C outside" if size else "No cooling"
            for limit, size in zip(design, capacity, strict=True)
        ]
        return Problem(loss_table(losses, weather, names))

    def _degree_hours(self, daytime: Floats, design: Floats) -> Floats:
        """°C × working hours above each design temperature, as (station, year, option)."""
        # Months repeat to a hundredth of a degree, so each value is worked out once.
        distinct, index = np.unique(daytime.round(2), return_inverse=True)
        excess = degrees_above(distinct[:, None], design, self.temperature_spread)
        total = np.zeros((*daytime.shape[:2], len(design)))
        for month, days in enumerate(DAYS_IN_MONTH):
            total += excess[index[..., month]] * (days / 7 * self.hours_per_week)
        return total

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
        return {"edge_of_choices": said_where((before + after)[:, -1] > 0, largest)}
