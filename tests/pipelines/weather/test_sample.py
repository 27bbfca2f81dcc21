import numpy as np
import pandas as pd
import pytest
import xarray as xr

from data_pipelines import bundled, library
from data_pipelines.places import geography
from data_pipelines.weather.breaks import mark_breaks, suspected_breaks
from data_pipelines.weather.dataset import open_dataset, sources_of, variables_of
from data_pipelines.weather.variables import VARIABLES
from scripts.build_sample import with_rain, without_slips


@pytest.fixture(scope="module")
def sample():
    return open_dataset(bundled.SAMPLE)


def test_the_sample_is_complete_and_credited(sample):
    assert sample.title == "South Korea (sample)"
    assert [source.provider for source in sources_of(sample)] == [
        "Korea Meteorological Administration"
    ]
    assert variables_of(sample) == list(VARIABLES)
    for name in VARIABLES:
        before, after = (sample[name].sel(year=slice(*y)) for y in [(1981, 1999), (2000, 2019)])
        assert ((before.count("year") >= 15) & (after.count("year") >= 15)).sum() == 56
        if VARIABLES[name].kind != "extreme":
            assert sample[f"{name}_monthly"].sel(year=2024, month=6).count() > 80


def test_the_sample_has_koreas_published_records(sample):
    # KMA: Gangneung in Typhoon Rusa, and Hongcheon and Seoul on 1 August 2018.
    assert sample["wettest_day"].sel(station="105", year=2002) == 870.5
    hottest = sample["hottest_day"].sel(station=["212", "108"], year=2018)
    assert hottest.values.tolist() == [41, 39.6]


def test_links_to_the_released_sample_find_this_one(sample):
    assert library.stored_dataset("af92aafb6902a859").identity == sample.identity


def test_stations_have_english_names_and_lie_in_korea(sample):
    assert sample["name"].sel(station="108") == "Seoul"
    assert all(name.isascii() and name for name in sample["name"].values)
    assert set(sample["country"].values) == {"KOR"}
    assert set(geography.country_at(sample["lat"], sample["lon"], within_km=10)) == {"KOR"}
    assert sample["elevation"].notnull().all()


def test_positions_agree_with_noaa(sample, shared):
    listed = pd.read_csv(shared / "noaa/isd-history.csv", dtype={"USAF": str})
    listed = listed[listed["CTRY"] == "KS"].drop_duplicates("USAF", keep="last").set_index("USAF")
    noaa = listed.reindex([f"47{number:0>3}0" for number in sample["station"].values])
    km = geography.distance_km(sample["lat"], sample["lon"], noaa["LAT"], noaa["LON"])
    assert np.isfinite(km).sum() > 40
    assert np.nanmedian(km) < 2
    # NOAA has given these two numbers to military airfields elsewhere.
    assert set(sample["station"].values[km > 12]) == {"104", "127"}


def test_seoul_agrees_with_noaas_summary_of_2019(sample):
    seoul = sample.sel(station="108", year=2019)
    assert seoul["temperature"] == pytest.approx(13.60, abs=0.05)
    assert seoul["wind_speed"] == pytest.approx(1.96, abs=0.05)


def test_variables_agree_with_each_other(sample):
    assert not (sample["wet_days"] > sample["rainy_days"]).any()
    assert not (sample["temperature_min"] > sample["temperature"]).any()
    assert not (sample["temperature"] > sample["temperature_max"]).any()
    assert sample["precipitation"].min() > 300


def test_the_stored_breaks_are_those_of_the_present_detector(sample):
    xr.testing.assert_allclose(mark_breaks(sample), sample, atol=0.002)


@pytest.mark.parametrize(
    ("station", "variable", "year"),
    [("100", "precipitation", 2006), ("140", "wind_speed", 2004), ("232", "wind_speed", 2016)],
)
def test_moves_in_kmas_station_history_show_as_breaks(sample, station, variable, year):
    assert sample[f"{variable}_break"].sel(station=station, year=slice(year - 1, year + 1)).any()


def test_enough_stations_remain_for_the_energy_map(sample):
    long = sample["wind_speed"].sel(year=slice(1981, 2019)).count("year") >= 30
    sound = suspected_breaks(sample, ["wind_speed", "rainy_days"], 1981, 2019) == ""
    assert (long & sound).sum() >= 20


def test_blank_rain_is_dry_only_on_days_with_a_report():
    days = pd.DataFrame(
        {"precipitation": [np.nan, 0, 2.5, np.nan, 1], "temperature": [9, 9, 9, np.nan, np.nan]}
    )
    cleaned = with_rain(days)
    np.testing.assert_array_equal(cleaned["precipitation"], [0, 0, 2.5, np.nan, 1])
    np.testing.assert_array_equal(cleaned["rainy_days"], [0, 1, 1, np.nan, 1])


def test_a_typhoon_on_a_windy_cape_is_not_a_slip():
    days = pd.DataFrame(
        {
            "korean_name": ["cape"] * 3 + ["town"] * 3,
            "wind_speed": [6, 7, 28, 2, 3, 28],
            "humidity": 70,
            "sunshine_hours": 6,
        }
    )
    np.testing.assert_array_equal(without_slips(days)["wind_speed"], [6, 7, 28, 2, 3, np.nan])
