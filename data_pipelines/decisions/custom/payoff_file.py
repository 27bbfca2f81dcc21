"""A payoff table from a CSV file or workbook: the weather first, then a column for each option."""

import re
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from data_pipelines.decisions.custom.table import MAX_NUMBER, check_table
from data_pipelines.errors import Question, UserError
from data_pipelines.files.archives import Member
from data_pipelines.files.numbers import read_numbers
from data_pipelines.files.sheets import Sheet, read_sheets
from data_pipelines.ingest.table.headers import guess
from data_pipelines.limits import MAX_PAYOFF_BYTES, MB
from data_pipelines.weather.variables import VARIABLES

_NUMBER = re.compile(r"'?[-+−–]?[\d.,]+([;\t|].*)?")


def read_payoffs(path: Path, *, decimal: str | None = None) -> dict[str, Any]:
    """The ``points`` and ``payoffs`` of a ``table`` decision, in rising order of the weather.

    ``decimal`` is "point" or "comma". Without it, a number such as 1,200 that nothing else in the
    file settles raises a ``Question``.
    """
    sheet = _only_sheet(path)
    filled = pd.DataFrame({column: sheet.text(column) != "" for column in sheet.cells})
    sheet.cells = sheet.cells[filled.any(axis=1).to_numpy()]
    columns = [c for c, name in enumerate(sheet.header) if name or filled[c].any()]
    columns[1:] = [column for column in columns[1:] if not _holds_remarks(sheet, column)]
    if len(columns) < 3:
        raise UserError(
            f"{sheet.origin} needs a column of weather values, then one for each of two or more "
            "options."
        )
    weather, *options = columns
    _check_names(sheet, weather, options)

    numbers = _numbers(sheet, columns, decimal)
    if (repeated := pd.Series(numbers[weather]).duplicated().to_numpy()).any():
        raise UserError(sheet.fault(weather, repeated, "is in an earlier row too. Keep one."))
    order = np.argsort(numbers[weather])
    points = numbers[weather][order].tolist()
    payoffs = {sheet.header[column]: numbers[column][order].tolist() for column in options}
    check_table(points, payoffs)
    return {"points": points, "payoffs": payoffs}


def _header_score(row: list[str]) -> int:
    """A header names the most options. A row that starts with a number is no header."""
    cells = [cell for cell in row if cell]
    return 0 if _NUMBER.fullmatch(cells[0]) else sum(map(bool, row[1:]))


def _holds_remarks(sheet: Sheet, column: int) -> bool:
    """Whether a column has words in it, and no cell that could be meant as a number."""
    texts = sheet.distinct(column)[0]
    return bool((texts != "").any() and not texts.str.contains(r"\d").any())


def _only_sheet(path: Path) -> Sheet:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_PAYOFF_BYTES + 1)
    except OSError as error:
        raise UserError(f"Cannot read {path.name}: {error.strerror}.") from None
    if len(content) > MAX_PAYOFF_BYTES:
        raise UserError(f"{path.name} is over {MAX_PAYOFF_BYTES / MB:g} MB, too large for payoffs.")
    sheets = [s for s in read_sheets(Member(path.name, content), _header_score) if len(s.cells)]
    if not sheets:
        raise UserError(f"{path.name} has no rows of payoffs below a header.")
    tables = [sheet for sheet in sheets if len(sheet.header) >= 3] or sheets[:1]
    if len(tables) > 1:
        raise UserError(
            f"{' and '.join(sheet.origin for sheet in tables[:2])} both hold a table. Save the "
            "payoffs in a file of their own."
        )
    return tables[0]


def _check_names(sheet: Sheet, weather: int, options: list[int]) -> None:
    place = f"{sheet.origin}, header"
    if _NUMBER.fullmatch(sheet.header[weather]):
        raise UserError(
            f"{place}: it starts with the number {sheet.header[weather]}. The first row must name "
            "the weather variable and then the options."
        )
    names = [sheet.header[column] for column in options]
    misplaced = [name for name in names if guess(name).name in VARIABLES]
    if misplaced and guess(sheet.header[weather]).name not in VARIABLES:
        raise UserError(
            f"{place}: '{misplaced[0]}' looks like the weather, which belongs in the first column. "
            "Move it there, or name the first column after its variable, such as temperature."
        )
    for position, (column, name) in enumerate(zip(options, names, strict=True)):
        if not name:
            raise UserError(f"{place}, column {column + 1}: the option has no name.")
        if name in names[:position]:
            raise UserError(f"{place}, column {column + 1}: a second option is named '{name}'.")
    sheet.header[weather] = sheet.header[weather] or "weather"


def _numbers(sheet: Sheet, columns: list[int], decimal: str | None) -> dict[int, np.ndarray]:
    try:
        sizes = dict.fromkeys(columns, MAX_NUMBER)
        numbers = read_numbers(sheet, sizes, decimal, may_be_empty=False)
    except Question as question:
        # The upload of payoffs has no setting for the decimal mark.
        advice = "Write it with no thousands separator, or with fewer or more than three decimals."
        raise Question(f"{question} {advice}") from None
    for column, values in numbers.items():
        if (unusable := ~np.isfinite(values)).any():
            raise UserError(sheet.fault(column, unusable, "is not a number. Every cell needs one."))
    return numbers
