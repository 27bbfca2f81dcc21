"""Experiments on one station: which weather drives its cost, and what warming would flip it."""

from collections.abc import Mapping
from functools import partial
from itertools import combinations
from math import comb

import numpy as np
import pandas as pd
import xarray as xr

from data_pipelines.analysis.chunk import caution_columns
from data_pipelines.analysis.climates import Climates, weigh
from data_pipelines.analysis.preparation import Preparation, prepare
from data_pipelines.climate import shifts
from data_pipelines.climate.scaling import Scaling
from data_pipelines.decisions.base import InputData
from data_pipelines.decisions.custom.seasons import YEAR_BEFORE
from data_pipelines.spec.spec import Spec
from data_pipelines.weather.variables import Variable

REST = "Swings from year to year"
WARMINGS = np.arange(0, 61) / 10
#: Shares move with any warming at all, so they count as flipped once this much has moved.
FLIPPED_SHARE = 0.01

_FAMILIES = {"warming": "Temperature", "rain_percent": "Rain", "wind_percent": "Wind"}


def _family(name: str, about: Mapping[str, Variable]) -> str:
    """The kind of weather that a variable measures."""
    base = name.removesuffix("_monthly").removesuffix(YEAR_BEFORE)
    for shift, label in _FAMILIES.items():
        if base in (*shifts.CHANGES[shift], *shifts.RELATED.get(shift, ())):
            return label
    return about[base].label if base in about else ""


def each_member(climates: Climates, prepared: Preparation) -> pd.DataFrame:
    """Each member of one station as a trial of its own: the regret, and how the plan changes."""
    decision, setup = prepared.spec.decision, prepared.setup
    outcome, trials = weigh(climates.members_apart(), decision, setup), climates.second["member"]
    if not outcome.numbers:
        columns = ["regret", "moved", "action", "advice", "caution", "flags"]
        return pd.DataFrame(np.nan, trials, columns)
    old, new = outcome.numbers["plan_before"], outcome.numbers["plan_after"]
    options = outcome.problem.losses["action"].to_numpy().tolist()
    cautions = decision.cautions(old, new, outcome.problem, setup)
    found = {
        "regret": outcome.numbers["regret"],
        "moved": np.abs(new - old).sum(axis=1) / 2,
        "action": [decision.name_plan(plan, options) for plan in new],
        "advice": [decision.advise(*plans, options) for plans in zip(old, new, strict=True)],
        **caution_columns([*cautions.items(), *outcome.problem.cautions.items()], len(old)),
    }
    return pd.DataFrame(found, trials.to_numpy()[outcome.applies]).reindex(trials.to_numpy())


def drivers(input_data: InputData, spec: Spec, station: str) -> pd.Series:
    """A tested station's regret, split among the kinds of weather. The parts add up to it.

    The first period's years are moved to the second climate's means, in every combination of kinds,
    and each kind gets its Shapley value: what it adds, averaged over the orders of adding them.
    ``REST`` is what the changes in the means leave unexplained. A part can be negative.
    """
    prepared = prepare(input_data, spec, [station])
    climates = prepared.climates()
    first, target = climates.first, climates.second.mean("member")
    family = partial(_family, about=prepared.setup.variables)
    kinds = list(dict.fromkeys(map(family, prepared.setup.inputs)))
    subsets = [set(c) for size in range(len(kinds) + 1) for c in combinations(kinds, size)]
    yearly = first[[name for name in target.data_vars if name in first]]
    trials = [
        shifts.move_means(yearly, yearly[[n for n in yearly if family(str(n)) in subset]], target)
        for subset in subsets
    ]
    second = xr.concat(trials, pd.RangeIndex(len(trials), name="member"), data_vars="all")
    reference = prepared.unshifted if prepared.is_observed else None
    moved = Climates(first, second.transpose("station", "member", ...), reference=reference)
    regrets = each_member(moved, prepared)["regret"]
    parts = pd.Series(0.0, index=kinds)
    for subset, regret in zip(subsets, regrets, strict=True):
        for kind in set(kinds) - subset:
            gain = regrets[subsets.index(subset | {kind})] - regret
            parts[kind] += gain / (len(kinds) * comb(len(kinds) - 1, len(subset)))
    whole = weigh(climates, spec.decision, prepared.setup).numbers["regret"][0]
    parts[REST] = whole - parts.sum(skipna=False)
    return parts


def responds_to_warming(inputs: list[str], scaling: Scaling | None = None) -> bool:
    """Whether warming moves one of the inputs."""
    return any(shifts.moving_with(name, scaling) == "warming" for name in inputs)


def warming_response(input_data: InputData, spec: Spec, station: str) -> pd.DataFrame:
    """What keeping the latest observed period's plan would cost, by °C of further warming.

    Columns: ``regret``, ``advice``, ``caution``, ``flags``, and ``flipped`` once the plan is new.
    """
    prepared = prepare(input_data, spec, [station])
    latest, reference = prepared.first, None
    if prepared.is_observed:
        latest, reference = prepared.unshifted, prepared.first
    warmings = xr.DataArray(WARMINGS, {"member": WARMINGS})
    change = xr.Dataset({"warming": warmings, "global_warming": warmings})
    warmer = prepared.members(prepared.dataset, latest["year"].values.tolist(), change)
    response = each_member(Climates(latest, warmer, reference=reference), prepared)
    return response.assign(flipped=response.pop("moved") >= FLIPPED_SHARE)
