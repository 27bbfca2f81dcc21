"""The weather of two periods as departures from the usual, with the kinds that changed."""

import numpy as np
import plotly.graph_objects as go

from dashboard.figures.style import AFTER, BEFORE, PERIOD_COLOURS, chart
from dashboard.text import weather_kinds
from dashboard.text.markup import chart_text
from data_pipelines.analysis.weather_kinds import GRID, Kinds
from hdiv_core.inference.weather_kinds import RADIUS, Kind

#: Clear in the middle, so that no change is the page's colour in either theme.
_CHANGE = [
    (0, "rgba(0,114,178,0.9)"),
    (0.5, "rgba(0,114,178,0)"),
    (0.5, "rgba(230,159,0,0)"),
    (1, "rgba(230,159,0,0.9)"),
]
#: The colours are full at this share of the peak density, or beyond. So a small change looks small.
_FULL_COLOUR = 0.3


def kinds_chart(found: Kinds, names: dict[str, str]) -> go.Figure:
    titles = [
        chart_text(
            f"{weather_kinds.label(about).capitalize()} against the usual "
            f"({weather_kinds.unit(about)})".removesuffix(" ()")
        )
        for about in found.variables.values()
    ]
    if len(titles) == 1:
        figure = _curves(chart(titles[0], "How common", height=320), found, names)
    else:
        figure = _surface(chart(*titles, height=400), found, names)
    for kind in found.kinds:
        if kind.detected:
            _outline(figure, kind, found)
    return figure.update_xaxes(tickformat="+~g", labelalias={"+0": "usual"}, zeroline=True)


def _curves(figure: go.Figure, found: Kinds, names: dict[str, str]) -> go.Figure:
    for (period, name), density in zip(names.items(), found.density, strict=True):
        figure.add_scatter(
            x=GRID * found.swing[0],
            y=density,
            name=name,
            line={"color": PERIOD_COLOURS[period], "dash": "dash" if period == "before" else None},
            hoverinfo="skip",
        )
    return figure.update_yaxes(
        showticklabels=False, showgrid=False, range=[0, 1.25 * found.density.max()]
    )


def _surface(figure: go.Figure, found: Kinds, names: dict[str, str]) -> go.Figure:
    change = found.density[1] - found.density[0]
    full = max(_FULL_COLOUR * found.density.max(), np.abs(change).max())
    figure.add_heatmap(
        x=GRID * found.swing[0],
        y=GRID * found.swing[1],
        z=change.T / full,
        zmin=-1,
        zmax=1,
        zsmooth="best",
        opacity=1 if any(kind.detected for kind in found.kinds) else 0.4,
        colorscale=_CHANGE,
        colorbar={
            "tickvals": [-0.8, 0, 0.8],
            "ticktext": [f"More in<br>{names['before']}", "Same", f"More in<br>{names['after']}"],
            "thickness": 12,
        },
        hoverinfo="skip",
    )
    return figure.update_yaxes(
        tickformat="+~g", labelalias={"+0": "usual"}, showgrid=False, zeroline=True
    )


def _outline(figure: go.Figure, kind: Kind, found: Kinds) -> None:
    """A ring round the kind, or a band if only one variable names it."""
    place = np.append(kind.location, np.nan)[:2]
    ends: dict[str, str | float] = {}
    for axis, centre, swing in zip("xy", place, np.resize(found.swing, 2), strict=True):
        if np.isnan(centre):
            ends |= {f"{axis}ref": f"{axis} domain", f"{axis}0": 0.01, f"{axis}1": 0.99}
        else:
            ends |= {f"{axis}0": (centre - RADIUS) * swing, f"{axis}1": (centre + RADIUS) * swing}
    figure.add_shape(
        type="rect" if np.isnan(place).any() else "circle",
        line={"color": AFTER if kind.gained else BEFORE, "width": 2},
        label={
            "text": f"{kind.before:.0%} → {kind.after:.0%}",
            "textposition": "top center",
            "font": {"size": 15},
            "padding": 8,
        },
        **ends,
    )
