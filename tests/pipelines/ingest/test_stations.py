import numpy as np
import pytest

from data_pipelines.ingest import ingest
from tests.pipelines.ingest.made_up import gsod_op, placed

ISD_HISTORY = """\
"USAF","WBAN","STATION NAME","CTRY","STATE","ICAO","LAT","LON","ELEV(M)","BEGIN","END"
"012340","99999","TESTFELD","GM","","","+50.000","+010.000","+0200.0","19730101","20250824"
"055550","99999","NOWHERE","AS","","","+00.000","+000.000","-0999.0","19730101","20250824"
"066660","99999","BOGUS ALPINE","AU","","","+47.000","+013.000","","19730101","20250824"
"""


def table_of(*ids):
    return "station,year,temperature\n" + "".join(f"{station},2019,1\n" for station in ids)


def ghcnd_line(station, lat, lon, name):
    fields = {11: station, 20: f"{lat:.4f}", 30: f"{lon:.4f}", 37: "-999.9", 71: name.ljust(30)}
    return placed(85, fields) + "\n"


def test_the_list_beside_a_table_without_positions_is_used(read, write, logged):
    write("station,name,lat,lon\n007,Hill,50,350\n", "stations.csv")
    dataset = read(table_of("007", "NA"))
    assert dataset["name"].values.tolist() == ["Hill", "NA"]
    np.testing.assert_array_equal(dataset["lon"], [-10, np.nan])
    assert logged(dataset, "stations.csv beside") == logged(dataset, "has no position") == 1


def test_ids_that_lost_their_zeros_still_find_their_place(read, write, logged):
    dataset = read(table_of("7"), stations=write("station,lat,lon\n007,50,10\n", "list.csv"))
    assert dataset["lat"].item() == 50
    assert logged(dataset, "leading zeros") == 1


def test_a_stated_country_wins_unless_it_is_a_fips_code(read):
    rows = ["a,AUT,50,10", "b,GM,50,10", "c,GM,13.4,-16", "d,NA,,", "e,Atlantis,50,10", "f,,50,10"]
    table = "station,country,lat,lon,year,temp\n" + "".join(f"{row},2019,1\n" for row in rows)
    assert read(table)["country"].values.tolist() == ["AUT", "DEU", "GMB", "NAM", "DEU", "DEU"]


@pytest.mark.parametrize("named", [True, False])
def test_isd_history_places_op_files(write, named):
    weather, listed = write(gsod_op(), "a.op"), write(ISD_HISTORY, "history.csv")
    dataset = ingest([weather], stations=listed) if named else ingest([weather, listed])
    assert [dataset[name].item() for name in ("name", "lat", "elevation")] == ["TESTFELD", 50, 200]


def test_isd_history_has_false_positions_placeholders_and_fips_codes(read, write):
    dataset = read(table_of("012340", "055550", "066660"), stations=write(ISD_HISTORY, "h.csv"))
    np.testing.assert_array_equal(dataset["lat"], [50, np.nan, np.nan])
    np.testing.assert_array_equal(dataset["elevation"], [200, np.nan, np.nan])
    assert dataset["country"].values.tolist() == ["DEU", "AUS", ""]


def test_the_ghcnh_list_keeps_namibia_and_drops_junk_elevations(read, write):
    listed = (
        "GHCN_ID,LATITUDE,LONGITUDE,ELEVATION,STATE,NAME,GSN,WMO_ID,ISO_CODE\n"
        "WAU40-00001,0.0,0.0,8191.0,,DUNE,,open,NA\n"
    )
    dataset = read(table_of("WAU40-00001"), stations=write(listed, "list.csv"))
    assert dataset["country"].item() == "NAM"
    assert np.isnan([dataset["lat"].item(), dataset["elevation"].item()]).all()


def test_longitudes_that_lost_their_minus_sign(write):
    stations = {"SP000000001": (39.4, 0.6), "UK000000001": (51.5, 0.4), "UK000000002": (52.2, 0.1)}
    listed = "".join(ghcnd_line(station, *place, "TEST") for station, place in stations.items())
    other_list = write("station,lat,lon\nUK000000001,51.5,-0.4\n", "other.csv")
    dataset = ingest([write(table_of(*stations)), other_list], stations=write(listed, "list.txt"))
    assert dataset["lon"].values.tolist() == [-0.6, -0.4, 0.1]
    assert dataset["elevation"].isnull().all()


def test_the_ghcn_inventory_gives_positions(read, write):
    line = placed(45, {11: "GM000000001", 20: "50.0000", 30: "10.0000", 45: "TMAX 1950 2020"})
    assert read(table_of("GM000000001"), stations=write(line, "list.txt"))["lon"].item() == 10


def test_one_id_for_two_places_is_reported(read, write, logged):
    listed = write("station,lat,lon\na,20,-100\n", "list.csv")
    dataset = read("station,lat,lon,year,temp\na,30,-110,2019,1\n", stations=listed)
    assert logged(dataset, "may be two places") == 1


def test_a_list_alone_is_not_weather(refused, read):
    with refused("give it with --stations"):
        read(ISD_HISTORY)
