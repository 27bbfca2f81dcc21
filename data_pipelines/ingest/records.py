"""What every reader delivers, and what it is given to work with."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np
import pandas as pd

from data_pipelines.files.archives import Member
from data_pipelines.ingest.file_head import FileHead
from data_pipelines.ingest.log import Log
from data_pipelines.ingest.options import Options
from data_pipelines.sources import Source
from data_pipelines.weather.variables import Variable

Step = Literal["day", "month", "year"]
DATE_UNITS: dict[Step, str] = {
    "day": "datetime64[D]",
    "month": "datetime64[M]",
    "year": "datetime64[Y]",
}
# Marks a series made from other variables, which must not be spliced with the reported one.
DERIVED = "_derived"


@dataclass
class Records:
    """Rows of weather in the dataset's units, NaN where missing.

    ``stations`` has the column ``station`` and any of ``name, lat, lon, elevation, country``,
    NOAA's country code ``fips``, and ``network`` ("gsod" where ids are USAF and WBAN numbers).
    Row i belongs to the station at position ``codes[i]`` and to the day, month or year that
    ``dates[i]`` falls in. ``rows`` are the numbers that the rows have in the file ``origin``.
    """

    step: Step
    stations: pd.DataFrame
    codes: np.ndarray
    dates: np.ndarray
    values: dict[str, np.ndarray]
    origin: str = ""
    rows: np.ndarray | None = None
    # Set where the reported mean temperature may cover less time than the daily extremes do.
    offer_midpoint: bool = False

    def __post_init__(self) -> None:
        self.dates = self.dates.astype(DATE_UNITS[self.step], copy=False)

    @property
    def days(self) -> np.ndarray | int:
        """How many days each row stands for."""
        return 1 if self.step == "day" else days_in(self.dates)

    def place(self, row: int) -> str:
        """Where a row is, in words."""
        place = f"station {self.stations['station'].iloc[self.codes[row]]}, {self.dates[row]}"
        return place if self.rows is None else f"{self.origin}, row {self.rows[row]} ({place})"

    def take(self, rows: np.ndarray) -> "Records":
        """The rows that a mask or an index picks."""
        values = {name: column[rows] for name, column in self.values.items()}
        numbers = None if self.rows is None else self.rows[rows]
        codes, dates = self.codes[rows], self.dates[rows]
        return replace(self, codes=codes, dates=dates, values=values, rows=numbers)


@dataclass
class Reading:
    """The user's options, and the place for a reader's remarks and credits.

    ``headers`` are those that the user's mapping of columns and units could refer to.
    ``own`` names and describes the columns that were kept as variables of the user's own.
    """

    options: Options
    log: Log = field(default_factory=Log)
    sources: list[Source] = field(default_factory=list)
    headers: set[str] = field(default_factory=set)
    uses_station_list: bool = False
    own: list[tuple[str, Variable]] = field(default_factory=list)


@dataclass(frozen=True)
class Reader:
    """A format. ``read`` yields weather, or a station list like ``Records.stations``.

    ``header_lines`` is set where files with the same header can be joined and read as one,
    which is many times faster than reading thousands of small files.
    """

    name: str
    recognises: Callable[[FileHead], bool]
    read: Callable[[Member, Reading], Iterable[Records | pd.DataFrame]]
    source: Source | None = None
    header_lines: int | None = None


def days_in(periods: np.ndarray) -> np.ndarray:
    """The length of each day, month or year, in days."""
    return ((periods + 1).astype("datetime64[D]") - periods.astype("datetime64[D]")).astype(int)


def station_dates(codes: np.ndarray, dates: np.ndarray) -> np.ndarray:
    """One number for each station and date. It sorts by both, and the next date's is one more."""
    return (codes.astype(np.int64) << 32) + dates.astype(np.int64)


def calendar_dates(year: np.ndarray, month: np.ndarray, day: np.ndarray) -> np.ndarray:
    """Dates from their numbers, with NaT where the calendar has no such day."""
    months = ((year - 1970) * 12 + month - 1).astype("datetime64[M]")
    real = (month >= 1) & (month <= 12) & (day >= 1) & (day <= days_in(months))
    return np.where(real, months.astype("datetime64[D]") + (day - 1), np.datetime64("NaT", "D"))
