"""From a spec and the data to a result, station by station."""

from dataclasses import replace
from functools import partial

import geopandas as gpd
import numpy as np
import pandas as pd
import xarray as xr

from data_pipelines import limits, workers
from data_pipelines.analysis.by_region import with_boundaries, with_regions
from data_pipelines.analysis.chunk import analyse_chunk, input_means, measure_again
from data_pipelines.analysis.losses import YearlyLosses
from data_pipelines.analysis.preparation import Preparation, prepare
from data_pipelines.analysis.screening import screen, station_checks
from data_pipelines.analysis.totals import with_totals
from data_pipelines.decisions.base import InputData
from data_pipelines.places.boundaries import own_regions
from data_pipelines.progress import Progress
from data_pipelines.results.result import MEMBER_COSTS, Result, make_result
from data_pipelines.spec.spec import Spec
from hdiv_core.arrays import Floats, Integers
from hdiv_core.periods import ensemble
from hdiv_core.periods.comparison import NUMBERS, Comparison


def analyse(
    input_data: InputData,
    spec: Spec,
    progress: Progress | None = None,
    *,
    regions: bool = False,
    outlines: gpd.GeoDataFrame | None = None,
) -> Result:
    """Compare the two climates at every station, and with ``regions`` in every region too.

    ``outlines`` are further regions of the user's own. The result's spec has whatever was chosen
    for it, such as the crop model. The work is done on all cores, or within ``workers.cluster`` on
    the cluster.
    """
    prepared = prepare(input_data, spec)
    losses, keeps = YearlyLosses(prepared), regions and not spec.decision.pools_regions
    result = analyse_prepared(prepared, progress, losses if keeps else None)
    if outlines is not None:
        result = with_boundaries(result, own_regions(result, outlines))
    return with_regions(input_data, result, losses=losses) if regions else result


def analyse_prepared(
    prepared: Preparation, progress: Progress | None = None, losses: YearlyLosses | None = None
) -> Result:
    """The stations' part of ``analyse``, for a preparation that the caller may have varied.

    ``losses`` keeps what a test of regions can use again.
    """
    table = screen(prepared)
    is_eligible = (table["status"] == "").to_numpy()
    require_affordable(prepared, int(is_eligible.sum()))
    means, refused, measured, harvests = [], [], [], []
    unknown = prepared.held if prepared.holds_all else []
    for stations in prepared.chunks(np.flatnonzero(~is_eligible)):
        means.append(input_means(prepared.climates(stations), prepared.setup))
    work = partial(analyse_chunk, keep=losses is not None and not workers.on_cluster())
    eligible = np.flatnonzero(is_eligible)
    for chunk in prepared.in_chunks(work, eligible[prepared.order(eligible)], progress):
        means.append(chunk.means)
        refused.append(chunk.refused)
        if chunk.rows is not None:
            measured.append((chunk.rows, chunk.by_member))
            if losses and chunk.batches:
                losses.keep(len(chunk.rows), chunk.batches)
        if chunk.harvests is not None:
            harvests.append(chunk.harvests)

    table = table.join(pd.concat(means)).assign(**{f"{n}_after": np.nan for n in unknown})
    if refused:
        table.update(pd.concat(refused))
    members = None
    if measured:
        found = pd.concat([rows for rows, _ in measured])
        if prepared.is_observed:
            found = _concluded(found, prepared)
        elif prepared.change.sizes["member"] > 1:
            members = _members([by_member for _, by_member in measured], found.index, prepared)
            found = found.assign(**ensemble.spread({n: members[n].values for n in MEMBER_COSTS}))
        table = _merged(table, found, prepared)
    result = make_result(table, prepared.spec, prepared.dataset, prepared.setup, prepared.origin)
    if not result.tested.empty:
        by_crop = _by_crop(harvests, prepared) if harvests else None
        result = replace(result, members=members, harvests=by_crop)
    return with_totals(result, prepared.setup)


def require_affordable(prepared: Preparation, stations: int, reruns: int = 1) -> None:
    """Refuse work beyond the budget in force. A member's year costs about as much as a shuffle."""
    shuffles = len(prepared.years) * prepared.change.sizes["member"]
    if prepared.is_observed:
        shuffles = prepared.spec.comparison.shuffles
    limits.require_comparisons(stations, prepared.setup.width, shuffles, reruns)


def _concluded(found: pd.DataFrame, prepared: Preparation) -> pd.DataFrame:
    """The stations with their q-values and verdicts."""

    def again(finer: Comparison, rows: Integers) -> xr.Dataset:
        work = partial(measure_again, shuffles=finer.shuffles)
        parts = prepared.in_chunks(work, prepared.positions(found.index[rows]))
        return xr.concat(list(parts), "station")

    numbers = found[list(NUMBERS)].rename_axis("station").to_xarray().copy(deep=True)
    return found.assign(**prepared.spec.comparison.decide(numbers, again).to_dataframe())


def _by_crop(parts: list[xr.Dataset], prepared: Preparation) -> xr.Dataset:
    rows = xr.concat(parts, "row")
    return rows.isel(row=np.argsort(prepared.positions(rows["station"].values), kind="stable"))


def _members(
    parts: list[dict[str, Floats]], stations: pd.Index, prepared: Preparation
) -> xr.Dataset:
    costs = {
        name: (("station", "member"), np.concatenate([part[name] for part in parts]))
        for name in MEMBER_COSTS
    }
    names = prepared.change["member"].to_numpy().astype(str)
    return xr.Dataset(costs, {"station": stations.to_numpy(str), "member": names})


def _merged(table: pd.DataFrame, found: pd.DataFrame, prepared: Preparation) -> pd.DataFrame:
    """The table of all stations, with what was found at some."""
    means = table.loc[found.index].drop(columns=["status", "caution"])
    found = found.assign(**prepared.spec.decision.reword(means, prepared.setup))
    if not prepared.is_observed:
        found["status"] = "scenario"
    found = station_checks(found, table.loc[found.index], prepared)
    shared = table.columns.intersection(found.columns)
    table.update(found[shared])
    return table.join(found.drop(columns=shared))
