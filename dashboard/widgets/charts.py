"""Drawing a figure on a page."""

import re
from typing import Any

import plotly.graph_objects as go
import streamlit as st


def show(figure: go.Figure, alt: str) -> None:
    """Draw a figure. ``alt`` says what it shows, for a screen reader."""
    config = download_config(alt) | {"modeBarButtons": [["toImage"]], "displaylogo": False}
    st.plotly_chart(figure, config=config, alt=alt, key=alt)


def download_config(name: str) -> dict[str, Any]:
    """Plotly's settings for its camera button, which saves a chart in the visitor's format."""
    kind = st.session_state.get("chart_format", "png")
    filename = "-".join(re.findall(r"\w+", name.lower()))[:80]
    options = {"format": kind, "filename": filename, "scale": 2 if kind == "png" else 1}
    return {"toImageButtonOptions": options}
