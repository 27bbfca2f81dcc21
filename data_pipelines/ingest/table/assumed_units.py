"""Units that a table does not state: assumed where the values fit, and otherwise asked about."""

import numpy as np

from data_pipelines.errors import Question, Remedy
from data_pipelines.ingest.quality import possible_range
from data_pipelines.ingest.records import Reading, Records
from data_pipelines.ingest.table.headers import WEATHER, Column, bare
from data_pipelines.ingest.table.tables import Table
from data_pipelines.ingest.units import UNITS, UNITS_ON_OFFER

# With more impossible values than this share, the unit is wrong rather than the values.
_WRONG_UNIT_SHARE = 0.2
# Beyond these yearly values another unit is as likely as ours: inches or mm a day for little rain
# and tenths for much, km/h or knots for wind, hours a day for sunshine, and °F.
_USUAL_YEAR = {
    "precipitation": (100, 6000),
    "wind_speed": (0, 6),
    "sunshine_hours": (200, np.inf),
    "temperature": (-np.inf, 35),
    "temperature_max": (-np.inf, 42),
    "temperature_min": (-np.inf, 30),
    "dew_point": (-np.inf, 28),
}
# Under our own headers the unit is documented, so only what next to no place has gets a warning.
_UNHEARD_OF = {"wind_speed": 12} | {n: _USUAL_YEAR[n][1] for n in _USUAL_YEAR if "temp" in n}
_IMPERIAL = {"°F", "inches", "mph", "inches/day"}
_DAYS_TO_JUDGE = 300


def _remedy(table: Table, column: Column) -> Remedy:
    subject = f"{table.sheet.names[-1]}:{column.header}" if table.across else column.header
    return Remedy("units", subject, tuple(UNITS_ON_OFFER[str(column.name)]))


def unit_of(table: Table, position: int, minutes: np.ndarray | None, reading: Reading) -> str:
    """A column's stated unit or, if there is none, the dataset's."""
    column, origin = table.columns[position], table.sheet.origin
    name, usual = str(column.name), UNITS_ON_OFFER[str(column.name)][0]
    place = f"{origin}, column '{column.header}'"
    if column.odd_unit:
        cause = f"{place}: '{column.odd_unit}' is not a unit of {name} that hdiv knows."
        raise Question(cause, _remedy(table, column), Remedy("ignore", column.header))
    if column.is_presumed and minutes is not None and UNITS[name][str(column.unit)].per_day:
        cause = f"{place} could be a rate for an hour or for a day."
        raise Question(cause, _remedy(table, column))
    if column.unit is None and column.header != name and len(UNITS_ON_OFFER[name]) > 1:
        reading.log.assume("column", f"'{column.header}' is {name} in {usual}", origin)
    elif column.unit not in (None, usual):
        reason = f"'{column.header}' is converted from {column.unit} to {usual}"
        reading.log.note("column", reason, origin)
    return column.unit or usual


def check_units(table: Table, records: Records, reading: Reading) -> None:
    """Ask for a unit where the values cannot be in the one used, or could well be in another."""
    is_imperial = any(column.unit in _IMPERIAL for column in table.columns)
    for column in table.columns:
        name = str(column.name)
        if name not in WEATHER or name not in records.values or len(UNITS[name]) == 1:
            continue
        values, usual = records.values[name], UNITS_ON_OFFER[name][0]
        place = f"{table.sheet.origin}, column '{column.header}'"
        if (impossible := _impossible(values, name, records)) is not None:
            row = int(impossible.argmax())
            if records.rows is not None:
                place = f"{table.sheet.origin}, row {records.rows[row]}, column '{column.header}'"
            cause = f"{values[row]:g} {usual} and many more cannot be {name} for one {records.step}"
            raise Question(f"{place}: {cause}.", _remedy(table, column))
        if (column.unit and not (column.is_presumed and is_imperial)) or name not in _USUAL_YEAR:
            continue
        lowest, highest = _USUAL_YEAR[name]
        year = _typical_year(records, name)
        if bare(column.header) == bare(name):
            if year > _UNHEARD_OF.get(name, np.inf):
                reason = f"next to no place has a yearly mean {name} of {year:.3g} {usual}"
                remedies = [_remedy(table, column)]
                reading.log.add("warning", "column", reason, 1, place, remedies)
        elif is_imperial and name != "sunshine_hours":
            cause = f"{place} has no unit, and other columns are not metric."
            raise Question(cause, _remedy(table, column))
        elif 0 < year < lowest or year > highest:
            cause = f"{place} has no unit. In {usual} its year would be {year:,.1f}, which is rare."
            raise Question(cause, _remedy(table, column))


def _impossible(values: np.ndarray, name: str, records: Records) -> np.ndarray | None:
    """The values that rule out the unit, if there are enough of them."""
    known = values[np.isfinite(values)]
    too_high = values > possible_range(name, records.step)[1]
    many = too_high.sum() > _WRONG_UNIT_SHARE * len(known) and len(set(values[too_high])) > 2
    # A cool place in °F has few values past the limit, but many different ones just past it.
    many |= "°F" in UNITS[name] and len(set(values[too_high & (values < 110)])) > 8
    many |= len(known) > 2 and too_high.sum() == len(known)
    if name == "humidity" and len(known) > 2 and 0 < known.max() <= 1:
        return values > 0
    return too_high if many else None


def _typical_year(records: Records, name: str) -> float:
    """The table's yearly mean or total. NaN if it covers too little time to tell."""
    values = records.values[name]
    known = (values <= possible_range(name, records.step)[1]) & (values >= -95)
    days = np.broadcast_to(records.days, values.shape)[known]
    if days.sum() < _DAYS_TO_JUDGE:
        return np.nan
    if name in ("precipitation", "sunshine_hours"):
        return float(values[known].sum() / days.sum() * 365)
    if "°F" in UNITS[name] and records.step == "year":
        return float(np.quantile(values[known], 0.9, method="higher"))
    return float(np.average(values[known], weights=days))
