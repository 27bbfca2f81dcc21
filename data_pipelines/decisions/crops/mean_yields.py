"""Yields from a model of mean weather, with the whole country's crops at every station."""

from copy import copy
from typing import Self

import numpy as np
import pandas as pd
import xarray as xr

from data_pipelines.crops import season
from data_pipelines.crops.mean_model import MeanWeatherModel
from data_pipelines.decisions.base import usual
from data_pipelines.decisions.crops.settings import CropSettings
from data_pipelines.decisions.crops.yields import Grown, Yields, together
from data_pipelines.weather.variables import VARIABLES
from hdiv_core.arrays import Floats, Mask

#: A crop with this share of a country's land is missed when the weather rules it out.
MAIN_CROP_SHARE = 0.05


class MeanYields(Yields):
    model: MeanWeatherModel

    def __init__(self, settings: CropSettings, model: MeanWeatherModel, data: xr.Dataset) -> None:
        self.settings, self.model = settings, model
        self.months = settings.season_months if model.season_months else 12
        #: Each station's first month.
        self.starts = (
            settings.season_starts(data)
            if model.season_months
            else pd.Series(1, data["station"].to_numpy())
        )
        self.notes = [self._season_note()] if model.season_months else []

    def at(self, stations: pd.Index) -> Self:
        part = copy(self)
        part.starts = self.starts[stations]
        return part

    def _season_note(self) -> str:
        counts = self.starts.value_counts()
        months = season.name_season(counts.index[0], self.months)
        if len(counts) > 1:
            months = (
                f"each station's best months for warmth and rain, which are {months} at "
                f"{counts.iloc[0]:,} of the {counts.sum():,} stations"
            )
        return f"The weather shown is that of the growing season: {months}."

    def shared_season(self) -> tuple[pd.Series, int] | None:
        return (self.starts, self.months) if self.model.season_months else None

    def read(self, dataset: xr.Dataset) -> xr.Dataset:
        names = self.model.features
        if not self.model.season_months:
            return dataset[names]
        season.require_months(dataset, names, "A growing season")
        starts = self.starts[dataset["station"].to_numpy()].to_numpy()
        return season.season_weather(dataset, names, starts, self.months)

    def grown(self, weather: xr.Dataset, wanted: Mask) -> Grown:
        model, settings = self.model, self.settings
        values, countries = self._features(weather), weather["country"].to_numpy()
        normal, shares = usual(values, weather), model.area_shares(countries)
        area, named = np.nan_to_num(shares), np.isin(model.crops, settings.crops)
        grown = wanted & (area * 100 >= settings.min_area_percent)
        suited = model.covers(normal) | (not settings.within_training_range)
        candidate = grown & suited

        refusals = self.farmland_refusals(weather)
        refusals |= self.crop_refusals(shares, grown, suited, "in this country")
        rare = (
            f"Under {settings.min_area_percent:g}% of the country's cropland, and so left out: {{}}"
        )
        unsuited = "Left out, as the weather here is outside the model's range: {}"
        outside = "The weather here is outside the model's range for {}, where yields are held flat"
        leaves = "The scenario leaves the model's range for {}, where yields are held flat"
        cautions = {
            "crops_left_out": together(
                self.about(rare, named & ~grown),
                self.about(unsuited, grown & ~suited & (named | (area >= MAIN_CROP_SHARE))),
            ),
            "outside_model": together(
                self.about(outside, candidate & ~model.covers(normal)),
                self.about(leaves, candidate & self._leaves_range(values, weather)),
            ),
        }
        starts = self.starts[weather["station"].to_numpy()].to_numpy()
        facts = {"season_start": starts[:, None], "season_months": np.array(self.months)}
        yields = model.yields(values, normal, countries, candidate)
        return Grown(yields, area * candidate, candidate, facts, refusals, cautions)

    def _features(self, weather: xr.Dataset) -> Floats:
        """(station, year, feature), with totals scaled to the length of the model's season."""
        names, stretch = self.model.features, (self.model.season_months or 12) / self.months
        scales = [stretch if VARIABLES[name].kind == "total" else 1 for name in names]
        return np.stack([weather[name].to_numpy() for name in names], axis=-1) * scales

    def _leaves_range(self, values: Floats, weather: xr.Dataset) -> Mask:
        """(station, crop): whether shifted years are outside the range more often than real ones.

        If they are so half of the time, it makes no difference how often the real ones were.
        """
        known, observed = ~np.isnan(values[..., :1]), weather["observed"].to_numpy()
        if observed.all():
            return np.zeros((len(values), len(self.model.crops)), dtype=bool)
        outside = known & ~self.model.covers(values)
        real, shifted = (
            outside[:, years].sum(axis=1) / known[:, years].sum(axis=1).clip(1)
            for years in (observed, ~observed)
        )
        return (shifted > real) | (shifted >= 0.5)
