"""The weather variables: one name, label and unit for each, used everywhere."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Variable:
    """A weather variable.

    A ``mean`` averages its days and a ``total`` adds them up. An ``extreme`` is the largest of a
    year, and has no monthly values.
    """

    label: str
    unit: str
    kind: Literal["mean", "total", "extreme"]
    cf_units: str
    standard_name: str | None = None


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
#: By station and month: the standard deviation, in °C, of daily maxima about their month's mean.
DAILY_SPREAD = "daily_spread"

#: The years that a dataset can have.
FIRST_YEAR, LAST_YEAR = 1700, 2300
#: At a normally wet station, a year with under this share of the usual rain was not reported whole.
UNREPORTED_RAIN = 0.1
