"""From stored summaries to the dataset's arrays, one variable and one summary at a time."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
import xarray as xr

from data_pipelines import limits
from data_pipelines.ingest.completeness import Rule
from data_pipelines.ingest.extremes import add_extremes
from data_pipelines.ingest.log import Log
from data_pipelines.ingest.records import DERIVED
from data_pipelines.ingest.summary import GIVEN
from data_pipelines.ingest.sums import Grid, Sums, merged
from data_pipelines.weather.variables import UNREPORTED_RAIN, VARIABLES, Variable, own_attribute

_DERIVATIONS = {
    "temperature": "temperature is the midpoint of the maximum and the minimum",
    "humidity": "humidity is computed day by day from the dew point",
}
# A station is normally wet if its median year with any rain has this much of it.
_NORMALLY_WET_DAYS, _NORMALLY_WET_MM = 20, 200


def _finish(sums: Sums, name: str, rule: Rule) -> tuple[np.ndarray, np.ndarray]:
    """Yearly and monthly values, NaN where the rule is not met."""
    grid, log = sums.grid, sums.log
    reason = f"{name} has conflicting duplicates in two files, so neither is used"
    log.drop_where(sums.conflict, "value", reason, lambda cell: grid.place(cell, grid.slots))
    sums.values[sums.conflict] = np.nan
    yearly = np.where(sums.days[..., 0] > 0, sums.values[..., 0], np.nan)
    monthly, days, lengths = sums.values[..., 1:], sums.days[..., 1:], grid.month_lengths
    if not days.any():
        _drop_false_droughts(sums, name, yearly, None, np.zeros(yearly.shape, bool))
        return yearly, np.broadcast_to(np.nan, monthly.shape)

    accepted = rule.accepts(name, days, lengths)
    reason = f"{name}: {rule.fault(name)}"
    log.drop_where(~accepted & (days > 0), "month", reason, lambda cell: grid.place(cell, 12))
    if name == "wind_speed":
        stuck = accepted & (days != GIVEN) & (monthly == 0)
        reason = "wind_speed is zero all month, so it was not being measured"
        log.drop_where(stuck, "month", reason, lambda cell: grid.place(cell, 12))
        accepted &= ~stuck
    is_mean = VARIABLES[name].kind == "mean"
    from_days = accepted & (days != GIVEN)
    if not is_mean:
        np.multiply(monthly, lengths, out=monthly, where=from_days)
    np.divide(monthly, np.bitwise_count(days), out=monthly, where=from_days)
    monthly[~accepted] = np.nan

    weights = lengths / lengths.sum(axis=1, keepdims=True) if is_mean else np.ones((1, 12))
    # Rounded, so that the order in which days were added leaves no trace.
    from_months = np.einsum("sym,ym->sy", monthly, weights).round(9)
    yearly = np.where(np.isnan(yearly), from_months, yearly)
    incomplete = np.isnan(yearly) & days.any(axis=2)
    log.drop_years(incomplete, f"{name}: a month is missing", grid.stations.tolist(), grid.years)
    scaled = from_days & (np.bitwise_count(days) < lengths)
    if not is_mean and scaled.any():
        reason = f"{name} is scaled up from the days observed to the whole month"
        log.assume("month", reason, grid.place(int(scaled.argmax()), 12), int(scaled.sum()))
    _drop_false_droughts(sums, name, yearly, monthly, from_days.all(axis=2))
    return yearly, monthly


def _drop_false_droughts(
    sums: Sums, name: str, yearly: np.ndarray, monthly: np.ndarray | None, from_days: np.ndarray
) -> None:
    """A year with next to no rain at a normally wet station means that nobody reported.

    Counts of days that the source gives as such are taken at their word.
    """
    if name not in ("precipitation", "rainy_days", "wet_days"):
        return
    usual = pd.DataFrame(np.where(yearly > 0, yearly, np.nan)).median(axis=1).to_numpy()[:, None]
    if name == "precipitation":
        dry = (yearly < UNREPORTED_RAIN * usual) & (usual >= _NORMALLY_WET_MM)
    else:
        dry = (yearly == 0) & from_days & (usual >= _NORMALLY_WET_DAYS)
    little = f"under {UNREPORTED_RAIN:.0%} of the usual for a year"
    for years, amount in ((dry & (yearly == 0), "zero all year"), (dry & (yearly > 0), little)):
        reason = f"{name} is {amount} at a normally wet station"
        sums.log.drop_years(years, reason, sums.grid.stations.tolist(), sums.grid.years)
    yearly[dry] = np.nan
    if monthly is not None:
        monthly[dry] = np.nan


def _series(
    paths: Sequence[Path], column: str, grid: Grid, rule: Rule, log: Log
) -> tuple[np.ndarray, np.ndarray] | None:
    """The yearly and monthly values of one column of the summaries, if any has it."""
    sums = merged(paths, column, grid, log)
    if sums is None:
        return None
    yearly, monthly = _finish(sums, column.removesuffix(DERIVED), rule)
    return yearly, monthly.astype(np.float32)


def _coverage(yearly: np.ndarray, monthly: np.ndarray) -> np.ndarray:
    """Each station's complete years; any month at all breaks a tie."""
    return np.isfinite(yearly).sum(axis=1) + np.isfinite(monthly).any(axis=(1, 2)) / 2


def _variable(
    paths: Sequence[Path], name: str, grid: Grid, rule: Rule, log: Log
) -> tuple[np.ndarray, np.ndarray] | None:
    """At each station the reported or the derived series, whichever is longer, but never a mix."""
    reported_log, derived_log = Log(), Log()
    reported = _series(paths, name, grid, rule, reported_log)
    derived = _series(paths, name + DERIVED, grid, rule, derived_log)
    if derived is None:
        log.extend(reported_log.rows())
        return reported
    chosen = _coverage(*derived) > (_coverage(*reported) if reported else 0)
    if not chosen.all():
        log.extend(reported_log.rows())
    if chosen.any() or reported is None:
        log.extend(derived_log.rows())
    if name in _DERIVATIONS:
        example = f"station {grid.stations[int(chosen.argmax())]}"
        log.assume("station", _DERIVATIONS[name], example, int(chosen.sum()))
    if reported is None:
        return derived
    for kept, replacement in zip(reported, derived, strict=True):
        kept[chosen] = replacement[chosen]
    return reported


def _agreed(own: Sequence[tuple[str, Variable]], log: Log) -> dict[str, Variable]:
    """The user's own variables, without any that the files give in different units."""
    agreed: dict[str, Variable] = {}
    for name in sorted({name for name, _ in own}):
        stated = {variable.unit: variable for other, variable in own if other == name}
        if len(units := sorted(filter(None, stated))) > 1:
            log.drop("column", f"{name} has different units in two files", " and ".join(units))
        elif len(agreed) == limits.MAX_OWN_VARIABLES:
            log.drop("column", f"there are over {len(agreed)} variables of your own", name)
        else:
            agreed[name] = stated[max(stated)]
    return agreed


def assemble(
    paths: Sequence[Path], grid: Grid, rule: Rule, log: Log, own: Sequence[tuple[str, Variable]]
) -> xr.Dataset:
    """The weather of the summaries. A variable without any value is left out."""
    weather = xr.Dataset(coords={"station": grid.stations.to_numpy(object), "year": grid.years})
    variables = VARIABLES | _agreed(own, log)
    for name in variables:
        series = _variable(paths, name, grid, rule, log)
        if series is None:
            continue
        yearly, monthly = series
        has_months = np.isfinite(monthly).any()
        if has_months or np.isfinite(yearly).any():
            weather[name] = (("station", "year"), yearly)
        if has_months:
            weather[f"{name}_monthly"] = (("station", "year", "month"), monthly)
            weather.coords["month"] = np.arange(1, 13)
    weather.attrs = own_attribute({n: each for n, each in variables.items() if n in weather})
    return add_extremes(weather, paths, grid, rule)
