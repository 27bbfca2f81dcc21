"""The tables that stand beside a brief's map."""

import calendar
from dataclasses import replace

import pandas as pd

from dashboard.reports.document import Column, Table
from dashboard.text import harvests, phrases, words
from data_pipelines.analysis.assessment.whole import SECTORS, Assessment
from data_pipelines.results.harvests import OTHERS, by_crop
from data_pipelines.wording import counted, listed

#: As many as are no taller than the map.
MOST_ROWS = 14
_SHORT_NAMES = {"crop-shares": "Crops", "water": "Water", "cooling": "Offices"}


def _money(title: str, usd: pd.Series, scale: float) -> Column:
    def two_digits(value: float) -> str:
        return phrases.number(float(f"{value:.2g}")) if abs(value) >= 0.05 else "≈0"

    return replace(Column.of_numbers(title, usd / scale, two_digits), width=1.1)


def _scale(usd: pd.Series) -> tuple[float, str]:
    return (1e6, "million USD a year") if usd.abs().max() >= 5e6 else (1e3, "thousand USD a year")


def priorities(found: Assessment, table: pd.DataFrame) -> Table:
    """The costliest of the rows of ``by_province`` that have a total."""
    rows, (scale, unit) = table.head(MOST_ROWS), _scale(table["total"])
    kinds = [kind for kind in SECTORS if kind in rows and rows[kind].notna().any()]
    titles = {kind: _SHORT_NAMES.get(kind, SECTORS[kind]) for kind in kinds}
    titles |= {"total": "Total"} if len(kinds) > 1 else {}
    columns = [Column.of_text("Province", rows["name"], 2.5)]
    columns += [_money(title, rows[kind], scale) for kind, title in titles.items()]
    local = [SECTORS[s.kind].lower() for s in found.sectors if s.kind in kinds and not s.is_sound]
    notes = {
        f"The costliest {len(rows)} of {counted(len(table), 'province')}.": len(rows) < len(table),
        "A gain is negative.": (rows[kinds] < 0).any(axis=None),
        "A dash is not known with confidence.": rows[kinds].isna().any(axis=None),
        f"For {listed(local or [''])}, only some provinces have a firm figure.": local,
        "People and farmland by province are estimates.": True,
    }
    note = " ".join(said for said, holds in notes.items() if holds)
    return Table("Provinces", f"Priorities by province ({unit})", columns, note)


def crops(found: Assessment, most: int) -> list[Table]:
    """Up to ``most`` crops, the largest loss first, if the harvest as a whole is ranked."""
    grown = [s.within.harvests for s in found.ranked if s.within.harvests is not None]
    if not grown or most < 2:
        return []
    table = by_crop(grown[0]).drop(OTHERS, errors="ignore")
    rows = table.sort_values("loss_total", ascending=False, key=abs).head(most)
    scale, unit = _scale(rows["loss_total"])
    columns = [
        Column.of_text("Crop", rows.index, 2.5),
        replace(Column.of_numbers("Yield", rows["change"], harvests.signed), width=1.1),
        _money("Loss", rows["loss_total"], scale),
    ]
    note = "A gain is a negative loss." * bool((rows["loss_total"] < 0).any())
    return [Table("Crops", f"Main crops ({unit})", columns, note)] if len(rows) else []


def months(found: Assessment) -> Table:
    columns = [Column.of_text("Month", calendar.month_abbr[1:], 1)]
    for name, unit, digits in ("temperature", "°C", 1), ("precipitation", "mm", 0):
        seasons = found.weather[name].seasons.reindex(range(1, 13), columns=["today", "mean"])
        for period, values in zip(("Today", "Then"), seasons.T.to_numpy(), strict=True):
            column = Column.of_numbers(f"{period}, {unit}", values, f"{{:z,.{digits}f}}".format)
            texts = [text.replace("-", "−") for text in column.texts]
            columns.append(replace(column, texts=texts, width=1.3))
    before, after = words.period_names(found.spec).values()
    note = f"Today is {before}. Then is {after}, in the mean of the climate models."
    return Table("Months", "Temperature and precipitation by month", columns, note)
