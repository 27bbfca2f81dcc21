"""Tables whose sentences can be read whole."""

import math
from typing import Any

import pandas as pd
import streamlit as st

#: A column of sentences is so many pixels wide, and a line of it holds so many characters.
#: One that would need over three lines is twice as wide.
_WIDTH, _LINE = 340, 48
#: Streamlit wraps text only in rows that are higher than this many pixels.
_WRAPS_ABOVE = 64
_LINE_HEIGHT, _MOST_LINES = 19, 6
_HEADER_HEIGHT, _MOST_HEIGHT = 38, 430


def show_dataframe(
    table: pd.DataFrame, alt: str, columns: dict[str, Any] | None = None, **options: Any
) -> None:
    """Draw a table. Long text gets a wide column, and rows high enough to wrap it."""
    longest = {
        str(name): values.astype("str").str.len().max()
        for name, values in table.items()
        if values.dtype.kind == "O" and values.notna().any()
    }
    spans = {name: 1 if n <= 3 * _LINE else 2 for name, n in longest.items() if n > 30}
    wide = {name: st.column_config.Column(width=_WIDTH * span) for name, span in spans.items()}
    needed = (math.ceil(longest[name] / (_LINE * span)) for name, span in spans.items())
    lines = min(max(needed, default=1), _MOST_LINES)
    if lines > 1:
        options["row_height"] = max(_WRAPS_ABOVE + 1, 12 + _LINE_HEIGHT * lines)
        whole = _HEADER_HEIGHT + len(table) * options["row_height"]
        options.setdefault("height", min(whole, _MOST_HEIGHT))
    st.dataframe(
        table,
        hide_index=True,
        placeholder="",
        column_config=wide | (columns or {}),
        alt=alt,
        **options,
    )
