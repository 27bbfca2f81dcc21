"""Feature selection and sample quality."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from dashboard.figures import style

SCORES = {"hdiv": ("H-divergence", style.BEFORE), "fid": ("FID", style.AFTER)}


def feature_shares(divergences: pd.DataFrame) -> go.Figure:
    """A row for each feature and a column for each weighting, whose totals are not comparable."""
    shares = (100 * divergences / divergences.sum()).sort_values(divergences.columns[0])
    figure = style.chart("Share of all the features' divergence (%)", height=400)
    symbols = ("circle", "triangle-down", "triangle-up")
    for name, colour, symbol in zip(shares, style.SERIES, symbols, strict=False):
        figure.add_scatter(
            x=shares[name],
            y=shares.index,
            name=name,
            mode="markers",
            marker={"color": colour, "symbol": symbol, "size": 10},
            hovertemplate="%{y}: %{x:.1f}%",
        )
    return figure.update_yaxes(dtick=1)


def corruption_curves(curves: dict[str, list[list[float]]]) -> go.Figure:
    """Each score from its least to its most, as in the paper. Hovering gives the score itself."""
    figure = style.chart("Level of damage", "Score, scaled from 0 to 1", height=280)
    for score, (label, colour) in SCORES.items():
        values = np.array(curves[score][0])
        figure.add_scatter(
            y=(values - values.min()) / np.ptp(values),
            customdata=values,
            name=label,
            line={"color": colour, "dash": "dot" if score == "fid" else "solid"},
            hovertemplate="%{customdata:.1f}",
        )
    return figure.update_xaxes(dtick=1)
