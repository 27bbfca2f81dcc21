"""Totals in USD a year: a cost for each person, hectare or the like, times how many there are.

The world model estimates each province's exposure, and the spec's ``exposure`` overrides it. An
amount for a country or province is shared among its stations, so regions always add up.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import sparse

from data_pipelines import limits
from data_pipelines.decisions.base import EXPOSURE_UNITS, Setup
from data_pipelines.errors import UserError
from data_pipelines.places.catalogue import LEVELS, Region
from data_pipelines.places.exposure import incomes, province_exposure
from data_pipelines.places.search import find_region
from data_pipelines.places.weights import station_weights
from data_pipelines.results.columns import PLAN_COLUMNS, TOTALLED, WAITS
from data_pipelines.results.result import Result
from hdiv_core.arrays import Floats
from hdiv_core.periods.block import TAIL


def with_totals(result: Result, setup: Setup) -> Result:
    """The result with the exposure and the totals of its stations."""
    decision, table = result.spec.decision, result.table
    if (exposure := decision.exposure()) is None:
        return result
    amounts = pd.Series(np.nan, table.index)
    if result.is_simulated:
        places = province_exposure().reindex(table.index)
        places = places.assign(country=table["country"], income_usd=incomes(table["country"]))
        amounts = decision.estimated_exposure(places, setup).astype(float)
    amounts = _overridden(amounts, result)
    unit = np.where(amounts.notna(), EXPOSURE_UNITS[exposure.name], "")
    result = replace(result, table=table.assign(exposure=amounts, exposure_unit=unit))
    if (harvests := result.harvests) is not None:  # the user's hectares hold for them too
        hectares = harvests["share"] * amounts[harvests["station"].to_numpy()].to_numpy()
        result = replace(result, harvests=harvests.assign(area_ha=hectares))
    own = sparse.diags_array(result.tested["exposure"].fillna(0).to_numpy(), format="csr")
    totals = _summed(result, own).set_axis(result.tested.index).reindex(table.index)
    return replace(result, table=result.table.assign(**totals.where(amounts.notna(), axis=0)))


def region_totals(table: pd.DataFrame, result: Result, weights: sparse.csr_array) -> pd.DataFrame:
    """Exposure and totals for rows of regions, whose weights are (row, tested station).

    They cover the stations that have both a result and an exposure. One of the user's own regions
    may overlap others, so an amount for it counts in its own row alone.
    """
    exposure, amounts = result.spec.decision.exposure(), result.tested["exposure"].to_numpy()
    if exposure is None:
        return pd.DataFrame(index=table.index)
    shares = weights.copy()
    shares.data = np.nan_to_num(amounts)[weights.indices]
    counted = weights.copy()
    counted.data = np.isfinite(amounts)[weights.indices].astype(float)
    known, given = counted.sum(axis=1) > 0, given_amounts(result)
    is_given = (table["level"] == "own") & table["name"].isin(given) & (table["tested"] > 0)
    for row in np.flatnonzero(is_given):
        part = slice(*weights.indptr[row : row + 2])
        estimated = counted.data[part].all() and shares.data[part].any()
        basis = shares.data[part] if estimated else weights.data[part]
        shares.data[part], known[row] = given[table["name"].iloc[row]] * basis / basis.sum(), True
    totals = _summed(result, shares).assign(exposure=shares.sum(axis=1))
    totals = totals.where(pd.Series(known), axis=0).set_axis(table.index)
    return totals.assign(exposure_unit=np.where(known, EXPOSURE_UNITS[exposure.name], ""))


def plan_means(result: Result, weights: sparse.csr_array) -> pd.DataFrame:
    """``PLAN_COLUMNS`` and ``expires`` for weights of (row, tested station)."""
    tested = result.tested
    sums, known = _known_sums(weights, tested[PLAN_COLUMNS])
    means = pd.DataFrame(sums / np.where(known > 0, known, np.nan), columns=PLAN_COLUMNS)
    means["expires"], half = np.nan, known[:, PLAN_COLUMNS.index("waiting_5")] / 2
    for decade in np.unique(tested["expires"].dropna())[::-1]:
        expired = weights @ (tested["expires"] <= decade).to_numpy(float)
        means.loc[(expired >= half) & (half > 0), "expires"] = decade
    return means


def _known_sums(weights: sparse.csr_array, values: pd.DataFrame) -> tuple[Floats, Floats]:
    """The weighted sums of the values that are known, and the sums of their weights."""
    return weights @ values.fillna(0).to_numpy(float), weights @ values.notna().to_numpy(float)


def given_amounts(result: Result) -> dict[str, float]:
    """What the spec gives by place, in the unit of its decision."""
    exposure, given = result.spec.decision.exposure(), result.spec.exposure or {}
    return dict(given.get(exposure.name, {})) if exposure else {}


def unused_amounts(result: Result) -> list[str]:
    """The places with an amount in the spec that have no result, or that are not known."""
    own = [] if result.boundaries is None else result.boundaries["name"].tolist()
    used = {*result.tested.index, *own, *(place for place, _ in _given_regions(result))}
    return [place for place in given_amounts(result) if place not in used]


def _given_regions(result: Result) -> Iterator[tuple[str, Region]]:
    """The bundled regions that the spec names and that the run covers."""
    network, widest = replace(result, boundaries=None), 0
    if result.spec.region:
        widest = LEVELS.index(find_region(network, result.spec.region).level)
    for place in given_amounts(result):
        if place in result.table.index:
            continue
        limits.checkpoint()
        try:
            region = find_region(network, place)
        except UserError:  # it may be one of the user's own; otherwise see ``unused_amounts``
            continue
        if LEVELS.index(region.level) >= widest and region.stations.isin(result.tested.index).any():
            yield place, region


def _overridden(estimates: pd.Series, result: Result) -> pd.Series:
    """Smaller places keep what they are given, and a larger one shares out what is left."""
    given = given_amounts(result)
    amounts = pd.Series(given, dtype=float).reindex(estimates.index)
    for place, region in sorted(_given_regions(result), key=lambda p: -LEVELS.index(p[1].level)):
        basis = estimates[region.stations]
        if not basis.sum() > 0:
            basis = station_weights(result, region)
        basis = basis[amounts[basis.index].isna()]
        if (left := given[place] - amounts[region.stations].sum()) < -1e-9 * given[place]:
            raise UserError(
                f"The exposure given for {region.full_name}, {given[place]:,.0f}, is less than "
                f"the {given[place] - left:,.0f} given for places within it."
            )
        amounts[basis.index] = max(left, 0) * (basis / basis.sum()).fillna(1 / max(len(basis), 1))
    return amounts.fillna(estimates)


def _summed(result: Result, amounts: sparse.csr_array) -> pd.DataFrame:
    """Totals for amounts of (row, tested station). A range is over each member's own sum."""
    names = [*TOTALLED, *WAITS]
    sums, counts = _known_sums(amounts, result.tested[names])
    sums[(counts == 0) & (amounts.sum(axis=1)[:, None] > 0)] = np.nan
    sums[:, result.tested[names].isna().all().to_numpy()] = np.nan
    totals = {f"{name}_total": column for name, column in zip(names, sums.T, strict=True)}
    if result.members is not None:
        for name in ("damage", "regret"):
            ends = np.quantile(amounts @ result.members[name].to_numpy(), [TAIL, 1 - TAIL], axis=1)
            totals[f"{name}_total_low"], totals[f"{name}_total_high"] = ends
    return pd.DataFrame(totals)
