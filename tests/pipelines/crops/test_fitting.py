"""Fitting, on made-up harvests whose response to weather is known."""

import numpy as np
import pandas as pd
import pytest

from data_pipelines.crops.base import CHECKS
from data_pipelines.crops.fitting import default_features, fit_crop_model
from data_pipelines.crops.mean_model import ARRAYS, MAX_SITE_FACTOR
from data_pipelines.crops.model import open_model, save_model
from data_pipelines.errors import UserError
from data_pipelines.files import storage
from data_pipelines.places import geography
from tests.weather import YEARS, made_up

COUNTRIES = geography.country_centres().index[:30].to_numpy(str)
SHAPE = len(COUNTRIES), len(YEARS)
WHEAT, RICE, BARLEY, MAIZE = 15, 27, 44, 56
RNG = np.random.default_rng(0)
CLIMATE = np.linspace(8, 26, len(COUNTRIES))[:, None]
TEMPERATURE = CLIMATE + 0.03 * (YEARS - 2000) + RNG.normal(0, 0.7, SHAPE)
RAIN = RNG.uniform(500, 1200, (len(COUNTRIES), 1)) + RNG.normal(0, 80, SHAPE)
#: Richer countries are the colder ones, and every country gains at a rate of its own.
TECHNOLOGY = 2 - 0.08 * CLIMATE + RNG.uniform(0.01, 0.04, (len(COUNTRIES), 1)) * (YEARS - 2000)
OWN_SLOPES = np.resize([0.05, -0.05], len(COUNTRIES))[:, None]


def planted(temperature):
    return -0.004 * (temperature - 17) ** 2


def keyed(**variables):
    return made_up(**variables).assign_coords(station=COUNTRIES)


def harvests(effects):
    noise = np.random.default_rng(1)
    index = pd.MultiIndex.from_product([COUNTRIES, YEARS], names=["country", "year"])
    tables = [
        pd.DataFrame(
            {
                "crop_code": code,
                "area_ha": 50_000.0,
                "yield_t_ha": np.exp(TECHNOLOGY + effect + noise.normal(0, 0.03, SHAPE)).ravel(),
            },
            index,
        )
        for code, effect in effects.items()
    ]
    return pd.concat(tables).reset_index()


WEATHER = keyed(temperature=TEMPERATURE, precipitation=RAIN)
HARVESTS = harvests(
    {
        WHEAT: planted(TEMPERATURE),
        RICE: OWN_SLOPES * (TEMPERATURE - CLIMATE),
        BARLEY: 0,
        MAIZE: 0.0005 * RAIN,
    }
)


@pytest.fixture(scope="module")
def model():
    return fit_crop_model(WEATHER, HARVESTS)


def slope(model, crop, country, step):
    """The change in log yield over a step centred on a country's normal weather."""
    normal = model.arrays["normal"].sel(country=country).to_numpy()
    weather = normal + np.outer([-0.5, 0.5], step)
    before, after = model.response(weather[None], np.array([country]))[0]
    return (after - before)[model.crops.index(crop)]


@pytest.mark.parametrize("place", [4, 14, 25])
def test_a_planted_response_is_recovered_although_wealth_follows_the_climate(model, place):
    usual, country = TEMPERATURE[place].mean(), COUNTRIES[place]
    expected = planted(usual + 0.5) - planted(usual - 0.5)
    assert slope(model, "Wheat", country, [1, 0]) == pytest.approx(expected, abs=0.012)
    assert slope(model, "Maize", country, [0, 100]) == pytest.approx(0.05, abs=0.012)


def test_technology_is_not_taken_for_warming(model):
    # Yields gain about 2.5% a year while the weather warms by 0.03 °C, which looks like 80% a °C.
    slopes = [slope(model, "Barley", country, [1, 0]) for country in COUNTRIES]
    assert np.abs(slopes).max() < 0.01


def test_only_a_shared_response_has_skill_in_held_out_countries(model):
    skilled = dict(zip(model.crops, model.has_skill, strict=True))
    assert skilled == {"Wheat": True, "Rice": False, "Barley": False, "Maize": True}
    assert model.arrays["skill_years"].sel(crop="Barley") < 0.01
    assert model.arrays["skill_years"].sel(crop="Wheat") > 0.3


def test_a_response_of_a_countrys_own_has_skill_there_and_noise_has_none(model):
    slopes = [slope(model, "Rice", country, [1, 0]) for country in COUNTRIES]
    assert (np.sign(slopes) == np.sign(OWN_SLOPES[:, 0])).all()
    skilled = pd.DataFrame(model.has_skill_in(np.append(COUNTRIES, "???")), columns=model.crops)
    assert skilled["Rice"].iloc[:-1].mean() >= 0.9  # 39 years do not show it every time
    assert not skilled["Rice"].iloc[-1]
    assert not skilled["Barley"].any()


def test_the_usual_weather_gives_the_recent_yield_and_other_sites_stay_near_it(model):
    country = COUNTRIES[:1]
    recent = HARVESTS.query("country == @country[0] and crop_code == @WHEAT and year >= 2010")
    expected = np.exp(np.log(recent["yield_t_ha"]).mean())
    normal = model.arrays["normal"].sel(country=country).to_numpy()
    best = np.array([[17, normal[0, 1]]])
    assert model.yields(normal[None], normal, country)[0, 0, 0] == pytest.approx(expected)
    elsewhere = model.yields(best[None], best, country)[0, 0, 0]
    assert elsewhere == pytest.approx(expected * MAX_SITE_FACTOR)


def test_the_response_is_flat_beyond_the_training_range(model):
    weather = np.array([[[17, 800], [40, 800], [60, 800]]])
    _, hot, hotter = model.response(weather, COUNTRIES[:1])[0]
    assert hot == pytest.approx(hotter)
    assert model.covers(weather)[0, :, 0].tolist() == [True, False, False]


def test_a_few_fields_in_a_cold_country_do_not_widen_the_range(model):
    wheat = HARVESTS[HARVESTS["crop_code"] == WHEAT]
    area = np.where(wheat["country"].isin(COUNTRIES[:10]), 1000.0, 1e6)
    narrow = fit_crop_model(WEATHER, wheat.assign(area_ha=area))
    assert model.arrays["low"][0, 0] < 9
    assert narrow.arrays["low"][0, 0] > 12


def test_a_model_file_round_trips_and_holds_no_training_rows(model, tmp_path):
    save_model(model, tmp_path / "model.nc")
    stored = open_model(tmp_path / "model.nc").arrays
    assert stored.identical(model.arrays)
    assert set(stored.data_vars) == {*ARRAYS, *CHECKS}
    assert set(stored.dims) == {"crop", "feature", "landmark", "country"}
    marks = stored["landmark_position"] * stored["spread"] + stored["centre"]
    numbers = np.concatenate([array.values.ravel() for array in (marks, *stored.values())])
    for observed in (TEMPERATURE, RAIN, np.sqrt(RAIN), HARVESTS["yield_t_ha"]):
        assert not np.isin(np.round(observed, 10), numbers.round(10)).any()


def test_the_checks_find_planted_responses_and_none_in_noise_or_a_good_fits_errors(model):
    checks = model.checks
    assert checks.loc["Maize", "p_yield"] < 0.05
    assert checks.loc["Barley", "p_yield"] > 0.1
    assert (checks.loc[["Maize", "Barley"], "p_residual"] > 0.1).all()
    assert (checks["p_yield"] >= model.arrays["p_yield"].to_series()).all()


def test_the_checks_find_a_response_that_the_model_is_too_smooth_for():
    swing = (TEMPERATURE - CLIMATE - 0.03 * (YEARS - 2000)) / 0.7
    fitted = fit_crop_model(WEATHER, harvests({WHEAT: -0.05 * swing**2}))
    assert (fitted.checks.loc["Wheat"] < 0.05).all()


def test_a_model_without_checks_opens(model, tmp_path):
    storage.write_netcdf(model.arrays.drop_vars(CHECKS), tmp_path / "model.nc")
    assert open_model(tmp_path / "model.nc").checks is None


def test_an_incomplete_model_file_is_refused(model, tmp_path):
    storage.write_netcdf(model.arrays.drop_vars("reach"), tmp_path / "model.nc")
    with pytest.raises(UserError, match="lacks 'reach'"):
        open_model(tmp_path / "model.nc")


def test_the_papers_four_variables_are_used_where_the_dataset_has_them():
    rng = np.random.default_rng(2)
    more = {"humidity": 70, "wind_speed": 30, "rainy_days": 100}
    more = {name: rng.normal(mean, 3, SHAPE) for name, mean in more.items()}
    weather = keyed(temperature=TEMPERATURE, precipitation=RAIN, **more)
    fitted = fit_crop_model(weather, harvests({WHEAT: 0.01 * more["humidity"]}))
    assert fitted.features == ["temperature", "humidity", "wind_speed", "rainy_days"]
    assert slope(fitted, "Wheat", COUNTRIES[9], [0, 1, 0, 0]) == pytest.approx(0.01, abs=0.003)
    assert default_features(weather.drop_vars("humidity")) == ["temperature", "precipitation"]


def test_prices_are_medians_without_errors_or_lone_years():
    paid = {0: [100, 110, 900], 1: [120] * 3, 2: [130] * 3, 3: [1e6] * 3, 4: [140]}
    rows = [
        (COUNTRIES[place], WHEAT, 2019 - back, price)
        for place, prices in paid.items()
        for back, price in enumerate(prices)
    ]
    prices = pd.DataFrame(rows, columns=["country", "crop_code", "year", "price_usd_t"])
    fitted = fit_crop_model(WEATHER, HARVESTS, prices)
    assert fitted.crops == ["Wheat"]
    assert fitted.prices(COUNTRIES[:5])[:, 0].tolist() == [110, 120, 130, 120, 120]
    with pytest.raises(UserError, match="No crop has a price in 3"):
        fit_crop_model(WEATHER, HARVESTS, prices[prices["year"] == 2019])


@pytest.mark.parametrize(
    ("weather", "options", "message"),
    [
        (WEATHER.isel(station=slice(5)), {}, "best covered crop has that in 5"),
        (WEATHER.isel(year=slice(10)), {}, "best covered crop has that in 0"),
        (WEATHER, {"features": ["humidity"]}, "needs humidity"),
        (WEATHER, {"seasonal": True}, "month by month"),
        (keyed(temperature=CLIMATE + np.zeros(SHAPE)), {}, "temperature is the same in every"),
    ],
)
def test_data_that_cannot_give_a_model_is_refused(weather, options, message):
    with pytest.raises(UserError, match=message):
        fit_crop_model(weather, HARVESTS, **options)
