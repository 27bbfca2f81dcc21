"""A fitted crop model: plain arrays in a NetCDF file, and the yields that they predict.

A crop's yield is its country's recent yield, moved by a response to weather. The response is a
kernel ridge regression that all countries share, stored as coefficients on a few landmarks instead
of on training rows, plus slopes of the country's own.
"""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import xarray as xr
from numpy.typing import NDArray

from data_pipelines import bundled
from data_pipelines.errors import UserError
from data_pipelines.files import storage
from data_pipelines.weather.dataset import sources_of
from data_pipelines.weather.variables import VARIABLES
from hdiv_core.arrays import Floats, Mask

#: The share of one country's swings that counts as skill there for a crop with none elsewhere.
MIN_NATIONAL_SKILL = 0.1
#: A station's usual yield is within this factor of its country's. The weather of a large country
#: is averaged over deserts and tundra too, and nothing tests the response across such distances.
MAX_SITE_FACTOR = 1.25

ARRAYS = {
    "crop_code": "FAO item code",
    "centre": "Mean of each feature in the training data, after feature_scale",
    "spread": "Standard deviation of each feature in the training data, after feature_scale",
    "landmark_position": "Landmarks in standardised features",
    "coefficient": "Weight of each landmark's Gaussian kernel in log yield",
    "gamma": "Kernel width: exp(-gamma * squared distance)",
    "ridge": "Ridge penalty",
    "level_weight": "Weight of differences between countries, relative to swings within them",
    "normal": "The country's mean weather",
    "reach": "Distance from the normal, after feature_scale, at which national slopes fade",
    "national_slope": "The country's own response in log yield to tanh(distance / reach)",
    "national_ridge": "Shrinkage of national slopes, in years of evidence",
    "low": "Lower end of the training range",
    "high": "Upper end of the training range",
    "countries": "Countries in the fit",
    "country_years": "Rows in the fit",
    "skill": "R2 of the mean log yield of held-out countries",
    "skill_swings": "R2 of detrended log yield within held-out countries",
    "skill_margin": "The skill_swings that chance exceeds one time in twenty",
    "skill_years": "R2 of detrended log yield in held-out years",
    "national_skill": "R2 of the country's detrended log yield in held-out years",
    "recent_yield": "Geometric mean of recent yields, t/ha",
    "area_share": "Share of the country's harvested area of the modelled crops",
    "price": "Median producer price, USD/t",
    "world_price": "Median of the countries' prices, USD/t",
}
#: Tests made during the fit. A model may lack them.
CHECKS = {
    "p_yield": "P-value for independence of weather and yield within countries (NFSIC)",
    "p_residual": "P-value for independence of weather and the errors in held-out years (NFSIC)",
}


def feature_scale(weather: Floats, features: list[str]) -> Floats:
    """Precipitation by its square root: 100 mm more matters more where it is dry."""
    rooted = np.array([name == "precipitation" for name in features])
    return np.where(rooted, np.sqrt(np.abs(weather)), weather)


@dataclass(frozen=True)
class CropModel:
    """Arrays named in ``ARRAYS``, over the dimensions crop, feature, landmark and country.

    Methods take ``countries`` as one alpha-3 code for each station.
    """

    arrays: xr.Dataset

    @property
    def title(self) -> str:
        return self.arrays.attrs["title"]

    @property
    def features(self) -> list[str]:
        return [str(name) for name in self.arrays["feature"].values]

    @property
    def crops(self) -> list[str]:
        return [str(name) for name in self.arrays["crop"].values]

    @property
    def season_months(self) -> int:
        """The length of the growing season that the features cover, or 0 for calendar years."""
        return int(self.arrays.attrs["season_months"])

    @property
    def has_skill(self) -> Mask:
        """Whether weather predicts a crop's swings beyond chance in held-out countries."""
        return (self.arrays["skill_swings"] > self.arrays["skill_margin"]).to_numpy()

    @property
    def checks(self) -> pd.DataFrame | None:
        """Q-values by crop for each of ``CHECKS``, which allow for the many crops tested."""
        if any(name not in self.arrays for name in CHECKS):
            return None
        from scipy.stats import false_discovery_control

        table = pd.DataFrame({name: self.arrays[name].to_series() for name in CHECKS})
        return table.fillna(1).clip(0, 1).apply(false_discovery_control)

    def has_skill_in(self, countries: NDArray[np.str_]) -> Mask:
        """(station, crop), by a country's own held-out years if it took part in the fit."""
        own = self._at("national_skill", countries)
        needed = np.where(self.has_skill, 0, MIN_NATIONAL_SKILL)
        return np.where(np.isnan(own), self.has_skill, own > needed)

    def response(
        self, weather: Floats, countries: NDArray[np.str_], wanted: Mask | None = None
    ) -> Floats:
        """Weather's effect on log yield, up to a constant for each crop and country.

        From (station, year, feature) to (station, year, crop). Weather beyond a crop's training
        range counts as the end of the range. An unknown country gets the shared response alone.
        To save time, ``wanted`` says which (station, crop) to work out. The rest are NaN.
        """
        a = {name: self.arrays.variables[name].values for name in ARRAYS}
        normal = feature_scale(np.nan_to_num(self._at("normal", countries)), self.features)
        slopes = np.nan_to_num(self._at("national_slope", countries))
        effects = np.full((*weather.shape[:2], len(self.crops)), np.nan)
        for crop in range(len(self.crops)):
            at = slice(None) if wanted is None else wanted[:, crop]
            inside = feature_scale(weather[at].clip(a["low"][crop], a["high"][crop]), self.features)
            points = (inside - a["centre"][crop]) / a["spread"][crop]
            marks = a["landmark_position"][crop]
            distance = (points**2).sum(-1)[..., None] - 2 * points @ marks.T + (marks**2).sum(-1)
            shared = np.exp(-a["gamma"][crop] * distance) @ a["coefficient"][crop]
            nearby = np.tanh((inside - normal[at, None]) / a["reach"][crop])
            effects[at, :, crop] = shared + np.einsum("syf,sf->sy", nearby, slopes[at, crop])
        return effects

    def yields(
        self,
        weather: Floats,
        usual: Floats,
        countries: NDArray[np.str_],
        wanted: Mask | None = None,
    ) -> Floats:
        """Yields in t/ha as (station, year, crop). ``usual`` is (station, feature)."""
        anchors = np.stack([usual, self._at("normal", countries)], axis=1)
        here, nationwide = self.response(anchors, countries, wanted).swapaxes(0, 1)
        limit = np.log(MAX_SITE_FACTOR)
        site = np.nan_to_num(here - nationwide).clip(-limit, limit)
        recent = self.arrays["recent_yield"].to_pandas()
        level = _fill_from_world(recent, recent.median(), countries) * np.exp(site - here)
        return level[:, None] * np.exp(self.response(weather, countries, wanted))

    def covers(self, weather: Floats) -> Mask:
        """Whether weather is inside each crop's training range: (..., feature) to (..., crop)."""
        low, high = self.arrays["low"].values, self.arrays["high"].values
        inside = (weather[..., None, :] >= low) & (weather[..., None, :] <= high)
        return np.asarray(inside.all(axis=-1))

    def area_shares(self, countries: NDArray[np.str_]) -> Floats:
        """(station, crop), and NaN for a country without crop statistics."""
        return self._at("area_share", countries)

    def prices(self, countries: NDArray[np.str_]) -> Floats:
        """Prices in USD/t, as (station, crop)."""
        world = self.arrays["world_price"].to_series()
        return _fill_from_world(self.arrays["price"].to_pandas(), world, countries)

    def _at(self, name: str, countries: NDArray[np.str_]) -> Floats:
        """An array by country as (station, ...), with NaN for a country that it lacks."""
        rows = self.arrays.indexes["country"].get_indexer(countries)
        values = self.arrays[name].transpose("country", ...).to_numpy()[rows]
        values[rows < 0] = np.nan
        return values


def _fill_from_world(table: pd.DataFrame, world: pd.Series, countries: NDArray[np.str_]) -> Floats:
    """Fill gaps with the world's figure, scaled as the country's other crops are.

    Unscaled, a crop would look worthless in a country with dear food only for want of a figure.
    """
    own = table.reindex(countries).to_numpy()
    scale = (table / world).dropna(how="all").median(axis=1).reindex(countries).fillna(1)
    return np.where(np.isnan(own), world.to_numpy() * scale.to_numpy()[:, None], own)


def save_model(model: CropModel, path: Path) -> None:
    storage.write_netcdf(model.arrays, path)


def open_model(path: Path) -> CropModel:
    arrays = storage.read_netcdf(path, "crop model")
    if missing := [name for name in ARRAYS if name not in arrays]:
        raise UserError(f"The crop model {path.name} lacks '{missing[0]}'. Fit it again.")
    model = CropModel(arrays)
    with storage.damage_explained(path.name):
        _check_whole(model)
    return model


def _check_whole(model: CropModel) -> None:
    """Raise now what an analysis would otherwise stumble on later."""
    arrays = model.arrays
    for name in ARRAYS:
        if arrays.variables[name].dtype.kind not in "fiu":
            raise ValueError(f"'{name}' does not hold numbers")
    if unknown := set(model.features) - set(VARIABLES):
        raise ValueError(f"'{min(unknown)}' is not a weather variable")
    if not all(arrays.indexes[name].is_unique for name in ("crop", "country")):
        raise ValueError("a crop or a country is in it twice")
    _ = model.title, model.season_months, arrays.attrs["identity"], sources_of(arrays)


def companion_path(dataset_path: Path) -> Path:
    """Where the model fitted on a dataset is kept, and looked for when that dataset is used."""
    return dataset_path.with_suffix(".crops.nc")


@cache
def bundled_models() -> dict[str, CropModel]:
    """The models that ship with the program, by name. The most skilful happens to sort first."""
    return {path.stem: open_model(path) for path in sorted(bundled.CROP_MODELS.glob("*.nc"))}
