"""A table's dates and times of day, and whether its rows are days, months or years."""

import numpy as np
import pandas as pd

from data_pipelines.errors import Question, Remedy, UserError
from data_pipelines.files.dates import date_parts, dates_and_clocks, minutes_of_day, month_named
from data_pipelines.files.sheets import Sheet
from data_pipelines.ingest.records import Reading, Step, calendar_dates, days_in
from data_pipelines.ingest.table.preamble import seconds_from_utc
from data_pipelines.ingest.table.tables import Table
from data_pipelines.weather.variables import FIRST_YEAR, LAST_YEAR

# With more times of day than this for each station and day, a table has several readings a day.
_SEVERAL_A_DAY = 1.2


def _dates(parts: np.ndarray) -> np.ndarray:
    """The first day of each date's period, NaT where it is not a date."""
    year, month, day = np.where(parts == 0, 1, parts).T
    dates = calendar_dates(year, month, day)
    dates[(year < FIRST_YEAR) | (year > LAST_YEAR)] = np.datetime64("NaT")
    return dates


def _in_order(sheet: Sheet, column: int, reading: Reading) -> tuple[np.ndarray, np.ndarray]:
    """The parts of each distinct date, in the order of day and month that fits them all."""
    texts, codes = sheet.distinct(column)
    merged, days = pd.factorize(dates_and_clocks(texts)[0])
    texts, codes = pd.Series(days), merged[codes]
    day_first = np.array([date_parts(text, True) for text in texts])
    if texts.str.fullmatch(r"\d\d?\W(\d\d?\W|[a-z]{3}\W)\d\d|[a-z]{3}\W\d\d").any():
        reason = "years of two digits lie within the last hundred years"
        reading.log.assume("column", reason, sheet.origin)
    if reading.options.date_order == "day-first":
        return day_first, codes
    month_first = np.array([date_parts(text, False) for text in texts])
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
    """Whether dates are days, months or years. The last two repeat one day of the month."""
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
    return step, dates[codes]


def _whole_numbers(sheet: Sheet, column: int, part: str, first: int, last: int) -> np.ndarray:
    texts, codes = sheet.distinct(column)
    digits = texts.str.replace(r"^([12])[,.\s\xa0](\d{3})", r"\1\2", regex=True)
    numbers = digits.str.extract(r"^([0-9]{1,4})(?:[.,]0+)?$")[0].astype(float)
    if part == "month":
        numbers = numbers.fillna(texts.str.lower().map(month_named).astype(float))
    wrong = ~numbers.between(first, last).to_numpy()
    if wrong.any():
        cause = f"is not a {part} from {first} to {last}."
        raise UserError(sheet.fault(column, wrong[codes], cause))
    return numbers.to_numpy(int)[codes]


def read_dates(table: Table, at: dict[str, int], reading: Reading) -> tuple[Step, np.ndarray]:
    """The step and the dates of a table whose columns of time are at the positions ``at``."""
    sheet = table.sheet
    if "date" in at or "year" not in at:
        column = next(at[name] for name in ("date", "day", "month", "day_of_year") if name in at)
        _spell_unix_times(table, column)
        step, dates = read_date_column(sheet, column, reading)
        months = np.unique(dates.astype("datetime64[M]").astype(int) % 12)
        return "year" if table.provider.years_as_months and len(months) == 1 else step, dates
    year = _whole_numbers(sheet, at["year"], "year", FIRST_YEAR, LAST_YEAR)
    ones = np.ones_like(year)
    if "month" not in at or ("day" not in at and "day_of_year" in at):
        counted = at.get("day_of_year", at.get("day"))
        if counted is None:
            return "year", calendar_dates(year, ones, ones)
        if not sheet.distinct(counted)[0].str.fullmatch(r"\d{1,3}(\.0)?").all():
            return read_date_column(sheet, counted, reading)
        return "day", _days_of_year(sheet, counted, calendar_dates(year, ones, ones), "day" in at)
    month = _whole_numbers(sheet, at["month"], "month", 1, 12)
    if "day" not in at:
        return "month", calendar_dates(year, month, ones)
    dates = calendar_dates(year, month, _whole_numbers(sheet, at["day"], "day", 1, 31))
    if table.across:  # which has a cell for 30 February
        sheet.cells = sheet.cells[~np.isnat(dates)]
        return "day", dates[~np.isnat(dates)]
    if np.isnat(dates).any():
        raise UserError(sheet.fault(at["day"], np.isnat(dates), "is not a day of that month."))
    return "day", dates


def _days_of_year(sheet: Sheet, column: int, new_years: np.ndarray, is_vague: bool) -> np.ndarray:
    day = _whole_numbers(sheet, column, "day of the year", 1, 366)
    if is_vague and day.max() <= 31:
        raise UserError(f"{sheet.origin} has a year and a day of the month, but no month.")
    if (late := day > days_in(new_years.astype("datetime64[Y]"))).any():
        raise UserError(sheet.fault(column, late, "is not a day of that year."))
    return new_years + (day - 1)


def _spell_unix_times(table: Table, column: int) -> None:
    """Rewrite seconds since 1970 as local times, in a table that says how far it is from UTC."""
    offset = seconds_from_utc(table.sheet.above)
    texts, codes = table.sheet.distinct(column)
    if offset is not None and texts.str.fullmatch("-?[0-9]{1,10}").all():
        times = (texts.to_numpy(np.int64) + offset).astype("datetime64[s]")
        table.sheet.cells[column] = pd.Categorical(times.astype(str)).take(codes)


def read_minutes(
    sheet: Sheet, at: dict[str, int], dates: np.ndarray, stations: np.ndarray
) -> np.ndarray | None:
    """Each row's minutes since midnight, or None unless the table has several readings a day."""
    column = at.get("hour", at.get("date"))
    days = pd.DataFrame({"station": stations, "day": dates.astype(int)})
    day_count = len(days.drop_duplicates())
    if column is None or len(days) <= _SEVERAL_A_DAY * day_count:
        return None
    texts, codes = sheet.distinct(column)
    if "hour" not in at:  # A spreadsheet leaves out the time at midnight.
        texts = dates_and_clocks(texts)[1].replace("", "0:00")
    minutes = minutes_of_day(texts)[codes]
    if np.isnan(minutes).any():
        cause = "is not a time of day. Write it like 18:30."
        raise UserError(sheet.fault(column, np.isnan(minutes), cause))
    if "minute" in at:
        minutes += _whole_numbers(sheet, at["minute"], "minute", 0, 59)
    readings = len(days.assign(minutes=minutes).drop_duplicates())
    return minutes if readings > _SEVERAL_A_DAY * day_count else None
