"""From a spec and the data to a result, station by station."""

from dataclasses import replace
from typing import Any

import geopandas as gpd
import numpy as np
import pandas as pd
import xarray as xr

from data_pipelines import limits
from data_pipelines.analysis.by_region import with_boundaries, with_regions
from data_pipelines.analysis.climates import Climates, weigh
from data_pipelines.analysis.losses import YearlyLosses
from data_pipelines.analysis.preparation import Preparation, prepare
from data_pipelines.analysis.screening import screen, station_checks
from data_pipelines.analysis.standards import standard_numbers
from data_pipelines.analysis.totals import with_totals
from data_pipelines.decisions.base import Checks, InputData, Problem, Setup
from data_pipelines.places.boundaries import own_regions
from data_pipelines.progress import Progress
from data_pipelines.results.grades import flag_column
from data_pipelines.results.result import MEMBER_COSTS, Result, make_result
from data_pipelines.spec.spec import Spec
from hdiv_core.arrays import Floats, Integers
from hdiv_core.periods import ensemble
from hdiv_core.periods.comparison import NUMBERS, PLANS, Comparison


def analyse(
    input_data: InputData,
    spec: Spec,
    progress: Progress | None = None,
    *,
    regions: bool = False,
    outlines: gpd.GeoDataFrame | None = None,
) -> Result:
    """Compare the two climates at every station, and with ``regions`` in every region too.

    ``outlines`` are further regions of the user's own. The result's spec has whatever was chosen
    for it, such as the crop model.
    """
    prepared = prepare(input_data, spec)
    losses = YearlyLosses(prepared, keep=regions)
    result = analyse_prepared(prepared, progress, losses)
    if outlines is not None:
        result = with_boundaries(result, own_regions(result, outlines))
    return with_regions(input_data, result, losses=losses) if regions else result


def analyse_prepared(
    prepared: Preparation, progress: Progress | None = None, losses: YearlyLosses | None = None
) -> Result:
    """The stations' part of ``analyse``, for a preparation that the caller may have varied."""
    table, losses = screen(prepared), losses or YearlyLosses(prepared)
    is_eligible = (table["status"] == "").to_numpy()
    require_affordable(prepared, int(is_eligible.sum()))
    means, refused, measured, harvests = [], [], [], []
    unknown = prepared.held if prepared.held == prepared.setup.inputs else []
    for stations in prepared.chunks(np.flatnonzero(~is_eligible)):
        means.append(_means(prepared.climates(stations), prepared.setup))
    for stations in prepared.chunks(np.flatnonzero(is_eligible), progress):
        climates = prepared.climates(stations)
        means.append(_means(climates, prepared.setup))
        if prepared.is_observed:
            asked = losses.problem(stations, climates)
            problem, refusals = asked.at(asked.applies), asked.refusals
            numbers = _tested(problem, prepared.spec.comparison)
            if numbers:
                weather = climates.at(asked.applies).joined()
                numbers |= standard_numbers(
                    prepared.spec.decision, prepared.setup, weather, numbers
                )
        else:
            outcome = weigh(climates, prepared.spec.decision, prepared.setup, prepared.spec.phi)
            problem, refusals, numbers = outcome.problem, outcome.refusals, outcome.numbers
            if numbers:
                numbers |= _untested_extras(prepared, stations[outcome.applies], numbers)
        refused.append(_refused(refusals, table.index[stations]))
        if problem.losses.sizes["station"]:
            measured.append(_rows(numbers, problem, prepared))
            if (rows := prepared.spec.decision.harvest_rows(problem)) is not None:
                harvests.append(rows)

    table = table.join(pd.concat(means)).assign(**{f"{n}_after": np.nan for n in unknown})
    if refused:
        table.update(pd.concat(refused))
    members = None
    if measured:
        found = pd.concat([rows for rows, _ in measured])
        if prepared.is_observed:
            found = _concluded(found, prepared, losses)
        elif prepared.change.sizes["member"] > 1:
            members = _members([by_member for _, by_member in measured], found.index, prepared)
            found = found.assign(**ensemble.spread({n: members[n].values for n in MEMBER_COSTS}))
        table = _merged(table, found, prepared)
    result = make_result(table, prepared.spec, prepared.dataset, prepared.setup, prepared.origin)
    if not result.tested.empty:
        by_crop = xr.concat(harvests, "row") if harvests else None
        result = replace(result, members=members, harvests=by_crop)
    return with_totals(result, prepared.setup)


def require_affordable(prepared: Preparation, stations: int, reruns: int = 1) -> None:
    """Refuse work beyond the budget in force. A member's year costs about as much as a shuffle."""
    shuffles = len(prepared.years) * prepared.change.sizes["member"]
    if prepared.is_observed:
        shuffles = prepared.spec.comparison.shuffles
    limits.require_comparisons(stations, prepared.setup.width, shuffles, reruns)


def _means(climates: Climates, setup: Setup) -> pd.DataFrame:
    """Each input's mean in each climate."""
    columns = {
        f"{name}_{period}": np.ma.masked_invalid(
            weather[name].to_numpy().reshape(weather.sizes["station"], -1)
        )
        .mean(axis=1)
        .filled(np.nan)
        for name in setup.inputs
        for period, weather in (("before", climates.first), ("after", climates.second))
    }
    return pd.DataFrame(columns, climates.first.indexes["station"])


def _tested(problem: Problem, comparison: Comparison) -> dict[str, Floats]:
    if not problem.losses.sizes["station"]:
        return {}
    measured = comparison.measure(problem.losses, problem.rule)
    return {name: measured[name].to_numpy() for name in (*NUMBERS, *(f"plan_{p}" for p in PLANS))}


def _concluded(found: pd.DataFrame, prepared: Preparation, losses: YearlyLosses) -> pd.DataFrame:
    """The stations with their q-values and verdicts."""

    def again(finer: Comparison, rows: Integers) -> xr.Dataset:
        problems = losses.problems(prepared.positions(found.index[rows]))
        parts = [finer.measure(part.losses, part.rule)[list(NUMBERS)] for part in problems]
        return xr.concat(parts, "station")

    numbers = found[list(NUMBERS)].rename_axis("station").to_xarray().copy(deep=True)
    return found.assign(**prepared.spec.comparison.decide(numbers, again).to_dataframe())


def _untested_extras(
    prepared: Preparation, stations: Integers, numbers: dict[str, Floats]
) -> dict[str, Floats]:
    """What only some specs ask for: the coin-flip estimator, and the past apart from a shift."""
    spec, setup, extras = prepared.spec, prepared.setup, {}
    if prepared.change.sizes["member"] == 1:
        extras["information_value"] = np.full(len(stations), np.nan)
    if spec.estimator == "coin-flip":
        weather = prepared.climates(stations).joined()
        problem, years = spec.decision.problem(weather, setup), np.arange(weather.sizes["year"])
        first, rest = (part.tolist() for part in np.split(years, [prepared.first.sizes["year"]]))
        flips = Comparison(first, rest, 1, seed=spec.seed, phi=spec.phi, estimator=spec.estimator)
        measured = flips.measure(problem.losses.assign_coords(year=years), problem.rule, test=False)
        extras["h_divergence"] = measured["h_divergence"].to_numpy()
    if prepared.mixes_in_past:
        climates, later = prepared.climates(stations), prepared.unshifted.isel(station=stations)
        steps = {
            "regret_past": replace(climates, second=later.expand_dims("member", axis=1)),
            "regret_shift": Climates(later, climates.second, reference=climates.first),
        }
        for name, step in steps.items():
            outcome, extras[name] = (
                weigh(step, spec.decision, setup),
                np.full(len(stations), np.nan),
            )
            extras[name][outcome.applies] = outcome.numbers.get("regret", [])
    return extras


def _refused(refusals: Checks, stations: pd.Index) -> pd.DataFrame:
    """The stations where the decision does not apply, each with its first reason."""
    rows: dict[str, tuple[str, str, str]] = {}
    for code, reasons in refusals.items():
        for station, reason in zip(stations[reasons != ""], reasons[reasons != ""], strict=True):
            rows.setdefault(station, ("not_applicable", str(reason), code))
    return pd.DataFrame(rows.values(), list(rows), ["status", "reason", "reason_code"], dtype=str)


def _rows(
    numbers: dict[str, Floats], problem: Problem, prepared: Preparation
) -> tuple[pd.DataFrame, dict[str, Floats]]:
    """The numbers as a table, with each plan as text and as codes, and the costs by member."""
    decision, options = prepared.spec.decision, problem.losses["action"].to_numpy().tolist()
    columns: dict[str, Any] = {name: a for name, a in numbers.items() if a.ndim == 1}
    before, after = numbers["plan_before"], numbers["plan_after"]
    for name in PLANS:
        plans = numbers[f"plan_{name}"]
        columns[f"action_{name}"] = [decision.name_plan(plan, options) for plan in plans]
    columns["advice"] = [decision.advise(*two, options) for two in zip(before, after, strict=True)]
    columns["direction"] = decision.directions(before, after, options)
    if len(axes := decision.axes(options)) == 1:
        amounts = np.array([float(f"{x:.12g}") for x in next(iter(axes.values()))])
        columns |= {"amount_before": before @ amounts, "amount_after": after @ amounts}
    cautions = [*decision.cautions(before, after, problem, prepared.setup).items()]
    cautions += problem.cautions.items()
    texts = zip([""] * len(before), *(sentences for _, sentences in cautions), strict=True)
    columns["caution"] = [". ".join(filter(None, sentences)) for sentences in texts]
    columns["flags"] = flag_column({code: said != "" for code, said in cautions}, len(before))
    by_member = {name: numbers.get(f"member_{name}", np.empty(0)) for name in MEMBER_COSTS}
    return pd.DataFrame(columns, problem.losses.indexes["station"]), by_member


def _members(
    parts: list[dict[str, Floats]], stations: pd.Index, prepared: Preparation
) -> xr.Dataset:
    costs = {
        name: (("station", "member"), np.concatenate([part[name] for part in parts]))
        for name in MEMBER_COSTS
    }
    names = prepared.change["member"].to_numpy().astype(str)
    return xr.Dataset(costs, {"station": stations.to_numpy(str), "member": names})


def _merged(table: pd.DataFrame, found: pd.DataFrame, prepared: Preparation) -> pd.DataFrame:
    """The table of all stations, with what was found at some."""
    means = table.loc[found.index].drop(columns=["status", "caution"])
    found = found.assign(**prepared.spec.decision.reword(means, prepared.setup))
    if not prepared.is_observed:
        found["status"] = "scenario"
    found = station_checks(found, table.loc[found.index], prepared)
    shared = table.columns.intersection(found.columns)
    table.update(found[shared])
    return table.join(found.drop(columns=shared))
