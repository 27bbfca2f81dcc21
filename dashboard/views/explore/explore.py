"""Explore: the finding, a map of stations or regions, one of them in depth, and the table."""

from dataclasses import replace

import streamlit as st

from dashboard import session
from dashboard.text import harvests, words
from dashboard.views.explore.drawn_region import show_selection
from dashboard.views.explore.regions import choose_level, show_regions
from dashboard.views.explore.station import point_to_station, show_station
from dashboard.views.explore.station_table import show_table
from dashboard.widgets import controls, finding
from dashboard.widgets.boundaries import choose_boundaries
from dashboard.widgets.harvests import show_harvests
from dashboard.widgets.map import choose_area, choose_measure, choose_station, show_map
from dashboard.widgets.totals import show_overall


def open_station(station: str) -> None:
    st.session_state.station = station


result = session.result(controls.show_controls())
headline = st.container()
with (tools := st.container(horizontal=True, vertical_alignment="center")):
    level = choose_level(result)
    choose_boundaries(result)
with (choices := st.container(horizontal=True, vertical_alignment="bottom")):
    measure = choose_measure(result, by_region=bool(level))
    rows = result.table.loc[choose_area(result.table)]
in_view = replace(result, table=rows)
with headline:
    show_harvests(result, rows.index)
    show_overall(result, rows.index)
    finding.show_finding(in_view)
with tools:
    finding.offer_copy(" ".join([*harvests.summary(result, rows.index), words.quotation(in_view)]))
    drawing = not level and st.toggle("Draw a selection", help="Drag a line round some stations.")

if level:
    show_regions(result, level, rows.index, measure, choices)
    finding.show_notes(result)
else:
    with choices:
        station = choose_station(rows)
        if station:
            point_to_station(result, station)
    show_map(result, rows, measure, station, open_station, drawing=drawing)
    finding.show_notes(result)
    show_selection(result)
    with st.container(key="station-details"):
        if station:
            show_station(result, station)
    show_table(result, rows, open_station)
finding.show_limits(result)
