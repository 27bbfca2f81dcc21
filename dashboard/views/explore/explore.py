"""Explore: the finding, a map of stations or regions, one of them in depth, and the table."""

import streamlit as st

from dashboard import session
from dashboard.text import costs, words
from dashboard.text.headline import headline
from dashboard.text.measures import MEASURES
from dashboard.views.explore.drawn_region import show_selection
from dashboard.views.explore.regions import choose_level, show_regions
from dashboard.views.explore.station import point_to_station, show_station
from dashboard.views.explore.station_table import show_table
from dashboard.widgets import controls, finding
from dashboard.widgets.boundaries import choose_boundaries
from dashboard.widgets.harvests import show_harvests
from dashboard.widgets.map import choose_area, choose_measure, choose_station, show_map
from data_pipelines.analysis.by_region import overall_figures


def open_station(station: str) -> None:
    st.session_state.station = station


result = session.result(controls.show_controls())
top = st.container()
with (tools := st.container(horizontal=True, vertical_alignment="center")):
    level = choose_level(result)
    choose_boundaries(result)
with (choices := st.container(horizontal=True, vertical_alignment="bottom")):
    measure = choose_measure(result, by_region=bool(level))
    rows = result.table.loc[choose_area(result.table)]
said = headline(result, rows)
with top:
    finding.show_finding(said)
with tools:
    finding.offer_copy(said.quotation(result))
    drawing = not (level or words.is_unknown(result)) and st.toggle(
        "Draw a selection", help=f"Drag a line round some {words.place(result)}s."
    )


def show_crops() -> None:
    whole = None if result.harvests is None else overall_figures(result, rows.index)
    if whole is not None and (kind := costs.verdict(whole, result, MEASURES["damage"])) != "unsure":
        show_harvests(result, rows.index, led=kind == "firm" and not result.is_observed)


if level:
    show_regions(result, level, rows.index, measure, choices)
    show_crops()
else:
    with choices:
        station = choose_station(result, rows)
        if station:
            point_to_station(result, station)
    show_map(result, rows, measure, station, open_station, drawing=drawing)
    show_selection(result)
    with st.container(key="station-details"):
        if station:
            show_station(result, station)
    show_crops()
    show_table(result, rows, measure, open_station)
finding.show_limits(result)
