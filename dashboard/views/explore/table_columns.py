"""What the tables of stations and of regions share."""

from collections.abc import Callable
from typing import Any

import pandas as pd
import streamlit as st

from dashboard.text import grades, verdicts, words
from dashboard.text.measures import Measure
from dashboard.widgets.tables import show_dataframe
from data_pipelines.results.result import Result

_MEANINGS = {
    "When": "Act now where knowing the true climate would add under half to the new plan's gain. "
    "Wait and learn where it would add more than the gain itself.",
    "p-value": "How often shuffled years show as large a difference as the real ones.",
    "q-value": "The share of false alarms to expect among places with this much evidence or more. "
    "A change is detected at 0.1 or less.",
}


def ranked(rows: pd.DataFrame, result: Result, measure: Measure) -> pd.DataFrame:
    """Findings first, the largest on top. A figure that is withheld has no bearing on the order."""
    keys = {
        "kind": verdicts.of(rows, result, measure).map(list(verdicts.LABELS).index),
        "value": -verdicts.stated(rows, measure),
        "name": rows["name"],
    }
    return rows.loc[pd.DataFrame(keys).sort_values(list(keys)).index]


def confidence_columns(rows: pd.DataFrame, measure: Measure) -> dict[str, pd.Series]:
    rows = verdicts.graded(rows, measure)
    reasons = {flags: words.capitalised(grades.reason(flags)) for flags in rows["flags"].unique()}
    grade = rows["grade"].where(rows["regret"].notna(), "")
    return {
        "Confidence": grade.str.capitalize(),
        "Why not higher": rows["flags"].map(reasons).where(~grade.isin(["", "high"]), ""),
    }


def show_rows(
    table: pd.DataFrame, key: str, alt: str, on_pick: Callable[[str], None], columns: dict[str, Any]
) -> None:
    """Ticking a row hands its index to ``on_pick``. Empty columns are left out."""
    table = table.loc[:, (table.notna() & (table != "")).any()]

    def picked() -> None:
        for position in st.session_state[key].selection.rows:
            on_pick(table.index[position])

    explained = {name: st.column_config.Column(help=hint) for name, hint in _MEANINGS.items()}
    show_dataframe(
        table, alt, explained | columns, key=key, on_select=picked, selection_mode="single-row"
    )
