"""The harvest at risk by crop."""

import pandas as pd
import plotly.graph_objects as go

from dashboard.figures.style import GREY, SERIES, chart
from dashboard.text.markup import chart_text

LOSS, GAIN = SERIES[5], SERIES[0]
MOST_CROPS = 8
#: The axis spans at least this many percent, so that a small change looks small.
LEAST_SPAN = 10


def harvest_chart(crops: pd.DataFrame) -> go.Figure:
    """The change in yield of the most valuable crops of ``by_crop``, with the members' range.

    A crop for which the model has little skill is hatched.
    """
    shown = crops.head(MOST_CROPS)
    change, low, high = (100 * shown[name] for name in ("change", "change_low", "change_high"))
    names = [chart_text(crop) for crop in shown.index]
    figure = chart("Change in yield (%)", height=70 + 24 * len(shown))
    figure.add_bar(
        x=change,
        y=names,
        orientation="h",
        marker={
            "color": [LOSS if value < 0 else GAIN for value in change],
            "pattern_shape": ["" if share >= 0.5 else "/" for share in shown["skilled"]],
        },
        error_x={
            "array": (high - change).clip(lower=0).fillna(0),
            "arrayminus": (change - low).clip(lower=0).fillna(0),
            "visible": bool(low.notna().all()),
            "color": GREY,
            "thickness": 2,
        },
        hovertemplate="%{y}: %{x:+.1f}%<extra></extra>",
    )
    far = LEAST_SPAN * (1 if change.mean() > 0 else -1)
    figure.update_xaxes(autorangeoptions_include=[far])
    figure.add_vline(0, line={"color": GREY, "width": 1})
    return figure.update_yaxes(autorange="reversed", dtick=1)
