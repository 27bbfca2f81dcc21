"""The rows of many summaries, merged on the dataset's axes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from data_pipelines.ingest.log import Log
from data_pipelines.ingest.quality import SAME_WITHIN
from data_pipelines.ingest.records import days_in
from data_pipelines.ingest.summary import read_variable


@dataclass(frozen=True)
class Grid:
    """The dataset's axes. ``aliases`` gives the station of every id, the preferred ids first."""

    stations: pd.Index
    years: np.ndarray
    aliases: pd.Series
    has_months: bool

    @property
    def slots(self) -> int:
        """Places for each station and year: one for the year itself, then any months."""
        return 13 if self.has_months else 1

    @cached_property
    def month_lengths(self) -> np.ndarray:
        """Days in each month, by year and month."""
        months = (self.years[:, None] - 1970) * 12 + np.arange(12)
        return days_in(months.astype("datetime64[M]"))

    @cached_property
    def positions(self) -> np.ndarray:
        """For each of ``aliases``, the position of its station."""
        return self.stations.get_indexer(pd.Index(self.aliases))

    def part(self, rows: slice) -> "Grid":
        """The same axes for some of the stations."""
        stations = self.stations[rows]
        return replace(self, stations=stations, aliases=self.aliases[self.aliases.isin(stations)])

    def place(self, index: int, slots: int = 1) -> str:
        """A position in a flattened array of years (1 slot), months (12) or both (13)."""
        station, year, slot = np.unravel_index(index, (len(self.stations), len(self.years), slots))
        month = int(slot) + (slots == 12)
        date = f"{self.years[year]}-{month:02}" if month else self.years[year]
        return f"station {self.stations[int(station)]}, {date}"


class Sums:
    """One variable's sums, masks and any daily detail, by station, year and slot."""

    def __init__(self, grid: Grid, log: Log, combine: Mapping[str, np.ufunc]) -> None:
        self.grid, self.log, self.combine = grid, log, combine
        shape = (len(grid.stations), len(grid.years), grid.slots)
        self.values, self.days = np.zeros(shape), np.zeros(shape, np.uint32)
        self.owner, self.conflict = np.zeros(shape, np.int32), np.zeros(shape, bool)
        self.detail: dict[str, np.ndarray] = {}

    def add(self, table: pd.DataFrame, detail: dict[str, np.ndarray]) -> None:
        """Add the rows of one summary that are of the grid's stations."""
        ids = table["station"].cat
        owner = self.grid.aliases.index.get_indexer(ids.categories)[ids.codes]
        index = (self.grid.positions[owner], table["year"] - self.grid.years[0], table["month"])
        cells = np.ravel_multi_index(index, self.values.shape)
        values, days = table["value"].to_numpy(), table["days"].to_numpy()
        waiting = np.flatnonzero(owner >= 0)
        while len(waiting):
            repeated = pd.Index(cells[waiting]).duplicated()
            rows, waiting = waiting[~repeated], waiting[repeated]
            replaces, joins = self._merge(cells[rows], values[rows], days[rows], owner[rows])
            for name, new in detail.items():
                if name not in self.detail:
                    self.detail[name] = np.zeros(self.values.shape + new.shape[1:], new.dtype)
                old = self.detail[name].reshape(-1, *new.shape[1:])
                old[cells[rows[replaces]]] = new[rows[replaces]]
                self.combine[name].at(old, cells[rows[joins]], new[rows[joins]])

    def _merge(
        self, cells: np.ndarray, values: np.ndarray, days: np.ndarray, owner: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Add up days that differ. Where days overlap, keep the fuller record.

        Returns which rows took the place of what was there, and which were added to it.
        """
        old_values, old_days = self.values.take(cells), self.days.take(cells)
        old_owner = self.owner.take(cells)
        overlap = (old_days & days) > 0
        clash = (old_days == days) & (old_owner == owner)
        clash &= np.abs(old_values - values) > SAME_WITHIN
        gain = np.bitwise_count(days).astype(int) - np.bitwise_count(old_days)
        wins = (gain > 0) | ((gain == 0) & (owner < old_owner))
        self.values.put(
            cells, np.where(overlap, np.where(wins, values, old_values), old_values + values)
        )
        self.days.put(cells, np.where(overlap, np.where(wins, days, old_days), old_days | days))
        self.owner.put(cells, np.where(wins, owner, old_owner))
        self.conflict.put(cells, clash | (self.conflict.take(cells) & (gain <= 0)))
        self.log.drop_where(
            overlap & ~clash,
            "value",
            "a month or year is in two files or under two ids; the fuller record is used",
            lambda row: self.grid.place(cells[row], self.grid.slots),
        )
        return (overlap & wins) | (old_days == 0), ~overlap & (old_days > 0)


def merged(
    paths: Sequence[Path],
    column: str,
    grid: Grid,
    log: Log,
    detail: Mapping[str, np.ufunc] | None = None,
) -> Sums | None:
    """One column of the summaries, if any has it."""
    sums = None
    for table, arrays in read_variable(paths, column, detail or ()):
        sums = sums or Sums(grid, log, detail or {})
        sums.add(table, arrays)
    return sums
