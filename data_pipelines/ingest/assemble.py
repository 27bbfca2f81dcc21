"""From stored summaries to the dataset's arrays, one variable and one summary at a time."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd
import xarray as xr

from data_pipelines.ingest.completeness import Rule
from data_pipelines.ingest.log import Log
from data_pipelines.ingest.quality import SAME_WITHIN
from data_pipelines.ingest.records import DERIVED, days_in
from data_pipelines.ingest.summary import GIVEN, read_variable
from data_pipelines.weather.variables import UNREPORTED_RAIN, VARIABLES

_DERIVATIONS = {
    "temperature": "temperature is the midpoint of the maximum and the minimum",
    "humidity": "humidity is computed day by day from the dew point",
}
# A station is normally wet if its median year with any rain has this much of it.
_NORMALLY_WET_DAYS, _NORMALLY_WET_MM = 20, 200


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

    def place(self, index: int, slots: int = 1) -> str:
        """A position in a flattened array of years (1 slot), months (12) or both (13)."""
        station, year, slot = np.unravel_index(index, (len(self.stations), len(self.years), slots))
        month = int(slot) + (slots == 12)
        date = f"{self.years[year]}-{month:02}" if month else self.years[year]
        return f"station {self.stations[int(station)]}, {date}"


class _Sums:
    """One variable's sums and masks by station, year and slot."""

    def __init__(self, grid: Grid, variable: str, log: Log) -> None:
        self.grid, self.variable, self.log = grid, variable, log
        shape = (len(grid.stations), len(grid.years), grid.slots)
        self.values, self.days = np.zeros(shape), np.zeros(shape, np.uint32)
        self.owner, self.conflict = np.zeros(shape, np.int32), np.zeros(shape, bool)

    def add(self, table: pd.DataFrame) -> None:
        """Add the rows of one summary."""
        ids = table["station"].cat
        owner = self.grid.aliases.index.get_indexer(ids.categories)[ids.codes]
        index = (self.grid.positions[owner], table["year"] - self.grid.years[0], table["month"])
        cells = np.ravel_multi_index(index, self.values.shape)
        values, days = table["value"].to_numpy(), table["days"].to_numpy()
        waiting = np.arange(len(cells))
        while len(waiting):
            repeated = pd.Index(cells[waiting]).duplicated()
            rows, waiting = waiting[~repeated], waiting[repeated]
            self._merge(cells[rows], values[rows], days[rows], owner[rows])

    def _merge(
        self, cells: np.ndarray, values: np.ndarray, days: np.ndarray, owner: np.ndarray
    ) -> None:
        """Add up days that differ. Where days overlap, keep the fuller record."""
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

    def finish(self, rule: Rule) -> tuple[np.ndarray, np.ndarray]:
        """Yearly and monthly values, NaN where the rule is not met."""
        grid, name, log = self.grid, self.variable, self.log
        reason = f"{name} has conflicting duplicates in two files, so neither is used"
        log.drop_where(self.conflict, "value", reason, lambda cell: grid.place(cell, grid.slots))
        self.values[self.conflict] = np.nan
        yearly = np.where(self.days[..., 0] > 0, self.values[..., 0], np.nan)
        monthly, days, lengths = self.values[..., 1:], self.days[..., 1:], grid.month_lengths
        if not days.any():
            self._drop_false_droughts(yearly, None, np.zeros(yearly.shape, bool))
            return yearly, np.broadcast_to(np.nan, monthly.shape)

        accepted = rule.accepts(name, days, lengths)
        reason = f"{name}: {rule.fault(name)}"
        log.drop_where(~accepted & (days > 0), "month", reason, lambda cell: grid.place(cell, 12))
        if name == "wind_speed":
            stuck = accepted & (days != GIVEN) & (monthly == 0)
            reason = "wind_speed is zero all month, so it was not being measured"
            log.drop_where(stuck, "month", reason, lambda cell: grid.place(cell, 12))
            accepted &= ~stuck
        is_mean = VARIABLES[name].kind == "mean"
        from_days = accepted & (days != GIVEN)
        if not is_mean:
            np.multiply(monthly, lengths, out=monthly, where=from_days)
        np.divide(monthly, np.bitwise_count(days), out=monthly, where=from_days)
        monthly[~accepted] = np.nan

        weights = lengths / lengths.sum(axis=1, keepdims=True) if is_mean else np.ones((1, 12))
        # Rounded, so that the order in which days were added leaves no trace.
        from_months = np.einsum("sym,ym->sy", monthly, weights).round(9)
        yearly = np.where(np.isnan(yearly), from_months, yearly)
        incomplete = np.isnan(yearly) & days.any(axis=2)
        log.drop_where(incomplete, "year", f"{name}: a month is missing", grid.place)
        scaled = from_days & (np.bitwise_count(days) < lengths)
        if not is_mean and scaled.any():
            reason = f"{name} is scaled up from the days observed to the whole month"
            log.assume("month", reason, grid.place(int(scaled.argmax()), 12), int(scaled.sum()))
        self._drop_false_droughts(yearly, monthly, from_days.all(axis=2))
        return yearly, monthly

    def _drop_false_droughts(
        self, yearly: np.ndarray, monthly: np.ndarray | None, from_days: np.ndarray
    ) -> None:
        """A year with next to no rain at a normally wet station means that nobody reported.

        Counts of days that the source gives as such are taken at their word.
        """
        if self.variable not in ("precipitation", "rainy_days", "wet_days"):
            return
        usual = (
            pd.DataFrame(np.where(yearly > 0, yearly, np.nan)).median(axis=1).to_numpy()[:, None]
        )
        if self.variable == "precipitation":
            dry = (yearly < UNREPORTED_RAIN * usual) & (usual >= _NORMALLY_WET_MM)
        else:
            dry = (yearly == 0) & from_days & (usual >= _NORMALLY_WET_DAYS)
        little = f"under {UNREPORTED_RAIN:.0%} of the usual for a year"
        for years, amount in ((dry & (yearly == 0), "zero all year"), (dry & (yearly > 0), little)):
            reason = f"{self.variable} is {amount} at a normally wet station"
            self.log.drop_where(years, "year", reason, self.grid.place)
        yearly[dry] = np.nan
        if monthly is not None:
            monthly[dry] = np.nan


def _series(
    paths: Sequence[Path], column: str, grid: Grid, rule: Rule, log: Log
) -> tuple[np.ndarray, np.ndarray] | None:
    """The yearly and monthly values of one column of the summaries, if any has it."""
    sums = None
    for table in read_variable(paths, column):
        sums = sums or _Sums(grid, column.removesuffix(DERIVED), log)
        sums.add(table)
    if sums is None:
        return None
    yearly, monthly = sums.finish(rule)
    return yearly, monthly.astype(np.float32)


def _coverage(yearly: np.ndarray, monthly: np.ndarray) -> np.ndarray:
    """Each station's complete years; any month at all breaks a tie."""
    return np.isfinite(yearly).sum(axis=1) + np.isfinite(monthly).any(axis=(1, 2)) / 2


def _variable(
    paths: Sequence[Path], name: str, grid: Grid, rule: Rule, log: Log
) -> tuple[np.ndarray, np.ndarray] | None:
    """At each station the reported or the derived series, whichever is longer, but never a mix."""
    reported_log, derived_log = Log(), Log()
    reported = _series(paths, name, grid, rule, reported_log)
    derived = _series(paths, name + DERIVED, grid, rule, derived_log)
    if derived is None:
        log.extend(reported_log.rows())
        return reported
    chosen = _coverage(*derived) > (_coverage(*reported) if reported else 0)
    if not chosen.all():
        log.extend(reported_log.rows())
    if chosen.any() or reported is None:
        log.extend(derived_log.rows())
    if name in _DERIVATIONS:
        example = f"station {grid.stations[int(chosen.argmax())]}"
        log.assume("station", _DERIVATIONS[name], example, int(chosen.sum()))
    if reported is None:
        return derived
    for kept, replacement in zip(reported, derived, strict=True):
        kept[chosen] = replacement[chosen]
    return reported


def assemble(paths: Sequence[Path], grid: Grid, rule: Rule, log: Log) -> xr.Dataset:
    """The weather of the summaries. A variable without any value is left out."""
    weather = xr.Dataset(coords={"station": grid.stations.to_numpy(object), "year": grid.years})
    for name in VARIABLES:
        series = _variable(paths, name, grid, rule, log)
        if series is None:
            continue
        yearly, monthly = series
        has_months = np.isfinite(monthly).any()
        if has_months or np.isfinite(yearly).any():
            weather[name] = (("station", "year"), yearly)
        if has_months:
            weather[f"{name}_monthly"] = (("station", "year", "month"), monthly)
            weather.coords["month"] = np.arange(1, 13)
    return weather
