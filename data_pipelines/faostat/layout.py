"""Where things are in a file: its headings, in English, French or Spanish, give the layout."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from data_pipelines.faostat.codes import System, Unreadable, fold
from data_pipelines.faostat.elements import Measure

_AREA = ["Area", "Country", "Zone", "Pays", "Área", "País"]
_ITEM = ["Item", "Produit", "Producto"]
_ELEMENT = ["Element", "Élément", "Elemento"]
_MONTH = ["Months", "Mois", "Meses"]
_YEAR = ["Year", "Année", "Año"]
_UNIT = ["Unit", "Unité", "Unidad"]
_VALUE = ["Value", "Valeur", "Valor"]
_FLAG = ["Flag", "Symbole", "Símbolo"]
_FLAG_MEANING = ["Flag Description", "Description du Symbole", "Descripción del Símbolo"]
_NOTE = ["Note", "Nota"]
_CODE_SYSTEMS: dict[str, System] = {
    "": "fao",
    "FAO": "fao",
    "M49": "m49",
    "ISO2": "iso",
    "ISO3": "iso",
    "CPC": "cpc",
}
KEY_COLUMNS = ["country", "crop_code", "year"]
VALUE_COLUMNS = {"area_ha": Measure.AREA, "yield_t_ha": Measure.YIELD, "price_usd_t": Measure.PRICE}


@dataclass(frozen=True)
class ValueColumn:
    """A column of numbers. Its heading gives the year in a wide file, the measure in our own."""

    index: int
    flag: int | None = None
    year: int | None = None
    measure: Measure | None = None


@dataclass(frozen=True)
class Layout:
    """Column positions. ``element`` holds those of its code, its name, the unit and the month."""

    width: int
    area: list[tuple[System, int]]
    item: list[tuple[System, int]]
    values: list[ValueColumn]
    year: int | None
    element: tuple[int | None, ...] = ()
    flag_meaning: int | None = None
    ends_with_note: bool = False


class _Headings:
    def __init__(self, cells: Sequence[str]) -> None:
        self.folded = [fold(cell) for cell in cells]
        self.cells = cells

    def find(self, *names: str) -> int | None:
        for name in map(fold, names):
            if self.folded.count(name) > 1:
                raise Unreadable(f"two columns are headed '{self.cells[self.folded.index(name)]}'")
            if name in self.folded:
                return self.folded.index(name)
        return None

    def code(self, nouns: list[str], system: str = "") -> int | None:
        forms = ["{} Code", "Code {}", "Código {}", "Código de {}", "Código del {}"]
        return self.find(*(form.format(noun) + system for noun in nouns for form in forms))

    def labels(self, nouns: list[str]) -> list[tuple[System, int]]:
        columns = [(system, self.code(nouns, suffix)) for suffix, system in _CODE_SYSTEMS.items()]
        columns.append(("name", self.find(*nouns)))
        return [(system, index) for system, index in columns if index is not None]


def _own_layout(headings: _Headings) -> Layout | None:
    country, crop, year = map(headings.find, KEY_COLUMNS)
    values = [
        ValueColumn(index, measure=measure)
        for name, measure in VALUE_COLUMNS.items()
        if (index := headings.find(name)) is not None
    ]
    if country is None or crop is None or year is None or not values:
        return None
    return Layout(len(headings.cells), [("iso", country)], [("fao", crop)], values, year)


def is_heading(cells: Sequence[str]) -> bool:
    """Whether this row heads a FAOSTAT table of any subject, or a table that we wrote."""
    headings = _Headings(cells)
    if not any(fold(noun) in cell for noun in _AREA for cell in headings.folded):
        return False
    try:
        element = (headings.code(_ELEMENT), headings.find(*_ELEMENT)) != (None, None)
        subject = headings.labels(_ITEM) or headings.code(_ELEMENT) is not None
        return bool((element and subject and headings.labels(_AREA)) or _own_layout(headings))
    except Unreadable:
        return True  # ``layout_of`` says what is wrong with it.


def layout_of(cells: Sequence[str]) -> Layout:
    """The layout under a row for which ``is_heading`` holds."""
    headings = _Headings(cells)
    if own := _own_layout(headings):
        return own
    if not (item := headings.labels(_ITEM)):
        raise Unreadable(
            "this FAOSTAT table is not about crops: it has no Item column. Use 'Crops and "
            "livestock products' (QCL) or 'Producer Prices' (PP)"
        )
    year, value = headings.find(*_YEAR), headings.find(*_VALUE)
    year = headings.code(_YEAR) if year is None else year
    if year is not None and value is not None:
        values = [ValueColumn(value, flag=headings.find(*_FLAG))]
    else:
        values = [
            ValueColumn(index, flag=headings.find(f"{name}F"), year=int(name[-4:]))
            for index, name in enumerate(headings.folded)
            if re.fullmatch(r"y?(19|20)\d\d", name)
        ]
    if not values:
        raise Unreadable("it needs the columns Year and Value, or a column for each year (Y1961)")
    if (unit := headings.find(*_UNIT)) is None:
        raise Unreadable("it has no Unit column. Export it from FAOSTAT again with units ticked")
    month = headings.code(_MONTH)
    return Layout(
        width=len(cells),
        area=headings.labels(_AREA),
        item=item,
        values=values,
        year=year,
        element=(
            headings.code(_ELEMENT),
            headings.find(*_ELEMENT),
            unit,
            headings.find(*_MONTH) if month is None else month,
        ),
        flag_meaning=headings.find(*_FLAG_MEANING),
        ends_with_note=headings.find(*_NOTE) == len(cells) - 1,
    )
