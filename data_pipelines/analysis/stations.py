"""From a spec and a dataset to a result."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import xarray as xr

from data_pipelines import limits
from data_pipelines.analysis.climates import corrects_bias, second_dataset, weather_for
from data_pipelines.climate.shifts import LATER
from data_pipelines.decisions.base import Decision, InputData, Problem, Setup
from data_pipelines.progress import Progress
from data_pipelines.results.result import Result, make_result
from data_pipelines.spec.spec import Spec
from data_pipelines.weather.breaks import suspected_breaks
from data_pipelines.weather.dataset import sources_of, station_table
from data_pipelines.weather.variables import VARIABLES
from hdiv_core.arrays import Floats
from hdiv_core.periods.comparison import NUMBERS, PLANS, Comparison, conclude

#: Losses held in memory at once.
_CHUNK = 4_000_000


def analyse(input_data: InputData, spec: Spec, progress: Progress | None = None) -> Result:
    """Compare the two periods at every station."""
    setup = spec.decision.setup(input_data)
    weather = weather_for(input_data, spec, setup)
    table = _screen(input_data.dataset, weather, spec, setup.inputs)
    eligible = np.flatnonzero(table["status"] == "")
    require_affordable(spec, setup, len(eligible))

    def measure(stations: xr.Dataset, comparison: Comparison) -> pd.DataFrame:
        """A row for each station where the decision applies. The others get their reasons."""
        parts = []
        for problem in problems(stations, spec.decision, setup, progress):
            applies = problem.refusals == ""
            refused = problem.losses["station"].to_numpy()[~applies]
            table.loc[refused, "status"] = "not_applicable"
            table.loc[refused, "reason"] = problem.refusals[~applies]
            problem = problem.at(applies)
            measured = comparison.measure(problem.losses, problem.rule, test=not spec.scenario)
            parts.append(_in_words(measured, problem, spec.decision, setup))
        return pd.concat(parts)

    if len(eligible):
        tested = measure(weather.isel(station=eligible), spec.comparison)
        finer, again = spec.comparison.second_round(tested["p_value"].to_numpy())
        if len(again):
            tested.iloc[again] = measure(weather.sel(station=tested.index[again]), finer)
        tested = tested.assign(**conclude(tested[["p_value"]].to_xarray()).to_dataframe())
        verdicts = tested.pop("status")
        table.loc[tested.index, "status"] = "scenario" if spec.scenario else verdicts
        doubts = _joined(table.loc[tested.index, "caution"], tested.pop("caution"))
        table.loc[tested.index, "caution"] = doubts
        table = table.join(tested)
        for name, texts in spec.decision.reword(table.loc[tested.index], setup).items():
            table.loc[tested.index, name] = texts
    return make_result(table, spec, input_data.dataset, _with_scenario(setup, input_data, spec))


def require_affordable(spec: Spec, setup: Setup, stations: int, reruns: int = 1) -> None:
    """Refuse work beyond the budget in force. A scenario is not shuffled."""
    shuffles = 1 if spec.scenario else spec.comparison.shuffles
    limits.require_comparisons(stations, setup.width, shuffles, reruns)


def problems(
    weather: xr.Dataset,
    decision: Decision,
    setup: Setup,
    progress: Progress | None = None,
) -> Iterator[Problem]:
    """The decision at every station, in order, as many at a time as memory allows."""
    count, step = weather.sizes["station"], max(1, _CHUNK // (weather.sizes["year"] * setup.width))
    for start in range(0, count, step):
        limits.checkpoint()
        if progress:
            progress(start, count, "Testing stations")
        yield decision.problem(weather.isel(station=slice(start, start + step)), setup)


def _with_scenario(setup: Setup, input_data: InputData, spec: Spec) -> Setup:
    """The setup with what a reader must know of the scenario, and whom to credit for it."""
    if spec.scenario is None:
        return setup
    note = "This is a scenario, not an observation or a forecast, so nothing is tested."
    source = second_dataset(input_data, spec.scenario)
    if corrects_bias(input_data, spec):
        note += f" '{source.attrs['title']}' is adjusted to match each station in the first period."
    elif spec.scenario.dataset:
        note += (
            f" '{source.attrs['title']}' does not cover the first period, so any bias that it has "
            "counts as change."
        )
    return replace(setup, notes=[note, *setup.notes], sources=[*sources_of(source), *setup.sources])


def _screen(
    dataset: xr.Dataset, weather: xr.Dataset, spec: Spec, inputs: list[str]
) -> pd.DataFrame:
    """Every station with its weather in each period, and a status where it cannot be tested."""
    table = station_table(dataset)
    comparison = spec.comparison
    for period, span in (("before", comparison.before), ("after", comparison.after)):
        part = weather[inputs].sel(year=weather["year"].isin(span))
        table[f"years_{period}"] = part[inputs[0]].count("year")
        for name in inputs:
            table[f"{name}_{period}"] = part[name].mean("year")

    needed = comparison.years_needed
    short = (table[["years_before", "years_after"]] < np.array(needed)).any(axis=1)
    what = " and ".join(VARIABLES[name].label.lower() for name in inputs)
    shortage = [
        f"Has {what} for {first} and {second} years of the two periods; needs "
        f"{needed[0]} and {needed[1]}"
        for first, second in zip(table["years_before"], table["years_after"], strict=True)
    ]
    years = weather["year"].to_numpy() % LATER
    breaks = np.full(len(table), "", dtype=object)
    judged = dataset[[n for name in inputs for n in (name, f"{name}_break") if n in dataset]]
    enough = ~short.to_numpy()
    breaks[enough] = suspected_breaks(judged.isel(station=enough), inputs, years.min(), years.max())
    excluded = (breaks != "") & spec.exclude_breaks
    table["status"] = np.select([short, excluded], ["too_few_years", "not_applicable"], "")
    table["reason"] = np.select([short, excluded], [shortage, breaks], "")
    table["caution"] = np.where(short | excluded, "", breaks)
    return table


def _joined(*columns: Iterable[str]) -> list[str]:
    return [". ".join(filter(None, texts)) for texts in zip(*columns, strict=True)]


def _in_words(
    measured: xr.Dataset, problem: Problem, decision: Decision, setup: Setup
) -> pd.DataFrame:
    """The numbers as a table, with each plan turned into text."""
    table = measured[list(NUMBERS)].to_dataframe()
    options = measured["action"].to_numpy().tolist()
    plans = {name: measured[f"plan_{name}"].to_numpy() for name in PLANS}
    for name, rows in plans.items():
        table[f"action_{name}"] = [decision.name_plan(plan, options) for plan in rows]
    pairs = list(zip(plans["before"], plans["after"], strict=True))
    table["advice"] = [decision.advise(old, new, options) for old, new in pairs]
    table["caution"] = decision.cautions(plans["before"], plans["after"], problem, setup)
    if problem.cautions is not None:
        table["caution"] = _joined(table["caution"], problem.cautions)
    return table


@dataclass(frozen=True)
class Evidence:
    """What lies behind one tested station's row of a result."""

    problem: Problem
    mean_losses: pd.DataFrame  # options by "before" and "after"
    plans: pd.DataFrame  # each option's weight in the best action of "before" and "after"
    shuffled: Floats  # the divergence under each shuffle of the years


def evidence(input_data: InputData, spec: Spec, station: str, shuffles: int = 0) -> Evidence:
    """Work one station through again. Its shuffles are those of ``analyse``, if as many."""
    setup, comparison = spec.decision.setup(input_data), spec.comparison
    weather = weather_for(input_data.at(station), spec, setup)
    problem = spec.decision.problem(weather, setup)
    measured = comparison.measure(problem.losses, problem.rule, test=False).isel(station=0)
    yearly = problem.losses[0].to_series().unstack(sort=False).dropna(axis=1, how="all")
    periods = {"before": comparison.before, "after": comparison.after}
    means = pd.DataFrame({name: yearly.reindex(years).mean() for name, years in periods.items()})
    plans = pd.DataFrame({name: measured[f"plan_{name}"].to_series() for name in periods})
    shuffled = np.empty(0)
    if shuffles:
        shuffled = comparison.null_distribution(problem.losses, problem.rule, shuffles)[0]
    return Evidence(problem, means, plans.loc[means.index], shuffled)
