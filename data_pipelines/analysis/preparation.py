"""From a spec and the data to the two climates.

Observed change, a what-if, a projection and the world model's past differ only here. Every later
step takes a ``Preparation``, and asks at most whether its second climate was observed.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeVar

import numpy as np
import pandas as pd
import xarray as xr

from data_pipelines import limits, workers
from data_pipelines.analysis.climates import Climates
from data_pipelines.analysis.notes import with_notes
from data_pipelines.climate import projection, shifts
from data_pipelines.climate.scaling import require_scaling
from data_pipelines.climate.world import past_changes
from data_pipelines.decisions.base import InputData, Problem, Setup
from data_pipelines.errors import UserError
from data_pipelines.places.search import stations_in
from data_pipelines.progress import Progress
from data_pipelines.results.result import Origin
from data_pipelines.spec.spec import Spec
from data_pipelines.weather.dataset import (
    has_identity,
    is_simulated,
    require_variables,
    station_table,
)
from data_pipelines.weather.periods import format_years, parse_years
from data_pipelines.weather.variables import described
from hdiv_core.arrays import Integers
from hdiv_core.periods.comparison import years_needed

#: Losses in a chunk. With more cores than ``_WHOLE_CHUNKS``, chunks shrink to bound the memory.
_CHUNK, _WHOLE_CHUNKS = 4_000_000, 8
#: Stations × shuffles held at once, for regions.
_SHUFFLES = 2_000_000
_ALL = slice(None)

Done = TypeVar("Done")


@dataclass(frozen=True)
class Preparation:
    """An analysis, ready to give its climates at any of its stations."""

    spec: Spec
    setup: Setup
    origin: Origin
    dataset: xr.Dataset  # at the stations of the spec's region
    source: xr.Dataset  # of the second climate's years, at the same stations
    years: Sequence[int]  # that the second climate takes from it
    change: xr.Dataset  # that moves those years; see ``climate.shifts``
    corrects_bias: bool = False

    @property
    def is_observed(self) -> bool:
        return self.origin == "observed"

    @property
    def _is_unshifted(self) -> bool:
        return self.is_observed and not self.change.data_vars

    @property
    def held(self) -> list[str]:
        """The inputs whose change is unknown. What a what-if leaves alone is the user's choice."""
        if self.origin in ("observed", "what-if"):
            return []
        return shifts.held(self.source, self.change, self.setup.inputs, self.spec.scaling)

    @property
    def holds_all(self) -> bool:
        """Whether every input is ``held``, so that no change can be judged."""
        return self.held == self.setup.inputs

    @property
    def mixes_in_past(self) -> bool:
        """Whether a what-if shifts other observed years than the first period's."""
        shifts_others = self.source is self.dataset and self.spec.before != self.spec.after
        return self.origin == "what-if" and shifts_others

    @property
    def years_needed(self) -> tuple[int, int]:
        first, least = parse_years(self.spec.before), self.spec.min_years
        return years_needed(first, least), years_needed(self.years, least)

    @cached_property
    def first(self) -> xr.Dataset:
        return self.inputs(self.dataset, parse_years(self.spec.before))

    @cached_property
    def unshifted(self) -> xr.Dataset:
        """The years that the second climate is made from."""
        if self.source is self.dataset and self.years == parse_years(self.spec.before):
            return self.first
        return self.inputs(self.source, self.years)

    def inputs(self, dataset: xr.Dataset, years: Sequence[int]) -> xr.Dataset:
        """The decision's inputs in some years, missing in any year that lacks one of them."""
        wanted = _years_in(dataset, years)
        weather = self.spec.decision.inputs(_around(dataset, wanted), self.setup)
        rows = np.flatnonzero(np.isin(weather["year"], wanted))
        weather = weather.isel(
            year=slice(rows[0], rows[-1] + 1) if np.ptp(rows) < len(rows) else rows
        )
        whole = weather[self.setup.inputs].to_dataarray().notnull().all("variable").variable
        if whole.all():
            return weather
        gaps = {
            dim: xr.Variable("gap", at)
            for dim, at in zip(whole.dims, np.nonzero(~whole.values), strict=True)
        }
        return weather.assign(
            {
                name: array.where(whole)
                for name, array in weather.data_vars.variables.items()
                if "year" in array.dims and array.isel(gaps, missing_dims="ignore").notnull().any()
            }
        )

    def at(self, stations: Integers) -> "Preparation":
        """The analysis of some stations, by position, with no data of the others."""
        dataset = self.dataset
        if self._is_unshifted and self.first and self.unshifted:  # those two are all that is read
            dataset = dataset.drop_vars(list(dataset.data_vars))
        dataset = dataset.isel(station=stations)
        part = replace(
            self,
            setup=self.setup.at(dataset.indexes["station"]),
            dataset=dataset,
            source=dataset if self.source is self.dataset else self.source.isel(station=stations),
            change=self.change.isel(station=stations, missing_dims="ignore"),
        )
        for name in vars(self).keys() & {"first", "unshifted"}:
            vars(part)[name] = vars(self)[name].isel(station=stations)
        return part

    def problem(self) -> Problem:
        """The yearly losses at all stations."""
        return self.spec.decision.problem(self.climates().joined(), self.setup)

    def climates(self, stations: Integers | slice = _ALL) -> Climates:
        """The two climates at some stations, by position."""
        first = self.first.isel(station=stations)
        if self._is_unshifted:
            later = self.unshifted.isel(station=stations)
            later = later.drop_vars([n for n, a in later.data_vars.items() if "year" not in a.dims])
            return Climates(first, later.expand_dims("member", axis=1), True)
        source = _around(self.source, _years_in(self.source, self.years)).isel(station=stations)
        change = self.change.isel(station=stations, missing_dims="ignore")
        second = self.members(source, self.years, change)
        if self.corrects_bias:
            # A model's climate is not the station's. Only its change since the first period counts.
            modelled = self.inputs(
                self.source.isel(station=stations), first["year"].values.tolist()
            )
            second = shifts.move_means(second, modelled[[n for n in modelled if n in first]], first)
        return Climates(first, second, self.is_observed)

    def members(self, source: xr.Dataset, years: Sequence[int], change: xr.Dataset) -> xr.Dataset:
        """The decision's inputs in some years of each member, as (station, member, year)."""
        stations, members = source.sizes["station"], change.sizes["member"]
        names = [*self.setup.inputs, *self.setup.also_reads]
        moved = shifts.shifted(source, change, names, self.spec.scaling)
        # A decision reads seasons from a dataset, so it gets each member as further stations.
        yearless = source.drop_dims("year").isel(station=np.arange(stations).repeat(members))
        rows = {}
        for name, array in moved.data_vars.items():
            dims = ["station", "year", *["month"] * ("month" in array.dims)]
            sizes = {"member": members, "station": stations, "year": source.sizes["year"]}
            sizes |= {str(dim): size for dim, size in array.sizes.items()}
            values = array.variable.set_dims(sizes).transpose("station", "member", *dims[1:])
            rows[name] = dims, values.to_numpy().reshape(-1, *values.shape[2:])
        read = self.inputs(yearless.assign_coords(year=source["year"]).assign(rows), years)
        arrays = {
            name: (
                ("station", "member", *array.dims[1:]),
                array.to_numpy().reshape(stations, members, *array.shape[1:]),
            )
            for name, array in read.data_vars.items()
            if "year" in array.dims
        }
        coords = read.isel(station=slice(None, None, members)).coords
        return xr.Dataset(arrays, coords).assign_coords(member=change["member"].to_numpy())

    def order(self, stations: Integers) -> Integers:
        """The order in which to test some stations. Those with the same years share resamples."""
        if not self.is_observed:
            return np.arange(len(stations))
        name = self.setup.inputs[0]
        known = [period[name].notnull().values[stations] for period in (self.first, self.unshifted)]
        years = np.packbits(np.hstack(known), axis=1).T
        return np.lexsort([*years, *(period.sum(axis=1) for period in known)])

    def chunks(self, stations: Integers) -> Iterator[Integers]:
        """Stations in order, as many at a time as memory allows."""
        years = self.first.sizes["year"] + len(self.years) * self.change.sizes["member"]
        step = _CHUNK // (years * max(self.setup.width, 48))
        if self.is_observed:
            step = min(step, _SHUFFLES // self.spec.comparison.shuffles)
        step = max(1, step * _WHOLE_CHUNKS // max(workers.cores(), _WHOLE_CHUNKS))
        for start in range(0, len(stations), step):
            limits.checkpoint()
            yield stations[start : start + step]

    def in_chunks(
        self,
        work: Callable[["Preparation"], Done],
        stations: Integers,
        progress: Progress | None = None,
    ) -> Iterator[Done]:
        """The work on each chunk of some stations, in order. All cores or workers share it."""
        chunks, done = list(self.chunks(stations)), 0
        results = workers.spread(work, map(self.at, chunks), len(chunks))
        with closing(results):
            for chunk in chunks:
                if progress:
                    progress(done, len(stations), "Comparing the climates")
                yield next(results)
                done += len(chunk)

    def positions(self, stations: Sequence[str] | pd.Index) -> Integers:
        return self.dataset.indexes["station"].get_indexer(stations)


def prepare(
    input_data: InputData, spec: Spec, stations: Sequence[str] | None = None
) -> Preparation:
    """Check that a spec can run on the data, and get it ready at some stations or at its region's.

    The decision is set up on the whole dataset, so no station's result depends on that choice.
    """
    dataset, setup = input_data.dataset, spec.decision.setup(input_data)
    setup = replace(setup, variables=described(dataset.attrs))
    if stations is None and spec.region:
        stations = stations_in(station_table(dataset), spec.region)
    if stations is not None:
        dataset = dataset.sel(station=list(stations))
    before, after = parse_years(spec.before), parse_years(spec.after)
    unchanged = xr.Dataset(coords={"member": ["observed"]})
    prepared = Preparation(spec, setup, "observed", dataset, dataset, after, unchanged)
    if spec.projection:
        change = spec.projection.changes(dataset, _years_in(dataset, before).tolist())
        prepared = replace(prepared, origin="projection", change=change)
    elif spec.scenario:
        prepared = replace(prepared, origin="what-if", change=spec.scenario.change())
        if spec.scenario.dataset:
            prepared = _with_second_dataset(prepared, input_data, spec.scenario.dataset)
        spec.scenario.check(prepared.source, setup.inputs)
    elif is_simulated(dataset):
        known = [_years_in(dataset, years).tolist() for years in (before, after)]
        change = past_changes(dataset["station"].values.tolist(), *known)
        curve = projection.global_warming(projection.DEFAULT_PATHWAY)["best"]
        degrees = curve[known[1]].mean() - curve[known[0]].mean()
        change["global_warming"] = "member", np.full(change.sizes["member"], degrees)
        prepared = replace(prepared, origin="estimated", years=before, change=change)
    if prepared.change.data_vars:
        require_scaling(setup.inputs, setup.variables, spec.scaling or {})
    spec = spec.model_copy(update={"decision": spec.decision.pinned(setup)})
    return replace(prepared, spec=spec, setup=with_notes(prepared))


def _years_in(dataset: xr.Dataset, years: Sequence[int]) -> Integers:
    known = dataset["year"].to_numpy()
    if not len(wanted := np.intersect1d(years, known)):
        ahead = " For years to come, use a projection." if min(years) > known.max() else ""
        raise UserError(
            f"'{dataset.attrs['title']}' has no year of the period {format_years(years)}. "
            f"It covers {known.min()} to {known.max()}.{ahead}"
        )
    return wanted


def _around(dataset: xr.Dataset, years: Integers) -> xr.Dataset:
    """Some years with one more at each end, since a season may cross the new year."""
    near = np.flatnonzero(np.isin(dataset["year"], np.arange(years[0] - 1, years[-1] + 2)))
    return dataset.isel(year=slice(near.min(), near.max() + 1))


def _with_second_dataset(
    prepared: Preparation, input_data: InputData, identity: str
) -> Preparation:
    spec, source, stations = prepared.spec, input_data.second, prepared.dataset["station"]
    if source is None or not has_identity(source.attrs, identity):
        raise UserError(
            f"The scenario's dataset, with the identity {identity[:16]}, is not on hand."
        )
    require_variables(source, prepared.setup.inputs, "The scenario")
    spec.decision.setup(InputData(source, input_data.crop_models))  # it may need months too
    if not input_data.dataset["station"].isin(source["station"]).any():
        raise UserError(f"'{source.attrs['title']}' has none of this dataset's station ids.")
    covered = np.isin(parse_years(spec.before), source["year"]).sum()
    source = source.reset_coords(drop=True).reindex(station=stations.values)
    return replace(
        prepared,
        source=source.assign_coords(stations.coords),
        corrects_bias=bool(covered >= prepared.years_needed[0]),
    )
