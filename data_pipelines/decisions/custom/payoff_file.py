"""A payoff table from a CSV file or workbook: the weather first, then a column for each option."""

import re
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from data_pipelines.decisions.custom.table import MAX_NUMBER, check_table
from data_pipelines.errors import Question, UserError
from data_pipelines.files.archives import Member
from data_pipelines.files.numbers import read_numbers
from data_pipelines.files.sheets import Sheet, read_sheets
from data_pipelines.ingest.table.headers import guess
from data_pipelines.ingest.table.own_columns import label_and_unit, own_name
from data_pipelines.ingest.units import UNITS_ON_OFFER, convert, find_unit
from data_pipelines.limits import MAX_PAYOFF_BYTES, MB
from data_pipelines.weather.dataset import variables_of
from data_pipelines.weather.variables import VARIABLES, described

_NUMBER = re.compile(r"'?[-+−–]?[\d.,]+([;\t|].*)?")


def read_payoffs(
    path: Path, *, decimal: str | None = None, dataset: xr.Dataset | None = None, variable: str = ""
) -> dict[str, Any]:
    """The ``points`` and ``payoffs`` of a ``table`` decision, in rising order of the weather.

    Where the first header tells which it is, they come with the ``variable`` and in its unit. A
    header that tells only a unit means the given ``variable`` if that fits, and otherwise the first
    of the ``dataset`` that does.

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
    with_unit = [column for column in columns if guess(sheet.header[column]).unit]
    if len(with_unit) == 1 and guess(sheet.header[columns[0]]).name not in VARIABLES:
        columns.sort(key=lambda column: column not in with_unit)
    weather, *options = columns
    _check_names(sheet, weather, options)

    numbers = _numbers(sheet, columns, decimal)
    if (repeated := pd.Series(numbers[weather]).duplicated().to_numpy()).any():
        raise UserError(sheet.fault(weather, repeated, "is in an earlier row too. Keep one."))
    order = np.argsort(numbers[weather])
    name, unit = _variable_and_unit(sheet.header[weather], sheet.origin, dataset, variable)
    values = numbers[weather][order]
    points = (convert(values, name, unit, 365.25).round(9) if unit else values).tolist()
    payoffs = {sheet.header[column]: numbers[column][order].tolist() for column in options}
    check_table(points, payoffs)
    return {"points": points, "payoffs": payoffs} | ({"variable": name} if name else {})


def _variable_and_unit(
    header: str, origin: str, dataset: xr.Dataset | None, chosen: str
) -> tuple[str, str]:
    """What the weather's header names, and the unit to convert from. Either may be ""."""
    header = header.translate(str.maketrans("（）", "()"))
    label, stated = label_and_unit(header)
    about = VARIABLES if dataset is None else described(dataset.attrs)
    named = {own_name(label).casefold(), label.casefold()}
    names = [
        name
        for name, each in about.items()
        if named & {name.casefold(), label_and_unit(each.label)[0].casefold()}
    ]
    if names and header.casefold() == about[names[0]].label.casefold():
        return names[0], ""
    if (column := guess(header)).name in VARIABLES:
        name, stated = str(column.name), column.odd_unit or column.unit or ""
    elif names:
        name = names[0]
    else:
        present = [] if dataset is None else [chosen, *variables_of(dataset)]
        units = ((name, find_unit(name, stated or label)) for name in present)
        return next(((name, unit) for name, unit in units if unit), ("", ""))
    if stated in ("", about[name].unit) or not about[name].unit:
        return name, ""
    if unit := find_unit(name, stated):
        return name, unit
    offer = ", ".join(UNITS_ON_OFFER.get(name, [about[name].unit]))
    raise UserError(
        f"{origin}, header '{header}': '{stated}' is not a unit of {name} that hdiv knows. "
        f"Use {offer}."
    )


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
