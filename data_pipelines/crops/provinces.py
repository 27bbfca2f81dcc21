"""Where in a country each crop grows, how much of it is irrigated, and the country's cropland."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from data_pipelines import bundled
from data_pipelines.sources import Source
from hdiv_core.arrays import Floats, Mask

SOURCES = [
    Source(
        title="Rainfed and irrigated crop areas around 2000 (MIRCA2000)",
        provider="Portmann, Siebert and Döll 2010",
        url="https://doi.org/10.1029/2008GB003435",
    ),
    Source(title="Arable land and permanent crops, in The World Factbook", provider="CIA"),
]
PROVINCE_FILE = bundled.CROP_MODELS / "province-crops.parquet"
CROPLAND_FILE = bundled.CROP_MODELS / "cropland.parquet"
#: The row for a crop that the table lacks, which is spread like all cropland.
OTHER = "Other"
#: A province with less of the modelled crops has no farming to speak of.
MIN_HECTARES = 100
#: In a province with less, the crops on a map of half degrees are its neighbours'.
MAPPED_HECTARES = 10_000


@cache
def _table() -> dict[str, pd.DataFrame]:
    rows = pd.read_parquet(PROVINCE_FILE).set_index("province")
    return {str(crop): table for crop, table in rows.groupby("crop")}


def distribution(crop: str) -> pd.DataFrame:
    """By province: ``country``, its ``share`` of the country's area of a crop, the ``irrigated``
    part of that, and whether the share is ``mapped`` or only estimated from cropland and climate.
    """
    return _table().get(crop, _table()[OTHER])


def national_irrigation(crop: str, countries: NDArray[np.str_]) -> Floats:
    """The irrigated share of each country's area of a crop, or 0 where that is unknown."""
    table = distribution(crop)
    shares = (table["share"] * table["irrigated"]).groupby(table["country"]).sum()
    return shares.reindex(countries, fill_value=0).to_numpy(float)


@dataclass(frozen=True)
class LandUse:
    """Arrays of (place, crop). Hectares are NaN in a country without statistics."""

    hectares: Floats
    irrigated: Floats
    mapped: Mask

    @property
    def shares(self) -> Floats:
        return self.hectares / self.hectares.sum(axis=1, keepdims=True).clip(1e-9)

    @property
    def is_bare(self) -> Mask:
        return self.hectares.sum(axis=1) < MIN_HECTARES


def land_use(crops: Sequence[str], national: Floats, provinces: NDArray[np.str_]) -> LandUse:
    """Each province's part of its country's ``national`` hectares. One that is unknown has none."""
    index = pd.Index(provinces)
    tables = [distribution(crop)[["share", "irrigated", "mapped"]].reindex(index) for crop in crops]
    share, irrigated, mapped = (
        np.nan_to_num(np.column_stack([table[name].to_numpy(float) for table in tables]))
        for name in ("share", "irrigated", "mapped")
    )
    hectares = national * share
    large = hectares.sum(axis=1, keepdims=True) >= MAPPED_HECTARES
    return LandUse(hectares, irrigated, (mapped > 0) & large)


def land_around(
    crops: Sequence[str], national: Floats, provinces: NDArray[np.str_], countries: NDArray[np.str_]
) -> LandUse:
    """``land_use`` for stations. One in a bare or unknown province takes its country's."""
    own = land_use(crops, national, provinces)
    bare = own.is_bare[:, None]
    watered = np.column_stack([national_irrigation(crop, countries) for crop in crops])
    hectares, irrigated = (
        np.where(bare, national, own.hectares),
        np.where(bare, watered, own.irrigated),
    )
    return LandUse(hectares, irrigated, own.mapped & ~bare)


@cache
def cropland() -> pd.Series:
    """Hectares of arable land and permanent crops, by country."""
    return pd.read_parquet(CROPLAND_FILE)["cropland_ha"]
