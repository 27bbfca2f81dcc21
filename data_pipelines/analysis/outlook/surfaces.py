"""A plane of plans as numbers that can be drawn."""

from dataclasses import dataclass

import numpy as np

from data_pipelines.analysis.outlook.plane import Plane
from hdiv_core.arrays import Floats


@dataclass(frozen=True)
class Surface:
    """One side of the best plan: an amount, the option chosen, or the % of a whole that moves."""

    axis: str  # the amount's label, or "" for the others
    values: Floats  # (rain_percent, warming)
    today: float
    models: Floats  # at the grid point nearest to each member
    #: Where the plan is an option, those that ``values`` number.
    options: tuple[str, ...] = ()


def surfaces(plane: Plane) -> list[Surface]:
    """One for each of the decision's axes, or else a single one."""
    plans, names = plane.plans.to_numpy(), plane.plans["action"].values.tolist()
    rows, columns = (
        plane.plans.indexes[side].get_indexer([0, *plane.models[side]], method="nearest")
        for side in ("rain_percent", "warming")
    )

    def surface(axis: str, values: Floats, options: tuple[str, ...] = ()) -> Surface:
        points = values[rows, columns]
        return Surface(axis, values, points[0], points[1:], options)

    if plane.is_shares:
        return [surface("", 100 * abs(plans - plane.today.to_numpy()).sum(axis=2) / 2)]
    if axes := plane.spec.decision.axes(names):
        return [surface(axis, plans @ amounts) for axis, amounts in axes.items()]
    known, best = ~np.isnan(plans).any(axis=2), plans.argmax(axis=2)
    chosen = np.unique(best[known])
    numbers = np.where(known, np.searchsorted(chosen, best), np.nan)
    return [surface("", numbers, tuple(names[option] for option in chosen))]
