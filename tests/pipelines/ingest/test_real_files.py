import tarfile

import pandas as pd
import pytest

from data_pipelines.ingest import ingest


def covers_both_periods(array):
    periods = (slice(1981, 1999), slice(2000, 2019))
    before, after = (array.sel(year=years).count("year") >= 15 for years in periods)
    return before & after


@pytest.fixture(scope="module")
def gsod(shared):
    return ingest([shared / "noaa" / "gsod-2019.tar.gz"]).sel(year=2019)


def test_the_world_table_keeps_every_station(world):
    expected = {"rainy_days": 4263, "wind_speed": 1797, "temperature": 580, "precipitation": 288}
    assert {name: covers_both_periods(world[name]).sum() for name in expected} == expected
    assert world["lat"].notnull().all()


def test_seoul(gsod):
    seoul = gsod.sel(station="47108099999")
    found = [seoul[name].item() for name in ("temperature", "wind_speed", "rainy_days")]
    assert found == pytest.approx([13.60, 1.96, 107], abs=0.005)


def test_rainy_days_equal_the_papers_count(gsod, world, shared):
    with tarfile.open(shared / "noaa" / "gsod-2019.tar.gz") as archive:
        days = {e.name[:11]: archive.extractfile(e).read().count(b'"2019-') for e in archive}
    published = world["rainy_days"].sel(year=2019).to_series().dropna()
    ids = pd.Index([name for name in days if days[name] == 365 and name[:6] in published])
    assert len(ids) >= 1000
    assert gsod["rainy_days"].sel(station=ids).values.tolist() == published[ids.str[:6]].tolist()


def test_gsoy_needs_no_option(shared):
    dataset = ingest([shared / "noaa" / "gsoy.tar.gz"])
    both = dataset["temperature"] + dataset["precipitation"]
    assert (dataset.sizes["station"], covers_both_periods(both).sum()) == (887, 258)


def test_older_layouts_with_noaas_lists(shared):
    noaa = shared / "noaa"
    inputs = ["gsod-op", "ghcn-daily", "isd-history.csv", "ghcnh-station-list.csv"]
    dataset = ingest([noaa / name for name in inputs])
    assert dataset["country"].values.tolist() == ["USA"] * 5
    assert dataset["lat"].count() >= 4
    central_park = dataset["temperature"].sel(station="USW00094728", year=slice(1981, 2010))
    assert central_park.count() == 30
    assert 12 < central_park.mean() < 14
