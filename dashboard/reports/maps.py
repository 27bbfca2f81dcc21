"""Maps of a region's stations or provinces, on the dashboard's outlines and in its colours."""

from typing import Any

import numpy as np
import pandas as pd
import shapely
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from dashboard.figures import style
from dashboard.figures.area_map import Classes, round_classes, view_over
from dashboard.figures.basemap import View
from dashboard.figures.style import UNKNOWN
from dashboard.reports.charts import wrapped
from dashboard.reports.document import ACCENT, INK, MUTED
from dashboard.reports.ground import (
    Outlines,
    coloured,
    draw_areas,
    draw_ground,
    framed,
    name_areas,
    name_places,
    outlines_of,
)
from dashboard.reports.subject import Subject
from dashboard.text import words
from data_pipelines.places.exposure import province_exposure

#: Marker, relative size and fill, in the order of drawing: what matters most comes last, on top.
_MARKS = {
    "untested": ("x", 0.55, style.GREY),
    "unsure": ("o", 0.62, UNKNOWN),
    "same": ("D", 0.62, "white"),
    "found": ("o", 1.0, ACCENT),
}
_AREAS = {"untested": "#d9dce0", "unsure": UNKNOWN, "same": "white", "found": ACCENT}
#: For maps of different kinds of result side by side.
_MIXED_LABELS = {
    "found": "A firm finding",
    "same": "No change that matters",
    "unsure": "Not known",
    "untested": "Left out",
}
#: Islands smaller than this share of the largest landmass do not widen the view.
_SMALLEST_PART = 0.01
#: Europe with Russia is over 200° wide.
_WIDEST_DEGREES = 260
_MOST_NAMES, _CROWD = 6, 150
_LEGEND: dict[str, Any] = {"alignment": "left", "handlelength": 1, "handletextpad": 0.5}
_LEGEND |= {"labelspacing": 0.3, "columnspacing": 0.6, "fontsize": 8}


def _placed(subject: Subject) -> pd.DataFrame:
    return subject.rows.dropna(subset=["lat", "lon"])


def _view(subjects: list[Subject], aspect: float) -> View:
    """The region's land and tested stations, in a frame ``aspect`` times as wide as high."""
    if subjects[0].region.level == "world":
        return View()
    first = subjects[0]
    if first.result.is_simulated and first.region.level == "country" and len(first.rows):
        return framed(view_over(province_exposure()["people"][first.rows.index]), aspect)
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
    rows = _placed(subject).sort_values(subject.measure.column)
    return {name: rows[subject.marks[rows.index] == name] for name in _MARKS}


def _draw_places(
    axes: Axes, view: View, subject: Subject, size: float, classes: Classes | None = None
) -> None:
    """Provinces as areas, or stations as marks."""
    groups = _groups(subject)
    colours = subject.marks.map(_AREAS)
    if classes:
        colours.update(coloured(groups["found"][subject.measure.column], classes, UNKNOWN))
    if subject.result.is_simulated:
        if len(colours):
            draw_areas(axes, view, colours)
        return
    for name, rows in groups.items():
        marker, relative, fill = _MARKS[name]
        fills: Any = colours[rows.index].tolist() if name == "found" else fill
        edge = {"found": INK, "untested": None}.get(name, MUTED)
        x, y = view.project(rows["lat"], rows["lon"])
        area, line = (size * relative) ** 2, min(size / 14, 0.6)
        marks = axes.scatter(x, y, area, facecolors=fills, marker=marker, lw=line, edgecolors=edge)
        # A crowd of untested stations stays in the background.
        marks.set(zorder=3, alpha=0.4 if name == "untested" and len(rows) > _CROWD else 1)


def _key(name: str, label: str, as_area: bool, fill: str = "") -> Line2D:
    marker, relative, usual = ("s", 1.1, _AREAS[name]) if as_area else _MARKS[name]
    look = {"ms": 7 * relative, "mfc": fill or usual, "mec": MUTED, "mew": 0.7}
    return Line2D([], [], ls="", marker=marker, label=label, **look)  # type: ignore[arg-type]


def _name_places(axes: Axes, view: View, subject: Subject) -> None:
    """Name the places of a small region, or else the costliest, where their names have room."""
    groups = _groups(subject)
    rows = pd.concat([groups["found"][::-1], groups["same"], groups["unsure"]])
    if len(rows) > _MOST_NAMES:
        rows = groups["found"][::-1].head(3 if len(rows) < 60 else 0)
    if not subject.result.is_simulated:
        name_places(axes, view, rows)
    elif len(rows):
        name_areas(axes, view, rows["name"], None, centred=True)


def _marker_size(subject: Subject) -> float:
    return float(np.clip(62 / np.sqrt(max(len(subject.tested), len(subject.rows) / 2, 1)), 2.8, 8))


def draw_map(subject: Subject, figure: Figure) -> None:
    """Only findings are coloured: other numbers may be chance, negligible or graded low."""
    share = 0.74
    view = _view([subject], share * figure.get_figwidth() / figure.get_figheight())
    axes = figure.add_axes((0.002, 0.005, share, 0.99), anchor="NW")
    draw_ground(axes, view, _outlines(subject, view))
    groups, as_area = _groups(subject), subject.result.is_simulated
    values = groups["found"][subject.measure.column]
    classes = round_classes(values) if len(values) > 1 else None
    _draw_places(axes, view, subject, _marker_size(subject), classes)
    _name_places(axes, view, subject)
    if classes:
        shades = zip(classes.labels, classes.colours, strict=True)
        figure.legend(
            handles=[_key("found", label, as_area, fill) for label, fill in shades][::-1],
            title=f"{wrapped(subject.measure.label, 30)}\n{wrapped(subject.unit, 26)}",
            loc="lower left",
            bbox_to_anchor=(share + 0.02, -0.01),
            ncols=1 + (len(classes.labels) > 3 and view.is_world),
            **_LEGEND,
        )
    keys = [
        _key(name, wrapped(f"{label} ({len(groups[name]):,})", 26), as_area, fill)
        for name, label in subject.mark_labels.items()
        for fill in [classes.colours[-1] if classes and name == "found" else ""]
        if len(groups[name])
    ]
    x, y = view.project(groups["untested"]["lat"], groups["untested"]["lon"])
    if outside := int(((x != x.clip(*axes.get_xlim())) | (y != y.clip(*axes.get_ylim()))).sum()):
        keys[-1].set_label(f"{keys[-1].get_label()},\n{outside:,} of them off the map")
    figure.legend(
        handles=keys,
        title=words.counted(len(_placed(subject)), subject.noun),
        title_fontproperties={"weight": "bold"},
        loc="upper left",
        bbox_to_anchor=(share + 0.02, 1.01),
        **_LEGEND,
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
        _draw_places(axes, view, subject, max(2.2, 0.65 * _marker_size(subject)))
        name = wrapped(subject.name, 112 // columns)
        axes.text(0, 1.025, name, transform=axes.transAxes, va="bottom", weight="bold")
    labels, as_area = subjects[0].mark_labels, all(s.result.is_simulated for s in subjects)
    if any(subject.mark_labels != labels for subject in subjects):
        labels = _MIXED_LABELS
    keys = [_key(name, label, as_area) for name, label in labels.items()]
    figure.legend(handles=keys, loc="lower left", ncols=4, borderaxespad=0, handletextpad=0.2)
