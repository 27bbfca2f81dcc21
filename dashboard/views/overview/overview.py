"""The first page: a place to name, the world at mid-century, and the paper's maps of stations."""

import streamlit as st

from dashboard import session
from dashboard.views.benchmarks import headline
from dashboard.views.overview import first_screen, stations

if {"data", "spec", "saved"} & set(st.query_params):
    st.switch_page("views/explore/explore.py")
if st.query_params:  # without an address to read first, app.py has drawn it
    first_screen.show()
if name := session.visit().next_place:
    session.open_place(name)
    st.switch_page("views/place/place.py")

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
