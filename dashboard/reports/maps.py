"""Maps of a region's stations, on the dashboard's outlines and in its colours."""

from typing import Any

import numpy as np
import pandas as pd
import shapely
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from dashboard.figures import style
from dashboard.figures.basemap import View
from dashboard.figures.station_map import colour_range
from dashboard.reports.charts import number_ticks, wrapped
from dashboard.reports.document import ACCENT, INK, MUTED
from dashboard.reports.ground import Outlines, draw_ground, framed, name_places, outlines_of
from dashboard.reports.subject import Subject
from dashboard.text import words
from dashboard.text.measures import MEASURES

#: Marker, relative size and fill, in the order of drawing: what matters most comes last, on top.
_MARKS = {
    "untested": ("x", 0.55, style.GREY),
    "same": ("D", 0.62, "white"),
    "changed": ("o", 1.0, ACCENT),
}
#: For maps of observations and of scenarios side by side.
_MIXED_LABELS = {
    "changed": "Change detected, or in a scenario any change",
    "same": "None",
    "untested": "Left out",
}
#: Islands smaller than this share of the largest landmass do not widen the view.
_SMALLEST_PART = 0.01
#: Europe with Russia is over 200° wide.
_WIDEST_DEGREES = 260
_MOST_NAMES, _CROWD = 6, 150


def _placed(subject: Subject) -> pd.DataFrame:
    return subject.rows.dropna(subset=["lat", "lon"])


def _view(subjects: list[Subject], aspect: float) -> View:
    """The region's land and tested stations, in a frame ``aspect`` times as wide as high."""
    if subjects[0].region.level == "world":
        return View()
    shown = [subject.tested if len(subject.tested) else subject.rows for subject in subjects]
    points = [rows[["lon", "lat"]].dropna().to_numpy() for rows in shown]
    parts = shapely.get_parts(subjects[0].region.geometry)
    large = shapely.area(parts) >= _SMALLEST_PART * shapely.area(parts).max(initial=0)
    points.append(shapely.get_coordinates(parts[large]))
    lon, lat = np.vstack(points).T
    if not len(lon) or (view := View.around(lat, lon, widest=_WIDEST_DEGREES)).is_world:
        return View()
    return framed(view, aspect)


def _outlines(subject: Subject, view: View) -> Outlines:
    result = subject.result
    return outlines_of(
        subject.region, view, result.boundaries if result.about.get("own_borders") else None
    )


def _groups(subject: Subject) -> dict[str, pd.DataFrame]:
    rows = _placed(subject)
    changed, tested = rows.index.isin(subject.changed.index), rows["regret"].notna()
    return {
        "untested": rows[~tested],
        "same": rows[tested & ~changed],
        "changed": rows[changed].sort_values(subject.terms.column),
    }


def _draw_stations(
    axes: Axes, view: View, subject: Subject, size: float, scale: ScalarMappable | None = None
) -> None:
    for name, rows in _groups(subject).items():
        marker, relative, fill = _MARKS[name]
        colours: Any = fill
        if scale and name == "changed":
            colours = scale.to_rgba(rows[subject.terms.column].to_numpy())
        edge = {"changed": INK, "same": MUTED}.get(name)
        x, y = view.project(rows["lat"], rows["lon"])
        area, line = (size * relative) ** 2, min(size / 14, 0.6)
        marks = axes.scatter(
            x, y, area, facecolors=colours, marker=marker, lw=line, edgecolors=edge
        )
        # A crowd of untested stations stays in the background.
        marks.set(zorder=3, alpha=0.4 if name == "untested" and len(rows) > _CROWD else 1)


def _key(name: str, label: str) -> Line2D:
    marker, relative, fill = _MARKS[name]
    look = {"ms": 7 * relative, "mfc": fill, "mec": MUTED, "mew": 0.7}
    return Line2D([], [], ls="", marker=marker, label=label, **look)  # type: ignore[arg-type]


def _name_stations(axes: Axes, view: View, subject: Subject) -> None:
    """Name the stations of a small region, or else the costliest, where their names have room."""
    groups = _groups(subject)
    rows = pd.concat([groups["changed"][::-1], groups["same"]])
    if len(rows) > _MOST_NAMES:
        rows = groups["changed"][::-1].head(3 if len(rows) < 30 else 0)
    name_places(axes, view, rows)


def _marker_size(subject: Subject) -> float:
    return float(np.clip(62 / np.sqrt(max(len(subject.tested), len(subject.rows) / 2, 1)), 2.8, 8))


def draw_map(subject: Subject, figure: Figure) -> None:
    """Only stations with a change are coloured: the others' numbers may be chance."""
    share = 0.74
    view = _view([subject], share * figure.get_figwidth() / figure.get_figheight())
    axes = figure.add_axes((0.002, 0.005, share, 0.99), anchor="NW")
    draw_ground(axes, view, _outlines(subject, view))
    groups, terms, scale = _groups(subject), subject.terms, None
    if len(groups["changed"]) > 1:
        values = groups["changed"][terms.column]
        low, high = colour_range(values, MEASURES[terms.column])
        scale = ScalarMappable(Normalize(low, high), "viridis_r")
        frame = figure.add_axes((share + 0.035, 0.25, 0.2, 0.035))
        beyond = "max" if values.max() > high else "neither"
        figure.colorbar(scale, frame, orientation="horizontal", extend=beyond)
        number_ticks(frame.xaxis, 3)
        label = f"{wrapped(terms.measure, 30)}\n{wrapped(terms.unit, 26)}"
        figure.text(share + 0.035, 0.31, label, va="bottom")
    _draw_stations(axes, view, subject, _marker_size(subject), scale)
    _name_stations(axes, view, subject)
    labels = {name: wrapped(f"{terms.marks[name]} ({len(groups[name]):,})", 26) for name in _MARKS}
    keys = [_key(name, labels[name]) for name in [*_MARKS][::-1]]
    x, y = view.project(groups["untested"]["lat"], groups["untested"]["lon"])
    if outside := int(((x != x.clip(*axes.get_xlim())) | (y != y.clip(*axes.get_ylim()))).sum()):
        keys[-1].set_label(f"{keys[-1].get_label()},\n{outside:,} of them off the map")
    figure.legend(
        handles=keys,
        title=words.counted(len(_placed(subject)), "weather station"),
        title_fontproperties={"weight": "bold"},
        alignment="left",
        loc="upper left",
        bbox_to_anchor=(share + 0.02, 1.01),
        handlelength=1,
        handletextpad=0.5,
    )


def grid_shape(count: int) -> tuple[int, int]:
    """Rows and columns for so many small maps."""
    rows = -(-count // 4)
    return rows, -(-count // rows)


def draw_maps(subjects: list[Subject], figure: Figure) -> None:
    """One small map for each decision. Their units differ, so they show verdicts alone."""
    rows, columns = grid_shape(len(subjects))
    inches_wide, inches_high = figure.get_size_inches()
    title, key = 0.34 / inches_high, 0.25 / inches_high
    step, width = (1 - key) / rows, 1 / columns - 0.012
    view = _view(subjects, width * inches_wide / ((step - title) * inches_high))
    outlines = _outlines(subjects[0], view)
    for index, subject in enumerate(subjects):
        row, column = divmod(index, columns)
        box = column / columns + 0.002, 1 - (row + 1) * step, width, step - title
        axes = figure.add_axes(box, anchor="NW")
        draw_ground(axes, view, outlines)
        _draw_stations(axes, view, subject, max(2.2, 0.65 * _marker_size(subject)))
        name = wrapped(subject.name, 112 // columns)
        axes.text(0, 1.025, name, transform=axes.transAxes, va="bottom", weight="bold")
    labels = subjects[0].terms.marks
    if any(subject.terms.marks != labels for subject in subjects):
        labels = _MIXED_LABELS
    keys = [_key(name, labels[name]) for name in [*_MARKS][::-1]]
    figure.legend(handles=keys, loc="lower left", ncols=3, borderaxespad=0, handletextpad=0.2)
