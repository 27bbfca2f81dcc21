"""The map with its controls."""

from collections.abc import Callable

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import shapely
import streamlit as st

from dashboard import session
from dashboard.figures.basemap import View
from dashboard.figures.region_map import outline
from dashboard.figures.station_map import colour_range, station_map
from dashboard.text import words
from dashboard.text.markup import plain
from dashboard.text.measures import MEASURES, SIZE_OF_CHANGE, Measure, measures_of
from dashboard.widgets.charts import download_config
from data_pipelines.places import geography
from data_pipelines.places.boundaries import on_globe
from data_pipelines.results.columns import REGION_COLUMNS
from data_pipelines.results.result import Result

#: More marks than this cover a world map, and slow the browser.
MOST_DRAWN = 5000


def choose_measure(*results: Result, by_region: bool = False) -> Measure:
    """One of the measures that all the results with costs have."""
    lists = [measures_of(result) for result in results if result.spec.decision.has_action]
    if not lists:
        return SIZE_OF_CHANGE
    name = st.selectbox(
        "Colour shows",
        [m.column for m in min(lists, key=len) if not by_region or m.column in REGION_COLUMNS],
        format_func=lambda name: MEASURES[name].label,
        key="measure",
        width=300,
        persist_state="session",
    )
    return MEASURES[name]


def choose_area(table: pd.DataFrame) -> pd.Index:
    """The stations of the country that the visitor picks, or all of them."""
    codes = sorted(set(table["country"]) - {""}, key=geography.country_name)
    if len(codes) < 2:
        return table.index
    code = st.selectbox(
        "Country",
        codes,
        index=None,
        format_func=geography.country_name,
        placeholder="All countries",
        key="country",
        width=190,
        persist_state="session",
    )
    return table.index[table["country"] == code] if code else table.index


def choose_place(label: str, names: pd.Series, key: str) -> str | None:
    """The keyboard's way to what a click on the map opens."""
    in_order = names.sort_values().to_dict()
    return st.selectbox(
        label,
        list(in_order),
        index=None,
        format_func=in_order.__getitem__,
        placeholder="Type a name, or click the map",
        key=key,
        persist_state="session",
        width=250,
    )


def _thinned(rows: pd.DataFrame) -> pd.DataFrame:
    """A fair sample of too many stations, the same on every run, and the one that is open."""
    if len(rows) <= MOST_DRAWN:
        return rows
    lots = pd.util.hash_pandas_object(rows.index).rank()
    return rows[(lots <= MOST_DRAWN) | (rows.index == st.session_state.get("station"))]


def choose_station(rows: pd.DataFrame) -> str | None:
    rows = _thinned(rows)
    return choose_place("Find a station", rows["name"] + " (" + rows.index + ")", "station")


def draw(
    figure: go.Figure,
    key: str,
    alt: str,
    on_click: Callable[[str], None] | None,
    on_draw: Callable[[shapely.Polygon], None] | None = None,
) -> None:
    """Show a map. With ``on_draw``, dragging draws a shape, which is given in page coordinates."""

    def clicked() -> None:
        selection = st.session_state[key].selection
        if on_draw:
            for lasso in (drawn for drawn in selection.lasso if len(drawn["x"]) > 2):
                on_draw(shapely.Polygon(np.column_stack([lasso["x"], lasso["y"]])))
            for box in selection.box:
                on_draw(shapely.box(box["x"][0], box["y"][0], box["x"][1], box["y"][1]))
            return
        for point in selection.points:
            if on_click and "customdata" in point:
                on_click(point["customdata"][0])

    st.plotly_chart(
        figure,
        key=key,
        on_select=clicked if on_click else "ignore",
        selection_mode=("lasso", "box") if on_draw else "points",
        config={
            **download_config(alt),
            "displaylogo": False,
            "modeBarButtonsToRemove": ["autoScale2d", "sendChartToCloud"],
        },
        alt=alt,
    )


def placed(rows: pd.DataFrame) -> pd.DataFrame:
    """The stations that can go on a map. Says so if that is not all of them."""
    if len(rows) > MOST_DRAWN:
        st.info(
            f"{len(rows):,} stations would hide each other, so the map and its legend have "
            f"{MOST_DRAWN:,} of them, picked at random. The findings and the table have them all."
        )
        rows = _thinned(rows)
    known = rows.dropna(subset=["lat", "lon"])
    if len(known) < len(rows):
        missing = words.counted(len(rows) - len(known), "station")
        st.info(f"Not on the map for want of a latitude and longitude: {missing}.")
    return known


def show_map(
    result: Result,
    rows: pd.DataFrame,
    measure: Measure,
    selected: str | None,
    open_station: Callable[[str], None],
    *,
    drawing: bool = False,
) -> None:
    rows = placed(rows)
    if rows.empty:
        return
    figure = station_map(result, rows, measure, selected=selected)
    view = View.around(rows["lat"], rows["lon"])

    def keep(shape: shapely.Polygon) -> None:
        # In short edges, since a straight line on the page is not straight in degrees.
        in_degrees = shapely.transform(shapely.segmentize(shape, 2), view.unproject)
        session.visit().selection = on_globe(in_degrees)

    if (selection := session.visit().selection) is not None:
        outline(figure, view, selection)
    if drawing:
        figure.update_layout(dragmode="lasso")
    alt = f"Map of stations: {measure.label}"
    draw(figure, "map", alt, open_station, keep if drawing else None)
    explain_colours(rows, measure, result)


def explain_colours(rows: pd.DataFrame, measure: Measure, result: Result, *more: str) -> None:
    values = measure.values(rows)
    note = " ".join([f"Colour: {words.continued(measure.explanation)}", *more])
    if values.abs().max() > colour_range(values, measure)[1]:
        extreme = f"{words.number(values[values.abs().idxmax()])} {measure.unit(result)}"
        note += f" The scale stops short of the most extreme value, {extreme}."
    st.caption(plain(note))
