"""Stations on a map, coloured by a measure and shaped by their status."""

import textwrap
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from dashboard.figures import style
from dashboard.figures.basemap import View, base_map
from dashboard.text import words
from dashboard.text.markup import chart_text
from dashboard.text.measures import Measure
from data_pipelines.results.result import Result

#: Symbol and relative size, in the order of drawing: what matters most comes last, on top.
_MARKS = {
    "too_few_years": ("x-thin", 0.4),
    "not_applicable": ("square-open", 0.5),
    "suspect": ("triangle-up-open", 0.55),
    "undetectable": ("cross-thin", 0.5),
    "not_detected": ("diamond", 0.6),
    "negligible": ("circle-open", 0.6),
    "doubtful": ("circle-x-open", 0.7),
    "detected": ("circle", 1.0),
}
#: A scenario detects nothing. Its stations take these two marks by whether the best action changes.
_SCENARIO_LABELS = {
    "detected": "Best choice would change",
    "not_detected": "Best choice would stay",
}


def colour_range(values: pd.Series, measure: Measure) -> tuple[float, float]:
    """From zero to the 98th percentile, so that one extreme station does not flatten the rest."""
    sizes = values.abs()[values.abs() > 0]
    top = float(sizes.quantile(0.98, interpolation="higher")) if len(sizes) else 1.0
    return (-top if measure.signed else 0.0), top


def add_stations(
    figure: go.Figure,
    view: View,
    rows: pd.DataFrame,
    hover: Iterable[str],
    label: str,
    marker: dict[str, Any],
    values: pd.Series | None = None,
) -> None:
    """Draw stations above those drawn before, with an entry in the legend even if there are none.

    With ``values`` they are coloured by the figure's colour scale.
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
    if values is not None:
        marker = marker | {"color": values.to_numpy(), "coloraxis": "coloraxis"}
    x, y = view.project(rows["lat"], rows["lon"])
    names = map(chart_text, rows["name"].tolist())
    texts = [f"<b>{name}</b><br>{text}" for name, text in zip(names, hover, strict=True)]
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


@lru_cache(maxsize=4096)
def _wrapped(line: str) -> str:
    return "<br>".join(map(chart_text, textwrap.wrap(line, 60) if len(line) > 60 else [line]))


def _hover(rows: pd.DataFrame, result: Result, measure: Measure) -> list[str]:
    unit, texts = measure.unit(result), []
    told = rows[["status", "reason", "caution", "chance_level"]].assign(advice=words.advice(rows))
    for row, value in zip(told.astype(object).itertuples(), measure.values(rows), strict=True):
        if row.reason:
            lines = [row.reason]
        else:
            lines = [words.STATUS_LABELS[row.status], f"{words.number(value)} {unit}", row.advice]
            if measure.column == "h_divergence" and not np.isnan(row.chance_level):
                lines.insert(2, f"Chance alone can give {words.number(row.chance_level)} {unit}")
            lines.append(row.caution)
        texts.append("<br>".join(_wrapped(line) for line in lines if line))
    return texts


def station_map(
    result: Result,
    rows: pd.DataFrame,
    measure: Measure,
    *,
    selected: str | None = None,
    scale: tuple[float, float] | None = None,
    compact: bool = False,
) -> go.Figure:
    """Map ``rows``, a part of the result's table in which every station has a position."""
    view = View.around(rows["lat"], rows["lon"])
    figure = base_map(view, (340 if view.is_world else 460) if compact else 520, result.borders)
    values = measure.values(rows)
    size = marker_size(len(rows)) * (0.75 if compact else 1)
    marks = words.statuses(rows).replace("scenario", "not_detected")
    marks[rows.index.isin(result.sound.index)] = "detected"
    labels = words.STATUS_LABELS | ({} if result.is_observed else _SCENARIO_LABELS)
    for status, (symbol, relative) in _MARKS.items():
        group = rows[marks == status]
        marker = {"symbol": symbol, "size": size * relative, "color": style.GREY}
        marker["line"] = {"width": 0.8, "color": style.GREY}
        colours = None
        if status in ("detected", "not_detected"):
            colours = values[group.index].sort_values(key=abs)
            group = group.loc[colours.index]
        elif group.empty:
            continue
        hover = _hover(group, result, measure)
        add_stations(figure, view, group, hover, labels[status], marker, colours)
    if selected in rows.index:
        x, y = view.project(*rows.loc[[selected], ["lat", "lon"]].to_numpy().T)
        ring = {"symbol": "circle-open", "size": size + 11, "color": "#D55E00", "line_width": 2.5}
        figure.add_scatter(x=x, y=y, marker=ring, hoverinfo="skip", showlegend=False)

    add_colour_bar(figure, result, measure, scale or colour_range(values, measure), compact=compact)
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
    title = "<br>".join(map(chart_text, textwrap.wrap(measure.unit(result), 40 if compact else 14)))
    bar: dict[str, Any] = {"title": title, "thickness": 12, "len": 0.75, "exponentformat": "none"}
    if compact:
        bar |= {"orientation": "h", "y": 0, "yanchor": "top", "len": 0.9, "thickness": 8}
        bar["title"] = {"text": title, "side": "bottom"}
    # With room made for the bar, Plotly need not draw the map again to make it.
    figure.update_layout(margin={"b": 72} if compact else {"r": 120})
    figure.update_coloraxes(
        cmin=low,
        cmax=high,
        colorscale=style.DIVERGING if measure.signed else style.SEQUENTIAL,
        colorbar=bar,
    )
