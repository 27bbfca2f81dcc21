"""``drainage``: how large drains should be for the year's heaviest day of rain.

With x that rain and a the capacity, a year costs a + T·max(x − a, 0). That is least for the storm
that comes once in T years, so the design return period calibrates the loss without any prices.
x follows a generalised extreme value distribution of which only the scale moves. All amounts are
relative to the mean of x in the observed years.
"""

from typing import ClassVar, Literal

import numpy as np
import xarray as xr
from scipy.special import gamma, gammainc

from data_pipelines.climate.shifts import GLOBAL_WARMING, HEAVY_RAIN_RATE
from data_pipelines.decisions.base import (
    ASSUMPTION,
    Checks,
    Decision,
    InputData,
    Problem,
    Setup,
    climate_means,
    loss_table,
    mean_table,
    parameter,
    said_where,
    usual,
)
from data_pipelines.errors import UserError
from hdiv_core.arrays import Floats

#: A heavy tail with a mean of 1 and an L-CV of 0.22. Korea's stations have a shape of 0.11.
SHAPE, SCALE = 0.1, 0.287
LOCATION = 1 - SCALE * (gamma(1 - SHAPE) - 1) / SHAPE
USUAL_RETURN_PERIOD = 50.0
#: Capacities on offer, in percent of the design storm of the observed years.
SIZES = np.arange(40.0, 301.0)

_NAMES = [f"Drains for {size:g}% of the usual design storm" for size in SIZES]
_RATE = HEAVY_RAIN_RATE.percent or 0.0


def _storms_above(level: Floats) -> Floats:
    """How many storms a year exceed a level: minus the logarithm of the distribution function."""
    return np.maximum(1 + SHAPE * (level - LOCATION) / SCALE, 1e-6) ** (-1 / SHAPE)


def design_storm(return_period: float) -> float:
    """The level that the year's heaviest rain exceeds once in so many years."""
    return LOCATION + SCALE * ((-np.log1p(-1 / return_period)) ** -SHAPE - 1) / SHAPE


def exceedance(level: Floats) -> Floats:
    """The chance that a year's heaviest rain exceeds a level."""
    return -np.expm1(-_storms_above(level))


def overflow(level: Floats) -> Floats:
    """The mean of max(x − level, 0)."""
    tail = SCALE / SHAPE * gamma(1 - SHAPE) * gammainc(1 - SHAPE, _storms_above(level))
    return tail - (level - LOCATION + SCALE / SHAPE) * exceedance(level)


def expected_cost(capacity: Floats, scale: Floats, return_period: float) -> Floats:
    """Drains and floods, in a climate whose storms are ``scale`` times the usual."""
    return capacity + return_period * scale * overflow(capacity / scale)


def yearly_cost(capacity: Floats, rain: Floats, return_period: float) -> Floats:
    """A loss that is linear in a year's rain, and has ``expected_cost``'s minimum and curvature.

    The raw loss of a few decades rests on their one largest storm. This one rests on their mean.
    """
    storm = np.array(design_storm(return_period))
    rate = _storms_above(storm)
    curvature = return_period * rate ** (1 + SHAPE) * np.exp(-rate) / SCALE * storm**2
    size, least = capacity / storm, expected_cost(storm, np.array(1.0), return_period)
    return least * rain + curvature * (size - 1 - rain * np.log(size))


class Drainage(Decision):
    kind: Literal["drainage"] = "drainage"
    title: ClassVar[str] = "Drainage: capacity for heavy rain"
    summary: ClassVar[str] = (
        "Size storm drains for the year's heaviest day of rain: how often today's design storm "
        "will come, and how much larger to build."
    )
    choice: ClassVar[str] = "size of drains"
    stake: ClassVar[str] = "the cost of drains and floods"
    limits: ClassVar[str] = (
        "Only the size of storms moves, not the shape of their distribution, which is the same "
        "everywhere. It is about a day's rain: bursts of an hour, which fill street drains, may "
        "grow faster. Capacity is taken to be in step with rain, and new paving, rivers and the "
        "sea are left out. There are no prices, so there is no total in money."
    )
    pools_regions: ClassVar[bool] = True

    current: float | None = parameter(
        None,
        "Return period of the drains",
        "The drains in the ground cope with the first period's storm of once in so many years.",
        unit="years",
        limits=(2, 1000),
    )
    return_period: float | None = parameter(
        None,
        "Design return period",
        "Drains should overflow once in so many years. This sets what a flood costs against a "
        f"larger drain. By default it is that of the drains in force, or {USUAL_RETURN_PERIOD:g}.",
        unit="years",
        limits=(2, 1000),
        source=ASSUMPTION,
    )
    percent_per_degree: float = parameter(
        _RATE,
        "Growth of heavy rain",
        "How much heavier storms get with each degree of global warming. A comparison of observed "
        "years does not use it.",
        unit="% per °C",
        limits=(0, 20),
        plausible=(6, 10),
        source="IPCC AR6, Working Group I, chapter 11 and Figure SPM.6",
    )

    @property
    def design_years(self) -> float:
        return self.return_period or self.current or USUAL_RETURN_PERIOD

    def setup(self, input_data: InputData) -> Setup:
        usable = ("wettest_day", "temperature", "precipitation")
        if not (names := [name for name in usable if name in input_data.dataset]):
            raise UserError(
                f"{self.kind} needs wettest_day, which comes from daily rain. For a projection, "
                "temperature or precipitation will do."
            )
        notes = [
            f"Drains are designed for the 1-in-{self.design_years:g}-year storm. Costs are in "
            "points: 100 is the usual cost of drains and floods together."
        ]
        if names[0] != "wettest_day":
            notes.append(
                f"The data has no daily rain, so storms grow by {self.percent_per_degree:g}% for "
                "each degree of global warming. That uplift is the same everywhere: apply it to "
                "your own design storm."
            )
        elif self.percent_per_degree != _RATE:
            notes.append(f"For drains, you set that growth to {self.percent_per_degree:g}%.")
        return Setup(names[:1], "points", len(SIZES), notes=notes, also_reads=[GLOBAL_WARMING])

    def inputs(self, dataset: xr.Dataset, setup: Setup) -> xr.Dataset:
        weather = dataset[setup.inputs]
        degrees = xr.zeros_like(weather[setup.inputs[0]]) + dataset.get(GLOBAL_WARMING, 0)
        if "wettest_day" not in weather:
            return weather.assign({GLOBAL_WARMING: degrees})
        # The shift has been made at the usual rate.
        return weather * ((100 + self.percent_per_degree) / (100 + _RATE)) ** degrees

    def _rain(self, weather: xr.Dataset) -> Floats:
        """Each year's heaviest rain over its usual value, as (station, year)."""
        if "wettest_day" not in weather:
            return (1 + self.percent_per_degree / 100) ** weather[GLOBAL_WARMING].to_numpy()
        rain = weather["wettest_day"].to_numpy().astype(float)
        return rain / usual(rain, weather).clip(1e-6)[:, None]

    def _scales(self, weather: xr.Dataset) -> Floats:
        """The mean of ``_rain`` as (station, climate)."""
        rain = self._rain(weather)
        return climate_means(rain[..., None], weather, np.isfinite(rain))[..., 0].clip(1e-3)

    def _points(self, capacity: Floats, rain: Floats, weather: xr.Dataset) -> Floats:
        """The cost in points: linear for observed years, which are shuffled, else expected."""
        years = self.design_years
        cost = yearly_cost if weather["observed"].all() else expected_cost
        least = expected_cost(np.array(design_storm(years)), np.array(1.0), years)
        return 100 * cost(capacity, rain, years) / least

    def _losses(self, rain: Floats, weather: xr.Dataset) -> Floats:
        """With the options on a new last axis. Members repeat their scale at every station."""
        distinct, index = np.unique(rain.round(9), return_inverse=True)
        capacity = SIZES / 100 * design_storm(self.design_years)
        return self._points(capacity, distinct[:, None], weather)[index]

    def _refusals(self, weather: xr.Dataset) -> Checks:
        if "wettest_day" in weather:
            dry = ~(usual(weather["wettest_day"].to_numpy(), weather) >= 1)
            return {"desert": said_where(dry, "It hardly ever rains here")}
        untestable = np.full(weather.sizes["station"], bool(weather["observed"].all()))
        reason = "Without daily rain, past storms cannot be compared. Use a projection"
        return {"no_daily_rain": said_where(untestable, reason)}

    def problem(self, weather: xr.Dataset, setup: Setup) -> Problem:
        rain = self._rain(weather)
        if not weather["observed"].all():
            rain = self._scales(weather)[:, weather["climate"].to_numpy()] + 0 * rain
        losses = loss_table(self._losses(rain, weather), weather, _NAMES)
        return Problem(losses, self._refusals(weather))

    def mean_problem(self, weather: xr.Dataset, setup: Setup) -> Problem:
        means = mean_table(self._losses(self._scales(weather), weather), weather, _NAMES)
        return Problem(means, self._refusals(weather))

    def _in_force(self, scales: Floats) -> Floats:
        return design_storm(self.current or self.design_years) * scales[:, :1]

    def current_losses(self, means: xr.DataArray, weather: xr.Dataset, setup: Setup) -> Floats:
        scales = self._scales(weather)
        return self._points(self._in_force(scales), scales, weather)

    def failures(self, old_plans: Floats, weather: xr.Dataset, setup: Setup) -> Floats:
        scales = self._scales(weather)
        return exceedance(self._in_force(scales) / scales)

    def axes(self, options: list[str]) -> dict[str, Floats]:
        return {"Capacity (% of the usual design storm)": SIZES}

    def advise(self, before: Floats, after: Floats, options: list[str]) -> str:
        if not (change := SIZES[after.argmax()] / SIZES[before.argmax()] - 1):
            return ""
        size = f"{abs(change):.0%}" if abs(change) >= 0.01 else "under 1%"
        return f"Build drains {size} {'larger' if change > 0 else 'smaller'}"

    def cautions(self, before: Floats, after: Floats, problem: Problem, setup: Setup) -> Checks:
        at_an_end = (before + after)[:, [0, -1]].any(axis=1)
        doubt = "The best size is the smallest or largest on offer"
        return {"edge_of_choices": said_where(at_an_end, doubt)}
