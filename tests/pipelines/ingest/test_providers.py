"""Invented numbers in the layouts of weather services."""

import pandas as pd
import pytest

from data_pipelines.ingest import Question, ingest, yearly_table
from data_pipelines.weather.dataset import sources_of

DAYS = pd.date_range("2001-01-01", "2001-12-31")
HOURS = pd.date_range("2001-01-01", "2001-12-31 23:00", freq="h")
MONTHS = DAYS[DAYS.day == 1]
ACROSS = "JAN,FEB,MAR,APR,MAY,JUN,JUL,AUG,SEP,OCT,NOV,DEC"


def lines(head, times, *forms):
    """A row for each time, written in each of the forms in turn."""
    texts = [times.strftime(form) for form in forms]
    return "\n".join([head, *(texts[n % len(forms)][n] for n in range(len(times)))]) + "\n"


def power(header, legend=""):
    return (
        "-BEGIN HEADER-\nDates (month/day/year): 01/01/2001 through 12/31/2001\n"
        "Location: Latitude  -10.5   Longitude 20.25 \n"
        "Elevation from MERRA-2: Average for 0.5 x 0.625 degree lat/lon region = 900.5 meters\n"
        f"{legend}-END HEADER-\n{header}"
    )


POWER_PLACE = {"lat": -10.5, "lon": 20.25, "elevation": 900.5}
METEO = "latitude,longitude,elevation,utc_offset_seconds,timezone\n10.5,20.25,300.0,3600,CET\n\n"
METEO_PLACE = {"lat": 10.5, "lon": 20.25, "elevation": 300}
KNMI = (
    "# SOURCE: invented\n# STN      LON(east)   LAT(north)     ALT(m)  NAME\n"
    "# 998:         4.500       52.250      -2.40  DE PLAATS\n"
    "# 999:         5.500       52.750       1.90  ELDERS\n"
    "# RH       = Etmaalsom van de neerslag (in 0.1 mm) (-1 voor <0.05 mm); \n"
)
INMET = "Nome: LUGAR\nCodigo Estacao: A999\nLatitude: -10.5\nLongitude: -45.5\nAltitude: 500\n\n"
INMET_PLACE = {"station": "A999", "name": "LUGAR", "lat": -10.5, "lon": -45.5, "elevation": 500}
BOM = "Product code,Bureau of Meteorology station number,Year,Month,Day,"

FILES = {
    "power daily": (
        lines(
            power("YEAR,MO,DY,WS2M,T2M,T2M_MAX,T2M_MIN,PRECTOTCORR,RH2M,WS10M"),
            DAYS,
            "%Y,%m,%d,2,20,25,15,1,60,3",
        ),
        {"temperature": 20, "temperature_max": 25, "temperature_min": 15, "precipitation": 365}
        | {"humidity": 60, "wind_speed": 3, **POWER_PLACE},
    ),
    "power by day of the year, in other units": (
        lines(power("YEAR,DOY,T2M", "T2M   Temperature at 2 Meters (F) \n"), DAYS, "%Y,%j,68"),
        {"temperature": 20},
    ),
    "power monthly": (
        power(f"PARAMETER,YEAR,{ACROSS},ANN\n")
        + "".join(
            f"{name},2001{f',{value}' * 13}\n"
            for name, value in [("PRECTOTCORR", 2), ("T2M", 20), ("T2M_MAX", 35), ("PS", 99)]
        ),
        {"precipitation": 730, "temperature": 20, "temperature_max": None, **POWER_PLACE},
    ),
    "power monthly sums": (
        power(f"PARAMETER,YEAR,{ACROSS},ANN\n", "PRECTOTCORR_SUM  Sum (mm/day) \n")
        + f"PRECTOTCORR_SUM,2001{',50' * 12},600\n",
        {"precipitation": 600},
    ),
    "power hourly": (
        lines(
            power("YEAR,MO,DY,HR,T2M,PRECTOTCORR", "PRECTOTCORR  Rain (mm/hour) \n"),
            HOURS,
            "%Y,%m,%d,%H,15,0.2",
            "%Y,%m,%d,%H,25,0",
        ),
        {"precipitation": 876, "temperature": 20, "temperature_max": 25},
    ),
    "power regional": (
        lines("LAT,LON,YEAR,DOY,T2M", DAYS.repeat(2), "1.5,20.5,%Y,%j,20", "2.5,20.5,%Y,%j,30"),
        {"station": "1.5, 20.5", "temperature": 20},
    ),
    "open-meteo daily": (
        lines(
            METEO + "time,temperature_2m_mean (°F),rain_sum (inch),precipitation_sum (inch),"
            "wind_speed_10m_max (km/h),wind_speed_10m_mean (km/h),sunshine_duration (s)",
            DAYS,
            "%Y-%m-%d,68,0.05,0.1,40,10.8,7200",
        ),
        {"temperature": 20, "precipitation": 927.1, "wind_speed": 3, "sunshine_hours": 730}
        | METEO_PLACE,
    ),
    "open-meteo by hour and by day": (
        lines(METEO + "time,temperature_2m (°C),precipitation (mm)", HOURS, "%Y-%m-%dT%H:%M,9,0.1")
        + lines("\ntime,precipitation_sum (mm)", DAYS, "%Y-%m-%d,2.5"),
        {"temperature": 9, "precipitation": 912.5, **METEO_PLACE},
    ),
    "open-meteo in seconds since 1970": (
        METEO
        + "time,temperature_2m_mean (°C)\n"
        + "".join(f"{int(day.timestamp()) - 3600},{day.day_of_year % 5}\n" for day in DAYS),
        {"temperature": 2, "year": 2001},
    ),
    "open-meteo with two places": (
        lines(
            "location_id,latitude,longitude,elevation\n0,10.5,20.25,300\n1,11.5,21,NaN\n\n"
            "location_id,time,temperature_2m_mean (°C)",
            DAYS.repeat(2),
            "0,%Y-%m-%d,20",
            "1,%Y-%m-%d,10",
        ),
        {"temperature": 20, **METEO_PLACE},
    ),
    "meteostat daily": (
        lines(
            "date,tavg,tmin,tmax,prcp,snow,wdir,wspd,wpgt,pres,tsun",
            DAYS,
            "%Y-%m-%d 00:00:00,10,5,15,1,,200,14.4,,1012,120",
        ),
        {"temperature": 10, "precipitation": 365, "wind_speed": 4, "sunshine_hours": 730},
    ),
    "meteostat monthly, with sources": (
        lines("year,month,temp,temp_source,wspd,wspd_source", MONTHS, "%Y,%m,10,ghcnd,7.2,metar"),
        {"temperature": 10, "wind_speed": 2},
    ),
    "world bank, by rows": (
        lines(
            "Rainfall - (MM), Year, Statistics, Country, ISO3",
            MONTHS,
            "50, %Y, %b Average, Kenya, KEN",
        ),
        {"precipitation": 600, "name": "Kenya", "country": "KEN", "lat": 0.559},
    ),
    "eca&d, unblended": (
        lines(
            "The series (SOUID: 88888) of NOWHERE (STAID: 77)\n\nSOUID,    DATE,   TG, Q_TG",
            DAYS,
            *[" 88888,%Y%m%d,  -99,    0"] * 20,
            " 88888,%Y%m%d,  450,    1",
            " 88888,%Y%m%d,-9999,    9",
        ),
        {"station": "77", "temperature": -9.9},
    ),
    "eca&d rain": (
        lines("STAID, SOUID,    DATE,   RR, Q_RR", DAYS, "   1,  2,%Y%m%d,   20,    0"),
        {"precipitation": 730},
    ),
    "dwd daily": (
        lines(
            "STATIONS_ID;MESS_DATUM;QN_3;  FX;  FM; RSK;RSKF; SDK; TMK; UPM; TXK; TNK; TGK;eor",
            DAYS,
            "   99;%Y%m%d;10;9.0;3.0;1.0;6;4.000;10.0;80.00;15.0;5.0;-999;eor",
        ),
        {"temperature": 10, "precipitation": 365, "humidity": 80, "wind_speed": 3}
        | {"sunshine_hours": 1460, "temperature_max": 15, "temperature_min": 5},
    ),
    "dwd monthly": (
        lines(
            "STATIONS_ID;MESS_DATUM_BEGINN;MESS_DATUM_ENDE;MO_TT;MO_TX;MO_FK;MX_TX;MO_RR;MX_RS;eor",
            MONTHS,
            "99;%Y%m01;%Y%m28;10;14;2.5;30;50;20;eor",
        ),
        {"temperature": 10, "temperature_max": 14, "precipitation": 600, "wind_speed": None},
    ),
    "dwd hourly": (
        lines("STATIONS_ID;MESS_DATUM;QN_9;TT_TU;RF_TU;eor", HOURS, "99;%Y%m%d%H;3;10;80;eor"),
        {"temperature": 10, "humidity": 80},
    ),
    "knmi daily": (
        lines(
            KNMI + "# STN,YYYYMMDD,   FG,   TG,   SQ,   RH,   UG",
            DAYS,
            *["  998,%Y%m%d,   40,  100,   -1,   -1,   80"] * 4,
            "  998,%Y%m%d,   40,  100,   50,   60,   80",
        ),
        {"wind_speed": 4, "temperature": 10, "precipitation": 438, "sunshine_hours": 365}
        | {"humidity": 80, "name": "DE PLAATS", "lat": 52.25, "lon": 4.5, "elevation": -2.4},
    ),
    "knmi hourly": (
        "# STN,YYYYMMDD,HH,DD,FH,FF,T,RH,U\n"
        + "".join(f"999,{t:%Y%m%d},{t.hour + 1},270,40,50,100,1,80\n" for t in HOURS),
        {"wind_speed": 4, "temperature": 10, "precipitation": 876, "humidity": 80},
    ),
    "met office": (
        lines(
            "Nowhere Green\nLocation: 400000E 300000N, Lat 52.600 Lon -2.000, 100 metres amsl\n"
            "   yyyy  mm   tmax    tmin      af    rain     sun\n"
            "              degC    degC    days      mm   hours",
            MONTHS,
            "   %Y  %m   14.0     6.0       2    50.0*  100.0#",
            "   %Y  %m   14.0*    6.0       2    50.0   100.0#  Provisional",
        )
        + "   2002   1   ---     ---     ---    50.0     ---\nSite closed\n",
        {"temperature_max": 14, "temperature_min": 6, "precipitation": 600, "frost_days": 24}
        | {"sunshine_hours": 1200, "name": "Nowhere Green", "lat": 52.6, "lon": -2}
        | {"elevation": 100},
    ),
    "canada monthly": (
        lines(
            "Longitude (x),Latitude (y),Station Name,Climate ID,Date/Time,Year,Month,"
            "Mean Max Temp (°C),Extr Max Temp (°C),Total Rain (mm),Total Precip (mm),"
            "Total Precip Flag",
            MONTHS,
            "-75,47,LAC,709,%Y-%m,%Y,%m,9,30,10,80,E",
        ),
        {"precipitation": 960, "temperature_max": 9, "station": "709", "name": "LAC", "lat": 47},
    ),
    "canada daily in French, with totals of several days": (
        lines(
            '"Nom de la Station","ID climatologique","Date/Heure","Temp moy.(°C)",'
            '"Pluie tot. (mm)","Précip. tot. (mm)","Précip. tot. Indicateur"',
            DAYS,
            *['"LAC","709","%Y-%m-%d","4,5","0,0","0,0","T"'] * 2,
            *['"LAC","709","%Y-%m-%d","4,5","0,0","","C"'] * 2,
            '"LAC","709","%Y-%m-%d","4,5","1,0","9,0","A"',
        ),
        {"precipitation": 657, "temperature": 4.5, "wettest_day": 3},
    ),
    "canada with its station above": (
        lines(
            '"Station Name","LAC"\n"Province","QUEBEC"\n"Latitude","47.00"\n"Longitude","-75.00"\n'
            '"Climate Identifier","709"\n\n"Legend"\n"T","Trace"\n\n'
            '"Date/Time","Mean Temp (°C)","Mean Temp Flag"',
            DAYS,
            '"%Y-%m-%d","4.0",""',
        ),
        {"temperature": 4, "station": "709", "name": "LAC", "lat": 47, "lon": -75},
    ),
    "australia, with totals of several days": (
        lines(
            BOM + "Rainfall amount (millimetres),Period over which rainfall was measured (days)",
            DAYS,
            "IDCJAC0009,099999,%Y,%m,%d,0.0,",
            *["IDCJAC0009,099999,%Y,%m,%d,,"] * 3,
            "IDCJAC0009,099999,%Y,%m,%d,8.0,4",
        ),
        {"station": "099999", "precipitation": 584, "wet_days": None},
    ),
    "australia's maximum of several days": (
        lines(
            BOM + "Maximum temperature (Degree C),Days of accumulation of maximum temperature",
            DAYS,
            *["IDCJAC0010,099999,%Y,%m,%d,20,1"] * 9,
            "IDCJAC0010,099999,%Y,%m,%d,30,2",
        ),
        {"temperature_max": 20},
    ),
    "australia with months across": (
        f"Product code,Station Number,Year,{ACROSS},Annual\nIDCJAC0001,099999,2001{',5' * 12},60\n",
        {"precipitation": 60},
    ),
    "inmet daily": (
        lines(
            INMET + "Data Medicao;PRECIPITACAO TOTAL, DIARIO (AUT)(mm);"
            "TEMPERATURA MEDIA, DIARIA (AUT)(°C);UMIDADE RELATIVA DO AR, MINIMA DIARIA (AUT)(%);"
            "UMIDADE RELATIVA DO AR, MEDIA DIARIA (AUT)(%);",
            DAYS,
            *["%Y-%m-%d;1,1;24,5;30;70;"] * 9,
            "%Y-%m-%d;1,1;null;30;70;",
        ),
        {"precipitation": 401.5, "temperature": 24.5, "humidity": 70, **INMET_PLACE},
    ),
    "inmet hourly": (
        lines(
            "REGIAO:;CO\nESTACAO:;LUGAR\nCODIGO (WMO):;A999\nLATITUDE:;-10,5\nLONGITUDE:;-45,5\n"
            "ALTITUDE:;500\nDATA DE FUNDACAO:;07/05/00\n"
            "Data;Hora UTC;PRECIPITAÇÃO TOTAL, HORÁRIO (mm);"
            "TEMPERATURA DO AR - BULBO SECO, HORARIA (°C);VENTO, RAJADA MAXIMA (m/s);"
            "VENTO, VELOCIDADE HORARIA (m/s);",
            HOURS,
            "%Y/%m/%d;%H%M UTC;,1;24,5;9;1,5;",
        ).encode("cp1252"),
        {"precipitation": 876, "temperature": 24.5, "wind_speed": 1.5, **INMET_PLACE},
    ),
    "ghcn with an id in lower case": (
        lines("", DAYS, "US10zz_z001,%Y%m%d,PRCP,20,,,N,0700").lstrip(),
        {"precipitation": 730},
    ),
}


@pytest.mark.parametrize("name", FILES)
def test_a_providers_file_gives_its_values(read, name):
    content, expected = FILES[name]
    dataset = read(content)
    first = yearly_table(dataset).iloc[0].dropna().to_dict()
    assert {key: first.get(key) for key in expected} == pytest.approx(expected, abs=1e-3)
    assert sources_of(dataset)[0].provider != "supplied by the user"


def test_an_hourly_rate_without_its_unit_is_asked_about(read):
    with pytest.raises(Question, match="for an hour or for a day"):
        read(lines("YEAR,MO,DY,HR,PRECTOTCORR", HOURS[:96], "%Y,%m,%d,%H,0.2"))


def test_a_list_in_degrees_and_minutes_places_a_series(write):
    listed = (
        "Invented\n\nSTAID,STANAME ,CN, LAT, LON,HGHT\n\n 1,NOWHERE ,SE ,+58:30:00,+015:15:00, 9\n"
    )
    dataset = ingest([write(FILES["eca&d rain"][0])], stations=write(listed, "stations.txt"))
    found = [dataset[name].item() for name in ("name", "lat", "lon", "country")]
    assert found == ["NOWHERE", 58.5, 15.25, "SWE"]


def test_the_files_of_a_maximum_and_a_minimum_give_a_mean(write):
    files = [
        write(lines(f"STAID,SOUID,DATE,{name},Q_{name}", DAYS, f"1,2,%Y%m%d,{value},0"), name)
        for name, value in [("TX", 150), ("TN", 50)]
    ]
    assert ingest(files)["temperature"].item() == pytest.approx(10)


@pytest.mark.parametrize("labels", [list(MONTHS.strftime("%Y-%m")), ["2001-07", "2002-07"]])
def test_the_world_banks_workbook(workbook, labels):
    head, place = ["code", "name", *labels], ["NGA.1", "Kano"]
    rain = [600 / 12 if len(labels) == 12 else 600] * len(labels)
    book = workbook(pr=[head, place + rain], tas=[head, place + [25] * len(labels)])
    first = yearly_table(ingest([book])).iloc[0]
    assert (first["precipitation"], first["temperature"], first["country"]) == (600, 25, "NGA")
    assert (first["lat"], first["lon"]) == pytest.approx((11.7, 8.5), abs=0.3)
