"""The weather variables: one name, label and unit for each, used everywhere.

``VARIABLES`` are those that hdiv knows. A dataset may also have variables of the user's own, so
look up a name that came from a dataset or a result with ``described``.
"""

import json
import keyword
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal


@dataclass(frozen=True)
class Variable:
    """A weather variable.

    A ``mean`` averages its days and a ``total`` adds them up. An ``extreme`` is the largest of a
    year, and has no monthly values. Nor has one of the user's ``own``, whose label and unit are
    the user's text.
    """

    label: str
    unit: str
    kind: Literal["mean", "total", "extreme", "own"]
    cf_units: str
    standard_name: str | None = None

    @property
    def in_sentence(self) -> str:
        """The label in lower case, unless it is the user's."""
        return self.label if self.kind == "own" else self.label[0].lower() + self.label[1:]

    @property
    def heading(self) -> str:
        """The label, and the unit in brackets if there is one."""
        return f"{self.label} ({self.unit})" if self.unit else self.label

    @property
    def cf_attributes(self) -> dict[str, str]:
        """The user's unit is not ``units``: CF readers would take "days" for a span of time."""
        return {"stated_unit": self.unit} if self.kind == "own" else {"units": self.cf_units}


VARIABLES: dict[str, Variable] = {
    "temperature": Variable("Mean temperature", "°C", "mean", "degC", "air_temperature"),
    "temperature_max": Variable("Mean daily maximum", "°C", "mean", "degC", "air_temperature"),
    "temperature_min": Variable("Mean daily minimum", "°C", "mean", "degC", "air_temperature"),
    "humidity": Variable("Relative humidity", "%", "mean", "%", "relative_humidity"),
    "wind_speed": Variable("Wind speed", "m/s", "mean", "m s-1", "wind_speed"),
    "precipitation": Variable(
        "Precipitation", "mm", "total", "mm", "lwe_thickness_of_precipitation_amount"
    ),
    "sunshine_hours": Variable("Sunshine", "hours", "total", "h", "duration_of_sunshine"),
    "rainy_days": Variable("Rainy days", "days", "total", "1"),
    "wet_days": Variable("Wet days (1 mm or more)", "days", "total", "1"),
    "hot_days": Variable("Hot days", "days", "total", "1"),
    "frost_days": Variable("Frost days", "days", "total", "1"),
    "heating_degree_days": Variable("Heating degree days", "°C·days", "total", "K d"),
    "cooling_degree_days": Variable("Cooling degree days", "°C·days", "total", "K d"),
    "warm_nights": Variable("Warm nights (above 20 °C)", "days", "total", "1"),
    "hottest_day": Variable("Hottest day", "°C", "extreme", "degC", "air_temperature"),
    "wettest_day": Variable("Heaviest one-day rain", "mm", "extreme", "mm"),
    "wettest_five_days": Variable("Heaviest five-day rain", "mm", "extreme", "mm"),
    "longest_dry_spell": Variable("Longest dry spell", "days", "extreme", "1"),
}
#: Those of hdiv 0.1. Its links name a dataset by these alone, and its formulas may have a number
#: with the name of any other.
EARLIER_VARIABLES = list(VARIABLES)[: list(VARIABLES).index("warm_nights")]
#: By station and month: the standard deviation, in °C, of daily maxima about their month's mean.
DAILY_SPREAD = "daily_spread"

#: The thresholds of the counts.
WET_DAY_MM = 1.0
HOT_DAY_CELSIUS = 30.0
FROST_CELSIUS = 0.0
WARM_NIGHT_CELSIUS = 20.0
DEGREE_DAY_BASE_CELSIUS = 18.0
#: The years that a dataset can have.
FIRST_YEAR, LAST_YEAR = 1700, 2300
#: At a normally wet station, a year with under this share of the usual rain was not reported whole.
UNREPORTED_RAIN = 0.1

#: The attribute in which a dataset or a result describes the user's own variables.
OWN_VARIABLES = "own_variables"
LARGEST_OWN_VALUE = 1e15
# These have a meaning in formulas, in datasets, or with "_before" in results.
_RESERVED = {"a", "station", "year", "month", "name", "lat", "lon", "elevation", "country"}
_RESERVED |= {"member", "climate", "observed", "variable", "dew_point", DAILY_SPREAD, "code"}
_RESERVED |= {"action", "loss", "years", "plan", "amount", "failure", "period", "index"}
_RESERVED |= {"current_cost"}
_RESERVED |= {"global_warming"}


def own_variable(label: str, unit: str) -> Variable:
    """A yearly variable that hdiv knows nothing about. Its unit may be empty."""
    return Variable(label, unit, "own", "")


def is_own_name(name: str) -> bool:
    """Whether a variable of the user's own can have this name."""
    taken = name in VARIABLES or name in _RESERVED or keyword.iskeyword(name)
    suffixed = name.endswith(("_monthly", "_break", "_derived", "_before", "_after"))
    return name.isidentifier() and len(name) <= 100 and not (taken or suffixed or name[0] == "_")


def own_attribute(variables: Mapping[str, Variable]) -> dict[str, str]:
    """The attribute for the user's own among some variables, or nothing if there are none."""
    own = {name: [each.label, each.unit] for name, each in variables.items() if each.kind == "own"}
    return {OWN_VARIABLES: json.dumps(own, sort_keys=True)} if own else {}


def described(attributes: Mapping[str, Any]) -> dict[str, Variable]:
    """Every variable, given a dataset's ``attrs`` or a result's ``about``. hdiv's come first."""
    own = {}
    for name, (label, unit) in dict(json.loads(attributes.get(OWN_VARIABLES, "{}"))).items():
        texts = isinstance(label, str) and isinstance(unit, str) and len(label + unit) <= 200
        if not (texts and is_own_name(name)):
            raise ValueError(f"its variable '{name[:40]}' is not described properly")
        own[name] = own_variable(label, unit)
    return VARIABLES | own
