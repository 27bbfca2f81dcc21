"""One pass over a file, which keeps the values for single crops in present-day countries."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from data_pipelines.errors import Question, UserError
from data_pipelines.faostat.codes import Dropped, System, Unreadable, country_of, crop_of, fold
from data_pipelines.faostat.elements import Measure, measure_of
from data_pipelines.faostat.files import find_table, parts
from data_pipelines.faostat.layout import Layout, layout_of
from data_pipelines.files.numbers import read_numbers
from data_pipelines.files.sheets import Sheet

_FLAGS_UNTIL_2022 = {"", "*", "F", "FC", "IM"}
_FLAGS_SINCE_2022 = {"E", "I", "T", "X"}
_OFFICIAL = ("official", "chiffreofficiel", "donneesofficiel", "cifraoficial", "datosoficial")


@dataclass
class Observations:
    """``values`` has country, crop_code, year, measure, value, official and line."""

    values: pd.DataFrame
    dropped: Counter[str]
    has_flags: bool


def _of_labels(columns: list[tuple[System, int]], read: Callable) -> tuple[list[int], Callable]:
    systems, positions = zip(*columns, strict=True)
    return list(positions), cache(lambda *cells: read(tuple(zip(systems, cells, strict=True))))


def _year(text: str) -> int:
    if not (match := re.fullmatch(r"((?:19|20)\d\d)(?:[.,]0*)?", text.strip())):
        raise Unreadable(f"'{text}' is not a year")
    return int(match[1])


def _official_flags(seen: set[str], meanings: dict[str, str]) -> set[str]:
    """Until 2022 a blank meant official and A an aggregate. Since then A means official."""
    if meanings:
        official = {flag for flag, text in meanings.items() if fold(text).startswith(_OFFICIAL)}
        if official:
            return {"" if flag == "<blank>" else flag.upper() for flag in official}
    return {""} if seen & _FLAGS_UNTIL_2022 and not seen & _FLAGS_SINCE_2022 else {"A"}


class _Collector:
    """Holds what is kept in small types: FAO's whole table has millions of rows."""

    def __init__(self, layout: Layout, meanings: dict[str, str]) -> None:
        self.layout, self.meanings = layout, dict(meanings)
        self.dropped: Counter[str] = Counter()
        self.countries: dict[str, int] = {}
        self.flags: dict[str, int] = {}
        self.kept: list[pd.DataFrame] = []
        self.crop = _of_labels(layout.item, crop_of)
        self.country = _of_labels(layout.area, country_of)

    def _meanings(
        self, sheet: Sheet, rows: np.ndarray, columns: Sequence[int | None], read: Callable
    ) -> np.ndarray:
        """``read`` of some cells in each of the ``rows``. Those that it drops are turned off."""
        cells = sheet.cells.loc[rows, [column for column in columns if column is not None]]
        codes = cells.groupby(list(cells), sort=False, observed=True).ngroup().to_numpy()
        _, firsts, counts = np.unique(codes, return_index=True, return_counts=True)
        found, kept = np.empty(len(firsts), object), np.ones(len(firsts), bool)
        distinct = cells.iloc[firsts]
        for code, (line, texts) in enumerate(zip(distinct.index, distinct.to_numpy(), strict=True)):
            given = dict(zip(distinct.columns, texts, strict=True))
            try:
                found[code] = read(*(given.get(column, "") for column in columns))
            except Unreadable as error:
                raise UserError(f"{sheet.origin}, row {line}: {error}.") from error
            if isinstance(found[code], Dropped):
                self.dropped[found[code].reason] += int(counts[code]) * len(self.layout.values)
                kept[code] = False
        meanings = np.empty(len(rows), object)
        meanings[rows] = found[codes]
        rows[rows] = kept[codes]
        return meanings

    def add(self, sheet: Sheet, last_width: int | None) -> None:
        layout = self.layout
        rows = np.any([sheet.filled(column) for _, column in layout.area + layout.item], axis=0)
        rows &= ~np.all([sheet.cells[at] == name for at, name in enumerate(sheet.header)], axis=0)
        whole = min(layout.width, layout.values[-1].index + 2)
        if last_width is not None and last_width < whole and rows.any():
            rows[np.flatnonzero(rows)[-1]] = False
            self.dropped["row is cut short"] += len(layout.values)
        crop = self._meanings(sheet, rows, *self.crop)
        element = (
            self._meanings(sheet, rows, layout.element, measure_of) if layout.element else None
        )
        country = self._meanings(sheet, rows, *self.country)
        if not rows.any():
            return
        sheet = replace(sheet, cells=sheet.cells[rows])
        measure, factor = (Measure.YIELD, 1.0) if element is None else np.array([*element[rows]]).T
        shared: dict[str, Any] = {
            "country": _numbered(country[rows], self.countries),
            "crop_code": crop[rows].astype(np.uint16),
            "line": sheet.cells.index.to_numpy(np.uint32),
        }
        numbers = _numbers(sheet, [column.index for column in layout.values])
        for column in layout.values:
            flags = np.full(len(sheet.cells), "", object)
            if column.flag is not None:
                texts, codes = sheet.distinct(column.flag)
                flags = texts.str.upper().str[:2].to_numpy(object)[codes]
            known = ~np.isnan(numbers[column.index]) & (flags != "M")
            self.dropped["no value"] += int((~known).sum())
            if layout.flag_meaning is not None:
                described = np.asarray(sheet.text(layout.flag_meaning))[known]
                self.meanings |= zip(flags[known], described, strict=True)
            years = column.year or self._meanings(sheet, known, [layout.year], _year)[known]
            table = pd.DataFrame(shared).assign(
                measure=np.uint8(measure if column.measure is None else column.measure),
                value=numbers[column.index] * factor,
            )
            flag = _numbered(flags[known], self.flags)
            self.kept.append(table[known].assign(year=np.asarray(years, np.uint16), flag=flag))

    def finish(self) -> Observations:
        names = ["country", "crop_code", "line", "measure", "value", "year", "flag"]
        values = pd.concat(self.kept or [pd.DataFrame(columns=names, dtype=int)], ignore_index=True)
        self.kept.clear()
        pa.default_memory_pool().release_unused()
        official = _official_flags(set(self.flags), self.meanings)
        is_official = np.array([name in official for name in self.flags], dtype=bool)
        countries = pd.Index(self.countries, dtype="str")
        values["country"] = pd.Categorical.from_codes(values["country"], countries)
        values["official"] = is_official[values.pop("flag")]
        has_flags = any(column.flag is not None for column in self.layout.values)
        return Observations(values, self.dropped, has_flags)


def _numbered(texts: np.ndarray, numbers: dict[str, int]) -> np.ndarray:
    """Each text's number. New texts are added to ``numbers``."""
    codes, distinct = pd.factorize(texts)
    return np.array([numbers.setdefault(text, len(numbers)) for text in distinct], np.int16)[codes]


def _numbers(sheet: Sheet, columns: list[int]) -> dict[int, np.ndarray]:
    try:
        numbers = read_numbers(sheet, dict.fromkeys(columns, np.inf), None)
    except Question as error:
        advice = "Save the numbers with a decimal point and without thousands separators."
        raise UserError(f"{error} {advice}") from error
    for column, values in numbers.items():
        if np.isinf(values).any():
            raise UserError(sheet.fault(column, np.isinf(values), "is not a number."))
    return numbers


def read_observations(path: Path) -> Observations:
    """The file's usable values in our units, and a count of the others by reason."""
    table = find_table(path)
    try:
        layout = layout_of(table.heading.header)
    except Unreadable as error:
        raise UserError(f"{path.name}: {error}.") from error
    collector = _Collector(layout, table.flag_meanings)
    for sheet, last_width in parts(table, ends_with_note=layout.ends_with_note):
        collector.add(sheet, last_width)
    return collector.finish()
