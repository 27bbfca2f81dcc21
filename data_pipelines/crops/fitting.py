"""Fit a crop model from weather and FAO's national yields, areas and prices."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import xarray as xr

from data_pipelines import faostat
from data_pipelines.crops.country_weather import MAX_DISTANCE_KM, MIN_YEARS, country_weather
from data_pipelines.crops.model import ARRAYS, CHECKS, CropModel, bundled_models, feature_scale
from data_pipelines.crops.regression import Recipe, fit_response
from data_pipelines.crops.season import (
    SEASON_MONTHS,
    SEASON_VARIABLES,
    own_starts,
    require_months,
    season_weather,
)
from data_pipelines.errors import UserError
from data_pipelines.files import storage
from data_pipelines.progress import Progress
from data_pipelines.sources import Source, encode_sources
from data_pipelines.weather.dataset import content_digest, require_variables, sources_of
from hdiv_core.arrays import Floats

#: The paper's variables, but for its fourth: a count of days with rain, of which there are two.
PAPER_FEATURES = ("temperature", "humidity", "wind_speed")
RAIN_COUNTS = ("rainy_days", "wet_days")
MIN_COUNTRIES = 10
#: Yields of smaller areas are mostly rounding, irrigated plots or greenhouses.
MIN_AREA_HA = 1000
#: Years back from the last: a straight trend fits technology for about this long.
FITTED_YEARS = 40
#: Years back from the last for shares of land, and for the level of yields and prices.
SHARE_YEARS, RECENT_YEARS = 20, 10
#: Years behind a country's recent yield or price. Fewer would be one year's luck, or its error.
MIN_RECENT_YEARS = 3
#: A country counts towards a crop's training range when the crop has this share of its fields.
#: Otherwise Russia's mean temperature would count as rice weather.
RANGE_SHARE = 0.01
RANGE_TAIL = 0.005
#: A national price this many times above or below the world's is taken for an error.
PRICE_RATIO = 12

_DIMENSIONS = {
    **dict.fromkeys(("centre", "spread", "reach", "low", "high"), ("feature",)),
    "landmark_position": ("landmark", "feature"),
    "coefficient": ("landmark",),
    "national_slope": ("country", "feature"),
    "national_skill": ("country",),
}


def default_features(weather: xr.Dataset) -> list[str]:
    """The paper's four variables, or else temperature and the best covered measure of rain."""
    counts = [name for name in RAIN_COUNTS if name in weather]
    if counts and all(name in weather for name in PAPER_FEATURES):
        return [*PAPER_FEATURES, counts[0]]
    rain = [name for name in ("precipitation", *RAIN_COUNTS) if name in weather]
    if "temperature" not in weather or not rain:
        return ["temperature"]
    warm = weather["temperature"].notnull()
    return ["temperature", max(rain, key=lambda name: int(weather[name].where(warm).count()))]


def in_season(weather: xr.Dataset, features: Sequence[str]) -> xr.Dataset:
    """The dataset with each station's own growing season in place of the calendar year."""
    needed = list(dict.fromkeys([*SEASON_VARIABLES, *features]))
    require_months(weather, needed, "A model of the growing season")
    starts = own_starts(weather, SEASON_MONTHS)
    return weather.assign(season_weather(weather, features, starts, SEASON_MONTHS).data_vars)


def fit_crop_model(
    weather: xr.Dataset,
    production: pd.DataFrame,
    prices: pd.DataFrame | None = None,
    *,
    features: Sequence[str] | None = None,
    seasonal: bool = False,
    method: str = "auto",
    max_distance_km: float = MAX_DISTANCE_KM,
    progress: Progress | None = None,
) -> CropModel:
    """Fit every field crop that enough countries of a dataset grow."""
    usual = SEASON_VARIABLES if seasonal else default_features(weather)
    names = list(dict.fromkeys(features or usual))
    require_variables(weather, names, "The crop model")
    if seasonal:
        weather = in_season(weather, names)
    return fit_countries(
        country_weather(weather, names, method=method, max_distance_km=max_distance_km),
        production,
        prices,
        f"Fitted on {weather.attrs['title']}",
        sources_of(weather),
        seasonal=seasonal,
        progress=progress,
    )


def fit_countries(
    weather: pd.DataFrame,
    production: pd.DataFrame,
    prices: pd.DataFrame | None,
    title: str,
    sources: Sequence[Source],
    *,
    seasonal: bool = False,
    recipe: Recipe | None = None,
    progress: Progress | None = None,
) -> CropModel:
    """Fit from a table of ``country``, ``year`` and features. Without prices, use the bundled."""
    features = [str(name) for name in weather.columns.drop(["country", "year"])]
    price_table, price_years = _price_table(prices)
    field_crops = [code for code, crop in faostat.CROPS.items() if crop.field_crop]
    grown = production[production["crop_code"].isin(field_crops) & (production["yield_t_ha"] > 0)]
    grown = grown.assign(log_yield=np.log(grown["yield_t_ha"]))
    rows = _last_years(grown[grown["area_ha"] >= MIN_AREA_HA].merge(weather), FITTED_YEARS)
    rows = rows[rows.groupby(["crop_code", "country"])["year"].transform("size") >= MIN_YEARS]
    countries = rows.groupby("crop_code")["country"].nunique()
    codes = [code for code in countries.index[countries >= MIN_COUNTRIES] if code in price_table]
    if not codes:
        raise UserError(
            f"A crop model needs a crop with a price and with {MIN_YEARS} years of yields and "
            f"weather in each of {MIN_COUNTRIES} countries. With {', '.join(features)}, the best "
            f"covered crop has that in {max(countries, default=0)}. Use a worldwide dataset."
        )

    grown = grown[grown["crop_code"].isin(codes)]
    areas = _last_years(grown, SHARE_YEARS).pivot_table("area_ha", "country", "crop_code", "sum")
    shares = areas.div(areas.sum(axis=1), axis=0).reindex(columns=codes).fillna(0)
    normals = weather[weather["year"].isin(rows["year"])].groupby("country")[features].mean()
    fits = []
    for done, code in enumerate(codes):
        if progress:
            progress(done, len(codes), faostat.CROPS[code].name)
        fit = _fit_crop(rows[rows["crop_code"] == code], normals, shares[code], recipe or Recipe())
        fits.append(fit.reindex(country=shares.index.to_list()))
    arrays = xr.concat(fits, "crop").assign_coords(
        crop=[faostat.CROPS[code].name for code in codes], feature=features
    )
    national = {
        "area_share": shares,
        "recent_yield": np.exp(_recent(grown, "log_yield", "mean")),
        "price": price_table,
    }
    for name, table in national.items():
        arrays[name] = ("country", "crop"), table.reindex(shares.index).reindex(columns=codes)
    arrays["normal"] = ("country", "feature"), normals.reindex(shares.index)
    arrays["world_price"] = "crop", price_table[codes].median()
    arrays["crop_code"] = "crop", codes
    for name, meaning in (ARRAYS | CHECKS).items():
        arrays[name].attrs = {"long_name": meaning}
    arrays.attrs = {
        **storage.stamp("crop model"),
        "title": title,
        "sources": encode_sources([*sources, faostat.SOURCE]),
        "identity": content_digest(arrays.drop_vars(CHECKS)),  # they change no prediction
        "season_months": SEASON_MONTHS if seasonal else 0,
        "years": _span(rows),
        "price_years": price_years,
    }
    return CropModel(arrays)


def _last_years(table: pd.DataFrame, count: int) -> pd.DataFrame:
    return table[table["year"] > table["year"].max() - count]


def _span(table: pd.DataFrame) -> str:
    return f"{table['year'].min()}-{table['year'].max()}"


def _recent(table: pd.DataFrame, column: str, summary: str) -> pd.DataFrame:
    """A summary of the last years, by country and crop code."""
    groups = _last_years(table, RECENT_YEARS).groupby(["country", "crop_code"])[column]
    return groups.agg(summary)[groups.count() >= MIN_RECENT_YEARS].unstack()


def _fit_crop(
    rows: pd.DataFrame, normals: pd.DataFrame, shares: pd.Series, recipe: Recipe
) -> xr.Dataset:
    features = normals.columns.to_list()
    steady = rows.groupby("country")[features].nunique().max() == 1
    if steady.any():
        raise UserError(f"{steady.idxmax()} is the same in every year, so it explains nothing.")
    scaled = feature_scale(rows[features].to_numpy(), features)
    centre, spread = scaled.mean(axis=0), scaled.std(axis=0)
    country, names = pd.factorize(rows["country"], sort=True)
    fit = fit_response(
        (scaled - centre) / spread,
        scaled - feature_scale(normals.loc[rows["country"]].to_numpy(), features),
        rows["log_yield"].to_numpy(),
        country,
        rows["year"].to_numpy(dtype=float),
        recipe,
    )
    fit |= {"centre": centre, "spread": spread, **_training_range(rows, features, shares)}
    fit |= {"countries": len(names), "country_years": len(rows)}
    arrays = {name: (_DIMENSIONS.get(name, ()), value) for name, value in fit.items()}
    return xr.Dataset(arrays, {"country": names.to_list()})


def _training_range(
    rows: pd.DataFrame, features: list[str], shares: pd.Series
) -> dict[str, Floats]:
    """The weather of the countries that grow a crop, without the rarest at each end."""
    growers = rows[rows["country"].map(shares) >= RANGE_SHARE]
    growers = growers if len(growers) else rows
    low, high = (growers[features].quantile(share) for share in (RANGE_TAIL, 1 - RANGE_TAIL))
    if "temperature" in features:
        # Chile's few paddies lie in warm valleys, while its mean is that of the Andes. Going by
        # hectares keeps such countries from making cold places look fit for a tender crop.
        coldest = np.quantile(
            growers["temperature"], RANGE_TAIL, weights=growers["area_ha"], method="inverted_cdf"
        )
        low["temperature"] = max(low["temperature"], coldest)
    return {"low": low.round(1).to_numpy(), "high": high.round(1).to_numpy()}


def _price_table(prices: pd.DataFrame | None) -> tuple[pd.DataFrame, str]:
    """Median recent prices by country and crop code, and the years that they are of."""
    if prices is None:
        arrays = next(iter(bundled_models().values())).arrays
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
