"""Provinces or other regions as areas, coloured by a figure where it is sound."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import geopandas as gpd
import numpy as np
import pandas as pd
import plotly.graph_objects as go
import shapely

from dashboard.figures import style
from dashboard.figures.basemap import View, base_map, trace_outlines
from dashboard.figures.style import GAINS, LOSSES, UNKNOWN
from dashboard.text.markup import chart_text, wrapped
from data_pipelines.places.catalogue import known_regions

#: Parts further than this from the weighted centre, in degrees, may be left out of the view.
_FAR = 14
#: Rows of the marks that catch the pointer in large areas.
_GRID = 34
_EDGE = "rgba(70, 50, 45, 0.35)"


@dataclass(frozen=True)
class Classes:
    """Ranges of a figure, each with its colour and its words for the legend."""

    edges: Sequence[float]  # between the classes, rising
    colours: Sequence[str]
    labels: Sequence[str]

    def of(self, values: pd.Series) -> pd.Series:
        """Each value's class, and −1 for NaN."""
        return pd.Series(np.digitize(values, self.edges), values.index).mask(values.isna(), -1)


def round_classes(values: pd.Series, negative: str = "Gain of") -> Classes:
    """Up to six equal classes with round edges above zero, and up to three ``negative`` ones."""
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
    labels = [f"{negative} {ends[k + 1]}–{ends[k]}" for k in range(gains)]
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
    unknown: str | pd.Series,
    height: int,
    shapes: pd.Series | None = None,
    borders: gpd.GeoSeries | None = None,
    paints: Mapping[str, str] | None = None,
) -> go.Figure:
    """``values`` are by province, or by the code of other ``shapes``.

    Those that are NaN are called ``unknown``, which is one label or one for each, and are grey
    unless ``paints`` has a colour for their label. ``marks`` has each one's ``lat``, ``lon`` and
    ``hover`` (escaped). A click gives its code.
    """
    figure = base_map(view, height, borders)
    ground, own_borders = figure.data[0], figure.data[1:] if borders is not None else ()
    figure.data = (ground,)
    shapes = known_regions("province")["geometry"] if shapes is None else shapes
    found = classes.of(values)
    labels = pd.Series(np.array([*classes.labels, ""])[found], values.index).where(
        found >= 0, unknown
    )
    colours = dict(zip(classes.labels, classes.colours, strict=True)) if found.max() >= 0 else {}
    for label in sorted(labels[found < 0].unique()):
        colours[label] = (paints or {}).get(label, UNKNOWN)
    for label, colour in colours.items():
        if len(codes := labels.index[labels == label]):
            x, y = trace_outlines(
                gpd.GeoSeries(shapes[codes]), view, beyond=9, holes=True, every=True
            )
            edge = {"width": 0.5, "color": colour if view.is_world else _EDGE}
            figure.add_scatter(
                x=x.astype("f4"), y=y.astype("f4"), mode="lines", fill="toself", fillcolor=colour,
                line=edge, hoverinfo="skip", showlegend=False,
            )  # fmt: skip
        swatch = {"symbol": "square", "size": 14, "color": colour}
        figure.add_scatter(
            x=[None], y=[None], mode="markers", marker=swatch, name=chart_text(label)
        )
    if own_borders:
        figure.add_traces(own_borders)
    elif view.is_world:
        line = {"width": 0.45, "color": "rgba(60, 50, 50, 0.45)"}
        figure.add_scatter(x=ground.x, y=ground.y, line=line, hoverinfo="skip", showlegend=False)
    _add_marks(figure, view, marks, shapes[marks.index], labels.map(colours))
    legend = {"y": 0, "yanchor": "top", "x": 0.5, "xanchor": "center", "itemclick": False}
    legend |= {"itemdoubleclick": False}
    if found.max() >= 0:
        legend["title"] = {"text": wrapped(title, 46), "side": "top center"}
    return figure.update_layout(legend=legend, margin={"t": 0}, hoverdistance=30, dragmode=False)


def _add_marks(
    figure: go.Figure, view: View, marks: pd.DataFrame, shapes: pd.Series, colours: pd.Series
) -> None:
    """An area too small to see is a dot of its colour. The other marks only catch the pointer.

    Plotly reports no click on a filled shape, so a large area gets a grid of marks.
    """
    size = np.sqrt(shapely.area(shapes.to_numpy())) / (view.north - view.south)
    seen = (size < 0.008) & (not view.is_world)
    step = max((view.east - view.west) / 2, view.north - view.south) / _GRID
    grid = np.mgrid[view.west : view.east : step, view.south : view.north : step].reshape(2, -1)
    points = shapely.points((grid[0] + 180) % 360 - 180, grid[1])
    large = np.flatnonzero(size > 1 / _GRID)
    owners, inside = shapely.STRtree(points).query(shapes.to_numpy()[large], predicate="contains")
    rows = np.append(np.arange(len(marks)), large[owners])
    x, y = view.project(
        np.append(marks["lat"], grid[1, inside]), np.append(marks["lon"], grid[0, inside])
    )
    opacity = np.append(seen, np.zeros(len(inside))).astype("u1")
    dots = colours[marks.index].to_numpy(object)[rows] if seen.any() else UNKNOWN
    figure.add_scatter(
        x=x.astype("f4"),
        y=y.astype("f4"),
        mode="markers",
        marker={"size": 7, "color": dots, "opacity": opacity},
        unselected={"marker": {"opacity": 0}},
        selected={"marker": {"opacity": 0}},
        customdata=marks.index.to_numpy(object)[rows, None],
        hovertext=marks["hover"].to_numpy(object)[rows],
        hoverinfo="text",
        hoverlabel={"bgcolor": "#31333f", "font_color": "white"},
        showlegend=False,
    )


def outline(figure: go.Figure, view: View, shape: shapely.Geometry) -> None:
    """Mark the area that is open."""
    x, y = trace_outlines(gpd.GeoSeries([shape]), view, beyond=np.inf)
    line = {"width": 2.8, "color": style.BEFORE}
    figure.add_scatter(x=x, y=y, mode="lines", line=line, hoverinfo="skip", showlegend=False)
