"""From the p-values of trials to a rate of rejection with its interval."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from data_pipelines.testbench.benchmarks.cells import Cell
from data_pipelines.testbench.benchmarks.trials import Trials

LEVELS = (0.05, 0.01)
_Z = 1.959964  # 95%


def wilson(share: float, n: float) -> tuple[float, float]:
    """Wilson's 95% interval. SciPy's takes only whole numbers of trials."""
    centre = (share + _Z**2 / (2 * n)) / (1 + _Z**2 / n)
    half = _Z * np.sqrt(share * (1 - share) / n + _Z**2 / (4 * n**2)) / (1 + _Z**2 / n)
    return round(max(float(centre - half), 0.0), 4), round(min(float(centre + half), 1.0), 4)


def rate(groups: Sequence[Sequence[float]], level: float, clustered: bool) -> dict[str, float]:
    """The count and share of p ≤ level, with its interval.

    Trials that share a training are not independent. With ``clustered``, the interval is widened
    by the design effect: how much more the groups vary than independent trials would.
    """
    hits = np.array([np.sum(np.asarray(group) <= level * (1 + 1e-9)) for group in groups])
    sizes = np.array([len(group) for group in groups])
    n = float(sizes.sum())
    share = hits.sum() / n
    if clustered and len(groups) > 1 and 0 < share < 1:
        spread = np.sum((hits - share * sizes) ** 2) * len(groups) / (len(groups) - 1)
        n /= max(1.0, spread / (n * share * (1 - share)))
    low, high = wilson(share, n)
    return {"rejected": int(hits.sum()), "rate": round(float(share), 4), "low": low, "high": high}


def summary(cell: Cell, power: Sequence[Trials], null: Sequence[Trials]) -> dict[str, Any]:
    """What is recorded of a cell."""

    def rates(done: Sequence[Trials]) -> dict[str, Any]:
        groups, clustered = [one.pvalues for one in done], bool(cell.trials_per_training)
        return {f"{level}": rate(groups, level, clustered) for level in LEVELS if groups}

    seconds = np.median([one.seconds + one.training_seconds for one in power or null])
    return {
        "value": cell.value,
        "method": cell.method,
        "options": dict(cell.options),
        "n_resamples": cell.n_resamples,
        "trials_per_training": cell.trials_per_training,
        "trials": cell.trials,
        "null_trials": cell.null_trials,
        "power": rates(power),
        "type_1": rates(null),
        "seconds": float(f"{seconds:.3g}"),
        "total_seconds": round(
            sum(one.seconds * len(one.pvalues) + one.training_seconds for one in [*power, *null]), 1
        ),
    }


def false_alarms(cells: pd.DataFrame) -> pd.DataFrame:
    """Each method's type-I error over all its cells in a table of results."""
    totals = cells.groupby(["label", "method"])[["type_1_count", "null_trials"]].sum().reset_index()
    totals = totals[totals["null_trials"] > 0]
    share = totals["type_1_count"] / totals["null_trials"]
    low, high = zip(*map(wilson, share, totals["null_trials"]), strict=True)
    return totals.assign(type_1=share, type_1_low=low, type_1_high=high)
