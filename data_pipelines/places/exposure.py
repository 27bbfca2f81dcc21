"""What is at stake in a place: its people, cropland and income. See docs/world-model.md."""

from functools import cache

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from data_pipelines import bundled
from hdiv_core.arrays import Floats

#: The GDP per person, in USD, of the country for which defaults are stated.
RICH_INCOME = 60_000
#: Beyond this, GDP per person says more about commuters and company seats than about residents.
HIGHEST_INCOME = 90_000


def province_exposure() -> pd.DataFrame:
    """``people`` and ``cropland_ha`` by province code.

    Both are estimates. People add up to the country's population, and are shared among its
    provinces by their towns and farmland, not by a census.
    """
    return pd.read_csv(bundled.PROVINCE_EXPOSURE, index_col="province")


def country_figures() -> pd.DataFrame:
    """Population and income by ISO 3166 alpha-3 code.

    Columns: ``population`` and ``population_year``; ``income_usd`` (GDP per person), ``gdp_usd``
    and ``income_year``, which are missing for some small territories; and ``source``.
    """
    years = dict.fromkeys(["population_year", "income_year"], "Int16")
    table = pd.read_csv(bundled.COUNTRY_FIGURES, index_col="country", dtype=years)
    return table.assign(gdp_usd=table["population"] * table["income_usd"])


@cache
def _incomes() -> tuple[pd.Series, float]:
    known = country_figures().dropna(subset="income_usd")
    return known["income_usd"], known["gdp_usd"].sum() / known["population"].sum()


def incomes(countries: ArrayLike) -> Floats:
    """GDP per person in USD for alpha-3 codes, and the world's where a country's is unknown."""
    known, world = _incomes()
    return known.reindex(np.asarray(countries)).fillna(world).to_numpy(float)


def by_income(countries: ArrayLike, elasticity: float) -> Floats:
    """What an amount at ``RICH_INCOME`` is multiplied by in each country."""
    return (incomes(countries).clip(max=HIGHEST_INCOME) / RICH_INCOME) ** elasticity
