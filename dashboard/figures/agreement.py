"""Where two analyses agree."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from dashboard.figures import style
from dashboard.figures.area_map import Classes, area_map
from dashboard.figures.basemap import base_map
from dashboard.figures.region_map import CALM, view_of_rows
from dashboard.figures.station_map import add_stations, marker_size
from dashboard.text import words
from dashboard.text.markup import chart_text
from data_pipelines.results.result import Result

#: In the order of drawing: symbol, relative size and colour.
_MARKS = {
    "Not known on both sides": ("x-thin", 0.4, style.GREY),
    "No change in either": ("diamond-open", 0.6, style.GREY),
    "Change on the left only": ("triangle-left", 1.0, style.BEFORE),
    "Change on the right only": ("triangle-right", 1.0, style.AFTER),
    "Change in both": ("circle", 1.0, style.SERIES[2]),
}
UNTESTED, NEITHER, LEFT, RIGHT, BOTH = _MARKS
_FINDINGS = ("detected", "not_detected", "changes", "negligible", "holds")


def agreement(left: Result, right: Result) -> pd.Series:
    """Each station's class. A finding of low grade is neither a change nor the lack of one."""
    stations = left.table.index
    first, second = (stations.isin(result.sound.index) for result in (left, right))
    known = [
        words.statuses(result.table).reindex(stations).isin(_FINDINGS) for result in (left, right)
    ]
    cases = [~(known[0] & known[1]), first & second, first, second]
    return pd.Series(np.select(cases, [UNTESTED, BOTH, LEFT, RIGHT], NEITHER), stations)


def agreement_map(result: Result, rows: pd.DataFrame, classes: pd.Series) -> go.Figure:
    view, classes = view_of_rows(result, rows), classes[rows.index]
    if result.is_simulated:
        paints = {label: _MARKS[label][2] for label in (LEFT, RIGHT, BOTH)} | {NEITHER: CALM}
        marks = rows.assign(hover="<b>" + rows["name"].map(chart_text) + "</b><br>" + classes)
        blank = pd.Series(np.nan, rows.index)
        return area_map(
            blank, Classes([], [], []), marks, view, title="", unknown=classes, height=460,
            borders=result.borders, paints=paints,
        )  # fmt: skip
    figure = base_map(view, 460, result.borders)
    size = marker_size(len(rows))
    for label, (symbol, relative, colour) in _MARKS.items():
        group = rows[classes == label]
        marker = {"symbol": symbol, "size": size * relative, "color": colour}
        marker["line"] = {"width": 0.8, "color": colour}
        add_stations(figure, view, group, [label] * len(group), label, marker)
    return figure
