"""What the picture of an outcome holds, for Plotly on the page and matplotlib in a file."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from dashboard.figures.style import AFTER, BEFORE, GREY, SERIES
from dashboard.testbench.findings import MOST_DOTS, Findings
from data_pipelines.testbench.user_tables.outcome import Outcome

MOST_HISTOGRAMS, MOST_BARS = 2, 8


@dataclass(frozen=True, eq=False)
class Mark:
    """``steps`` has the edges of bins as x. ``bars`` has lengths as x and names as y."""

    kind: Literal["steps", "dots", "star", "bars"]
    label: str
    x: np.ndarray
    y: np.ndarray
    colour: str


@dataclass(frozen=True)
class Plot:
    title: str
    x_title: str
    y_title: str
    marks: list[Mark]


def plots(outcome: Outcome, found: Findings) -> list[Plot]:
    """One to four plots, the most telling first."""
    drawn = []
    if outcome.request.question != "independence":
        drawn += [_histogram(outcome, position) for position in found.order[:MOST_HISTOGRAMS]]
    if len(found.order) > 1:
        drawn.append(_scatter(outcome, found))
    if found.importance is not None and len(found.importance) > 2:
        top = np.argsort(-found.importance)[:MOST_BARS]
        bars = Mark("bars", "", 100 * found.importance[top], np.array(outcome.columns)[top], BEFORE)
        drawn.append(Plot("Which columns the test relied on", "Share (%)", "", [bars]))
    return drawn


def _sides(outcome: Outcome) -> list[tuple[str, str]]:
    first, *rest = outcome.samples.names
    second = ("The model", GREY) if outcome.request.question == "fit" else (rest[0], AFTER)
    return [(first, BEFORE), second]


def _histogram(outcome: Outcome, position: int) -> Plot:
    name = outcome.columns[position]
    columns = [frame[name].to_numpy() for frame in (outcome.samples.x, outcome.other)]
    ends = np.array([np.quantile(c, [0.002, 0.998], method="nearest") for c in columns])
    low, high = ends.min(), ends.max()
    count = int(np.clip(min(map(len, columns)) ** 0.5, 8, 30))
    if low == high or all((column % 1 == 0).all() for column in columns):
        # Equal numbers of whole values in each bin, or a comb would appear that is not there.
        step = np.ceil((high - low + 1) / count)
        edges = low - 0.5 + step * np.arange(np.ceil((high - low + 1) / step) + 1)
    else:
        edges = np.linspace(low, high, count + 1)
    marks = [
        Mark("steps", label, edges, 100 * np.histogram(values, edges)[0] / len(values), colour)
        for values, (label, colour) in zip(columns, _sides(outcome), strict=True)
    ]
    return Plot("How often each value occurs", name, "Share of rows (%)", marks)


def _scatter(outcome: Outcome, found: Findings) -> Plot:
    pair, question, own = found.order[:2], outcome.request.question, found.rows[0]

    def dots(label: str, rows: np.ndarray, colour: str) -> Mark:
        return Mark("dots", label, rows[:, pair[0]], rows[:, pair[1]], colour)

    marks, first = [], "Rows"
    if question != "independence":
        (first, _), (second, colour) = _sides(outcome)
        marks.append(dots(second, found.rows[1][: 400 if question == "fit" else None], colour))
    if found.marked is not None:
        marks.append(dots(first, own[~found.marked], BEFORE))
        marks.append(dots("Pairs more common than by chance", own[found.marked], SERIES[5]))
    else:
        marks.insert(len(marks) if question == "fit" else 0, dots(first, own, BEFORE))
    if found.location is not None:
        x, y = found.location[pair, None]
        marks.append(Mark("star", "Where the test saw it best", x, y, SERIES[2]))
    title = "Each dot is a row"
    if len(own) < len(outcome.samples.x) or (
        question == "two-sample" and len(found.rows[1]) < len(outcome.other)
    ):
        title += f", of up to {MOST_DOTS:,} picked at random"
    return Plot(title, outcome.columns[pair[0]], outcome.columns[pair[1]], marks)
