"""Numbers as people write them: either decimal mark, thousands, and many words for missing."""

import re

import numpy as np
import pandas as pd

from data_pipelines.errors import Question, Remedy, UserError
from data_pipelines.files.sheets import Sheet

MISSING_WORDS = {"", "na", "n/a", "#n/a", "n.a.", "nan", "null", "none", "missing", "m", "nd"}
MISSING_WORDS |= {"n/d", "s/d", "-", "--", "---", "—", ".", "..", "...", "?", "*", "***", "x"}
#: The negative numbers that people commonly write for a missing value.
NEGATIVE_CODES = [-99, -99.9, -99.99, -999, -999.9, -9999, -9999.9, -99999]
TRACE_WORDS = {"t", "tr", "trace"}

_EXPONENT = r"(?:e[+-]?\d+)?"
_PATTERNS = {
    "point": rf"[+-]?(?:(?:\d+|[1-9]\d{{0,2}}(?:,\d{{3}})+)(?:\.\d*)?|\.\d+){_EXPONENT}",
    "comma": rf"[+-]?(?:(?:\d+|[1-9]\d{{0,2}}(?:\.\d{{3}})+)(?:,\d*)?|,\d+){_EXPONENT}",
}

_PART = r"[0-9]{1,3}(?:[.,][0-9]+)?"
#: A latitude or longitude, in decimal degrees or with minutes and seconds, with a sign or a letter.
DEGREES = (
    rf"(?:[NSEW] ?)?[-+−–]? ?{_PART}(?:(?: ?[°º˚:'′’] ?| )(?![0-9]+ ?m\b){_PART}){{0,2}}"
    r"(?: ?[°º˚'′’\"″”]{1,2})?(?: ?[NSEW]\b)?"
)


def _tidy(texts: pd.Series) -> pd.Series:
    tidy = (
        texts.str.normalize("NFKC")
        .str.lower()
        .str.replace("[−–]", "-", regex=True)
        .str.removeprefix("'")
    )
    return tidy.str.replace(r"(\d)[ '’](\d{3})", r"\1\2", regex=True)


def _as_floats(texts: pd.Series, mark: str) -> np.ndarray:
    """The numbers with this decimal mark, NaN for texts that are not such numbers."""
    plain = texts.where(texts.str.fullmatch(_PATTERNS[mark]))
    plain = plain.str.replace("," if mark == "point" else ".", "").str.replace(",", ".")
    return plain.to_numpy(object, na_value=np.nan).astype(float)


class _Candidates:
    """One column read with each decimal mark, and the marks for which it holds evidence."""

    def __init__(self, sheet: Sheet, column: int, largest: float) -> None:
        texts, self.codes = sheet.distinct(column)
        self.texts = _tidy(texts)
        self.point, self.comma = _as_floats(self.texts, "point"), _as_floats(self.texts, "comma")
        self.two_ways = (self.point < self.comma) | (self.point > self.comma)
        # 6.398 is a wind speed only with a decimal point, so its size is evidence too.
        self.evidence = {
            mark
            for mark, own, other in [
                ("point", self.point, self.comma),
                ("comma", self.comma, self.point),
            ]
            if (np.isfinite(own) & np.isnan(other)).any()
            or ((np.abs(own) < np.abs(other)) & (np.abs(other) > largest)).any()
        }


def read_numbers(
    sheet: Sheet,
    largest: dict[int, float],
    decimal: str | None,
    traces: int | None = None,
    *,
    may_be_empty: bool = True,
) -> dict[int, np.ndarray]:
    """The columns of ``largest`` as numbers; its values bound what each could plausibly hold.

    In the column ``traces``, a trace of rain counts as zero.
    """
    columns = {column: _Candidates(sheet, column, size) for column, size in largest.items()}
    in_file = set().union(*(found.evidence for found in columns.values()))
    numbers = {}
    for column, found in columns.items():
        marks = {decimal} if decimal else found.evidence or in_file
        has_comma = found.texts[found.two_ways].str.contains(",").any()
        if len(marks) != 1 and sheet.delimiter in (",", None) and not has_comma:
            marks = {"point"}
        if len(marks) != 1 and found.two_ways.any():
            cause = "could have decimals or thousands."
            raise Question(
                sheet.fault(column, found.two_ways[found.codes], cause), Remedy("decimal")
            )
        values, other = (found.comma, found.point)[:: 1 if marks == {"comma"} else -1]
        if not decimal:
            values = np.where(np.isnan(values), other, values)
        if column == traces:
            values = np.where(found.texts.isin(TRACE_WORDS), 0.0, values)
        unread = np.isnan(values) & ~found.texts.isin(MISSING_WORDS).to_numpy()
        if unread.any():
            kind = f"a number with a decimal {decimal}" if decimal else "a number"
            cause = f"is not {kind}. Correct it{', or leave the cell empty' * may_be_empty}."
            raise UserError(sheet.fault(column, unread[found.codes], cause))
        numbers[column] = values[found.codes]
    return numbers


def degrees(text: str, name: str) -> float:
    """The ``lat`` or ``lon`` that a text spells as in ``DEGREES``, or NaN."""
    text = text.strip().removeprefix("'").upper()
    letters = re.findall("[NSEW]", text)
    parts = [float(part.replace(",", ".")) for part in re.findall(_PART, text)]
    is_of_axis = set(letters) <= set("NS" if name == "lat" else "EW")
    if not re.fullmatch(DEGREES, text) or not is_of_axis or max(parts[1:], default=0) > 60:
        return np.nan
    size = round(sum(part / 60**place for place, part in enumerate(parts)), 9)
    return -size if re.search("[-−–SW]", text) else size


def read_degrees(sheet: Sheet, column: int, name: str) -> np.ndarray | None:
    """A column of ``lat`` or ``lon`` with minutes or letters. None if it has plain numbers."""
    texts, codes = sheet.distinct(column)
    missing = texts.str.lower().isin(MISSING_WORDS).to_numpy()
    if not texts[~missing].str.contains(r"(?i)[°º˚:′]|\d['’ ]\d\d?\b|^[NSEW]|[NSEWO]$").any():
        return None
    values = np.array([degrees(text, name) for text in texts])
    if (unread := np.isnan(values) & ~missing).any():
        kind = "latitude, such as 33°54' S" if name == "lat" else "longitude, such as 70°36' W"
        raise UserError(sheet.fault(column, unread[codes], f"is not a {kind}."))
    return values[codes]
