"""What a report is made of, whatever its format. All text is plain, and never markup."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import date
from importlib.metadata import version
from itertools import chain
from typing import Literal

import pandas as pd
from matplotlib.figure import Figure

from dashboard.text import phrases

#: The width of the text on the page, in centimetres.
TEXT_WIDTH = 17.0
#: Between the cells of a row.
GUTTER = 0.6
ACCENT, INK, MUTED, RULE, TINT = "#0b6b8a", "#1d2329", "#5b646e", "#c9ced4", "#eef4f6"
#: Stands for a number that does not exist. It is never written as zero.
NO_NUMBER = "–"


@dataclass(frozen=True)
class Heading:
    text: str
    level: int = 1
    new_page: bool = False


@dataclass(frozen=True)
class Paragraph:
    text: str
    style: Literal["body", "lead", "note", "credit", "callout", "code"] = "body"
    label: str = ""  # set in bold before the text


@dataclass(frozen=True)
class Bullets:
    items: list[str]


@dataclass(frozen=True)
class KeyFigure:
    label: str
    value: str
    unit: str
    detail: str


@dataclass(frozen=True)
class KeyFigures:
    figures: list[KeyFigure]


@dataclass(frozen=True)
class Column:
    """Pages print ``texts``. A workbook holds the ``numbers`` behind them, by header."""

    title: str
    texts: list[str]
    numbers: dict[str, list[float]] = field(default_factory=dict)
    width: float = 1.0  # relative to the table's other columns

    @classmethod
    def of_text(cls, title: str, texts: Iterable[object], width: float = 2.0) -> "Column":
        return cls(title, [str(text) for text in texts], width=width)

    @classmethod
    def of_numbers(
        cls, title: str, values: Iterable[float], form: Callable[[float], str] = phrases.number
    ) -> "Column":
        numbers = [float(value) for value in values]
        texts = [NO_NUMBER if pd.isna(value) else form(value) for value in numbers]
        # A unit in the header needs room.
        return cls(title, texts, {title: numbers}, width=1.35 if "(" in title else 1.0)

    @classmethod
    def of_counts(cls, title: str, values: Iterable[float]) -> "Column":
        return cls.of_numbers(title, values, "{:,.0f}".format)

    @classmethod
    def of_ranges(cls, title: str, lows: Iterable[float], highs: Iterable[float]) -> "Column":
        low, high = cls.of_numbers(f"{title}, low", lows), cls.of_numbers(f"{title}, high", highs)
        texts = [
            NO_NUMBER if NO_NUMBER in ends else " to ".join(ends)
            for ends in zip(low.texts, high.texts, strict=True)
        ]
        return cls(title, texts, low.numbers | high.numbers, width=1.5)


@dataclass(frozen=True)
class Table:
    name: str  # of its sheet in a workbook
    title: str
    columns: list[Column]
    note: str = ""
    limit: int | None = None  # rows on a page; a workbook has them all

    @property
    def printed_rows(self) -> list[tuple[str, ...]]:
        return list(zip(*(column.texts[: self.limit] for column in self.columns), strict=True))

    @property
    def printed_note(self) -> str:
        shown, count = len(self.printed_rows), len(self.columns[0].texts)
        cut = f"The first {shown} of {count:,}; the Excel report has them all. "
        return (cut if shown < count else "") + self.note


@dataclass(frozen=True)
class Chart:
    name: str  # of its file, and unique in a report
    title: str
    note: str
    height: float  # cm
    draw: Callable[[Figure], None]
    width: float = TEXT_WIDTH


@dataclass(frozen=True)
class Entry:
    """A finding in a ranked list. Without a ``figure`` its text is bold, and without a ``grade``
    all of it is small and grey.
    """

    title: str
    text: str
    detail: str = ""
    figure: str = ""
    bar: float = 0.0  # its size, as a share of the list's largest; a gain is negative
    grade: str = ""
    confidence: str = ""


@dataclass(frozen=True)
class Entries:
    entries: list[Entry]
    widths: tuple[float, float, float] = (30, 62, 23)  # of the title, the text and the grade


@dataclass(frozen=True)
class Row:
    """Blocks side by side, in cells of equal width."""

    cells: list[list["Block"]]
    tinted: bool = False


Block = Heading | Paragraph | Bullets | KeyFigures | Table | Chart | Entries | Row


def flattened(blocks: Iterable[Block]) -> list[Block]:
    """The blocks in reading order, with each row's in its place."""
    return [
        inner
        for block in blocks
        for inner in (flattened(chain(*block.cells)) if isinstance(block, Row) else [block])
    ]


@dataclass(frozen=True)
class Report:
    """``front`` is the first page, which stands alone. ``data`` is for a workbook's last sheets."""

    kicker: str
    title: str
    subtitle: str
    footer: str
    credit: str  # the providers, for a figure that is shown without the appendix
    front: list[Block]
    body: list[Block]
    data: dict[str, pd.DataFrame] = field(default_factory=dict)
    is_brief: bool = False  # its body is one page too, and both are set closer

    @property
    def blocks(self) -> list[Block]:
        return flattened([*self.front, *self.body])

    @property
    def lead(self) -> str:
        """The finding, in a few sentences."""
        return next(block.text for block in self.blocks if isinstance(block, Paragraph))

    @property
    def charts(self) -> list[Chart]:
        return [block for block in self.blocks if isinstance(block, Chart)]


@dataclass(frozen=True)
class Rendered:
    """A file, and the characters that no font on this machine could draw in it."""

    content: bytes
    missing: frozenset[str] = frozenset()


def made_with() -> str:
    """The footer that names the program."""
    today = date.today()
    return f"Made with hdiv {version('hdiv-atlas')} on {today.day} {today:%B %Y}"


def printable(text: str) -> str:
    """Text with a space for each control character, which XML forbids and no font draws."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]", " ", text)
