"""A fitted seasonal model, and the change in yield that it predicts.

Log yield = (1 + gain) · (slopes · stresses + a kernel on temperature and moisture) + own slopes,
where the gain and the own slopes are a country's. The slopes carry the response beyond the weather
that was fitted.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from data_pipelines.crops.base import MIN_SKILL, SHARED_ARRAYS, CropModel
from data_pipelines.crops.provinces import cropland
from data_pipelines.crops.stress.features import SCALES, TERMS, season_terms
from data_pipelines.crops.stress.seasons import Season
from data_pipelines.crops.stress.traits import traits_of
from hdiv_core.arrays import Floats, Integers, Mask

METHOD = "stresses"
SCALE = np.array(list(SCALES.values()), np.float32)
TEMPERATURE = TERMS.index("temperature")
KERNEL_TERMS = [TEMPERATURE, TERMS.index("moisture")]
GAMMA = 0.1
#: A country has slopes of its own on the first terms. They fade out at about ``REACH`` usual swings
#: from a place's normal weather, so that they say little about a different climate.
OWN_TERMS, REACH = 5, 3

ARRAYS = SHARED_ARRAYS | {
    "slope": "Log yield per unit of each term",
    "centre": "Mean of the season's temperature and log moisture in the training data",
    "spread": "Their standard deviations",
    "landmark_position": "Landmarks in standardised temperature and log moisture",
    "coefficient": "Weight of each landmark's Gaussian kernel in log yield",
    "gain": "How much more strongly than the shared response the country's yield moves",
    "national_slope": "The country's own response in log yield to 3 tanh(departure / 3 scales)",
    "normal": "The country's monthly mean temperature and precipitation",
    "coldest": "Temperature that 1 in 100 of the fitted seasons stayed below",
    "warmest": "Temperature that 1 in 100 of the fitted seasons exceeded",
    "skill_weighted": "skill_years with countries weighted by production",
    "area_ha": "Mean recent harvested area, ha",
}
_RESPONSE = ("slope", "centre", "spread", "landmark_position", "coefficient")


@dataclass(frozen=True)
class Fields:
    """Where one crop grows. Arrays are by place, and the normals by place and month."""

    country: NDArray[np.str_]
    lat: Floats
    warmth: Floats
    rain: Floats
    season: Season
    irrigated: Floats

    def at(self, places: Mask | Integers) -> "Fields":
        lat, warmth, rain = (array[places] for array in (self.lat, self.warmth, self.rain))
        country = self.country[places]
        return Fields(country, lat, warmth, rain, self.season.at(places), self.irrigated[places])

    def terms(self, crop: str, temperature: Floats, rain: Floats) -> Floats:
        """(place, year, term) for weather from ``with_year_before``."""
        traits = traits_of(crop)
        return season_terms(temperature, rain, self.lat, self.season, traits, self.irrigated)

    def usual(self, crop: str, degrees: float = 0, rain: float = 1) -> Floats:
        """(place, 1, term) for the normals, warmed and with their rain multiplied."""
        normals = self.warmth + degrees, self.rain * rain
        return self.terms(crop, *(np.tile(normal, 2)[:, None] for normal in normals))


def kernel(points: Floats, landmarks: Floats) -> Floats:
    """From (..., 2) to (..., landmark)."""
    marks = landmarks.astype(points.dtype)
    exponent = points @ (2 * GAMMA * marks.T)
    exponent -= GAMMA * (points**2).sum(axis=-1, keepdims=True)
    exponent -= GAMMA * (marks**2).sum(axis=-1)
    return np.exp(exponent, out=exponent)


def shared_response(arrays: Mapping[str, Floats], terms: Floats) -> Floats:
    """Log yield from (..., term), by one crop's arrays."""
    # The kernel's large coefficients cancel, which single precision would not survive.
    points = (terms[..., KERNEL_TERMS].astype(float) - arrays["centre"]) / arrays["spread"]
    smooth = kernel(points, arrays["landmark_position"]) @ arrays["coefficient"]
    return terms[..., : len(SCALE)] @ arrays["slope"] + smooth


def departures(terms: Floats, usual: Floats) -> Floats:
    """What a country's own slopes read."""
    swings = (terms[..., :OWN_TERMS] - usual[..., :OWN_TERMS]) / SCALE[:OWN_TERMS]
    return REACH * np.tanh(swings / REACH)


class StressModel(CropModel):
    ARRAYS = ARRAYS

    @property
    def world_skill(self) -> tuple[Floats, Floats]:
        """In held-out years, with countries weighted by production."""
        return self.arrays["skill_weighted"].to_numpy(), np.full(len(self.crops), MIN_SKILL)

    def coverage(self, countries: NDArray[np.str_]) -> Floats:
        """The model's harvested area over all cropland. Fields harvested twice count twice."""
        return self.areas(countries).sum(axis=1) / cropland().reindex(countries).to_numpy()

    def areas(self, countries: NDArray[np.str_]) -> Floats:
        """Harvested hectares as (station, crop), and NaN for a country without statistics."""
        return self._at("area_ha", countries)

    def response(self, crop: str, fields: Fields, terms: Floats) -> Floats:
        """Weather's effect on log yield, up to a constant for each place: (place, year).

        ``terms`` is from ``fields.terms``. An unknown country gets the shared response alone.
        """
        k = self.crops.index(crop)
        shared = shared_response({n: self.arrays.variables[n].values[k] for n in _RESPONSE}, terms)
        gain = np.nan_to_num(self._at("gain", fields.country)[:, k, None])
        slopes = np.nan_to_num(self._at("national_slope", fields.country)[:, k, :, None])
        return (1 + gain) * shared + (departures(terms, fields.usual(crop)) @ slopes)[..., 0]

    def shifted(self, crop: str, fields: Fields, degrees: Floats, rain: Floats) -> Floats:
        """The change in log yield of the usual year, warmed and with its rain multiplied.

        From two arrays by case to (place, case).
        """
        usual = fields.usual(crop)
        cases = [fields.usual(crop, *case) for case in zip(degrees, rain, strict=True)]
        effects = self.response(crop, fields, np.hstack([usual, *cases]))
        return effects[:, 1:] - effects[:, :1]
