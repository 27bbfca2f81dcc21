"""The rates of rejection of an experiment on two classes of real data."""

from collections.abc import Callable, Mapping
from typing import Any

import pandas as pd
import streamlit as st


def show_rates(found: Mapping[str, Any], name: Callable[[Mapping[str, Any]], str]) -> None:
    """One row for each pair of classes, which ``name`` describes."""
    rows = [
        {
            "Compared": name(pair) + (" (no difference)" if pair["null"] else ""),
            "In each sample": pair["n"],
            **{method: f"{rate['rate']:.0%}" for method, rate in pair["rates"].items()},
        }
        for pair in found["pairs"]
    ]
    st.dataframe(pd.DataFrame(rows), hide_index=True)
    st.caption(
        f"How often each test reported a difference, in {found['pairs'][0]['trials']} draws. "
        f"Where there is none, a sound test reports one about {found['level']:.0%} of the time. "
        "The test “me” learns where to look, “me-grid” looks at a random place, and the two forms "
        "of “mmd” look everywhere at once."
    )
