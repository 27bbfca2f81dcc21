"""``water``: how much drought-proof supply a town should build beside its river.

All amounts are shares of a year's demand. The river yields

    usual supply × runoff / runoff in the usual weather

and the town pays for the backup that it builds, for the backup that it runs, and for the shortage
that remains, which hurts more with every further litre.
"""

from typing import Any, ClassVar, Literal

import numpy as np
import xarray as xr

from data_pipelines.crops.stress.features import evaporation, radiation_above_air
from data_pipelines.decisions.base import (
    ASSUMPTION,
    Decision,
    Exposure,
    InputData,
    Problem,
    Setup,
    between,
    climate_means,
    loss_table,
    mean_table,
    observed_years,
    parameter,
    said_where,
    usual,
)
from data_pipelines.decisions.coverage import keeps_most_years, months_where_whole
from data_pipelines.places.exposure import RICH_INCOME, by_income
from data_pipelines.weather.dataset import is_simulated, require_variables
from data_pipelines.weather.variables import UNREPORTED_RAIN
from data_pipelines.wording import spanned
from hdiv_core.arrays import Floats

BACKUP_PERCENT = np.arange(101.0)
#: Below this many mm a year, local rain gives next to no river.
DRIEST = 250
#: The share of the usual rain below which a year may be an incomplete record.
DOUBTFUL_YEAR = 0.3
#: The shortage at which ``shortage_cost`` is stated.
DEEP_SHORTAGE = 0.3
#: The mean cost of a missing m³ grows as this power of the shortage. Buck et al. (2016) found
#: 1,458 USD an acre-foot at a shortage of 10%, and 3,426 at 30%.
STEEPNESS = 0.78
#: Of a river that follows rain alone.
USUAL_ELASTICITY = 2.0
#: For a station without a position.
MIDDLE_LATITUDE = 35.0
#: Litres a day for each person at ``RICH_INCOME``, and the power of income that it follows.
RICH_DEMAND, DEMAND_ELASTICITY = 260.0, 0.4

_NAMES = [f"Backup for {p:g}% of demand" if p else "No backup" for p in BACKUP_PERCENT]


def potential_evaporation(months: Floats, lat: Floats) -> Floats:
    """Hargreaves's, in mm a year, from mean temperatures of (station, year, month)."""
    return evaporation(months, radiation_above_air(lat)[:, None]).sum(axis=2)


def runoff(rain: Floats, potential: Floats, shape: float) -> Floats:
    """The rain that does not evaporate, in mm a year, by Fu's (1981) form of Budyko's curve."""
    return (rain**shape + potential**shape) ** (1 / shape) - potential


def river_flow(rain_ratio: Floats, elasticity: float) -> Floats:
    """A year's flow over that of a year with the usual rain, at a constant elasticity."""
    return rain_ratio**elasticity


def shortage_loss(shortage: Floats, deep_cost: float) -> Floats:
    """USD for each m³ of demand, when this share of it goes unmet."""
    return deep_cost * shortage * (shortage / DEEP_SHORTAGE) ** STEEPNESS


class Water(Decision):
    kind: Literal["water"] = "water"
    title: ClassVar[str] = "Water: supply for dry years"
    summary: ClassVar[str] = (
        "Choose how much drought-proof supply, such as reuse or desalination, a town builds beside "
        "its river: the cost of the plant against the cost of running short."
    )
    choice: ClassVar[str] = "size of backup supply"
    stake: ClassVar[str] = "the cost of water"
    builds_for_drought: ClassVar[bool] = True
    limits: ClassVar[str] = (
        "The town is a model, not the real one: its river is sized to the usual weather and "
        "follows each year's rain and evaporation. Reservoirs even out the seasons but carry "
        "nothing into the next year. Snow, groundwater, rivers from elsewhere and growing demand "
        "are left out. The choice rests on the few driest years, so its change is much better "
        "known than its size, and only a large change can be detected in observed years."
    )
    version_1: ClassVar[dict[str, Any]] = {"river_elasticity": USUAL_ELASTICITY, "demand": 200.0}

    current: float | None = parameter(
        None,
        "Backup in place",
        "The drought-proof supply that the town has, or that its rules require.",
        unit="% of demand",
        limits=(0, 100),
    )
    usual_supply_percent: float = parameter(
        130.0,
        "River supply in a usual year",
        "What the town can draw in a year of usual weather.",
        unit="% of demand",
        limits=(10, 1000),
        plausible=(110, 170),
        source=ASSUMPTION,
    )
    catchment_shape: float = parameter(
        2.6,
        "How much the catchment evaporates",
        "Fu's ω. It is higher for flat, forested land with deep soils, whose rivers swing more.",
        limits=(1.2, 5),
        plausible=(2, 3.2),
        source=ASSUMPTION,
    )
    river_elasticity: float | None = parameter(
        None,
        "A river that follows rain alone",
        "The percent by which a year's flow falls when its rain falls by one percent. By default "
        "the river follows evaporation too, or on data without temperature this is "
        f"{USUAL_ELASTICITY:g}.",
        unit="% per %",
        limits=(0.1, 5),
        plausible=(1, 3),
        source="1 to 3 in over 500 catchments: Chiew, Peel, McMahon and Siriwardena (2006)",
    )
    building_cost: float = parameter(
        0.5,
        "Cost of having the backup",
        "Repayments and upkeep for each m³ that the plant could make, whether or not it runs.",
        unit="USD/m³",
        limits=(0.01, 20),
        plausible=(0.25, 0.9),
        source=ASSUMPTION,
    )
    running_cost: float = parameter(
        0.4,
        "Cost of running the backup",
        "What a m³ from the plant costs beyond one from the river, mostly in energy.",
        unit="USD/m³",
        limits=(0, 20),
        plausible=(0.2, 0.8),
        source=ASSUMPTION,
    )
    shortage_cost: float = parameter(
        2.78,
        "Cost of a shortage",
        f"What each missing m³ costs people when {DEEP_SHORTAGE:.0%} of demand goes unmet. It is "
        "less in a milder shortage and more in a deeper one.",
        unit="USD/m³",
        limits=(0.01, 100),
        plausible=(1.5, 6),
        source="Californian cities: Buck, Auffhammer, Hamilton and Sunding (2016)",
    )
    ordinary_cost: float = parameter(
        1.0,
        "Ordinary cost of water",
        "Pipes, treatment and the rest. It changes no choice, only the total that costs are a "
        "share of.",
        unit="USD/m³",
        limits=(0, 20),
        source=ASSUMPTION,
    )
    demand: float | None = parameter(
        None,
        "Demand",
        "The water that the town uses for each resident. Every cost grows in step with it. By "
        f"default {RICH_DEMAND:g} where GDP per person is {RICH_INCOME:,} USD, times income to the "
        f"power {DEMAND_ELASTICITY:g}: about 200 in Spain and 70 in India.",
        unit="litres a day",
        limits=(10, 2000),
        plausible=(120, 350),
        source=ASSUMPTION,
    )

    def setup(self, input_data: InputData) -> Setup:
        dataset, inputs = input_data.dataset, ["precipitation"]
        require_variables(dataset, inputs, self.kind)
        notes = [
            f"Each place stands for a model town whose river supplies "
            f"{self.usual_supply_percent:g}% of its demand in a year of usual weather."
        ]
        if self.river_elasticity:
            notes.append("The river is set to follow rain alone, so warming changes nothing.")
        elif keeps_most_years(dataset, [*inputs, "temperature"], inputs):
            inputs.append("temperature")
        else:
            notes.append(
                "The data has too little temperature, so the river follows rain alone. That "
                "leaves out the flow lost to evaporation, about 2 to 5% for each degree of warming."
            )
        if self.demand is None:
            litres = spanned(RICH_DEMAND * by_income(dataset["country"], DEMAND_ELASTICITY))
            notes.append(
                f"Demand follows the country's income ({litres} litres a person a day here)."
            )
        if not is_simulated(dataset):
            notes.append(
                f"A year with under {UNREPORTED_RAIN:.0%} of the usual rain counts as missing."
            )
        return Setup(inputs, "USD/person a year", len(BACKUP_PERCENT), notes=notes)

    def _deficits(self, weather: xr.Dataset) -> Floats:
        """The share of demand that the river leaves unmet, as (station, year)."""
        rain = weather["precipitation"].to_numpy().clip(0)
        normal = usual(rain, weather).clip(1)[:, None]
        if "temperature" in weather:
            lat = np.nan_to_num(weather["lat"].to_numpy(), nan=MIDDLE_LATITUDE)
            thirst = potential_evaporation(months_where_whole(weather, "temperature"), lat)
            usual_runoff = runoff(normal, usual(thirst, weather)[:, None], self.catchment_shape)
            flow = runoff(rain, thirst, self.catchment_shape) / usual_runoff.clip(1e-9)
        else:
            flow = river_flow(rain / normal, self.river_elasticity or USUAL_ELASTICITY)
        return (1 - self.usual_supply_percent / 100 * flow).clip(0)

    def _cost_of_deficit(self, deficit: Floats) -> Floats:
        """Running the backup and going short, in USD/m³ of demand, by option on a new last axis."""
        # The plant stays off while saving one more m³ is cheaper than making it.
        cost_ratio = self.running_cost / (self.shortage_cost * (1 + STEEPNESS))
        tolerated = DEEP_SHORTAGE * cost_ratio ** (1 / STEEPNESS)
        costs = np.zeros((*deficit.shape, len(BACKUP_PERCENT)))
        costs[np.isnan(deficit)] = np.nan
        lacking = deficit[deficit > 0, None]  # most years have enough
        made = (lacking - tolerated).clip(0, BACKUP_PERCENT / 100)
        short = shortage_loss(lacking - made, self.shortage_cost)
        costs[deficit > 0] = self.running_cost * made + short
        return costs

    def _per_person(self, cost_of_deficit: Floats, weather: xr.Dataset) -> Floats:
        fixed = self.ordinary_cost + self.building_cost * BACKUP_PERCENT / 100
        litres = self.demand or RICH_DEMAND * by_income(weather["country"], DEMAND_ELASTICITY)
        return (fixed + cost_of_deficit) * (np.reshape(litres, (-1, 1, 1)) * 365.25 / 1000)

    def _checked(self, losses: xr.DataArray, weather: xr.Dataset) -> Problem:
        rain = weather["precipitation"].to_numpy().clip(0)
        normal = usual(rain, weather)
        desert = (
            f"Under {DRIEST} mm of rain a year, too little for a town to live on local rivers. "
            "Its water comes from far away, from underground or from the sea, and this model "
            "follows none of those"
        )
        driest = np.nanmin(observed_years(rain, weather), axis=1) / normal.clip(1)
        doubt = (
            f"One year has under {DOUBTFUL_YEAR:.0%} of the usual rain and weighs heavily. Check "
            "that it was a drought and not a gap in the record"
        )
        cautions = {"doubtful_year": said_where(driest < DOUBTFUL_YEAR, doubt)}
        if "temperature" not in weather and not self.river_elasticity:
            cautions["rain_alone"] = np.full(len(rain), "Evaporation is left out")
        return Problem(losses, {"desert": said_where(normal < DRIEST, desert)}, cautions=cautions)

    def problem(self, weather: xr.Dataset, setup: Setup) -> Problem:
        losses = self._per_person(self._cost_of_deficit(self._deficits(weather)), weather)
        return self._checked(loss_table(losses, weather, _NAMES), weather)

    def mean_problem(self, weather: xr.Dataset, setup: Setup) -> Problem:
        deficit = self._deficits(weather)
        costs = self._cost_of_deficit(deficit)
        means = self._per_person(climate_means(costs, weather, np.isfinite(deficit)), weather)
        return self._checked(mean_table(means, weather, _NAMES), weather)

    def current_losses(self, means: xr.DataArray, weather: xr.Dataset, setup: Setup) -> Floats:
        return between(means, BACKUP_PERCENT, self.current or 0)

    def failures(self, old_plans: Floats, weather: xr.Dataset, setup: Setup) -> Floats:
        """The share of years in which the river and the backup together fall short."""
        backup = old_plans @ BACKUP_PERCENT if self.current is None else self.current
        deficit = self._deficits(weather)
        short = deficit > np.reshape(backup, (-1, 1)) / 100
        return climate_means(short[..., None], weather, np.isfinite(deficit))[..., 0]

    def exposure(self) -> Exposure:
        return Exposure(
            "people",
            "Every resident is counted as living in such a model town, whose costs for each m³ are "
            "the same everywhere. Farms and factories are left out.",
            "People are estimated from the country's population, and do not grow.",
        )

    def axes(self, options: list[str]) -> dict[str, Floats]:
        return {"Backup supply (% of demand)": BACKUP_PERCENT}

    def advise(self, before: Floats, after: Floats, options: list[str]) -> str:
        old, new = BACKUP_PERCENT[[before.argmax(), after.argmax()]]
        if old == new:
            return ""
        if not new:
            return f"Plan no backup supply, instead of one for {old:g}% of demand"
        return f"Plan a backup supply for {new:g}% of demand, instead of " + (
            f"{old:g}%" if old else "none"
        )
