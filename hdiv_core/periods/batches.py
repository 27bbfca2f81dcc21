"""From a table of losses to batches of stations that one matrix of resamples can serve."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import xarray as xr

from hdiv_core.arrays import Floats, Integers, Mask
from hdiv_core.periods import block as blocks
from hdiv_core.periods import serial
from hdiv_core.periods.block import Block
from hdiv_core.periods.rules import Rule
from hdiv_core.periods.statistic import Statistic

_LOSSES_AT_ONCE = 1_000_000
#: Options × resamples in a batch.
_MEANS_AT_ONCE = 4_000_000


@dataclass(frozen=True)
class Batch:
    """Stations with the same numbers of years, and only the options that contend at each."""

    block: Block
    stations: Integers  # rows of the table
    options: Integers  # (station, contender): columns of the table
    years: Integers  # all of the table's
    valid: Mask  # (station, year)
    rho: Floats  # the lag-1 correlation that is allowed for
    series: Floats  # (station, valid year): ``serial.first_component``, or 0 without an allowance


@dataclass(frozen=True)
class Table:
    """Losses in the years of two periods, the first period's first."""

    losses: Floats  # (station, year, action)
    years: Integers
    valid: Mask  # (station, year)
    counts: Integers  # (station, period), of valid years

    def batches(
        self,
        rule: Rule,
        needed: tuple[int, int],
        shuffles: int,
        seed: int,
        statistic: Statistic,
        *,
        adjusts: bool,
    ) -> Iterator[Batch]:
        """The stations with the years ``needed``. A batch's have similar numbers of contenders."""
        for stations in self._groups(needed):
            columns, n_before = blocks.front(self.valid[stations]), int(self.counts[stations[0], 0])
            packed = self.losses[stations[:, None], columns].swapaxes(1, 2)
            rho, series = np.zeros(len(stations)), np.zeros(columns.shape)
            spread = np.ones((3, len(stations)))
            block = Block(packed, n_before, rule.at(stations), spread, seed, statistic)
            if adjusts:
                series = serial.first_component(packed)
                rho = blocks.persistence(block, series, self.years[columns])
                spread = blocks.serial_spread(self.years[columns], n_before, rho)
                block = replace(block, spread=spread)
            options = block.contenders()
            at_once = _MEANS_AT_ONCE // max(shuffles, blocks.BOOTSTRAP_DRAWS)
            for rows, _ in blocks.alike_in_width(options.sum(axis=1), at_once):
                yield Batch(
                    block.at(rows, options[rows]),
                    stations[rows],
                    blocks.front(options[rows]),
                    self.years,
                    self.valid[stations[rows]],
                    rho[rows],
                    series[rows],
                )

    def _groups(self, needed: tuple[int, int]) -> Iterator[Integers]:
        for sizes in np.unique(self.counts[(self.counts >= needed).all(axis=1)], axis=0):
            group = np.flatnonzero((self.counts == sizes).all(axis=1))
            step = max(1, _LOSSES_AT_ONCE // self.losses[0].size)
            yield from np.split(group, range(step, len(group), step))


def arranged(losses: xr.DataArray, before: Sequence[int], after: Sequence[int]) -> Table:
    """Check the losses, and put their years in order."""
    if set(losses.dims) != {"station", "year", "action"} or "year" not in losses.coords:
        raise ValueError("losses needs the dimensions station, year (with labels) and action.")
    labels = losses["year"].to_numpy()
    if len(set(labels)) < len(labels):
        raise ValueError("losses has the same year twice.")
    first, second = (np.flatnonzero(np.isin(labels, period)) for period in (before, after))
    order = np.concatenate([first, second])
    table = np.asarray(losses.transpose("station", "year", "action"), dtype=float)
    if not np.array_equal(order, np.arange(len(labels))):
        table = table[:, order]
    if np.isinf(table).any():
        raise ValueError("losses has infinite values. Use NaN for an action that is ruled out.")
    known = np.isfinite(table)
    valid, offered = known.any(axis=2), known.any(axis=1)
    if np.count_nonzero(known) != valid.sum(axis=1) @ offered.sum(axis=1):
        raise ValueError(
            "At a station, a loss may be NaN for every action of a year (a missing year) or "
            "for every year of an action (an action that is ruled out), but not otherwise."
        )
    counts = np.column_stack([part.sum(axis=1) for part in np.split(valid, [len(first)], axis=1)])
    return Table(table, labels[order], valid, counts)
