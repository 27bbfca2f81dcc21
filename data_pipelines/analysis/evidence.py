"""What lies behind one station's row of a result."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from data_pipelines.analysis.climates import weigh
from data_pipelines.analysis.neighbours import step_years
from data_pipelines.analysis.preparation import Preparation, prepare
from data_pipelines.decisions.base import InputData, Problem
from data_pipelines.spec.spec import Spec
from hdiv_core.arrays import Floats


@dataclass(frozen=True)
class Evidence:
    problem: Problem
    mean_losses: pd.DataFrame  # options by "before" and "after"
    plans: pd.DataFrame  # each option's weight in the best action of "before" and "after"
    shuffled: Floats  # the divergence under each shuffle of the years


def evidence(input_data: InputData, spec: Spec, station: str, shuffles: int = 0) -> Evidence:
    """Work one tested station through again. Its shuffles are those of ``analyse``, if as many."""
    prepared = prepare(input_data, spec, [station])
    climates = prepared.climates()
    outcome = weigh(climates, spec.decision, prepared.setup)
    by_climate = outcome.problem.losses[0].to_pandas()
    means = pd.DataFrame({"before": by_climate.iloc[0], "after": by_climate.iloc[1:].mean()})
    plans = pd.DataFrame({name: outcome.numbers[f"plan_{name}"][0] for name in means}, means.index)
    yearly, shuffled = spec.decision.problem(climates.joined(), prepared.setup), np.empty(0)
    if shuffles:
        shuffled = spec.comparison.null_distribution(yearly.losses, yearly.rule, shuffles)[0]
    offered = means["before"].notna()
    return Evidence(yearly, means[offered], plans[offered], shuffled)


@dataclass(frozen=True)
class Record:
    """One station's inputs by calendar year."""

    years: pd.DataFrame  # all that it has
    periods: dict[str, pd.DataFrame]  # "before" and "after", averaged over members
    is_observed: bool  # whether the second period's years are among them
    breaks: dict[str, list[int]]  # by input, the first year after each break, or else small step


def station_record(input_data: InputData, spec: Spec, station: str) -> Record:
    prepared = prepare(input_data, spec, [station])
    dataset, names = prepared.dataset, prepared.setup.inputs
    weather = spec.decision.inputs(dataset, prepared.setup)
    years = pd.DataFrame({name: weather[name][0].to_series() for name in names})
    steps = {n: dataset[f"{n}_break"][0].to_series() for n in names if f"{n}_break" in dataset}
    breaks = {name: sizes.index[sizes.fillna(0) != 0].tolist() for name, sizes in steps.items()}
    if prepared.is_observed and not dataset.attrs.get("gridded"):
        everywhere = prepare(input_data, spec)
        breaks = {name: breaks.get(name) or step_years(everywhere, station, name) for name in names}
    return Record(years, _periods(prepared), prepared.is_observed, breaks)


def _periods(prepared: Preparation) -> dict[str, pd.DataFrame]:
    climates = prepared.climates()
    periods = {"before": climates.first, "after": climates.second.mean("member")}
    return {
        period: pd.DataFrame({name: weather[name][0].to_series() for name in prepared.setup.inputs})
        for period, weather in periods.items()
    }
