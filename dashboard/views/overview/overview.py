"""The first page: a place to name, the world at mid-century, and the paper's maps of stations."""

import streamlit as st

from dashboard import session
from dashboard.views.benchmarks import headline
from dashboard.views.overview import provinces, stations
from dashboard.widgets.place_search import search_place

if {"data", "spec", "saved"} & set(st.query_params):
    st.switch_page("views/explore/explore.py")

title, search = st.columns([3, 1.25], vertical_alignment="bottom")
title.title("What will the changing climate cost, and what should change?", anchor=False)
with search:
    name = search_place("Name a country or province")
if name := name or session.visit().next_place:
    session.open_place(name)
    st.switch_page("views/place/place.py")
provinces.show_provinces()

st.header("What weather stations have already seen", anchor=False, divider="gray")
st.markdown(
    "These maps follow Zhao et al. (2022). They compare two observed periods, and show where the "
    "best choice changed by more than chance."
)
maps = st.grid(2, min_column_width=480, gap="large")
for key in stations.WORLD_MAPS:
    with maps.cell():
        stations.show_world(key)
with st.container(horizontal=True):
    stations.sample_button()
    stations.download_button("Download worldwide data")

st.markdown("#### Does the method work?")
headline.show_chart()
st.page_link(
    "views/benchmarks/benchmarks.py", label="See all the benchmarks", icon=":material/speed:"
)
