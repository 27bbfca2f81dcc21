"""The plots of an outcome as one picture in a file."""

from pathlib import Path
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from dashboard.reports.document import Chart
from dashboard.reports.drawing import picture
from dashboard.testbench.plots import Mark, Plot
from dashboard.testbench.verdict import Verdict
from data_pipelines.files.storage import replacing

_ROW_HEIGHT = 7.0  # cm


def save_picture(drawn: list[Plot], said: Verdict, warnings: list[str], path: Path) -> None:
    """Save the plots as one image, with the verdict as its title and the details as its caption."""
    rows, columns = (len(drawn) + 1) // 2, min(len(drawn), 2)

    def draw(figure: Figure) -> None:
        figure.subplots_adjust(0.08, 0.16 / rows, 1, 1 - 0.16 / rows, 0.25, 0.55)
        for position, plot in enumerate(drawn, 1):
            axes = figure.add_subplot(rows, columns, position)
            handles = [_add(axes, mark) for mark in plot.marks]
            axes.set(xlabel=_short(plot.x_title), ylabel=_short(plot.y_title))
            if labels := [_short(mark.label) for mark in plot.marks if mark.label]:
                box = axes.get_position()
                place: dict[str, Any] = {"loc": "lower left", "bbox_to_anchor": (box.x0, box.y1)}
                figure.legend(handles, labels, ncols=2, fontsize=7, borderaxespad=0, **place)
            else:
                axes.text(0, 1.03, plot.title, transform=axes.transAxes)

    note = " ".join(filter(None, [said.evidence, said.where, *warnings]))
    chart = Chart("test", said.headline, note, _ROW_HEIGHT * rows, draw)
    kind: Any = path.suffix[1:].lower()  # a PDF is drawn as an SVG is
    content = picture(chart, kind, credit=said.basis).content
    with replacing(path) as temporary:
        temporary.write_bytes(content)


def _short(text: str) -> str:
    return text if len(text) <= 40 else f"{text[:39]}…"


def _add(axes: Axes, mark: Mark) -> Artist:
    if mark.kind == "steps":
        axes.stairs(mark.y, mark.x, color=mark.colour, linewidth=1.2)
        return axes.stairs(mark.y, mark.x, color=mark.colour, fill=True, alpha=0.35)
    if mark.kind == "dots":
        size = 14 if len(mark.x) < 200 else 6
        return axes.scatter(mark.x, mark.y, size, mark.colour, alpha=0.7, linewidths=0)
    if mark.kind == "star":
        return axes.scatter(mark.x, mark.y, 130, mark.colour, marker="*", edgecolors="white")
    for row, name in enumerate(mark.y):
        axes.text(0, row - 0.1, f" {_short(name)}", va="bottom", size=7.5)
    axes.set(yticks=[], ylim=(len(mark.y) - 0.5, -0.7))
    return axes.barh([row + 0.1 for row in range(len(mark.y))], mark.x, 0.35, color=mark.colour)[0]
