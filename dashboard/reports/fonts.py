"""The fonts of reports, and what to install when none can draw a text.

Latin, Greek, Cyrillic, Arabic and Hebrew come from pip, so they look the same on every machine.
For other scripts, Typst and matplotlib fall back on the machine's own fonts.
"""

import unicodedata
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import matplotlib
import typst
from font_source_sans_pro import font_directory
from matplotlib.ft2font import FT2Font

from dashboard.reports.document import printable
from data_pipelines.wording import counted, listed

_SOURCE_SANS = Path(font_directory)
_DEJAVU = Path(matplotlib.get_data_path(), "fonts", "ttf")
BOLD = _SOURCE_SANS / "SourceSansPro-Bold.ttf"
OWN = {
    "Source Sans Pro": _SOURCE_SANS / "SourceSansPro-Regular.ttf",
    "DejaVu Sans": _DEJAVU / "DejaVuSans.ttf",
}
#: By the first word of a letter's Unicode name. Any other script's font is named after that word.
_NOTO = {"HANGUL": "Noto Sans CJK (Korean)", "ETHIOPIC": "Noto Sans Ethiopic (Amharic)"}
_NOTO |= dict.fromkeys(["CJK", "HIRAGANA", "KATAKANA"], "Noto Sans CJK (Chinese, Japanese)")


@cache
def book() -> typst.Fonts:
    """hdiv's fonts and the machine's."""
    return typst.Fonts(include_embedded_fonts=False, font_paths=[_SOURCE_SANS, _DEJAVU])


@cache
def _characters(path: Path) -> frozenset[int]:
    try:
        return frozenset(FT2Font(str(path)).get_charmap())
    except (OSError, RuntimeError):  # damaged, or made of bitmaps
        return frozenset()


def system_fonts() -> list[Path]:
    """The files of the upright fonts, those without serifs first."""
    return [
        Path(font.path)
        for font in sorted(
            book().fonts(), key=lambda font: ("Sans" not in font.family, font.family)
        )
        if font.path and font.index == 0 and (font.style, font.weight) == ("normal", 400)
        # "Last Resort" claims every character, and draws a box for each.
        if "lastresort" not in font.family.lower().replace(" ", "")
    ]


def coverage(text: str) -> tuple[list[Path], frozenset[str]]:
    """The machine's fonts that a text needs besides ``OWN``, and the characters that none has."""
    wanted = {ord(c) for c in set(printable(text)) if unicodedata.category(c) not in ("Cc", "Cf")}
    wanted.difference_update(*map(_characters, OWN.values()))
    needed = []
    for path in system_fonts() if wanted else ():
        if wanted and (drawn := wanted & _characters(path)):
            needed.append(path)
            wanted -= drawn
    return needed, frozenset(map(chr, wanted))


def _font_for(character: str) -> str:
    script = unicodedata.name(character, "").replace("-", " ").partition(" ")[0]
    if unicodedata.category(character)[0] not in "LM" and script not in _NOTO:
        return ""
    return _NOTO.get(script, f"Noto Sans {script.title()}")


def missing_notice(missing: Iterable[str], *, quote: bool = True) -> str:
    """What to tell the reader of a file that lacks characters, or "" if it lacks none."""
    characters = sorted(missing)
    if not characters:
        return ""
    which = counted(len(characters), "character")
    if quote:
        which += f" ({' '.join(characters[:12])}{' …' if len(characters) > 12 else ''})"
    fonts = sorted(set(map(_font_for, characters)) - {""}) or ["Noto Sans Symbols or Noto Emoji"]
    return (
        f"No font on this computer can draw {which}, so the PDF and the figures show boxes "
        f"instead. Install {listed(fonts[:6])}, free from Google Fonts, and start hdiv again. "
        "The text of the Word and Excel reports is complete."
    )
