"""Observed regions that take one plan, as a national rule for drains does.

Their stations' weather is pooled into one index, which is then tested as a station would be. A
change that the stations share adds up in it, while their own luck averages out. This is the
index-flood method of Hosking and Wallis (1997), Regional Frequency Analysis.
"""

import numpy as np
import pandas as pd
import xarray as xr
from scipy import sparse

from data_pipelines.analysis.preparation import Preparation
from data_pipelines.analysis.standards import standard_numbers
from data_pipelines.decisions.base import usual
from hdiv_core.periods import regional


def pooled_weather(weather: xr.Dataset, name: str, weights: sparse.csr_array) -> xr.Dataset:
    """For weights of (region, station), the mean of a variable in percent of each station's own."""
    values = weather[name].to_numpy().astype(float)
    values = 100 * values / usual(values, weather)[:, None]
    present = weights @ np.isfinite(values).astype(float)
    index = weights @ np.nan_to_num(values) / np.where(present > 0, present, np.nan)
    regions = weather.drop_dims("station").assign_coords(station=np.arange(len(index)).astype(str))
    return regions.assign({name: (("station", "year"), index)})


def pooled_figures(
    prepared: Preparation, stations: pd.Index, weights: sparse.csr_array
) -> pd.DataFrame:
    """The regions' costs, ranges, p-values and plans, for weights of (region, station)."""
    decision, setup = prepared.spec.decision, prepared.setup
    weather = prepared.climates(prepared.positions(stations)).joined()
    weather = pooled_weather(weather, setup.inputs[0], weights)
    problem = decision.problem(weather, setup)
    measured = prepared.spec.comparison.measure(problem.losses, problem.rule)
    numbers = {str(name): array.to_numpy() for name, array in measured.items()}
    (amounts,) = decision.axes(problem.losses["action"].values.tolist()).values()
    return pd.DataFrame(
        {
            **{name: numbers[name] for name in (*regional.COSTS, *regional.NUMBERS)},
            **{f"amount_{plan}": numbers[f"plan_{plan}"] @ amounts for plan in ("before", "after")},
            **standard_numbers(decision, setup, weather, numbers),
            "stake": numbers["loss_after"] + numbers["regret"],
            "damage": numbers["regret"] + numbers["impact"],
        }
    )
