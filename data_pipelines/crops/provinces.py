"""Where in a country each crop grows, how much of it is irrigated, and the country's cropland."""

from functools import cache

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from data_pipelines import bundled
from data_pipelines.sources import Source
from hdiv_core.arrays import Floats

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


@cache
def cropland() -> pd.Series:
    """Hectares of arable land and permanent crops, by country."""
    return pd.read_parquet(CROPLAND_FILE)["cropland_ha"]
