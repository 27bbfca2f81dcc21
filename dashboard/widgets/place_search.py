"""The box in which the user names a place."""

import streamlit as st

from dashboard.visit import visit
from data_pipelines.places import geography
from data_pipelines.places.catalogue import folded


def search_place(label: str) -> str | None:
    """A country or zone from the list, or whatever else was typed, once."""
    names = sorted(map(geography.country_name, geography.country_centres().index), key=folded)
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
