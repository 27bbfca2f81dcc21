"""The two climates that an analysis compares, and a decision's losses in them."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from data_pipelines.analysis.standards import standard_numbers
from data_pipelines.decisions.base import Checks, Decision, Problem, Setup
from hdiv_core.arrays import Floats
from hdiv_core.periods.ensemble import compare_members


@dataclass(frozen=True)
class Climates:
    """A decision's inputs at some stations. A year that lacks one input lacks all."""

    first: xr.Dataset  # (station, year), and month for monthly arrays
    second: xr.Dataset  # (station, member, year); an observed period is one member
    is_observed: bool = False  # the second climate
    #: Further observed years, on which the decision is calibrated too.
    reference: xr.Dataset | None = None

    def joined(self) -> xr.Dataset:
        """All years along one axis, as ``Decision.problem`` takes them."""
        members = self.second.sizes["member"]
        reference = [] if self.reference is None else [self.reference]
        periods = [self.first, self.second, *reference]
        arrays = dict(self.first.data_vars.variables)
        for name, array in self.first.data_vars.items():
            if "year" not in array.dims:
                continue
            if name not in self.second:
                del arrays[name]
                continue
            shape = (len(array), -1, *array.shape[2:])
            parts = [period[name].to_numpy().reshape(shape) for period in periods]
            arrays[name] = xr.Variable(array.dims, np.concatenate(parts, axis=1))
        years = [self.first["year"].values, *[self.second["year"].values] * members]
        years += [period["year"].values for period in reference]
        numbers = [*range(members + 1), *[-1] * len(reference)]
        climate = np.repeat(numbers, list(map(len, years)))
        coords = {name: c.variable for name, c in self.first.coords.items() if "year" not in c.dims}
        return xr.Dataset(arrays, coords).assign_coords(
            year=np.concatenate(years),
            climate=("year", climate),
            observed=("year", (climate <= 0) | self.is_observed),
        )

    def at(self, stations: NDArray[Any]) -> "Climates":
        """Some stations, by position. One may be asked for several times."""
        first, second = (part.isel(station=stations) for part in (self.first, self.second))
        reference = None if self.reference is None else self.reference.isel(station=stations)
        return Climates(first, second, self.is_observed, reference)

    def members_apart(self) -> "Climates":
        """Each member as a station of its own, with all of one station's in a row."""
        stations, members = (self.second.sizes[name] for name in ("station", "member"))
        station, member = np.divmod(np.arange(stations * members), members)
        repeated = replace(self, second=self.second.isel(member=[0])).at(station)
        arrays = {
            name: (array.dims, array.to_numpy()[station, member, None])
            for name, array in self.second.data_vars.items()
        }
        return replace(repeated, second=repeated.second.assign(arrays))


@dataclass(frozen=True)
class Outcome:
    """A decision in two climates, at the stations where it applies."""

    problem: Problem  # with mean losses by climate
    numbers: dict[str, Floats]  # by station; ``plan_*`` by option too, and ``member_*`` by member
    applies: NDArray[np.bool_]  # for each station that was asked for
    refusals: Checks  # likewise


def weigh(climates: Climates, decision: Decision, setup: Setup, phi: str | float = "js") -> Outcome:
    """Compare the first climate with the mixture of the second's members, without a test."""
    weather = climates.joined()
    asked = decision.mean_problem(weather, setup)
    problem = asked.applying()
    means = problem.losses.transpose("station", "action", "climate").to_numpy()
    numbers = compare_members(means, problem.rule, phi) if len(means) else {}
    if numbers:
        weather = weather if asked.applies.all() else weather.isel(station=asked.applies)
        numbers |= standard_numbers(decision, setup, weather, numbers, problem.losses)
    return Outcome(problem, numbers, asked.applies, asked.refusals)
