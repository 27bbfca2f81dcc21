"""Colours and layout that all figures share. Every colour works in the light and dark themes."""

import plotly.graph_objects as go

# Okabe and Ito's colours, which people with any common colour blindness can tell apart.
BEFORE, AFTER = "#0072B2", "#E69F00"
PERIOD_COLOURS = {"before": BEFORE, "after": AFTER}
SERIES = (BEFORE, AFTER, "#009E73", "#CC79A7", "#56B4E9", "#D55E00")
GREY = "#8a8f98"
#: For areas: from little change to a large gain, and to a large loss.
GAINS = ("#a8d3d8", "#5aa9b8", "#20708f")
LOSSES = ("#fbe7b8", "#f9c77d", "#f39c53", "#e0683a", "#b93a31", "#821c35")
UNKNOWN = "#b4b8bf"
DIVERGING = "RdBu_r"
#: Streamlit's stand-ins for ``chartSequentialColors`` in config.toml. The browser swaps them for
#: its theme's, so that more stands out from the page in both: darker on light, brighter on dark.
SEQUENTIAL = [f"#0000{number}" for number in range(11, 21)]
#: Likewise for the colours of the text and of the page.
TEXT, PAGE = "#000037", "#000038"


def chart(x_title: str = "", y_title: str = "", *, height: int = 300) -> go.Figure:
    """An empty figure with titled axes and its legend above."""
    figure = go.Figure()
    figure.update_layout(
        height=height,
        margin={"l": 8, "r": 8, "t": 8, "b": 8},
        legend={"orientation": "h", "x": 0, "y": 1.02, "yanchor": "bottom"},
        xaxis_title=x_title,
        yaxis_title=y_title,
        dragmode=False,
    )
    return figure
