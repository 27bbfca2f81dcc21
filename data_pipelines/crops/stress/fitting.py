"""Fit the seasonal model from monthly weather and FAO's national yields, areas and prices."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
import xarray as xr
from numpy.typing import NDArray

from data_pipelines.crops import provinces
from data_pipelines.crops.country_weather import MAX_DISTANCE_KM, country_weather
from data_pipelines.crops.harvests import Harvests
from data_pipelines.crops.regression import dependence_checks
from data_pipelines.crops.season import SEASON_VARIABLES, require_months
from data_pipelines.crops.stress.features import SCALES, with_year_before
from data_pipelines.crops.stress.model import (
    ARRAYS,
    KERNEL_TERMS,
    METHOD,
    OWN_TERMS,
    Fields,
    StressModel,
)
from data_pipelines.crops.stress.regression import Panel, blocks, explained, fit_panels
from data_pipelines.crops.stress.seasons import MONTHS, crop_season
from data_pipelines.crops.stress.traits import traits_of
from data_pipelines.errors import UserError
from data_pipelines.places import geography
from data_pipelines.progress import Progress
from data_pipelines.sources import Source
from data_pipelines.weather.dataset import sources_of
from hdiv_core.arrays import Floats

#: FAO books a harvest that ends by mid-February under the year before.
BOOKED_EARLIER = 1.5
_DIMENSIONS = {
    "slope": ("term",),
    "centre": ("axis",),
    "spread": ("axis",),
    "landmark_position": ("landmark", "axis"),
    "coefficient": ("landmark",),
    "gain": ("country",),
    "national_slope": ("country", "own_term"),
    "national_skill": ("country",),
}


def national_fields(crop: str, countries: NDArray[np.str_], normals: Floats) -> Fields:
    """Whole countries as places. ``normals`` is (country, variable, month)."""
    warmth, rain = normals.swapaxes(0, 1)
    lat = geography.country_centres()["lat"].reindex(countries).to_numpy()
    irrigated = provinces.national_irrigation(crop, countries)
    season = crop_season(traits_of(crop).habit, warmth, rain, irrigated)
    return Fields(countries, lat, warmth, rain, season, irrigated)


def crop_panel(
    crop: str, rows: pd.DataFrame, fields: Fields, weather: Floats, years: NDArray[np.int_]
) -> Panel:
    """``weather`` is (place, year, variable, month), from a year before ``years`` to one after.

    ``rows`` has ``country``, ``year``, ``area_ha`` and ``yield_t_ha``.
    """
    terms = fields.terms(
        crop, with_year_before(weather[:, :, 0]), with_year_before(weather[:, :, 1])
    )
    earlier = fields.season.end[:, None, None] <= BOOKED_EARLIER
    terms = np.where(earlier, terms[:, 2:], terms[:, 1:-1])
    yields = rows.pivot(index="country", columns="year", values="yield_t_ha")
    log_yield = np.log(yields.reindex(index=fields.country, columns=years).to_numpy())
    log_yield[np.isnan(terms).any(axis=-1)] = np.nan
    tonnes = (rows["area_ha"] * rows["yield_t_ha"]).groupby(rows["country"]).mean()
    production = tonnes[fields.country].to_numpy()
    return Panel(
        years,
        log_yield,
        production,
        terms,
        fields.usual(crop),
        fields.usual(crop, 1),
        traits_of(crop).heat_slope,
    )


class Training:
    """Countries' monthly weather beside their harvests: a panel for each crop."""

    def __init__(
        self, weather: pd.DataFrame, production: pd.DataFrame, prices: pd.DataFrame | None
    ) -> None:
        """``weather`` is a monthly table from ``country_weather``."""
        placed = weather[weather["country"].isin(geography.country_centres().index)]
        table = placed.set_index(["country", "year"]).sort_index()
        # A season can reach into the years on either side, so only years that have both count.
        country, year = (table.index.get_level_values(name) for name in ("country", "year"))
        whole = np.all(
            [pd.MultiIndex.from_arrays([country, year + k]).isin(table.index) for k in (-1, 1)], 0
        )
        usable = table.index[whole].to_frame(index=False)
        harvests = Harvests.beside(usable, production, prices, "monthly temperature and rain")
        self.harvests = harvests.without_sugar_prices()

        rows = self.harvests.rows
        self.years = np.arange(rows["year"].min(), rows["year"].max() + 1)
        self.normals = table[year.isin(self.years)].groupby("country").mean()
        span = range(self.years[0] - 1, self.years[-1] + 2)
        self.fields: dict[str, Fields] = {}
        self.panels: dict[str, Panel] = {}
        for code, crop in self.harvests.crops.items():
            grown = rows[rows["crop_code"] == code]
            countries = np.unique(grown["country"].to_numpy(str))
            months = table.reindex(pd.MultiIndex.from_product([countries, span])).to_numpy(
                copy=True
            )
            months = months.reshape(len(countries), len(span), 2, 12)
            months[:, :, 1] = months[:, :, 1].clip(0)  # a mean of departures can overshoot
            normals = self.normals.loc[countries].to_numpy().reshape(-1, 2, 12)
            fields = national_fields(crop, countries, normals)
            self.fields[crop] = fields
            self.panels[crop] = crop_panel(crop, grown, fields, months, self.years)


def held_out(
    panels: Mapping[str, Panel], progress: Progress | None = None
) -> dict[str, tuple[Floats, Floats]]:
    """Each crop's actual and predicted swings, from fits and trends that never saw their block."""
    folds = blocks(next(iter(panels.values())).years)
    swings = {crop: np.full((2, *panel.known.shape), np.nan) for crop, panel in panels.items()}
    for done, held in enumerate(folds):
        if progress:
            progress(done, len(folds), "Testing on years left out")
        for crop, (_, actual, predicted) in fit_panels(panels, ~held).items():
            swings[crop][:, :, held] = actual[:, held], predicted[:, held]
    return {crop: (actual, predicted) for crop, (actual, predicted) in swings.items()}


def fit_stress_model(
    weather: xr.Dataset,
    production: pd.DataFrame,
    prices: pd.DataFrame | None = None,
    *,
    method: str = "auto",
    max_distance_km: float = MAX_DISTANCE_KM,
    progress: Progress | None = None,
) -> StressModel:
    """Fit every field crop that enough countries of a monthly dataset grow."""
    require_months(weather, SEASON_VARIABLES, "A model of the growing season")
    table = country_weather(
        weather, SEASON_VARIABLES, method=method, max_distance_km=max_distance_km, monthly=True
    )
    training = Training(table, production, prices)
    for name in SEASON_VARIABLES:
        if table.filter(like=name).groupby(table["country"]).nunique().max(axis=None) == 1:
            raise UserError(f"{name} is the same in every year, so it explains nothing.")
    return fit_training(
        training, f"Fitted on {weather.attrs['title']}", sources_of(weather), progress
    )


def fit_training(
    training: Training, title: str, sources: Sequence[Source], progress: Progress | None = None
) -> StressModel:
    """Test on blocks of years left out, then fit on all years."""
    tests, fits = held_out(training.panels, progress), []
    for crop, (fit, _, _) in fit_panels(training.panels, training.years > 0).items():
        found = fit | _scores(training.panels[crop], *tests[crop])
        variables = {name: (_DIMENSIONS.get(name, ()), value) for name, value in found.items()}
        fits.append(xr.Dataset(variables, {"country": training.fields[crop].country.tolist()}))
    countries = training.harvests.shares().index
    normals = training.normals.reindex(countries).to_numpy().reshape(-1, 2, 12).round(1)
    common = xr.Dataset(
        {"normal": (("country", "feature", "month"), normals)},
        {
            "feature": list(SEASON_VARIABLES),
            "month": np.arange(1, 13),
            "term": list(SCALES),
            "own_term": list(SCALES)[:OWN_TERMS],
        },
    )
    arrays = training.harvests.stored(fits, common, ARRAYS, title, [*sources, *provinces.SOURCES])
    return StressModel(arrays.assign_attrs(method=METHOD, season_months=MONTHS))


def _scores(panel: Panel, actual: Floats, predicted: Floats) -> dict[str, Floats | float]:
    """Held-out scores, rounded as displayed so that verdicts match the page."""
    known = panel.known
    errors, variance = (np.nansum(x**2, axis=1) for x in (actual - predicted, actual))
    country, step = np.nonzero(known)
    weather = panel.terms[known][:, KERNEL_TERMS].astype(float)
    left = (actual - predicted)[known]
    return {
        "skill_years": round(explained(actual, predicted), 3),
        "skill_weighted": round(explained(actual, predicted, panel.production), 3),
        "national_skill": (1 - errors / variance.clip(1e-12)).round(3),
        "coldest": np.quantile(weather[:, 0], 0.01).round(1),
        "warmest": np.quantile(weather[:, 0], 0.99).round(1),
        "countries": len(known),
        "country_years": known.sum(),
        **dependence_checks(weather, actual[known], left, country, panel.years[step]),
    }
