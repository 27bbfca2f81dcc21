"""What an amount of precipitation in NetCDF covers: its step, one hour, or the day so far.

ECMWF gives all of these in "m". ERA5 has the hour before each time, whichever times were ordered.
ERA5-Land has the total since 00 UTC. Monthly means of both have the mean of the days.
"""

from dataclasses import dataclass, replace

import numpy as np
import xarray as xr

from data_pipelines.errors import Question, Remedy, UserError
from data_pipelines.ingest.hours import is_running_total
from data_pipelines.ingest.records import Reading, Step
from data_pipelines.ingest.table.headers import Column, with_stated_unit
from data_pipelines.ingest.units import UNITS, convert

# Yearly totals in mm beyond these are too rare to be offered as another reading of a file.
_WETTEST_YEAR, _DRIEST_YEAR = 12_000, 100


@dataclass(frozen=True)
class Calendar:
    """Each time's day and minutes since midnight, the step, and the usual days between times."""

    dates: np.ndarray
    minutes: np.ndarray
    step: Step
    spacing: float
    has_bounds: bool

    @property
    def is_within_days(self) -> bool:
        """Whether a day has several readings."""
        return 0 < self.spacing < 0.75


def settle(
    column: Column,
    array: xr.DataArray,
    sample: np.ndarray,
    calendar: Calendar,
    origin: str,
    reading: Reading,
) -> tuple[Column, bool]:
    """The column in the unit that says what it covers, and whether it is a total since 00 UTC.

    ``sample`` has the first times of a few places, by place and time.
    """
    place, unit = f"In {origin}, '{column.header}'", str(column.unit)
    if UNITS["precipitation"][unit].per_day:
        return column, False
    minutes, dates = calendar.minutes[: sample.shape[1]], calendar.dates[: sample.shape[1]]
    if calendar.is_within_days:
        # The reading at midnight closes the day before.
        closes = dates - (minutes == 0).astype("timedelta64[D]")
        if is_running_total(sample, np.r_[True, closes[1:] != closes[:-1]]):
            if is_running_total(sample, np.zeros(len(dates), bool)) and len(set(closes)) > 3:
                raise UserError(f"{place} is a total since the start. Give each step's amount.")
            if not (minutes == 0).any():
                raise UserError(f"{place} is a total since 00 UTC. Include the times at 00 UTC.")
            reason = f"'{column.header}' is a total since 00 UTC, so each midnight has its day's"
            reading.log.assume("column", reason, origin)
            return column, True

    is_stated = with_stated_unit(replace(column, unit=None), reading.options).unit is not None
    methods = str(array.attrs.get("cell_methods", ""))
    if is_stated or ("time: sum" in methods and "time: mean" not in methods):
        return column, False
    if array.attrs.get("GRIB_stepType") == "avgad" and unit == "m" and calendar.step == "month":
        reading.log.note("column", f"'{column.header}' is ECMWF's mean of metres a day", origin)
        return replace(column, unit="m/day"), False
    known = sample[np.isfinite(sample)]
    mean = float(convert(known, "precipitation", unit).mean()) if len(known) else 0.0
    year = mean * 365 / calendar.spacing if calendar.spacing else 0.0
    is_ecmwf = unit == "m" or "GRIB_stepType" in array.attrs
    hours = calendar.spacing * 24
    if calendar.step != "day":
        in_doubt = is_ecmwf or "time: mean" in methods or 0 < year < _DRIEST_YEAR
    else:
        in_doubt = is_ecmwf and hours > 1.5 and not calendar.has_bounds
        in_doubt = in_doubt and 0 < year * hours < _WETTEST_YEAR
    if not in_doubt:
        return column, False
    part, whole = ("hour", f"{hours:g} hours") if calendar.step == "day" else ("day", calendar.step)
    rate = f"{unit}/{part}"
    offer = [name for name in (rate, unit) if name in UNITS["precipitation"]]
    raise Question(
        f"In {origin}, the units of '{column.header}' are '{unit}', which could be for one {part} "
        f"({rate}{', as in ERA5' * is_ecmwf}) or for the whole {whole} ({unit}).",
        Remedy("units", column.header, tuple(offer)),
    )
