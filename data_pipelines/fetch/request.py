"""What to download, and the ways in which people type it."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from data_pipelines.errors import UserError, did_you_mean
from data_pipelines.faostat.codes import country_of, fold
from data_pipelines.places import geography
from data_pipelines.weather import periods

FIRST_YEAR = 1981
"""Where the years start unless the request says: the start of the default earlier period."""


class Box(NamedTuple):
    """Edges in degrees. A box whose west lies east of its east crosses the date line."""

    west: float
    south: float
    east: float
    north: float

    def holds(self, lat: pd.Series, lon: pd.Series) -> pd.Series:
        """Which positions are inside, edges included."""
        width = self.east - self.west + (360 if self.east < self.west else 0)
        return lat.between(self.south, self.north) & ((lon - self.west) % 360 <= width)


@dataclass(frozen=True)
class Request:
    """A source, years and a place: countries (alpha-3), a box, both at once, or the world.

    ``years`` holds the first and the last, by default from 1981 to the last complete year.
    ``all_stations`` takes stations with short records too. ``out`` is where the result goes.
    """

    source: str
    years: tuple[int, int] | None = None
    countries: tuple[str, ...] = ()
    box: Box | None = None
    all_stations: bool = False
    out: Path | None = None

    def __post_init__(self) -> None:
        first, last = self.span
        if first > last:
            raise UserError(f"The years run backwards: write {last}-{first}.")
        if first > date.today().year:
            raise UserError(f"There are no observations yet for {first}.")
        if self.box and not (
            -90 <= self.box.south < self.box.north <= 90
            and abs(self.box.west) <= 180
            and abs(self.box.east) <= 180
        ):
            raise UserError(
                "A box is WEST,SOUTH,EAST,NORTH, with longitudes from -180 to 180, latitudes "
                "from -90 to 90, and south below north."
            )
        object.__setattr__(self, "countries", find_countries(self.countries))

    @property
    def span(self) -> tuple[int, int]:
        """The first and the last year."""
        return self.years or (FIRST_YEAR, date.today().year - 1)

    @property
    def is_worldwide(self) -> bool:
        return not (self.countries or self.box)

    @property
    def place(self) -> str:
        """The place in words."""
        parts = [", ".join(map(geography.country_name, self.countries))]
        if self.box:
            west, south, east, north = self.box
            parts.append(f"latitude {south:g} to {north:g} and longitude {west:g} to {east:g}")
        return " within ".join(filter(None, parts)) or "the world"


def parse_years(text: str) -> tuple[int, int]:
    """The first and last year of "1981-2020" or "2019"."""
    try:
        years = periods.parse_years(text)
    except ValueError as error:
        raise UserError(f"{error}.") from error
    if len(years) <= years[-1] - years[0]:
        raise UserError(f"A download takes years without gaps: write {years[0]}-{years[-1]}.")
    return years[0], years[-1]


def parse_box(text: str) -> Box:
    """The box in "west,south,east,north"."""
    try:
        return Box(*map(float, text.replace("−", "-").split(",")))
    except (TypeError, ValueError) as error:
        raise UserError(
            f"'{text}' is not a box. Give four numbers, WEST,SOUTH,EAST,NORTH, as in 5,45,15,55."
        ) from error


def find_countries(texts: Iterable[str]) -> tuple[str, ...]:
    """Sorted alpha-3 codes for names or ISO codes. One text may list several, with commas."""
    if not (texts := list(texts)):
        return ()
    table = geography.countries()
    known = {
        fold(spelling): code
        for column in ("name", "iso2", "country")
        for spelling, code in zip(table[column], table["country"], strict=True)
        if spelling
    }

    def find(name: str) -> str | None:
        code = known.get(fold(name)) or country_of((("name", name),))
        return code if isinstance(code, str) else None

    codes = set()
    for text in texts:
        for name in [text] if find(text) else map(str.strip, text.split(",")):
            if not (code := find(name)):
                hint = (
                    did_you_mean(name, table["name"].str.lower()) or " Use its ISO code, as in GBR."
                )
                raise UserError(f"'{name}' is not a known country.{hint}")
            codes.add(code)
    return tuple(sorted(codes))
