"""Whether a station's change is its own, or one that its neighbours share.

Climate changes over whole regions. A change at one station alone is more likely a new building, a
new instrument or a move, even where it is too gradual or too small to be marked as a break.
"""

import numpy as np
import pandas as pd

from data_pipelines.analysis.preparation import Preparation
from data_pipelines.weather.breaks.neighbours import departures, nearest_stations
from data_pipelines.weather.breaks.rules import RULES
from data_pipelines.weather.breaks.steps import find_steps
from data_pipelines.weather.periods import parse_years
from data_pipelines.workers import cores, in_threads
from hdiv_core.arrays import Floats, Integers, Mask

#: A change is the station's own when its neighbours show less than this share of it.
SHARED = 1 / 3
#: A step against the neighbours casts doubt from this share of the size that marks a break.
SMALL_STEP = 2 / 3
_AT_ONCE = 250


def neighbour_checks(prepared: Preparation, stations: pd.Index) -> pd.DataFrame:
    """``unshared``, ``small_step`` and ``no_neighbours`` for the input that changed most at each.

    Steps are sought in the whole record, not only in the years of the periods.
    """
    rows, names = prepared.positions(stations), [n for n in prepared.setup.inputs if n in RULES]
    if not names or not len(rows):
        return pd.DataFrame(False, stations, ["unshared", "small_step", "no_neighbours"])
    found = pd.concat([_of_variable(prepared, rows, name) for name in names])
    leading = found.sort_values("size", kind="stable").groupby(level=0).tail(1).sort_index()
    return leading.drop(columns="size").set_axis(stations)


def step_years(prepared: Preparation, station: str, name: str) -> list[int]:
    """The first year after each step, even a small one, that a station's neighbours lack."""
    if name not in RULES or name not in prepared.dataset:
        return []
    steps = _against_neighbours(prepared, prepared.positions([station]), name)[2]
    return prepared.dataset["year"].to_numpy()[steps[0] != 0].tolist()


def _periods(prepared: Preparation) -> tuple[Mask, Mask]:
    years = prepared.dataset["year"].to_numpy()
    return np.isin(years, parse_years(prepared.spec.before)), np.isin(years, prepared.years)


def _against_neighbours(
    prepared: Preparation, rows: Integers, name: str
) -> tuple[Floats, Floats, Floats]:
    """Some stations' values, their departures from their neighbours', and the steps in those.

    All are (station, year), relative to the rule's level.
    """
    dataset, rule = prepared.dataset, RULES[name]
    values = dataset[name].to_numpy().astype(float)
    level, unit = rule.scales(values)
    lat, lon = (dataset[axis].to_numpy().astype(float) for axis in ("lat", "lon"))
    has_both = np.isfinite(_change(values, *_periods(prepared)))
    nearest = nearest_stations(lat, lon, has_both)[rows]
    # The added row is the one that index −1, "no neighbour", picks.
    comparable = np.vstack([values / level, np.full(values.shape[1], np.nan)])

    def compared(some: slice) -> Floats:
        return departures(comparable[rows[some]], comparable[nearest[some]], rule.min_correlation)

    parts = [slice(start, start + _AT_ONCE) for start in range(0, len(rows), _AT_ONCE)]
    apart = np.vstack(list(in_threads(compared, parts, min(cores(), len(parts)))))
    steps = find_steps(apart * (level / unit)[rows], SMALL_STEP * rule.against_neighbours)
    return comparable[rows], apart, steps * (unit / level)[rows]


def _of_variable(prepared: Preparation, rows: Integers, name: str) -> pd.DataFrame:
    years, (first, second) = prepared.dataset["year"].to_numpy(), _periods(prepared)
    own, apart, steps = _against_neighbours(prepared, rows, name)
    change, local = _change(own, first, second), _change(apart, first, second)
    inside = (years > years[first | second].min()) & (years <= years[first | second].max())
    stepped = steps[:, inside].sum(axis=1)
    swing = np.ma.masked_invalid(own[:, first]).std(axis=1).filled(np.inf).clip(1e-9)
    return pd.DataFrame(
        {
            "size": np.nan_to_num(np.abs(change) / swing),
            "unshared": (change - local) * change < SHARED * change**2,
            "small_step": stepped * change > change**2 / 2,  # over half of the change
            "no_neighbours": np.isnan(local),
        }
    )


def _change(series: Floats, first: Mask, second: Mask) -> Floats:
    known = np.ma.masked_invalid(series)
    return (known[:, second].mean(axis=1) - known[:, first].mean(axis=1)).filled(np.nan)
