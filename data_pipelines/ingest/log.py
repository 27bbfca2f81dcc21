"""What was dropped or assumed on the way from files to a dataset, counted by reason."""

import json
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from data_pipelines.errors import Remedy, remedies_from
from data_pipelines.files.sheets import Sheet
from data_pipelines.files.text import UNICODE
from data_pipelines.weather.dataset import LOG_COLUMNS


class Log:
    """Counts by action, thing and reason. Each keeps the first place where it happened."""

    def __init__(self) -> None:
        self._entries: dict[tuple[str, str, str], tuple[int, str, tuple[Remedy, ...]]] = {}

    def add(
        self,
        action: str,
        what: str,
        reason: str,
        count: int,
        example: str,
        remedies: Iterable[Sequence] = (),
    ) -> None:
        """Count ``what`` (file, column, row, value, month, year or station) under a reason."""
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
        if dropped.any():
            self.drop(what, reason, place(int(dropped.argmax())), int(dropped.sum()))

    def rows(self) -> list[list]:
        """The entries, as rows of ``LOG_COLUMNS`` followed by their remedies."""
        return [[*key, *entry] for key, entry in self._entries.items()]

    def extend(self, rows: list[list]) -> None:
        """Add the rows of another log."""
        for row in rows:
            self.add(*row)

    def to_json(self) -> str:
        """The log as the dataset stores it."""
        entries = [dict(zip([*LOG_COLUMNS, "remedies"], row, strict=True)) for row in self.rows()]
        return json.dumps(entries, ensure_ascii=False)
