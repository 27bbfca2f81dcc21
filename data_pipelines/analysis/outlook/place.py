"""What the views of a place share."""

from collections.abc import Mapping

import numpy as np
import xarray as xr

from data_pipelines.analysis.preparation import Preparation
from data_pipelines.analysis.screening import screen
from data_pipelines.climate.projection import DEFAULT_PATHWAY, Projection
from data_pipelines.spec.spec import Spec, make_spec
from hdiv_core.arrays import Integers

#: Each station's weight. They need not add up to 1.
Place = Mapping[str, float]


def as_projection(spec: Spec, pathway: str | None = None) -> Spec:
    """The spec that looks ahead from today's plan, on the spec's own pathway or on another.

    Today's plan is the one for the later of two past periods, or for the years that were shifted.
    """
    ahead = spec.projection or Projection()
    if pathway:
        ahead = Projection(pathway=pathway, period=ahead.period)
    today = spec.before if spec.projection or spec.scenario else spec.after
    fields = {k: v for k, v in spec.fields().items() if k not in ("after", "scenario")}
    return make_spec(fields | {"before": today, "projection": ahead.model_dump(exclude_none=True)})


def pathway_of(spec: Spec) -> str:
    """The spec's pathway, or the default if it has none."""
    return (spec.projection and spec.projection.pathway) or DEFAULT_PATHWAY


def usable(prepared: Preparation) -> Integers:
    """The positions of the stations that a run would analyse. None if no input has a projection."""
    return np.flatnonzero((screen(prepared)["status"] == "") & (not prepared.holds_all))


def sampled(place: Place, most: int) -> Place:
    """At most so many stations that stand for a place: a systematic sample, by weight."""
    if len(place) <= most:
        return place
    stations = sorted(place)
    running = np.cumsum([place[station] for station in stations])
    picks = np.searchsorted(running, (np.arange(most) + 0.5) / most * running[-1])
    return {
        stations[i]: float(n) for i, n in zip(*np.unique(picks, return_counts=True), strict=True)
    }


def mean_over(place: Place, values: xr.DataArray) -> xr.DataArray:
    """The weighted mean over those of a place's stations that have a value."""
    weights = xr.DataArray(
        [place.get(s, 0.0) for s in values["station"].values.tolist()], dims="station"
    )
    return values.weighted(weights).mean("station")
