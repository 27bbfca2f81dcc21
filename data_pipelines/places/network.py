"""What regions need to know of a set of stations. A result is one."""

from dataclasses import dataclass
from typing import Protocol

import geopandas as gpd
import pandas as pd


class Network(Protocol):
    """Stations with positions, and any boundaries of the user's own."""

    @property
    def table(self) -> pd.DataFrame:
        """``lat``, ``lon`` and ``country`` by station."""

    @property
    def tested(self) -> pd.DataFrame:
        """The rows of ``table`` that count in a region's figures."""

    @property
    def boundaries(self) -> gpd.GeoDataFrame | None:
        """``code``, ``name``, ``stations`` and ``geometry`` of each of the user's regions."""

    @property
    def default_weighting(self) -> str: ...

    @property
    def is_simulated(self) -> bool:
        """Whether the stations are the world model's provinces."""


@dataclass(frozen=True)
class Stations:
    """A network before any analysis."""

    table: pd.DataFrame
    is_simulated: bool = False
    boundaries: gpd.GeoDataFrame | None = None
    default_weighting: str = "area"

    @property
    def tested(self) -> pd.DataFrame:
        return self.table
