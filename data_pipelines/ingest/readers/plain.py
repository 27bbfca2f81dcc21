"""Tables of weather and lists of stations, the user's own or a weather service's."""

import re
from collections.abc import Iterator

import numpy as np
import pandas as pd

from data_pipelines.errors import Remedy, UserError
from data_pipelines.files.archives import Member
from data_pipelines.files.dates import month_named
from data_pipelines.ingest import hours
from data_pipelines.ingest.quality import without_duplicates
from data_pipelines.ingest.records import Reader, Reading, Records, Step
from data_pipelines.ingest.table import stations
from data_pipelines.ingest.table.assumed_units import check_units
from data_pipelines.ingest.table.dates import read_dates, read_minutes
from data_pipelines.ingest.table.headers import KEYS, TIME, WEATHER, Column, bare, by_name
from data_pipelines.ingest.table.own_columns import Own, candidates, is_by_year
from data_pipelines.ingest.table.preamble import POSITION
from data_pipelines.ingest.table.tables import Table, tables_of
from data_pipelines.ingest.table.values import Rows, read_values
from data_pipelines.ingest.units import UNITS

_EXAMPLES = ("precipitation", "temperature", "another variable")


def _read(member: Member, reading: Reading) -> Iterator[Records | pd.DataFrame]:
    tables = tables_of(member, reading.options)
    if not tables:
        raise UserError(f"{member.name} is empty.")
    usable, lacks = [], []
    for table in tables:
        headers, names = {*table.as_written.header, *table.sheet.header}, table.sheet.names
        reading.headers.update(headers, (f"{n}:{header}" for n in names for header in headers))
        # A workbook's other sheets often hold years and numbers that are of no station.
        may_have_own = (len(tables) == 1 or "station" in table.names) and is_by_year(table.columns)
        if lack := _what_is_lacking(table, may_have_own and bool(own_columns(table))):
            lacks.append(lack)
            origin = table.sheet.origin
            if table.across or table.names & set(TIME):
                reason = str(lack).replace(origin, "it")
                reading.log.add("dropped", "sheet", reason, 1, origin, lack.remedies)
            else:
                reading.log.drop("sheet", "holds no table of weather or stations", origin)
        else:
            usable.append(table)
    if not usable:
        raise max(zip(tables, lacks, strict=True), key=lambda pair: len(pair[0].names))[1]
    lone = _lone_stations(usable, member.stem)
    parts = [_read_table(table, reading, name) for table, name in zip(usable, lone, strict=True)]
    # Where a file has a variable both by the day and by the hour, the provider's own days count.
    daily = {name for part, by_hour in parts if not by_hour for name in _daily_names(part)}
    for part, by_hour in parts:
        if by_hour and isinstance(part, Records) and usable[0].provider.signs:
            part.values = {name: part.values[name] for name in part.values.keys() - daily}
        yield part


def _daily_names(part: Records | pd.DataFrame) -> list[str]:
    is_daily = isinstance(part, Records) and part.step == "day" and len(part.codes) > 1
    return list(part.values) if is_daily else []


def _lone_stations(tables: list[Table], stem: str) -> list[str]:
    """For each table, the name of its station if it gives none: its sheet's, or else the file's.

    Sheets that each have other variables, or that are named after years, are of one station.
    """
    unnamed = [table for table in tables if not table.names & set(KEYS)]
    variables = [name for table in unnamed for name in table.names & set(WEATHER)]
    by_variable = len(unnamed) > 1 and len(set(variables)) == len(variables)
    sheets = [table.sheet for table in tables]
    return [
        stem
        if by_variable or s.origin == s.names[-1] or _is_year(s.title, len(s.cells))
        else s.title
        for s in sheets
    ]


def _is_year(title: str, rows: int) -> bool:
    return bool(re.fullmatch(r"(19|20)\d\d", title)) and rows in (12, *range(365, 373))


def own_columns(table: Table) -> Own:
    """The columns that may be variables of the user's own, if the rows are years."""
    if table.provider.signs or table.across or table.fault:
        return {}
    return candidates(table.sheet, table.columns, table.options)


def _what_is_lacking(table: Table, has_own: bool) -> UserError | None:
    """Why a table is neither weather nor a list of stations, or None if it is one."""
    sheet, names = table.sheet, table.names
    has_time, has_weather = bool(names & set(TIME)), has_own or bool(names & set(WEATHER))
    is_list = names >= {"station", "name"} or (names >= {"lat", "lon"} and names & set(KEYS))
    if (has_time and has_weather) or (is_list and not has_time and not has_weather):
        return None
    if sheet.header[0].lower().startswith(("<!doctype", "<html", "<?xml")):
        return UserError(f"{sheet.origin} is a web page, not data. Download it once more.")
    if table.fault and names:
        return table.fault
    if table.across and not table.is_by_variable:
        return UserError(
            f"{sheet.origin} has {table.across.header} across its columns, and does not say "
            "which variable they hold.",
            Remedy("columns", f"{sheet.names[-1]}:{table.across.header}", _EXAMPLES),
        )
    wanted = "a date or a year" if not has_time else "weather, such as temperature or precipitation"
    found = ", ".join(f"'{header[:70]}'" for header in sheet.header[:12] if header)
    remedies = [Remedy("columns", "HEADER", _EXAMPLES if has_time else ("date", "year"))]
    if not has_time:
        remedies.append(Remedy("header_row"))
    cause = f"{sheet.origin} has no column for {wanted}; its columns are {found}."
    return UserError(cause, *remedies)


def _read_table(
    table: Table, reading: Reading, lone_station: str
) -> tuple[Records | pd.DataFrame, bool]:
    """Weather, or stations if the table has no dates, and whether its days are made of hours."""
    sheet, log = table.sheet, reading.log
    if table.fault:
        raise table.fault
    at = by_name(table.columns, sheet.origin)
    log.extend(table.log.rows())
    log.note_encoding(sheet)
    if table.provider.signs and table.provider.source not in reading.sources:
        reading.sources.append(table.provider.source)
    if sheet.cells.empty:
        raise UserError(f"{sheet.origin} has a header but no rows of data.")

    is_dated = bool(at.keys() & set(TIME))
    undated: tuple[Step, np.ndarray] = ("day", np.zeros(len(sheet.cells), "datetime64[D]"))
    step, dates = read_dates(table, at, reading) if is_dated else undated
    codes, ids = stations.station_codes(table, at)
    minutes = read_minutes(sheet, at, dates, codes) if is_dated and step == "day" else None
    rows = Rows(step, dates, codes, minutes)
    own = own_columns(table) if step == "year" else {}
    _leave_out_columns(table, at, rows, own, reading)
    values = read_values(table, at, rows, own, reading)
    positions = {name: values.pop(name) for name in POSITION if name in values}
    found = stations.describe(table, at, codes, ids, positions, lone_station, log)
    if not is_dated:
        return found, False
    records = Records(step, found, codes, dates, values, sheet.origin, sheet.cells.index.to_numpy())
    if minutes is not None:
        records = _days_of(table, records, minutes, reading)
    elif table.is_by_variable:
        records = without_duplicates(records, log, are_expected=True)
    check_units(table, records, reading)
    return records, minutes is not None


def _leave_out_columns(
    table: Table, at: dict[str, int], rows: Rows, own: Own, reading: Reading
) -> None:
    """Log the columns that are not used, and take those that would mislead out of ``at``."""
    origin, unused = table.sheet.origin, []
    beside = f"{table.provider.flag_header.format('.+')}|{table.provider.span_header}"
    for position, column in enumerate(table.columns):
        is_flag = table.provider.signs and re.fullmatch(beside, bare(column.header))
        if column.name is None and column.header and position not in own and not is_flag:
            unused.append(f"'{column.header}'")
        elif column.name in WEATHER and rows.step != "day":
            if (daily := table.provider.daily_only) and re.fullmatch(daily, bare(column.header)):
                reason = f"'{column.header}' is the {rows.step}'s extreme, not a mean of its days'"
                reading.log.drop("column", reason, origin)
                del at[str(column.name)]
            elif rows.step == "year" and _names_a_month(column):
                cause = f"{origin}, column '{column.header}' is one month, and its rows are years."
                raise UserError(f"{cause} Head twelve columns with the months' names alone.")
    if unused and table.provider.signs:
        reason = f"hdiv does not use {', '.join(unused)}"
        reading.log.drop("column", reason, origin, len(unused))
    for header in [] if table.provider.signs else unused:
        reading.log.drop("column", f"{header} is not a column that hdiv uses", origin)


def _names_a_month(column: Column) -> bool:
    words = re.findall(r"[^\W\d_]+", column.header.lower())
    return sum(bool(month_named(word, whole=True)) for word in words) == 1


def _days_of(table: Table, records: Records, minutes: np.ndarray, reading: Reading) -> Records:
    """Days from readings by the hour, with the extremes of temperature if it has every hour."""
    origin, values = table.sheet.origin, records.values
    rates = [c.name for c in table.columns if c.name and c.unit and UNITS[c.name][c.unit].per_day]
    order = np.lexsort((minutes, records.dates, records.codes))
    # A gauge's counter starts again at some hour of the day.
    for column in (c for c in table.columns if c.name == "precipitation"):
        rain, times = values["precipitation"][order], minutes[order]
        falls = times[1:][np.diff(rain) < 0]
        restart = times == np.bincount(falls.astype(int), minlength=1).argmax()
        is_wet = (rain > 0).sum() > 3 * len(falls) + 3
        if is_wet and len(np.unique(times)) > 3 and hours.is_running_total(rain, restart):
            cause = f"{origin}, column '{column.header}' is a running total."
            advice = "Give the amount since the reading before, or each day's total."
            raise UserError(f"{cause} {advice}", Remedy("ignore", column.header))
    extremes = {"temperature_max", "temperature_min"}
    if "temperature" in values and not extremes & values.keys() and len(np.unique(minutes)) >= 24:
        values |= dict.fromkeys(sorted(extremes), values["temperature"])
        reason = "a day's maximum and minimum are its highest and lowest reading"
        reading.log.assume("file", reason, origin)
    reading.log.note("file", "several readings a day are made into days", origin)
    return hours.whole_days(records, minutes, rates, reading.log)


PLAIN_TABLE = Reader("Plain table", lambda head: True, _read)
