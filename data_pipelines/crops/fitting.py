"""Fit a model of mean weather from weather and FAO's national yields, areas and prices."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import xarray as xr

from data_pipelines.crops.country_weather import MAX_DISTANCE_KM, country_weather
from data_pipelines.crops.harvests import Harvests
from data_pipelines.crops.mean_model import ARRAYS, MeanWeatherModel, feature_scale
from data_pipelines.crops.regression import Recipe, fit_response
from data_pipelines.crops.season import (
    SEASON_MONTHS,
    SEASON_VARIABLES,
    own_starts,
    require_months,
    season_weather,
)
from data_pipelines.errors import UserError
from data_pipelines.progress import Progress
from data_pipelines.sources import Source
from data_pipelines.weather.dataset import require_variables, sources_of
from hdiv_core.arrays import Floats

#: The paper's variables, but for its fourth: a count of days with rain, of which there are two.
PAPER_FEATURES = ("temperature", "humidity", "wind_speed")
RAIN_COUNTS = ("rainy_days", "wet_days")
#: A country counts towards a crop's training range when the crop has this share of its fields.
#: Otherwise Russia's mean temperature would count as rice weather.
RANGE_SHARE = 0.01
RANGE_TAIL = 0.005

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
) -> MeanWeatherModel:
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
) -> MeanWeatherModel:
    """Fit from a table of ``country``, ``year`` and features. Without prices, use the bundled."""
    features = [str(name) for name in weather.columns.drop(["country", "year"])]
    harvests = Harvests.beside(weather, production, prices, ", ".join(features))
    rows, shares = harvests.rows, harvests.shares()
    normals = weather[weather["year"].isin(rows["year"])].groupby("country")[features].mean()
    fits = []
    for done, (code, crop) in enumerate(harvests.crops.items()):
        if progress:
            progress(done, len(harvests.crops), crop)
        fit = _fit_crop(rows[rows["crop_code"] == code], normals, shares[code], recipe or Recipe())
        fits.append(fit)
    normal = ("country", "feature"), normals.reindex(shares.index)
    common = xr.Dataset({"normal": normal}, {"feature": features})
    arrays = harvests.stored(fits, common, ARRAYS, title, sources)
    return MeanWeatherModel(arrays.assign_attrs(season_months=SEASON_MONTHS if seasonal else 0))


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
