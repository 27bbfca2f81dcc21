"""The box in which the user names a place."""

import streamlit as st

from dashboard.visit import visit
from data_pipelines.results.atlas import atlas_outlines


def search_place(label: str) -> str | None:
    """A country or zone from the list, or whatever else was typed, once."""
    names = list(atlas_outlines()["country_names"].values())
    zones = visit().zones
    if zones and zones.outlines is not None:
        names = list(dict.fromkeys([*zones.outlines["name"], *names]))
    return st.selectbox(
        label,
        names,
        index=None,
        placeholder="Type a name",
        icon=":material/search:",
        accept_new_options=True,
        filter_mode="contains",
        key=f"place-search-{visit().searches}",
    )
