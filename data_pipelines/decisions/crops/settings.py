"""The parameters that the two crop decisions share, and the model that they select."""

from typing import Annotated, Any, ClassVar, Literal, Self

import numpy as np
import pandas as pd
import xarray as xr
from pydantic import Field, model_validator

from data_pipelines.crops import calories, season
from data_pipelines.crops.base import CropModel
from data_pipelines.crops.stress.model import StressModel
from data_pipelines.decisions.base import ASSUMPTION, Decision, InputData, Setup, parameter
from data_pipelines.errors import UserError, did_you_mean
from data_pipelines.weather.dataset import is_simulated, variables_of

OWN_SEASON = 0
MAX_MONEY = 1_000_000
_BY_CROP = ("crops", "prices", "costs")


def _needs(model: CropModel) -> list[str]:
    """The arrays that a dataset must have for a model."""
    if not model.season_months:
        return model.features
    return [f"{name}_monthly" for name in (*season.SEASON_VARIABLES, *model.features)]


def usable_models(input_data: InputData) -> dict[str, CropModel]:
    """The models whose weather the dataset has, in order of preference."""
    return {
        key: model
        for key, model in input_data.crop_models.items()
        if all(name in input_data.dataset for name in _needs(model))
    }


def _years_covered(dataset: xr.Dataset, model: CropModel) -> int:
    arrays = [np.atleast_3d(dataset[name].to_numpy()) for name in set(_needs(model))]
    return int(np.isfinite(sum(np.einsum("sym->sy", array) for array in arrays)).sum())


class CropSettings(Decision):
    stake: ClassVar[str] = "the value of the harvest"
    gain: ClassVar[str] = "Value of the harvest"
    limits: ClassVar[str] = (
        "Yields come from a statistical model of national harvests. It explains a small part of "
        "their swings from year to year, and knows nothing of soil, pests, floods or single heat "
        "waves. Carbon dioxide and prices are held fixed. New irrigation, other varieties and "
        "other sowing dates are not modelled."
    )
    version_1: ClassVar[dict[str, Any]] = {"crop_seasons": False}

    crops: tuple[str, ...] = parameter(
        (), "Crops", "The crops to choose among. With none named, all that the model knows."
    )
    value: Literal["money", "calories"] = parameter(
        "money",
        "Value of a harvest",
        "What it sells for, or the food energy in it.",
        choices={"money": "Money", "calories": "Calories"},
        source="Food energy: FAO's food balance sheet handbook, as tabulated for GCAM",
    )
    price_source: Literal["national", "world"] = parameter(
        "national",
        "Prices",
        "What farmers were paid, as the median of ten recent years. Where a country has no price "
        "for a crop, the world's is scaled as that country's other prices are.",
        choices={"national": "Each country's own", "world": "World medians"},
        source="FAOSTAT producer prices",
    )
    prices: dict[str, Annotated[float, Field(gt=0, le=MAX_MONEY)]] = parameter(
        {}, "Your own prices", "A price typed here replaces FAO's everywhere.", unit="USD/t"
    )
    costs: dict[str, Annotated[float, Field(ge=0, le=MAX_MONEY)]] = parameter(
        {},
        "Costs of growing",
        "Seed, fertiliser, labour and the like. A crop without a figure counts as free to grow.",
        unit="USD/ha a year",
    )
    risk_aversion: float = parameter(
        0.0,
        "Aversion to bad years",
        "The extra weight of a harvest that falls below its usual value. At 0 only the average "
        "counts; at 1 a shortfall counts twice, which favours crops that the weather moves less.",
        unit="× the shortfall",
        limits=(0, 10),
        plausible=(0, 2),
        source=ASSUMPTION,
    )
    crop_seasons: bool = parameter(
        True,
        "Heat and water in each crop's season",
        "On monthly data, use the model that gives each crop its own season and each province its "
        "own crops. Otherwise all crops share four months, and the whole country's land.",
    )
    season_start: Literal[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12] = parameter(
        OWN_SEASON,
        "First month of the growing season",
        "By default, each place's own, from its warmth and rain. A month or a length set here "
        "holds for all crops. A season that crosses the new year counts for the year in which it "
        "ends. Needs monthly data.",
        choices={OWN_SEASON: "Each place's own", **season.MONTHS},
    )
    season_months: int = parameter(
        season.SEASON_MONTHS,
        "Length of the growing season",
        f"At {season.SEASON_MONTHS} and with no first month, the model's own seasons are used. The "
        "rain of any other season is scaled to their length. Needs monthly data.",
        unit="months",
        limits=(1, 12),
    )
    model: str | None = parameter(
        None,
        "Crop model",
        "The fitted yields to use. By default, a seasonal model on monthly data, or else the model "
        "fitted on this dataset, or the best bundled one that the dataset has the weather for.",
    )
    min_area_percent: float = parameter(
        5.0,
        "Smallest share of the cropland",
        "A crop is a candidate only where it has this share of the harvested area of the modelled "
        "crops, in the province or else the country. 0 lifts the limit.",
        unit="%",
        limits=(0, 100),
        plausible=(2, 10),
        source=ASSUMPTION,
    )
    within_training_range: bool = parameter(
        True,
        "Only in weather that the model knows",
        "A crop is a candidate only where the place's average weather is like that of countries "
        "that grow it.",
    )
    near_farmland: bool = parameter(
        True,
        "Only near farmland",
        "Leave out places in deserts, tundra and other places with no cropland around them.",
        source="NASA MODIS land cover, 2019",
    )

    @model_validator(mode="after")
    def _check_value(self) -> Self:
        if self.value == "calories" and (self.prices or self.costs):
            raise UserError(
                "Typed prices and costs are money, so they cannot be set against calories. Clear "
                "them, or value the harvest in money."
            )
        return self

    @classmethod
    def offered(cls, name: str, input_data: InputData) -> list[str]:
        models = usable_models(input_data)
        if name in _BY_CROP:
            return sorted({crop for model in models.values() for crop in model.crops})
        return list(models) if name == "model" else []

    def pinned(self, setup: Setup) -> Self:
        assert setup.crop_model
        return self.model_copy(update={"model": setup.crop_model.arrays.attrs["identity"]})

    def choose_model(self, input_data: InputData) -> CropModel:
        """The model that was asked for, or else the first that suits the dataset."""
        models, dataset = input_data.crop_models, input_data.dataset
        if self.model is not None:
            by_identity = {model.arrays.attrs["identity"]: model for model in models.values()}
            if not (model := models.get(self.model) or by_identity.get(self.model)):
                raise UserError(
                    f"There is no crop model '{self.model}'. On hand: {', '.join(models)}."
                )
            return model
        usable = list(usable_models(input_data).values())
        if not usable:
            options = dict.fromkeys(" and ".join(model.features) for model in models.values())
            raise UserError(
                f"{self.kind} needs {', or '.join(options)}. "
                f"The dataset has {', '.join(variables_of(dataset))}."
            )
        if self.crop_seasons:
            usable.sort(key=lambda model: not isinstance(model, StressModel))
        else:
            usable = [model for model in usable if not isinstance(model, StressModel)] or usable
        if self.sets_season:
            usable = [model for model in usable if model.season_months] or usable
        if is_simulated(dataset):  # it lacks no year
            return usable[0]
        years = [_years_covered(dataset, model) for model in usable]
        # An earlier model is preferred unless it would lose many of the years that another keeps.
        return next(m for m, count in zip(usable, years, strict=True) if count >= 0.75 * max(years))

    @property
    def sets_season(self) -> bool:
        return (self.season_start, self.season_months) != (OWN_SEASON, season.SEASON_MONTHS)

    def season_starts(self, dataset: xr.Dataset) -> pd.Series:
        """Each station's first month of a season that all crops share."""
        own = self.season_start == OWN_SEASON
        starts = season.own_starts(dataset, self.season_months) if own else self.season_start
        return pd.Series(starts, dataset["station"].to_numpy())

    def check_crops(self, model: CropModel) -> None:
        """Refuse a named crop that the model lacks."""
        for name in (*self.crops, *self.prices, *self.costs):
            if name not in model.crops:
                hint = did_you_mean(name, model.crops)
                raise UserError(
                    f"The crop model '{model.title}' has no crop '{name}'.{hint} "
                    f"It has {', '.join(sorted(model.crops))}."
                )
        unknown = [name for name in self.crops if name not in calories.ENERGY]
        if unknown and self.value == "calories":
            raise UserError(f"There is no figure for the calories in {unknown[0].lower()}.")
