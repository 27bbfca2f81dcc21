"""What waiting costs, and when the standard in force expires, from the costs by decade.

Both are about the decision's ``current``, or else about today's best plan. A decade's cost is
against that decade's own best plan, in the mean of the climate models.
"""

from dataclasses import replace

import numpy as np
import pandas as pd
import xarray as xr

from data_pipelines.analysis.by_region import figures_of
from data_pipelines.places.catalogue import regions_of
from data_pipelines.results.columns import WAITING_COLUMNS, WAITS
from data_pipelines.results.result import NEGLIGIBLE, Result
from hdiv_core.arrays import Floats


def present_value(
    by_decade: xr.DataArray, years: int, first_year: int, discount_percent: float
) -> Floats:
    """The yearly costs of some years from the first on, discounted to that first year.

    A decade's cost is that of its middle, and the years between follow a straight line.
    """
    ahead, middles = np.arange(years), by_decade["decade"].to_numpy() + 4.5
    shares = np.array([np.interp(first_year + ahead, middles, one) for one in np.eye(len(middles))])
    weights = shares @ (1 + discount_percent / 100) ** -ahead
    return by_decade.transpose(..., "decade").to_numpy()[..., weights > 0] @ weights[weights > 0]


def expiry(costs: xr.Dataset) -> Floats:
    """By station, the decade in which the climate has moved against the standard, or NaN.

    Its cost has then risen from its lowest by an amount that is not negligible, and it fails more
    often than in the first period, or every year. So a generous standard lasts until the climate
    passes it.
    """
    cost = _yearly_cost(costs).to_numpy()
    start = costs.get("current_cost_before", 0 * costs["regret"]).to_numpy()
    rise = cost - np.fmin(start, np.fmin.accumulate(cost, axis=1))
    expired = (rise > 0) & (rise >= NEGLIGIBLE * costs["stake"].to_numpy())
    if "failure_after" in costs:
        expired &= (costs["failure_after"] > costs["failure_before"]).to_numpy() | np.isclose(
            costs["failure_after"], 1
        )
    return np.where(expired.any(axis=1), costs["decade"].to_numpy()[expired.argmax(axis=1)], np.nan)


def _yearly_cost(costs: xr.Dataset) -> xr.DataArray:
    return costs["current_cost" if "current_cost" in costs else "regret"]


def with_waiting(result: Result, costs: xr.Dataset) -> Result:
    """The result with ``waiting_*`` and ``expires``, from ``outlook.decades.costs_by_decade``.

    They are filled in at the stations of ``costs``, and in any regions that the result has.
    """
    spec = result.spec
    if not (costs.sizes["station"] and spec.decision.has_action):
        return result
    found = pd.DataFrame({"expires": expiry(costs)}, costs.indexes["station"])
    for name, years in WAITS.items():
        found[name] = present_value(
            _yearly_cost(costs), years, spec.waiting_from, spec.discount_percent
        )
        found[f"{name}_total"] = found[name] * result.table["exposure"]
    found = found.reindex(result.tested.index)
    result = replace(result, table=result.table.assign(**found))
    if result.regions is None or result.regions.empty:
        return result
    levels, key = result.regions["level"].unique(), ["code", "weighting"]
    figures = figures_of(None, result, [r for level in levels for r in regions_of(result, level)])
    added = result.regions[key].merge(figures, "left", key).set_axis(result.regions.index)
    return replace(result, regions=result.regions.assign(**added[list(WAITING_COLUMNS)]))
