"""FAO's national yields, areas and prices, as a crop model is fitted on them and stores them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import xarray as xr

from data_pipelines import faostat
from data_pipelines.crops.base import CHECKS
from data_pipelines.crops.country_weather import MIN_YEARS
from data_pipelines.crops.model import MEAN_WEATHER, bundled_models
from data_pipelines.errors import UserError
from data_pipelines.files import storage
from data_pipelines.sources import Source, encode_sources
from data_pipelines.weather.dataset import content_digest

MIN_COUNTRIES = 10
#: Yields of smaller areas are mostly rounding, irrigated plots or greenhouses.
MIN_AREA_HA = 1000
#: Years back from the last that are fitted.
FITTED_YEARS = 40
#: Years back from the last for shares of land, and for the level of yields and prices.
SHARE_YEARS, RECENT_YEARS = 20, 10
#: Years behind a country's recent yield or price. Fewer would be one year's luck, or its error.
MIN_RECENT_YEARS = 3
#: A national price this many times above or below the world's is taken for an error.
PRICE_RATIO = 12
#: FAO's codes of cane and beet, and the ratio beyond which their price is that of the sugar.
SUGAR_CROPS, SUGAR_RATIO = (156, 157), 3


@dataclass(frozen=True)
class Harvests:
    """The field crops that have a price, and enough countries with both yields and weather."""

    rows: pd.DataFrame  # what can be fitted: FAO's columns, ``log_yield`` and the weather's
    grown: pd.DataFrame  # every harvest of those crops
    prices: pd.DataFrame  # by country and crop code
    price_years: str

    @classmethod
    def beside(
        cls, weather: pd.DataFrame, production: pd.DataFrame, prices: pd.DataFrame | None, what: str
    ) -> "Harvests":
        """``weather`` has ``country`` and ``year``. Without prices, the bundled ones are used."""
        price_table, price_years = _price_table(prices)
        field_crops = [code for code, crop in faostat.CROPS.items() if crop.field_crop]
        grown = production[
            production["crop_code"].isin(field_crops) & (production["yield_t_ha"] > 0)
        ]
        grown = grown.assign(log_yield=np.log(grown["yield_t_ha"]))
        rows = _last_years(grown[grown["area_ha"] >= MIN_AREA_HA].merge(weather), FITTED_YEARS)
        rows = rows[rows.groupby(["crop_code", "country"])["year"].transform("size") >= MIN_YEARS]
        countries = rows.groupby("crop_code")["country"].nunique()
        codes = [
            code for code in countries.index[countries >= MIN_COUNTRIES] if code in price_table
        ]
        if not codes:
            raise UserError(
                f"A crop model needs a crop with a price and with {MIN_YEARS} years of yields and "
                f"weather in each of {MIN_COUNTRIES} countries. With {what}, the best "
                f"covered crop has that in {max(countries, default=0)}. Use a worldwide dataset."
            )
        rows, grown = (table[table["crop_code"].isin(codes)] for table in (rows, grown))
        return cls(rows, grown, price_table[codes], price_years)

    @property
    def crops(self) -> dict[int, str]:
        """Names by code."""
        return {code: faostat.CROPS[code].name for code in self.prices.columns}

    def without_sugar_prices(self) -> "Harvests":
        """Drop cane and beet prices so high that they must be those of sugar."""
        dear = self.prices > SUGAR_RATIO * self.prices.median()
        return replace(self, prices=self.prices.mask(dear & dear.columns.isin(SUGAR_CROPS)))

    def shares(self) -> pd.DataFrame:
        """Long-run shares of the harvested area, by country and crop code."""
        recent = _last_years(self.grown, SHARE_YEARS)
        areas = recent.pivot_table("area_ha", "country", "crop_code", "sum")
        return areas.div(areas.sum(axis=1), axis=0).reindex(columns=list(self.crops)).fillna(0)

    def areas(self) -> pd.DataFrame:
        """Mean hectares in the recent years that a country reports, by country and crop code."""
        recent = _last_years(self.grown, RECENT_YEARS)
        areas = recent.pivot_table("area_ha", "country", "crop_code", "sum").fillna(0)
        return areas.div(recent.groupby("country")["year"].nunique(), axis=0)

    def stored(
        self,
        fits: Sequence[xr.Dataset],
        common: xr.Dataset,
        meanings: dict[str, str],
        title: str,
        sources: Sequence[Source],
    ) -> xr.Dataset:
        """A model's arrays, from a fit for each crop and what is ``common`` to all crops."""
        shares, codes = self.shares(), list(self.crops)
        arrays = xr.concat([fit.reindex(country=shares.index.to_list()) for fit in fits], "crop")
        arrays = arrays.assign_coords(crop=list(self.crops.values())).merge(common)
        national = {
            "area_share": shares,
            "recent_yield": np.exp(_recent(self.grown, "log_yield", "mean")),
            "price": self.prices,
            "area_ha": self.areas(),
        }
        for name in sorted(national.keys() & meanings):
            table = national[name].reindex(shares.index).reindex(columns=codes)
            arrays[name] = ("country", "crop"), table
        arrays["world_price"] = "crop", self.prices.median()
        arrays["crop_code"] = "crop", codes
        for name, meaning in (meanings | CHECKS).items():
            arrays[name].attrs = {"long_name": meaning}
        arrays.attrs = {
            **storage.stamp("crop model"),
            "title": title,
            "sources": encode_sources([*sources, faostat.SOURCE]),
            "identity": content_digest(arrays.drop_vars(CHECKS)),  # they change no prediction
            "years": _span(self.rows),
            "price_years": self.price_years,
        }
        return arrays


def _last_years(table: pd.DataFrame, count: int) -> pd.DataFrame:
    return table[table["year"] > table["year"].max() - count]


def _span(table: pd.DataFrame) -> str:
    return f"{table['year'].min()}-{table['year'].max()}"


def _recent(table: pd.DataFrame, column: str, summary: str) -> pd.DataFrame:
    """A summary of the last years, by country and crop code."""
    groups = _last_years(table, RECENT_YEARS).groupby(["country", "crop_code"])[column]
    return groups.agg(summary)[groups.count() >= MIN_RECENT_YEARS].unstack()


def _price_table(prices: pd.DataFrame | None) -> tuple[pd.DataFrame, str]:
    """Median recent prices by country and crop code, and the years that they are of."""
    if prices is None:
        arrays = bundled_models()[MEAN_WEATHER[0]].arrays
        table = arrays["price"].to_pandas().set_axis(arrays["crop_code"].values, axis=1)
        return table, arrays.attrs["price_years"]
    recent = _last_years(prices[prices["price_usd_t"] > 0], RECENT_YEARS)
    table = _recent(recent, "price_usd_t", "median")
    if table.empty:
        raise UserError(
            f"No crop has a price in {MIN_RECENT_YEARS} of the file's last {RECENT_YEARS} years. "
            "Give more years, or leave the file out to use the bundled prices."
        )
    ratio = table / table.median()
    return table.where((ratio < PRICE_RATIO) & (ratio > 1 / PRICE_RATIO)), _span(recent)
