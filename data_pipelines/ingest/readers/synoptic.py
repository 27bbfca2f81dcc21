"""What GSOD and its successor SSOD share: precipitation flags and the digits of weather seen."""

import numpy as np
import pandas as pd

from data_pipelines.errors import UserError
from data_pipelines.ingest.derive import wet_days
from data_pipelines.ingest.log import Log
from data_pipelines.ingest.readers.noaa_tables import where_text
from data_pipelines.ingest.records import Records

# SSOD may give the number of hourly totals in place of a letter.
WHOLE_DAY = r"[DFG]|24(?:\.0)?"
NOT_MEASURED = r"[HI]"
# Fog, rain, snow, hail, thunder, tornado. A spreadsheet turns 010000 into 10000.
_DIGITS = r"[01]{1,6}(?:\.0)?"
_RAIN_SEEN = r"[01]?1[01]{4}(?:\.0)?"
_NOTHING_SEEN = r"0+(?:\.0)?"
_DAYS_TO_JUDGE = 240
_RAINY_DAYS_IN_A_DESERT = 10


def require_days(step: str, origin: str) -> None:
    """Refuse a table in a daily layout whose dates are not days."""
    if step != "day":
        raise UserError(f"{origin} has the columns of a daily summary, but one date a {step}.")


def apply_precipitation_flags(records: Records, flags: pd.Categorical, log: Log) -> None:
    """Keep only whole days' amounts. Part of a day still proves a wet day, but never a dry one."""
    amount = records.values["precipitation"]
    known = ~np.isnan(amount)
    not_measured = where_text(flags, NOT_MEASURED) & known
    partial = ~where_text(flags, WHOLE_DAY) & ~not_measured & known
    for rows, reason in [
        (
            not_measured,
            "precipitation was not measured (flag H or I), so its zero is not a dry day",
        ),
        (partial, "precipitation covers only part of the day"),
    ]:
        log.drop_where(rows, "value", reason, records.place)
    wet = wet_days(amount)
    records.values["wet_days"] = np.where(not_measured | (partial & (wet == 0)), np.nan, wet)
    records.values["precipitation"] = np.where(not_measured | partial, np.nan, amount)


def add_rainy_days(records: Records, digits: pd.Categorical, log: Log) -> None:
    """Count the days on which rain was seen, and drop years of zeros that mean "not reported".

    A year without weather of any kind had no observer. A year whose amounts are all zero had no
    gauge, unless an observer confirms that it hardly rained.
    """
    # Years of 365¼ days are a day out at times, which does not matter here.
    years = (records.dates.astype(int) // 365.25).astype(int)
    years -= years.min()
    station_year = records.codes * (years.max() + 1) + years

    def days(condition: np.ndarray) -> np.ndarray:
        return np.bincount(station_year, condition)

    def drop(faulty_years: np.ndarray, reason: str, *names: str) -> None:
        rows = faulty_years[station_year]
        starts = np.flatnonzero(rows)[np.unique(station_year[rows], return_index=True)[1]]
        for row in starts:
            station = records.stations["station"].iloc[records.codes[row]]
            year = np.datetime_as_string(records.dates[row], "Y")
            cases = [(f"station {station}", str(year), 1)]
            log.add("dropped", "year", reason, 1, records.place(int(row)), cases=cases)
        for name in names:
            records.values[name][rows] = np.nan

    reported, rain = where_text(digits, _DIGITS), where_text(digits, _RAIN_SEEN)
    records.values["rainy_days"] = np.where(reported, rain, np.nan)
    seen = days(reported & ~where_text(digits, _NOTHING_SEEN))
    silent = (seen == 0) & (days(reported) >= _DAYS_TO_JUDGE)
    reason = "rainy_days: no rain, fog, snow or thunder all year, so nobody was reporting it"
    drop(silent, reason, "rainy_days")
    if (amount := records.values.get("precipitation")) is not None:
        all_zero = (days(amount > 0) == 0) & (days(amount == 0) >= _DAYS_TO_JUDGE)
        reason = "precipitation is zero all year, and the weather seen does not confirm it"
        unconfirmed = silent | (days(rain) > _RAINY_DAYS_IN_A_DESERT)
        drop(all_zero & unconfirmed, reason, "precipitation", "wet_days")
