"""The visitor's own boundaries: upload, the column of names, and whether they replace ours."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import streamlit as st
from streamlit.typing import UploadedFile

from dashboard import session
from dashboard.text import words
from dashboard.text.markup import plain
from dashboard.widgets.messages import show_error
from dashboard.widgets.uploads import as_visitor, on_disk
from data_pipelines.errors import UserError
from data_pipelines.places.boundaries import LAYER, NAME_COLUMN, name_columns, named_outlines
from data_pipelines.places.boundary_files import ENDINGS, read_layers
from data_pipelines.results.result import Result


def _upload(earlier: Mapping[Any, Any], file: UploadedFile | None) -> None:
    """A file is read by the same layer and column as the ``earlier`` boundaries, if it has them."""
    if file is None:
        return
    state = session.visit()
    try:
        with on_disk([file]) as (path,):
            layers = read_layers(path)
    except UserError as error:
        state.zones_error = error
    else:
        layer = earlier[LAYER] if earlier.get(LAYER) in layers else next(iter(layers))
        column = earlier.get(NAME_COLUMN)
        state.zones, state.lost_zones = session.Zones(layers, layer), None
        _use(state.zones, layer, column if column in name_columns(layers[layer]) else None)


def _use(zones: session.Zones, layer: str, column: str | None = None) -> None:
    zones.layer, zones.column = layer, column
    try:
        with as_visitor():
            zones.outlines = named_outlines(zones.layers, layer, column)
    except UserError as error:
        session.visit().zones_error, zones.outlines = error, None
    else:
        st.session_state.level = "own"


def _remove() -> None:
    session.visit().zones = session.visit().lost_zones = None


def choose_boundaries(result: Result) -> None:
    """Every choice takes effect in a callback, so that the result above already has it."""
    state = session.visit()
    earlier = result.about if state.lost_zones is None else state.lost_zones.attrs
    with st.popover("Your boundaries", icon=":material/polyline:"):
        if state.zones_error:
            show_error(state.zones_error)
            state.zones_error = None
        if (zones := state.zones) is None:
            st.file_uploader(
                "Boundary file",
                [ending.lstrip(".") for ending in ENDINGS],
                help="GeoJSON, TopoJSON, a GeoPackage or a zipped shapefile, in any system.",
                **session.control(partial(_upload, earlier), "boundary-file"),
            )
        else:
            _choose_reading(zones, result)
    if state.lost_zones is not None:
        st.warning(
            "Your boundaries were too detailed for the page's address, so they are gone. Add their "
            "file again under “Your boundaries”.",
            icon=":material/polyline:",
        )
        st.button("Go on without them", on_click=_remove)


def _choose_reading(zones: session.Zones, result: Result) -> None:
    if len(layers := list(zones.layers)) > 1:
        chosen = session.control(partial(_use, zones), "boundary-layer")
        st.selectbox("Layer", layers, layers.index(zones.layer), **chosen)
    if layers and (columns := name_columns(zones.layers[zones.layer])):
        st.selectbox(
            "Column of names",
            columns,
            columns.index(zones.column) if zones.column else 0,
            help="Areas with the same name become one region.",
            **session.control(partial(_use, zones, zones.layer), "names", zones.layer),
        )
    if result.boundaries is not None:
        inside = len(set().union(*result.boundaries["stations"]))
        regions = words.counted(len(result.boundaries), "region")
        places = words.counted(len(result.table), words.place(result))
        st.caption(plain(f"{regions}, with {inside:,} of the {places}."))
    if zones.outlines is not None:
        st.caption(
            "The page's address holds their outlines, so whoever you give it to will see them."
            if session.zones_fit_address()
            else "They are too detailed for the page's address: after a reload, add them again."
        )
    switched = session.control(partial(setattr, zones, "as_borders"), "own-borders")
    st.toggle("Draw them in place of our borders", zones.as_borders, **switched)
    st.button("Remove them", icon=":material/delete:", on_click=_remove)
