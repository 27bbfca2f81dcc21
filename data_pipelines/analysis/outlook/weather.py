"""A place's temperature and precipitation from 1951 to 2100, and its seasons now and then."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import xarray as xr

from data_pipelines.analysis.outlook.place import Place, as_projection, mean_over
from data_pipelines.climate import projection
from data_pipelines.climate.world import YEARS, past_changes
from data_pipelines.climate.world.history import KNOTS
from data_pipelines.decisions.base import InputData
from data_pipelines.spec.spec import Spec
from data_pipelines.weather.dataset import is_simulated
from data_pipelines.weather.periods import parse_years
from hdiv_core.periods.block import TAIL

#: The variables that are drawn, and the variable of a change that moves each.
DRAWN = {"temperature": "warming", "precipitation": "rain_percent"}
#: A region has an observed year when stations with this share of its weight reported.
REPORTING = 0.7
#: The curves are smooth, so every fifth year is enough.
_YEARS = [projection.FIRST_YEAR, *range(1955, projection.LAST_YEAR + 1, 5)]


@dataclass(frozen=True)
class WeatherOutlook:
    """One variable at a place. A spread has the columns ``low`` (5%), ``mean`` and ``high``."""

    spec: Spec  # the projection, whose ``before`` is today
    variable: str
    today: float
    then: pd.Series  # the spread in the projection
    pathways: dict[str, pd.DataFrame]  # the spread of the climate's mean, by year
    observed: pd.Series  # by year; empty where the years are simulated
    estimated: pd.Series  # the world model's trend by year; empty where the years are observed
    seasons: pd.DataFrame  # by month, ``today`` and the projection's spread; empty without months


def _moved(usual: xr.DataArray, change: xr.DataArray, variable: str) -> xr.DataArray:
    return usual + change if variable == "temperature" else usual * (1 + change / 100)


def _spread(members: xr.DataArray) -> xr.Dataset:
    low, high = np.quantile(members.transpose("member", ...), [TAIL, 1 - TAIL], axis=0)
    mean = members.mean("member")
    return xr.Dataset({"low": (mean.dims, low), "mean": mean, "high": (mean.dims, high)})


def _observed(values: xr.DataArray, usual: xr.DataArray, place: Place) -> pd.Series:
    """The observed series, from anomalies so that changing coverage does not move it."""
    years = mean_over(place, values - usual) + mean_over(place, usual)
    enough = mean_over(place, values.notnull().astype(float)) >= REPORTING
    return years.where(enough).to_series().dropna().loc[projection.FIRST_YEAR :]


def _estimated(usual: xr.DataArray, baseline: list[int], place: Place, variable: str) -> pd.Series:
    stations, within = usual["station"].values.tolist(), np.intersect1d(baseline, YEARS).tolist()
    changes = {
        y: past_changes(stations, within, [y])[DRAWN[variable]].mean("member") for y in KNOTS
    }
    return pd.Series(
        {year: float(mean_over(place, _moved(usual, c, variable))) for year, c in changes.items()}
    )


def weather_outlook(
    input_data: InputData, spec: Spec, place: Place, variable: str
) -> WeatherOutlook | None:
    """One of ``DRAWN`` at a place. None if it has no position, or too few years of it."""
    if variable not in input_data.dataset:
        return None
    spec, names = as_projection(spec), [variable, f"{variable}_monthly"]
    assert spec.projection
    dataset = input_data.dataset[[name for name in names if name in input_data.dataset]]
    dataset, baseline = dataset.sel(station=list(place)), parse_years(spec.before)
    recent = dataset.sel(year=dataset["year"].isin(baseline))
    enough = recent[variable].count("year") >= (spec.min_years or len(baseline) / 2)
    known = enough & dataset["lat"].notnull()
    if not known.any():
        return None
    dataset, recent = dataset.isel(station=known), recent.isel(station=known)
    baseline, usual = recent["year"].values.tolist(), recent[variable].mean("year")

    def spread_after(changes: xr.Dataset) -> xr.Dataset:
        moved = _moved(usual, changes[f"{DRAWN[variable]}_yearly"], variable)
        return _spread(mean_over(place, moved))

    pathways = {}
    for pathway in projection.PATHWAYS:
        warming = projection.members_warming(pathway, _YEARS, baseline)
        pathways[pathway] = spread_after(projection.yearly_changes(dataset, warming)).to_dataframe()
    changes, seasons = spec.projection.changes(dataset, baseline), pd.DataFrame()
    if names[1] in recent:
        months = recent[names[1]].sum("year") / recent[names[1]].count("year")
        then = _spread(mean_over(place, _moved(months, changes[DRAWN[variable]], variable)))
        seasons = then.assign(today=mean_over(place, months)).to_dataframe().dropna()
    simulated, empty = is_simulated(dataset), pd.Series(dtype=float)
    return WeatherOutlook(
        spec=spec,
        variable=variable,
        today=float(mean_over(place, usual)),
        then=spread_after(changes).to_pandas(),
        pathways=pathways,
        observed=empty if simulated else _observed(dataset[variable], usual, place),
        estimated=_estimated(usual, baseline, place, variable) if simulated else empty,
        seasons=seasons,
    )
