"""The charts of a report, other than its maps."""

import textwrap
from unicodedata import east_asian_width

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator

from dashboard.figures import style
from dashboard.reports.document import ACCENT
from dashboard.reports.subject import Subject
from dashboard.text import words
from data_pipelines.weather.variables import Variable

#: Up to so many stations have a row each in the weather chart. More get a histogram.
NAMED_STATIONS = 12
_PANELS_IN_A_ROW = 2


def short(text: str, length: int = 28) -> str:
    return text if len(text) <= length else f"{text[: length - 1]}…"


def wrapped(text: str, width: int) -> str:
    return textwrap.fill(text, width, max_lines=2, placeholder=" …")


def number_ticks(axis: Axis, most: int = 5) -> None:
    """Round ticks, written in full: a reader overlooks a "1e-3" in the corner."""
    axis.set_major_locator(MaxNLocator(most, steps=[1, 2, 5, 10]))
    axis.set_major_formatter(
        FuncFormatter(lambda value, _: f"{round(value, 12) + 0:,.10g}".replace("-", "−"))
    )


def rows_height(count: int) -> float:
    """The height in cm of a chart with a row for each of so many things."""
    return 2.3 + 0.46 * count


def _name_rows(axes: Axes, names: list[str]) -> None:
    axes.set(yticks=[], ylim=(len(names) - 0.4, -0.6))
    axes.grid(axis="x")
    beside = axes.get_yaxis_transform()
    for row, name in enumerate(names if _is_leftmost(axes) else []):
        axes.text(-0.012, row, short(name), transform=beside, ha="right", va="center")


def _is_leftmost(axes: Axes) -> bool:
    place = axes.get_subplotspec()
    return place is None or place.is_first_col()


def _panels(figure: Figure, count: int, names: list[str]) -> list[Axes]:
    """Axes with room for a legend above and for rows' names beside them.

    The margins are worked out here because matplotlib's own layout doubles a report's time.
    """
    columns = min(count, _PANELS_IN_A_ROW)
    rows = -(-count // columns)
    width, height = 72 * figure.get_size_inches()  # points
    left = 8 + max(map(_points_wide, map(short, names)), default=26)
    margins = {"left": left / width, "right": 1 - 12 / width, "top": 1 - 20 / height}
    gaps = {"wspace": 0.14, "hspace": 40 * rows / (height - 40 * rows)}
    grid = figure.add_gridspec(rows, columns, bottom=32 / height, **margins, **gaps)
    return [figure.add_subplot(grid[index]) for index in range(count)]


def _points_wide(name: str) -> float:
    """An upper estimate of a text's width in points, for any font."""
    return sum(8.5 if east_asian_width(c) in "WF" else 5.6 if c.isupper() else 4.4 for c in name)


def _legend_above(figure: Figure, axes: Axes) -> None:
    figure.legend(*axes.get_legend_handles_labels(), loc="upper right", ncols=3, borderaxespad=0)


def weather_height(subject: Subject) -> float:
    stations = len(subject.tested)
    rows = -(-len(subject.result.inputs) // _PANELS_IN_A_ROW)
    return min(rows * (rows_height(stations) if stations <= NAMED_STATIONS else 5.2), 20)


def draw_weather(subject: Subject, figure: Figure) -> None:
    """A panel for each input: both periods' means at each station, or the spread of the changes."""
    inputs, rows = subject.result.inputs, subject.tested
    names = rows["name"].tolist() if len(rows) <= NAMED_STATIONS else []
    panels = _panels(figure, len(inputs), names)
    for axes, name in zip(panels, inputs, strict=True):
        variable = subject.result.variables[name]
        before, after = rows[f"{name}_before"], rows[f"{name}_after"]
        if names:
            places = np.arange(len(rows))
            axes.hlines(places, before, after, color=style.GREY, lw=1)
            for period, label in words.period_names(subject.result.spec).items():
                colour = style.PERIOD_COLOURS[period]
                axes.plot(rows[f"{name}_{period}"], places, "o", color=colour, label=label, ms=5.5)
            _name_rows(axes, names)
            axes.margins(x=0.15)
            axes.set_xlabel(variable.label + in_unit(variable, subject))
        else:
            _histogram(axes, after - before, subject)
            axes.set_xlabel(f"Change in {variable.in_sentence}{in_unit(variable, subject)}")
        number_ticks(axes.xaxis)
    _legend_above(figure, panels[0])


def in_unit(variable: Variable, subject: Subject) -> str:
    """The unit in brackets, to follow a label."""
    if months := subject.result.about.get("season_months"):
        return f" ({variable.unit} in the {months}-month season)"
    unit = variable.unit + (" a year" if variable.kind == "total" else "")
    return f" ({unit})" if unit else ""


def _histogram(axes: Axes, changes: pd.Series, subject: Subject) -> None:
    low, high = min(changes.min(), 0), max(changes.max(), 0)
    edges = MaxNLocator(22, steps=[1, 2, 5, 10]).tick_values(
        *((low, high) if low < high else (-1, 1))
    )
    # A what-if shifts every station alike, and rounding must not split them between two bars.
    changes = changes.round(9).clip(edges[0], edges[-1])
    changed, bottom = changes.index.isin(subject.changed.index), np.zeros(len(edges) - 1)
    firm = f"A firm change in {short(subject.thing, 50)}"
    for label, where, colour in ((firm, changed, ACCENT), ("Others", ~changed, "#bcc1c7")):
        top = bottom + np.histogram(changes[where], edges)[0]
        axes.stairs(top, edges, baseline=bottom, fill=True, color=colour, label=label, lw=0)
        bottom = top
    axes.vlines(edges, 0, 1, transform=axes.get_xaxis_transform(), color="white", lw=0.8)
    axes.axvline(0, color=style.GREY, lw=0.8, ls=":")
    axes.yaxis.set_major_locator(MaxNLocator(4, integer=True, steps=[1, 2, 5, 10]))
    if _is_leftmost(axes):
        axes.set_ylabel(f"{subject.noun.capitalize()}s")
