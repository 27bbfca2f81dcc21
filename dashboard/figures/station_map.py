"""Stations on a map, shaped by their verdict and coloured where the figure is a finding."""

from collections.abc import Callable, Collection, Iterable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from dashboard.figures import style
from dashboard.figures.basemap import View, base_map
from dashboard.text import verdicts
from dashboard.text.markup import chart_text, wrapped
from dashboard.text.measures import Measure
from data_pipelines.results.result import Result

#: More stations of one kind than this hide each other and slow the browser, so they are merged.
CROWD = 2000
#: The view is then cut into so many cells, each about the size of a mark.
_CELLS = 4000
#: Symbol and relative size, in the order of drawing: what matters most comes last, on top.
_MARKS = {
    **dict.fromkeys(["no_data", "too_few_years"], ("x-thin", 0.4)),
    **dict.fromkeys(["not_applicable", "unknown"], ("square-open", 0.5)),
    "suspect": ("triangle-up-open", 0.55),
    "undetectable": ("cross-thin", 0.5),
    **dict.fromkeys(["not_detected", "luck", "holds"], ("diamond", 0.55)),
    **dict.fromkeys(["negligible", "slight"], ("circle-open", 0.6)),
    **dict.fromkeys(["doubtful", "unsure"], ("circle-x-open", 0.7)),
    **dict.fromkeys(["figure", "firm", "changes", "detected"], ("circle", 1.0)),
}


def colour_range(values: pd.Series, measure: Measure) -> tuple[float, float]:
    """From zero to the 98th percentile, so that one extreme station does not flatten the rest."""
    sizes = values.abs()[values.abs() > 0]
    top = float(sizes.quantile(0.98, interpolation="higher")) if len(sizes) else 1.0
    return (-top if measure.signed and values.min() < 0 else 0.0), top


def _merged(
    view: View, rows: pd.DataFrame, values: pd.Series | None
) -> tuple[np.ndarray, np.ndarray, pd.Series | None]:
    """For each cell with stations: the position of a typical one, their number and their mean."""
    side = np.sqrt(np.prod(np.diff(view.ranges())) / _CELLS)
    cells = [np.floor(axis / side) for axis in view.project(rows["lat"], rows["lon"])]
    numbers = pd.Series(np.zeros(len(rows)) if values is None else values.to_numpy())
    means = numbers.groupby(cells).transform("mean")
    nearest = (numbers - means).abs().groupby(cells)
    counts = pd.Series(nearest.size().to_numpy(), nearest.idxmin()).sort_index()
    return (
        counts.index.to_numpy(),
        counts.to_numpy(),
        None if values is None else means[counts.index],
    )


def add_stations(
    figure: go.Figure,
    view: View,
    rows: pd.DataFrame,
    hover: Iterable[str] | Callable[[pd.DataFrame], Iterable[str]],
    label: str,
    marker: dict[str, Any],
    values: pd.Series | None = None,
) -> None:
    """Draw stations above those drawn before, with an entry in the legend even if there are none.

    With ``values`` they are coloured by the figure's colour scale. In a ``CROWD``, those that would
    overlap are one mark, which has their mean colour and opens the most typical of them.
    """
    name, rank = f"{label} ({len(rows):,})", -len(figure.data)
    figure.add_scatter(
        x=[None],
        y=[None],
        mode="markers",
        marker=marker,
        name=name,
        legendgroup=name,
        legendrank=rank,
    )
    if rows.empty:
        return
    if values is None and marker["color"] == style.GREY and len(rows) > 300:
        marker = marker | {"opacity": 0.45}  # so that a crowd of them stays in the background
    kept, counts = np.arange(len(rows)), np.ones(len(rows), dtype=int)
    if len(rows) > CROWD:
        kept, counts, values = _merged(view, rows, values)
    rows = rows.iloc[kept]
    lines = hover(rows) if callable(hover) else np.array(list(hover), dtype=object)[kept]
    if values is not None:
        marker = marker | {"color": values.to_numpy(), "coloraxis": "coloraxis"}
    x, y = view.project(rows["lat"], rows["lon"])
    names = map(chart_text, rows["name"].tolist())
    texts = [
        f"<b>{station}</b>{f', typical of {count:,} here' * (count > 1)}<br>{text}"
        for station, count, text in zip(names, counts.tolist(), lines, strict=True)
    ]
    figure.add_trace(
        go.Scatter(
            x=x.astype("f4"),
            y=y.astype("f4"),
            mode="markers",
            customdata=rows.index.to_numpy(object)[:, None],
            hovertext=np.array(texts, dtype=object),  # Plotly checks a list item by item
            hoverinfo="text",
            unselected={"marker": {"opacity": marker.get("opacity", 1)}},
            marker=marker,
            name=name,
            legendgroup=name,
            showlegend=False,
        )
    )


def marker_size(stations: int) -> float:
    return float(np.clip(190 / np.sqrt(max(stations, 1)), 9, 16))


def station_map(
    result: Result,
    rows: pd.DataFrame,
    measure: Measure,
    *,
    selected: str | None = None,
    scale: tuple[float, float] | None = None,
    compact: bool = False,
    listed: Collection[str] = (),
) -> go.Figure:
    """Map ``rows``, a part of the result's table in which every station has a position.

    The verdicts that are ``listed`` are in the legend even if no station has them.
    """
    view = View.around(rows["lat"], rows["lon"])
    figure = base_map(view, (340 if view.is_world else 460) if compact else 520, result.borders)
    kinds, values = verdicts.of(rows, result, measure), verdicts.coloured(rows, result, measure)
    size = marker_size(len(rows)) * (0.75 if compact else 1)
    hover = partial(verdicts.hover, result=result, measure=measure)
    for kind, (symbol, relative) in _MARKS.items():
        if (group := rows[kinds == kind]).empty and kind not in listed:
            continue
        marker = {"symbol": symbol, "size": size * relative, "color": style.GREY}
        marker["line"] = {"width": 0.8, "color": style.GREY}
        colours = None
        if len(group) and values[group.index].notna().all():
            colours = values[group.index].sort_values(key=abs)
            group = group.loc[colours.index]
        add_stations(figure, view, group, hover, verdicts.LABELS[kind], marker, colours)
    if selected in rows.index:
        x, y = view.project(*rows.loc[[selected], ["lat", "lon"]].to_numpy().T)
        ring = {"symbol": "circle-open", "size": size + 11, "color": "#D55E00", "line_width": 2.5}
        figure.add_scatter(x=x, y=y, marker=ring, hoverinfo="skip", showlegend=False)

    if values.notna().any() or compact:  # maps side by side keep the same size
        scale = scale or colour_range(values, measure)
        add_colour_bar(figure, result, measure, scale, compact=compact)
    return figure


def add_colour_bar(
    figure: go.Figure,
    result: Result,
    measure: Measure,
    scale: tuple[float, float],
    *,
    compact: bool = False,
) -> None:
    low, high = scale
    title = wrapped(measure.unit(result), 40 if compact else 14)
    bar: dict[str, Any] = {"title": title, "thickness": 12, "len": 0.75, "exponentformat": "none"}
    if compact:
        bar |= {"orientation": "h", "y": 0, "yanchor": "top", "len": 0.9, "thickness": 8}
        bar["title"] = {"text": title, "side": "bottom"}
    # With room made for the bar, Plotly need not draw the map again to make it.
    figure.update_layout(margin={"b": 72} if compact else {"r": 120})
    figure.update_coloraxes(
        cmin=low,
        cmax=high,
        colorscale=style.DIVERGING if low < 0 else style.SEQUENTIAL,
        colorbar=bar,
    )
