"""What the two crop decisions share: the crops at a station, and what they are worth."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd
import xarray as xr
from numpy.typing import NDArray

from data_pipelines.crops import calories, season
from data_pipelines.crops.base import CropModel
from data_pipelines.crops.mean_model import MeanWeatherModel
from data_pipelines.crops.stress.model import StressModel
from data_pipelines.decisions.base import (
    InputData,
    Problem,
    Setup,
    climate_means,
    known_years,
    usual,
)
from data_pipelines.decisions.crops.mean_yields import MeanYields
from data_pipelines.decisions.crops.seasonal_yields import SeasonalYields
from data_pipelines.decisions.crops.settings import CropSettings
from data_pipelines.decisions.crops.yields import Grown, Yields
from data_pipelines.errors import UserError
from data_pipelines.weather.dataset import require_variables, sources_of
from hdiv_core.arrays import Floats, Mask

#: A crop drives a change when it moves by this part of the largest move.
DRIVING_SHARE = 0.25
#: What a model of mean weather cannot say.
_UNKNOWN = {"irrigated": np.nan, "mapped": False, "area_ha": np.nan, "coverage": np.nan}


@dataclass(frozen=True, kw_only=True)
class CropSetup(Setup):
    yields: Yields

    def at(self, stations: pd.Index) -> Self:
        return replace(self, yields=self.yields.at(stations))


@dataclass(frozen=True)
class Harvests:
    """Crops at some stations. Values are per hectare, and NaN for a crop that does not count."""

    grown: Grown
    value: Floats  # (station, year, crop), with the user's prices, costs and aversion to risk
    plain_value: Floats  # (station, crop), in the usual year and without any of those
    facts: dict[str, NDArray]  # ``results.harvests.FACTS`` as (station, crop), and ``change``


@dataclass(frozen=True, kw_only=True)
class CropProblem(Problem):
    facts: dict[str, NDArray]  # those of ``Harvests``

    def at(self, stations: NDArray[Any]) -> "CropProblem":
        facts = {name: values[stations] for name, values in self.facts.items()}
        return replace(self, **vars(super().at(stations)), facts=facts)


def driving(before: Floats, after: Floats) -> Mask:
    """(station, crop): the crops that a change of plans rests on."""
    moved = np.abs(after - before)
    return (moved >= DRIVING_SHARE * moved.max(axis=1, keepdims=True)) & (moved > 1e-9)


class CropDecision(CropSettings):
    def setup(self, input_data: InputData) -> Setup:
        model, dataset = self.choose_model(input_data), input_data.dataset
        user = f"The crop model '{model.title}'"
        require_variables(dataset, model.features, user)
        if model.season_months:
            season.require_months(dataset, [*season.SEASON_VARIABLES, *model.features], user)
        elif self.sets_season:
            season.require_months(dataset, season.SEASON_VARIABLES, "A growing season")
            raise UserError(f"{user} reads whole years, so it cannot use a growing season.")
        self.check_crops(model)
        yields: Yields
        if isinstance(model, StressModel):
            yields = SeasonalYields(self, model, dataset)
        else:
            assert isinstance(model, MeanWeatherModel)
            yields = MeanYields(self, model, dataset)
        notes = [f"Yields come from the model '{model.title}'.", *yields.notes]
        unit, sources = "USD/ha a year", sources_of(model.arrays)
        if self.value == "calories":
            unit, sources = "million kcal/ha a year", [*sources, calories.SOURCE]
        if self.risk_aversion:
            notes.append("Values include the extra weight on bad years, so they are not outlays.")
        width = len(model.crops)
        months = self.season_months if model.season_months and isinstance(yields, MeanYields) else 0
        return CropSetup(
            model.features, unit, width, model, sources, notes, season_months=months, yields=yields
        )

    def inputs(self, dataset: xr.Dataset, setup: Setup) -> xr.Dataset:
        assert isinstance(setup, CropSetup)
        return setup.yields.read(dataset)

    def harvests(self, weather: xr.Dataset, setup: Setup) -> Harvests:
        assert isinstance(setup, CropSetup)
        model, countries = setup.yields.model, weather["country"].to_numpy()
        worth = self._worth(model, countries)
        named = np.isin(model.crops, self.crops) | (not self.crops)
        grown = setup.yields.grown(weather, named & ~np.isnan(worth))
        typed = np.array([self.prices.get(crop, np.nan) for crop in model.crops])
        price = np.where(np.isnan(typed), worth, typed)
        value = grown.yields * price[:, None] - [self.costs.get(crop, 0) for crop in model.crops]
        if self.risk_aversion:
            value -= self.risk_aversion * (usual(value, weather)[:, None] - value).clip(0)

        known = known_years(weather, setup)
        means = climate_means(grown.yields, weather, known)  # (station, climate, crop)
        found = _UNKNOWN | grown.facts
        found |= {
            "share": grown.share / grown.share.sum(axis=1, keepdims=True).clip(1e-12),
            "candidate": grown.candidate,
            "skilled": model.has_skill_in(countries),
            "yield_t_ha": means[:, 0],
            "value": means[:, 0] * price,
        }
        facts = {name: np.broadcast_to(each, grown.share.shape) for name, each in found.items()}
        with np.errstate(invalid="ignore", divide="ignore"):  # at a station without years
            facts["change"] = (means[:, 1:] / means[:, :1] - 1).swapaxes(1, 2)
        return Harvests(grown, value, usual(grown.yields, weather) * worth, facts)

    def _worth(self, model: CropModel, countries: NDArray[np.str_]) -> Floats:
        """The published value of a tonne, as (station, crop). NaN for a crop that is no food."""
        if self.value == "calories":
            everywhere = np.array([calories.ENERGY.get(crop, np.nan) for crop in model.crops])
        elif self.price_source == "world":
            everywhere = model.arrays["world_price"].to_numpy()
        else:
            return model.prices(countries)
        return np.tile(everywhere, (len(countries), 1))

    def harvest_rows(self, problem: Problem) -> xr.Dataset:
        assert isinstance(problem, CropProblem)
        station, crop = np.nonzero(problem.facts["share"] > 0)
        rows = {name: values[station, crop] for name, values in problem.facts.items()}
        names = {
            "station": problem.losses["station"].to_numpy().astype(str)[station],
            "crop": problem.losses["action"].to_numpy().astype(str)[crop],
        }
        dims = ("row", "member")
        return xr.Dataset({name: (dims[: a.ndim], a) for name, a in (names | rows).items()})

    def doubts(self, crops: Mask, problem: Problem, setup: Setup) -> tuple[NDArray, NDArray]:
        """Sentences on which of (station, crop) lack skill, and which have no map."""
        assert isinstance(problem, CropProblem)
        assert isinstance(setup, CropSetup)
        about, by_province = setup.yields.about, isinstance(setup.yields, SeasonalYields)
        skill = "little" if by_province else "no"
        unskilled = f"The crop model has {skill} skill for {{}} in this country"
        unmapped = "No map shows whether this province grows {}"
        return (
            about(unskilled, crops & ~problem.facts["skilled"]),
            about(unmapped, crops & ~problem.facts["mapped"] & by_province),
        )
