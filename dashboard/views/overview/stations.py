"""The paper's two maps of stations, and the ways to more observed years."""

import plotly.graph_objects as go
import streamlit as st

from dashboard import session
from dashboard.figures.station_map import station_map
from dashboard.text import statements
from dashboard.text.markup import plain
from dashboard.text.measures import MEASURES
from dashboard.widgets.map import draw, explain_colours
from data_pipelines import library
from data_pipelines.places.catalogue import WORLD
from data_pipelines.places.weights import REACH_KM
from data_pipelines.results.result import Result
from data_pipelines.results.world_results import bundled_result

#: The heading of each bundled result that the first screen shows.
WORLD_MAPS = {
    "world-crop-shares": "Crops: the cost of keeping the old mix",
    "world-energy-mix": "Wind and sun: the cost of keeping the old mix",
}
_MEASURE = MEASURES["regret"]


def world_map(key: str) -> go.Figure:
    return session.cached(lambda: _world_map(key), "world map", key, shared=True)


def _world_map(key: str) -> go.Figure:
    result = bundled_result(key)
    figure = station_map(result, result.tested, _MEASURE, compact=True)
    return figure.update_traces(marker_line_width=0.4, selector={"mode": "markers"})


def coverage(result: Result) -> str:
    """A sentence on how much of the world a result covers."""
    assert result.regions is not None
    weighting = result.default_weighting
    world = result.regions.set_index(["code", "weighting"]).loc[(WORLD, weighting)]
    countries = len(set(result.tested["country"]) - {""})
    return (
        f"Saved result. It covers {world['tested']:,} stations in {countries} countries, and "
        f"{int(100 * world['coverage'])}% of the world's "
        f"{'farmland' if weighting == 'farmland' else 'land'} is within {REACH_KM:g} km of one. "
        "Where the map is blank there is no data."
    )


def show_world(key: str) -> None:
    st.markdown(f"#### {WORLD_MAPS[key]}")
    with st.spinner("Drawing the map"):
        figure, result = world_map(key), bundled_result(key)
    st.markdown(plain(statements.finding(result)))
    draw(figure, key, f"World map: {WORLD_MAPS[key]}", None)
    st.caption(coverage(result))
    if st.button("Explore this map", icon=":material/map:", key=f"explore-{key}"):
        session.open_saved(key)
        st.switch_page("views/explore/explore.py")
    explain_colours(result.tested, _MEASURE, result)
    st.caption(plain(" ".join([*statements.doubts(result), *statements.left_out(result)])))


def download_button(label: str) -> None:
    if st.button(label, icon=":material/cloud_download:"):
        session.visit().next_data_tab = "Download"
        st.switch_page("views/data/data.py")


def sample_button() -> None:
    if st.button("Explore the Korean sample live", icon=":material/play_arrow:"):
        session.load()
        session.use_dataset(library.stored_datasets()[0].identity)
        st.switch_page("views/explore/explore.py")
