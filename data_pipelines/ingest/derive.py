"""Variables that follow from others, day by day."""

import numpy as np

from data_pipelines.ingest.records import DERIVED, Step
from data_pipelines.weather.variables import (
    DEGREE_DAY_BASE_CELSIUS,
    FROST_CELSIUS,
    HOT_DAY_CELSIUS,
    WARM_NIGHT_CELSIUS,
    WET_DAY_MM,
)

# A threshold met exactly in °F or inches must still be met after conversion.
_ROUNDING = 1e-9


def relative_humidity(temperature: np.ndarray, dew_point: np.ndarray) -> np.ndarray:
    """Relative humidity in %, at most 100, from °C: Magnus form, Alduchov and Eskridge (1996)."""
    exponent = dew_point / (dew_point + 243.04) - temperature / (temperature + 243.04)
    return np.minimum(100 * np.exp(17.625 * exponent), 100)


def _count(condition: np.ndarray, values: np.ndarray) -> np.ndarray:
    """1 where the condition holds, 0 where it does not, and NaN where the value is unknown."""
    return np.where(np.isnan(values), np.nan, condition)


def wet_days(precipitation: np.ndarray) -> np.ndarray:
    """1 for each wet day and 0 for each dry one, from mm."""
    return _count(precipitation >= WET_DAY_MM - _ROUNDING, precipitation)


def with_derived(given: dict[str, np.ndarray], step: Step, *, both: bool) -> dict[str, np.ndarray]:
    """The given variables and those that follow from them. What is given is never replaced.

    With ``both``, the midpoint of the extremes is offered even beside a reported mean.
    """
    made: dict[str, np.ndarray] = {}
    highest, lowest = given.get("temperature_max"), given.get("temperature_min")
    means = {"": given["temperature"]} if "temperature" in given else {}
    if highest is not None and lowest is not None and (both or not means):
        means[DERIVED] = made["temperature" + DERIVED] = (highest + lowest) / 2
    if step == "day":
        for basis, mean in means.items():
            made["heating_degree_days" + basis] = np.maximum(DEGREE_DAY_BASE_CELSIUS - mean, 0)
            made["cooling_degree_days" + basis] = np.maximum(mean - DEGREE_DAY_BASE_CELSIUS, 0)
        if means and "dew_point" in given:
            mean = means[DERIVED if DERIVED in means else ""]
            made["humidity" + DERIVED] = relative_humidity(mean, given["dew_point"])
        if highest is not None:
            made["hot_days"] = _count(highest >= HOT_DAY_CELSIUS - _ROUNDING, highest)
        if lowest is not None:
            made["frost_days"] = _count(lowest < FROST_CELSIUS - _ROUNDING, lowest)
            made["warm_nights"] = _count(lowest > WARM_NIGHT_CELSIUS + _ROUNDING, lowest)
        if "precipitation" in given:
            made["wet_days"] = wet_days(given["precipitation"])
    return {name: values for name, values in (made | given).items() if name != "dew_point"}
