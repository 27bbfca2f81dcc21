"""Files as weather services published them. The figures are sums of their columns."""

import pandas as pd
import pytest

from data_pipelines.ingest import ingest


@pytest.fixture
def real(shared):
    return lambda pattern: next((shared / "user-files/real").glob(pattern))


def test_knmi(real):
    table = pd.read_csv(real("etmgeg*"), skipinitialspace=True)
    table = table[table["YYYYMMDD"] // 10000 == 2001]
    year = ingest([real("etmgeg*")]).sel(year=2001)
    assert year["precipitation"].item() == pytest.approx(table["RH"].clip(0).sum() / 10)
    assert year["humidity"].item() == pytest.approx(table["UG"].mean())


def test_ecad(real, logged):
    dataset = ingest([real("TG_*")], stations=real("ecad_stations*"))
    table = pd.read_csv(real("TG_*"), skiprows=19, skipinitialspace=True)
    assert logged(dataset, "as suspect") == (table["Q_TG"] == 1).sum()
    assert logged(dataset, "code for missing") == (table["TG"] == -9999).sum()
    assert dataset["lon"].item() == 14.8


def test_dwd(real):
    table = pd.read_csv(real("produkt*"), sep=";", skipinitialspace=True)
    table = table[table["MESS_DATUM"] // 10000 == 1986]
    year = ingest([real("produkt*")]).sel(year=1986)
    assert year["precipitation"].item() == pytest.approx(table["RSK"].sum())


def test_power(real):
    table = pd.read_csv(real("POWER*"), skiprows=13).head(366)
    year = ingest([real("POWER*")]).sel(year=2020)
    assert year["precipitation"].item() == pytest.approx(table["PRECTOTCORR"].sum())
    assert (year["lat"].item(), year["elevation"].item()) == (-2.9196, 2496.1)


def test_four_days_from_open_meteo_are_too_few(real, refused):
    with refused("over 10 days are missing"):
        ingest([real("open-meteo*")])


def test_era5_with_rain_just_below_zero(real):
    assert ingest([real("daily_surface*")])["precipitation"].count() == 20
