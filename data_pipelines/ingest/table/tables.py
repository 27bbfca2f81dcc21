"""A file as tidy tables: a row for each station and time, and a column for each variable."""

import re
from dataclasses import dataclass, field, replace
from itertools import pairwise

import pandas as pd

from data_pipelines.errors import Question, UserError
from data_pipelines.files.archives import Member
from data_pipelines.files.sheets import Sheet
from data_pipelines.ingest.log import Log
from data_pipelines.ingest.options import Options
from data_pipelines.ingest.table import headers, preamble, reshape, rows
from data_pipelines.ingest.table.blocks import blocks_of, sheets_of
from data_pipelines.ingest.table.columns import (
    columns_of,
    join_second_header,
    meanings,
    positions_of,
    provider_of,
)
from data_pipelines.ingest.table.headers import KEYS, TIME, WEATHER, Column, bare
from data_pipelines.ingest.table.providers import NO_PROVIDER, PRODUCTS, Provider
from data_pipelines.ingest.units import UNITS_ON_OFFER
from data_pipelines.limits import OutOfTime


@dataclass
class Table:
    """``sheet`` is ``as_written`` after tidying, and ``columns`` says what its columns hold.

    ``stations`` are those described above it. ``log`` and ``fault`` are from the tidying, and
    count only if the table is read.
    """

    as_written: Sheet
    sheet: Sheet
    options: Options
    columns: list[Column] = field(default_factory=list)
    provider: Provider = NO_PROVIDER
    stations: pd.DataFrame = field(default_factory=pd.DataFrame)
    across: reshape.Across | None = None
    #: Whether the values of one station and time are in several rows.
    is_by_variable: bool = False
    log: Log = field(default_factory=Log)
    fault: UserError | None = None

    @property
    def names(self) -> set[str]:
        """Our names of the columns that it has."""
        return {column.name for column in self.columns if column.name}


def tables_of(member: Member, options: Options, most_rows: int | None = None) -> list[Table]:
    """Every table of every sheet."""
    sheets = []
    for sheet in sheets_of(member, options, most_rows):
        own = options.for_table(sheet.names)
        sheets.append([Table(block, replace(block), own) for block in blocks_of(sheet, own)])
    is_alone = sum(map(len, sheets)) == 1
    for tables in sheets:
        for table in tables:
            try:
                _tidy(table, member.stem, is_alone)
            except (Question, OutOfTime):
                raise
            except UserError as error:
                table.fault = error
        _share_stations(tables)
    return [table for tables in sheets for table in tables]


def _tidy(table: Table, stem: str, is_alone: bool) -> None:
    sheet, options = table.sheet, table.options
    sheet.cells = sheet.cells.copy()
    across = reshape.times_across(sheet.header)
    if across and not sheet.header[0] and sheet.distinct(0)[0].str.fullmatch(r"\d{4}|").all():
        sheet.header = ["year", *sheet.header[1:]]
    join_second_header(sheet)
    reshape.join_positions(sheet)
    table.provider = provider_of(sheet.header)
    columns = table.columns = columns_of(sheet, options, table.provider)
    rows.trim_rows(sheet, table.log, has_remarks=bool(table.provider.marks))
    columns = table.columns = columns[: len(sheet.header)]

    if "month" in table.names and not table.names & {"year", "date"}:
        reshape.years_from_rows(sheet, positions_of(columns)["month"])
        columns += meanings(sheet.header[len(columns) :], Options(), NO_PROVIDER)
    for n in range(max(across.labels), len(columns)) if across else ():
        # After December, a second "Year" heads the year's total.
        if columns[n].name in TIME and positions_of(columns)[str(columns[n].name)] < n:
            columns[n] = Column(columns[n].header)
    at = positions_of(columns)
    if across and not headers.said_about(across.header, options.columns):
        # Beside a column of weather, such as the year's total, the months are not needed.
        beside = [c for n, c in enumerate(columns) if n not in across.labels and c.name in WEATHER]
        across = None if beside else across
    key = next((at[name] for name in KEYS if name in at), None)
    values = (n for n, header in enumerate(sheet.header) if bare(header) in reshape.VALUES)
    value = next(values, None) if not table.names & set(WEATHER) else None
    variable = reshape.variable_column(sheet) if across or value is not None else None
    rows.fill_down(sheet, at, key, variable, table.log)
    rows.drop_other_rows(sheet, at, key, table.log)

    if across:
        others = (n for n in range(len(columns)) if n not in across.labels)
        # Right of the times stand totals and means, unless they are known for something else.
        kept = [
            n
            for n in others
            if columns[n].name not in WEATHER
            and (
                n < max(across.labels)
                or n == variable
                or columns[n].name
                or bare(sheet.header[n]) in ("unit", "units")
            )
        ]
        sheet, table.across = reshape.times_down(sheet, across, kept), across
        variable, value = None if variable is None else kept.index(variable), len(kept) + 1
    if value is not None:
        is_mapped = headers.said_about(sheet.header[value], options.columns)
        if variable is not None and (not is_mapped or len(sheet.distinct(variable)[0]) > 1):
            sheet, table.is_by_variable = reshape.variables_across(sheet, variable, value), True
        table.sheet, table.provider = sheet, provider_of(sheet.header)
        table.columns = columns_of(sheet, options, table.provider)
        if not table.is_by_variable:
            _name_values(table, value, stem, is_alone)
    _add_stated_year(table)
    table.stations = preamble.stations_above(sheet.above, table.provider)


def _name_values(table: Table, value: int, stem: str, is_alone: bool) -> None:
    """Take the variable of a column of bare values from the table's title, sheet or file."""
    sheet, column = table.sheet, table.columns[value]
    cells = sheet.cells.head(1).astype("str").to_numpy().ravel()
    titles = [PRODUCTS.get(cell, "") for cell in cells]
    titles += [cell for line in sheet.above[::-1] for cell in line if cell]
    named = preamble.named_variable([*titles, sheet.title, *[stem] * is_alone])
    said = headers.said_about(column.header, table.options.columns)
    if not named or said == headers.IGNORE or (said and said != named.name and is_alone):
        return
    unit = preamble.stated_unit(sheet.above, str(named.name), is_only_variable=True)
    usual = UNITS_ON_OFFER[str(named.name)][0] if table.provider.signs else None
    column = replace(named, header=column.header, unit=named.unit or unit or usual)
    table.columns[value] = headers.with_stated_unit(column, table.options)
    if said != named.name:
        reason = f"the values are {named.name}, as the title is '{named.header}'"
        table.log.assume("column", reason, sheet.origin)


def _add_stated_year(table: Table) -> None:
    """Give a table of months the year that stands above it, or that names its sheet."""
    sheet, at = table.sheet, positions_of(table.columns)
    if "month" not in at or at.keys() & {"year", "date"}:
        return
    year = preamble.stated_year(sheet.above, sheet.title)
    if year and not sheet.distinct(at["month"])[0].str.contains(r"\d{3}|\w\W+\d").any():
        sheet.cells[len(sheet.header)] = pd.Categorical([year] * len(sheet.cells))
        sheet.header = [*sheet.header, "year"]
        table.columns += meanings(["year"], Options(), NO_PROVIDER)


def _share_stations(tables: list[Table]) -> None:
    """Stacked tables belong to the station last described, or each to the one in its title."""
    titles = [_plain_title(table.sheet) for table in tables]
    are_stations = len(set(titles)) == len(tables) > 1 and all(titles)
    if are_stations and all(table.stations.empty for table in tables):
        for table, title in zip(tables, titles, strict=True):
            table.stations = pd.DataFrame({"name": [title]})
    for earlier, table in pairwise(tables):
        if table.stations.empty:
            table.stations = earlier.stations


def _plain_title(sheet: Sheet) -> str:
    """The one cell of the last line above a table, unless it is about a variable or a time."""
    lines = [list(filter(None, line)) for line in sheet.above if any(line)]
    if not lines or len(lines[-1]) > 1 or re.search(r"\d", title := lines[-1][0]):
        return ""
    return "" if any(headers.guess(word).name in WEATHER for word in title.split()) else title
