"""Which units a wide GHCN table is in. Three systems share the same headers, and none is named."""

import numpy as np

from data_pipelines.errors import Question, Remedy
from data_pipelines.ingest.options import UNIT_SYSTEMS
from data_pipelines.ingest.readers.noaa_tables import Fields
from data_pipelines.ingest.records import DATE_UNITS, Reading, days_in

_TEMPERATURES = ("TAVG", "TMAX", "TMIN", "ADPT")
# System: the units of temperature, precipitation and wind.
SYSTEMS = {
    "metric": ("°C", "mm", "m/s"),
    "standard": ("°F", "inches", "mph"),
    "tenths": ("0.1 °C", "0.1 mm", "0.1 m/s"),
}
# Columns of the monthly and yearly summaries that are read only as evidence.
WITNESSES = ("DP10", "HTDD", "CLDD")
# NCEI's own files start like this, and orders from Climate Data Online put NAME second.
_BULK_HEADER = ["STATION", "DATE", "LATITUDE", "LONGITUDE", "ELEVATION", "NAME"]
# A few values can be faults, so evidence has to come from a larger share of them.
_FAULTS = 0.02


def unit_of(element: str, system: str) -> str | None:
    """An element's unit, or None where it is the same in all systems."""
    temperature, precipitation, wind = SYSTEMS[system]
    units = dict.fromkeys(_TEMPERATURES, temperature) | {"PRCP": precipitation, "AWND": wind}
    return units.get(element)


def _listed(system: str) -> str:
    return ", ".join(SYSTEMS[system])


def _known(fields: Fields, *elements: str) -> np.ndarray:
    values = np.concatenate([fields.numbers.get(element, np.empty(0)) for element in elements])
    return values[~np.isnan(values)]


def _often(condition: np.ndarray) -> bool:
    return bool(condition.sum() > _FAULTS * condition.size)


def _has_fraction(values: np.ndarray) -> bool:
    return bool((np.abs(values - values.round()) > 1e-6).any())


def _ruled_out(fields: Fields) -> set[str]:
    """The systems that these numbers cannot be in."""
    temperature, rain = _known(fields, *_TEMPERATURES), _known(fields, "PRCP")
    evidence = [
        ("tenths", _has_fraction(np.r_[temperature, rain, _known(fields, "AWND")])),
        ("metric", _often(temperature > 60)),
        ("standard", _often(temperature > 140)),
    ]
    numbers = fields.numbers
    if fields.step == "day":
        evidence += [("standard", _has_fraction(temperature)), ("metric", _has_fraction(rain * 10))]
    if "PRCP" in numbers and "DP10" in numbers:
        # Each day counted in DP10 had 2.54 mm or more, and next to nowhere 2.54 inches on average.
        counted = (numbers["DP10"] >= 3) & ~np.isnan(numbers["PRCP"])
        per_day = numbers["PRCP"][counted] / numbers["DP10"][counted]
        evidence += [("metric", _often(per_day < 2.5)), ("standard", _often(per_day > 4))]
    if {"TAVG", "HTDD", "CLDD"} <= set(numbers):
        # Degree days give away their base, which is 18.3 °C or 65 °F.
        days = days_in(fields.dates.astype(DATE_UNITS[fields.step]))
        base = numbers["TAVG"] + (numbers["HTDD"] - numbers["CLDD"]) / days
        base = base[~np.isnan(base)]
        evidence += [("metric", _often(base > 42)), ("standard", _often(base < 42))]
    return {system for system, is_ruled_out in evidence if is_ruled_out}


def unit_system(fields: Fields, origin: str, reading: Reading) -> str:
    """The system that the user states or that the file proves. Otherwise a question."""
    ruled_out = _ruled_out(fields)
    possible = [system for system in UNIT_SYSTEMS if system not in ruled_out]
    stated = reading.options.unit_system
    if stated and (stated in possible or not possible):
        return stated
    of_bulk_files = "tenths" if fields.step == "day" else "metric"
    if fields.header[:6] == _BULK_HEADER and of_bulk_files in possible:
        system, why = of_bulk_files, "as in all of NCEI's own files"
    elif len(possible) == 1 and not stated:
        system, why = possible[0], "as the numbers fit no others"
    else:
        problem = f"cannot be in {stated} units" if stated else "does not say which units it is in"
        offer = (Remedy("unit_system", name, (_listed(name),)) for name in possible or SYSTEMS)
        raise Question(f"{origin} {problem}.", *offer)
    reason = f"the units are {_listed(system)}, {why}"
    reading.log.assume("station", reason, origin, len(fields.texts["STATION"].categories))
    return system
