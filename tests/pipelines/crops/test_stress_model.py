"""The seasonal model: its seasons, its stresses, its fit, and the bundled file."""

import numpy as np
import pandas as pd
import pytest

from data_pipelines.crops import provinces
from data_pipelines.crops.base import CHECKS
from data_pipelines.crops.model import open_model, save_model, seasonal_model
from data_pipelines.crops.stress import features, regression, warming
from data_pipelines.crops.stress.fitting import fit_stress_model, national_fields
from data_pipelines.crops.stress.seasons import Season
from data_pipelines.crops.stress.traits import HEAT_SLOPES, MAIN_CROPS, TRAITS
from data_pipelines.errors import UserError
from data_pipelines.places import geography
from measurements.crop_skill import hottest_third, in_us_states
from scripts.build_crop_models import build_seasonal
from scripts.fit_heat_slopes import heat_slopes
from tests.weather import YEARS, made_up

WAVE = -np.cos(np.arange(12) * np.pi / 6)
COUNTRIES = geography.country_centres().index[:20].to_numpy(str)
MAIZE, RYE = 56, 71


def last_month(crop, country):
    normal = seasonal_model().arrays["normal"].sel(country=[country]).to_numpy()
    season = national_fields(crop, np.array([country]), normal).season
    return int(season.end.item() + 0.5)


@pytest.mark.parametrize(
    ("crop", "country", "ends"),
    [
        ("Wheat", "IND", {3, 4}),
        ("Wheat", "EGY", {4, 5}),
        ("Wheat", "FRA", {6, 7}),
        ("Wheat", "AUS", {10, 11}),
        ("Maize", "USA", {9, 10}),
        ("Maize", "EGY", {9, 10}),
        ("Maize", "ZAF", {3, 4}),
        ("Rice", "IND", {9, 10}),
        ("Potatoes", "BGD", {2, 3}),
        ("Potatoes", "POL", {8, 9}),
    ],
)
def test_seasons_end_when_farmers_harvest(crop, country, ends):
    assert last_month(crop, country) in ends


def terms(temperature, rain, season, irrigated=0.0):
    found = features.season_terms(
        features.with_year_before(temperature[None]),
        features.with_year_before(rain[None]),
        np.array([30.0]),
        season,
        TRAITS["Maize"],
        np.array([irrigated]),
    )
    return pd.DataFrame(found[0], columns=features.TERMS)


def test_a_season_weighs_part_months_and_reaches_into_the_year_before():
    temperature = np.arange(36.0).reshape(3, 12)
    found = terms(temperature, np.full((3, 12), 50.0), Season(np.array([2.5]), 5))["temperature"]
    assert np.isnan(found[0])
    assert found[1] == pytest.approx((0.5 * 9 + 10 + 11 + 12 + 13 + 0.5 * 14) / 5)


def test_only_a_gap_that_the_season_reads_loses_the_year():
    temperature, rain = np.full((3, 12), 20.0), np.full((3, 12), 50.0)
    rain[0, 8], rain[1, 1], rain[2, 0] = np.nan, np.nan, np.nan
    found = terms(temperature, rain, Season.of_months(np.array([5]), 4))
    assert found.notna().all(axis=1).tolist() == [True, False, True]


def test_the_expected_excess_is_that_of_normal_hours():
    hours = np.random.default_rng(0).normal(27, features.SPREAD, 10**6)
    expected = features.expected_excess(np.array(27.0 - 29))
    assert expected == pytest.approx((hours - 29).clip(0).mean(), rel=0.005)


def test_irrigation_relieves_heat_and_dryness():
    weather = np.full((1, 12), 28.0), np.full((1, 12), 20.0), Season(np.array([9.5]), 5)
    ratio = (terms(*weather, irrigated=1.0) / terms(*weather)).loc[0]
    assert ratio[["heat", "dry", "wet"]].tolist() == pytest.approx([0.6, 0.2, 1])


def test_a_trend_never_sees_the_years_that_are_held_out():
    values = np.random.default_rng(0).normal(size=(1, len(YEARS), 1))
    held = regression.blocks(YEARS)[3]
    changed = values + 9 * held[:, None]
    trends = [v - regression.swings(v, YEARS, ~held[None]) for v in (values, changed)]
    np.testing.assert_allclose(*trends, atol=1e-9)


@pytest.fixture(scope="module")
def planted():
    """Maize that dry summers harm, and rye that ignores the weather."""
    rng, shape = np.random.default_rng(0), (len(COUNTRIES), len(YEARS))
    temperature = 12 + 8 * WAVE + rng.normal(0, 0.5, (*shape, 12))
    wetness = rng.normal(0, 0.3, shape)
    rain = 60 * np.exp(wetness[..., None] + 0.3 * WAVE)
    weather = made_up(temperature_monthly=temperature, precipitation_monthly=rain)
    index = pd.MultiIndex.from_product([COUNTRIES, YEARS], names=["country", "year"])
    trend = 1 + 0.02 * (YEARS - 2000)
    tables = [
        pd.DataFrame({"crop_code": code, "area_ha": 5e4, "yield_t_ha": np.exp(log).ravel()}, index)
        for code, effect in {MAIZE: 0.3 * wetness, RYE: 0}.items()
        for log in [trend + effect + rng.normal(0, 0.04, shape)]
    ]
    return weather.assign_coords(station=COUNTRIES), pd.concat(tables).reset_index()


def test_a_fit_finds_a_planted_response_and_no_skill_in_noise(planted, tmp_path):
    model = fit_stress_model(*planted)
    assert dict(zip(model.crops, model.has_skill, strict=True)) == {"Maize": True, "Rye": False}
    assert model.arrays["skill_years"].sel(crop="Maize") > 0.7
    assert (model.arrays["slope"].drop_sel(term="warmth") <= 0).all()
    save_model(model, tmp_path / "model.nc")
    stored = open_model(tmp_path / "model.nc")
    assert stored.arrays.identical(model.arrays)
    assert type(stored) is type(model)
    assert "year" not in stored.arrays.dims


def test_data_that_cannot_give_a_model_is_refused(planted):
    weather, harvests = planted
    with pytest.raises(UserError, match="month by month"):
        fit_stress_model(weather.drop_vars("precipitation_monthly"), harvests)
    with pytest.raises(UserError, match="best covered crop has that in 5"):
        fit_stress_model(weather.isel(station=slice(5)), harvests)
    steady = weather.assign(temperature_monthly=weather["temperature_monthly"] * 0 + 12)
    with pytest.raises(UserError, match="temperature is the same in every year"):
        fit_stress_model(steady, harvests)


def test_the_bundled_model_has_the_skill_that_the_manual_states():
    skill = seasonal_model().arrays[["skill_weighted", "skill_years"]].to_dataframe()
    assert (skill.loc[list(MAIN_CROPS)].mean() >= [0.15, 0.075]).all()
    assert (skill.loc[["Maize", "Wheat", "Barley"], "skill_weighted"] >= [0.19, 0.19, 0.26]).all()
    assert not seasonal_model().has_skill[skill.index.isin(["Rice", "Sorghum"])].any()


def test_warming_lowers_world_production_about_as_published():
    ratio = warming.per_global_degree(seasonal_model()) / pd.Series(warming.PUBLISHED)
    assert ratio.dropna().between(0.48, 2).tolist() == [True] * 4


@pytest.mark.parametrize("crop", seasonal_model().crops)
def test_hot_countries_lose_more_with_every_degree(crop):
    found = hottest_third(seasonal_model(), crop)
    assert (found["gain at +4"], found["loss ever shrinks"]) == (0, 0)


def test_the_heat_slopes_are_those_of_us_states_and_predict_their_later_years(shared):
    assert heat_slopes(shared) == pytest.approx(HEAT_SLOPES, abs=0.011)
    assert in_us_states(shared, seasonal_model(), "Maize") >= 30


def test_the_bundled_model_matches_a_rebuild(shared):
    ours, theirs = seasonal_model().arrays, build_seasonal(shared).arrays
    # Coefficients of a wide kernel differ between machines while their sum does not.
    for name in set(ours.data_vars) - {"coefficient", *CHECKS}:
        np.testing.assert_allclose(ours[name], theirs[name], atol=2e-3, err_msg=name)


@pytest.mark.parametrize("crop", [*seasonal_model().crops, "Quinoa"])
def test_each_countrys_provinces_hold_all_of_its_area(crop):
    table = provinces.distribution(crop)
    np.testing.assert_allclose(table.groupby("country")["share"].sum(), 1, atol=1e-4)
    assert table["irrigated"].between(0, 1).all()


def test_crops_lie_where_they_are_known_to_grow():
    def leader(crop, country):
        return provinces.distribution(crop).query(f"country == '{country}'")["share"].idxmax()

    assert [leader(crop, "USA") for crop in ("Maize", "Rice")] == ["US-IA", "US-AR"]
    assert [leader(crop, "IND") for crop in ("Wheat", "Soybeans")] == ["IN-UP", "IN-MP"]
    assert provinces.distribution("Sugar cane").loc["US-IA", "share"] < 1e-4
    egypt, poland = provinces.national_irrigation("Wheat", np.array(["EGY", "POL"]))
    assert poland < 0.05 < 0.95 < egypt
