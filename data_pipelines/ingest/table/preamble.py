"""What the lines above a table say: its station, its year, its variable and its units."""

import re
from collections.abc import Iterable
from itertools import pairwise

import pandas as pd

from data_pipelines.files.numbers import DEGREES, degrees
from data_pipelines.ingest.table.headers import WEATHER, Column, guess
from data_pipelines.ingest.table.providers import Provider
from data_pipelines.ingest.units import find_unit

Lines = list[list[str]]
POSITION = ("lat", "lon", "elevation")
DETAILS = ("station", "name", "country", *POSITION)

_IS = r"(?:\s*\([^()]*\))?\.?[\s:=]*"
# A label is a whole cell, or ends with a colon. Its value ends with the cell or at a wide gap.
_LABELLED = r"(?:^|[\t,;]|  )[# ]*(?:{})\.? *[:=\t][\s:]*(?P<{}>[^\t\n:;]+?) *(?:[\t;,]|  |$)"
_IDS = (
    r"(?:station|stn|site|wmo)[ _]?(?:id|no|number|code)|climate identifier|codigo estacao"
    r"|codigo \(wmo\)|identification climat\w*"
)
_NAMES = r"(?:station|site)(?:[ _]name)?|name|location|nome?|nom de la station|estaci?[aoó][on]"
_PATTERNS = (
    _LABELLED.format(_IDS, "station"),
    _LABELLED.format(_NAMES, "name"),
    _LABELLED.format("country", "country"),
    rf"\blat(?:itude?)?{_IS}(?P<lat>{DEGREES})",
    rf"\blong?(?:itude?)?{_IS}(?P<lon>{DEGREES})",
    rf"\b(?:elev|[eé]l[eé]vation|alt|altitude)(?P<elevation>{_IS}-?\d[\d.,]*(?: ?f(?:ee)?t)?)",
)
#: The start of a line that names the station of the rows below it.
STATION_LINE = rf"(?i)(?:{_IDS}|{_NAMES})\.? *(?:[:=].*)?"


def _text(lines: Lines) -> str:
    return "\n".join("\t".join(filter(None, map(str.strip, cells)))[:2000] for cells in lines)


def _number(name: str, text: str) -> float:
    if name != "elevation":
        return degrees(text, name)
    found = re.findall(r"-?\d+(?:,\d{3}\b)*(?:[.,]\d+)?", text)
    digits = re.sub(r",(?=\d{3}\b)", "", found[-1] if found else "nan").replace(",", ".")
    return float(digits) * (0.3048 if re.search(r"(?i)\bf(ee)?t\b|\dft", text) else 1)


def stations_above(lines: Lines, provider: Provider) -> pd.DataFrame:
    """The station that labels describe, or those of a small table, with columns of ``DETAILS``."""
    found = _listed(lines)
    if not found:
        text = _text(lines)
        about: dict[str, str] = {}
        for pattern in (*_PATTERNS, *provider.preamble):
            for match in re.finditer(pattern, text, re.IGNORECASE | re.MULTILINE):
                about |= {name: value.strip() for name, value in match.groupdict().items()}
        # "Location" can introduce a position, and "Station" can head a column of a second header.
        name = about.get("name", "")
        if guess(name).name or re.match(r"(?i)lat(itude)?\b|regional$|\d+E |[-+]?\d+\.\d", name):
            del about["name"]
        found = [about] if about else []
    stations = pd.DataFrame(found)
    for name in set(POSITION) & set(stations):
        stations[name] = [_number(name, str(text)) for text in stations[name]]
    return stations


def _listed(lines: Lines) -> list[dict[str, str]]:
    """The rows of a table of positions, whose cells may be parted by spaces alone."""
    names: list[str | None] = []
    found = []
    for line in lines:
        cells = [cell.strip() for cell in line if cell.strip()]
        if len(cells) == 1:
            cells = cells[0].lstrip("# ").split(maxsplit=len(names) - 1)
        if not names:
            meanings = [guess(cell).name for cell in cells[:20]]
            if {"lat", "lon"} <= set(meanings) and not re.search(r"\d", "".join(cells)):
                names = meanings
            continue
        row = {
            str(n): cell.rstrip(":") for n, cell in zip(names, cells, strict=False) if n in DETAILS
        }
        if not all(re.fullmatch(DEGREES, row.get(name, "")) for name in ("lat", "lon")):
            break
        found.append(row)
    return found


def stated_year(lines: Lines, title: str) -> str | None:
    """The year of a table whose rows have none."""
    form = r"(?im)(?:^|\b(?:year|ann[eé]e|a[nñ]o|jahr)[\s:=]+)([12]\d{3})(?=\t|$|  )"
    years = set(re.findall(form, _text(lines))) or set(re.findall(form, title))
    return years.pop() if len(years) == 1 else None


def seconds_from_utc(lines: Lines) -> int | None:
    """The offset of the table's clock, where it is stated under ``utc_offset_seconds``."""
    for labels, values in pairwise(lines):
        stated = dict(zip(labels, values, strict=False)).get("utc_offset_seconds", "")
        if re.fullmatch(r"-?[0-9]{1,5}", stated):
            return int(stated)
    return None


def named_variable(titles: Iterable[str]) -> Column | None:
    """The variable of the first title that names one and says nothing else, bar place and years."""
    for title in titles:
        title = title.strip()[:200]
        start = re.split(r"(?i)\s(?:at|for|[-–])\s|[,:]|[\s_]\d{4}", title)[0]
        for column in (guess(title), guess(start)):
            if column.name in WEATHER and len(column.header) > 1:
                return column
    return None


def stated_unit(lines: Lines, name: str, *, is_only_variable: bool) -> str | None:
    """The unit that a title or a note gives for a variable, as in "Rainfall is in inches"."""
    found = set()
    for line in _text(lines).splitlines():
        meanings = {guess(word).name for word in re.findall(r"(?i)([a-z]{3,}?)s?\b", line)}
        is_about_it = name.split("_m")[0] in meanings or re.search(r"(?i)\bunits?\b", line)
        if is_about_it or (is_only_variable and "elevation" not in meanings):
            words = r"(?:tenths of |0\.1 ?|deg\w* |° ?)?[\w/°]+"
            texts = re.findall(r"(?<=\()[^()]+(?=\))", line)
            texts += re.findall(rf"(?i)(?:\bin |\bunits?\s*[:=\t]\s*)({words})", line)
            found |= {find_unit(name, text) for text in texts + re.findall(r"° ?[CF]\b", line)}
    found -= {None, "m", "fraction"}
    return found.pop() if len(found) == 1 else None
