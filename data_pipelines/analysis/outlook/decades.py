"""What keeping today's plan costs in each decade up to 2100."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
import xarray as xr

from data_pipelines.analysis.climates import weigh
from data_pipelines.analysis.outlook.place import (
    Place,
    as_projection,
    mean_over,
    pathway_of,
    usable,
)
from data_pipelines.analysis.preparation import Preparation, prepare
from data_pipelines.climate.projection import local_changes, members_warming
from data_pipelines.decisions.base import InputData
from data_pipelines.progress import Progress
from data_pipelines.results.result import NEGLIGIBLE, regret_share
from data_pipelines.spec.spec import Spec
from hdiv_core.arrays import Integers
from hdiv_core.periods.ensemble import spread

#: The first year of each.
DECADES = range(2020, 2100, 10)


def _costs(prepared: Preparation, positions: Integers) -> xr.Dataset:
    """The comparison's numbers and best action, where the decision applies."""
    spec, stations = prepared.spec, prepared.dataset["station"].to_numpy()
    parts = []
    for chunk in prepared.chunks(positions):
        climates = prepared.climates(chunk)
        outcome = weigh(climates, spec.decision, prepared.setup, spec.phi)
        if not outcome.applies.any():
            continue
        options = outcome.problem.losses["action"].to_numpy().tolist()
        actions = [spec.decision.name_plan(plan, options) for plan in outcome.numbers["plan_after"]]
        arrays = {
            name: (("station", "member")[: values.ndim], values)
            for name, values in (outcome.numbers | {"action": np.array(actions)}).items()
            if not name.startswith("plan_")
        }
        parts.append(xr.Dataset(arrays, {"station": stations[chunk][outcome.applies]}))
    return xr.concat(parts, "station") if parts else xr.Dataset(coords={"station": stations[:0]})


def costs_by_decade(
    input_data: InputData,
    spec: Spec,
    stations: Sequence[str],
    pathway: str | None = None,
    progress: Progress | None = None,
    firsts: Sequence[int] = DECADES,
) -> xr.Dataset:
    """The projection of ``as_projection`` in the decades that begin with ``firsts``.

    By station with a result, and by decade, it has the comparison's numbers, such as ``regret`` and
    ``impact``, the decade's best ``action``, and ``stake``. ``member_regret`` and
    ``member_damage`` are by member too. A station is left out if the decision never applies there.
    The attribute ``held`` lists the inputs that have no projection.
    """
    spec = as_projection(spec, pathway or pathway_of(spec))
    prepared = prepare(input_data, spec, stations)
    positions, baseline, decades = usable(prepared), prepared.first["year"].values.tolist(), []
    for done, first in enumerate(firsts):
        if progress:
            progress(done, len(firsts), "Projecting each decade")
        warming = members_warming(pathway_of(spec), range(first, first + 10), baseline).mean("year")
        change = local_changes(prepared.dataset, baseline, warming)
        decades.append(_costs(replace(prepared, change=change), positions))
    costs = xr.concat(decades, pd.Index(firsts, name="decade"), join="outer")
    if costs.sizes["station"]:
        costs["stake"] = abs(costs["loss_after"] + costs["regret"])
    return costs.transpose("station", "decade", ...).assign_attrs(held=prepared.held)


def place_costs(costs: xr.Dataset, place: Place) -> pd.DataFrame:
    """A place's weighted means by decade, from ``costs_by_decade``.

    Columns: ``regret`` with ``regret_low``, ``regret_high`` and ``agreement`` over the members,
    ``stake``, ``regret_share``, ``matters`` (it is not negligible) and, for a single station,
    ``action``.
    """
    costs = costs.sel(station=costs["station"].isin(list(place)))
    if not costs.sizes["station"]:
        return pd.DataFrame()
    table = pd.DataFrame({n: mean_over(place, costs[n]).to_series() for n in ("regret", "stake")})
    table = table.assign(**spread({"regret": mean_over(place, costs["member_regret"]).to_numpy()}))
    table["regret_share"] = regret_share(table)
    table["matters"] = table["regret_share"] >= NEGLIGIBLE
    table["action"] = costs["action"].to_numpy()[0] if len(place) == 1 else ""
    table.attrs["held"] = costs.attrs["held"]
    return table.dropna(subset="regret")


def decades_at(
    input_data: InputData, spec: Spec, place: Place, pathway: str | None = None
) -> pd.DataFrame:
    """``place_costs`` for one place. It is empty if the decision does not apply there."""
    return place_costs(costs_by_decade(input_data, spec, list(place), pathway), place)
