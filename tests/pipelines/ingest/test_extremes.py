import numpy as np
import pandas as pd
import pytest
import xarray as xr

from data_pipelines.ingest import extremes, ingest
from data_pipelines.weather.dataset import has_identity, open_dataset, save_dataset, variables_of

OF_RAIN = ["wettest_day", "wettest_five_days", "longest_dry_spell"]


@pytest.fixture(scope="module")
def days():
    """Three stations from 2015 to 2018, with a storm across a new year."""
    rng, dates = np.random.default_rng(0), pd.date_range("2015", "2018-12-31", name="date")
    index = pd.MultiIndex.from_product([pd.Index(["a", "b", "c"], name="station"), dates])
    wet = rng.random(len(index)) < np.repeat([0.5, 0.2, 0.03], len(dates))
    highest = 20 - 10 * np.cos(np.tile(dates.day_of_year, 3) / 58) + rng.normal(0, 3, len(index))
    rain = wet * rng.gamma(0.7, 12, len(index))
    table = pd.DataFrame({"tmax": highest, "tmin": highest - 8, "rain": rain}, index).round(1)
    table.loc[pd.IndexSlice["b", "2016-12-29":"2017-01-02"], "rain"] = 60
    return table


def test_the_indices_are_those_of_xclim(read, days):
    indices = pytest.importorskip("xclim.indices", reason="xclim is in the test extra")
    daily, dataset = days.to_xarray().rename(date="time"), read(days.to_csv())
    rain = daily["rain"].assign_attrs(units="mm/d")
    highest, lowest = (daily[name].assign_attrs(units="degC") for name in ("tmax", "tmin"))
    expected = {
        "wettest_day": indices.max_1day_precipitation_amount(rain),
        "wettest_five_days": indices.max_n_day_precipitation_amount(rain, window=5),
        "longest_dry_spell": indices.maximum_consecutive_dry_days(rain),
        "hottest_day": indices.tx_max(highest),
        "warm_nights": indices.tn_days_above(lowest, "20 degC"),
    }
    for name, values in expected.items():
        np.testing.assert_allclose(dataset[name], values.transpose("station", "time"), err_msg=name)
    assert dataset["wettest_five_days"].sel(station="b", year=2017) == 300


def test_the_spread_is_about_each_months_own_mean(read, days):
    dates = days.index.get_level_values("date")
    warming = days.assign(tmax=days["tmax"] + 3 * (dates.year - 2015))
    variances = days["tmax"].groupby(["station", dates.month, dates.year]).var(ddof=0)
    expected = variances.groupby(level=[0, 1]).mean().unstack() ** 0.5
    np.testing.assert_allclose(read(warming.to_csv())["daily_spread"], expected, atol=1e-3)


def test_the_days_may_be_split_among_files_in_any_way(read, write, days, monkeypatch):
    whole = read(days.to_csv())
    part = np.random.default_rng(1).integers(3, size=len(days))
    files = [write(days[part == number].to_csv(), f"{number}/days.csv") for number in range(3)]
    monkeypatch.setattr(extremes, "_STATION_YEARS_AT_ONCE", 8)
    xr.testing.assert_allclose(ingest(files), whole)
    xr.testing.assert_allclose(ingest([*files, write(days.to_csv(), "again/days.csv")]), whole)


def test_a_year_with_an_incomplete_month_has_no_extremes(read, days):
    gap = days.loc["a"].drop(pd.date_range("2016-07-01", "2016-07-05"))
    years = read(gap.to_csv())[[*OF_RAIN, "hottest_day"]].squeeze("station").to_dataarray()
    assert years.notnull().values.tolist() == [[True, False, True, True]] * 4


def test_a_missing_day_ends_a_dry_spell_and_one_millimetre_is_wet(read):
    rain = pd.Series(1.0, pd.date_range("2019", "2019-12-31", name="date"), name="rain")
    rain["2019-03-20":"2019-05-10"], rain["2019-04-30"] = 0.9, np.nan
    assert read(rain.to_csv())["longest_dry_spell"].item() == 41


def test_a_yearly_table_can_give_them_and_a_monthly_one_cannot(read, logged):
    yearly = read("year,Rx1day (inches),TXx (F),longest dry spell\n2000,2,122,40\n")
    given = [yearly[name].item() for name in ("wettest_day", "hottest_day", "longest_dry_spell")]
    assert given == [50.8, 50, 40]
    monthly = read("year,month,rain,Rx1day\n2000,1,50,20\n2000,2,60,30\n")
    assert "wettest_day" not in monthly
    assert logged(monthly, "wettest_day is read only from yearly tables") == 1


def test_cdd_beside_them_is_the_dry_spell_and_a_column_of_dates_is_not_one_of_them(read):
    dataset = read("year,Rx1day,CDD,Hottest day\n2000,80,41,12 Jul\n2001,90,35,2001-08-02\n")
    assert variables_of(dataset) == ["wettest_day", "longest_dry_spell"]
    assert variables_of(read("year,HDD,CDD\n2000,900,410\n"))[1] == "cooling_degree_days"


def test_a_stored_dataset_keeps_them_when_it_is_opened_or_ingested(read, days, tmp_path):
    dataset = read(days.to_csv())
    save_dataset(dataset, tmp_path / "stored.nc")
    assert open_dataset(tmp_path / "stored.nc").identity == dataset.identity
    assert ingest([tmp_path / "stored.nc"]).identity == dataset.identity


def test_daily_files_keep_the_identity_that_the_first_release_gave_them(read):
    table = pd.DataFrame(
        {"station": "a", "tmax": 25 + np.arange(365) % 9, "tmin": 19.5, "rain": np.arange(365) % 4},
        pd.date_range("2019", "2019-12-31", name="date"),
    )
    assert has_identity(read(table.to_csv()).attrs, "64b43f9d55b2cf1a")
