"""The plain table and the plain list of stations, as CSV or a workbook."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from data_pipelines.errors import Question, Remedy, UserError
from data_pipelines.files.archives import Member
from data_pipelines.files.numbers import read_numbers
from data_pipelines.files.sheets import Sheet
from data_pipelines.ingest.quality import possible_range
from data_pipelines.ingest.records import DATE_UNITS, Reader, Reading, Records, Step, days_in
from data_pipelines.ingest.table.dates import read_dates
from data_pipelines.ingest.table.headers import WEATHER, Column, by_name
from data_pipelines.ingest.table.layout import (
    TIME,
    columns_of,
    drop_other_rows,
    note_encoding,
    sheets_of,
)
from data_pipelines.ingest.table.own_columns import Own, candidates, is_by_year, read_own_columns
from data_pipelines.ingest.units import UNITS_ON_OFFER, convert

MISSING_CODES = [-99, -99.9, -99.99, -999, -999.9, -9999, -9999.9, -99999, 9999, 9999.9, 99999]
# A month's or a year's total can really be one of these.
MISSING_CODES_UNLESS_TOTAL = [999, 999.9]
POSITION_LIMITS = {"lat": 90, "lon": 360, "elevation": 30000}
# With more impossible values than this share, the unit is wrong rather than the values.
_WRONG_UNIT_SHARE = 0.2


def _read(member: Member, reading: Reading) -> Iterator[Records | pd.DataFrame]:
    sheets = sheets_of(member, reading.options)
    if not sheets:
        raise UserError(f"{member.name} is empty.")
    lacks = []
    for sheet in sheets:
        columns = columns_of(sheet, reading.options)
        reading.headers.update(sheet.header)
        # A workbook's other sheets often hold years and numbers that are of no station.
        by_station = len(sheets) == 1 or any(column.name == "station" for column in columns)
        has_own = by_station and is_by_year(columns) and candidates(sheet, columns, reading.options)
        if lack := _what_is_lacking(sheet, columns, bool(has_own)):
            lacks.append(lack)
            reading.log.drop("sheet", "holds no table of weather or stations", sheet.origin)
        else:
            lone_station = sheet.origin.partition(", sheet ")[2].strip("'") or member.stem
            yield read_sheet(sheet, columns, reading, lone_station)
    if len(lacks) == len(sheets):
        raise lacks[0]


def _what_is_lacking(sheet: Sheet, columns: list[Column], has_own: bool) -> UserError | None:
    """Why a sheet is neither weather nor a list of stations, or None if it is one."""
    names = {column.name for column in columns}
    has_time, has_weather = bool(names & set(TIME)), has_own or bool(names & set(WEATHER))
    is_list = names >= {"station", "name"} or (
        names >= {"lat", "lon"} and names & {"station", "name"}
    )
    if (has_time and has_weather) or (is_list and not has_time and not has_weather):
        return None
    if sheet.header[0].lower().startswith(("<!doctype", "<html", "<?xml")):
        return UserError(f"{sheet.origin} is a web page, not data. Download it once more.")
    wanted = "a date or a year" if not has_time else "weather, such as temperature or precipitation"
    found = ", ".join(f"'{header[:30]}'" for header in sheet.header[:12] if header)
    return UserError(
        f"{sheet.origin} has no column for {wanted}; its columns are {found}.",
        Remedy("columns", "HEADER", ("temperature" if has_time else "date",)),
    )


def read_sheet(
    sheet: Sheet, columns: list[Column], reading: Reading, lone_station: str
) -> Records | pd.DataFrame:
    """Weather, or a list of stations if the sheet has no dates.

    ``lone_station`` names the station of a sheet that does not.
    """
    at = by_name(columns, sheet.origin)
    note_encoding(sheet, reading.log)
    key = next((at[name] for name in ("station", "name", "country") if name in at), None)
    drop_other_rows(sheet, at, key, reading.log)
    if sheet.cells.empty:
        raise UserError(f"{sheet.origin} has a header but no rows of data.")

    dated = any(name in at for name in TIME)
    step: Step = "year"
    if dated:
        step, dates = read_dates(sheet, at, reading)
    days = days_in(dates.astype(DATE_UNITS[step])) if dated and step != "day" else 1
    own = candidates(sheet, columns, reading.options) if dated and step == "year" else {}
    for position, column in enumerate(columns):
        if column.header and column.name is None and position not in own:
            reason = f"'{column.header}' is not a column that hdiv uses"
            reading.log.drop("column", reason, sheet.origin)
    numbers = _numbers(sheet, columns, at, step, days, reading, own)
    if key is None:
        reason = "there is no station column, so all rows are one station, named after the table"
        reading.log.assume("file", reason, sheet.origin)
        codes, ids = np.zeros(len(sheet.cells), int), [lone_station]
    else:
        codes, ids = _labels(sheet, key)
    details = pd.DataFrame({name: numbers.pop(name) for name in POSITION_LIMITS if name in at})
    details = details.reindex(range(len(codes)))
    for name in {"name", "country"} & set(at):
        positions, labels = _labels(sheet, at[name])
        details[name] = pd.Categorical([label or None for label in labels]).take(positions)
    stations = details.groupby(codes).last().assign(station=ids)
    _note_moves(details, codes, ids, reading)
    if not dated:
        return stations
    return Records(
        step, stations, codes, dates, numbers, sheet.origin, sheet.cells.index.to_numpy()
    )


def _labels(sheet: Sheet, column: int) -> tuple[np.ndarray, list[str]]:
    """Codes and distinct texts, without the marks that keep text as text in spreadsheets."""
    texts, codes = sheet.distinct(column)
    texts = texts.str.replace(r"""^'([=+\-@\t\r])|^="(.*)"$""", r"\1\2", regex=True)
    texts = texts.str.normalize("NFC")
    merged, labels = pd.factorize(texts)
    return merged[codes], list(labels)


def _note_moves(details: pd.DataFrame, codes: np.ndarray, ids: list[str], reading: Reading) -> None:
    positions = details.filter(["lat", "lon"]).groupby(codes)
    moved = ((positions.max() - positions.min()) > 0.25).any(axis=1).to_numpy()
    reason = "has positions over a quarter of a degree apart; the last is used"
    reading.log.note("station", reason, f"station {ids[moved.argmax()]}", moved.sum())


def _numbers(
    sheet: Sheet,
    columns: list[Column],
    at: dict[str, int],
    step: Step,
    days: np.ndarray | int,
    reading: Reading,
    own: Own,
) -> dict[str, np.ndarray]:
    """Positions and weather in the dataset's units, NaN where missing."""
    largest: dict[str, float] = {n: size for n, size in POSITION_LIMITS.items() if n in at}
    # Ten times the limit leaves room for tenths, °F and the like.
    largest |= {n: 10 * float(possible_range(n, step)[1]) for n in WEATHER if n in at}
    options, rain = reading.options, at.get("precipitation")
    sizes = {at[name]: size for name, size in largest.items()}
    read = read_numbers(sheet, sizes, options.decimal, rain)
    if rain is not None and step == "day":
        _fill_dry_days(sheet, rain, read[rain], reading)
    numbers = {}
    for name in largest:
        values = read[at[name]]
        if name in UNITS_ON_OFFER:
            can_be_large = name == "elevation" or (step != "day" and largest[name] > 9990)
            coded = np.isin(values, MISSING_CODES + MISSING_CODES_UNLESS_TOTAL * (not can_be_large))
            reason = f"{name} holds a code for missing, such as -999"
            reading.log.drop_where(coded, "value", reason, sheet.row_place)
            unit = _unit(columns[at[name]], sheet, reading)
            values = convert(np.where(coded, np.nan, values), name, unit, days)
        if name in WEATHER:
            _check_unit(values, name, step, sheet, at[name])
        numbers[name] = values

    def beside_the_others(column: int) -> np.ndarray:  # which may tell the decimal mark
        return read_numbers(sheet, {column: np.inf} | sizes, options.decimal, rain)[column]

    return numbers | read_own_columns(sheet, own, beside_the_others, reading)


def _fill_dry_days(sheet: Sheet, column: int, rain: np.ndarray, reading: Reading) -> None:
    blank = np.asarray(sheet.text(column) == "")
    place = sheet.row_place(int(blank.argmax()))
    if reading.options.blank_rain_is_dry:
        rain[blank] = 0
        reading.log.assume("value", "an empty precipitation cell is a dry day", place, blank.sum())
    elif blank.mean() > 0.25 and (rain > 0).any() and (rain == 0).sum() < blank.sum():
        reason = "precipitation is empty, so unknown"
        reading.log.add("noted", "value", reason, blank.sum(), place, [Remedy("blank_rain_is_dry")])


def _unit(column: Column, sheet: Sheet, reading: Reading) -> str:
    """The stated unit or, if there is none, the dataset's."""
    name = str(column.name)
    offer = UNITS_ON_OFFER[name]
    if column.odd_unit:
        raise Question(
            f"{sheet.origin}, column '{column.header}': '{column.odd_unit}' is not a unit of "
            f"{name} that hdiv knows.",
            Remedy("units", column.header, tuple(offer)),
            Remedy("ignore", column.header),
        )
    if column.unit is None and column.header != name and len(offer) > 1:
        reading.log.assume("column", f"'{column.header}' is {name} in {offer[0]}", sheet.origin)
    elif column.unit not in (None, offer[0]):
        reason = f"'{column.header}' is converted from {column.unit} to {offer[0]}"
        reading.log.note("column", reason, sheet.origin)
    return column.unit or offer[0]


def _check_unit(values: np.ndarray, name: str, step: Step, sheet: Sheet, column: int) -> None:
    """Ask for the unit where the values cannot be in the one assumed."""
    offer, known = UNITS_ON_OFFER[name], values[np.isfinite(values)]
    too_high = values > possible_range(name, step)[1]
    many = too_high.sum() > _WRONG_UNIT_SHARE * len(known) and len(set(values[too_high])) > 2
    # A cool place in °F has few values past the limit, but many different ones just past it.
    many |= offer[1:2] == ["°F"] and len(set(values[too_high & (values < 110)])) > 8
    fractions = name == "humidity" and len(known) > 2 and 0 < known.max() <= 1
    if len(offer) > 1 and (many or fractions):
        cause = f"and many more cannot be {name} for one {step} in the unit assumed."
        remedy = Remedy("units", sheet.header[column], tuple(offer))
        raise Question(sheet.fault(column, too_high if many else values > 0, cause), remedy)


PLAIN_TABLE = Reader("Plain table", lambda head: True, _read)
