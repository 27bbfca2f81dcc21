"""Provinces as areas, coloured by a figure where it is sound."""

from collections.abc import Sequence
from dataclasses import dataclass

import geopandas as gpd
import numpy as np
import pandas as pd
import plotly.graph_objects as go
import shapely

from dashboard.figures.basemap import View, base_map, trace_outlines
from dashboard.text.markup import chart_text
from data_pipelines.places.catalogue import known_regions

#: From a large gain, through little change, to a large loss. All show on light and dark pages.
GAINS = ("#a8d3d8", "#5aa9b8", "#20708f")
LOSSES = ("#fbe7b8", "#f9c77d", "#f39c53", "#e0683a", "#b93a31", "#821c35")
UNKNOWN = "#b4b8bf"
#: Parts further than this from the weighted centre, in degrees, may be left out of the view.
_FAR = 14


@dataclass(frozen=True)
class Classes:
    """Ranges of a figure, each with its colour and its words for the legend."""

    edges: Sequence[float]  # between the classes, rising
    colours: Sequence[str]
    labels: Sequence[str]

    def of(self, values: pd.Series) -> pd.Series:
        """Each value's class, and −1 for NaN."""
        return pd.Series(np.digitize(values, self.edges), values.index).mask(values.isna(), -1)


def round_classes(values: pd.Series) -> Classes:
    """Up to six equal classes of loss with round edges, and up to three of gain."""
    top, bottom = (
        max(float(v), 0) for v in np.nanquantile([[*values, 0], [*-values, 0]], 0.98, axis=1)
    )
    rough = max(top / len(LOSSES), bottom / len(GAINS)) or 1
    scale = 10 ** np.floor(np.log10(rough))
    step = scale * next(size for size in (1, 2, 2.5, 5, 10) if size * scale >= rough)
    gains, losses = int(np.ceil(bottom / step)), max(int(np.ceil(top / step)), 1)
    edges = [step * k for k in range(1 - gains, losses)]
    shades = [LOSSES[round(k)] for k in np.linspace(0, len(LOSSES) - 1, losses + (losses < 3))]
    ends = [f"{abs(step * k):,.6g}" for k in range(-gains, losses + 1)]
    labels = [f"Gain of {ends[k + 1]}–{ends[k]}" for k in range(gains)]
    labels += [f"{ends[k]}–{ends[k + 1]}" for k in range(gains, gains + losses)]
    if values.max() > step * losses:
        labels[-1] = f"Over {ends[-2]}"
    return Classes(edges, [*GAINS[:gains][::-1], *shades[:losses]], labels)


def view_over(weights: pd.Series) -> View:
    """A view of some provinces, without remote ones that have little of the weight."""
    shapes = known_regions("province")["geometry"][weights.index].to_numpy()
    parts, owner = shapely.get_parts(shapes, return_index=True)
    share = (weights.to_numpy() + 1e-9)[owner] * shapely.area(parts) / shapely.area(shapes)[owner]
    lon, lat = shapely.get_coordinates(shapely.centroid(parts)).T
    centre = (
        np.angle(share @ np.exp(1j * np.radians(lon)), deg=True),
        np.average(lat, weights=share),
    )
    away = np.hypot((lon - centre[0] + 180) % 360 - 180, lat - centre[1])
    order = np.argsort(away)
    reach = away[order][np.searchsorted(share[order].cumsum(), 0.94 * share.sum())]
    lon, lat = shapely.get_coordinates(
        parts[away <= max(1.45 * reach, min(2.2 * reach, _FAR), 1)]
    ).T
    return View.around(lat, lon)


def area_map(
    values: pd.Series,
    classes: Classes,
    marks: pd.DataFrame,
    view: View,
    *,
    title: str,
    unknown: str,
    height: int,
) -> go.Figure:
    """``values`` are by province, with NaN for those to be grey and called ``unknown``.

    ``marks`` has each one's ``lat``, ``lon`` and ``hover`` (escaped). A click gives its code.
    """
    figure = base_map(view, height)
    ground = figure.data[0]
    figure.data = (ground,)
    shapes, found = known_regions("province")["geometry"], classes.of(values)
    for number in (*range(len(classes.colours)), -1):
        codes = found.index[found == number]
        colour = classes.colours[number] if number >= 0 else UNKNOWN
        if len(codes):
            x, y = trace_outlines(
                gpd.GeoSeries(shapes[codes]), view, beyond=9, holes=True, every=True
            )
            edge = {"width": 0.5, "color": colour if view.is_world else "rgba(255,255,255,0.75)"}
            figure.add_scatter(
                x=x.astype("f4"), y=y.astype("f4"), mode="lines", fill="toself", fillcolor=colour,
                line=edge, hoverinfo="skip", showlegend=False,
            )  # fmt: skip
        if len(codes) or number >= 0:
            name = chart_text(classes.labels[number] if number >= 0 else unknown)
            swatch = {"symbol": "square", "size": 14, "color": colour}
            figure.add_scatter(x=[None], y=[None], mode="markers", marker=swatch, name=name)
    if view.is_world:
        borders = {"width": 0.45, "color": "rgba(60, 50, 50, 0.45)"}
        figure.add_scatter(x=ground.x, y=ground.y, line=borders, hoverinfo="skip", showlegend=False)
    x, y = view.project(marks["lat"], marks["lon"])
    # A province too small to see is a dot of its colour. The others' marks only catch the pointer.
    size = np.sqrt(shapely.area(shapes[marks.index].to_numpy())) / (view.north - view.south)
    dots = [(*classes.colours, UNKNOWN)[number] for number in found[marks.index]]
    seen = (size < 0.008) & (not view.is_world)
    figure.add_scatter(
        x=x.astype("f4"),
        y=y.astype("f4"),
        mode="markers",
        marker={"size": 7, "color": dots if seen.any() else UNKNOWN, "opacity": seen.astype("u1")},
        unselected={"marker": {"opacity": 0}},
        customdata=marks.index.to_numpy(object)[:, None],
        hovertext=marks["hover"].to_numpy(object),
        hoverinfo="text",
        hoverlabel={"bgcolor": "#31333f", "font_color": "white"},
        showlegend=False,
    )
    legend = {"y": 0, "yanchor": "top", "x": 0.5, "xanchor": "center", "itemclick": False}
    legend |= {"title": {"text": chart_text(title), "side": "top center"}, "itemdoubleclick": False}
    return figure.update_layout(legend=legend, margin={"t": 0}, hoverdistance=45, dragmode=False)
