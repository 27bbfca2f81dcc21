import gzip

import numpy as np
import pandas as pd
import pytest

from data_pipelines.ingest import UNITS_ON_OFFER, Question, ingest, log_of, preview

CLEAN = """station,name,lat,lon,year,temperature,precipitation
007,Besançon,47.25,6.0,2000,-1.25,1234.5
007,Besançon,47.25,6.0,2001,10.1,
007,Besançon,47.25,6.0,2003,9.75,800
"""
HEADER, *ROWS = CLEAN.splitlines()
SEMICOLONS = CLEAN.replace(",", ";").replace(".", ",")


def daily(form, **columns):
    dates = pd.date_range("2019-01-01", "2019-12-31")
    columns = columns or {"temperature": np.arange(365) / 10}
    return pd.DataFrame({"station": "a", "date": dates.strftime(form), **columns}).to_csv(
        index=False
    )


def test_a_yearly_table_is_kept_exactly(read):
    dataset = read(CLEAN)
    assert dataset["station"].values.tolist() == ["007"]
    assert dataset["year"].values.tolist() == [2000, 2001, 2002, 2003]
    np.testing.assert_array_equal(dataset["temperature"], [[-1.25, 10.1, np.nan, 9.75]])
    assert (dataset["name"].item(), dataset["country"].item()) == ("Besançon", "FRA")
    assert "month" not in dataset.dims
    assert log_of(dataset).empty


SAVED = {
    "semicolons": SEMICOLONS,
    "thousands": SEMICOLONS.replace("1234,5", "1.234,5"),
    "spaced thousands": SEMICOLONS.replace("1234,5", "1\u202f234,5"),
    "tabs": CLEAN.replace(",", "\t"),
    "windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "old mac": CLEAN.replace("\n", "\r"),
    "marked": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "combining accents": CLEAN.replace("ç", "c\u0327"),
    "gzip": gzip.compress(CLEAN.encode()),
    "title and note": f"Weather by station, year\n\n{CLEAN}\n,,,\nSource: the office\n",
    "total": f"{CLEAN}Total,,,,,18.6,2034.5\n",
    "repeated header": "\n".join([HEADER, ROWS[0], HEADER, *ROWS[1:]]),
    "unsorted": "\n".join([HEADER, *ROWS[::-1]]),
    "trailing commas": "\n".join([HEADER, *(row + "," for row in ROWS)]),
    "usual names": "\n".join(["Station ID,NAME,Latitude,Longitude,Year,Tavg,Rain (mm)", *ROWS]),
    "row of units": "\n".join([HEADER, ",,,,,°C,mm", *ROWS]),
    "missing word": CLEAN.replace("10.1,", "10.1,N/A"),
    "missing code": CLEAN.replace("10.1,", "10.1,-999"),
    "minus sign": CLEAN.replace("-", "−"),
}


@pytest.fixture(scope="module")
def clean_identity(tmp_path_factory):
    (path := tmp_path_factory.mktemp("clean") / "table.csv").write_text(CLEAN, "utf-8")
    return ingest([path]).attrs["identity"]


@pytest.mark.parametrize("form", SAVED)
def test_a_table_reads_the_same_however_it_was_saved(read, form, clean_identity):
    assert read(SAVED[form]).attrs["identity"] == clean_identity


def test_a_guessed_encoding_is_logged_and_can_be_corrected(read, logged):
    saved = CLEAN.replace("Besançon", "Łódź").encode("cp1250")
    assert logged(read(saved), "--encoding") == 1
    assert read(saved, encoding="cp1250")["name"].item() == "Łódź"


def test_a_workbook_with_a_title_merged_cells_and_a_sheet_of_stations(read, tmp_path):
    import openpyxl

    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    weather, stations = book.create_sheet("Weather"), book.create_sheet("Stations")
    rows = [["007", 2000, -1.25, 1234.5], [None, 2001, 10.1], [None, 2003, 9.75, 800]]
    for row in [["Yearly weather"], [], ["Station", "Year", "Temp", "Rain"], *rows]:
        weather.append(row)
    weather.merge_cells("A4:A6")
    stations.append(["station", "name", "lat", "lon"])
    stations.append(["007", "Besançon", 47.25, 6])
    book.save(tmp_path / "book.xlsx")
    assert ingest([tmp_path / "book.xlsx"]).attrs["identity"] == read(CLEAN).attrs["identity"]


@pytest.mark.parametrize(
    "form",
    ["%d/%m/%Y", "%m/%d/%y", "%d.%m.%Y", "%Y%m%d", "%d %b %Y", "%B %d, %Y", "%Y-%m-%d 09:00"],
)
def test_spellings_of_dates(read, form):
    assert read(daily(form)).attrs["identity"] == read(daily("%Y-%m-%d")).attrs["identity"]


@pytest.mark.parametrize("form", ["%Y-%m", "%b %Y", "%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y"])
def test_months_written_as_dates(read, form):
    dates = pd.date_range("2018-01-01", periods=24, freq="MS").strftime(form)
    dataset = read(pd.DataFrame({"date": dates, "rain": range(24)}).to_csv(index=False))
    assert dataset["precipitation"].values.tolist() == [[66, 210]]


def test_an_open_order_of_day_and_month_is_asked_for(refused, read):
    table = "station,date,temp\na,01/02/2020,1\na,01/03/2020,2\n"
    with refused(r"row 2, column 'date': '01/02/2020'.*--date-order", Question):
        read(table)
    months = read(table, date_order="day-first")["temperature_monthly"]
    assert months.sel(month=[2, 3]).values.ravel().tolist() == [1, 2]


def test_an_open_decimal_mark_is_asked_for(refused, read):
    table = "station;year;precipitation\na;2000;1,234\n"
    with refused(r"row 2, column 'precipitation': '1,234'.*--decimal", Question):
        read(table)
    assert read(table, decimal="comma")["precipitation"].item() == 1.234
    assert read(table, decimal="point")["precipitation"].item() == 1234


@pytest.mark.parametrize(
    ("header", "given", "name", "expected"),
    [
        ("Temp (°F)", 50, "temperature", 10),
        ("tmax_f", 50, "temperature_max", 10),
        ("Mean temperature [K]", 283.15, "temperature", 10),
        ("Temperature (min)", 3, "temperature_min", 3),
        ("Wind (knots)", 18, "wind_speed", 9.26),
        ("wind speed km/h", 36, "wind_speed", 10),
        ("Rain in inches", 10, "precipitation", 254),
        ("Rainfall (mm/day)", 2, "precipitation", 732),
        ("Sunshine (min)", 6000, "sunshine_hours", 100),
    ],
)
def test_units_in_the_header(read, header, given, name, expected):
    assert read(f"station,year,{header}\na,2000,{given}\n")[name].item() == pytest.approx(expected)


def test_a_users_own_mapping_of_columns_and_units(read, logged):
    table = "Sitio,Ejercicio,Calor,temp\na,2000,50,1\n"
    columns = {"Sitio": "station", "Ejercicio": "year", "Calor": "temperature", "temp": "ignore"}
    dataset = read(table, columns=columns, units={"Calor": "°F"})
    assert dataset["temperature"].item() == 10
    assert logged(dataset, "converted from °F") == 1


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        (CLEAN.replace("10.1", "warm"), {}, "row 3, column 'temperature': 'warm' is not a number"),
        ("Title\n\n" + CLEAN.replace("2001", "20o1"), {}, "row 5, column 'year': '20o1'"),
        ("station,date,temp\na,2019-02-30,1\n", {}, "row 2, column 'date'.*not a date"),
        ("station,year,month,temp\na,2019,13,1\n", {}, "row 2, column 'month'"),
        (CLEAN.replace("9.75", "9,75"), {}, "row 4 has more cells than the header"),
        (CLEAN.replace("10.1", '"10.1'), {}, "row 3: a quotation mark is never closed"),
        ("station,year,temp,tavg\na,2000,1,2\n", {}, "'temp' and 'tavg' both look like"),
        ("station,year,wind (Beaufort)\na,2000,3\n", {}, "'Beaufort' is not a unit"),
        ("station,year,temp\na,2000,55\na,2001,56\na,2002,54\n", {}, "row 2.*State the unit"),
        ("date,temp\n2019-01-01 06:00,1\n2019-01-01 18:00,2\n", {}, "over 10 days are missing"),
        ("station,year,colour\na,2000,red\n", {}, "no column for weather"),
        ("<!DOCTYPE html>\n<p>Moved</p>", {}, "is a web page"),
        (HEADER, {}, "no rows of data"),
        ("", {}, "is empty"),
        (CLEAN, {"units": {"temprature": "F"}}, "Did you mean 'temperature'"),
        (CLEAN, {"units": {"temperature": "mm"}}, "'mm' is not a unit of temperature"),
        (CLEAN, {"columns": {"lat": "latitud"}}, "not one of the plain table's columns"),
        (CLEAN, {"encoding": "western"}, "not an encoding"),
        (CLEAN, {"completeness": "most"}, "not a completeness rule"),
    ],
)
def test_a_mistake_is_named(read, refused, table, options, message):
    with refused(message):
        read(table, **options)


def test_a_cool_place_in_unlabelled_fahrenheit_is_asked_about(refused, read):
    with refused("State the unit", Question):
        read(daily("%Y-%m-%d", temp=np.linspace(0, 65, 365).round()[::-1] + np.arange(365) % 3 / 3))


def test_impossible_values_and_conflicts_are_reported_and_not_used(read):
    rows = ["2000,10,80", "2000,10,80", "2001,11,70", "2001,13,70", "2002,12,140"]
    dataset = read("\n".join(["year,temperature,humidity", *rows]))
    np.testing.assert_array_equal(dataset["temperature"], [[10, np.nan, 12]])
    np.testing.assert_array_equal(dataset["humidity"], [[80, 70, np.nan]])
    examples = log_of(dataset).set_index("reason")["example"]
    assert examples["humidity is impossible for one year"].startswith("140 at table.csv, row 6")
    conflict = examples["temperature has conflicting duplicates, so neither is used"]
    assert conflict.startswith("11 and 13 at table.csv, row 4")


def test_rows_without_a_date_or_a_station_are_counted(read, logged):
    dataset = read("station,year,temp\na,2000,1\na,,2\n,2001,3\nb,2000,\n")
    assert dataset["temperature"].values.tolist() == [[1]]
    assert logged(dataset, "has no date") == logged(dataset, "has no station") == 1
    assert logged(dataset, "has no complete month or year") == 1


def test_empty_rain_is_unknown_unless_she_says_it_is_dry(read, logged):
    table = daily("%Y-%m-%d", temp=1, rain=["5", "", "", "", "T"] * 73)
    assert "precipitation" not in read(table)
    assert logged(read(table), "--blank-rain-is-dry") == 219
    assert read(table, blank_rain_is_dry=True)["precipitation"].item() == 365


def test_preview_tells_what_each_column_is_taken_for(write):
    found = preview(write("Report\nSite;Year;Temp (°F);Rain;Notes\n007;2000;50,5;3;dry\n"))
    assert found.format == "Plain table"
    assert found.rows.values.tolist() == [["007", "2000", "50,5", "3", "dry"]]
    assert [(column.header, column.name, column.unit) for column in found.columns] == [
        ("Site", "station", None),
        ("Year", "year", None),
        ("Temp (°F)", "temperature", "°F"),
        ("Rain", "precipitation", None),
        ("Notes", None, None),
    ]


def test_preview_of_a_table_whose_headers_are_all_unknown(write):
    found = preview(write("Informe\nSitio;Ejercicio;Calor\na;2000;50\n"))
    assert list(found.rows) == ["Sitio", "Ejercicio", "Calor"]


def test_every_unit_on_offer_is_accepted_by_its_name():
    from data_pipelines.ingest.units import find_unit

    for variable, units in UNITS_ON_OFFER.items():
        assert [find_unit(variable, unit) for unit in units] == units
