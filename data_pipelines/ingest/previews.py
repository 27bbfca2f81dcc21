"""A first look at a file, for a page on which the user maps its columns and units."""

from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass, field, replace
from pathlib import Path

import pandas as pd

from data_pipelines.errors import UserError
from data_pipelines.files.archives import Member, list_files, members_of
from data_pipelines.files.sheets import Sheet, read_sheets
from data_pipelines.files.text import decode
from data_pipelines.ingest.file_head import noaa_header_score
from data_pipelines.ingest.options import Options
from data_pipelines.ingest.readers import netcdf, plain, reader_for
from data_pipelines.ingest.table.headers import WEATHER, Column, check_mapping
from data_pipelines.ingest.table.layout import columns_of, sheets_of
from data_pipelines.ingest.table.own_columns import OWN, candidates, is_by_year
from data_pipelines.ingest.units import UNITS_ON_OFFER


@dataclass(frozen=True)
class Preview:
    """The format recognised, and the first rows as text.

    ``columns`` says what each header is taken for, and in which unit. It is empty unless the
    file is a plain table, since other formats fix their columns.
    """

    format: str
    rows: pd.DataFrame
    columns: list[Column] = field(default_factory=list)


def preview(path: Path, *, columns: Mapping[str, str] | None = None, rows: int = 10) -> Preview:
    """Look at a file, or at the first one in an archive. ``columns`` is as for ``ingest``."""
    options = Options(columns=dict(columns or {}))
    check_mapping(options)
    with closing(members_of(list_files([path])[0])) as members:
        member = next(members, None)
    if not isinstance(member, Member):
        raise UserError(member.message if member else f"{path.name} is an empty archive.")
    reader = reader_for(member)
    if reader is netcdf.NETCDF:
        return Preview(reader.name, pd.DataFrame())
    if reader is not plain.PLAIN_TABLE:
        return Preview(reader.name, _first_rows_of_noaa(member, rows))
    tables = [(sheet, columns_of(sheet, options)) for sheet in sheets_of(member, options, rows + 1)]
    if not tables:
        raise UserError(f"{member.name} is empty.")
    sheet, found = max(tables, key=lambda table: sum(c.name in WEATHER for c in table[1]))
    for position in candidates(sheet, found, options) if is_by_year(found) else ():
        found[position] = replace(found[position], name=OWN)
    taken = [_with_assumed_unit(column) for column in found if column.header]
    return Preview(reader.name, _first_rows(sheet, rows), taken)


def _with_assumed_unit(column: Column) -> Column:
    if column.name in UNITS_ON_OFFER and not column.unit and not column.odd_unit:
        return replace(column, unit=UNITS_ON_OFFER[column.name][0])
    return column


def _first_rows(sheet: Sheet, rows: int) -> pd.DataFrame:
    """The rows under their headers, which get a number where they repeat."""
    header = pd.Series(sheet.header)
    repeat = header.groupby(header).cumcount()
    labels = header.where(repeat == 0, header + " (" + (repeat + 1).astype("str") + ")")
    return sheet.cells.head(rows).astype("str").set_axis(list(labels), axis="columns")


def _first_rows_of_noaa(member: Member, rows: int) -> pd.DataFrame:
    for sheet in read_sheets(member.head(), noaa_header_score, rows=rows):
        if noaa_header_score(sheet.header) >= 2:
            return _first_rows(sheet, rows)
    lines = decode(bytes(member.head().data), member.name)[0].splitlines()[:rows]
    return pd.DataFrame({"line": lines})
