import numpy as np

from data_pipelines.places.catalogue import known_regions
from data_pipelines.places.exposure import country_figures, province_exposure


def test_provinces_add_up_to_their_country():
    provinces, exposure = known_regions("province"), province_exposure()
    assert set(exposure.index) == set(provinces.index)
    assert (exposure >= 0).all(axis=None)
    people = exposure["people"].groupby(provinces["parent"]).sum()
    np.testing.assert_allclose(people, country_figures()["population"][people.index], atol=100)


def test_people_and_cropland_are_where_they_are_known_to_be():
    exposure = province_exposure()
    assert 7.5e9 < exposure["people"].sum() < 7.9e9
    assert 35e6 < exposure.at["US-CA", "people"] < 45e6
    assert 9e6 < exposure.at["US-IA", "cropland_ha"] < 12e6


def test_every_populous_country_has_a_dated_income():
    figures = country_figures()
    assert set(figures.index) == set(known_regions("country").index)
    assert figures[figures["population"] > 1e6].notna().all(axis=None)
    kenya = figures.loc["KEN"]
    assert (kenya["income_year"], round(kenya["gdp_usd"] / 1e9)) == (2019, 96)
