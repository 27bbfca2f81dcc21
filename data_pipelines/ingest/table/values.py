"""A table's positions and weather as numbers in the dataset's units, without codes and flags."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from data_pipelines.errors import Remedy
from data_pipelines.files.numbers import NEGATIVE_CODES, read_degrees, read_numbers
from data_pipelines.ingest.quality import possible_range
from data_pipelines.ingest.records import DATE_UNITS, Reading, Step, days_in
from data_pipelines.ingest.table import assumed_units, flags
from data_pipelines.ingest.table.headers import WEATHER, bare
from data_pipelines.ingest.table.own_columns import Own, read_own_columns
from data_pipelines.ingest.table.tables import Table
from data_pipelines.ingest.units import UNITS_ON_OFFER, convert

MISSING_CODES = [*NEGATIVE_CODES, 9999, 9999.9, 99999]
# A total can really be one of these, and so can a value in tenths or in minutes.
_DOUBTFUL_CODES = [999, 999.9]
# These are codes only where another variable of the row has the same, and cannot.
_CODES_OF_A_ROW = [99.9, 99.99, *_DOUBTFUL_CODES]
POSITION_LIMITS = {"lat": 90, "lon": 360, "elevation": 30000}


@dataclass(frozen=True)
class Rows:
    """The time and the station of each row. ``minutes`` is set where a day has several readings."""

    step: Step
    dates: np.ndarray
    codes: np.ndarray
    minutes: np.ndarray | None = None

    @property
    def days(self) -> np.ndarray | int:
        """How many days each row stands for. A reading within a day counts as a day."""
        return 1 if self.step == "day" else days_in(self.dates.astype(DATE_UNITS[self.step]))


def read_values(
    table: Table, at: dict[str, int], rows: Rows, own: Own, reading: Reading
) -> dict[str, np.ndarray]:
    """Positions, weather and the user's own variables, NaN where missing."""
    sheet, provider, decimal = table.sheet, table.provider, table.options.decimal
    weather = [name for name in WEATHER if name in at]
    for name in weather if provider.marks else []:
        texts, codes = sheet.distinct(at[name])
        sheet.cells[at[name]] = pd.Categorical(texts.str.rstrip(provider.marks)).take(codes)
    angles = {n: read_degrees(sheet, at[n], n) for n in ("lat", "lon") if n in at}
    values: dict[str, np.ndarray] = {
        name: found for name, found in angles.items() if found is not None
    }
    largest = {n: float(size) for n, size in POSITION_LIMITS.items() if n in at.keys() - values}
    # Ten times the limit leaves room for tenths, °F and the like.
    largest |= {name: 10 * float(possible_range(name, rows.step)[1]) for name in weather}
    sizes, rain = {at[name]: size for name, size in largest.items()}, at.get("precipitation")
    read = read_numbers(sheet, sizes, decimal, rain)
    values |= {name: read[at[name]] for name in largest}
    for name in angles:
        if re.search(r"(?i)[(\[]\W*(deg\w*\W*)?(s|w|south|west)[)\]]", sheet.header[at[name]]):
            values[name] = -np.abs(values[name])

    measured = [name for name in values if name in UNITS_ON_OFFER]
    units = {
        name: assumed_units.unit_of(table, at[name], rows.minutes, reading) for name in measured
    }
    coded = _missing_codes(table, values, units, rows)
    for name, unit in units.items():
        reason = f"{name} holds a code for missing, such as -999"
        reading.log.drop_where(coded[name], "value", reason, sheet.row_place)
        given = np.where(coded[name], np.nan, values[name])
        if name in ("precipitation", "sunshine_hours"):
            given[given == provider.trace] = 0
        values[name] = convert(given, name, unit, rows.days)
    for name in weather:
        flags.apply(table, name, at[name], values, rows.dates, rows.codes, reading.log)
        for pattern, caution in provider.cautions.items():
            if re.fullmatch(pattern, bare(header := sheet.header[at[name]])):
                reading.log.warn("column", f"'{header}' {caution}", sheet.origin)
    if rain is not None and rows.step == "day":
        _fill_dry_days(table, rain, values["precipitation"], reading)

    def beside_the_others(column: int) -> np.ndarray:  # which may tell the decimal mark
        return read_numbers(sheet, {column: np.inf} | sizes, decimal, rain)[column]

    return values | read_own_columns(sheet, own, beside_the_others, reading)


def _missing_codes(
    table: Table, values: dict[str, np.ndarray], units: dict[str, str], rows: Rows
) -> dict[str, np.ndarray]:
    """Which values are codes: the provider's, or else those that people commonly use."""
    if table.provider.missing:
        return {name: np.isin(values[name], table.provider.missing) for name in units}
    possible, of_row = {}, np.full(len(rows.codes), np.nan)
    for name in (name for name in units if name in WEATHER):
        lowest, highest = possible_range(name, rows.step, rows.days)
        converted = convert(values[name], name, units[name], rows.days)
        possible[name] = (converted >= lowest) & (converted <= highest)
        is_code = np.isin(values[name], _CODES_OF_A_ROW) & ~possible[name]
        of_row[is_code] = values[name][is_code]
    coded = {name: np.isin(values[name], MISSING_CODES) for name in units}
    for name, can_be in possible.items():
        given, is_usual = values[name], units[name] == UNITS_ON_OFFER[name][0]
        for code in _DOUBTFUL_CODES if is_usual else [*_DOUBTFUL_CODES, -99]:
            here = given == code
            is_total = rows.step != "day" and is_usual
            is_real = (is_total or not is_usual) and _blends_in(given, code, is_total)
            coded[name][here] = ~(can_be & is_real)[here]
        coded[name] |= given == of_row
    return coded


def _blends_in(values: np.ndarray, code: float, if_few: bool) -> bool:
    """Whether other values lie near a possible code, and it is not far commoner than they are."""
    count = (values == code).sum()
    if not count:
        return True
    others = values[np.isfinite(values) & (values != code)]
    near = others[(others / code > 0.6) & (others / code < 1 / 0.6)]
    if not len(near):
        return if_few and len(others) < 5
    return bool(count <= 2 + 3 * np.unique(near, return_counts=True)[1].max())


def _fill_dry_days(table: Table, column: int, rain: np.ndarray, reading: Reading) -> None:
    blank = np.asarray(table.sheet.text(column) == "") & np.isnan(rain)
    place = table.sheet.row_place(int(blank.argmax()))
    if table.options.blank_rain_is_dry:
        rain[blank] = 0
        reading.log.assume("value", "an empty precipitation cell is a dry day", place, blank.sum())
    elif blank.mean() > 0.25 and (rain > 0).any() and (rain == 0).sum() < blank.sum():
        reason = "precipitation is empty, so unknown"
        # A weather service writes its zeros, so that advice would make droughts of its gaps.
        remedies = [] if table.provider.signs else [Remedy("blank_rain_is_dry")]
        reading.log.add("noted", "value", reason, blank.sum(), place, remedies)
