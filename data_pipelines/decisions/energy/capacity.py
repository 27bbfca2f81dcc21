"""``energy-capacity``: how much wind and solar to build against a steady demand.

In each month, wind and sun spend some share of the time at each level of output, independently of
each other. Whatever they leave of the demand at that moment is made from fuel, and whatever they
make beyond it is lost. So each further turbine or panel saves less fuel than the last.
"""

from itertools import product
from typing import ClassVar, Literal

import numpy as np
import xarray as xr

from data_pipelines.decisions.base import (
    ASSUMPTION,
    Checks,
    Decision,
    Exposure,
    InputData,
    Problem,
    Setup,
    climate_means,
    known_years,
    loss_table,
    mean_table,
    parameter,
    said_where,
    usual,
)
from data_pipelines.decisions.coverage import keeps_most_years, months_where_whole
from data_pipelines.decisions.energy import solar_output, wind_output
from data_pipelines.errors import UserError
from data_pipelines.weather.dataset import variables_of
from data_pipelines.weather.sun import DAYS_IN_MONTH
from hdiv_core.arrays import Floats

IRENA = "World average for 2021: IRENA (2022), Renewable Power Generation Costs in 2021"
#: MW on offer for each 100 MW of demand, and every pair of wind and solar.
WIND_SIZES = (0, 50, 80, 100, 110, 120, 130, 145, 160, 180, 210, 250, 300, 400)
SOLAR_SIZES = (0, 30, 60, 80, 100, 120, 135, 150, 165, 185, 210, 250, 300, 400)
PLANS = np.array(list(product(WIND_SIZES, SOLAR_SIZES)), dtype=float)
#: The share of a farm's output that is left after wakes, outages and cables.
FARM_EFFICIENCY = 0.85
#: A station whose wind at hub height is this many m/s is as exposed as a wind farm already.
EXPOSED = 8.5
#: Beyond this latitude, days without rain are a poor guide to sunshine.
SNOWY_LATITUDE = 50
HOURS_IN_YEAR = 24 * DAYS_IN_MONTH.sum()

_NAMES = [f"{wind:g} MW wind, {solar:g} MW solar" for wind, solar in PLANS]


def time_together(wind_time: Floats, solar_time: Floats) -> Floats:
    """The share of a year at each pair of levels, from times of (station, year, month, level)."""
    by_month = (DAYS_IN_MONTH / DAYS_IN_MONTH.sum())[:, None]
    return ((wind_time * by_month).swapaxes(2, 3) @ solar_time).reshape(*wind_time.shape[:2], -1)


def unmet_share(together: Floats, plans: Floats) -> Floats:
    """The share of demand that is left to fuel, with plans in place of the pairs of levels.

    ``plans`` are MW of wind and of solar.
    """
    outputs = np.array(list(product(FARM_EFFICIENCY * wind_output.LEVELS, solar_output.LEVELS)))
    unmet = (1 - outputs @ plans.T / 100).clip(0)
    return (together.reshape(-1, len(outputs)) @ unmet).reshape(*together.shape[:2], -1)


class EnergyCapacity(Decision):
    kind: Literal["energy-capacity"] = "energy-capacity"
    title: ClassVar[str] = "Energy: wind and solar to build"
    summary: ClassVar[str] = (
        "Choose how much wind and solar power to build for 100 MW of demand. Fuel, with a price on "
        "its carbon, covers the nights and the calm hours."
    )
    choice: ClassVar[str] = "amount of wind and solar"
    stake: ClassVar[str] = "the cost of electricity"
    limits: ClassVar[str] = (
        "Wind near the ground is scaled up to a wind farm's. At a station, new buildings and "
        "growing trees look like a loss of wind. Demand is steady, nothing is stored or "
        "traded, and wind and sun are independent within a month. Wind follows the power curve of "
        f"{wind_output.TURBINE}. Costs are the same everywhere."
    )

    site_wind_factor: float = parameter(
        1.3,
        "Wind at the site, against the station's",
        "Wind farms stand on ridges and open ground, and most stations do not. 1 takes the "
        f"station as it is. No site is lifted beyond {EXPOSED:g} m/s at hub height.",
        unit="times",
        limits=(0.5, 5),
        plausible=(1, 1.8),
        source=ASSUMPTION,
    )
    site_wind_speed: float = parameter(
        0.0,
        "Known wind at the site",
        "If you know a site's mean wind at hub height, every station's record is scaled to it and "
        "supplies only the ups and downs. 0 uses the factor instead.",
        unit="m/s",
        limits=(0, 15),
    )
    wind_cost: float = parameter(
        1325.0,
        "Building wind power",
        "The price of an onshore wind farm, installed.",
        unit="USD/kW",
        limits=(100, 10_000),
        plausible=(1000, 1900),
        source=IRENA,
    )
    solar_cost: float = parameter(
        857.0,
        "Building solar power",
        "The price of a solar farm, installed.",
        unit="USD/kW",
        limits=(100, 10_000),
        plausible=(600, 1300),
        source=IRENA,
    )
    yearly_charge_percent: float = parameter(
        9.5,
        "Yearly cost of what is built",
        "Repayments and upkeep. 9.5 is a loan over 25 years at 5.5%, and 2 for upkeep.",
        unit="% of the price",
        limits=(1, 40),
        plausible=(7, 13),
        source=ASSUMPTION,
    )
    fuel_cost: float = parameter(
        60.0,
        "Backup fuel",
        "What a MWh from the backup plant costs to make, before its carbon.",
        unit="USD/MWh",
        limits=(0, 1000),
        plausible=(35, 110),
        source=ASSUMPTION,
    )
    carbon_price: float = parameter(
        50.0,
        "Carbon price",
        "The tax on, or the damage done by, each tonne of CO₂.",
        unit="USD/t",
        limits=(0, 1000),
        plausible=(0, 150),
        source=ASSUMPTION,
    )
    emissions: float = parameter(
        0.44,
        "CO₂ from the backup plant",
        "0.44 for natural gas, and 1.05 for coal.",
        unit="t/MWh",
        limits=(0, 2),
        plausible=(0.35, 1.05),
        source="US power plants in 2023: Energy Information Administration",
    )
    backup_cost: float = parameter(
        100.0,
        "Keeping the backup plant",
        "A calm night needs it in full, whatever else is built. So this changes no choice, only "
        "the total that costs are a share of.",
        unit="USD/kW a year",
        limits=(0, 2000),
        source=ASSUMPTION,
    )

    def setup(self, input_data: InputData) -> Setup:
        dataset = input_data.dataset
        measured, proxy = ["wind_speed", "sunshine_hours"], ["wind_speed", "rainy_days"]
        present = variables_of(dataset)
        usable = [inputs for inputs in (measured, proxy) if set(inputs) <= set(present)]
        if not usable:
            raise UserError(
                f"{self.kind} needs wind_speed, and either sunshine_hours or rainy_days. The "
                f"dataset has {', '.join(present)}."
            )
        inputs = measured if keeps_most_years(dataset, measured, proxy) else usable[-1]
        notes = [self._wind_note(), "Amounts are for each 100 MW of steady demand."]
        if dataset.attrs.get("gridded") and inputs == measured:
            notes.append(
                "The source of this sunshine changed in 2001, and earlier years are scaled to the "
                "later mean. So a change in sun across 2001 cannot be found."
            )
        if inputs == proxy:
            notes.append(
                "Too little sunshine was measured, so it is estimated from the days without rain. "
                "In South Korea that follows measured sunshine only loosely from year to year "
                f"(correlation {solar_output.PROXY_CORRELATION}), so doubt any change in solar."
            )
        # Besides its losses, a year holds twelve months of time at each level of wind and sun.
        return Setup(inputs, "USD/MWh", 2 * len(PLANS), notes=notes)

    def _wind_note(self) -> str:
        if self.site_wind_speed:
            return (
                f"Every place's wind is scaled to a site with a mean of {self.site_wind_speed:g} "
                "m/s at hub height, so the map shows how wind changed, not where it is strong."
            )
        raised = f"Wind near the ground is raised to a hub height of {wind_output.HUB_HEIGHT} m"
        if self.site_wind_factor == 1:
            return f"{raised} and no further, which understates a real site's."
        return (
            f"{raised} and multiplied by up to {self.site_wind_factor:g} to stand for a real site. "
            "That factor is an assumption, and decides where wind pays."
        )

    def _site_wind(self, weather: xr.Dataset) -> Floats:
        """Mean speed at hub height in m/s, as (station, year, month)."""
        hub = wind_output.at_height(months_where_whole(weather, "wind_speed"))
        normal = usual(hub.mean(axis=2), weather).clip(1e-6)
        if self.site_wind_speed:
            factor = self.site_wind_speed / normal
        else:
            factor = np.minimum(self.site_wind_factor, (EXPOSED / normal).clip(1))
        return hub * factor[:, None, None]

    def _together(self, weather: xr.Dataset, setup: Setup) -> Floats:
        sunny = solar_output.sunny_share(weather, setup.inputs[1])
        return time_together(
            wind_output.time_at_levels(self._site_wind(weather)),
            solar_output.time_at_levels(np.nan_to_num(weather["lat"].to_numpy()), sunny),
        )

    def _losses(self, together: Floats) -> Floats:
        losses = unmet_share(together, PLANS)
        losses *= self.fuel_cost + self.carbon_price * self.emissions
        built = PLANS / 100 @ [self.wind_cost, self.solar_cost] * self.yearly_charge_percent / 100
        losses += (built + self.backup_cost) * 1000 / HOURS_IN_YEAR
        return losses

    def problem(self, weather: xr.Dataset, setup: Setup) -> Problem:
        losses = loss_table(self._losses(self._together(weather, setup)), weather, _NAMES)
        return self._checked(losses, weather, setup)

    def mean_problem(self, weather: xr.Dataset, setup: Setup) -> Problem:
        known = known_years(weather, setup)
        together = climate_means(self._together(weather, setup), weather, known)
        return self._checked(mean_table(self._losses(together), weather, _NAMES), weather, setup)

    def _checked(self, losses: xr.DataArray, weather: xr.Dataset, setup: Setup) -> Problem:
        lat = weather["lat"].to_numpy()
        refusals = {
            "no_position": said_where(np.isnan(lat), "No position, so the sun's path is unknown")
        }
        doubt = "Snow and winter cloud are not rainy days, so solar power is overstated here"
        snowy = (np.abs(lat) > SNOWY_LATITUDE) & ("rainy_days" in setup.inputs)
        cautions = {"snow": said_where(snowy, doubt)}
        return Problem(losses, refusals, cautions=cautions)

    def exposure(self) -> Exposure:
        return Exposure("mwh", "All of that demand is taken to be supplied by this plan.")

    def options(self) -> list[str]:
        return _NAMES

    def axes(self, options: list[str]) -> dict[str, Floats]:
        return {
            "Wind (MW per 100 MW of demand)": PLANS[:, 0],
            "Solar (MW per 100 MW of demand)": PLANS[:, 1],
        }

    def advise(self, before: Floats, after: Floats, options: list[str]) -> str:
        old, new = PLANS[[before.argmax(), after.argmax()]]
        moves = [
            (f"{now:g} MW of {source}" if now else f"no {source}")
            + (f" instead of {was:g} MW" if was else " instead of none")
            for source, was, now in zip(("wind", "solar"), old, new, strict=True)
            if was != now
        ]
        return f"For each 100 MW of demand, build {', and '.join(moves)}" if moves else ""

    def cautions(self, before: Floats, after: Floats, problem: Problem, setup: Setup) -> Checks:
        largest = np.maximum(before @ PLANS, after @ PLANS).max(axis=1) == PLANS.max()
        doubt = f"A best plan has {PLANS.max():g} MW, the most on offer. More might be better"
        return {"edge_of_choices": said_where(largest, doubt)}
