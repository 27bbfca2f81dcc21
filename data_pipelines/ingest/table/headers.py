"""What a column's header means: which of our names it stands for, and in which unit."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

from data_pipelines.errors import Question, Remedy, UserError, did_you_mean
from data_pipelines.ingest.options import Options, require_choice
from data_pipelines.ingest.units import UNITS, UNITS_ON_OFFER, find_unit

# Headers without case, accents, spaces and punctuation. Our own names need no entry.
_ALIASES = {
    "station": "stationid stationcode stationnumber stationno stn stnid id site siteid sitecode "
    "wmo wmoid usaf estacion estacao codigo stationsid locationid",
    "name": "stationname sitename stnname location city place nom nombre",
    "lat": "latitude latitud breite",
    "lon": "longitude long lng longitud lange",
    "elevation": "elev altitude alt height altitud hohe",
    "country": "countrycode iso3 iso2 iso isocode countryname pais pays",
    "province": "state region subdivision prefecture department departement departamento provincia "
    "estado governorate oblast county district admin1 adm1",
    "date": "time datetime timestamp fecha datum data obsdate observationdate yearmonth period "
    "validtime yyyymmdd",
    "year": "yr yyyy ano annee jahr",
    "month": "mon mo mm mes mois monat",
    "day": "dd dy dia jour tag",
    "day_of_year": "doy julianday jday yday dayofyr",
    "hour": "hh hora heure stunde uur timeofday",
    "minute": "",
    "temperature": "temp t tavg tave tmean tmed tmoy tm tg tas t2m airtemp airtemperature "
    "temperatura temperatur temperaturamedia temperaturemoyenne",
    "temperature_max": "tmax tx maxtemp tempmax maxtemperature maximumtemperature tasmax maxt "
    "temperaturemaximum temperaturamaxima temperaturemaximale",
    "temperature_min": "tmin tn mintemp tempmin mintemperature minimumtemperature tasmin mint "
    "temperatureminimum temperaturaminima temperatureminimale",
    "dew_point": "dewp dewpt td tdew dewpointtemperature dewpointtemp",
    "humidity": "rh relativehumidity relhumidity relhum hum hurs rhum humedad humidite",
    "wind_speed": "wind ws wspd wdsp windspd ff sfcwind viento vent",
    "precipitation": "precip prcp prec rain rainfall rr pr ppt precipitacion precipitacao "
    "precipitations lluvia pluie niederschlag",
    "sunshine_hours": "sunshine sun sunhours sunshineduration tsun insolation",
    "rainy_days": "raindays daysofrain dayswithrain",
    "wet_days": "",
    "hot_days": "",
    "frost_days": "",
    "heating_degree_days": "hdd",
    "cooling_degree_days": "cdd",
    "warm_nights": "tropicalnights tr tr20",
    "hottest_day": "txx",
    "wettest_day": "rx1day rx1d rx1 heaviestonedayrain max1dayrain max1dayrainfall maxdailyrain "
    "maxdailyrainfall maximumdailyrainfall max1dayprecipitation maxdailyprecipitation",
    "wettest_five_days": "rx5day rx5d rx5 heaviestfivedayrain max5dayrain max5dayrainfall "
    "max5dayprecipitation",
    "longest_dry_spell": "consecutivedrydays maxdryspell",
}
IGNORE = "ignore"
TIME = ("date", "year", "month", "day", "day_of_year")
#: The first of these that a table has tells its stations apart.
KEYS = ("station", "name", "province", "country")
COLUMN_NAMES = list(_ALIASES)
WEATHER = [name for name in UNITS if name != "elevation"]
_MEANINGS = {
    alias: name
    for name, aliases in _ALIASES.items()
    for alias in [name.replace("_", ""), *aliases.split()]
}
# Words that say how a variable was summarised, which the table's dates already tell.
_FILLERS = {"mean", "avg", "average", "total", "sum", "daily", "monthly", "annual", "yearly"}
_BRACKETS = re.compile(r"(.*?)[(\[（]([^()\[\]（）]*)[)\]）]\s*", re.DOTALL)
_PER_PERIOD = re.compile(r"\s*(/|per )\s*(month|year|yr)$", re.IGNORECASE)


@dataclass(frozen=True)
class Column:
    """A header and what it is taken for. ``name`` is None for a column that is not used.

    ``unit`` is None where none is stated, and ``odd_unit`` is a stated one that we do not know.
    A unit ``is_presumed`` if it is only its provider's usual one.
    """

    header: str
    name: str | None = None
    unit: str | None = None
    odd_unit: str | None = None
    is_presumed: bool = False


def _words(text: str) -> list[str]:
    letters = unicodedata.normalize("NFKD", text.casefold())
    return re.findall(r"[^\W_]+", "".join(c for c in letters if not unicodedata.combining(c)))


@lru_cache(maxsize=4096)
def bare(header: str) -> str:
    """A header without case, accents, spaces, punctuation and whatever is in brackets."""
    return "".join(_words(re.sub(r"[(\[][^()\[\]]*[)\]]", "", header[:200])))


def _meaning(text: str) -> str | None:
    words = _words(text)
    if exact := _MEANINGS.get("".join(words)):
        return exact
    name = _MEANINGS.get("".join(word for word in words if word not in _FILLERS))
    return name if name in WEATHER else None


def _splits(header: str) -> list[tuple[str, str]]:
    """The ways to part a header into a name and a unit, the longest name first."""
    if bracketed := _BRACKETS.fullmatch(header):
        return [(bracketed[1], bracketed[2])]
    gaps = list(re.finditer(r"[\s_,/.]+(?:in\s+)?|(?=[°%℃℉])|(?<=[a-z])(?=[CF]$)", header))
    return [(header[: gap.start()], header[gap.end() :]) for gap in reversed(gaps)]


def with_unit(column: Column, text: str) -> Column:
    """The column with the unit that a header, or a row of units below it, states."""
    if column.name not in UNITS or not set(_words(text) or [text.strip()]) - {"", *_FILLERS}:
        return column
    unit = find_unit(column.name, _PER_PERIOD.sub("", text))
    return Column(column.header, column.name, unit, None if unit else text.strip())


@lru_cache(maxsize=4096)
def guess(header: str) -> Column:
    """What a header means when the user has not said."""
    if bracketed := _BRACKETS.fullmatch(header):
        if name := _meaning(bracketed[1]):
            # Brackets may also hold part of the name, as in "Temperature (max)".
            whole = _meaning(header)
            if whole and whole != name:
                return Column(header, whole)
            return with_unit(Column(header, name), bracketed[2])
    elif name := _meaning(header):
        return Column(header, name)
    for start, end in _splits(header):
        if (name := _meaning(start)) and (unit := find_unit(name, _PER_PERIOD.sub("", end))):
            return Column(header, name, unit)
    return Column(header)


def said_about(header: str, statements: Mapping[str, str]) -> str | None:
    """What the user has stated for a header, whatever its case."""
    if not statements:
        return None
    folded = {key.strip().casefold(): value for key, value in statements.items()}
    return statements.get(header, folded.get(header.strip().casefold()))


def interpret(header: str, options: Options) -> Column:
    """What a header means, given the user's own mapping of columns."""
    column, name = guess(header), said_about(header, options.columns)
    if name is None or name == column.name:
        return column
    if name == IGNORE:
        return Column(header)
    return in_own_unit(header, name)


def in_own_unit(header: str, name: str, usual: str | None = None) -> Column:
    """A column of a known meaning, in the unit with which its header ends, or else the usual."""
    units = (find_unit(name, _PER_PERIOD.sub("", end)) for _, end in _splits(header))
    stated = next(filter(None, units), None)
    return Column(header, name, stated or usual, is_presumed=bool(usual and not stated))


def with_stated_unit(column: Column, options: Options) -> Column:
    """The column in the unit that the user states for its header or its variable, if any."""
    stated = said_about(column.header, options.units) or options.units.get(column.name or "")
    if not stated or column.name not in UNITS:
        return column
    unit = find_unit(column.name, stated)
    if unit is None:
        remedy = Remedy("units", column.header, tuple(UNITS_ON_OFFER[column.name]))
        raise Question(f"'{stated}' is not a unit of {column.name}.", remedy)
    return Column(column.header, column.name, unit)


def check_mapping(options: Options) -> None:
    """Refuse a mapping to a name that does not exist."""
    for name in options.columns.values():
        require_choice(name, [*COLUMN_NAMES, IGNORE], "one of the plain table's columns")


def check_headers_exist(options: Options, headers: set[str]) -> None:
    """Refuse a mapping or a unit for a column that no table has, as it would have no effect."""
    known = {header.strip().casefold() for header in headers}
    of_headers = (key for key in options.units if key.rpartition(":")[2] not in UNITS)
    for key in [*options.columns, *of_headers]:
        if key.strip().casefold() not in known:
            raise UserError(
                f"No table has a column '{key}' that can be mapped or given a unit."
                + did_you_mean(key, known)
            )


def by_name(columns: list[Column], origin: str) -> dict[str, int]:
    """The position of each of our names. A name that two columns claim is an error."""
    positions: dict[str, int] = {}

    def worth(position: int) -> tuple[bool, int]:
        """A sort key that prefers precipitation, which includes snow, to rain."""
        return not re.search("rain|pluie|lluvia", bare(columns[position].header)), -position

    for position, column in enumerate(columns):
        if column.name is None:
            continue
        if column.name in positions:
            raise UserError(
                f"In {origin}, the columns '{columns[positions[column.name]].header}' and "
                f"'{column.header}' both look like {column.name}. Keep one.",
                Remedy("ignore", columns[min(positions[column.name], position, key=worth)].header),
            )
        positions[column.name] = position
    return positions
