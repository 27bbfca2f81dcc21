"""The columns of a yearly table that hdiv does not know, kept under their own names."""

import calendar
import re
import unicodedata
from collections.abc import Callable

import numpy as np

from data_pipelines import limits
from data_pipelines.errors import UserError
from data_pipelines.files.numbers import NEGATIVE_CODES
from data_pipelines.files.sheets import Sheet
from data_pipelines.ingest.options import Options
from data_pipelines.ingest.records import Reading
from data_pipelines.ingest.table.headers import TIME, Column, guess
from data_pipelines.weather.variables import LARGEST_OWN_VALUE, Variable, is_own_name, own_variable

#: By position, the names and descriptions of columns.
Own = dict[int, tuple[str, Variable]]
#: Stands for such a column's name in a preview.
OWN = "own"

# A header with one of these words, or that is one of the next, is about the rows and no variable.
_BOOKKEEPING = {"flag", "flags", "qflag", "qc", "id", "code", "attributes", "unnamed"}
_BOOKKEEPING_ALONE = {"index", "row", "no", "nr", "n", "number", "fid", "objectid", "quality"}
_BOOKKEEPING_ALONE |= {"status", "source", "version", "wban", "x", "y", "decade"}
_BOOKKEEPING_ALONE |= {name.lower() for name in (*calendar.month_name, *calendar.month_abbr)}
_LABEL_AND_UNIT = re.compile(r"(.+?)\s*[(\[]([^()\[\]]*)[)\]]", re.DOTALL)


def own_name(label: str) -> str:
    """What formulas call a column: its label if that can be a name, and otherwise its words."""
    name = unicodedata.normalize("NFKC", label)
    name = name if name.isidentifier() else "_".join(_words(name))
    return next(filter(is_own_name, (name, f"my_{name}", f"{name}_value")), "")


def _words(text: str) -> list[str]:
    return "".join(c if f"a{c}".isidentifier() and c != "_" else " " for c in text.lower()).split()


def label_and_unit(header: str) -> tuple[str, str]:
    """The parts of a header such as "River flow (m³/s)"."""
    header = re.sub(r"^'(?=[=+\-@])", "", " ".join(header.split()))
    found = _LABEL_AND_UNIT.fullmatch(header)
    return (found[1], found[2].strip()) if found else (header, "")


def is_by_year(columns: list[Column]) -> bool:
    """Whether the headers alone show that a table is yearly."""
    return {column.name for column in columns} & set(TIME) == {"year"}


def candidates(sheet: Sheet, columns: list[Column], options: Options) -> Own:
    """The columns that may be variables: all with a number in them, but flags and ids."""
    parts = {}
    mapped = {header.strip().casefold() for header in options.columns}
    units = {header.strip().casefold(): unit for header, unit in options.units.items()}
    for position, column in enumerate(columns):
        words = _words(column.header)
        if (
            words
            and not (column.name or guess(column.header).name)
            and column.header.casefold() not in mapped
            and not _BOOKKEEPING.intersection(words)
            and "".join(words) not in _BOOKKEEPING_ALONE
            and not "".join(words).isdigit()
            and len(column.header) <= limits.MAX_LABEL_LENGTH
            and sheet.distinct(position)[0].str.fullmatch(r"[^\w]*\d[\d\W eE]*").any()
        ):
            label, unit = label_and_unit(column.header)
            stated = units.get(column.header.casefold())
            parts[position] = label, (stated or unit)[: limits.MAX_LABEL_LENGTH]
    labels = [own_name(label) for label, _ in parts.values()]
    found: dict[str, tuple[int, Variable]] = {}
    for position, (label, unit) in parts.items():
        if labels.count(own_name(label)) > 1:  # as in "Flow (upper)" and "Flow (lower)"
            label, unit = columns[position].header, ""
        if name := own_name(label):
            found.setdefault(name, (position, own_variable(label, unit)))
    kept = list(found.items())[: limits.MAX_OWN_VARIABLES]
    return {position: (name, variable) for name, (position, variable) in kept}


def read_own_columns(
    sheet: Sheet, own: Own, read: Callable[[int], np.ndarray], reading: Reading
) -> dict[str, np.ndarray]:
    """The numbers of the ``candidates``. One that cannot be read is left out, and fails nothing."""
    numbers = {}
    for position, (name, variable) in own.items():
        header = sheet.header[position]
        try:
            values = read(position)
        except UserError as error:
            reason = f"'{header}' is not all numbers, or its decimal mark is unclear"
            reading.log.add("dropped", "column", reason, 1, str(error), error.remedies)
            continue
        coded = np.isin(values, NEGATIVE_CODES) | (np.abs(values) > LARGEST_OWN_VALUE)
        reason = f"{name} holds a code for missing, such as -999"
        reading.log.drop_where(coded, "value", reason, sheet.row_place)
        numbers[name] = np.where(coded, np.nan, values)
        reading.own.append((name, variable))
        reason = f"'{header}' is kept unchecked, as a variable of your own named {name}"
        reading.log.note("column", reason, sheet.origin)
    return numbers
