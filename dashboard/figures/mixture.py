"""A mixture's contours over the weather, on a surface of how badly it fits."""

import plotly.graph_objects as go

from dashboard.figures.style import BEFORE, GREY, chart
from dashboard.text.markup import chart_text
from data_pipelines.analysis.mixture_fit import MixtureFit

#: The faintest part of the surface is mostly noise, and stays clear.
_MISFIT = [(0, "rgba(213,94,0,0)"), (0.25, "rgba(213,94,0,0)"), (1, "rgba(213,94,0,0.85)")]


def mixture_chart(fit: MixtureFit) -> go.Figure:
    """The surface is drawn only for a detected misfit. Otherwise it would be a map of noise."""
    titles = [
        chart_text(f"{about.label} of the {fit.step} ({about.unit})".removesuffix(" ()"))
        for about in fit.variables.values()
    ]
    figure, (x, y) = chart(*titles, height=480), fit.axes
    if fit.fails:
        top = fit.misfit.max()
        figure.add_heatmap(
            x=x,
            y=y,
            z=fit.misfit.T.clip(0),
            zmin=0,
            zmax=top,
            zsmooth="best",
            colorscale=_MISFIT,
            colorbar={
                "tickvals": [0.05 * top, 0.95 * top],
                "ticktext": ["No sign<br>of misfit", "Clearest<br>misfit"],
                "thickness": 12,
            },
            hoverinfo="skip",
        )
    for level in fit.levels:
        figure.add_contour(
            x=x,
            y=y,
            z=fit.density.T,
            contours={"start": level, "end": level, "size": 1, "coloring": "none"},
            line={"color": GREY, "width": 1.5},
            name="The mixture",
            legendgroup="mixture",
            showlegend=bool(level == fit.levels[0]),
            showscale=False,
            hoverinfo="skip",
        )
    figure.add_scatter(
        x=fit.tested[:, 0],
        y=fit.tested[:, 1],
        mode="markers",
        name=f"Real {fit.step}s",
        marker={"color": BEFORE, "size": 5},
        hovertemplate="%{x:,.1f}, %{y:,.1f}<extra></extra>",
    )
    if fit.fails:
        figure.add_scatter(
            x=fit.worst[:1],
            y=fit.worst[1:],
            mode="markers",
            name="Clearest misfit",
            marker={"symbol": "star", "size": 16, "color": "white", "line_width": 1.5},
            marker_line_color="black",
            hoverinfo="skip",
        )
    figure.update_xaxes(range=x[[0, -1]], showgrid=False)
    return figure.update_yaxes(range=y[[0, -1]], showgrid=False)
