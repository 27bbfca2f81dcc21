"""A region that the user draws on the map."""

import pandas as pd
import shapely
import streamlit as st

from dashboard import session
from dashboard.text import words
from dashboard.views.explore.regions import choose_weighting, show_figures
from data_pipelines.analysis.by_region import figures_of, with_boundaries
from data_pipelines.places.boundaries import SELECTION, drawn_region
from data_pipelines.places.catalogue import regions_of
from data_pipelines.results.result import Result


def _figures(result: Result, shape: shapely.Geometry) -> pd.DataFrame:
    result = with_boundaries(result, drawn_region(result, shape))
    regions = regions_of(result, "own", empty=True)
    return figures_of(session.input_data_behind(result), result, regions)


def _clear() -> None:
    session.visit().selection = None


def show_selection(result: Result) -> None:
    """The finding for the shape that the user drew, if there is one."""
    shape = session.visit().selection
    if shape is None:
        return
    inputs = session.data_key(result.spec), bool(session.opened()), result.table, result.spec, shape
    with st.spinner(f"Adding up the {words.place(result)}s of the selection"):
        table = session.cached(lambda: _figures(result, shape), "selection", *inputs, heavy=True)
    with st.container(border=True, key="selection-details"):
        finding = st.container()
        with st.container(horizontal=True, vertical_alignment="bottom"):
            weighting = choose_weighting(result)
            st.button("Clear the selection", on_click=_clear)
            row = table[table["weighting"] == weighting].iloc[0]
            if row["tested"] and st.button("Get its report"):
                session.report_on(SELECTION, weighting)
                st.switch_page("views/reports/reports.py")
        with finding:
            show_figures(row, "Your selection", result)
            if result.is_observed:
                st.caption(
                    "Draw for a reason, such as a river basin. A line drawn round the stations "
                    "that look worst will always seem to show a change."
                )
