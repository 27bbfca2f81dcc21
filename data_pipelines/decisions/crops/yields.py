"""What a crop decision needs from a crop model: the crops at some stations, and their yields."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
import xarray as xr
from numpy.typing import NDArray

from data_pipelines.crops.base import CropModel
from data_pipelines.decisions.base import Checks, said_where
from data_pipelines.decisions.crops.settings import CropSettings
from data_pipelines.places import geography
from data_pipelines.wording import listed
from hdiv_core.arrays import Floats, Mask


@dataclass(frozen=True)
class Grown:
    """The crops at some stations. Arrays are (station, crop) unless they say otherwise."""

    yields: Floats  # (station, year, crop) in t/ha; NaN for a crop that does not count
    share: Floats  # of the place's area of all the model's crops; 0 for one that does not count
    candidate: Mask  # among those that count: land may move to it or from it
    facts: dict[str, NDArray]  # more columns of ``results.harvests.FACTS``
    refusals: Checks
    cautions: Checks


class Yields(ABC):
    """A crop model, set up on a dataset. Seasons are found once, so a new climate keeps them."""

    settings: CropSettings
    model: CropModel
    notes: list[str]

    @abstractmethod
    def at(self, stations: pd.Index) -> Self:
        """A copy for some of the stations."""

    @abstractmethod
    def read(self, dataset: xr.Dataset) -> xr.Dataset:
        """``Decision.inputs``."""

    @abstractmethod
    def grown(self, weather: xr.Dataset, wanted: Mask) -> Grown:
        """``wanted`` is (station, crop): the crops that the user allows and that have a value."""

    def shared_season(self) -> tuple[pd.Series, int] | None:
        """Where all crops have one season: each station's first month, and its length."""
        return None

    def hectares(self, provinces: pd.Index) -> pd.Series:
        """The area of the crops that count in provinces of the world model, or NaN."""
        return pd.Series(np.nan, provinces)

    def about(self, sentence: str, crops: Mask) -> NDArray[np.str_]:
        """For each station of (station, crop), the sentence with its crops named, or ""."""
        names, sentences = np.char.lower(self.model.crops), [""] * len(crops)
        for station in np.flatnonzero(crops.any(axis=1)):
            sentences[station] = sentence.format(listed(names[crops[station]].tolist()))
        return np.array(sentences)

    def farmland_refusals(self, weather: xr.Dataset) -> Checks:
        if not self.settings.near_farmland:
            return {}
        lat, lon = weather["lat"].to_numpy(), weather["lon"].to_numpy()
        return {
            "no_position": said_where(np.isnan(lat), "No position, so farmland cannot be checked"),
            "no_farmland": said_where(~geography.near_farmland(lat, lon), "No farmland nearby"),
        }

    def crop_refusals(self, shares: Floats, grown: Mask, suited: Mask, where: str) -> Checks:
        """``shares`` is NaN without statistics, and ``suited`` is by the model's training range."""
        area, which = np.nan_to_num(shares) * grown, "chosen" if self.settings.crops else "modelled"
        rare = f"No {which} crop is grown widely enough {where}"
        none = np.where(np.isnan(shares[:, 0]), "No crop statistics for this country", rare)
        # Without the main crops, what is left would be recommended by default.
        mostly_unknown = (area * suited).sum(axis=1) < area.sum(axis=1) / 2
        outside = ~(grown & suited).any(axis=1) | mostly_unknown
        return {
            "no_crops": np.where(grown.any(axis=1), "", none),
            "outside_model": said_where(outside, "Weather outside the crop model's range"),
        }


def together(*parts: NDArray[np.str_]) -> NDArray[np.str_]:
    """Each station's sentences as one text."""
    return np.array([". ".join(filter(None, each)) for each in zip(*parts, strict=True)])
