"""The top of the first page: a place to name, over every province at mid-century.

It is drawn before the analysis is loaded, so nothing here may import the session or a result.
"""

import streamlit as st

from dashboard.figures.atlas_map import atlas_map
from dashboard.text import atlas as text
from dashboard.text.markup import plain
from dashboard.visit import visit
from dashboard.widgets.atlas_map import draw_atlas
from dashboard.widgets.place_search import search_place
from data_pipelines.results.atlas import atlas


def show() -> None:
    """A place that is named or clicked is left in the visit's ``next_place``."""
    title, search = st.columns([3, 1.25], vertical_alignment="bottom")
    title.title("What will the changing climate cost, and what should change?", anchor=False)
    with search:
        named = search_place("Name a country or province")
    headline, switch = st.columns([3, 1.25], vertical_alignment="center")
    with switch.container(horizontal_alignment="right"):
        kind = st.segmented_control(
            "The map shows",
            list(text.LAYERS),
            default=text.FIRST_LAYER,
            required=True,
            format_func=lambda kind: text.LAYERS[kind].name,
            key="layer",
            persist_state="session",
            label_visibility="collapsed",
        )
    headline.markdown(f"**{plain(text.finding(atlas(), kind))}**")
    clicked = draw_atlas(atlas_map(kind), "provinces")
    st.caption(text.caption(atlas()))
    if place := named or clicked:
        visit().next_place = place
