"""The best action at a place over a plane of warming and change in rain."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import xarray as xr

from data_pipelines.analysis.climates import weigh
from data_pipelines.analysis.outlook.place import Place, as_projection, mean_over, sampled, usable
from data_pipelines.analysis.preparation import Preparation, prepare
from data_pipelines.climate.projection import RAIN_RATIOS, local_changes
from data_pipelines.climate.shifts import moving_with
from data_pipelines.decisions.base import InputData
from data_pipelines.spec.spec import Spec
from hdiv_core.arrays import Floats
from hdiv_core.periods.rules import Allocate

#: A region is drawn from a sample of its stations, since each costs as much as 15 projections.
MOST_STATIONS = 8
#: About as many steps along each side.
_STEPS = 20


@dataclass(frozen=True)
class Plane:
    """A plan is a weight on each option. A region's is the weighted mean of its stations'."""

    spec: Spec  # the projection that the models are of
    plans: xr.DataArray  # (rain_percent, warming, action); NaN where the decision does not apply
    models: pd.DataFrame  # the yearly ``warming`` and ``rain_percent`` of each member
    is_shares: bool  # the plan divides a whole among the options
    moved_by: frozenset[str]  # those of ``warming`` and ``rain_percent`` that the decision feels
    stations: int  # that the plans are the mean of

    @property
    def today(self) -> xr.DataArray:
        return self.plans.sel(warming=0, rain_percent=0)


def _side(low: float, high: float) -> Floats:
    """Round, evenly spaced values that span a range and include 0."""
    rough = (high - low) / _STEPS
    steps = np.array([1, 2, 2.5, 5, 10]) * 10 ** np.floor(np.log10(rough))
    step = steps[abs(np.log(steps / rough)).argmin()]
    return np.arange(np.floor(low / step), np.ceil(high / step) + 1) * step


def _change(per_degree: xr.Dataset, degrees: Floats, rain_percent: Floats) -> xr.Dataset:
    """A member for each global warming, with the models' seasons and a given change in rain."""
    change = per_degree * xr.DataArray(degrees, dims="member")
    extra = xr.DataArray(rain_percent, dims="member") - change["rain_percent_yearly"]
    rain = {n: (change[n] + extra).clip(-95) for n in ("rain_percent", "rain_percent_yearly")}
    return (
        change.assign(rain).assign_coords(member=np.arange(len(degrees))).transpose("member", ...)
    )


def _best_plans(prepared: Preparation, station: int) -> tuple[xr.DataArray, bool]:
    """The best plan in each member at one station, and whether plans are shares."""
    spec, apart = prepared.spec, prepared.climates(np.array([station])).members_apart()
    outcome = weigh(apart, spec.decision, prepared.setup, spec.phi)
    options = outcome.problem.losses["action"].to_numpy()
    plans = np.full((len(outcome.applies), len(options)), np.nan)
    plans[outcome.applies] = outcome.numbers.get("plan_after", np.nan)
    labelled = xr.DataArray(plans, {"action": options}, ("member", "action"))
    return labelled, isinstance(outcome.problem.rule, Allocate)


def action_plane(input_data: InputData, spec: Spec, place: Place) -> Plane | None:
    """The plane around the models of ``as_projection``. None if there is no plan to draw.

    Warming falls on the months as in the mean of the models, and brings their shift in the seasons
    of rain and their change in humidity and wind. So a model's point lies near its own best action.
    """
    spec = as_projection(spec)
    prepared = prepare(input_data, spec, list(place))
    projected = {n: prepared.change[f"{n}_yearly"] for n in ("warming", "rain_percent")}
    models = pd.DataFrame({n: mean_over(place, v).to_series() for n, v in projected.items()})
    moved_by = frozenset(models.columns) & {
        str(moving_with(n, prepared.spec.scaling)) for n in prepared.setup.inputs
    }
    place = {s: place[s] for s in prepared.dataset["station"].values[usable(prepared)].tolist()}
    if not moved_by or not place:
        return None
    low, high = models.min().clip(upper=0), models.max().clip(lower=0)
    warming = _side(min(1.2 * low["warming"], -0.1), max(1.25 * high["warming"], 3))
    driest = max(min(1.2 * low["rain_percent"], -20), 100 * (RAIN_RATIOS[0] - 1))
    rain = _side(driest, max(1.2 * high["rain_percent"], 20))

    baseline = prepared.first["year"].values.tolist()
    one_degree = xr.ones_like(prepared.change["global_warming"])
    per_degree = local_changes(prepared.dataset, baseline, one_degree).mean("member")
    degrees = warming / float(mean_over(place, per_degree["warming_yearly"]))
    rows = rain if "rain_percent" in moved_by else np.zeros(1)
    change = _change(per_degree, np.tile(degrees, len(rows)), rows.repeat(len(degrees)))

    sample, prepared = sampled(place, MOST_STATIONS), replace(prepared, change=change)
    found = [_best_plans(prepared, station) for station in prepared.positions(list(sample))]
    by_station = xr.concat([plans for plans, _ in found], pd.Index(list(sample), name="station"))
    mean = mean_over(sample, by_station).to_numpy().reshape(len(rows), len(warming), -1)
    coords = {"rain_percent": rain, "warming": warming, "action": by_station["action"].to_numpy()}
    plans = xr.DataArray(np.broadcast_to(mean, (len(rain), *mean.shape[1:])), coords)
    plane = Plane(spec, plans, models, found[0][1], moved_by, len(sample))
    return plane if plane.today.notnull().all() else None
