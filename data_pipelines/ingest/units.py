"""The units that files come in, their spellings, and the conversion to the dataset's units."""

import re
import unicodedata
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Unit:
    """A value in this unit is (value − ``zero``) × ``times`` / ``over`` in the dataset's.

    A rate is ``per_day``, and is also multiplied by the days that a row stands for.
    """

    spellings: str
    times: float = 1
    over: float = 1
    zero: float = 0
    per_day: bool = False


# The first unit of each table is the dataset's. Spellings are as ``_spelling`` leaves them.
_TEMPERATURE = {
    "°C": Unit("c celsius centigrade oc"),
    "°F": Unit("f fahrenheit of", 5, 9, zero=32),
    "K": Unit("k kelvin kelvins", zero=273.15),
    "0.1 °C": Unit("0.1c 1/10c tenthsc tenthsofc tenths", over=10),
}
_SPEED = {
    "m/s": Unit("m/s ms ms-1 meter/second mps m/sec meterspersecond metrespersecond"),
    "km/h": Unit("km/h kmh kmh-1 kph kmph km/hr", over=3.6),
    "knots": Unit("knots knot kt kts kn", 1852, 3600),
    "mph": Unit("mph mp/h mi/h milesperhour", 1609.344, 3600),
    "0.1 m/s": Unit("0.1m/s tenths", over=10),
}
_DEPTH = {
    "mm": Unit("mm millimetres millimeters kgm-2 kg/m2 l/m2"),
    "inches": Unit('inches inch in "', 25.4),
    "cm": Unit("cm", 10),
    "m": Unit("m mofwaterequivalent", 1000),
    "0.1 mm": Unit("0.1mm 1/10mm tenthsmm tenthsofmm tenths", over=10),
    "mm/day": Unit("mm/day mm/d mmday-1 mmd-1 mmperday", per_day=True),
    "inches/day": Unit("inches/day inch/day in/day", 25.4, per_day=True),
    "m/day": Unit("m/day m/d mday-1 md-1", 1000, per_day=True),
    "kg m-2 s-1": Unit("kgm-2s-1 kg/m2/s mm/s mms-1", 86400, per_day=True),
    "mm/hour": Unit("mm/hour mm/hr mm/h mmh-1 mmhr-1", 24, per_day=True),
    "m/hour": Unit("m/hour m/hr m/h", 24_000, per_day=True),
    "inches/hour": Unit("inches/hour inch/hour in/hour in/hr", 24 * 25.4, per_day=True),
}
_AMOUNT = {name: unit for name, unit in _DEPTH.items() if not unit.per_day}
_DURATION = {
    "hours": Unit("hours hour h hr hrs"),
    "minutes": Unit("minutes min mins", over=60),
    "seconds": Unit("seconds sec s", over=3600),
    "0.1 hours": Unit("0.1hours 0.1h tenths", over=10),
    "hours/day": Unit("hours/day h/day h/d hrs/day hoursperday", per_day=True),
}
_SHARE = {"%": Unit("% percent pct"), "fraction": Unit("fraction 1 0-1", 100)}
_COUNT = {"days": Unit("days day d count 1")}
_DEGREE_DAYS = {
    "°C·days": Unit("cdays cday cd kd c"),
    "°F·days": Unit("fdays fday fd f", 5, 9),
}
_HEIGHT = {"m": Unit("m metres meters masl"), "feet": Unit("feet ft", 0.3048)}

UNITS: dict[str, dict[str, Unit]] = {
    "temperature": _TEMPERATURE,
    "temperature_max": _TEMPERATURE,
    "temperature_min": _TEMPERATURE,
    "dew_point": _TEMPERATURE,
    "humidity": _SHARE,
    "wind_speed": _SPEED,
    "precipitation": _DEPTH,
    "sunshine_hours": _DURATION,
    "rainy_days": _COUNT,
    "wet_days": _COUNT,
    "hot_days": _COUNT,
    "frost_days": _COUNT,
    "heating_degree_days": _DEGREE_DAYS,
    "cooling_degree_days": _DEGREE_DAYS,
    "warm_nights": _COUNT,
    "hottest_day": _TEMPERATURE,
    "wettest_day": _AMOUNT,
    "wettest_five_days": _AMOUNT,
    "longest_dry_spell": _COUNT,
    "elevation": _HEIGHT,
}
UNITS_ON_OFFER: dict[str, list[str]] = {name: list(units) for name, units in UNITS.items()}


def _spelling(text: str) -> str:
    text = unicodedata.normalize("NFKC", text.replace("º", "").replace("˚", "")).lower()
    return re.sub(r"deg(rees?)?|[\s_°·*^]|\.$", "", text.replace("−", "-"))


def find_unit(variable: str, text: str) -> str | None:
    """The name of the variable's unit that ``text`` spells, or None."""
    spelling = _spelling(text)
    units = UNITS.get(variable, {})
    return next((name for name in units if spelling in units[name].spellings.split()), None)


def convert(
    values: np.ndarray, variable: str, unit: str, days: np.ndarray | float = 1
) -> np.ndarray:
    """Values in the dataset's unit. Those already in it stay exactly as they are."""
    if unit == UNITS_ON_OFFER[variable][0]:
        return values
    scale = UNITS[variable][unit]
    converted = (values - scale.zero) * scale.times / scale.over
    return converted * days if scale.per_day else converted
