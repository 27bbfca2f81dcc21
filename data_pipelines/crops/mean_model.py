"""Yields from the mean weather of a year, or of one season that all crops share.

A crop's yield is its country's recent yield, moved by a response to weather. The response is a
kernel ridge regression that all countries share, stored as coefficients on a few landmarks instead
of on training rows, plus slopes of the country's own.
"""

import numpy as np
from numpy.typing import NDArray

from data_pipelines.crops.base import SHARED_ARRAYS, CropModel
from hdiv_core.arrays import Floats, Mask

#: A station's usual yield is within this factor of its country's. The weather of a large country
#: is averaged over deserts and tundra too, and nothing tests the response across such distances.
MAX_SITE_FACTOR = 1.25
#: Points whose distances to all landmarks fit in the processor's cache.
_IN_CACHE = 1_000

ARRAYS = SHARED_ARRAYS | {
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
    "skill": "R2 of the mean log yield of held-out countries",
    "skill_swings": "R2 of detrended log yield within held-out countries",
    "skill_margin": "The skill_swings that chance exceeds one time in twenty",
}


def feature_scale(weather: Floats, features: list[str]) -> Floats:
    """Precipitation by its square root: 100 mm more matters more where it is dry."""
    rooted = np.array([name == "precipitation" for name in features])
    return np.where(rooted, np.sqrt(np.abs(weather)), weather)


def _kernel_sum(points: Floats, marks: Floats, gamma: float, weights: Floats) -> Floats:
    """Σ weight · exp(−gamma · ‖point − mark‖²), for points of (..., feature)."""
    rows = points.reshape(-1, points.shape[-1])
    left = np.column_stack([rows, np.einsum("pf,pf->p", rows, rows), np.ones(len(rows))])
    right = -gamma * np.vstack([-2 * marks.T, np.ones(len(marks)), (marks**2).sum(axis=1)])
    parts = np.split(left, range(_IN_CACHE, len(left), _IN_CACHE))
    sums = [np.exp(part @ right) @ weights for part in parts]
    return np.concatenate(sums).reshape(points.shape[:-1])


class MeanWeatherModel(CropModel):
    ARRAYS = ARRAYS

    @property
    def world_skill(self) -> tuple[Floats, Floats]:
        """Each crop's skill in held-out countries, and the skill that chance reaches."""
        return self.arrays["skill_swings"].to_numpy(), self.arrays["skill_margin"].to_numpy()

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
            shared = _kernel_sum(points, marks, a["gamma"][crop], a["coefficient"][crop])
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
        level = self.recent_yields(countries) * np.exp(site - here)
        return level[:, None] * np.exp(self.response(weather, countries, wanted))

    def covers(self, weather: Floats) -> Mask:
        """Whether weather is inside each crop's training range: (..., feature) to (..., crop)."""
        low, high = self.arrays["low"].values, self.arrays["high"].values
        inside = np.ones((*weather.shape[:-1], len(low)), dtype=bool)
        for feature in range(weather.shape[-1]):
            values = weather[..., feature, None]
            inside &= (values >= low[:, feature]) & (values <= high[:, feature])
        return inside
