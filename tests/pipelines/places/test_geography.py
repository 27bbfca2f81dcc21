import numpy as np
import pandas as pd
import pytest

from data_pipelines import bundled
from data_pipelines.places import geography


def test_distances_along_meridian_equator_and_date_line():
    quarter = np.pi / 2 * 6371.0088
    assert geography.distance_km(0, 0, 90, 0) == pytest.approx(quarter)
    assert geography.distance_km(0, 10, 0, -170) == pytest.approx(2 * quarter)
    assert geography.distance_km(0, 179.5, 0, -179.5) == pytest.approx(quarter / 90)


def test_distances_broadcast_and_pass_on_unknown_positions():
    lat = np.array([0, 45, np.nan])
    table = geography.distance_km(lat[:, None], 0, lat, 0)
    assert table.shape == (3, 3)
    assert table[0, 1] == table[1, 0]
    assert np.isnan(table[2]).all()


def test_countries_have_valid_outlines_and_real_codes():
    table = geography.countries().set_index("country")
    assert table.index.is_unique
    assert table.index.str.fullmatch("[A-Z]{3}").all()
    assert table.is_valid.all()
    assert not table.is_empty.any()
    codes = table[["iso2", "m49", "fips"]]
    assert not codes.isin(["-99"]).any(axis=None)
    assert codes.loc["FRA"].tolist() == ["FR", "250", "FR"]
    assert codes.loc["NOR"].tolist() == ["NO", "578", "NO"]
    assert codes.loc["AUS"].tolist() == ["AU", "036", "AS"]
    assert table.loc[["XKX", "SOM", "CYP"], "name"].tolist() == ["Kosovo", "Somalia", "Cyprus"]


def test_a_caller_cannot_change_the_cached_outlines():
    table = geography.countries()
    table["name"] = ""
    assert "Japan" in set(geography.countries()["name"])


def test_korean_provinces_fill_the_country():
    provinces = geography.provinces("KOR")
    assert len(provinces) == 17
    assert provinces.set_index("code").loc["KR-49", "name"] == "Jeju"
    korea = geography.countries().set_index("country").geometry["KOR"]
    assert korea.symmetric_difference(provinces.union_all()).area < 0.02 * korea.area
    assert geography.provinces("no such country").empty
    assert set(geography.provinces()["country"]) <= set(geography.countries()["country"])


def test_country_names():
    assert geography.country_name("KOR") == "South Korea"
    assert geography.country_name("ZZZ") == "ZZZ"


def test_every_centre_lies_in_its_own_country():
    centres = geography.country_centres().drop("VAT")  # smaller than the outlines' precision
    assert geography.country_at(centres["lat"], centres["lon"]).tolist() == centres.index.tolist()
    # Alaska and the overseas territories must not pull these away: Kansas and the Berry.
    assert geography.distance_km(*centres.loc["USA"], 39.8, -98.6) < 150
    assert geography.distance_km(*centres.loc["FRA"], 46.5, 2.4) < 50


@pytest.mark.parametrize(
    ("lat", "lon", "country"),
    [
        pytest.param(37.57, 126.97, "KOR", id="Seoul"),
        pytest.param(-29.3, 27.9, "LSO", id="an enclave"),
        pytest.param(34.0, 125.0, "KOR", id="off the coast"),
        pytest.param(-21.1, 55.5, "REU", id="Réunion"),
        pytest.param(78.2, 15.6, "SJM", id="Svalbard"),
        pytest.param(45.0, 34.1, "UKR", id="Crimea"),
        pytest.param(51.7, -179.99, "USA", id="Aleutians"),
        pytest.param(-9.4, -179.9, "TUV", id="nearest land across the date line"),
        pytest.param(40.0, 260.0, "USA", id="longitude from 0 to 360"),
        pytest.param(30.0, -40.0, "", id="open sea"),
        pytest.param(90.0, 0.0, "", id="North Pole"),
        pytest.param(np.nan, 10.0, "", id="unknown"),
        pytest.param(127.0, 37.0, "", id="off the globe"),
    ],
)
def test_country_at(lat, lon, country):
    assert geography.country_at([lat], [lon]).tolist() == [country]


def test_no_positions_give_no_answers():
    assert geography.country_at([], []).shape == (0,)
    assert geography.near_farmland([], []).shape == (0,)


def test_countries_agree_with_noaa(shared):
    stations = pd.read_csv(shared / "world/stations.csv", dtype={"station": str})
    listed = pd.read_csv(shared / "noaa/isd-history.csv", dtype=str).drop_duplicates("USAF")
    fips = stations["station"].map(listed.set_index("USAF")["CTRY"])
    found = pd.Series(geography.country_at(stations["lat"], stations["lon"]))
    # The rest are territories that NOAA lists under another state, and stations on a border.
    assert (found.map(geography.countries().set_index("country")["fips"]) == fips).mean() > 0.98


FARMING = {
    "Korean highlands": (37.68, 128.72),
    "Tokyo": (35.7, 139.7),
    "Shikoku": (33.57, 133.55),
    "Niamey": (13.5, 2.1),
    "Kordofan": (13.2, 30.2),
    "Tigray": (13.5, 39.5),
    "Helsinki": (60.2, 25.0),
    "Lahti": (61.0, 25.7),
    "Iowa": (42.0, -93.5),
}
BARREN = {
    "Svalbard": (78.2, 15.5),
    "Hoggar": (22.8, 5.5),
    "desert west of the Nile": (27.0, 29.8),
    "Taymyr": (72.0, 102.5),
    "Ascension": (-7.9, -14.4),
    "South Pole": (-90.0, 0.0),
    "North Sea": (55.0, 1.0),
    "unknown": (np.nan, np.nan),
}


@pytest.mark.parametrize("place", [*FARMING, *BARREN])
def test_near_farmland(place):
    assert geography.near_farmland(*(FARMING | BARREN)[place]) == (place in FARMING)


@pytest.mark.parametrize(("lat", "lon"), [(42.03, -93.52), (59.03, 17.02), (-16.83, 179.92)])
def test_farmland_share_matches_a_count_over_the_whole_grid(lat, lon):
    with np.load(bundled.FOLDER / "farmland.npz") as grid:
        lats, lons = 89.95 - 0.1 * np.arange(1800), -179.95 + 0.1 * np.arange(3600)
        near = geography.distance_km(lat, lon, lats[:, None], lons) <= 200
        expected = grid["cropland"][near].sum() / grid["land"][near].sum()
    assert expected > 0
    assert geography.farmland_share(lat, lon) == pytest.approx(expected)


def test_farmland_share_at_sea_and_at_an_unknown_position():
    np.testing.assert_array_equal(geography.farmland_share([30, np.nan], -40), [0, np.nan])
