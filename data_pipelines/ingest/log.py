"""What was dropped or assumed on the way from files to a dataset, counted by reason."""

import json
from collections.abc import Callable, Iterable, Sequence

import numpy as np
import pandas as pd
import xarray as xr

from data_pipelines.errors import Remedy, remedies_from
from data_pipelines.files.sheets import Sheet
from data_pipelines.files.storage import damage_explained
from data_pipelines.files.text import UNICODE
from data_pipelines.weather.dataset import LOG_COLUMNS, advised_log
from data_pipelines.weather.periods import format_years

#: Every one of these that is left out is listed. Of other things, so many for each reason.
ALL_LISTED, MOST_LISTED = ("file", "sheet", "station", "year"), 100
#: The attribute that lists them. A result copies the log without it.
CASES = "log_cases"


class Log:
    """Counts by action, thing and reason. Each keeps the first place where it happened.

    What was left out is also listed as cases: a place, its years if any, and how many it counts.
    """

    def __init__(self) -> None:
        self._entries: dict[tuple[str, str, str], tuple[int, str, tuple[Remedy, ...]]] = {}
        self._cases: dict[tuple[str, str, str], list[Sequence]] = {}

    def add(
        self,
        action: str,
        what: str,
        reason: str,
        count: int,
        example: str,
        remedies: Iterable[Sequence] = (),
        cases: Sequence[Sequence] = (),
    ) -> None:
        """Count ``what`` (file, column, row, value, month, year or station) under a reason."""
        if count and action == "dropped":
            listed = self._cases.setdefault((action, what, reason), [])
            listed += cases or [(example, "", 1)]
            if what not in ALL_LISTED:
                del listed[MOST_LISTED:]
        if count:
            first = (0, example, remedies_from(remedies))
            earlier, example, advice = self._entries.get((action, what, reason), first)
            self._entries[action, what, reason] = (earlier + int(count), example, advice)

    def drop(self, what: str, reason: str, example: str, count: int = 1) -> None:
        """Count things that were left out."""
        self.add("dropped", what, reason, count, example)

    def assume(self, what: str, reason: str, example: str, count: int = 1) -> None:
        """Count things that were read in a way that the input did not spell out."""
        self.add("assumed", what, reason, count, example)

    def note(self, what: str, reason: str, example: str, count: int = 1) -> None:
        """Count things that were kept, and that the user should know about."""
        self.add("noted", what, reason, count, example)

    def warn(self, what: str, reason: str, example: str, count: int = 1) -> None:
        """Count things that were kept, although they may well be wrong."""
        self.add("warning", what, reason, count, example)

    def note_encoding(self, sheet: Sheet) -> None:
        """Log the code page of a table, since another one could have been meant."""
        if sheet.encoding and sheet.encoding not in UNICODE:
            reason = f"the text is in {sheet.encoding}"
            self.add("assumed", "file", reason, 1, sheet.origin, [Remedy("encoding")])

    def drop_where(
        self, dropped: np.ndarray, what: str, reason: str, place: Callable[[int], str]
    ) -> None:
        """Count the true entries of a mask. ``place`` describes an index of the flattened mask."""
        if len(found := np.flatnonzero(dropped)):
            listed = len(self._cases.get(("dropped", what, reason), ()))
            room = None if what in ALL_LISTED else max(1, MOST_LISTED - listed)
            cases = [(place(int(index)), "", 1) for index in found[:room]]
            self.add("dropped", what, reason, len(found), cases[0][0], cases=cases)

    def drop_years(
        self, dropped: np.ndarray, reason: str, stations: Sequence[str], years: np.ndarray
    ) -> None:
        """Count the true entries of a mask by station and year."""
        rows = np.flatnonzero(dropped.any(axis=1)).tolist()
        lost = [(f"station {stations[row]}", years[dropped[row]].tolist()) for row in rows]
        if lost:
            cases = [(station, format_years(its), len(its)) for station, its in lost]
            example = f"{lost[0][0]}, {lost[0][1][0]}"
            self.add("dropped", "year", reason, int(dropped.sum()), example, cases=cases)

    def rows(self) -> list[list]:
        """The entries, as rows of ``LOG_COLUMNS`` followed by their remedies and cases."""
        return [[*key, *entry, self._cases.get(key, [])] for key, entry in self._entries.items()]

    def extend(self, rows: list[list]) -> None:
        """Add the rows of another log."""
        for row in rows:
            self.add(*row)

    def to_json(self) -> str:
        """The log as the dataset stores it."""
        entries = [dict(zip([*LOG_COLUMNS, "remedies"], row, strict=False)) for row in self.rows()]
        return json.dumps(entries, ensure_ascii=False)

    def attributes(self) -> dict[str, str]:
        """The log and its cases, for a dataset."""
        cases = json.dumps([row[-1] for row in self.rows()], ensure_ascii=False)
        return {"log": self.to_json(), CASES: cases}


def station_label(stations: pd.DataFrame, row: int) -> str:
    """The station at a position of a table of them, by its id and any name."""
    station, name = stations.index[row], stations["name"].iloc[row]
    return f"station {station}" + (f" ({name})" if name and name != station else "")


def stored_rows(dataset: xr.Dataset) -> list[list]:
    """A dataset's log as ``Log.rows``. One made by hdiv 0.1 has no cases."""
    rows = advised_log(dataset).to_numpy().tolist()
    cases = json.loads(dataset.attrs.get(CASES, "[]"))
    cases = cases if len(cases) == len(rows) else [[]] * len(rows)
    return [[*row, listed] for row, listed in zip(rows, cases, strict=True)]


def left_out(dataset: xr.Dataset) -> pd.DataFrame:
    """What was left out of a dataset, case by case: what, which, years and why."""
    found = []
    with damage_explained("The list of what was left out"):
        for action, what, reason, count, example, _, cases in stored_rows(dataset):
            if action == "dropped":
                cases = cases or [(example, "", 1)]
                found += [(what, str(which), str(years), reason) for which, years, _ in cases]
                if (rest := count - sum(case[2] for case in cases)) > 0:
                    found.append((what, f"and {rest:,} more", "", reason))
    found.sort(key=lambda case: (*ALL_LISTED, case[0]).index(case[0]))
    return pd.DataFrame(found, columns=["what", "which", "years", "why"])
