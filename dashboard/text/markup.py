"""Users' text stays text: escaping for Streamlit's Markdown and for Plotly's HTML."""

import html
import re
import textwrap
from functools import lru_cache


def plain(text: object) -> str:
    """Text that Streamlit's Markdown shows as it is."""
    escaped = re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", str(text))
    # Streamlit finds :emoji: and :material/icons: after it has undone the escapes.
    return re.sub(r":(?=\S)", ":\u2060", escaped)


def chart_text(text: object) -> str:
    """Text that Plotly shows as it is."""
    return html.escape(str(text), quote=False).replace("$", "&#36;").replace("%{", "&#37;{")


@lru_cache(maxsize=4096)
def wrapped(line: str, width: int = 60) -> str:
    """``chart_text`` on as many lines as it needs."""
    lines = textwrap.wrap(line, width) if len(line) > width else [line]
    return "<br>".join(map(chart_text, lines))
