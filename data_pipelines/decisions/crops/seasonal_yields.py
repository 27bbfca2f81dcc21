"""Yields from the seasonal model, with the crops and the irrigation of each station's province."""

from copy import copy
from typing import Self

import numpy as np
import pandas as pd
import xarray as xr

from data_pipelines.crops import provinces, season
from data_pipelines.crops.stress import features
from data_pipelines.crops.stress.model import TEMPERATURE, Fields, StressModel
from data_pipelines.crops.stress.seasons import Season, crop_season
from data_pipelines.crops.stress.traits import traits_of
from data_pipelines.decisions.base import known_mean, said_where
from data_pipelines.decisions.crops.settings import CropSettings
from data_pipelines.decisions.crops.yields import Grown, Yields, together
from data_pipelines.places import geography
from data_pipelines.places.catalogue import station_codes
from data_pipelines.weather.dataset import is_simulated, station_table
from hdiv_core.arrays import Integers, Mask

#: A crop counts towards a place's harvest from this share of its area.
MIN_SHARE = 0.01
#: A season is extrapolated when it is this much warmer (°C) than nearly all that were fitted.
BEYOND_FIT = 1.0


class SeasonalYields(Yields):
    model: StressModel

    def __init__(self, settings: CropSettings, model: StressModel, data: xr.Dataset) -> None:
        self.settings, self.model, self.stations = settings, model, data.indexes["station"]
        self.whole_provinces = is_simulated(data)
        table = station_table(data)
        self.country = table["country"].to_numpy(str)
        centres = geography.country_centres()["lat"]
        self.lat = table["lat"].fillna(table["country"].map(centres)).fillna(0).to_numpy()
        crops, national = model.crops, model.areas(self.country)
        if self.whole_provinces:
            self.land = provinces.land_use(crops, national, table.index.to_numpy())
        else:
            codes = station_codes(table, "province")
            self.land = provinces.land_around(crops, national, codes, self.country)
        self.normals = season.monthly_normals(data)
        self.starts = settings.season_starts(data) if settings.sets_season else None
        self.notes = [
            "Each place has its province's crops, at the country's yields and its prices of "
            f"{model.arrays.attrs['price_years']}. The weather shown is that of whole years, and "
            "each crop reads its own season."
        ]
        if settings.sets_season:
            self.notes.append(
                "All crops are given the same season, which the model was not fitted on."
            )

    def at(self, stations: pd.Index) -> Self:
        part, rows = copy(self), self.stations.get_indexer(stations)
        part.stations, part.country, part.lat = stations, self.country[rows], self.lat[rows]
        part.land = provinces.LandUse(*(values[rows] for values in vars(self.land).values()))
        part.normals = self.normals[0][rows], self.normals[1][rows]
        part.starts = None if self.starts is None else self.starts.iloc[rows]
        return part

    def _fields(self, crop: int, rows: Integers) -> Fields:
        warmth, rain = (normal[rows] for normal in self.normals)
        irrigated = self.land.irrigated[rows, crop]
        if self.starts is None:
            growing = crop_season(traits_of(self.model.crops[crop]).habit, warmth, rain, irrigated)
        else:
            growing = Season.of_months(self.starts.to_numpy()[rows], self.settings.season_months)
        return Fields(self.country[rows], self.lat[rows], warmth, rain, growing, irrigated)

    def _counted(self, rows: Integers) -> Mask:
        """(station, crop)."""
        least = min(MIN_SHARE, self.settings.min_area_percent / 100)
        named = np.isin(self.model.crops, self.settings.crops) | (not self.settings.crops)
        return named & (np.nan_to_num(self.land.shares[rows]) >= least)

    def shared_season(self) -> tuple[pd.Series, int] | None:
        return None if self.starts is None else (self.starts, self.settings.season_months)

    def hectares(self, provinces: pd.Index) -> pd.Series:
        rows = self.stations.get_indexer(provinces)
        return pd.Series((self.land.hectares[rows] * self._counted(rows)).sum(axis=1), provinces)

    def read(self, dataset: xr.Dataset) -> xr.Dataset:
        """Yearly values, and months from the January of the year before."""
        names = season.SEASON_VARIABLES
        season.require_months(dataset, names, "A growing season")
        rows, years = self.stations.get_indexer(dataset["station"]), dataset["year"].to_numpy()
        rows, place = np.unique(rows, return_inverse=True)  # members repeat their station
        needed, counted = np.zeros((len(rows), 24), bool), self._counted(rows)
        for crop in np.flatnonzero(counted.any(axis=0)).tolist():
            at = np.flatnonzero(counted[:, crop])
            needed[at[:, None], features.months_read(self._fields(crop, rows[at]).season)[1]] = True
        weather, whole = dataset[list(names)], np.ones((len(place), len(years)), bool)
        for name in (f"{name}_monthly" for name in names):
            months = features.with_year_before(dataset[name].to_numpy())
            months[:, 1:, :12][:, np.diff(years) != 1] = np.nan
            whole &= ~(np.isnan(months) & needed[place, None]).any(axis=2)
            weather[name] = ("station", "year", "month"), months
        usable = {name: weather[name].where(whole) for name in names}
        return weather.assign(usable).assign_coords(month=np.arange(-11, 13))

    def grown(self, weather: xr.Dataset, wanted: Mask) -> Grown:
        model, settings = self.model, self.settings
        rows, observed = self.stations.get_indexer(weather["station"]), weather["observed"].values
        months = [weather[f"{name}_monthly"].to_numpy() for name in season.SEASON_VARIABLES]
        shares, counted = self.land.shares[rows], self._counted(rows) & wanted
        level = model.recent_yields(self.country[rows])
        yields = np.full((len(model.crops), *months[0].shape[:2]), np.nan)
        usual_warmth, new_warmth, start, length = np.full((4, *counted.shape), np.nan)
        second = weather["climate"].to_numpy() > 0
        for crop in np.flatnonzero(counted.any(axis=0)).tolist():
            at, name = np.flatnonzero(counted[:, crop]), model.crops[crop]
            fields = self._fields(crop, rows[at])
            terms = fields.terms(name, months[0][at], months[1][at])
            start[at, crop], length[at, crop] = fields.season.start(), fields.season.length
            relative = np.exp(model.response(name, fields, terms))
            # The observed years yield what the country has lately.
            yields[crop, at] = (
                relative * (level[at, crop] / known_mean(relative[:, observed]))[:, None]
            )
            usual_warmth[at, crop] = known_mean(terms[:, observed, TEMPERATURE])
            new_warmth[at, crop] = known_mean(terms[:, second, TEMPERATURE])

        # A station can stand on a mountain, far above its province's fields.
        too_cold = usual_warmth < model.arrays["coldest"].to_numpy() - BEYOND_FIT
        too_cold &= settings.within_training_range and not self.whole_provinces
        widely = counted & (np.nan_to_num(shares) * 100 >= settings.min_area_percent)
        counted &= ~too_cold
        share = np.nan_to_num(shares) * counted
        beyond = counted & (new_warmth > model.arrays["warmest"].to_numpy() + BEYOND_FIT)

        refusals = {} if self.whole_provinces else self.farmland_refusals(weather)
        bare = self.land.is_bare[rows] & self.whole_provinces
        few = f"Under {provinces.MIN_HECTARES} ha of the modelled crops"
        refusals["no_cropland"] = said_where(bare, few)
        refusals |= self.crop_refusals(shares, widely, ~too_cold, "here")
        rare = (
            f"Under {settings.min_area_percent:g}% of the cropland here, and so no candidate: {{}}"
        )
        worth = share * level * model.prices(self.country[rows])
        weak = (worth * ~model.has_skill_in(self.country[rows])).sum(axis=1) > worth.sum(axis=1) / 2
        cautions = {
            "little_skill": said_where(
                weak, "Most of this harvest is of crops that the model predicts poorly"
            ),
            "crops_left_out": together(
                self.about(rare, np.isin(model.crops, settings.crops) & ~widely),
                self.about("Left out, as the season is too cold here: {}", widely & too_cold),
            ),
            "extrapolated": self.about(
                "The season is hotter than any that the model was fitted on for {}", beyond & widely
            ),
        }
        facts = {
            "season_start": start,
            "season_months": length,
            "irrigated": self.land.irrigated[rows],
            "mapped": self.land.mapped[rows],
            "area_ha": self.land.hectares[rows] if self.whole_provinces else np.array(np.nan),
            "coverage": model.coverage(self.country[rows])[:, None],
        }
        yields[~counted.T] = np.nan
        return Grown(np.moveaxis(yields, 0, -1), share, widely & counted, facts, refusals, cautions)
