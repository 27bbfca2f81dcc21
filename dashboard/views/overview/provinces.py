"""The first page's large map: every province at mid-century."""

import itertools

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from dashboard import session
from dashboard.figures.area_map import GAINS, LOSSES, Classes, area_map
from dashboard.figures.basemap import View
from dashboard.text import atlas as text
from dashboard.text.markup import chart_text, plain
from dashboard.widgets.map import draw
from data_pipelines.places import geography
from data_pipelines.results.atlas import atlas

FIRST_LAYER = next(iter(text.LAYERS))


def province_map(kind: str) -> go.Figure:
    return session.cached(lambda: _province_map(kind), "province map", kind, shared=True)


def _province_map(kind: str) -> go.Figure:
    table, layer = atlas(), text.LAYERS[kind]
    countries = {code: geography.country_name(code) for code in table["country"].unique()}

    def hover(name: str, country: str, value: float) -> str:
        said = text.UNKNOWN
        if pd.notna(value):
            said = (layer.gain if value < 0 else layer.loss).format(abs(value))
        return f"<b>{chart_text(f'{name}, {countries[country]}')}</b><br>{said}"

    edges = layer.edges
    spans = [f"{low:g}–{high:g}" for low, high in itertools.pairwise(edges)]
    classes = Classes(edges, [GAINS[0], *LOSSES], ["Better off", *spans, f"Over {edges[-1]:g}"])
    marks = table.assign(hover=list(map(hover, table["name"], table["country"], table[kind])))
    return area_map(
        table[kind], classes, marks, View(), title=layer.legend, unknown=text.UNKNOWN, height=620
    )


def _open(province: str) -> None:
    session.visit().next_place = str(atlas().loc[province, "country"])


def show_provinces() -> None:
    headline, switch = st.columns([3, 1.25], vertical_alignment="center")
    with switch.container(horizontal_alignment="right"):
        kind = st.segmented_control(
            "The map shows",
            list(text.LAYERS),
            default=FIRST_LAYER,
            required=True,
            format_func=lambda kind: text.LAYERS[kind].name,
            key="layer",
            persist_state="session",
            label_visibility="collapsed",
        )
    headline.markdown(f"**{plain(text.finding(atlas(), kind))}**")
    draw(province_map(kind), "provinces", f"World map: {text.LAYERS[kind].legend}", _open)
    st.caption(text.caption(atlas()))
