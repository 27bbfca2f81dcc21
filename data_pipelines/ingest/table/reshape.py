"""Tables with times across the columns, or variables down the rows, as tables with neither."""

import re
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from data_pipelines.errors import UserError
from data_pipelines.files.dates import month_named
from data_pipelines.files.sheets import Sheet, require_room
from data_pipelines.ingest.table.headers import WEATHER, bare, guess

_DATES = {
    "years": r"(1[789]|2[012])\d\d",
    "months": r"\d{4}[-/ ]\d\d?|\d\d?[-/]\d{4}|[^\W\d]{3,9}[- ]\d\d(\d\d)?|\d{4}-\d\d-01",
    "days": r"\d{4}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d{4}",
}
_VARIABLES = ("parameter", "variable", "element", "indicator", "indicatorname")
#: Headers that say nothing of what their column holds.
VALUES = ("value", "values", "valor", "valeur", "wert", "amount")
_MOST_VARIABLES = 60


@dataclass(frozen=True)
class Across:
    """Columns that each stand for a time: the ``name`` of that time, and its text by position.

    ``header`` (months, days, hours or years) stands for all of these columns in a mapping.
    """

    header: str
    name: str
    labels: dict[int, str]


def times_across(header: list[str]) -> Across | None:
    """The columns that are headed by months, days, years or dates."""
    cells = {at: cell.lower().rstrip(".") for at, cell in enumerate(header) if 0 < len(cell) < 15}
    months = {at: month_named(cell, whole=True) for at, cell in cells.items() if cell.isalpha()}
    if len(named := {at: str(month) for at, month in months.items() if month}) >= 3:
        return Across("months", "month", named)
    digits = {at: re.fullmatch(r"(?:day|[dm])?[ _]?0?([1-9]?[0-9])", c) for at, c in cells.items()}
    numbered = {at: found[1] for at, found in digits.items() if found}
    for name, first, last in (("month", 1, 12), ("day", 1, 31), ("hour", 1, 24), ("hour", 0, 23)):
        if list(numbered.values()) == list(map(str, range(first, last + 1))):
            return Across(f"{name}s", name, numbered)
    found = [
        Across(kind, "date", {at: c for at, c in cells.items() if re.fullmatch(form, c)})
        for kind, form in _DATES.items()
    ]
    widest = max(found, key=lambda across: len(across.labels))
    others = {guess(cell).name for at, cell in cells.items() if at not in widest.labels}
    # A row of data has numbers of other kinds too.
    numbers = sum(bool(re.match(r"[-+]?\.?\d", cell)) for cell in cells.values())
    if len(widest.labels) < max(2, numbers) or others & {"date", "year"}:
        return None
    return replace(widest, name="year") if widest.header == "years" else widest


def times_down(sheet: Sheet, across: Across, kept: list[int]) -> Sheet:
    """The ``kept`` columns, the time, and the values, with a row for each cell that was across."""
    labels = list(across.labels.values())
    if len(set(labels)) < len(labels):
        raise UserError(
            f"{sheet.origin} has the same {across.header} across its columns twice. Give each "
            "variable a sheet or a file."
        )
    steps = np.diff(list(map(int, labels))) if across.name == "month" else np.ones(1)
    if (steps % 12 == 1).all() and (steps < 0).any():
        raise UserError(
            f"The months of {sheet.origin} run past December, so a row spans two years. "
            "Start each row with January."
        )
    cells = sheet.cells[kept].iloc[np.arange(len(sheet.cells)).repeat(len(labels))]
    cells = cells.set_axis(range(len(kept)), axis="columns")
    cells[len(kept)] = pd.Categorical(labels).take(np.resize(range(len(labels)), len(cells)))
    values = sheet.cells[list(across.labels)].astype("str").to_numpy().ravel()
    cells[len(kept) + 1] = pd.Categorical(pd.array(values, "str"))
    header = [*(sheet.header[at] for at in kept), across.name, across.header]
    written = {label: sheet.header[at] for at, label in across.labels.items()}
    return replace(sheet, header=header, cells=cells, was_across=(across.header, written))


def variable_column(sheet: Sheet) -> int | None:
    """The column that says which variable each row has."""
    named = [at for at, cell in enumerate(sheet.header) if bare(cell) in _VARIABLES]
    unknown = (at for at, cell in enumerate(sheet.header[:8]) if not guess(cell).name)
    texts = ((at, set(map(str, sheet.cells[at].head(200)))) for at in unknown)
    weather = (
        at for at, found in texts if any(len(t) > 2 and guess(t).name in WEATHER for t in found)
    )
    return named[0] if named else next(weather, None)


def join_positions(sheet: Sheet) -> None:
    """Make one column of a latitude or longitude whose minutes or letter stand beside it."""
    for at, cell in reversed(list(enumerate(sheet.header))):
        found = re.fullmatch(r"(lat|long?)(itude)?(d|deg|degrees?)?", bare(cell))
        if not found:
            continue
        parts = [at]
        for other in range(at + 1, min(at + 4, len(sheet.header))):
            is_part = re.fullmatch(
                f"{found[1]}(itude)?(m|min|minutes?|s|sec|seconds?)", bare(sheet.header[other])
            )
            letters = {str(text).strip().upper() for text in sheet.cells[other].head(200)} - {""}
            if not is_part and not (
                letters and letters <= set("NS" if found[1] == "lat" else "EW")
            ):
                break
            parts.append(other)
        if len(parts) > 1:
            texts = sheet.cells[parts].astype("str")
            joined = texts[at].str.cat(texts[parts[1:]], sep=" ").str.strip()
            sheet.cells[at] = pd.Categorical(joined)
            sheet.header = [
                found[1] if n == at else "" if n in parts else h for n, h in enumerate(sheet.header)
            ]


def years_from_rows(sheet: Sheet, month: int) -> None:
    """Move years that stand on rows of their own, among the months, to a column."""
    texts, codes = sheet.distinct(month)
    is_year = texts.str.fullmatch(r"[12][0-9]{3}")
    if (
        is_year.any()
        and (texts[~is_year].str.len() > 0).any()
        and not texts[~is_year].str.contains(r"\d{3}").any()
    ):
        sheet.cells[len(sheet.header)] = pd.Categorical(texts.where(is_year, "")).take(codes)
        sheet.cells[month] = pd.Categorical(texts.mask(is_year, "")).take(codes)
        sheet.header = [*sheet.header, "year"]


def variables_across(sheet: Sheet, variable: int, value: int) -> Sheet:
    """A column for each variable in place of the two. Each row keeps its one value."""
    names = pd.Series(sheet.text(variable)).astype("str")
    for at in (at for at, cell in enumerate(sheet.header) if bare(cell) in ("unit", "units")):
        names += " (" + pd.Series(sheet.text(at)).astype("str") + ")"
    codes, found = pd.factorize(names)
    if len(found) > _MOST_VARIABLES:
        raise UserError(f"{sheet.origin} has over {_MOST_VARIABLES} variables. Keep the weather.")
    kept = [at for at in range(len(sheet.header)) if at not in (variable, value)]
    require_room(sheet.origin, len(codes), len(kept) + len(found))
    cells = sheet.cells[kept].set_axis(range(len(kept)), axis="columns")
    texts, rows = sheet.distinct(value)
    choices = pd.Categorical([*texts, "NA"])
    for code in range(len(found)):
        cells[len(kept) + code] = choices.take(np.where(codes == code, rows, len(texts)))
    return replace(sheet, header=[*(sheet.header[at] for at in kept), *found], cells=cells)
