"""What every crop model holds: FAO's statistics by country, and the model's held-out skill."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np
import pandas as pd
import xarray as xr
from numpy.typing import NDArray

from hdiv_core.arrays import Floats, Integers, Mask
from hdiv_core.periods.comparison import q_values

#: The share of the swings of yield that counts as skill without other evidence.
MIN_SKILL = 0.1

SHARED_ARRAYS = {
    "crop_code": "FAO item code",
    "countries": "Countries in the fit",
    "country_years": "Rows in the fit",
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


@dataclass(frozen=True)
class CropModel(ABC):
    """Plain arrays over the dimensions crop, feature, landmark and country, among others.

    Methods take ``countries`` as one alpha-3 code for each station.
    """

    arrays: xr.Dataset
    #: The arrays that a file must hold, and what each means.
    ARRAYS: ClassVar[dict[str, str]]

    @property
    def title(self) -> str:
        return self.arrays.attrs["title"]

    @property
    def features(self) -> list[str]:
        return [str(name) for name in self.arrays["feature"].values]

    @cached_property
    def crops(self) -> list[str]:
        return [str(name) for name in self.arrays["crop"].values]

    @property
    def season_months(self) -> int:
        """The length of the growing season that the features cover, or 0 for calendar years."""
        return int(self.arrays.attrs["season_months"])

    @property
    @abstractmethod
    def world_skill(self) -> tuple[Floats, Floats]:
        """Each crop's score over all countries, and the score that it must exceed."""

    @property
    def has_skill(self) -> Mask:
        """Whether weather predicts each crop's swings over all countries."""
        score, needed = self.world_skill
        return score > needed

    @property
    def needed_in_country(self) -> Floats:
        """The score that each crop must exceed in a country's own held-out years."""
        return np.where(self.has_skill, 0, MIN_SKILL)

    @property
    def checks(self) -> pd.DataFrame | None:
        """Q-values by crop for each of ``CHECKS``, which allow for the many crops tested."""
        if any(name not in self.arrays for name in CHECKS):
            return None
        table = pd.DataFrame({name: self.arrays[name].to_series() for name in CHECKS})
        return table.fillna(1).clip(0, 1).apply(q_values, raw=True)

    def has_skill_in(self, countries: NDArray[np.str_]) -> Mask:
        """(station, crop), by a country's own held-out years if it took part in the fit."""
        own = self._at("national_skill", countries)
        return np.where(np.isnan(own), self.has_skill, own > self.needed_in_country)

    def recent_yields(self, countries: NDArray[np.str_]) -> Floats:
        """Yields in t/ha, as (station, crop)."""
        return self._filled["recent_yield"][self._rows(countries)]

    def area_shares(self, countries: NDArray[np.str_]) -> Floats:
        """(station, crop), and NaN for a country without crop statistics."""
        return self._at("area_share", countries)

    def prices(self, countries: NDArray[np.str_]) -> Floats:
        """Prices in USD/t, as (station, crop)."""
        return self._filled["price"][self._rows(countries)]

    @cached_property
    def _row_of(self) -> dict[str, int]:
        return {code: row for row, code in enumerate(self.arrays["country"].values.tolist())}

    def _rows(self, countries: NDArray[np.str_]) -> Integers:
        """Positions among the model's countries, and −1 for one that it lacks."""
        return np.array([self._row_of.get(code, -1) for code in list(countries)], dtype=int)

    @cached_property
    def _filled(self) -> dict[str, Floats]:
        recent, prices = (self.arrays[name].to_pandas() for name in ("recent_yield", "price"))
        return {
            "recent_yield": _fill_from_world(recent, recent.median()),
            "price": _fill_from_world(prices, self.arrays["world_price"].to_series()),
        }

    def _at(self, name: str, countries: NDArray[np.str_]) -> Floats:
        """An array by country as (station, ...), with NaN for a country that it lacks."""
        rows = self._rows(countries)
        values = self.arrays.variables[name].transpose("country", ...).values[rows]
        values[rows < 0] = np.nan
        return values


def _fill_from_world(table: pd.DataFrame, world: pd.Series) -> Floats:
    """Fill gaps with the world's figure, scaled as the country's other crops are.

    Unscaled, a crop would look worthless in a country with dear food only for want of a figure. A
    last row has the world's figures, for a country that the table lacks.
    """
    own = table.to_numpy()
    scale = (table / world).dropna(how="all").median(axis=1).reindex(table.index).fillna(1)
    filled = np.where(np.isnan(own), world.to_numpy() * scale.to_numpy()[:, None], own)
    return np.vstack([filled, world.to_numpy()])
