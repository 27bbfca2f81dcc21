"""Rerun an analysis with other periods and other parameters, to see which findings hold."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from data_pipelines.analysis.preparation import prepare
from data_pipelines.analysis.stations import analyse, require_affordable
from data_pipelines.decisions.base import InputData
from data_pipelines.errors import UserError
from data_pipelines.limits import OutOfTime
from data_pipelines.progress import Progress
from data_pipelines.results.result import Reruns, Result
from data_pipelines.spec.spec import Spec, make_spec
from data_pipelines.weather.periods import format_years, parse_years

PERIODS = "Periods"
SHIFT_YEARS = 3


@dataclass(frozen=True)
class Trial:
    setting: str
    value: str
    fields: dict[str, Any]  # those of the spec that it changes


@dataclass(frozen=True)
class Sensitivity:
    """``trials`` has a row for each rerun:

    - ``setting`` and ``value``: what was changed, and to what;
    - ``tested`` and ``changed``: stations with numbers, and with a change;
    - ``kept``: stations of the original finding that still have a change;
    - ``cost``: the mean regret, and ``original_cost``: the original's, over the stations that both
      could test;
    - ``problem``: why it could not run, or "".

    ``stations`` has a row for each station of the original finding: ``holds`` in so many of
    ``reruns`` that could test it, and its ``lowest`` and ``highest`` regret.
    """

    trials: pd.DataFrame
    stations: pd.DataFrame

    def influence(self) -> pd.Series:
        """The span of the mean cost under each setting's values, the widest first."""
        moves = (self.trials["cost"] - self.trials["original_cost"]).groupby(self.trials["setting"])
        spans = moves.max().clip(lower=0) - moves.min().clip(upper=0)
        return spans.dropna().sort_values(ascending=False)


def trials_for(spec: Spec, known_years: np.ndarray) -> list[Trial]:
    """Periods that slide or shrink by a few years, and each parameter's plausible ends."""
    before, after = np.array(parse_years(spec.before)), np.array(parse_years(spec.after))
    n = SHIFT_YEARS
    periods = [(before - n, after - n), (before + n, after + n)]
    if min(len(before), len(after)) > 2 * n:
        periods += [(before[:-n], after[n:]), (before[n:], after[:-n])]
    trials = []
    for pair in periods:
        first, second = (np.intersect1d(years, known_years) for years in pair)
        if spec.scenario and spec.scenario.dataset:  # it has years of its own
            second = pair[1]
        if len(first) and (len(second) or "after" not in spec.fields()):
            fields: dict[str, Any] = {"before": format_years(first)}
            if "after" in spec.fields():
                fields["after"] = format_years(second)
            label = " against ".join(fields.values())
            if spec.min_years:
                fields["min_years"] = min(spec.min_years, len(first), len(second))
            trials.append(Trial(PERIODS, label, fields))
    decision = spec.fields()["decision"]
    for variation in spec.decision.variations():
        value = f"{variation.value:g} {variation.unit}".strip()
        trials.append(Trial(variation.label, value, {"decision": decision | variation.fields}))
    return trials


def with_sensitivity(
    input_data: InputData, result: Result, progress: Progress | None = None
) -> Result:
    """The result with every rerun's finding at every station."""
    trials = trials_for(result.spec, input_data.dataset["year"].to_numpy())
    require_affordable(prepare(input_data, result.spec), len(result.tested), len(trials))
    stations = result.table.index
    regret = pd.DataFrame(np.nan, stations, range(len(trials)))
    changed = pd.DataFrame(False, stations, range(len(trials)))
    problems = [""] * len(trials)
    for done, trial in enumerate(trials):
        if progress:
            progress(done, len(trials), f"{trial.setting}: {trial.value}")
        try:
            rerun = analyse(input_data, make_spec(result.spec.fields() | trial.fields))
        except OutOfTime:
            raise
        except UserError as error:
            problems[done] = str(error)
        else:
            regret[done], changed[done] = rerun.table["regret"], rerun.table["changed"]
    rows = [(t.setting, t.value, why) for t, why in zip(trials, problems, strict=True)]
    described = pd.DataFrame(rows, columns=["setting", "value", "problem"])
    return replace(result, sensitivity=Reruns(described, regret, changed))


def sensitivity_of(
    result: Result, stations: pd.Index | None = None, weights: pd.Series | None = None
) -> Sensitivity | None:
    """What the reruns found at some stations, or at all. None if the result has no reruns.

    With ``weights`` by station, such as a region's, the mean costs are weighted.
    """
    if result.sensitivity is None:
        return None
    stations = result.table.index if stations is None else stations
    reruns, original = result.sensitivity, result.table["regret"][stations]
    regret, changed = reruns.regret.loc[stations], reruns.changed.loc[stations]
    found = stations[stations.isin(result.changed.index)]
    shares = regret.notna().mul(original.notna() * (1.0 if weights is None else weights), axis=0)
    shares /= shares.sum()
    figures = pd.DataFrame(
        {
            "tested": regret.count(),
            "changed": changed.sum(),
            "kept": changed.loc[found].sum(),
            "cost": (shares * regret).sum(min_count=1),
            "original_cost": shares.mul(original, axis=0).sum(min_count=1),
        }
    )
    spread = regret.loc[found].assign(original=original[found])
    by_station = {
        "holds": changed.loc[found].sum(axis=1),
        "reruns": regret.loc[found].count(axis=1),
        "lowest": spread.min(axis=1),
        "highest": spread.max(axis=1),
    }
    trials = reruns.trials.join(figures[reruns.trials["problem"] == ""])
    return Sensitivity(trials, pd.DataFrame(by_station))
