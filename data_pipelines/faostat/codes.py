"""Which country and which crop a row means, from any of FAOSTAT's codes or from its names.

Both are lists of what is allowed, because FAOSTAT mixes countries with regions, and crops with
totals, livestock and processed goods.
"""

import csv
import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from importlib import resources
from typing import Literal

System = Literal["fao", "m49", "iso", "cpc", "name"]
Labels = tuple[tuple[System, str], ...]
"""What one row says about its area or its item: ``(("fao", "79"), ("name", "Germany"))``."""


@dataclass(frozen=True)
class Crop:
    """A ``field_crop`` is an annual arable crop or sugar cane: they can swap land."""

    name: str
    field_crop: bool
    cpc: str


@dataclass(frozen=True)
class Dropped:
    """Why a row is left out."""

    reason: str


class Unreadable(Exception):
    """What is wrong with a row. The reader adds the file and the line."""


CHINA_TOTAL = Dropped("China as the sum of the mainland, Hong Kong, Macao and Taiwan")
FORMER_STATE = Dropped("state that no longer exists")
REGION = Dropped("region or group of countries")
NOT_A_CROP = Dropped("total, livestock or processed product")

# FAO code, M49 code, names.
_NOT_COUNTRIES = [
    (CHINA_TOTAL, "351", "159", "China|Chine"),
    (FORMER_STATE, "228", "810", "USSR|URSS"),
    (FORMER_STATE, "248", "890", "Yugoslav SFR|RFS de Yougoslavie|Yugoslavia, RFS"),
    (FORMER_STATE, "51", "200", "Czechoslovakia|Tchécoslovaquie|Checoslovaquia"),
    (FORMER_STATE, "62", "230", "Ethiopia PDR|Éthiopie RDP|Etiopía RDP"),
    (FORMER_STATE, "15", "58", "Belgium-Luxembourg|Belgique-Luxembourg|Bélgica-Luxemburgo"),
    (FORMER_STATE, "186", "891", "Serbia and Montenegro|Serbie-et-Monténégro|Serbia y Montenegro"),
    (FORMER_STATE, "206", "736", "Sudan (former)|Soudan (ex)|Sudán (ex)"),
    (FORMER_STATE, "164", "582", "Pacific Islands Trust Territory"),
    (REGION, "5000", "1", "World|Monde|Mundo"),
]
_FIRST_REGION_CODE = 5000
_PADDING = "'’ "
# FAO's codes of goods made from crops, of animals and their products, and of totals.
_PROCESSED = {51, 60, 162, 165, 237, 244, 252, 256, 257, 258, 261, 268, 271, 281, 290, 329, 331}
_FIBRES = {311, 767, 778, 813}
_NOT_CROPS = {
    *_PROCESSED,
    *_FIBRES,
    30,
    334,
    564,
    675,
    *range(866, 1243),
    *range(1700, 2100),
    17530,
}
# In CPC: animals, manufactured goods, totals, and then cotton seed, palm kernels and cotton lint.
_NOT_CROPS_IN_CPC = re.compile(r"(02|2\d)\d[\w.]*|F\d+|0143|01491\.02|01921\.02")
_OLD_M49_OF_MAINLAND_CHINA = "1248"


@lru_cache(maxsize=4096)
def fold(text: str) -> str:
    """Letters and digits alone, without case or accents, so that spellings of a name meet."""
    return re.sub(r"[^a-z0-9]", "", unicodedata.normalize("NFKD", text.casefold()))


def plain_code(text: str) -> str:
    """A code as it is with or without FAO's apostrophe and the zeros that spreadsheets remove."""
    code = text.strip().lstrip("'’").replace(",", ".").lower()
    if re.fullmatch(r"\d+\.\d*", code):
        code = code.rstrip("0").rstrip(".")
    return code.lstrip("0")


def _key(system: System, text: str) -> tuple[System, str]:
    return system, fold(text) if system == "name" else plain_code(text)


def _read(name: str) -> list[dict[str, str]]:
    text = resources.files("data_pipelines.faostat").joinpath(name).read_text(encoding="utf-8")
    return list(csv.DictReader(text.splitlines()))


def _keys(names: str, *codes: tuple[System, str]) -> list[tuple[System, str]]:
    return [_key(*code) for code in codes] + [_key("name", name) for name in names.split("|")]


def _index_areas() -> dict[tuple[System, str], str | Dropped]:
    index: dict[tuple[System, str], str | Dropped] = {("m49", _OLD_M49_OF_MAINLAND_CHINA): "CHN"}
    for row in _read("countries.csv"):
        keys = _keys(row["names"], ("fao", row["fao"]), ("m49", row["m49"]))
        keys += [_key("iso", row["iso2"]), _key("iso", row["iso3"])]
        index |= dict.fromkeys(keys, row["iso3"])
    for dropped, fao, m49, names in _NOT_COUNTRIES:
        index |= dict.fromkeys(_keys(names, ("fao", fao), ("m49", m49)), dropped)
    return index


_AREAS = _index_areas()
_CROP_ROWS = _read("crops.csv")
_ITEMS = {
    key: int(row["fao"])
    for row in _CROP_ROWS
    for key in _keys(row["names"], ("fao", row["fao"]), ("cpc", row["cpc"]))
}
CROPS: Mapping[int, Crop] = {
    int(row["fao"]): Crop(row["names"].split("|")[0], row["field_crop"] == "yes", row["cpc"])
    for row in _CROP_ROWS
}


def _contradiction(labels: Labels, thing: str, system: str) -> Unreadable:
    cells = " and ".join(f"'{text}'" for _, text in labels)
    return Unreadable(
        f"{cells} are not the same {thing}. If the codes are not FAO's own, say so in the "
        f"column's heading, as in '{system}'"
    )


def _area_key(system: System, text: str) -> tuple[System, str]:
    """Columns of ISO codes hold FAO's number where ISO has none, and some are not labelled."""
    if system in ("fao", "iso"):
        return _key("iso" if text.strip().isalpha() else "fao", text)
    return _key(system, text)


def country_of(labels: Labels) -> str | Dropped:
    """The ISO 3166 alpha-3 code of a present-day country."""
    keys = [_area_key(system, text) for system, text in labels if text.strip()]
    found = {_AREAS[key] for key in keys if key in _AREAS}
    countries = {area for area in found if isinstance(area, str)}
    if len(countries) > 1:
        raise _contradiction(labels, "country", "Area Code (M49)")
    # FAO has lent CHN and 156 to the total for China, so a total under any label prevails.
    for dropped in (CHINA_TOTAL, FORMER_STATE, REGION):
        if dropped in found:
            return dropped
    if countries:
        return countries.pop()
    for system, code in keys:
        if system == "fao" and code.isdecimal() and int(code) >= _FIRST_REGION_CODE:
            return REGION
    return Dropped(f"not a known country: {labels[-1][1].strip() or 'empty cell'}")


def _item_key(system: System, text: str) -> tuple[System, str]:
    """FAO's own codes never start with a zero, and the CPC codes of crops start with 01."""
    return _key("cpc" if system == "fao" and text.strip("' ").startswith("01") else system, text)


def _is_not_a_crop(system: System, text: str) -> bool:
    if system == "fao" and (code := plain_code(text)).isdecimal() and int(code) in _NOT_CROPS:
        return True
    return system == "cpc" and bool(_NOT_CROPS_IN_CPC.fullmatch(text.strip(_PADDING)))


def crop_of(labels: Labels) -> int | Dropped:
    """The FAO item code of a crop. Codes outrank names, which FAO changes now and then."""
    keys = [_item_key(system, text) for system, text in labels if text.strip()]
    codes = [key for key in keys if key[0] != "name"]
    if codes and not any(key in _ITEMS for key in codes):
        if any(_is_not_a_crop(*label) for label in labels):
            return NOT_A_CROP
        return Dropped(f"unknown item code: {' '.join(text.strip(_PADDING) for _, text in labels)}")
    crops = {_ITEMS[key] for key in keys if key in _ITEMS}
    if len(crops) > 1:
        raise _contradiction(labels, "crop", "Item Code (CPC)")
    if crops:
        return crops.pop()
    return Dropped(f"not a known crop: {labels[-1][1].strip() or 'empty cell'}")
