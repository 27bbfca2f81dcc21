import pandas as pd
import pytest

from data_pipelines.errors import UserError
from data_pipelines.ingest import Question, ingest, noaa_sources
from data_pipelines.ingest.readers import ghcn_daily
from data_pipelines.weather.dataset import sources_of
from tests.pipelines.ingest.made_up import days, dly, observations, quoted, tar_gz, wide

LAYOUTS = {
    "dly": dly,
    "long": lambda table: table.to_csv(index=False),
    "long without a header": lambda table: table.to_csv(index=False, header=False),
    "long from a spreadsheet": lambda table: table.to_csv(index=False, sep=";"),
    "wide": wide,
}
every_layout = pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)


def export(dates=None, **elements):
    dates = days().strftime("%Y-%m-%d") if dates is None else dates
    start = {"STATION": "USW00000001", "NAME": "TESTVILLE, OH US", "DATE": dates}
    return quoted(pd.DataFrame(start | elements))


@every_layout
def test_stored_units(read, layout):
    table = observations(TMAX=250, TMIN=-50, PRCP=15, AWND=32, RHAV=70, TSUN=90, MDPR=500, SNOW=9)
    dataset = read(layout(table))
    names = ["temperature", "precipitation", "wind_speed", "humidity", "sunshine_hours"]
    assert [dataset[name].item() for name in names] == [10, 547.5, 3.2, 70, 547.5]
    assert dataset["country"].item() == "DEU"
    assert sources_of(dataset) == [noaa_sources.GHCN_DAILY]


@every_layout
def test_flags(read, logged, layout):
    table = observations(PRCP=20)
    table.loc[0, ["DATA_VALUE", "Q_FLAG"]] = [9000, "O"]
    table.loc[1, ["DATA_VALUE", "M_FLAG"]] = [0, "P"]
    table.loc[40, ["DATA_VALUE", "M_FLAG", "S_FLAG"]] = [0, "T", "s"]
    table.loc[41, ["DATA_VALUE", "S_FLAG"]] = [0, "S"]
    dataset = read(layout(table))
    assert dataset["precipitation"].item() == 726
    for words in ("quality checks", "presumed", "copied from GSOD"):
        assert logged(dataset, words) == 1


def test_reported_and_derived_series_are_never_spliced(write):
    years = {2017: {}, 2018: {}, 2019: {"TAVG": 120, "RHAV": 90}}
    always = {"TMAX": 250, "TMIN": 150, "ADPT": 100}
    files = [
        write(dly(observations(year, **always, **extra)), f"{year}/a.dly")
        for year, extra in years.items()
    ]
    dataset = ingest(files)
    assert dataset["temperature"].values.tolist() == [[20, 20, 20]]
    assert dataset["cooling_degree_days"].values.tolist() == [[730, 730, 730]]
    assert dataset["humidity"].values[0] == pytest.approx([52.54] * 3, abs=0.005)
    assert ingest(files[2:])["temperature"].item() == 12


def test_a_large_long_file_is_read_in_groups_of_stations(read, monkeypatch):
    stations = [observations(station=f"GM00000000{n}", TMAX=10 * n, TMIN=0) for n in range(5)]
    text = pd.concat(stations).sort_values("DATE").to_csv(index=False)
    monkeypatch.setattr(ghcn_daily, "_OBSERVATIONS_AT_ONCE", 1000)
    assert read(text)["temperature"].values.ravel().tolist() == [0, 0.5, 1, 1.5, 2]


def test_conflicting_observations_are_reported(read, logged):
    table = observations(TAVG=100)
    dataset = read(pd.concat([table, table[:1].assign(DATA_VALUE=300)]).to_csv(index=False))
    assert dataset["temperature"].item() == 10
    assert logged(dataset, "conflicting duplicates") == 1


def test_a_damaged_dly_file_is_named(read):
    with pytest.raises(UserError, match=r"line 1, position 30: '1x0' is not a number"):
        read(dly(observations(TMAX=100)).replace("E  100", "E  1x0", 1))


@pytest.mark.parametrize(("system", "expected"), [("standard", 10), ("tenths", 5), ("metric", 50)])
def test_an_export_of_whole_numbers_needs_its_units_stated(read, system, expected):
    with pytest.raises(Question, match="does not say which units") as asked:
        read(export(TMAX=50))
    assert asked.value.remedies[0].setting == "unit_system"
    months = read(export(TMAX=50), unit_system=system)["temperature_max_monthly"]
    assert (months == expected).all()


def test_a_question_is_not_buried_among_readable_files(read):
    with pytest.raises(Question, match=r"b\.csv"):
        read(tar_gz({"a.dly": dly(observations(TMAX=1)), "b.csv": export(TMAX=50)}))


def test_decisive_evidence_of_units_is_used_and_logged(read, logged):
    standard, metric = read(export(TMAX=50, PRCP="0.05", AWND="10.0")), read(export(TMAX="5.6"))
    assert standard["temperature_max"].item() == 10
    assert standard["wind_speed"].item() == pytest.approx(4.4704)
    assert metric["temperature_max"].item() == 5.6
    assert logged(standard, "°F, inches, mph") == logged(metric, "°C, mm, m/s") == 1


def test_stated_units_that_the_numbers_contradict_are_refused(read):
    with pytest.raises(Question, match="cannot be in tenths units"):
        read(export(TMAX="5.6"), unit_system="tenths")


def test_an_export_with_dates_rewritten_by_a_spreadsheet(read):
    dates = [f"{day.month}/{day.day}/{day:%y}" for day in days()]
    dataset = read(export(dates, TMAX=50), unit_system="standard")
    assert dataset["temperature_max"].sel(year=2019).item() == 10


@pytest.mark.parametrize(
    ("elements", "temperature", "rain"),
    [({"TAVG": 10.5, "PRCP": 812.8}, 10.5, 812.8), ({"TAVG": 50.9, "PRCP": 32.01}, 10.5, 813.054)],
)
def test_gsoy_shows_its_units_through_its_day_counts(read, elements, temperature, rain):
    dataset = read(export(["2018", "2019"], DP01=120, DP10=70, **elements))
    assert dataset["temperature"].values[0] == pytest.approx([temperature] * 2)
    assert dataset["precipitation"].values[0] == pytest.approx([rain] * 2)
    assert not {"wet_days", "rainy_days"} & set(dataset)
    assert sources_of(dataset) == [noaa_sources.GSOY]


def test_exports_in_different_units_are_judged_apart(read):
    metric = export(["2019"], PRCP=254.5, DP10=40)
    standard = export(["2019"], PRCP=10.5, DP10=40).replace("USW00000001", "USW00000002")
    dataset = read(tar_gz({"a.csv": metric, "b.csv": standard}))
    assert dataset["precipitation"].values.ravel() == pytest.approx([254.5, 266.7])


def test_gsom_as_ncei_publishes_it(read):
    months = [f"2019-{month:02}" for month in range(1, 13)]
    place = {"LATITUDE": 50.0, "LONGITUDE": 10.0, "ELEVATION": 200.0, "NAME": "TESTFELD, GM"}
    table = pd.DataFrame({"STATION": "GM000000001", "DATE": months, **place})
    dataset = read(quoted(table.assign(TAVG=8.25, TAVG_ATTRIBUTES="2,E", PRCP=50.0, TSUN=6000)))
    names = ["temperature", "precipitation", "sunshine_hours"]
    assert [dataset[name].item() for name in names] == [8.25, 600, 1200]
    assert sources_of(dataset) == [noaa_sources.GSOM]


@pytest.mark.parametrize("change", [("\n", "\r"), ('"\n', '"\n,,,mm,days\n', 1)])
def test_a_resaved_export_is_not_mistaken_for_a_plain_table(read, change):
    saved = export(["2018", "2019"], PRCP=10.5, DP10=40).replace(*change)
    assert read(saved)["precipitation"].values[0] == pytest.approx([266.7, 266.7])


def test_a_users_own_table_with_noaa_like_headers_is_a_plain_table(read):
    assert read("STATION,DATE,TAVG\nHill,2019,12\n")["temperature"].item() == 12
