"""What the two crop decisions share: which crops are candidates, and what they are worth."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from data_pipelines.crops import calories
from data_pipelines.crops.model import CropModel
from data_pipelines.decisions.base import Checks, Problem, Setup, said_where, usual
from data_pipelines.decisions.crops.settings import CropSettings
from data_pipelines.places import geography
from data_pipelines.weather.variables import VARIABLES
from hdiv_core.arrays import Floats, Mask

#: A crop with this share of a country's land is missed when the weather rules it out.
MAIN_CROP_SHARE = 0.05
#: A crop drives a change when it moves by this part of the largest move.
DRIVING_SHARE = 0.25


@dataclass(frozen=True)
class Harvests:
    """Crops at some stations. Values are per hectare, and NaN for a crop that is no candidate."""

    value: Floats  # (station, year, crop), with the user's prices, costs and aversion to risk
    plain_value: Floats  # (station, crop), in the usual year and without any of those
    area_share: Floats  # (station, crop), of the country's modelled crops; 0 for no candidate
    refusals: Checks
    cautions: Checks
    skilled: Mask  # (station, crop)


@dataclass(frozen=True, kw_only=True)
class CropProblem(Problem):
    skilled: Mask  # (station, crop): whether the model predicts the crop in the station's country

    def at(self, stations: NDArray[Any]) -> "CropProblem":
        return replace(self, **vars(super().at(stations)), skilled=self.skilled[stations])


def _about(sentence: str, crops: Mask, model: CropModel) -> NDArray[np.str_]:
    """For each station of (station, crop), the sentence with its crops named, or "" for none."""
    names = np.char.lower(model.crops)
    sentences = [""] * len(crops)
    for station in np.flatnonzero(crops.any(axis=1)):
        listed = ", ".join(names[crops[station]]).rsplit(", ", 1)
        sentences[station] = sentence.format(" and ".join(listed))
    return np.array(sentences)


def _together(*parts: NDArray[np.str_]) -> NDArray[np.str_]:
    return np.array([". ".join(filter(None, each)) for each in zip(*parts, strict=True)])


def _leaves_range(values: Floats, observed: Mask, model: CropModel) -> Mask:
    """(station, crop): whether a scenario's years are outside the range more often than real ones.

    If they are so half of the time, it makes no difference how often the real ones were.
    """
    known = ~np.isnan(values[..., :1])
    outside = known & ~model.covers(values)
    real, made_up = (
        outside[:, years].sum(axis=1) / known[:, years].sum(axis=1).clip(1)
        for years in (observed, ~observed)
    )
    return (made_up > real) | (made_up >= 0.5)


class CropDecision(CropSettings):
    def harvests(self, weather: xr.Dataset, model: CropModel) -> Harvests:
        values, countries = self._features(weather, model), weather["country"].to_numpy()
        normal = usual(values, weather)
        worth = self._worth(model, countries)
        shares = model.area_shares(countries)
        area = np.nan_to_num(shares)
        named = np.isin(model.crops, self.crops)
        wanted = (named if self.crops else True) & ~np.isnan(worth)
        grown = wanted & (area * 100 >= self.min_area_percent)
        suited = model.covers(normal) | (not self.within_training_range)
        candidate = grown & suited
        # Without the country's main crops, what is left would be recommended by default.
        mostly_unknown = (area * candidate).sum(axis=1) < (area * grown).sum(axis=1) / 2

        lat, lon = weather["lat"].to_numpy(), weather["lon"].to_numpy()
        none_grown = grown.sum(axis=1) == 0
        which = "chosen" if self.crops else "modelled"
        unplaced, remote = np.isnan(lat), ~geography.near_farmland(lat, lon)
        no_crop = f"No {which} crop is grown widely enough in this country"
        no_crops = np.where(np.isnan(shares[:, 0]), "No crop statistics for this country", no_crop)
        refusals = {
            "no_position": said_where(
                unplaced & self.near_farmland, "No position, so farmland cannot be checked"
            ),
            "no_farmland": said_where(remote & self.near_farmland, "No farmland nearby"),
            "no_crops": np.where(none_grown, no_crops, ""),
            "outside_model": said_where(
                ~candidate.any(axis=1) | mostly_unknown, "Weather outside the crop model's range"
            ),
        }
        doubts = {
            f"Under {self.min_area_percent:g}% of the country's cropland, and so left out: {{}}": (
                named & ~grown
            ),
            "Left out, as the weather here is outside the model's range: {}": (
                grown & ~suited & (named | (area >= MAIN_CROP_SHARE))
            ),
            "The weather here is outside the model's range for {}, where yields are held flat": (
                candidate & ~model.covers(normal)
            ),
            "The scenario leaves the model's range for {}, where yields are held flat": (
                candidate & _leaves_range(values, weather["observed"].to_numpy(), model)
            ),
        }
        said = [_about(text, where, model) for text, where in doubts.items()]
        cautions = {"crops_left_out": _together(*said[:2]), "outside_model": _together(*said[2:])}

        yields = model.yields(values, normal, countries, candidate)
        return Harvests(
            self._net_value(yields, worth, weather, model),
            usual(yields, weather) * worth,
            area * candidate,
            refusals,
            cautions,
            model.has_skill_in(countries),
        )

    def _features(self, weather: xr.Dataset, model: CropModel) -> Floats:
        """(station, year, feature), with totals scaled to the length of the model's season."""
        stretch = model.season_months / self.season_months if model.season_months else 1
        scales = [stretch if VARIABLES[name].kind == "total" else 1 for name in model.features]
        return np.stack([weather[name].to_numpy() for name in model.features], axis=-1) * scales

    def _worth(self, model: CropModel, countries: NDArray[np.str_]) -> Floats:
        """The published value of a tonne, as (station, crop). NaN for a crop that is no food."""
        if self.value == "calories":
            everywhere = np.array([calories.ENERGY.get(crop, np.nan) for crop in model.crops])
        elif self.price_source == "world":
            everywhere = model.arrays["world_price"].to_numpy()
        else:
            return model.prices(countries)
        return np.tile(everywhere, (len(countries), 1))

    def _net_value(
        self, yields: Floats, worth: Floats, weather: xr.Dataset, model: CropModel
    ) -> Floats:
        typed = np.array([self.prices.get(crop, np.nan) for crop in model.crops])
        costs = np.array([self.costs.get(crop, 0) for crop in model.crops])
        value = yields * np.where(np.isnan(typed), worth, typed)[:, None] - costs
        shortfall = (usual(value, weather)[:, None] - value).clip(0)
        return value - self.risk_aversion * shortfall

    def cautions(self, before: Floats, after: Floats, problem: Problem, setup: Setup) -> Checks:
        assert setup.crop_model
        assert isinstance(problem, CropProblem)
        moved = np.abs(after - before)
        drives = (moved >= DRIVING_SHARE * moved.max(axis=1, keepdims=True)) & (moved > 1e-9)
        sentence = "The crop model has no skill for {} in this country"
        return {"no_skill": _about(sentence, drives & ~problem.skilled, setup.crop_model)}
