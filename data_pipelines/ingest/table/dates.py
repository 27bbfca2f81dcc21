"""Dates as people write them, and whether a table's rows are days, months or years."""

import datetime
import re

import numpy as np
import pandas as pd

from data_pipelines.errors import Question, Remedy, UserError
from data_pipelines.files.sheets import Sheet
from data_pipelines.ingest.records import Reading, Step, calendar_dates
from data_pipelines.weather.variables import FIRST_YEAR, LAST_YEAR

# How the months' names begin in English, French, Spanish, Portuguese and German.
_MONTH_NAMES = (
    "jan|ene",
    "feb|f[eé]v",
    "mar|mär|mrz",
    "apr|avr|abr",
    "ma[yi]",
    "jun|juin",
    "jul|juil",
    "aug|ao[uû]|ago",
    "se[pt]",
    "o[ckut]t",
    "nov",
    "d[eéi][cz]",
)
_CLOCK = re.compile(r"[t\s]+(\d{1,2}:\d\d[\d:.]*\s*(?:[ap]m)?)\s*(?:z|utc|gmt|[+-][\d:]+)?$")
_EXCEL_EPOCH = datetime.date(1899, 12, 30)
_UNREAD = (-1, -1, -1)
_LONGEST_DATE = 80


def _month_named(word: str) -> int | None:
    return next((i + 1 for i, names in enumerate(_MONTH_NAMES) if re.match(names, word)), None)


def _full_year(digits: str) -> int:
    """A year of two digits is the latest such year that has begun."""
    if len(digits) != 2:
        return int(digits)
    this_year = datetime.date.today().year
    return this_year - (this_year - int(digits)) % 100


def _parts(text: str, day_first: bool) -> tuple[int, int, int]:
    """Year, month and day, with 0 for a part that the text does not have."""
    if len(text) > _LONGEST_DATE:
        return _UNREAD
    text = _CLOCK.sub("", text).removesuffix(".0")
    numbers = re.findall(r"[0-9]{1,8}", text)
    words = re.findall(r"[^\W\d_]{3,}", text)
    if months := [month for month in map(_month_named, words) if month]:
        if len(numbers) not in (1, 2):
            return _UNREAD
        year, *day = numbers if len(numbers[0]) == 4 else numbers[::-1]
        return _full_year(year), months[-1], int(day[0]) if day else 0
    match [len(number) for number in numbers] if not words else []:
        case [4]:
            return int(numbers[0]), 0, 0
        case [5] if text.isdigit():
            return (_EXCEL_EPOCH + datetime.timedelta(int(text))).timetuple()[:3]
        case [6] | [8] if text.isdigit():
            return int(text[:4]), int(text[4:6]) or -1, int(text[6:] or 0)
        case [4, 1 | 2] | [1 | 2, 4]:
            month, year = sorted(numbers, key=len)
            return int(year), int(month) or -1, 0
        case [4, 1 | 2, 1 | 2]:
            return int(numbers[0]), int(numbers[1]) or -1, int(numbers[2]) or -1
        case [1 | 2, 1 | 2, 2 | 4]:
            first, second = int(numbers[0]) or -1, int(numbers[1]) or -1
            month_and_day = (second, first) if day_first else (first, second)
            return _full_year(numbers[2]), *month_and_day
    return _UNREAD


def _dates(parts: np.ndarray) -> np.ndarray:
    """The first day of each date's period, NaT where it is not a date."""
    year, month, day = np.where(parts == 0, 1, parts).T
    dates = calendar_dates(year, month, day)
    dates[(year < FIRST_YEAR) | (year > LAST_YEAR)] = np.datetime64("NaT")
    return dates


def _in_order(sheet: Sheet, column: int, reading: Reading) -> tuple[np.ndarray, np.ndarray]:
    """The parts of each distinct date, in the order of day and month that fits them all."""
    texts, codes = sheet.distinct(column)
    texts = texts.str.lower()
    day_first = np.array([_parts(text, True) for text in texts])
    if texts.str.fullmatch(r"\d\d?\W(\d\d?\W|[a-z]{3}\W)\d\d|[a-z]{3}\W\d\d").any():
        reason = "years of two digits lie within the last hundred years"
        reading.log.assume("column", reason, sheet.origin)
    if reading.options.date_order == "day-first":
        return day_first, codes
    month_first = np.array([_parts(text, False) for text in texts])
    differ = (day_first != month_first).any(axis=1)
    if reading.options.date_order or not differ.any():
        return month_first, codes
    readings = {"day first": day_first, "month first": month_first}
    faults = {order: np.isnat(_dates(parts)).sum() for order, parts in readings.items()}
    fitting = [order for order in readings if faults[order] == min(faults.values())]
    if len(fitting) == 2 and len(texts) > 12:
        # The first of every month is likelier than the first twelve days of every January.
        fitting = [order for order in fitting if (readings[order][:, 2] == 1).all()]
    if len(fitting) != 1:
        cause = "could have the day or the month first."
        raise Question(sheet.fault(column, differ[codes], cause), Remedy("date_order"))
    reading.log.assume("column", f"dates have the {fitting[0]}", sheet.origin)
    return readings[fitting[0]], codes


def _step_of(dates: np.ndarray) -> Step:
    """Spreadsheets store a month or a year as one of its days, and always the same one."""
    index = pd.DatetimeIndex(np.unique(dates))
    if len(index) < 2 or not (index.day.nunique() == 1 or index.is_month_end.all()):
        return "day"
    return "year" if index.month.nunique() == 1 else "month"


def read_date_column(sheet: Sheet, column: int, reading: Reading) -> tuple[Step, np.ndarray]:
    """The step and the dates of a table with one column for the date."""
    parts, codes = _in_order(sheet, column, reading)
    dates = _dates(parts)
    if np.isnat(dates).any():
        cause = "is not a date. Write it like 2020-12-31."
        raise UserError(sheet.fault(column, np.isnat(dates)[codes], cause))
    precision = (parts > 0).sum(axis=1)[codes]
    usual = int(np.bincount(precision).argmax())
    steps: dict[int, Step] = {1: "year", 2: "month", 3: "day"}
    if (precision != usual).any():
        cause = f"is not a {steps[usual]}, as the other rows are. Keep one kind of row in a table."
        raise UserError(sheet.fault(column, precision != usual, cause))
    step = steps[usual]
    if step == "day" and (step := _step_of(dates)) != "day":
        reason = f"each row stands for a whole {step}, as there is one date in each"
        reading.log.assume("file", reason, sheet.origin)
    clocks = sheet.distinct(column)[0].str.lower().str.extract(_CLOCK)[0]
    if clocks.nunique() > 1 and len(dates) >= 2 * len(np.unique(dates)):
        cause = "is one of several readings a day. hdiv needs one row a day, month or year."
        raise UserError(sheet.fault(column, clocks.notna().to_numpy()[codes], cause))
    return step, dates[codes]


def _whole_numbers(sheet: Sheet, column: int, part: str, first: int, last: int) -> np.ndarray:
    texts, codes = sheet.distinct(column)
    digits = texts.str.replace(r"^([12])[,.\s\xa0](\d{3})", r"\1\2", regex=True)
    numbers = digits.str.extract(r"^([0-9]{1,4})(?:[.,]0+)?$")[0].astype(float)
    if part == "month":
        numbers = numbers.fillna(texts.str.lower().map(_month_named).astype(float))
    wrong = ~numbers.between(first, last).to_numpy()
    if wrong.any():
        cause = f"is not a {part} from {first} to {last}."
        raise UserError(sheet.fault(column, wrong[codes], cause))
    return numbers.to_numpy(int)[codes]


def read_dates(sheet: Sheet, at: dict[str, int], reading: Reading) -> tuple[Step, np.ndarray]:
    """The step and the dates of a table whose columns of time are at the positions ``at``."""
    if "date" in at or "year" not in at:
        column = next(at[name] for name in ("date", "day", "month") if name in at)
        return read_date_column(sheet, column, reading)
    year = _whole_numbers(sheet, at["year"], "year", FIRST_YEAR, LAST_YEAR)
    ones = np.ones_like(year)
    if "month" not in at:
        if "day" in at:
            return read_date_column(sheet, at["day"], reading)
        return "year", calendar_dates(year, ones, ones)
    month = _whole_numbers(sheet, at["month"], "month", 1, 12)
    if "day" not in at:
        return "month", calendar_dates(year, month, ones)
    dates = calendar_dates(year, month, _whole_numbers(sheet, at["day"], "day", 1, 31))
    if np.isnat(dates).any():
        raise UserError(sheet.fault(at["day"], np.isnat(dates), "is not a day of that month."))
    return "day", dates
