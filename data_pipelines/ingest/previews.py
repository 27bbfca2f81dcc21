"""A first look at a file, for a page on which the user maps its columns and units."""

from collections.abc import Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass, field, replace
from itertools import islice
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
from data_pipelines.ingest.table.own_columns import OWN, is_by_year
from data_pipelines.ingest.table.tables import Table, tables_of
from data_pipelines.limits import OutOfTime

_MOST_FILES = 20
# Variables that run down the rows only show in a good many of them.
_ROWS_READ = 2000


@dataclass(frozen=True)
class Preview:
    """The format recognised, and the first rows as text.

    ``columns`` says what each header is taken for, and in which unit if one is stated. It is empty
    unless the file is a table, since other formats fix their columns. Settings call this one
    ``table``. Its header is in ``header_row``, and ``top`` has the rows from the very first.
    """

    format: str
    rows: pd.DataFrame
    columns: list[Column] = field(default_factory=list)
    table: str = ""
    header_row: int = 1
    top: pd.DataFrame = field(default_factory=pd.DataFrame)


def previews(
    path: Path,
    *,
    columns: Mapping[str, str] | None = None,
    header_rows: Mapping[str, int] | None = None,
    encoding: str | None = None,
    rows: int = 10,
) -> list[Preview]:
    """Look at each sheet of a file, or of an archive's first files. See ``ingest``."""
    options = Options(columns=columns or {}, header_rows=header_rows or {}, encoding=encoding)
    check_mapping(options)
    found: list[Preview] = []
    faults = []
    with closing(members_of(list_files([path])[0])) as members:
        for member in islice(members, _MOST_FILES):
            try:
                if not isinstance(member, Member):
                    raise UserError(member.message)
                found += _previews_of(member, options, rows)
            except OutOfTime:
                raise
            except UserError as error:
                faults.append(error)
    if not found:
        raise faults[0] if faults else UserError(f"{path.name} is empty.")
    return found


def preview(path: Path, *, columns: Mapping[str, str] | None = None, rows: int = 10) -> Preview:
    """Of the ``previews``, the first with the most weather."""
    found = previews(path, columns=columns, rows=rows)
    return max(found, key=lambda one: sum(column.name in WEATHER for column in one.columns))


def _previews_of(member: Member, options: Options, rows: int) -> Iterator[Preview]:
    reader = reader_for(member)
    if reader is netcdf.NETCDF:
        yield Preview(reader.name, pd.DataFrame(), table=member.name)
    elif reader is not plain.PLAIN_TABLE:
        yield Preview(reader.name, _first_rows_of_noaa(member, rows), table=member.name)
    else:
        by_sheet: dict[str, list[Table]] = {}
        for table in tables_of(member, options, _ROWS_READ):
            by_sheet.setdefault(table.sheet.names[-1], []).append(table)
        yield from (_of_sheet(name, tables, rows) for name, tables in by_sheet.items())


def _of_sheet(name: str, tables: list[Table], rows: int) -> Preview:
    """The first of a sheet's stacked tables, with the columns of them all."""
    columns: dict[str, Column] = {}
    for table in tables:
        own = plain.own_columns(table) if is_by_year(table.columns) else {}
        for position, column in enumerate(table.columns):
            if column.header:
                columns.setdefault(
                    column.header, replace(column, name=OWN) if position in own else column
                )
    sheet, source = tables[0].as_written, tables[0].provider.source
    lines = [*sheet.above, sheet.header, *sheet.cells.head(rows).astype("str").to_numpy().tolist()]
    top = pd.DataFrame(map(dict, map(enumerate, lines)), range(1, len(lines) + 1)).fillna("")
    kind = f"{source.title} ({source.provider})" if source.provider else source.title
    return Preview(
        kind or plain.PLAIN_TABLE.name,
        _first_rows(sheet, rows),
        list(columns.values()),
        name,
        len(sheet.above) + 1,
        top,
    )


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
