"""``energy-mix``: shares of wind, solar and conventional power, after the paper's appendix C.3.

Wind and solar plants are sized to deliver their shares in the station's average year, so they cost
more per MWh where the resource is poor. In a given year they deliver more or less than that. A
shortfall costs more than a surplus saves, which is the aversion that makes mixes worth having.
"""

from functools import lru_cache
from typing import ClassVar, Literal

import numpy as np
import xarray as xr

from data_pipelines.decisions.base import (
    ASSUMPTION,
    Decision,
    Exposure,
    InputData,
    Problem,
    Setup,
    loss_table,
    parameter,
    said_where,
    usual,
)
from data_pipelines.weather import sun
from data_pipelines.weather.dataset import require_variables
from hdiv_core.arrays import Floats

IRENA = "World average for 2023: IRENA, Renewable Power Generation Costs in 2023"
STEP = 5  # percent
#: A good solar site has this many days without rain, at this latitude.
REFERENCE_SUNNY_DAYS, REFERENCE_LATITUDE = 270, 33
#: Turbines and panels saturate, so no site yields more than this times the reference.
BEST_SITE = 1.5


def solar_resource(weather: xr.Dataset) -> Floats:
    """Sunny days × daylight hours, as (station, year). A day without rain counts as sunny.

    Hours are weighted by the height of the sun: unweighted, the poles have as many as the equator.
    Months count separately at a station that has them for all of its years.
    """
    hours = sun.full_sun_hours(weather["lat"].to_numpy()[:, None], sun.MID_MONTH)
    rainy = weather["rainy_days"].to_numpy()
    by_month = rainy[..., None] * sun.DAYS_IN_MONTH / sun.DAYS_IN_MONTH.sum()
    if "rainy_days_monthly" in weather:
        counted = weather["rainy_days_monthly"].to_numpy()
        complete = (np.isnan(rainy) == np.isnan(counted).any(axis=2)).all(axis=1)
        by_month[complete] = counted[complete]
    return ((sun.DAYS_IN_MONTH - by_month).clip(0) * hours[:, None]).sum(axis=2)


@lru_cache(maxsize=8)
def _mixes_within(room: float) -> list[tuple[int, int]]:
    steps = range(0, 101, STEP)
    return [(wind, solar) for wind in steps for solar in steps if wind + solar <= room]


class EnergyMix(Decision):
    kind: Literal["energy-mix"] = "energy-mix"
    title: ClassVar[str] = "Energy: the power mix"
    summary: ClassVar[str] = (
        "Share the supply of electricity among wind, solar and conventional plants, at the lowest "
        "cost."
    )
    choice: ClassVar[str] = "power mix"
    stake: ClassVar[str] = "the cost of electricity"
    limits: ClassVar[str] = (
        "Wind power follows the cube of a place's mean wind, and solar power its days without "
        "rain. A station is not a wind farm: new buildings and trees slow its wind, and new "
        "instruments across a whole network can pass for climate. Costs are world averages, and "
        "nights and calm weeks enter only as one added cost."
    )

    wind_cost: float = parameter(
        33.0,
        "Wind power",
        "Its cost at a good site.",
        unit="USD/MWh",
        limits=(1, 1000),
        plausible=(25, 60),
        source=IRENA,
    )
    solar_cost: float = parameter(
        44.0,
        "Solar power",
        f"Its cost at a good site: {REFERENCE_SUNNY_DAYS} days without rain, {REFERENCE_LATITUDE}° "
        "from the equator.",
        unit="USD/MWh",
        limits=(1, 1000),
        plausible=(30, 70),
        source=IRENA,
    )
    conventional_cost: float = parameter(
        100.0,
        "Conventional power",
        "Its cost, plant and fuel together.",
        unit="USD/MWh",
        limits=(1, 1000),
        plausible=(70, 150),
        source=IRENA,
    )
    shortfall_cost: float = parameter(
        150.0,
        "Cost of a shortfall",
        "What emergency power costs in a year when wind and sun deliver less than planned.",
        unit="USD/MWh",
        limits=(0, 10_000),
        plausible=(110, 300),
        source=ASSUMPTION,
    )
    surplus_value: float = parameter(
        50.0,
        "Value of a surplus",
        "The fuel saved in a year when they deliver more.",
        unit="USD/MWh",
        limits=(0, 1000),
        plausible=(20, 80),
        source=ASSUMPTION,
    )
    integration_cost: float = parameter(
        35.0,
        "Cost of variability",
        "What calm days and nights add to one more MWh once wind supplies 35% of demand. It rises "
        "in step with the share, and twice as fast for solar.",
        unit="USD/MWh",
        limits=(0, 1000),
        plausible=(20, 50),
        source="25 to 35 €/MWh for wind: Hirth, Ueckerdt and Edenhofer (2015). Solar is assumed",
    )
    good_wind_speed: float = parameter(
        4.0,
        "Station wind at a good site",
        "The mean wind that a weather station measures where wind power has its stated cost. "
        "Lower it if the stations are more sheltered than the land around them.",
        unit="m/s",
        limits=(0.5, 15),
        plausible=(3, 5),
        source=ASSUMPTION,
    )
    min_conventional_percent: float = parameter(
        20.0,
        "Least conventional power",
        "The share that is kept for a steady supply.",
        unit="%",
        limits=(0, 95),
        plausible=(10, 40),
        source=ASSUMPTION,
    )

    def _mixes(self) -> list[tuple[int, int]]:
        """Percentages of wind and solar."""
        return _mixes_within(100 - self.min_conventional_percent)

    def setup(self, input_data: InputData) -> Setup:
        inputs = ["wind_speed", "rainy_days"]
        require_variables(input_data.dataset, inputs, self.kind)
        return Setup(inputs, "USD/MWh", len(self._mixes()))

    def problem(self, weather: xr.Dataset, setup: Setup) -> Problem:
        good_sun = sun.full_sun_hours(REFERENCE_LATITUDE, sun.MID_MONTH).mean()
        resource = np.stack(  # (station, year, source), 1 at a good site
            [
                (weather["wind_speed"].to_numpy() / self.good_wind_speed) ** 3,
                solar_resource(weather) / (REFERENCE_SUNNY_DAYS * good_sun),
            ],
            axis=-1,
        )
        normal = usual(resource, weather).clip(1e-6)
        site_cost = [self.wind_cost, self.solar_cost] / normal.clip(max=BEST_SITE)

        shares = np.array(self._mixes()).T / 100  # (source, action)
        integration = self.integration_cost / 0.35 * (shares[0] ** 2 / 2 + shares[1] ** 2)
        planned = site_cost @ shares + self.conventional_cost * (1 - shares.sum(0)) + integration
        gap = (1 - resource / normal[:, None]) @ shares
        losses = np.maximum(gap, 0)
        losses *= self.shortfall_cost - self.surplus_value
        losses += np.multiply(gap, self.surplus_value, out=gap)
        losses += planned[:, None]

        names = self.options()
        unplaced = np.isnan(weather["lat"].to_numpy())
        refusals = {
            "no_position": said_where(unplaced, "No position, so the hours of daylight are unknown")
        }
        return Problem(loss_table(losses, weather, names), refusals)

    def exposure(self) -> Exposure:
        return Exposure("mwh", "All of that demand is taken to be supplied by this plan.")

    def options(self) -> list[str]:
        return [f"{w}% wind, {s}% solar, {100 - w - s}% conventional" for w, s in self._mixes()]

    def axes(self, options: list[str]) -> dict[str, Floats]:
        wind, solar = np.array(self._mixes(), dtype=float).T
        return {"Wind (% of demand)": wind, "Solar (% of demand)": solar}

    def advise(self, before: Floats, after: Floats, options: list[str]) -> str:
        mixes = self._mixes()
        old, new = ((*mix, 100 - sum(mix)) for mix in (mixes[p.argmax()] for p in (before, after)))
        moves = [
            f"{source} from {was}% to {now}%"
            for source, was, now in zip(("wind", "solar", "conventional"), old, new, strict=True)
            if was != now
        ]
        return f"Change {', '.join(moves[:-1])} and {moves[-1]}" if moves else ""
