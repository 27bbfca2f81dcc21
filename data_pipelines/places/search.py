"""Find a region by what a person would type."""

import difflib
from collections import defaultdict
from functools import cache

import pandas as pd

from data_pipelines.errors import UserError
from data_pipelines.places import geography
from data_pipelines.places.catalogue import (
    LEVELS,
    Level,
    Region,
    folded,
    known_regions,
    regions_of,
    regions_with_codes,
)
from data_pipelines.places.network import Network, Stations

#: Other names in common use, by code. One that is given twice is ambiguous.
ALIASES = {
    "world": ["Global", "Globe", "Earth", "Worldwide"],
    "ARE": ["UAE", "Emirates"],
    "BIH": ["Bosnia", "Bosnia-Herzegovina"],
    "BRN": ["Brunei Darussalam"],
    "CHN": ["People's Republic of China", "PRC"],
    "CIV": ["Ivory Coast"],
    "COD": ["Congo", "DR Congo", "DRC", "Congo-Kinshasa", "Zaire"],
    "COG": ["Congo", "Congo-Brazzaville"],
    "CPV": ["Cape Verde"],
    "CZE": ["Czech Republic"],
    "FSM": ["Micronesia"],
    "GBR": ["UK", "Britain", "Great Britain"],
    "IRN": ["Islamic Republic of Iran"],
    "KOR": ["Korea", "Republic of Korea", "Korea, Republic of", "Korea, Rep.", "Korea, South"],
    "LAO": ["Lao PDR", "Lao People's Democratic Republic"],
    "MAC": ["Macau"],
    "MDA": ["Republic of Moldova"],
    "MKD": ["Macedonia"],
    "MMR": ["Burma"],
    "NLD": ["Holland"],
    "PRK": ["Korea", "DPRK", "Democratic People's Republic of Korea", "Korea, North"],
    "PSE": ["State of Palestine"],
    "RUS": ["Russian Federation"],
    "SVK": ["Slovak Republic"],
    "SWZ": ["Swaziland"],
    "SYR": ["Syrian Arab Republic"],
    "TLS": ["East Timor"],
    "TUR": ["Turkey"],
    "TZA": ["United Republic of Tanzania"],
    "USA": ["United States of America"],
    "VAT": ["Holy See", "Vatican City"],
    "VNM": ["Viet Nam"],
}
_SUGGESTIONS = 5


def _key(text: str) -> str:
    words = folded(text).removeprefix("the ").split()
    return " ".join("saint" if word == "st" and len(words) > 1 else word for word in words)


@cache
def _index(level: Level) -> dict[str, list[str]]:
    """The codes that each name or code may stand for."""
    index = defaultdict(list)
    for code, name, parent, iso in known_regions(level)[["name", "parent", "iso"]].itertuples():
        names = [code, name, iso, *ALIASES.get(code, [])]
        if level == "province":
            short, country = name.removesuffix(f" ({iso})"), geography.country_name(parent)
            names += [short, f"{name} {country}", f"{short} {country}", f"{short} {parent}"]
        for key in dict.fromkeys(map(_key, filter(None, names))):
            index[key].append(code)
    return dict(index)


def codes_named(level: Level, text: str) -> list[str]:
    """The codes of our regions of a level that a name or a code may stand for."""
    return _index(level).get(_key(text), [])


def _matches(network: Network, level: Level, key: str) -> list[Region]:
    if level == "own":
        own = regions_of(network, level, empty=True)
        return [region for region in own if key in (_key(region.code), _key(region.name))]
    codes = _index(level).get(key)
    return regions_with_codes(network, level, pd.Index(codes)) if codes else []


def find_region(network: Network, text: str) -> Region:
    """The region with a name, alias or code, in any case and with or without accents.

    A code always means its region. Of namesakes, the user's own comes first, then the larger
    kind of region, and within a kind the only one that has stations.
    """
    key = _key(text)
    if not text.strip():
        raise UserError("Name a region: a country, a province, a continent, or World.")
    own = _matches(network, "own", key)
    for level in LEVELS[:-1]:
        found = _matches(network, level, key)
        if exact := [region for region in [*own, *found] if region.code == text]:
            return exact[0]
        if found:
            break
    found = own or found
    if len(found) > 1:
        found = [region for region in found if len(region.stations)] or found
    if len(found) > 1:
        choices = "; ".join(f"{region.full_name} ({region.code})" for region in found)
        raise UserError(f"'{text}' can mean several regions: {choices}. Give the code of one.")
    if not found:
        raise UserError(f"There is no region '{text[:80]}'. {_suggestions(network, key[:80])}")
    return found[0]


def stations_in(table: pd.DataFrame, text: str) -> list[str]:
    """The stations of a table that lie in the region with this name. There is at least one."""
    region = find_region(Stations(table), text)
    if not len(region.stations):
        raise UserError(
            f"The dataset has no station in {region.full_name}. The world model has every province."
        )
    return region.stations.tolist()


def province_network() -> Stations:
    """The world model's provinces, without their weather."""
    return Stations(pd.DataFrame({"country": known_regions("province")["parent"]}), True)


def provinces_in(text: str) -> list[str]:
    """The codes of the provinces in the region with this name."""
    return stations_in(province_network().table, text)


def _suggestions(network: Network, key: str) -> str:
    names: dict[str, str] = {}
    for level in LEVELS[:3]:
        for code, name in known_regions(level)["name"].items():
            names |= {_key(other): name for other in [name, *ALIASES.get(code, [])]}
    for region in [*regions_of(network, "province", empty=True), *regions_of(network, "own")]:
        names.setdefault(_key(region.name), region.full_name)
    near = [other for other in names if len(key) > 2 and f" {key}" in f" {other}"]
    near += difflib.get_close_matches(key, names, _SUGGESTIONS, 0.7)
    if offers := list(dict.fromkeys(f"'{names[other]}'" for other in near))[:_SUGGESTIONS]:
        return f"Did you mean {' or '.join(offers)}?"
    return "Give the English name or the ISO code of a country or province, a continent, or World."
