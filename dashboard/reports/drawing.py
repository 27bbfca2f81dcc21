"""A chart as PNG or SVG."""

import io
import textwrap
import threading
import warnings
from functools import cache
from pathlib import Path
from typing import Any, Literal

import matplotlib.style
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, fontManager

from dashboard.reports import fonts
from dashboard.reports.document import INK, MUTED, RULE, Chart, Rendered, printable

CM_PER_INCH = 2.54
DOTS_PER_INCH = 200

# The user is told once, and with the font to install.
warnings.filterwarnings("ignore", r"Glyph \d+ .* missing from font")

#: matplotlib's settings belong to the whole process, and Streamlit has a thread for each visitor.
_ONE_AT_A_TIME = threading.Lock()
_STYLE: dict[str, Any] = {
    "text.parse_math": False,  # a user's $ is a dollar
    "text.color": INK,
    "font.size": 8.5,
    "axes.titley": 1.0,  # saves measuring the axes for titles that they do not have
    "axes.labelcolor": MUTED,
    "axes.edgecolor": RULE,
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "grid.color": "#e6e9ec",
    "grid.linewidth": 0.6,
    "xtick.color": RULE,
    "ytick.color": RULE,
    "xtick.labelcolor": MUTED,
    "ytick.labelcolor": MUTED,
    "legend.frameon": False,
    "svg.hashsalt": "hdiv",  # the same figure gives the same file
}


@cache
def _register(path: Path) -> str:
    """Make a font file known to matplotlib, and give its name there."""
    fontManager.addfont(path)
    return FontProperties(fname=path).get_name()


def picture(chart: Chart, kind: Literal["png", "svg"], *, credit: str | None = None) -> Rendered:
    """Draw a chart. With a ``credit`` it stands alone: its title and note are in the picture."""
    with _ONE_AT_A_TIME:
        _register(fonts.BOLD)
        own = list(map(_register, fonts.OWN.values()))
        with matplotlib.style.context(["default", _STYLE, {"font.family": own}]):
            figure = Figure(figsize=(chart.width / CM_PER_INCH, chart.height / CM_PER_INCH))
            chart.draw(figure)
            if credit is not None:
                title, note = textwrap.fill(chart.title, 90), f"{chart.note} {credit}".strip()
                figure.text(0, 1.03, title, va="bottom", size=11, weight="bold")
                figure.text(0, -0.03, textwrap.fill(note, 140), va="top", size=7.5, color=MUTED)
            missing = _offer_fonts(figure, own)
            file = io.BytesIO()
            figure.savefig(
                file,
                format=kind,
                dpi=DOTS_PER_INCH,
                bbox_inches=None if credit is None else "tight",
                metadata={"Date": None} if kind == "svg" else None,
            )
    return Rendered(file.getvalue(), missing)


def _offer_fonts(figure: Figure, own: list[str]) -> frozenset[str]:
    """Name the fonts that matplotlib may fall back on, and return the characters that none has."""
    # Users' text is only ever in these. Searching the whole figure would build every tick.
    texts = [*figure.texts, *(text for legend in figure.legends for text in legend.get_texts())]
    for axes in figure.axes:
        texts += [*axes.texts, axes.xaxis.label, axes.yaxis.label]
    others, missing = fonts.coverage("".join(text.get_text() for text in texts))
    for text in texts:
        text.set(text=printable(text.get_text()), fontfamily=[*own, *map(_register, others)])
    return missing
