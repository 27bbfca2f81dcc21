"""What is at stake in a place: its people, cropland and income. See docs/world-model.md."""

import pandas as pd

from data_pipelines import bundled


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
