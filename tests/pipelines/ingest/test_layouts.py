"""Tables as people keep them."""

import pandas as pd
import pytest

from data_pipelines.ingest import Question, ingest, log_of, previews, yearly_table
from tests.pipelines.ingest.test_providers import ACROSS, DAYS, HOURS, MONTHS, lines

FIFTIES, TWENTIES = ",50" * 12, ",20" * 12
RAIN = {"columns": {"months": "precipitation"}}
SIX_HOURS = HOURS[::6]


def by_month(form):
    return lines("", MONTHS, form).lstrip("\n")


def values(dataset, name):
    table = yearly_table(dataset).dropna(subset=name)
    return {(row["station"], row["year"]): row[name] for _, row in table.iterrows()}


RAIN_OF_600 = {
    "months across": (f"SUBDIVISION,YEAR,{ACROSS},ANNUAL,Jan-Feb\na,2001{FIFTIES},600,100\n", RAIN),
    "under a title": (f"Monthly rainfall (cm)\nStation,Year,{ACROSS}\na,2001{',5' * 12}\n", {}),
    "with the unit in its title": (
        f"Gauge at the mill (cm)\nStation,Year,{ACROSS}\na,2001{',5' * 12}\nMean,{',5' * 12}\n",
        RAIN,
    ),
    "numbered months": (f"station,year,{str(list(range(1, 13)))[1:-1]}\na,2001{FIFTIES}\n", RAIN),
    "months in French": (
        "station;année;janv.;févr.;mars;avr.;mai;juin;juil.;août;sept.;oct.;nov.;déc.\n"
        f"a;2001{';50,0' * 12}\n",
        RAIN,
    ),
    "years across": ("Rainfall\nstation,2001,2002\na,600,\n", {}),
    "months down and years across": (
        "Rainfall\nstation,month,2001,2002\n" + by_month("a,%b,50,"),
        {},
    ),
    "days across": (
        f"station,year,month,{str(list(range(1, 32)))[1:-1]}\n"
        + by_month("a,%Y,%m,50" + ",0" * 30),
        {"columns": {"days": "precipitation"}},
    ),
    "days down under a year": (
        f"Station: a\nYear: 2001\nDay,{ACROSS}\n1{FIFTIES}\n"
        + "".join(f"{day}{',0' * 12}\n" for day in range(2, 32)),
        RAIN,
    ),
    "variables down the rows": (
        "station,date,variable,unit,value\n" + by_month("a,%Y-%m,Rain,cm,5\na,%Y-%m,Temp,°C,9"),
        {},
    ),
    "a year on January only": (
        "station,year,month,rain\na,2001,1,50\n" + "".join(f"a,,{m},50\n" for m in range(2, 13)),
        {},
    ),
    "a station on a row of its own": ("station,date,rain\na,,\n" + by_month(",%Y-%m,50"), {}),
    "a year on a row of its own": ("station,month,rain\n,2001,\n" + by_month("a,%b,50"), {}),
    "a block of variables for each year": (
        f"Station,Year,Type,{ACROSS},Year\na,2001,Tmax{TWENTIES},20\n,,Rainfall{FIFTIES},600\n",
        {},
    ),
    "a row of units with dashes": (
        "station,date,temp,rain\n-,-,-,cm\n" + by_month("a,%Y-%m,9,5"),
        {},
    ),
    "the year after the months": (f"{ACROSS},year,station\n{FIFTIES[1:]},2001,a\n", RAIN),
    "parted by spaces": ("station year month rain\n" + by_month("a  %Y %m   50.0"), {}),
    "with a note of its unit": (
        "Rainfall is in tenths of mm\nstation,date,temp,rain\n" + by_month("a,%Y-%m,9,500"),
        {},
    ),
    "with a stated header row": (
        "station,date,temp,rain\nOrt,Zeit,Regen\n" + by_month("a,%Y-%m,50"),
        {
            "header_rows": {"": 2},
            "columns": {"Ort": "station", "Zeit": "date", "Regen": "precipitation"},
        },
    ),
}


@pytest.mark.parametrize("name", RAIN_OF_600)
def test_a_layout_gives_its_rain(read, name):
    content, options = RAIN_OF_600[name]
    assert values(read(content, **options), "precipitation") == {("a", 2001): pytest.approx(600)}


@pytest.mark.parametrize(
    "table",
    [
        lines("time,temp,rain", SIX_HOURS, "%Y-%m-%d %H:%M,5,1", "%Y-%m-%d %H:%M,15,0"),
        lines("Date,Time,temp,rain", SIX_HOURS, "%d.%m.%Y,%I:%M %p,5,1", "%d.%m.%Y,%I:%M %p,15,0"),
        lines("year,month,day,hour,temp,rain (mm/h)", SIX_HOURS, f"%Y,%m,%d,%H,10,{1 / 12}"),
        lines("year,DOY,temp,rain", DAYS, "%Y,%j,10,2"),
        lines("year,day,temp,rain", DAYS, "%Y,%j,10,2"),
    ],
    ids=["clock", "column of times", "rate", "day of the year", "day without month"],
)
def test_hours_and_days_of_the_year(read, table):
    dataset = read(table)
    assert (dataset["temperature"].item(), dataset["precipitation"].item()) == pytest.approx(
        (10, 730)
    )


def test_readings_in_the_daytime_alone_give_no_mean(read, refused):
    times = HOURS[HOURS.hour.isin([9, 15])]
    with refused("do not cover the day and the night"):
        read(lines("time,temp", times, "%Y-%m-%d %H:%M,20"))


@pytest.mark.parametrize(
    "table",
    [
        "station,year,temperature,wind_speed\na,2000,12,3\n"
        "station,year,wind_speed,temperature\nb,2000,4,15\n",
        "station,year,temperature\na,2000,12\n\nyear,humidity,temperature,station\n2000,70,15,b\n",
        "station,year,temperature\na,2000,12\n,2001,\nb,2000,15\n,2001,\n",
        "Station: a\nyear,temperature\n2000,12\n\nStation: b\nyear,temperature\n2000,15\n",
        "Station: a\nyear,temperature\n2000,12\nStation: b\n2000,15\n",
        "a\nyear,temperature\n2000,12\n\nb\nyear,temperature\n2000,15\n",
        "Station,a,Lat,1.5\nyear,temperature\n2000,12\n"
        "Station,b,Lat,2.5\nyear,temperature\n2000,15\n",
    ],
)
def test_stations_below_one_another(read, table):
    assert values(read(table), "temperature") == {("a", 2000): 12, ("b", 2000): 15}


def test_a_station_written_once_holds_for_its_block(read):
    dataset = read("station,year,temperature\na,2000,10\n,2001,11\nb,2000,20\n,2001,21\n")
    assert dataset["temperature"].values.tolist() == [[10, 11], [20, 21]]


def test_stacked_tables_take_their_variables_from_their_titles(read):
    table = f"Rainfall\nYear,{ACROSS}\n2001{FIFTIES}\n\n"
    table += f"Mean temperature\nYear,{ACROSS}\n2001{TWENTIES}\n"
    dataset = read(table, **RAIN)
    assert (dataset["precipitation"].item(), dataset["temperature"].item()) == (600, 20)


def test_a_line_about_the_station_above_the_header(workbook):
    rows = [["Monthly climate"], ["Station", "Alder", "Latitude", 10.1, "Longitude", 20.1], []]
    rows += [["Year", "Month", "RF total", "Dry bulb"], *([2001, m, 50, 20] for m in range(1, 13))]
    book = workbook(Sheet1=rows)
    assert previews(book)[0].header_row == 4
    dataset = ingest([book], columns={"RF total": "precipitation", "Dry bulb": "temperature"})
    found = [dataset[n].item() for n in ("station", "lat", "lon", "precipitation", "temperature")]
    assert found == ["Alder", 10.1, 20.1, 600, 20]


def test_each_sheet_is_previewed_and_mapped_on_its_own(workbook):
    head = ["Year", *ACROSS.split(",")]
    book = workbook(A=[head, [2001, *[50] * 12]], B=[head, [2001, *[20] * 12]])
    first, second = previews(book)
    assert [column.header for column in second.columns] == ["Year", "month", "months"]
    columns = {f"{first.table}:months": "precipitation", "B:months": "temperature"}
    dataset = ingest([book], columns=columns)
    assert (dataset["precipitation"].item(), dataset["temperature"].item()) == (600, 20)


def test_a_file_for_each_variable(write):
    files = [
        write(f"station,year,{ACROSS}\na,2001{numbers}\n", name)
        for name, numbers in [("rainfall.csv", FIFTIES), ("tmean.csv", TWENTIES)]
    ]
    dataset = ingest(files)
    assert (dataset["precipitation"].item(), dataset["temperature"].item()) == (600, 20)


@pytest.mark.parametrize(
    "position",
    ["33.9 S,70.6 W", "S33.9,W70.6", "33°54'S,70°36'W", "-33:54:00,-070:36:00", "33 54 S,70 36 W"],
)
def test_degrees_minutes_and_letters(read, position):
    dataset = read(f"station,lat,lon,year,temperature\na,{position},2000,14\n")
    assert (dataset["lat"].item(), dataset["lon"].item()) == (-33.9, -70.6)


def test_a_header_of_two_rows(read):
    dataset = read("Date,Temperature (°F),,Rain\n,Max,Min,mm\n" + by_month("%Y-%m,68,50,50"))
    found = [dataset[n].item() for n in ("temperature_max", "temperature", "precipitation")]
    assert found == [20, 15, 600]


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        ("Lat (°S),Lon (°W)", "33.9,70.6"),
        ("lat,NS,lon,EW", "33.9,S,70.6,W"),
        ("lat deg,lat min,lon deg,lon min", "-33,54,-70,36"),
    ],
)
def test_a_position_in_parts(read, header, cells):
    dataset = read(f"station,{header},year,temperature\na,{cells},2000,14\n")
    assert (dataset["lat"].item(), dataset["lon"].item()) == (-33.9, -70.6)


def test_provinces_and_countries_are_placed_at_their_centres(read):
    dataset = read("State,year,temperature\nKerala,2000,27\nPunjab,2000,24\nNo Such,2000,20\n")
    assert dataset["country"].values.tolist() == ["IND", "", "IND"]
    assert dataset["lat"].sel(station="Kerala").item() == pytest.approx(10.4, abs=0.5)
    assert read("country,year,temperature\nIvory Coast,2000,26\n")["lon"].item() < 0


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        (f"station,year,{ACROSS}\na,2001{FIFTIES}\n", {}, "table.csv:months=NAME"),
        (
            f"station,year,{ACROSS}\na,2001{FIFTIES}\n",
            {"columns": {"JAN": "precipitation"}},
            ":months=NAME",
        ),
        (
            "year,Rain Jan,Rain Feb\n2001,150,160\n",
            {"columns": {"Rain Jan": "precipitation"}},
            "is one month",
        ),
        (f"year,{ACROSS[36:]},{ACROSS[:35]}\n2001{FIFTIES}\n", RAIN, "spans two years"),
        ("year,month,rain\n2001,11,50\n,12,50\n,1,50\n", {}, "row 4 has no year"),
        ("year,precip,rain\n2001,900,700\n", {}, "'rain=ignore'"),
        (
            "year month temp rain\n2001 1 5 50\n2001 2 50\n2001 3 5 50\n",
            {},
            "row 3 has fewer cells",
        ),
        ("station,lat,lon,year,temp\na,70.6 W,33.9 S,2000,14\n", {}, "'70.6 W' is not a latitude"),
        (lines("time,rain", HOURS[:96], "%Y-%m-%d %H:%M,%H"), {}, "is a running total"),
    ],
)
def test_what_would_give_a_wrong_number_is_refused(read, refused, table, options, message):
    with refused(message):
        read(table, **options)


@pytest.mark.parametrize(
    ("header", "value"),
    [("Wind", 14.4), ("Rain", 2.5), ("Sun", 6), ("Temp", 41), ("T (°F),Rain", "50,30")],
)
def test_a_doubtful_unit_is_asked_about(read, header, value):
    with pytest.raises(Question, match="has no unit"):
        read(f"date,{header}\n" + by_month(f"%Y-%m,{value}"))


@pytest.mark.parametrize(
    ("table", "warning"),
    [
        ("station,lat,lon,country,year,temperature\na,2.35,48.85,France,2000,12\n", "swapped"),
        ("station,year,temperature\na,2000,28.1\nb,2000,39.5\n", "no place has a yearly mean"),
        ("station,year,temperature\nAlder,2000,9\nALDER,2001,9\n", "only in case"),
    ],
)
def test_what_is_unlikely_gets_a_warning(read, table, warning):
    log = log_of(read(table))
    assert warning in log["reason"][log["action"] == "warning"].item()


@pytest.mark.parametrize(
    ("usual", "march", "total"),
    [("5,50", "999.9,999.9", None), ("5,50", "5,999.9", None), ("25,800", "25,999.9", 9799.9)],
)
def test_999_is_a_code_unless_it_is_at_home_among_the_totals(read, usual, march, total):
    rows = [f"2018-{month:02},{march if month == 3 else usual}" for month in range(1, 13)]
    rain = read("\n".join(["date,temperature,precipitation", *rows]))["precipitation"].item()
    assert pd.isna(rain) if total is None else rain == pytest.approx(total)


def test_extremes_in_files_of_their_own_give_a_mean_beside_another_stations(write):
    files = [
        write("station,year,tmax\na,2001,24\nb,2001,30\n", "one.csv"),
        write("station,year,tmin\na,2001,10\nb,2001,20\n", "two.csv"),
        write("station,year,temperature\nb,2001,23\n", "three.csv"),
    ]
    assert ingest(files[:2])["temperature"].values.tolist() == [[17], [25]]
    assert ingest(files)["temperature"].values.tolist() == [[17], [23]]
