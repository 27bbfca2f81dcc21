"""Each country's population and income."""

import geopandas as gpd
import pandas as pd

from data_pipelines.places import geography
from scripts.build_geography import TERRITORIES, read_countries
from scripts.world.inputs import Inputs

#: GeoNames does not date its countries' populations. They are the World Bank's for this year.
GEONAMES_YEAR = 2018


def country_figures(inputs: Inputs) -> pd.DataFrame:
    """``population`` and ``income_usd`` per person, with their years and source, by ISO code."""
    path = inputs.natural_earth / "ne_10m_admin_0_countries_lakes.shp"
    raw = gpd.read_file(path, ignore_geometry=True).set_index("ADM0_A3")
    units = raw.join(read_countries(inputs.natural_earth)["country"], how="inner")
    # The GDP of a breakaway unit is a guess, so the most populous unit gives the income.
    main = units.sort_values("POP_EST").groupby("country").last()
    income = 1e6 * main["GDP_MD"] / main["POP_EST"]
    table = pd.DataFrame(
        {
            "population": units.groupby("country")["POP_EST"].sum().round(),
            "population_year": main["POP_YEAR"],
            "income_usd": income.where(main["GDP_MD"] > 0).round(),
            "income_year": main["GDP_YEAR"].where(main["GDP_MD"] > 0),
            "source": "Natural Earth",
        }
    )
    # Natural Earth counts these with the country that governs them, and has no GDP for them.
    territories = [row[0] for row in TERRITORIES.values()]
    people = inputs.geonames("countries").set_index("iso3").loc[territories, "population"]
    apart = people.to_frame().assign(population_year=GEONAMES_YEAR, source="GeoNames")
    table.loc["FRA", "population"] -= people[["GUF", "GLP", "MTQ", "REU", "MYT"]].sum()
    years = dict.fromkeys(["population_year", "income_year"], "Int16")
    table = pd.concat([table, apart]).astype(years).rename_axis("country")
    return table.loc[geography.countries()["country"]]
