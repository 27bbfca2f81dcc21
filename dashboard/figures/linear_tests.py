"""Charts of the experiments with the linear-time tests."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from dashboard.figures.power import power_chart
from dashboard.figures.style import AFTER, BEFORE, chart
from dashboard.text.markup import chart_text


def rate_chart(rates: Iterable[tuple[str, int, Mapping[str, Any]]], axis: str) -> go.Figure:
    """Rates of rejection against sample size. Each item is a method, a size and its rate."""
    cells = pd.DataFrame(
        [(name, name, n, rate["rate"], rate["low"], rate["high"]) for name, n, rate in rates],
        columns=["method", "label", "value", "power", "power_low", "power_high"],
    )
    return power_chart(cells, axis, height=360)


def word_chart(pair: Mapping[str, Any]) -> go.Figure:
    """The most telling words, each coloured by the category that uses it more."""
    words = pd.DataFrame(pair["words"])
    figure = chart("Share of the evidence", height=400)
    for category, colour in ((pair["first"], BEFORE), (pair["second"], AFTER)):
        own = words[words["category"] == category]
        figure.add_bar(
            x=own["importance"],
            y=own["word"].map(chart_text),
            name=f"More in {chart_text(category)}",
            orientation="h",
            marker_color=colour,
            hovertemplate="%{y}: %{x:.1%}<extra></extra>",
        )
    figure.update_layout(barmode="overlay", showlegend=True).update_xaxes(tickformat=".0%")
    return figure.update_yaxes(
        categoryorder="array", categoryarray=words["word"].map(chart_text)[::-1], dtick=1
    )


def digit_images(pair: Mapping[str, Any]) -> go.Figure:
    """The mean image of each class in its colour, and between them the learned location."""
    location = np.array(pair["location"])
    images = {
        f"Average {pair['first']}": np.array(pair["mean_first"]) / 255,
        "What the test learned": location / max(np.abs(location).max(), 1),
        f"Average {pair['second']}": np.array(pair["mean_second"]) / -255,
    }
    figure, side = chart(height=220), len(location)
    figure.add_heatmap(
        z=np.hstack(list(images.values())),
        zmin=-1,
        zmax=1,
        colorscale=[AFTER, "white", BEFORE],
        showscale=False,
        hoverinfo="skip",
    )
    figure.update_xaxes(
        tickvals=(np.arange(3) + 0.5) * side, ticktext=list(images), tickangle=0, constrain="domain"
    )
    return figure.update_yaxes(
        visible=False, autorange="reversed", scaleanchor="x", constrain="domain"
    )
