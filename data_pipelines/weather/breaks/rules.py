"""How large a step must be to count, for each variable. docs/breaks.md gives the reasons."""

from dataclasses import dataclass

import numpy as np

from data_pipelines.weather.breaks.steps import Floats


@dataclass(frozen=True)
class Rule:
    """Sizes are in the variable's unit or, with ``levels``, shares of the station's mean.

    against_neighbours
        The smallest step that is worth leaving a station out for.
    alone
        The smallest step between two decades that climate does not make.
    levels
        The mean is first held within this range. Two more rainy days in a desert are not a step
        of 50%, and 1 m/s on a windy cape is a small share that would still top an energy ranking.
    min_correlation
        How alike a neighbour's changes from year to year must be.
    drift
        Set for variables whose instruments and reporting change across a whole network, so that
        neighbours which agree prove nothing: the smallest change that climate does not make even
        slowly.
    """

    against_neighbours: float
    alone: float
    levels: tuple[float, float] | None = None
    min_correlation: float = 0.0
    drift: float | None = None

    def scales(self, values: Floats) -> tuple[Floats, Floats]:
        """Two columns: what makes stations comparable, and what the sizes are shares of."""
        if self.levels is None:
            return np.ones((len(values), 1)), np.ones((len(values), 1))
        present = np.isfinite(values)
        mean = values.sum(axis=1, where=present) / np.maximum(present.sum(axis=1), 1)
        level = np.maximum(mean, self.levels[0])[:, None]
        return level, np.minimum(level, self.levels[1])


_TEMPERATURE = Rule(0.6, 1.5, min_correlation=0.7)
_DAYS_PAST_THRESHOLD = Rule(0.5, 1.0, levels=(30, 60), min_correlation=0.7)
_DEGREE_DAYS = Rule(0.3, 0.6, levels=(500, 1000), min_correlation=0.7)

# The extremes of rain differ too much between years and between neighbours to be tested.
RULES: dict[str, Rule] = {
    "temperature": _TEMPERATURE,
    "temperature_max": _TEMPERATURE,
    "temperature_min": _TEMPERATURE,
    "humidity": Rule(5, 10, min_correlation=0.3),
    "wind_speed": Rule(0.15, 0.2, levels=(2, 4), drift=0.25),
    "precipitation": Rule(0.2, 0.5, levels=(200, np.inf), min_correlation=0.3),
    "sunshine_hours": Rule(0.1, 0.2, levels=(1000, np.inf), min_correlation=0.3, drift=0.25),
    "rainy_days": Rule(0.15, 0.3, levels=(50, 130), drift=0.35),
    "wet_days": Rule(0.15, 0.35, levels=(50, 130), min_correlation=0.3),
    "hot_days": _DAYS_PAST_THRESHOLD,
    "frost_days": _DAYS_PAST_THRESHOLD,
    "heating_degree_days": _DEGREE_DAYS,
    "cooling_degree_days": _DEGREE_DAYS,
    "warm_nights": _DAYS_PAST_THRESHOLD,
    "hottest_day": Rule(1.5, 3.0, min_correlation=0.7),
}

# The same warming adds many hot days in a valley and none on the hill beside it, so neighbours
# are a poor guide to these. Where a station has the temperature, they break when it does.
COUNTED_FROM = {
    "hot_days": "temperature_max",
    "frost_days": "temperature_min",
    "heating_degree_days": "temperature",
    "cooling_degree_days": "temperature",
    "warm_nights": "temperature_min",
    "hottest_day": "temperature_max",
}
