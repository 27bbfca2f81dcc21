import gzip

import numpy as np
import pandas as pd
import pytest

from data_pipelines.errors import UserError
from data_pipelines.ingest import ingest, noaa_sources, preview
from data_pipelines.weather.dataset import sources_of, variables_of
from tests.pipelines.ingest.made_up import days, gsod, gsod_op, gsod_table, quoted, tar_gz

EXPECTED = {
    "temperature": 20,
    "temperature_max": 30,
    "temperature_min": 0,
    "humidity": 52.54,
    "wind_speed": 5.144,
    "precipitation": 927.1,
    "rainy_days": 365,
    "wet_days": 365,
    "hot_days": 365,
    "frost_days": 0,
    "heating_degree_days": 0,
    "cooling_degree_days": 730,
    "warm_nights": 0,
    "hottest_day": 30,
    "wettest_day": 2.54,
    "wettest_five_days": 12.7,
    "longest_dry_spell": 0,
}


def yearly(dataset):
    return {name: dataset[name].item() for name in variables_of(dataset)}


def ssod_table(**fixed):
    columns = {
        "STATION": "GMI0000TEST",
        "Station_name": "TESTFELD",
        "DATE": days().strftime("%Y-%m-%d"),
        "LATITUDE": 50.0,
        "LONGITUDE": 10.0,
        "mean_temperature": 20.0,
        "mean_dew_point_temperature": 10.0,
        "mean_wind_speed": 5.144,
        "max_temperature": 30.0,
        "min_temperature": 0.0,
        "total_precipitation": 2.54,
        "total_precipitation_Measurement_Code": "24",
        "observed_pres_wx": "010000",
    }
    return pd.DataFrame(columns | fixed)


def test_csv_gives_metric_values_a_place_and_the_notice(read):
    dataset = read(gsod())
    assert yearly(dataset) == pytest.approx(EXPECTED, abs=0.005)
    labels = [dataset[name].item() for name in ("station", "name", "country")]
    assert labels == ["01234099999", "TESTFELD", "DEU"]
    assert sources_of(dataset) == [noaa_sources.GSOD]


def test_op_files_give_the_same(read):
    dataset = read(gzip.compress(gsod_op().encode()))
    assert yearly(dataset) == pytest.approx(EXPECTED, abs=0.005)
    assert dataset["station"].item() == "01234099999"


def test_a_cut_op_file_is_named(read):
    with pytest.raises(UserError, match="line 366 is cut short"):
        read(gsod_op()[:-40])


def test_a_file_saved_by_a_spreadsheet_gives_the_same(read):
    table = gsod_table(STATION="1234099999", FRSHTT="10000")
    table["DATE"] = table.index.strftime("%d.%m.%Y")
    saved = "My copy\n" + table.to_csv(sep=";", index=False).replace("68.0", "68,0")
    assert read(saved).attrs["identity"] == read(gsod()).attrs["identity"]


def test_an_id_rounded_by_a_spreadsheet_is_refused(read):
    with pytest.raises(UserError, match="not a GSOD station id"):
        read(gsod(STATION="1.23E+09"))


def test_codes_for_missing_are_not_weather(read, logged):
    dataset = read(gsod(DEWP="9999.9", WDSP="999.9", MAX="9999.9", PRCP="99.99"))
    assert not {"humidity", "wind_speed", "hot_days", "precipitation"} & set(dataset)
    assert logged(dataset, "impossible") == 0
    assert dataset["rainy_days"].item() == 365


@pytest.mark.parametrize(
    ("flag", "amount", "total", "wet_days"),
    [
        *((flag, "0.04", 370.84, 365) for flag in "DFG"),
        ("G", "0.03", 278.13, 0),
        *((flag, "0.04", None, 365) for flag in "ABCE"),
        *((flag, "0.00", None, None) for flag in "AEHI"),
    ],
)
def test_precipitation_flags(read, flag, amount, total, wet_days):
    found = yearly(read(gsod(PRCP=amount, PRCP_ATTRIBUTES=flag)))
    assert (found.get("precipitation"), found.get("wet_days")) == (total, wet_days)


def test_only_the_second_digit_is_rain(read):
    digits = ["100000", "010000", "101111", "110010", "000000"] * 73
    assert read(gsod(FRSHTT=digits))["rainy_days"].item() == 146


def test_a_station_that_reports_no_weather_has_no_count_of_rainy_days(read, logged):
    dataset = read(gsod(FRSHTT="000000"))
    assert "rainy_days" not in dataset
    assert logged(dataset, "nobody was reporting") == 1


@pytest.mark.parametrize(("rainy_days", "total"), [(0, None), (3, 0), (70, None)])
def test_a_year_of_zero_amounts_needs_an_observer_to_confirm_it(read, rainy_days, total):
    digits = ["010000"] * rainy_days + ["000000"] * (365 - rainy_days)
    assert yearly(read(gsod(PRCP="0.00", FRSHTT=digits))).get("precipitation") == total


def test_a_month_without_any_wind_was_not_measured(read, logged):
    dataset = read(gsod(WDSP=["0.0"] * 31 + ["5.0"] * 334))
    assert dataset["wind_speed"].isnull().all()
    assert logged(dataset, "zero all month") == 1


@pytest.mark.parametrize("folders", [("a", "a"), ("2019", "2020")])
def test_a_day_in_two_yearly_files_counts_once(write, folders):
    spilling = quoted(pd.concat([gsod_table(2019), gsod_table(2020)[:1]]))
    files = [write(spilling, f"{folders[0]}/1.csv"), write(gsod(2020), f"{folders[1]}/2.csv")]
    assert ingest(files)["rainy_days"].values.tolist() == [[365, 366]]


def test_one_site_under_several_ids(read, logged):
    files = {
        "old.csv": gsod(2018, STATION="70000012345", TEMP="50.0"),
        "overlap.csv": quoted(gsod_table(2019, STATION="70000099999", TEMP="50.0")[:100]),
        "new.csv": gsod(2019, STATION="71111112345", LATITUDE="50.01"),
        "number given away.csv": gsod(2019, STATION="72222212345", LATITUDE="52.0"),
        "no shared number.csv": gsod(2019, STATION="73333399999"),
    }
    dataset = read(tar_gz(files))
    assert dataset["station"].values.tolist() == ["71111112345", "72222212345", "73333399999"]
    assert dataset["temperature"].values[0].tolist() == [10, 20]
    assert dataset["rainy_days"].values[0].tolist() == [365, 365]
    assert logged(dataset, "one site with another id") == 2


def test_without_a_position_the_fips_code_gives_the_country(read):
    dataset = read(gsod(LATITUDE="", LONGITUDE="", ELEVATION="", NAME="TESTFELD, CH"))
    assert dataset["country"].item() == "CHN"
    assert np.isnan(dataset["lat"].item())


def test_ssod_gives_the_same_as_gsod(read):
    dataset = read(ssod_table().to_csv(index=False))
    assert yearly(dataset) == pytest.approx(EXPECTED, abs=0.005)
    assert sources_of(dataset) == [noaa_sources.SSOD]


def test_ssod_missing_values_and_partial_totals(read, logged):
    changes = {"total_precipitation_Measurement_Code": "18", "mean_wind_speed": -9999.9}
    dataset = read(ssod_table(max_temperature="", **changes).to_csv(index=False).lower())
    assert not {"precipitation", "wind_speed", "temperature_max"} & set(dataset)
    assert dataset["wet_days"].item() == 365
    assert logged(dataset, "impossible") == 0


def test_preview_names_the_format_inside_an_archive(write):
    found = preview(write(tar_gz({"a.csv": gsod()})), rows=3)
    assert (found.format, len(found.rows), found.columns) == ("NOAA GSOD", 3, [])
    assert preview(write(gsod_op())).format == "NOAA GSOD (.op)"
