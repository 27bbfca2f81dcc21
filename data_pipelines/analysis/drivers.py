"""Experiments on one station: which weather drives its cost, and what warming would flip it."""

from dataclasses import replace
from itertools import combinations
from math import comb

import numpy as np
import pandas as pd
import xarray as xr

from data_pipelines.analysis.climates import inputs_in, join_years, weather_for
from data_pipelines.climate.shifts import SHIFTS, as_made_up, move_means, shifted
from data_pipelines.decisions.base import InputData, Setup
from data_pipelines.spec.spec import Spec
from data_pipelines.weather.periods import parse_years
from data_pipelines.weather.variables import VARIABLES

REST = "Swings from year to year"
WARMINGS = np.arange(0, 61) / 10
#: Shares move with any warming at all, so they count as flipped once this much has moved.
FLIPPED_SHARE = 0.01


def _family(name: str) -> str:
    """The kind of weather that a variable measures."""
    base = name.removesuffix("_monthly")
    for shift, label in zip(SHIFTS, ("Temperature", "Rain", "Wind"), strict=True):
        if any(base in names for names in SHIFTS[shift]):
            return label
    return VARIABLES[base].label if base in VARIABLES else ""


def _copies(station: xr.Dataset, count: int) -> xr.Dataset:
    return station.isel(station=[0] * count)


def _try(
    weather: xr.Dataset, start: list[int], trials: xr.Dataset, spec: Spec, setup: Setup
) -> pd.DataFrame:
    """Compare some years of a station with each trial: the regret, and the plan's change.

    ``trials`` holds copies of the station. Its own years stay beside each, so that the decision is
    sized as in the analysis.
    """
    count = trials.sizes["station"]
    # Twice, to keep these years apart from a scenario's too.
    trials = as_made_up(as_made_up(trials))
    parts = (part.assign_coords(station=range(count)) for part in (_copies(weather, count), trials))
    problem = spec.decision.problem(join_years(*parts), setup)
    later = trials["year"].to_numpy().tolist()
    comparison = replace(spec.comparison, before=start, after=later, min_years=1)
    usable = problem.refusals == ""
    problem = problem.at(np.flatnonzero(usable))
    measured = comparison.measure(problem.losses, problem.rule, test=False)
    old, new = measured["plan_before"].to_numpy(), measured["plan_after"].to_numpy()
    options = measured["action"].to_numpy().tolist()
    found = {
        "regret": measured["regret"].to_numpy(),
        "moved": np.abs(new - old).sum(axis=1) / 2,
        "advice": [spec.decision.advise(*plans, options) for plans in zip(old, new, strict=True)],
        "caution": spec.decision.cautions(old, new, problem, setup),
    }
    return pd.DataFrame(found, index=np.flatnonzero(usable)).reindex(range(count))


def drivers(input_data: InputData, spec: Spec, station: str) -> pd.Series:
    """A tested station's regret, split among the kinds of weather. The parts add up to it.

    The first period's years are moved to the second period's means, in every combination of kinds,
    and each kind gets its Shapley value: what it adds, averaged over the orders of adding them.
    ``REST`` is what the changes in the means leave unexplained. A part can be negative.
    """
    setup, comparison = spec.decision.setup(input_data), spec.comparison
    weather = weather_for(input_data.at(station), spec, setup)
    first, second = (
        weather.sel(year=weather["year"].isin(years))
        for years in (comparison.before, comparison.after)
    )
    kinds = list(dict.fromkeys(map(_family, setup.inputs)))
    subsets = [set(c) for size in range(len(kinds) + 1) for c in combinations(kinds, size)]
    trials = [
        move_means(first, first[[name for name in first if _family(str(name)) in subset]], second)
        for subset in subsets
    ]
    start = list(comparison.before)
    stacked = xr.concat(trials, "station", coords="minimal", compat="override", join="exact")
    stacked = stacked.assign_coords(_copies(first, len(trials)).coords)
    regrets = _try(weather, start, stacked, spec, setup)["regret"]
    parts = pd.Series(0.0, index=kinds)
    for subset, regret in zip(subsets, regrets, strict=True):
        for kind in set(kinds) - subset:
            gain = regrets[subsets.index(subset | {kind})] - regret
            parts[kind] += gain / (len(kinds) * comb(len(kinds) - 1, len(subset)))
    parts[REST] = _try(weather, start, second, spec, setup)["regret"][0] - parts.sum(skipna=False)
    return parts


def responds_to_warming(inputs: list[str]) -> bool:
    """Whether warming moves one of the inputs, and leaves none of them stale."""
    moved, stale = SHIFTS["warming"]
    return bool(set(inputs) & set(moved)) and not set(inputs) & set(stale)


def warming_response(input_data: InputData, spec: Spec, station: str) -> pd.DataFrame:
    """What keeping the latest observed period's plan would cost, by °C of further warming.

    Columns: ``regret``, ``advice``, ``caution``, and ``flipped`` once the best action is another.
    """
    setup, dataset = spec.decision.setup(input_data), input_data.at(station).dataset
    weather = weather_for(input_data.at(station), spec, setup)
    latest = parse_years(spec.before if spec.scenario else spec.after)
    warmer = shifted(_copies(dataset, len(WARMINGS)), "warming", xr.Variable("station", WARMINGS))
    trials = inputs_in(warmer, latest, spec.decision, setup)
    response = _try(weather, latest, trials, spec, setup).set_axis(WARMINGS)
    return response.assign(flipped=response.pop("moved") >= FLIPPED_SHARE)
