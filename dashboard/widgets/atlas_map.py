"""Drawing the first page's map. Its script and its style lie beside this file."""

from pathlib import Path
from typing import Any

import streamlit as st

from dashboard.widgets.charts import download_config

_HTML = """
<figure class="atlas">
  <div class="frame">
    <svg role="img" fill-rule="evenodd" stroke-linejoin="round">
      <g class="provinces" stroke-width="4"></g>
      <path class="borders" fill="none" stroke="rgb(60 50 50)" stroke-opacity="0.45"
        stroke-width="0.5" vector-effect="non-scaling-stroke" />
    </svg>
    <svg class="pointed" aria-hidden="true"><path class="country" /><path class="province" /></svg>
  </div>
  <div class="tools">
    <button name="in" title="Zoom in" aria-label="Zoom in">+</button>
    <button name="out" title="Zoom out" aria-label="Zoom out">−</button>
    <button name="save" title="Save as a picture" aria-label="Save as a picture">↓</button>
  </div>
  <div role="tooltip" hidden><b></b><br><span></span></div>
  <figcaption><p></p><ul></ul></figcaption>
</figure>
"""
_component = st.components.v2.component(
    "atlas_map",
    html=_HTML,
    css=Path(__file__).with_suffix(".css").read_text("utf-8"),
    js=Path(__file__).with_suffix(".js").read_text("utf-8"),
    isolate_styles=False,
)


def draw_atlas(figure: dict[str, Any], key: str) -> str | None:
    """Show an ``atlas_map``. Returns the code of a country that has just been clicked."""
    picture = download_config(f"World map: {figure['title']}")["toImageButtonOptions"]
    # Given a mapping, Streamlit would load pandas to look for tables in it.
    events = _component(key=key, data=[figure, picture], on_click_change=lambda: None)
    clicked = events.get("click")
    return clicked if clicked in figure["countries"] else None
