"""What the tables of stations and of regions share."""

from collections.abc import Callable
from typing import Any

import pandas as pd
import streamlit as st

from dashboard.widgets.tables import show_dataframe

_TESTS = {
    "p-value": "How often shuffled years show as large a difference as the real ones.",
    "q-value": "The share of false alarms to expect among places with this much evidence or more. "
    "A change is detected at 0.1 or less.",
}


def show_rows(
    table: pd.DataFrame, key: str, alt: str, on_pick: Callable[[str], None], columns: dict[str, Any]
) -> None:
    """Ticking a row hands its index to ``on_pick``."""

    def picked() -> None:
        for position in st.session_state[key].selection.rows:
            on_pick(table.index[position])

    explained = {name: st.column_config.Column(help=hint) for name, hint in _TESTS.items()}
    show_dataframe(
        table, alt, explained | columns, key=key, on_select=picked, selection_mode="single-row"
    )
