"""The plots of a test of the user's tables, and the ranking of columns."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from dashboard.figures import style
from dashboard.testbench.plots import Mark, Plot
from dashboard.text.markup import chart_text


def plot_figure(plot: Plot) -> go.Figure:
    figure = style.chart(chart_text(plot.x_title), chart_text(plot.y_title), height=340)
    figure.add_traces([_trace(mark) for mark in plot.marks])
    figure.update_layout(legend_traceorder="normal", showlegend=len(plot.marks) > 1)
    if plot.marks[0].kind == "bars":
        _name_rows(figure, plot.marks[0].y.tolist())
    return figure


def ranking_figure(ranking: pd.Series, chance: float) -> go.Figure:
    figure = style.chart("What the column tells (H-divergence)", height=130 + 30 * len(ranking))
    above = ranking > chance
    for label, chosen, colour in [
        ("More than chance", above, style.BEFORE),
        ("No more than chance", ~above, style.GREY),
    ]:
        figure.add_bar(
            x=ranking[chosen],
            y=np.flatnonzero(chosen),
            name=label,
            orientation="h",
            marker_color=colour,
            hovertemplate="%{x:.2g}<extra></extra>",
        )
    figure.add_scatter(
        x=[chance, chance],
        y=[-0.5, len(ranking) - 0.5],
        name="What chance can reach",
        mode="lines",
        line={"color": style.AFTER, "dash": "dash"},
        hovertemplate="%{x:.2g}<extra></extra>",
    )
    _name_rows(figure, list(ranking.index))
    return figure.update_layout(barmode="overlay")


def _name_rows(figure: go.Figure, names: list[str]) -> None:
    """Label rows by position, since names can repeat or look like numbers."""
    texts = [chart_text(name[:40]) for name in names]
    figure.update_yaxes(tickvals=list(range(len(names))), ticktext=texts, autorange="reversed")


def _trace(mark: Mark) -> go.Scatter | go.Bar:
    name = chart_text(mark.label[:40])
    if mark.kind == "bars":
        rows, hover = np.arange(len(mark.y)), "%{x:.0f}%<extra></extra>"
        return go.Bar(
            x=mark.x, y=rows, orientation="h", marker_color=mark.colour, hovertemplate=hover
        )
    if mark.kind == "steps":
        x, y = np.repeat(mark.x, 2), np.r_[0, np.repeat(mark.y, 2), 0]
        line = {"color": mark.colour, "width": 1.5}
        return go.Scatter(
            x=x, y=y, name=name, mode="lines", line=line, fill="tozeroy", hoverinfo="skip"
        )
    marker = {"color": mark.colour, "size": 8 if len(mark.x) < 200 else 5, "opacity": 0.75}
    if mark.kind == "star":
        marker |= {"symbol": "star", "size": 18, "opacity": 1}
    hover = "%{x:.4g}, %{y:.4g}<extra></extra>"
    return go.Scatter(
        x=mark.x, y=mark.y, name=name, mode="markers", marker=marker, hovertemplate=hover
    )
