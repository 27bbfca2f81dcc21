"""The control for the standard in force, which every decision that has one shows in one place."""

from typing import Any

import streamlit as st

from dashboard import session
from data_pipelines.decisions import DECISIONS


def choose_standard(fields: dict[str, Any]) -> None:
    """Draw the control for ``current``, if the decision with these ``fields`` has it."""
    if (about := DECISIONS[fields["kind"]].parameters().get("current")) is None:
        return
    label = f"My current standard: {about.label.lower()}" + f" ({about.unit})" * bool(about.unit)
    common: dict[str, Any] = {"help": about.description, "placeholder": "None stated"}
    value = fields.get("current")
    if (options := list(fields.get("payoffs", ()))) and value not in options:
        value = None
        fields.pop("current", None)  # its option has been removed or renamed
    common |= session.bound("decision", "current", within="-".join([fields["kind"], *options]))
    if options:
        st.selectbox(label, options, options.index(value) if value else None, **common)
    else:
        low, high = map(float, about.limits) if about.limits else (None, None)
        st.number_input(
            label, low, high, None if value is None else float(value), 1.0, "%g", **common
        )
