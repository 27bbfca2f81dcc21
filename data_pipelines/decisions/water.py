"""``water``: how much drought-proof supply a town should build beside its river.

All amounts are shares of a year's demand. The river yields

    usual supply × (rain / usual rain)^elasticity

and the town pays for the backup that it builds, for the backup that it runs, and for the shortage
that remains, which hurts more with every further litre.
"""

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
    observed_years,
    parameter,
    said_where,
    usual,
)
from data_pipelines.weather.dataset import require_variables
from data_pipelines.weather.variables import UNREPORTED_RAIN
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
        "The town is a model, not the real one: its river is sized to the station's usual rain and "
        "follows each year's total. Reservoirs even out the seasons but carry nothing into the "
        "next year. Evaporation, snow, groundwater and growing demand are left out. The choice "
        "rests on the few driest years of each period, so only a large change can be detected."
    )

    usual_supply_percent: float = parameter(
        130.0,
        "River supply in a usual year",
        "What the town can draw in a year with the station's usual rain.",
        unit="% of demand",
        limits=(10, 1000),
        plausible=(110, 170),
        source=ASSUMPTION,
    )
    river_elasticity: float = parameter(
        2.0,
        "How strongly the river follows rain",
        "The percent by which a year's flow falls when its rain falls by one percent.",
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
    demand: float = parameter(
        200.0,
        "Demand",
        "The water that the town uses for each resident. Every cost grows in step with it.",
        unit="litres a day",
        limits=(10, 2000),
        plausible=(120, 350),
        source=ASSUMPTION,
    )

    def setup(self, input_data: InputData) -> Setup:
        require_variables(input_data.dataset, ["precipitation"], self.kind)
        note = (
            "Each station stands for a model town whose river supplies "
            f"{self.usual_supply_percent:g}% of its demand in a year of usual rain. A year with "
            f"under {UNREPORTED_RAIN:.0%} of that rain counts as missing."
        )
        return Setup(["precipitation"], "USD/person a year", len(BACKUP_PERCENT), notes=[note])

    def problem(self, weather: xr.Dataset, setup: Setup) -> Problem:
        rain = weather["precipitation"].to_numpy().clip(0)
        normal = usual(rain, weather)
        flow = river_flow(rain / normal.clip(1)[:, None], self.river_elasticity)
        deficit = (1 - self.usual_supply_percent / 100 * flow).clip(0)[..., None]

        # The plant stays off while saving one more m³ is cheaper than making it.
        cost_ratio = self.running_cost / (self.shortage_cost * (1 + STEEPNESS))
        tolerated = DEEP_SHORTAGE * cost_ratio ** (1 / STEEPNESS)
        backup = BACKUP_PERCENT / 100
        made = (deficit - tolerated).clip(0, backup)
        per_m3 = self.ordinary_cost + self.building_cost * backup + self.running_cost * made
        per_m3 += shortage_loss(deficit - made, self.shortage_cost)

        names = [f"Backup for {p:g}% of demand" if p else "No backup" for p in BACKUP_PERCENT]
        desert = f"Under {DRIEST} mm of rain a year, too little for a town to live on local rivers"
        losses = loss_table(per_m3 * self.demand * 365.25 / 1000, weather, names)
        driest = np.nanmin(observed_years(rain, weather), axis=1) / normal.clip(1)
        doubt = (
            f"One year has under {DOUBTFUL_YEAR:.0%} of the usual rain and weighs heavily. Check "
            "that it was a drought and not a gap in the record"
        )
        cautions = {"doubtful_year": said_where(driest < DOUBTFUL_YEAR, doubt)}
        return Problem(losses, {"desert": said_where(normal < DRIEST, desert)}, cautions=cautions)

    def exposure(self) -> Exposure:
        return Exposure(
            "people",
            "Every resident is counted as living in such a model town.",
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
