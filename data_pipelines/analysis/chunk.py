"""The work on one chunk of stations, which needs nothing of the others and can run anywhere."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr
from numpy.typing import NDArray

from data_pipelines.analysis.climates import Climates, weigh
from data_pipelines.analysis.preparation import Preparation
from data_pipelines.analysis.standards import standard_numbers
from data_pipelines.decisions.base import Checks, Problem, Setup, known_mean
from data_pipelines.results.grades import flag_column
from data_pipelines.results.result import MEMBER_COSTS
from hdiv_core.arrays import Floats, Integers
from hdiv_core.periods.batches import Batch
from hdiv_core.periods.comparison import NUMBERS, PLANS, Comparison


@dataclass(frozen=True)
class Findings:
    """Tables are by station. ``rows`` is None where the decision applies at none."""

    means: pd.DataFrame
    refused: pd.DataFrame
    rows: pd.DataFrame | None = None
    by_member: dict[str, Floats] = field(default_factory=dict)
    harvests: xr.Dataset | None = None
    batches: list[Batch] = field(default_factory=list)  # of ``rows``, if they were asked for


def analyse_chunk(prepared: Preparation, *, keep: bool = False) -> Findings:
    """All but the verdicts, which rest on every station. ``keep`` asks for the batches."""
    spec, setup, climates = prepared.spec, prepared.setup, prepared.climates()
    batches: list[Batch] = []
    if prepared.is_observed:
        weather = climates.joined()
        asked = spec.decision.problem(weather, setup)
        problem, refusals, numbers = asked.applying(), asked.refusals, {}
        if len(problem.losses):
            kept = batches if keep else None
            measured = spec.comparison.measure(problem.losses, problem.rule, keep=kept)
            numbers = {n: measured[n].to_numpy() for n in (*NUMBERS, *(f"plan_{p}" for p in PLANS))}
            weather = weather if problem is asked else weather.isel(station=asked.applies)
            numbers |= standard_numbers(spec.decision, setup, weather, numbers)
    else:
        outcome = weigh(climates, spec.decision, setup, spec.phi)
        problem, refusals, numbers = outcome.problem, outcome.refusals, outcome.numbers
        if numbers:
            numbers |= _untested_extras(prepared, np.flatnonzero(outcome.applies), numbers)
    means = input_means(climates, setup)
    if not numbers:
        return Findings(means, _refused(refusals, means.index))
    rows, by_member = _rows(numbers, problem, prepared)
    harvests = spec.decision.harvest_rows(problem)
    return Findings(means, _refused(refusals, means.index), rows, by_member, harvests, batches)


def measure_again(prepared: Preparation, shuffles: int) -> xr.Dataset:
    """The numbers of tested stations, with more shuffles."""
    problem, finer = prepared.problem(), replace(prepared.spec.comparison, n_resamples=shuffles)
    return finer.measure(problem.losses, problem.rule)[list(NUMBERS)]


def input_means(climates: Climates, setup: Setup) -> pd.DataFrame:
    """Each input's mean in each climate."""
    columns = {
        f"{name}_{period}": known_mean(weather[name].values.reshape(weather.sizes["station"], -1))
        for name in setup.inputs
        for period, weather in (("before", climates.first), ("after", climates.second))
    }
    return pd.DataFrame(columns, climates.first.indexes["station"])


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


def _worded(word: Callable[..., str], *plans: Floats) -> list[str]:
    """Words for each station's plans. Where these are single options, many stations share them."""
    if not all((plan.max(axis=1) == 1).all() for plan in plans):
        return list(map(word, *plans))
    chosen = np.ravel_multi_index([p.argmax(axis=1) for p in plans], [p.shape[1] for p in plans])
    _, first, index = np.unique(chosen, return_index=True, return_inverse=True)
    words = list(map(word, *(plan[first] for plan in plans)))
    return [words[number] for number in index]


def caution_columns(
    cautions: Collection[tuple[str, NDArray[np.str_]]], rows: int
) -> dict[str, list[str]]:
    """``caution`` and ``flags``, from each flag's code and its sentence or "" by row."""
    texts = zip([""] * rows, *(said for _, said in cautions), strict=True)
    return {
        "caution": [". ".join(filter(None, sentences)) for sentences in texts],
        "flags": flag_column({code: said != "" for code, said in cautions}, rows),
    }


def _rows(
    numbers: dict[str, Floats], problem: Problem, prepared: Preparation
) -> tuple[pd.DataFrame, dict[str, Floats]]:
    """The numbers as a table, with each plan as text and as codes, and the costs by member."""
    decision, options = prepared.spec.decision, problem.losses["action"].to_numpy().tolist()
    columns: dict[str, Any] = {name: a for name, a in numbers.items() if a.ndim == 1}
    before, after = numbers["plan_before"], numbers["plan_after"]
    for name in PLANS:
        plans = numbers[f"plan_{name}"]
        columns[f"action_{name}"] = _worded(partial(decision.name_plan, options=options), plans)
    columns["advice"] = _worded(partial(decision.advise, options=options), before, after)
    columns["direction"] = decision.directions(before, after, options)
    if len(axes := decision.axes(options)) == 1:
        amounts = np.array([float(f"{x:.12g}") for x in next(iter(axes.values()))])
        columns |= {"amount_before": before @ amounts, "amount_after": after @ amounts}
    cautions = [*decision.cautions(before, after, problem, prepared.setup).items()]
    cautions += problem.cautions.items()
    columns |= caution_columns(cautions, len(before))
    by_member = {name: numbers.get(f"member_{name}", np.empty(0)) for name in MEMBER_COSTS}
    return pd.DataFrame(columns, problem.losses.indexes["station"]), by_member
