"""From a request to a dataset, for each source."""

import hashlib
import shutil
from dataclasses import replace
from types import SimpleNamespace

import pandas as pd
import pytest

from data_pipelines.crops.model import companion_path, open_model
from data_pipelines.errors import UserError
from data_pipelines.faostat import SOURCE, read_prices, read_production
from data_pipelines.fetch import PRODUCTS, Box, Request, crop_data, plan, run
from data_pipelines.fetch.services import NCEI
from data_pipelines.ingest import jobs, log_of
from data_pipelines.weather.dataset import open_dataset, sources_of, station_table
from tests.pipelines.fetch import stock
from tests.pipelines.fetch.stock import LINDEN, NEUDORF, WATTLE

STOCK = {"gsod": stock.gsod, "ssod": stock.ssod} | dict.fromkeys(
    ["ghcn-daily", "gsom", "gsoy"], stock.ghcn
)
YEARS = (2001, 2004)
GERMANY = Request("gsod", YEARS, ("DEU",))


def temperatures(outcome):
    dataset = open_dataset(outcome.path)
    means = dataset["temperature"].mean("year").round(2)
    return dict(zip(dataset["name"].values, means.values, strict=True))


def names(request):
    return sorted(plan(request).stations["name"])


@pytest.mark.parametrize("source", STOCK)
def test_the_world_has_the_stations_with_long_records(mirror, home, source):
    STOCK[source](mirror)
    planned = plan(Request(source, YEARS))
    assert not mirror.downloads(".gz")
    outcome = run(planned)
    assert outcome.path == home / "datasets" / f"{source}-world-2001-2004.nc"
    assert temperatures(outcome) == {"LINDEN": 10, "WATTLE": 20}
    assert sources_of(open_dataset(outcome.path)) == planned.terms == [PRODUCTS[source].source]
    sent = sum(len(mirror.files[path]) for path in mirror.downloads(".gz"))
    assert planned.size == pytest.approx(sent, rel=0.01)
    assert not outcome.warnings


@pytest.mark.parametrize("source", ["gsod", "ssod", "ghcn-daily", "gsoy"])
def test_a_country_downloads_only_its_own_and_a_rerun_nothing(mirror, source):
    STOCK[source](mirror)
    request = Request(source, (2002, 2004), ("Germany",))
    first = run(plan(request))
    assert temperatures(first) == {"LINDEN": 10}
    assert list(open_dataset(first.path)["year"]) == [2002, 2003, 2004]
    weather = [path for path in mirror.downloads() if "list" not in path and "0" in path]
    assert weather == mirror.downloads(LINDEN.gsod if source == "gsod" else LINDEN.ghcn)

    mirror.asked.clear()
    written = first.path.stat().st_mtime_ns
    assert (again := plan(request)).size == 0
    assert run(again).downloaded == 0
    assert [asked for asked in mirror.asked if "list-type" not in asked.path] == []
    assert first.path.stat().st_mtime_ns == written


@pytest.mark.parametrize(
    ("source", "countries"), [("gsod", ()), ("ssod", ("DE", "AU")), ("gsoy", ())]
)
def test_all_stations_includes_short_records(mirror, source, countries):
    STOCK[source](mirror)
    outcome = run(plan(Request(source, YEARS, countries, all_stations=True)))
    assert temperatures(outcome) == {"LINDEN": 10, "NEUDORF": 5, "WATTLE": 20}


def test_faulty_numbers_do_not_change_the_units_of_a_summary(mirror):
    stock.ghcn(mirror, [LINDEN, replace(NEUDORF, years=stock.YEARS, temperature=77)])
    found = temperatures(run(plan(Request("gsoy", YEARS, ("DEU",)))))
    assert found["LINDEN"] == 10
    assert pd.isna(found["NEUDORF"])  # Not 25 °C, which 77 °F would be.


def test_countries_are_iso_and_not_fips(mirror):
    stock.gsod(mirror)
    assert names(replace(GERMANY, countries=("AU",))) == ["WATTLE"]
    with pytest.raises(UserError, match=r"No gsod station in .*Gambia"):
        plan(replace(GERMANY, countries=("GM",)))


def test_a_box_may_cross_the_date_line(mirror):
    stock.gsod(mirror)
    assert names(Request("gsod", YEARS, box=Box(5, 45, 15, 55))) == ["LINDEN"]
    assert names(Request("gsod", YEARS, box=Box(100, -60, -170, 60))) == ["WATTLE"]
    assert names(Request("gsod", YEARS, box=Box(-180, -90, 180, 90))) == ["LINDEN", "WATTLE"]


def test_a_site_that_changed_its_id_has_a_long_record(mirror):
    earlier = replace(LINDEN, years=range(2001, 2003))
    later = replace(LINDEN, gsod="01000112345", years=range(2003, 2005))
    stock.gsod(mirror, [earlier, later, NEUDORF, WATTLE])
    dataset = open_dataset(run(plan(GERMANY)).path)
    assert dataset["temperature"].count("year").values.tolist() == [4]


def test_a_missing_station_year_is_normal(mirror):
    stock.gsod(mirror)
    mirror.remove(f"2002/{LINDEN.gsod}")
    outcome = run(plan(GERMANY))
    assert outcome.failed == {}
    assert "NOAA does not have 1 of the 4 files" in outcome.summary[1]
    assert outcome.warnings == ["No station has a whole year of data in 2002."]
    assert log_of(open_dataset(outcome.path))["reason"].str.contains("not on the server").any()


def test_one_more_year_downloads_and_reads_only_that_year(mirror, monkeypatch):
    stock.gsod(mirror)
    run(plan(replace(GERMANY, years=(2001, 2003))))
    mirror.asked.clear()
    read, summarise = [], jobs.summarise_files
    monkeypatch.setattr(
        jobs, "summarise_files", lambda paths, *rest: read.extend(paths) or summarise(paths, *rest)
    )
    run(plan(GERMANY))
    assert [path.parent.name for path in read] == ["2004"]
    assert mirror.downloads() == mirror.downloads("2004/") != []


def test_one_failed_file_is_reported_and_a_rerun_completes_it(mirror):
    stock.gsod(mirror)
    mirror.fail("2003/", "html", "html")
    outcome = run(plan(GERMANY))
    dataset = open_dataset(outcome.path)
    assert "is a web page, not data" in outcome.warnings[0]
    assert dataset["temperature"].count() == 3
    assert log_of(dataset)["reason"].str.contains("could not be downloaded").sum() == 1
    assert open_dataset(run(plan(GERMANY)).path)["temperature"].count() == 4


@pytest.mark.parametrize(("fault", "message"), [(403, "answered 403"), (404, "not on the server")])
def test_too_little_leaves_the_old_dataset(mirror, tmp_path, fault, message):
    stock.gsod(mirror)
    (out := tmp_path / "old.nc").write_bytes(b"earlier work")
    mirror.fail(LINDEN.gsod, *[fault] * (2 if fault == 403 else 4))
    with pytest.raises(UserError, match=message):
        run(plan(replace(GERMANY, out=out)))
    assert out.read_bytes() == b"earlier work"


def test_a_full_disk_is_told_before_the_download(mirror, monkeypatch):
    stock.gsod(mirror)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=5000))
    with pytest.raises(UserError, match="has 5 kB free"):
        run(plan(GERMANY))
    assert not mirror.downloads(LINDEN.gsod)


@pytest.mark.parametrize("source", ["gsod", "gsoy"])
def test_without_archives_the_stations_come_one_by_one(mirror, source):
    STOCK[source](mirror)
    mirror.fail("archive", *["html"] * 4, method="HEAD")
    assert temperatures(run(plan(Request(source, YEARS)))) == {"LINDEN": 10, "WATTLE": 20}
    assert not mirror.downloads("archive")


def test_the_newest_ssod_archive_replaces_the_one_on_hand(mirror):
    stock.ssod(mirror, [replace(LINDEN, temperature=12)])
    (revised,) = (body for path, body in mirror.files.items() if "d2004" in path)
    stock.ssod(mirror)
    mirror.page_size = 2
    request = Request("ssod", (2004, 2004))
    assert temperatures(run(plan(request)))["LINDEN"] == 10
    mirror.put(NCEI, f"{stock.SSOD_ROOT}/archive/ssod_v2.0.0_d2004_c20210101.tar.gz", revised)
    assert temperatures(run(plan(request))) == {"LINDEN": 12}


def test_every_download_is_on_record(mirror):
    stock.gsod(mirror)
    record = pd.read_csv(run(plan(GERMANY)).record)
    served = {path: hashlib.sha256(mirror.files[path]).hexdigest() for path in mirror.downloads()}
    paths = record["url"].str.replace(r"http://[^/]+", "", regex=True)
    assert dict(zip(paths, record["sha256"], strict=True)) == served
    assert pd.to_datetime(record["retrieved"]).notna().all()


def test_faostat_gives_two_tables(mirror, tmp_path):
    stock.faostat(mirror)
    planned = plan(Request("faostat", (2002, 2002), ("DEU",), out=tmp_path / "fao.csv"))
    assert planned.terms == [SOURCE]
    assert read_production(run(planned).path).values.tolist() == [["DEU", 15, 2002, 2000, 3.5]]
    assert read_prices(tmp_path / "fao-prices.csv").values.tolist() == [["DEU", 15, 2002, 150]]
    with pytest.raises(UserError, match="FAOSTAT has no yields for Peru"):
        run(plan(Request("faostat", countries=("PER",))))


def test_a_crop_model_of_the_users_own_is_kept(mirror):
    stock.gsod(mirror)
    planned = plan(GERMANY)
    planned.out.parent.mkdir()
    companion_path(planned.out).write_bytes(b"the user's own")
    assert "crop model of your own" in run(planned).warnings[0]
    assert companion_path(planned.out).read_bytes() == b"the user's own"


def test_from_nothing_to_refitted_crop_models(mirror, shared, tmp_path, monkeypatch):
    stock.real_gsoy(mirror, shared)
    request = Request("gsoy", (1991, 2010), out=tmp_path / "weather.nc")
    mirror.fail("Normalized", 403, 403)
    without = run(plan(request))
    assert without.model is None
    assert "The bundled crop models will be used" in without.warnings[0]
    assert station_table(open_dataset(without.path))["country"].nunique() > 30

    stock.real_faostat(mirror, shared)
    outcome = run(planned := plan(request))
    assert SOURCE in planned.terms
    assert outcome.model == companion_path(outcome.path)
    assert {"Wheat", "Maize"} <= set(open_model(outcome.model).crops)

    monkeypatch.delattr(crop_data, "fit_crop_model")
    assert run(plan(request)).model == outcome.model

    # The model does not outlive the dataset that it was fitted on.
    alone = run(plan(replace(request, countries=("DEU",))))
    assert alone.model is None
    assert not outcome.model.exists()
    assert "The bundled crop models will be used" in alone.summary[-1]


def test_seoul_from_the_real_gsod_files(mirror, shared):
    stock.real_gsod(mirror, shared)
    dataset = open_dataset(run(plan(Request("gsod", (2019, 2019), ("South Korea",)))).path)
    assert set(dataset["country"].values) == {"KOR"}
    assert dataset["temperature"].sel(station="47108099999").item() == pytest.approx(13.6, abs=0.01)
    assert len(mirror.downloads()) < 150


@pytest.mark.parametrize("fault", [404, 503, "html"])
@pytest.mark.parametrize("countries", [(), ("DEU",)])
def test_summaries_are_found_under_their_other_name(mirror, countries, fault):
    stock.ghcn(mirror)
    other = "/global-summary-of-the-year/"
    mirror.files |= {path.replace("/gsoy/", other): body for path, body in mirror.files.items()}
    for method in ("GET", "HEAD"):
        mirror.fail("/gsoy/", *[fault] * 99, method=method)
    outcome = run(plan(Request("gsoy", YEARS, countries)))
    assert temperatures(outcome)["LINDEN"] == 10
    assert other in outcome.record.read_text()
    assert bool(mirror.downloads("archive")) == (not countries)


def test_a_file_that_ends_before_its_inventory_says_is_warned_of(mirror):
    stock.ghcn(mirror, [replace(LINDEN, years=range(1991, 2005))])
    stock.ghcn_lists(mirror, [replace(LINDEN, years=range(1991, 2011))])
    warnings = " ".join(run(plan(Request("gsoy", (1991, 2010), ("DEU",)))).warnings)
    assert f"may be incomplete (station {LINDEN.ghcn}, 2004 against 2010)" in warnings
    assert not run(plan(Request("gsoy", (1991, 2004), ("DEU",)))).warnings
