"""Ranking columns by their H-divergence with an outcome, against a permutation baseline."""

from collections.abc import Hashable

import numpy as np
import pandas as pd

from data_pipelines import limits
from data_pipelines.errors import UserError
from data_pipelines.progress import Progress
from data_pipelines.testbench.user_tables.columns import Table
from data_pipelines.testbench.user_tables.questions import PAGE_COLUMNS
from hdiv_core import feature_divergences

MAX_CATEGORIES = 20
MAX_CLASSES = 6
LEAST_ROWS, PAGE_RANKED_ROWS = 20, 5000
#: How much more the loss of the favoured class counts.
WEIGHT = 10
#: Chance beats the largest of this many shuffles one time in 20.
SHUFFLES = 19


def candidates(table: Table) -> list[str]:
    """The measurements, and the columns of text with a few categories that recur."""
    most = min(MAX_CATEGORIES, len(table) / 4)
    words = [name for name in table.unusable if 2 <= len(set(table.texts(name)) - {""}) <= most]
    return [name for name in table.columns if name in table.measurements or name in words]


def with_classes(
    table: Table, outcome: str, columns: list[str], drop_missing: bool
) -> tuple[pd.DataFrame, pd.Series]:
    """The columns, and each row's class. An outcome of many values is cut at its median."""
    if len(table) > PAGE_RANKED_ROWS or len(columns) > PAGE_COLUMNS:
        raise UserError(
            f"This page ranks up to {PAGE_COLUMNS} columns of {PAGE_RANKED_ROWS:,} rows, and that "
            f"is {len(columns):,} of {len(table):,}. Choose fewer."
        )
    frame = table.values([*columns, outcome], keep_missing=drop_missing).dropna()
    values = frame.pop(outcome)
    if len(frame) < LEAST_ROWS:
        raise UserError(f"A ranking needs {LEAST_ROWS} whole rows, and there are {len(frame)}.")
    if values.nunique() < 2:
        raise UserError(f"Every row has the same '{outcome}', so there is nothing to tell.")
    if outcome in table.unusable:
        if values.nunique() > MAX_CLASSES:
            raise UserError(f"'{outcome}' has more than {MAX_CLASSES} categories. Merge some.")
        return frame, values
    if values.nunique() <= MAX_CLASSES:
        return frame, values.map("{:.10g}".format)
    cut = min(values.quantile(0.5, "lower"), values[values < values.max()].max())
    return frame, (values > cut).map({True: f"over {cut:g}", False: f"up to {cut:g}"})


def rank(
    frame: pd.DataFrame, classes: pd.Series, favoured: str | None, progress: Progress
) -> tuple[pd.Series, float]:
    """Each column's divergence, the largest first, and the most that any reached in a shuffle."""
    weights: dict[Hashable, float] = {} if favoured is None else {favoured: WEIGHT}
    rng, labels, found = np.random.default_rng(0), classes.to_numpy(), []
    for done in range(SHUFFLES + 1):
        limits.checkpoint()
        progress(done, SHUFFLES + 1, "Shuffling the outcome")
        found.append(feature_divergences(frame, labels, class_weight=weights))
        labels = rng.permutation(labels)
    return pd.Series(found[0], frame.columns).sort_values(ascending=False), float(np.max(found[1:]))
