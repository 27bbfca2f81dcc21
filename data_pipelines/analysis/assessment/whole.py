"""Every sector of a place under one projection: what a place's page and its brief both show."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from data_pipelines.analysis.assessment.area import Area, OwnStations, own_stations
from data_pipelines.analysis.assessment.sectors import Sector
from data_pipelines.analysis.outlook.decades import DECADES, costs_by_decade
from data_pipelines.analysis.outlook.weather import DRAWN, WeatherOutlook, weather_outlook
from data_pipelines.analysis.preparation import prepare
from data_pipelines.analysis.stations import analyse_prepared
from data_pipelines.analysis.waiting import present_value
from data_pipelines.climate.projection import Projection
from data_pipelines.climate.world import world_dataset
from data_pipelines.crops.model import SEASONAL, seasonal_model
from data_pipelines.decisions.base import InputData
from data_pipelines.places.exposure import country_figures
from data_pipelines.progress import Progress
from data_pipelines.results.grades import is_sound
from data_pipelines.spec.spec import Spec, make_spec

#: The decision that speaks for each sector.
SECTORS = {
    "crop-shares": "Harvests",
    "water": "Water supply",
    "cooling": "Heat in offices",
    "drainage": "Drainage",
    "energy-capacity": "Wind and solar power",
}
MOST_ACTIONS = 3
WAIT = 10  # years


@dataclass(frozen=True)
class Assessment:
    area: Area
    projection: Projection
    sectors: list[Sector]  # those with a ranked total first, the costliest at the top
    weather: dict[str, WeatherOutlook]  # "temperature" and "precipitation"
    stations: OwnStations | None  # the user's, if there are any here
    #: By kind of decision, the present value in USD of putting its action off for ``WAIT`` years.
    waiting: dict[str, float]

    @property
    def spec(self) -> Spec:
        """Any of the sectors' specs, for the periods."""
        return self.sectors[0].result.spec

    @property
    def ranked(self) -> list[Sector]:
        return [sector for sector in self.sectors if sector.is_ranked]

    @property
    def actions(self) -> list[Sector]:
        """The sectors with sound advice: the largest gain first, and then those without money."""
        advised = [sector for sector in self.sectors if sector.action]
        gains = pd.Series(
            [s.action.figures["regret_total"] for s in advised if s.action], dtype=float
        )
        return [advised[i] for i in gains.sort_values(ascending=False).index[:MOST_ACTIONS]]

    @property
    def gdp(self) -> float:
        """In USD a year. It is NaN for anything but a whole country."""
        return float(country_figures()["gdp_usd"].get(self.area.region.code, float("nan")))

    def by_province(self) -> pd.DataFrame:
        """``name``, ``people``, each sector's damage in USD a year, and ``total``; costliest first.

        A damage that is unknown, or graded low, is NaN and counts for nothing in the total. So a
        column need not add up to its sector's figure.
        """
        table = self.sectors[0].result.table[["name"]].assign(people=self.area.people)
        for sector in self.sectors:
            rows = sector.provinces
            if len(rows) and (sound := rows["damage_total"][is_sound(rows)]).notna().any():
                table[sector.kind] = sound
        table["total"] = table.drop(columns=["name", "people"]).sum(axis=1, min_count=1)
        return table.sort_values(["total", "people"], ascending=False)


def sector_spec(kind: str, area: Area, projection: Projection) -> Spec:
    ahead = projection.model_dump(exclude_none=True)
    return make_spec({"decision": {"kind": kind}, "projection": ahead, "region": area.spec_region})


def world_within(area: Area) -> InputData:
    """The place's simulated years, and only the crop model that they use."""
    return InputData(world_dataset(area.shares.index.tolist()), {SEASONAL: seasonal_model()})


def assess(
    area: Area,
    projection: Projection,
    datasets: Iterable[InputData] = (),
    progress: Progress | None = None,
) -> Assessment:
    """Run every sector on the world model.

    The climate is drawn from the user's stations if one of ``datasets`` covers the place. The
    sectors never are, since totals need to know what lies in each province.
    """
    world, sectors = world_within(area), []
    for done, (kind, name) in enumerate(SECTORS.items()):
        if progress:
            progress(done, len(SECTORS), name)
        prepared = prepare(world, sector_spec(kind, area, projection), area.shares.index.tolist())
        sectors.append(Sector(analyse_prepared(prepared), area))
    sectors.sort(
        key=lambda s: (-s.figures["damage_total"] if s.is_ranked else float("inf"), not s.is_sound)
    )

    stations, weather = own_stations(area, datasets), {}
    spec = sector_spec("water", area, projection)
    for name in DRAWN:
        outlook = None
        if stations and stations.cover_it:
            outlook = weather_outlook(stations.input_data, spec, stations.weights, name)
        if outlook := outlook or weather_outlook(world, spec, area.weights, name):
            weather[name] = outlook
    priced = (s for s in sectors if s.action and pd.notna(s.action.figures["regret_total"]))
    waiting = {sector.kind: _waiting(sector, world) for sector in priced}
    return Assessment(area, projection, sectors, weather, stations, waiting)


def _waiting(sector: Sector, world: InputData) -> float:
    """The cost of waiting, over the provinces of the sector's action."""
    assert sector.action
    spec, provinces = sector.result.spec, sector.action.provinces.index.tolist()
    near = [first for first in DECADES if -15 < first - spec.waiting_from < WAIT + 5]
    costs = costs_by_decade(world, spec, provinces, firsts=near or DECADES[-1:])["regret"]
    each = present_value(costs, WAIT, spec.waiting_from, spec.discount_percent)
    return float(np.nansum(each * sector.amounts[costs["station"].to_numpy()]))
