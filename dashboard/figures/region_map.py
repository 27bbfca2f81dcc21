"""Regions on a map: coloured by a measure, striped where it may be chance, blank without data."""

import textwrap
from collections.abc import Sequence

import geopandas as gpd
import numpy as np
import pandas as pd
import plotly.graph_objects as go
import shapely
from plotly.colors import sample_colorscale

from dashboard.figures import style
from dashboard.figures.basemap import LAND, View, base_map, trace_outlines
from dashboard.figures.station_map import add_colour_bar, add_stations, colour_range, marker_size
from dashboard.text import regions as region_words
from dashboard.text import words
from dashboard.text.markup import chart_text
from dashboard.text.measures import Measure
from data_pipelines.places.catalogue import Region
from data_pipelines.results.result import Result

#: More regions without data than this are left as bare land.
_MOST_BLANKS = 400
_EDGE = {"width": 0.6, "color": style.GREY}


def view_of(regions: Sequence[Region]) -> View:
    """A view that holds all of the regions."""
    points = shapely.get_coordinates([region.geometry for region in regions])
    lon, lat = points[:: 1 + len(points) // 20_000].T
    view = View.around(lat, lon)
    return View() if view.is_world else view


def _inner_point(shape: shapely.Geometry) -> shapely.Point:
    parts = shapely.get_parts(shape)
    return shapely.point_on_surface(parts[shapely.area(parts).argmax()])


def _fill(figure: go.Figure, view: View, shapes: pd.Series, colour: str, striped: bool) -> None:
    x, y = trace_outlines(gpd.GeoSeries(shapes.to_numpy()), view, beyond=1, holes=True)
    figure.add_scatter(
        x=x.astype("f4"),
        y=y.astype("f4"),
        hoverinfo="skip",
        showlegend=False,
        **_paint(colour, striped),
    )


def _paint(colour: str, striped: bool) -> dict[str, object]:
    stripes = {
        "shape": "/",
        "fgcolor": colour,
        "bgcolor": "rgba(0,0,0,0)",
        "size": 5,
        "solidity": 0.4,
    }
    paint = {"fillpattern": stripes} if striped else {"fillcolor": colour}
    return {"mode": "lines", "fill": "toself", "line": _EDGE, **paint}


def _hover(row: pd.Series, value: float, unit: str) -> str:
    lines = [region_words.STATUS_LABELS[row["status"]]]
    if row["tested"]:
        lines += [f"{words.number(value)} {unit}", words.counted(row["tested"], "tested station")]
    lines += textwrap.wrap(row["flag"], 50)
    return "<br>".join(map(chart_text, lines))


def region_map(
    result: Result, regions: Sequence[Region], table: pd.DataFrame, measure: Measure, view: View
) -> go.Figure:
    """``table`` is the ``region_table`` of ``regions``. A mark in each carries its code."""
    figure = base_map(view, 520, result.borders)
    table = table.assign(shape=[region.geometry for region in regions])
    values, blank = measure.values(table), table["status"] == "no_data"
    low, high = colour_range(values, measure)
    # Regions of one shade are one trace, since a trace for each of a thousand provinces is slow.
    shades = sample_colorscale(style.DIVERGING, 21) if measure.signed else style.SEQUENTIAL
    table["shade"] = ((values - low) / (high - low)).clip(0, 1).mul(len(shades) - 1).round()
    # The test is of the change in the best choice, and says nothing about the impact.
    table["striped"] = (table["status"] == "not_detected") & (not measure.signed)

    shown = table if blank.sum() <= _MOST_BLANKS else table[~blank]
    _fill(figure, view, shown["shape"][shown["status"] == "no_data"], "rgba(0,0,0,0)", False)
    for (shade, striped), rows in table[~blank].groupby(["shade", "striped"]):
        _fill(figure, view, rows["shape"], shades[int(shade)], striped)
    for rank, (status, label) in enumerate(region_words.STATUS_LABELS.items()):
        count = (table["status"] == status).sum()
        if count and (status == "no_data" or not measure.signed):
            colour = LAND if status == "no_data" else style.GREY
            paint = _paint(colour, status == "not_detected")
            name = f"{label} ({count:,})"
            figure.add_scatter(x=[None], y=[None], name=name, legendrank=rank - 1000, **paint)

    lon, lat = shapely.get_coordinates([_inner_point(shape) for shape in shown["shape"]]).T
    shown, unit = shown.assign(lat=lat, lon=lon), measure.unit(result)
    size, has_data = 0.6 * marker_size(4 * len(shown)), shown["status"] != "no_data"
    for label, symbol, chosen in (
        ("No data", "circle", ~has_data),
        ("Well covered", "circle", has_data & (shown["flag"] == "")),
        ("Few stations or thin coverage", "triangle-up", has_data & (shown["flag"] != "")),
    ):
        rows = shown[chosen]
        hover = [_hover(row, values[code], unit) for code, row in rows.iterrows()]
        marker = {"symbol": symbol, "size": size + 2 * (symbol != "circle"), "color": style.GREY}
        marker["line"] = {"width": 0.8, "color": "#31333f"}
        if label == "No data":  # unseen, and only there to be pointed at
            add_stations(figure, view, rows, hover, label, marker | {"color": LAND, "opacity": 0})
            figure.update_traces(showlegend=False, selector={"marker_opacity": 0})
        elif len(rows):
            add_stations(figure, view, rows, hover, label, marker, values[rows.index])
            # A mark has its region's colour, so only its edge can be seen.
            deep = values[rows.index].abs() > 0.6 * high
            edges = ("white", "#31333f") if measure.signed else (style.PAGE, style.TEXT)
            figure.data[-1].marker.line.color = np.where(deep, *edges)
    add_colour_bar(figure, result, measure, (low, high))
    return figure


def outline(figure: go.Figure, view: View, shape: shapely.Geometry) -> None:
    """Mark the region that is open."""
    x, y = trace_outlines(gpd.GeoSeries([shape]), view, beyond=np.inf)
    line = {"width": 2.2, "color": style.SERIES[5]}
    figure.add_scatter(x=x, y=y, mode="lines", line=line, hoverinfo="skip", showlegend=False)
