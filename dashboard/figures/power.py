"""Charts of benchmark cells: power, false alarms, and power against time."""

from collections.abc import Sequence
from typing import Any

import pandas as pd
import plotly.graph_objects as go

from dashboard.figures.style import GREY, SERIES, chart
from data_pipelines.testbench.benchmarks.published import Curve

POWER = "Differences found"
_SYMBOLS = ("square", "diamond", "triangle-up", "x", "triangle-down", "star")
#: A method has the same look in every chart.
_ORDER = (
    *("hdiv", "hdiv-gmm", "hdiv-kde", "hdiv-refit", "hdiv-vae", "hdiv-angular"),
    *("mmd-d", "mmd-fuse", "mmd-o", "mmd", "c2st-l", "c2st-s", "me-grid", "me", "scf"),
    *("mmd-linear", "nfsic-median", "nfsic", "hsic", "hsic-nystrom", "hsic-rff", "rdc"),
    *("fssd-random", "fssd", "ksd", "ksd-linear"),
)


def _look(method: str) -> dict[str, Any]:
    place = _ORDER.index(method) if method in _ORDER else len(_ORDER)
    colour, ours = SERIES[place % len(SERIES)], method.startswith("hdiv")
    symbol = "circle" if ours else _SYMBOLS[(place + place // len(SERIES)) % len(_SYMBOLS)]
    return {
        "marker": {"color": colour, "symbol": symbol, "size": 9 if ours else 8},
        "line": {"color": colour, "width": 3.5 if ours else 2, "dash": "solid" if ours else "dot"},
    }


def _by_method(cells: pd.DataFrame) -> list[tuple[str, pd.DataFrame]]:
    groups = [(str(label), own) for label, own in cells.groupby("label")]
    return sorted(groups, key=lambda group: (not group[0].startswith("hdiv"), group[0]))


def _interval(cells: pd.DataFrame, column: str, method: str) -> dict[str, Any]:
    return {
        "array": cells[f"{column}_high"] - cells[column],
        "arrayminus": cells[column] - cells[f"{column}_low"],
        "color": _look(method)["line"]["color"],
        "thickness": 1,
        "width": 2,
    }


def _along(cells: pd.DataFrame, column: str, axis: str, title: str, height: int) -> go.Figure:
    figure = chart(axis, title, height=height)
    for label, own in _by_method(cells):
        method = own["method"].iloc[0]
        figure.add_scatter(
            x=own["value"],
            y=own[column],
            name=label,
            mode="lines+markers",
            error_y=_interval(own, column, method),
            customdata=own[[f"{column}_low", f"{column}_high"]] if column == "power" else None,
            hovertemplate=(
                "%{y:.0%} (%{customdata[0]:.0%} to %{customdata[1]:.0%}) at %{x:,}"
                if column == "power"
                else "%{y:.3~g} s at %{x:,}"
            ),
            **_look(method),
        )
    values = sorted(set(cells["value"]))
    spread_out = values[0] > 0 and values[-1] / values[0] >= 8
    figure.update_xaxes(
        type="log" if spread_out else "linear", tickvals=values, tickformat=",~g", showgrid=False
    )
    return figure


def power_chart(
    cells: pd.DataFrame, axis: str, published: Sequence[Curve] = (), *, height: int = 460
) -> go.Figure:
    """Power by method. Published curves after the first are hidden until clicked."""
    figure = _along(cells, "power", axis, POWER, height)
    for place, curve in enumerate(published):
        figure.add_scatter(
            x=list(curve.power),
            y=list(curve.power.values()),
            name=f"Published: {curve.method}",
            mode="lines+markers",
            line={"color": GREY, "dash": "dash", "width": 2},
            marker={"symbol": f"{_SYMBOLS[place % len(_SYMBOLS)]}-open", "size": 9},
            hovertemplate=f"%{{y:.0%}} at %{{x:,}}, published by {curve.source}",
            visible=True if place == 0 else "legendonly",
        )
    return figure.update_yaxes(range=[-0.02, 1.03], tickformat=".0%")


def time_chart(cells: pd.DataFrame, axis: str) -> go.Figure:
    timed = cells.assign(seconds_low=cells["seconds"], seconds_high=cells["seconds"])
    figure = _along(timed, "seconds", axis, "Seconds for one test", 400)
    figure.update_traces(error_y_visible=False)
    return figure.update_yaxes(type="log", dtick=1, tickformat="~g")


def false_alarm_chart(alarms: pd.DataFrame, level: float) -> go.Figure:
    """``alarms`` has one row for each method."""
    figure = chart("False alarms, when nothing differs", height=400)
    for label, own in _by_method(alarms):
        method = own["method"].iloc[0]
        figure.add_scatter(
            x=own["type_1"],
            y=[label],
            mode="markers",
            error_x=_interval(own, "type_1", method),
            customdata=own[["type_1_count", "null_trials"]],
            hovertemplate="%{customdata[0]} of %{customdata[1]:,} trials<extra></extra>",
            **_look(method),
        )
    figure.add_vline(level, line={"color": GREY, "dash": "dash"})
    figure.update_xaxes(
        tickformat=".0%", range=[-0.003, max(alarms["type_1_high"].max(), 3 * level)]
    )
    return figure.update_yaxes(autorange="reversed").update_layout(showlegend=False)


def power_against_time(cells: pd.DataFrame) -> go.Figure:
    """``cells`` are those of one value on the axis. Power in little time is at the top left."""
    figure = chart("Seconds for one test, with any training", POWER, height=400)
    for label, own in _by_method(cells):
        method = own["method"].iloc[0]
        figure.add_scatter(
            x=own["seconds"],
            y=own["power"],
            name=label,
            mode="markers",
            error_y=_interval(own, "power", method),
            hovertemplate="%{y:.0%} in %{x:.3~g} s",
            **_look(method),
        )
    figure.update_xaxes(type="log", dtick=1, tickformat="~g")
    return figure.update_yaxes(range=[-0.02, 1.03], tickformat=".0%")
