"""Both crop decisions, with the bundled models, on made-up weather."""

import numpy as np
import pandas as pd
import pytest

from data_pipelines.analysis.evidence import evidence
from data_pipelines.crops.model import bundled_models
from data_pipelines.decisions.base import InputData
from data_pipelines.decisions.crops.choice import CropChoice
from data_pipelines.decisions.crops.shares import CropShares
from data_pipelines.errors import UserError
from data_pipelines.spec.spec import make_spec
from tests.weather import YEARS, made_up, run, series

SHARES, CHOICE = "crop-shares", "crop-choice"
both = pytest.mark.parametrize("kind", [SHARES, CHOICE])
FOUR_MONTHS = {"crop_seasons": False}
MODEL = bundled_models()["temperature-precipitation"]
IOWA = {"lat": 42.0, "lon": -93.6, "country": "USA"}
KOREA = {"lat": 36.0, "lon": 127.0, "country": "KOR"}
JAPAN = {"lat": 36.4, "lon": 140.4, "country": "JPN"}
CYCLE = np.array([-14, -12, -6, 0, 6, 11, 13, 12, 9, 1, -6, -14])


def yearly(before=11, after=13, rain=750, place=IOWA):
    return made_up(
        temperature=series(before, after, 0.4),
        precipitation=series(rain, rain, rain / 8, seed=1),
        **place,
    )


def monthly(warming=0, cycle=CYCLE, rain=90):
    """Iowa, where the second period is warmer by ``warming``, which may differ by month."""
    temperature = series(10, 10, 0.3)[..., None] + cycle + np.outer(YEARS >= 2000, warming)
    rain = np.zeros_like(temperature) + rain
    return made_up(temperature_monthly=temperature, precipitation_monthly=rain, **IOWA)


def row(dataset, kind, settings=None, **parameters):
    return run(dataset, kind, settings, **parameters).table.iloc[0]


def behind(dataset, kind, **parameters):
    spec = make_spec({"decision": {"kind": kind, **parameters}})
    return evidence(InputData(dataset, bundled_models()), spec, "000")


def values(dataset, **parameters):
    """Each candidate's mean value in the first period."""
    return -behind(dataset, CHOICE, **parameters).mean_losses["before"]


def shares(dataset, **parameters):
    return behind(dataset, SHARES, **parameters).plans["before"]


def test_warming_moves_land_away_from_maize_and_steady_weather_moves_none():
    warmed = row(yearly(11, 14), SHARES)
    assert warmed["status"] == "detected"
    assert "of the land from maize to" in warmed["advice"]
    assert row(yearly(11, 11), SHARES)["status"] == "not_detected"


def test_the_best_crop_changes_when_warming_overtakes_a_close_leader():
    close = behind(yearly(11, 14), CHOICE).mean_losses.mean(axis=1)
    found = row(yearly(11, 14), CHOICE, costs={"Maize": close["Soybeans"] - close["Maize"]})
    assert (found["status"], found["advice"]) == ("detected", "Change from maize to soybeans")


def test_unchanged_weather_gives_the_observed_shares():
    steady = made_up(temperature=series(11, 11, 0), precipitation=series(750, 750, 0), **IOWA)
    found = shares(steady)
    observed = MODEL.arrays["area_share"].sel(country="USA", crop=found.index).to_numpy()
    assert found.to_numpy() == pytest.approx(observed / observed.sum())


@pytest.mark.parametrize("elasticity", [0.29, 0.8])
def test_areas_answer_prices_with_the_stated_elasticity(elasticity):
    steady = made_up(temperature=series(11, 11, 0), precipitation=series(750, 750, 0), **IOWA)
    prices = pd.Series(MODEL.prices(np.array(["USA"]))[0], MODEL.crops)
    usual = shares(steady, elasticity=elasticity)
    gained = [
        shares(steady, elasticity=elasticity, prices={crop: prices[crop] * 1.001})[crop] - share
        for crop, share in usual.items()
    ]
    assert sum(gained) / 0.001 == pytest.approx(elasticity, rel=0.001)


def test_land_that_moves_readily_makes_keeping_the_old_mix_dearer():
    low, high = (row(yearly(), SHARES, elasticity=e)["regret"] for e in (0.1, 0.4))
    assert high == pytest.approx(4 * low, rel=0.05)


@both
def test_only_chosen_crops_are_candidates(kind):
    assert set(behind(yearly(), kind).plans.index) == {"Maize", "Soybeans", "Wheat"}
    chosen = ["Wheat", "Soybeans", "Oats"]
    assert set(behind(yearly(), kind, crops=chosen).plans.index) == {"Wheat", "Soybeans"}
    assert "cropland, and so left out: oats" in row(yearly(), kind, crops=chosen)["caution"]
    assert row(yearly(), kind, crops=["Oats"])["reason"].startswith("No chosen crop is grown")


@both
def test_a_higher_price_favours_a_crop_and_a_cost_harms_it(kind):
    usual = behind(yearly(), kind).plans["before"]
    assert behind(yearly(), kind, prices={"Wheat": 2000}).plans["before"]["Wheat"] > usual["Wheat"]
    assert behind(yearly(), kind, costs={"Maize": 900}).plans["before"]["Maize"] < usual["Maize"]


def test_values_are_tonnes_times_the_chosen_worth_less_costs():
    tonnes = values(yearly(), prices={"Maize": 1})["Maize"]
    maize = MODEL.arrays.sel(crop="Maize", country="USA")
    assert 8 < tonnes < 12
    assert values(yearly())["Maize"] == pytest.approx(tonnes * maize["price"].item())
    world = values(yearly(), price_source="world", costs={"Maize": 100})["Maize"]
    assert world == pytest.approx(tonnes * maize["world_price"].item() - 100)
    assert values(yearly(), value="calories")["Maize"] == pytest.approx(tonnes * 3.56)


@both
def test_world_prices_shrink_what_is_at_stake_where_rice_is_dear(kind):
    korea = yearly(rain=1300, place=KOREA)
    assert row(korea, kind, price_source="world")["stake"] < row(korea, kind)["stake"] / 3


@both
def test_calories_have_their_own_unit_and_source(kind):
    result = run(yearly(), kind, value="calories")
    assert result.unit == "million kcal/ha a year"
    assert 10 < result.table["stake"].iloc[0] < 45
    assert any("Food energy" in source.title for source in result.sources)


def test_aversion_to_risk_favours_the_steadier_crop():
    dataset = yearly(11, 11)
    yearly_values = -behind(dataset, CHOICE).problem.losses[0].to_pandas().dropna(axis=1)
    assert yearly_values.std().idxmax() == "Maize"
    assert shares(dataset, risk_aversion=3)["Maize"] < shares(dataset)["Maize"]
    shortfall = (yearly_values.mean() - yearly_values).clip(lower=0).loc[:1999].mean()
    charged = values(dataset) - values(dataset, risk_aversion=3)
    assert charged.to_dict() == pytest.approx((3 * shortfall).to_dict())


@both
def test_only_warming_inside_the_season_counts(kind):
    hot_spring = monthly(np.isin(np.arange(1, 13), [2, 3, 4, 5]) * 4.0)

    def warming(**season):
        found = row(hot_spring, kind, **season, **FOUR_MONTHS)
        return found["temperature_after"] - found["temperature_before"]

    assert warming() == pytest.approx(0, abs=0.2)
    assert warming(season_start=5) == pytest.approx(1, abs=0.2)
    assert warming(season_start=5, season_months=2) == pytest.approx(2, abs=0.2)
    summer, may = (
        row(hot_spring, kind, season_start=month, **FOUR_MONTHS)["impact"] for month in (6, 5)
    )
    assert may > abs(summer) + 10


def test_the_season_is_named_and_may_cross_the_new_year():
    north, south = monthly(2), monthly(2, np.roll(CYCLE, 6))
    result = run(south, SHARES, **FOUR_MONTHS)
    assert "weather shown is that of the growing season: December to March" in str(result.about)
    assert result.table["years_before"].iloc[0] == 18
    assert result.about["season_months"] == "4"
    found = result.table.iloc[0]
    assert row(south, SHARES, season_start=12, **FOUR_MONTHS).equals(found)
    assert found["regret"] == pytest.approx(row(north, SHARES, **FOUR_MONTHS)["regret"], rel=0.2)


def test_a_longer_season_is_not_taken_for_a_wetter_one():
    even = monthly(cycle=np.full(12, 10))
    assert (
        row(even, CHOICE, season_months=8, season_start=1, **FOUR_MONTHS)["precipitation_before"]
        == 8 * 90
    )
    long, short = (
        values(even, season_start=1, season_months=months, **FOUR_MONTHS) for months in (8, 4)
    )
    assert long.to_dict() == pytest.approx(short.to_dict())


def test_a_scenario_is_read_over_the_observed_season():
    # Warming this much would move the place's own season out of its dry summer.
    dataset = monthly(rain=40)
    found = row(dataset, SHARES, {"after": "1981-1999", "scenario": {"warming": 9}})
    assert found["temperature_after"] - found["temperature_before"] == pytest.approx(9)


@both
def test_a_scenario_beyond_the_training_range_gets_a_caution(kind):
    mild, hot = (row(monthly(), kind, {"scenario": {"warming": w}}, **FOUR_MONTHS) for w in (1, 9))
    assert "range" not in mild["caution"]
    assert "scenario leaves the model's range for wheat and soybeans" in hot["caution"]
    assert hot["status"] == mild["status"]


def test_a_scenario_does_not_move_the_plan_of_the_observed_years():
    mild, hot = (
        row(yearly(), SHARES, {"scenario": {"warming": w}}, risk_aversion=1) for w in (1, 5)
    )
    assert mild["loss_before"] == pytest.approx(hot["loss_before"])
    assert mild["regret"] < hot["regret"]


def test_the_model_suits_the_dataset_unless_one_is_named():
    def title(dataset, **parameters):
        return run(dataset, SHARES, **parameters).about["crop_model_title"]

    counted = made_up(temperature=series(11, 12, 0.4), rainy_days=series(110, 110, 9), **IOWA)
    assert title(monthly()).startswith("Heat and water")
    assert title(monthly(), **FOUR_MONTHS).startswith("Growing-season")
    assert title(yearly()) == title(monthly(), model="temperature-precipitation") == MODEL.title
    assert title(counted).endswith("rainy days")
    input_data = InputData(yearly(), bundled_models())
    assert CropShares.offered("model", input_data) == ["temperature-precipitation"]
    assert CropChoice.offered("prices", input_data) == sorted(MODEL.crops)


@both
def test_the_area_limit_can_be_lifted(kind):
    assert "Potatoes" not in behind(yearly(), kind).plans.index
    assert behind(yearly(), kind, min_area_percent=0).plans["before"]["Potatoes"] > 0


@both
@pytest.mark.parametrize(
    ("dataset", "reason", "lifted"),
    [
        (yearly(1, 2, 1300, JAPAN), "Weather outside the crop model's", "within_training_range"),
        (yearly(place={**IOWA, "lat": 68.0, "lon": -152.0}), "No farmland", "near_farmland"),
        (yearly(place={**IOWA, "lat": np.nan, "lon": np.nan}), "No position", "near_farmland"),
    ],
)
def test_a_limit_refuses_a_station_until_it_is_lifted(kind, dataset, reason, lifted):
    refused = row(dataset, kind)
    assert (refused["status"], refused["reason"][: len(reason)]) == ("not_applicable", reason)
    assert np.isnan(refused["regret"])
    assert row(dataset, kind, **{lifted: False})["regret"] >= 0


def test_weather_outside_the_range_is_never_silent():
    assert "outside the model's range: soybeans" in row(yearly(rain=300), SHARES)["caution"]
    lifted = row(yearly(rain=300), SHARES, within_training_range=False)
    assert "range for soybeans, where yields are held flat" in lifted["caution"]


def test_a_country_without_statistics_has_no_shares_to_start_from():
    nowhere = yearly(place={**IOWA, "country": ""})
    assert row(nowhere, CHOICE)["reason"] == "No crop statistics for this country"
    assert row(nowhere, CHOICE, min_area_percent=0)["regret"] >= 0
    assert row(nowhere, SHARES, min_area_percent=0)["reason"].startswith("No statistics on")


def test_a_crop_without_skill_is_flagged_only_where_it_drives_a_change():
    korea, crops = yearly(rain=1300, place=KOREA), {"min_area_percent": 3}
    assert row(korea, SHARES)["caution"] == ""
    assert "no skill for barley" in row(korea, SHARES, crops=["Rice", "Barley"], **crops)["caution"]
    assert row(korea, CHOICE, crops=["Rice", "Barley"], **crops)["caution"] == ""


@both
@pytest.mark.parametrize(
    ("dataset", "parameters", "message"),
    [
        (yearly(), {"crops": ["Weat"]}, "no crop 'Weat'. Did you mean 'Wheat'"),
        (yearly(), {"costs": {"rice": 1}}, "Did you mean 'Rice'"),
        (yearly(), {"prices": {"Rice": 0}}, "greater than 0"),
        (yearly(), {"prices": {"Rice": np.nan}}, "prices.Rice"),
        (yearly(), {"value": "calories", "costs": {"Rice": 1}}, "against calories"),
        (yearly(), {"season_start": 5}, "A growing season needs .* only yearly values"),
        (yearly(), {"model": "growing-season"}, "month by month"),
        (yearly(), {"model": "mine"}, "no crop model 'mine'"),
        (monthly(), {"model": "temperature-precipitation", "season_months": 6}, "whole years"),
        (made_up(wind_speed=series(3, 3, 0.1)), {}, "needs temperature and precipitation, or"),
    ],
)
def test_mistakes_are_named(kind, dataset, parameters, message):
    with pytest.raises(UserError, match=message):
        run(dataset, kind, **parameters)
