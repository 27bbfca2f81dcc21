"""Where two analyses agree."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from dashboard.figures import style
from dashboard.figures.basemap import View, base_map
from dashboard.figures.station_map import add_stations, marker_size
from data_pipelines.results.result import Result

#: In the order of drawing: symbol, relative size and colour.
_MARKS = {
    "Not tested in both": ("x-thin", 0.4, style.GREY),
    "No change in either": ("diamond-open", 0.6, style.GREY),
    "Change on the left only": ("triangle-left", 1.0, style.BEFORE),
    "Change on the right only": ("triangle-right", 1.0, style.AFTER),
    "Change in both": ("circle", 1.0, style.SERIES[2]),
}
UNTESTED, NEITHER, LEFT, RIGHT, BOTH = _MARKS


def agreement(left: Result, right: Result) -> pd.Series:
    """Each station's class."""
    stations = left.table.index
    first, second = (stations.isin(result.changed.index) for result in (left, right))
    untested = ~(stations.isin(left.tested.index) & stations.isin(right.tested.index))
    cases = [untested, first & second, first, second]
    return pd.Series(np.select(cases, [UNTESTED, BOTH, LEFT, RIGHT], NEITHER), stations)


def agreement_map(result: Result, rows: pd.DataFrame, classes: pd.Series) -> go.Figure:
    view = View.around(rows["lat"], rows["lon"])
    figure, classes = base_map(view, 460, result.borders), classes[rows.index]
    size = marker_size(len(rows))
    for label, (symbol, relative, colour) in _MARKS.items():
        group = rows[classes == label]
        marker = {"symbol": symbol, "size": size * relative, "color": colour}
        marker["line"] = {"width": 0.8, "color": colour}
        add_stations(figure, view, group, [label] * len(group), label, marker)
    return figure
