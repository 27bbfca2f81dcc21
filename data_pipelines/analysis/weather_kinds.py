"""Which kind of weather became more or less common at a station or in a region."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from data_pipelines.analysis.preparation import prepare
from data_pipelines.crops.season import months_in_season, require_months
from data_pipelines.decisions.base import InputData, Setup
from data_pipelines.decisions.coverage import keeps_most_years
from data_pipelines.decisions.crops.revenue import CropSetup
from data_pipelines.errors import UserError
from data_pipelines.spec.spec import Spec
from data_pipelines.weather.breaks import suspected_breaks
from data_pipelines.weather.variables import Variable
from hdiv_core.arrays import Floats, Integers
from hdiv_core.inference.kernels import Kernel
from hdiv_core.inference.weather_kinds import LEAST_YEARS, Kind, Record, changed_kinds, tuning_years

#: Where the picture is drawn, and how much it is blurred, in standard deviations.
GRID, _BLUR = np.linspace(-3, 3, 41), 0.5


@dataclass(frozen=True)
class Kinds:
    """What ``kinds_of_weather`` found. Anomalies are in real units, one for each variable."""

    variables: dict[str, Variable]
    step: str  # what is counted: "month", "growing-season month" or "year"
    kinds: list[Kind]
    typical: list[Floats]  # the mean anomaly of each kind's weather
    swing: Floats  # the anomaly that one standard deviation typically is
    density: Floats  # (period, ...) on ``GRID`` in each variable, over all years
    stations: int
    years: tuple[int, int]  # that chose the kinds, and that tested them
    left_out: dict[str, int]  # stations, by the reason
    steady_share: float  # of months, left out because a variable hardly varies in them
    caution: str


def kinds_of_weather(
    input_data: InputData, spec: Spec, weights: Mapping[str, float], variables: Sequence[str]
) -> Kinds:
    """Compare the spec's periods in one or two variables, at stations with these weights."""
    prepared = prepare(input_data, spec, list(weights))
    if not prepared.is_observed:
        raise UserError(
            "This needs two observed periods. Here the second has the weather that a scenario or a "
            "model sets, so there is nothing to find."
        )
    dataset, setup = prepared.dataset, prepared.setup
    counted = prepared.climates().joined()[setup.inputs[0]]
    years = np.sort(counted["year"].to_numpy())
    values, step = _values(dataset, setup, variables, years)
    values[counted.sel(year=years).isnull().to_numpy()] = np.nan
    values[np.isnan(values).any(axis=-1)] = np.nan
    first = np.isin(years, spec.comparison.before)

    has = np.isfinite(values[..., 0]).sum(axis=2) > 0
    counts = np.column_stack([has[:, first].sum(axis=1), has[:, ~first].sum(axis=1)])
    needed = np.array(spec.comparison.years_needed)
    short = (counts < needed).any(axis=1)
    breaks = suspected_breaks(dataset, variables, years.min(), years.max())
    broken = (breaks != "") & ~short
    share = np.array(list(weights.values()))
    used = ~short & ~(broken & spec.exclude_breaks) & (share > 0)
    what = " and ".join(setup.variables[name].in_sentence for name in variables)
    if not used.any() and broken.any():
        why = breaks[0] if len(breaks) == 1 else "Every station with enough years has a break"
        raise UserError(f"{why}. That could pass for a change in the weather, so none is sought.")
    if not used.any():
        best = counts[counts.min(axis=1).argmax()]
        raise _too_little(what, best, needed.clip(LEAST_YEARS).tolist())

    anomalies, points = anomalies_of(values[used])
    present = np.isfinite(points[..., 0]).sum(axis=(0, 2)) > 0
    if not present.any():
        raise UserError(f"Too little data: in most {step}s here, there is no variation in {what}.")
    if min((present & first).sum(), (present & ~first).sum()) < LEAST_YEARS:
        has_years = [(present & side).sum() for side in (first, ~first)]
        raise _too_little(what, has_years, [LEAST_YEARS] * 2)
    record = Record(points, share[used], years, first).at(present)
    anomalies, mass = np.nan_to_num(anomalies[:, present]), record.mass
    adjust = spec.serial_correlation == "adjust"
    kinds = changed_kinds(record, adjust=adjust, seed=spec.seed)

    def mean(table: Floats, where: Floats) -> Floats:
        return np.tensordot(where, table, 3) / where.sum()

    tuning = tuning_years(record.first)
    return Kinds(
        variables={name: setup.variables[name] for name in variables},
        step=step,
        kinds=kinds,
        typical=[mean(anomalies, mass * record.inside(kind.location)) for kind in kinds],
        swing=mean(anomalies * np.nan_to_num(record.points), mass),
        density=np.array([_density(record.at(side)) for side in (record.first, ~record.first)]),
        stations=int(used.sum()),
        years=(int(tuning.sum()), int((~tuning).sum())),
        left_out={
            "too few years": int(short.sum()),
            "a suspected break": int((broken & ~used).sum()),
        },
        steady_share=1 - np.isfinite(points).sum() / np.isfinite(values[used]).sum(),
        caution=_caution(breaks[used]),
    )


def _caution(breaks: NDArray[np.str_]) -> str:
    count = int((breaks != "").sum())
    if len(breaks) == 1 or not count:
        return str(breaks[0])
    return f"Suspected break at {count:,} of the {len(breaks):,} stations"


def _too_little(what: str, has: Sequence[int], needs: Sequence[int]) -> UserError:
    return UserError(
        f"Too little data. The periods have {what} for {has[0]} and {has[1]} years here, and this "
        f"needs {needs[0]} and {needs[1]}."
    )


def _values(
    dataset: xr.Dataset, setup: Setup, variables: Sequence[str], years: Integers
) -> tuple[Floats, str]:
    """(station, year, month, variable), and what its third axis counts."""
    monthly = [f"{name}_monthly" for name in variables]
    if isinstance(setup, CropSetup) and (season := setup.yields.shared_season()):
        require_months(dataset, variables, "A growing season")
        own, length = season[0][dataset["station"].to_numpy()].to_numpy(), season[1]
        parts = [months_in_season(dataset[name], own, length) for name in monthly]
        step = "growing-season month"
    elif keeps_most_years(dataset, monthly, variables):
        parts, step = [dataset[name].to_numpy() for name in monthly], "month"
    else:
        parts, step = [dataset[name].to_numpy()[..., None] for name in variables], "year"
    values = np.stack(parts, axis=-1, dtype=float)
    return values[:, dataset.indexes["year"].get_indexer(years)], step


def anomalies_of(values: Floats) -> tuple[Floats, Floats]:
    """Departures from each station's mean for the calendar month, in real and standard units.

    Both periods set the mean together. A month is left out if a variable has one value in over
    half of its years, as frost days do in May: nothing is usual or unusual there.
    """
    known = np.ma.masked_invalid(values)
    same = (known == np.ma.median(known, axis=1, keepdims=True)).mean(axis=1, keepdims=True)
    steady = (same.filled(1) > 0.5).any(axis=-1, keepdims=True)
    anomalies = np.where(steady, np.nan, (known - known.mean(axis=1, keepdims=True)).filled(np.nan))
    return anomalies, anomalies / known.std(axis=1, keepdims=True).filled(1).clip(1e-12)


def _density(record: Record) -> Floats:
    known, kernel = record.mass > 0, Kernel("gaussian", _BLUR)
    points, step = record.points[known], GRID[1] - GRID[0]
    edges = np.append(GRID, GRID[-1] + step) - step / 2
    cells, _ = np.histogramdd(points, [edges] * points.shape[1], weights=record.mass[known])
    blur = kernel(GRID[:, None], GRID[:, None])
    return (blur @ cells @ blur if cells.ndim == 2 else blur @ cells) / record.mass.sum()
