"""The map with its controls."""

from collections.abc import Callable

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import shapely
import streamlit as st

from dashboard import session
from dashboard.figures.area_map import outline
from dashboard.figures.region_map import province_map, province_shape, view_of_rows
from dashboard.figures.station_map import CROWD, colour_range, station_map
from dashboard.text import phrases, verdicts, words
from dashboard.text.markup import plain
from dashboard.text.measures import Measure, leading_measure, measures_of
from dashboard.widgets.charts import download_config
from data_pipelines.places import geography
from data_pipelines.places.boundaries import on_globe
from data_pipelines.results.columns import REGION_COLUMNS
from data_pipelines.results.result import Result


def choose_measure(*results: Result, by_region: bool = False) -> Measure:
    """One of the first result's measures that the others have too, if they share any."""
    offered = [m for m in measures_of(results[0]) if not by_region or m.column in REGION_COLUMNS]
    for other in map(measures_of, results[1:]):
        if shared := [measure for measure in offered if measure in other]:
            offered = shared
        elif len(other) > len(offered):
            offered = other
    if len(offered) < 2:
        return (offered or measures_of(results[0]))[0]
    usual = leading_measure(results[0])
    usual = usual if usual in offered else offered[0]
    by_name = {m.label if m.amounts else m.column: m for m in (usual, *offered)}
    name = st.selectbox(
        "Colour shows",
        list(by_name),
        format_func=lambda name: by_name[name].label,
        key=f"measure-{usual.column}",
        width=300,
        persist_state="session",
    )
    return by_name[name]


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
    """A list of places, as the keyboard's alternative to a click on the map."""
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
        filter_mode="contains" if len(names) > CROWD else "fuzzy",
    )


def choose_station(result: Result, rows: pd.DataFrame, key: str = "station") -> str | None:
    """A list of stations with their ids, or of provinces with their countries."""
    names = rows["name"]
    if not result.is_simulated:
        names = names + " (" + rows.index + ")"
    elif len(codes := rows["country"].unique()) > 1:
        names = names + ", " + rows["country"].map({c: geography.country_name(c) for c in codes})
    return choose_place(f"Find a {words.place(result)}", names, key)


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

    if figure.layout.yaxis.constrain == "domain":  # the world, which fills little of a phone
        st.html(f"<style>.st-key-{key} {{ max-height: calc(45vw + 150px) }}</style>")
    st.plotly_chart(
        figure,
        key=key,
        height=figure.layout.height,
        on_select=clicked if on_click else "ignore",
        selection_mode=("lasso", "box") if on_draw else "points",
        config={
            **download_config(alt),
            "displaylogo": False,
            "modeBarButtonsToRemove": ["autoScale2d", "sendChartToCloud"],
        },
        alt=alt,
    )


def placed(rows: pd.DataFrame, *, merges: bool = True) -> pd.DataFrame:
    """The stations that can go on a map. Says so if that is not all of them."""
    known = rows.dropna(subset=["lat", "lon"])
    if len(known) < len(rows):
        missing = words.counted(len(rows) - len(known), "station")
        st.info(f"Not on the map for want of a latitude and longitude: {missing}.")
    if len(known) > CROWD and merges:
        st.caption(
            f"All {len(known):,} stations are on the map. Where over {CROWD:,} have the same kind "
            "of mark, those that would hide each other share one, in the colour of their mean."
        )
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
    rows = placed(rows, merges=not result.is_simulated)
    if rows.empty:
        return
    view = view_of_rows(result, rows)
    if result.is_simulated:
        # The world's outlines take a second to trace, and a click must not trace them again.
        inputs = result.spec, rows.index, measure.label, result.borders, rows["regret"]
        drawn = session.cached(lambda: province_map(result, rows, measure, view), "map", *inputs)
        figure = go.Figure(drawn)
        if selected in rows.index:
            outline(figure, view, province_shape(str(selected)))
    else:
        figure = station_map(result, rows, measure, selected=selected)

    def keep(shape: shapely.Polygon) -> None:
        # In short edges, since a straight line on the page is not straight in degrees.
        in_degrees = shapely.transform(shapely.segmentize(shape, 2), view.unproject)
        session.visit().selection = on_globe(in_degrees)

    if (selection := session.visit().selection) is not None:
        outline(figure, view, selection)
    figure.update_layout(dragmode="lasso" if drawing else "pan")
    alt = f"Map of {words.place(result)}s: {measure.label}"
    draw(figure, "map", alt, open_station, keep if drawing else None)
    (west, east), (south, north) = view.ranges()
    x, y = view.project(rows["lat"], rows["lon"])
    far = rows["name"][(x < west) | (x > east) | (y < south) | (y > north)].tolist()
    is_cut = bool(far) and not view.is_world
    names = words.listed(far) if 0 < len(far) <= 3 else f"{len(far):,} more"
    explain_colours(rows, measure, result, *[f"Drag the map to see {names}."] * is_cut)


def explain_colours(rows: pd.DataFrame, measure: Measure, result: Result, *more: str) -> None:
    values = verdicts.coloured(rows, result, measure)
    note = " ".join([f"Colour: {phrases.continued(measure.explanation)}", *more])
    has_bar = "reason_code" in rows and not result.is_simulated
    if values.isna().all():
        note = "Nothing is coloured, as no figure here is both firm and large enough to matter."
    elif has_bar and values.abs().max() > colour_range(values, measure)[1]:
        extreme = f"{phrases.number(values[values.abs().idxmax()])} {measure.unit(result)}"
        note += f" The scale stops short of the most extreme value, {extreme}."
    st.caption(plain(note))
