"""The visitor's own boundaries: upload, the column of names, and whether they replace ours."""

import streamlit as st

from dashboard.text import words
from dashboard.text.markup import plain
from dashboard.widgets.messages import show_error
from dashboard.widgets.uploads import as_visitor, on_disk
from data_pipelines.errors import UserError
from data_pipelines.places.boundaries import name_columns, named_outlines
from data_pipelines.places.boundary_files import ENDINGS, read_layers
from data_pipelines.results.result import Result


def _upload() -> None:
    state = st.session_state
    if state.boundary_file is None:
        return
    try:
        with on_disk([state.boundary_file]) as (path,):
            state.boundary_layers = read_layers(path)
    except UserError as error:
        state.boundary_error = error
    else:
        _use(next(iter(state.boundary_layers)))


def _use(layer: str, column: str | None = None) -> None:
    state = st.session_state
    state.boundary_choice = layer, column
    try:
        with as_visitor():
            state.outlines = named_outlines(state.boundary_layers[layer], column)
    except UserError as error:
        state.boundary_error, state.outlines = error, None
    else:
        state.level = "own"


def _remove() -> None:
    for name in ("boundary_layers", "boundary_choice", "outlines", "own_borders"):
        st.session_state.pop(name, None)


def choose_boundaries(result: Result) -> None:
    """Every choice takes effect in a callback, so that the result above already has it."""
    state = st.session_state
    with st.popover("Your boundaries", icon=":material/polyline:"):
        if "boundary_error" in state:
            show_error(state.pop("boundary_error"))
        if "boundary_layers" not in state:
            st.file_uploader(
                "Boundary file",
                [ending.lstrip(".") for ending in ENDINGS],
                key="boundary_file",
                on_change=_upload,
                help="GeoJSON, a GeoPackage or a zipped shapefile, in any coordinate system.",
            )
            return
        layers, (layer, column) = list(state.boundary_layers), state.boundary_choice
        if len(layers) > 1:
            st.selectbox(
                "Layer",
                layers,
                layers.index(layer),
                key="boundary_layer",
                on_change=lambda: _use(state.boundary_layer),
            )
        if columns := name_columns(state.boundary_layers[layer]):
            st.selectbox(
                "Column of names",
                columns,
                columns.index(column) if column else 0,
                key=(key := f"boundary-column-{layers.index(layer)}"),
                on_change=lambda: _use(layer, state[key]),
                help="Areas with the same name become one region.",
            )
        if result.boundaries is not None:
            inside = len(set().union(*result.boundaries["stations"]))
            regions = words.counted(len(result.boundaries), "region")
            st.caption(plain(f"{regions}, with {inside:,} of the {len(result.table):,} stations."))
        st.toggle("Draw them in place of our borders", key="own_borders", persist_state="session")
        st.button("Remove them", icon=":material/delete:", on_click=_remove)
