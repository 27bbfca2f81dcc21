"""Projections by pattern scaling: a model's local change per degree, times the IPCC's warming."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr
from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

from data_pipelines.climate.pathways import PATHWAYS
from data_pipelines.climate.projection_patterns import YEARS, patterns
from data_pipelines.errors import UserError, did_you_mean
from data_pipelines.places.catalogue import nearest_provinces
from data_pipelines.sources import Source
from data_pipelines.weather.dataset import is_simulated
from data_pipelines.weather.periods import format_years, parse_years
from data_pipelines.weather.sun import DAYS_IN_MONTH
from hdiv_core.arrays import Floats, Integers

DEFAULT_PATHWAY, DEFAULT_PERIOD = "ssp245", "2041-2060"
FIRST_YEAR, LAST_YEAR, PERIOD_YEARS = 1951, YEARS[-1], 20
#: The pathways part after this year.
LAST_OBSERVED = 2020
#: °C above 1850-1900. The top is about the 95% end of the highest pathway in 2100.
WARMING_LEVELS = (0.0, 6.0)
#: The least and the most that rain is multiplied by. A straight line would take it below zero.
RAIN_RATIOS = (0.3, 2.5)

SOURCES = (
    Source(
        "Patterns of change in 26 CMIP6 climate models",
        "PEEPS, Kravitz and Snyder 2023, through the US EPA",
        "CC BY 4.0. Averaged by province.",
    ),
    Source("Seasonal patterns of change in 39 CMIP5 models", "Lynch et al. 2017", "MIT licence."),
    Source("Assessed global warming and change in wind", "IPCC AR6, Working Group I"),
    Source(
        "Observed global temperature, smoothed",
        "Berkeley Earth, GISTEMP, HadCRUT5, Kadow et al. and NOAAGlobalTemp, through xscen",
    ),
)


def patterns_identity() -> str:
    """A digest of the bundled patterns, for a result to record."""
    return patterns().identity


def _curves(pathway: str, years: Sequence[int]) -> Floats:
    """(5% or best or 95%, year). Years outside the curves take the nearest end."""
    columns = np.clip(years, YEARS[0], YEARS[-1]) - YEARS[0]
    return patterns().curves[list(PATHWAYS).index(pathway)][:, columns]


def global_warming(
    pathway: str, first_year: int = FIRST_YEAR, last_year: int = LAST_YEAR
) -> pd.DataFrame:
    """``low`` (5%), ``best`` and ``high`` (95%) by year, in °C above 1850-1900.

    Up to 2020 all three are one smooth curve through the observations. From then on, their
    20-year means are those that the IPCC assessed.
    """
    years = range(first_year, last_year + 1)
    index = pd.Index(years, name="year")
    return pd.DataFrame(_curves(pathway, years).T, index, ["low", "best", "high"])


def members_warming(pathway: str, years: Sequence[int], baseline: Sequence[int]) -> xr.DataArray:
    """Each member's global warming since the baseline years, as (member, year), in °C."""
    low, best, high = _curves(pathway, years)
    places = patterns().places[:, None]
    levels = best + places * np.where(places < 0, best - low, high - best)
    since = levels - _curves(pathway, baseline)[1].mean()
    return xr.DataArray(since, {"member": patterns().models, "year": list(years)})


def _province_rows(places: xr.Dataset) -> Integers:
    """Each station's row in the patterns, or -1."""
    if is_simulated(places):
        return patterns().provinces.get_indexer(pd.Index(places["station"].to_numpy()))
    table = pd.DataFrame({name: places[name].to_numpy() for name in ("lat", "lon", "country")})
    return patterns().provinces.get_indexer(pd.Index(nearest_provinces(table)))


def _rain_shares(places: xr.Dataset, baseline: Sequence[int]) -> Floats:
    """Each month's share of the usual rain, as (station, month). NaN where it is unknown."""
    if "precipitation_monthly" not in places:
        return np.full((places.sizes["station"], 12), np.nan)
    rain = places["precipitation_monthly"].isel(year=places["year"].isin(list(baseline)))
    usual = rain.sum("year") / rain.count("year")
    return (usual / usual.sum("month", skipna=False)).transpose("station", "month").to_numpy()


def _response(values: Floats, rows: Integers, dimension: str) -> xr.DataArray:
    located = np.where(rows[:, None] >= 0, values[rows], np.nan)
    return xr.DataArray(located, dims=("station", dimension))


def yearly_changes(places: xr.Dataset, warming: xr.DataArray) -> xr.Dataset:
    """``warming_yearly`` and ``rain_percent_yearly``, for global warming by member and more."""
    known, rows = patterns(), _province_rows(places)
    least, most = (100 * (ratio - 1) for ratio in RAIN_RATIOS)
    changes = {
        "warming_yearly": warming * _response(known.warming, rows, "member"),
        "rain_percent_yearly": (warming * _response(known.rain, rows, "member")).clip(least, most),
    }
    return xr.Dataset(changes, {"station": places["station"].to_numpy()})


def local_changes(places: xr.Dataset, baseline: Sequence[int], warming: xr.DataArray) -> xr.Dataset:
    """The changes of ``Projection.changes``, for any global warming by ``member``."""
    known, rows, yearly = patterns(), _province_rows(places), yearly_changes(places, warming)
    heat_by_month = _response(known.warming_by_month, rows, "month")
    heat_by_month -= (heat_by_month * DAYS_IN_MONTH).sum("month") / DAYS_IN_MONTH.sum()
    yearly_ratio = 1 + yearly["rain_percent_yearly"] / 100
    ratio = yearly_ratio + warming * _response(known.rain_by_month, rows, "month") / 100
    ratio = ratio.clip(*RAIN_RATIOS)
    # The models' seasons are not quite the place's own, so the months are scaled to add up.
    shares = xr.DataArray(_rain_shares(places, baseline), dims=("station", "month"))
    summed = 1 + xr.dot(ratio - 1, shares, dim="month")
    ratio = (ratio * (yearly_ratio / summed).fillna(1)).clip(*RAIN_RATIOS)
    humidity = warming * _response(known.humidity, rows, "member")
    wind = warming * _response(known.wind, rows, "model").squeeze("model")
    changes = yearly.assign(
        warming=yearly["warming_yearly"] + warming * heat_by_month,
        rain_percent=100 * (ratio - 1),
        humidity_points=humidity.broadcast_like(ratio),
        wind_percent=wind.broadcast_like(ratio),
        global_warming=warming,
    )
    return changes.assign_coords(month=np.arange(1, 13)).transpose("member", "station", "month")


class Projection(BaseModel):
    """A future climate: a pathway and a period, or a level of global warming in place of both."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    pathway: str | None = None
    period: str | None = None
    #: °C above 1850-1900.
    warming_level: float | None = Field(None, ge=WARMING_LEVELS[0], le=WARMING_LEVELS[1])

    @model_validator(mode="before")
    @classmethod
    def _fill_defaults(cls, fields: Any) -> Any:
        if not isinstance(fields, Mapping):
            return fields
        given = {name: value for name, value in fields.items() if value is not None}
        if "warming_level" not in given:
            return {"pathway": DEFAULT_PATHWAY, "period": DEFAULT_PERIOD} | given
        if given.keys() & {"pathway", "period"}:
            raise UserError(
                "A projection takes a warming_level, or a pathway and a period, but not both. "
                "Remove one or the other."
            )
        return given

    @field_validator("pathway", mode="before")
    @classmethod
    def _read_pathway(cls, pathway: Any) -> str:
        code = "".join(filter(str.isalnum, str(pathway).lower()))  # SSP2-4.5 is ssp245
        if code not in PATHWAYS:
            raise UserError(
                f"There is no pathway '{str(pathway)[:40]}'.{did_you_mean(code, PATHWAYS)} "
                f"The pathways are {', '.join(PATHWAYS)}."
            )
        return code

    @field_validator("period", mode="before")
    @classmethod
    def _read_period(cls, period: Any) -> str:
        years = parse_years(",".join(map(str, period)) if isinstance(period, list) else str(period))
        first = (years[0] + years[-1]) // 2 - PERIOD_YEARS // 2 + 1
        first = min(max(first, FIRST_YEAR), LAST_YEAR - PERIOD_YEARS + 1)
        nearest = list(range(first, first + PERIOD_YEARS))
        if years != nearest:
            raise UserError(
                f"A projection's period is {PERIOD_YEARS} years in a row between {FIRST_YEAR} and "
                f"{LAST_YEAR}, and {format_years(years)[:40]} is not. The nearest is "
                f"{format_years(nearest)}."
            )
        return format_years(years)

    def global_warming(self, baseline: Sequence[int]) -> xr.DataArray:
        """Each member's global warming since the baseline years, in °C."""
        if self.warming_level is None:
            years = parse_years(str(self.period))
            since = members_warming(str(self.pathway), years, baseline).mean("year")
        else:
            start = _curves(DEFAULT_PATHWAY, baseline)[1].mean()
            models = patterns().models
            since = xr.DataArray([self.warming_level - start] * len(models), {"member": models})
        return since.round(6)

    def changes(self, places: xr.Dataset, baseline: Sequence[int]) -> xr.Dataset:
        """Each member's changes since the baseline years. NaN at a station without a position.

        ``warming`` (°C), ``rain_percent``, ``humidity_points`` and ``wind_percent`` are by member,
        station and month. The last two are the same in every month, and the members share one
        pattern of wind. ``warming_yearly`` and ``rain_percent_yearly``, by member and station, are
        for data without months. ``global_warming`` is by member. Sunshine has no projection.

        ``places`` has ``lat``, ``lon`` and ``country`` by station. If it has monthly precipitation
        too, the months' changes in rain add up to the year's.
        """
        return local_changes(places, baseline, self.global_warming(baseline))
