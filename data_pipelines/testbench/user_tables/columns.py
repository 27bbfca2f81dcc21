"""A table of measurements, and which of its columns can be tested."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd

from data_pipelines.errors import Remedy, UserError, did_you_mean
from data_pipelines.files.archives import Member, Unreadable, members_of
from data_pipelines.files.numbers import read_numbers
from data_pipelines.files.sheets import Sheet
from data_pipelines.ingest.options import DECIMAL_MARKS, require_choice
from data_pipelines.testbench.user_tables.layout import cell_kinds, find_table

_TIME = r"year|yr|month|day|date|time ?stamp|date ?time|año|ano|année|jahr|fecha|datum|연도|年"
_IDENTIFIER = r"(.* )?(id|code|index)|id .*|station( no\.?| number)?|row|no\.|#|unnamed: \d+"


def name_key(name: str) -> str:
    """A column's name normalised for case and spacing."""
    return re.sub(r"[\s_]+", " ", unicodedata.normalize("NFKC", name)).strip().casefold()


@dataclass(frozen=True, eq=False)
class Table:
    #: What sentences and legends call it.
    name: str
    sheet: Sheet
    has_header: bool
    decimal: str | None
    #: How the file was read, where that is not plain.
    notes: list[str]

    def __len__(self) -> int:
        return len(self.sheet.cells)

    @cached_property
    def columns(self) -> list[str]:
        """The names of the columns that have a name or any content."""
        return [self.sheet.header[position] for position in self.sheet.cells]

    @cached_property
    def unusable(self) -> dict[str, str]:
        """Why each of these columns cannot be tested."""
        reasons = {}
        for name in self.columns:
            numbers, words = (rows.sum() for rows in cell_kinds(self.sheet, self._at(name)))
            if numbers <= words:
                reasons[name] = "holds text or dates" if words else "is empty"
        return reasons

    @cached_property
    def labels(self) -> dict[str, str]:
        """Why each of these columns of numbers seems to label the rows, not to measure them."""
        reasons = {}
        for name in (name for name in self.columns if name not in self.unusable):
            if re.fullmatch(_TIME, name_key(name)):
                reasons[name] = "tells the time"
            elif re.fullmatch(_IDENTIFIER, name_key(name)):
                reasons[name] = "is an identifier"
            elif self._counts_up(name):
                reasons[name] = "only counts the rows or the years"
        return reasons

    @property
    def measurements(self) -> list[str]:
        """The columns to test by default. Row labels are used only if there are no others."""
        numeric = [name for name in self.columns if name not in self.unusable]
        return [name for name in numeric if name not in self.labels] or numeric

    def find(self, name: str) -> str | None:
        """This table's spelling of a column's name."""
        return self._spellings.get(name_key(name))

    def require(self, name: str) -> str:
        """The spelling of a column that must be there and hold numbers."""
        if (found := self.find(name)) is None:
            raise UserError(
                f"{self.name} has no column '{name}'. Its columns are {quoted(self.columns)}."
                + did_you_mean(name, self.columns)
            )
        if found in self.unusable:
            raise UserError(f"{self.name}: the column '{found}' {self.unusable[found]}.")
        return found

    def texts(self, name: str) -> np.ndarray:
        return np.asarray(self.sheet.text(self._at(name)))

    def values(self, names: Sequence[str], *, keep_missing: bool) -> pd.DataFrame:
        """Columns as numbers, or as text if they hold that, indexed by their rows in the file."""
        sizes = {self._at(name): np.inf for name in names if name not in self.unusable}
        read = read_numbers(self.sheet, sizes, self.decimal, may_be_empty=False)
        for position, values in read.items():
            if (huge := np.abs(values) > 1e100).any():
                raise UserError(self.sheet.fault(position, huge, "is too large to be tested."))
        columns = {self.sheet.header[position]: values for position, values in read.items()}
        for name in set(names) - set(columns):
            columns[name] = np.array([text or None for text in self.texts(name)], object)
        found = pd.DataFrame(columns, self.sheet.cells.index, list(names))
        missing = found.isna().to_numpy()
        if missing.any() and not keep_missing:
            row, column = np.argwhere(missing)[0]
            raise UserError(
                f"{self.sheet.row_place(row)}, column '{names[column]}': the value is missing. "
                f"Values are missing in {missing.any(axis=1).sum():,} of {len(self):,} rows. "
                "Fill them in.",
                Remedy("drop_missing"),
            )
        return found

    @cached_property
    def _spellings(self) -> dict[str, str]:
        return {name_key(name): name for name in self.columns}

    def _at(self, name: str) -> int:
        return self.sheet.header.index(name)

    def _counts_up(self, name: str) -> bool:
        texts, codes = self.sheet.distinct(self._at(name))
        if not len(texts) == len(codes) > 4 or not texts.str.fullmatch(r"[0-9]{1,9}").all():
            return False
        return bool((np.abs(np.diff(texts.to_numpy(int)[codes])) == 1).all())


def quoted(names: Sequence[str]) -> str:
    """The first few names, for a message."""
    shown = ", ".join(f"'{name[:40]}'" for name in names[:10])
    return shown + (f" and {len(names) - 10:,} more" if len(names) > 10 else "")


def read_table(path: Path, *, decimal: str | None = None) -> Table:
    """The one table in a CSV file or a workbook, compressed or not."""
    if not path.is_file():
        raise UserError(f"There is no file {path}.")
    members = list(islice(members_of(path), 2))
    if len(members) != 1:
        raise UserError(f"{path.name} must hold one table. Unpack it, and name the table's file.")
    if isinstance(members[0], Unreadable):
        raise UserError(members[0].message)
    return table_of(members[0], decimal=decimal)


def table_of(member: Member, *, decimal: str | None = None) -> Table:
    if decimal is not None:
        require_choice(decimal, DECIMAL_MARKS, "a decimal mark")
    sheet, has_header, notes = find_table(member, decimal)
    blank = [c for c in sheet.cells if not sheet.header[c] and not sheet.distinct(c)[0].any()]
    sheet.cells = sheet.cells.drop(columns=blank)
    seen = set()
    for number, position in enumerate(sheet.cells, 1):
        name = " ".join(sheet.header[position].removeprefix("# ").split())
        sheet.header[position] = name = name or f"column {number}"
        if name_key(name) in seen:
            raise UserError(f"{sheet.origin} has two columns named '{name}'. Rename one.")
        seen.add(name_key(name))
    table = Table(member.name, sheet, has_header, decimal, notes)
    if not table.measurements:
        raise UserError(
            f"{sheet.origin} has no column of numbers; its columns are {quoted(table.columns)}. "
            "Cells must hold numbers without units, with commas, semicolons or tabs between them."
        )
    return table
