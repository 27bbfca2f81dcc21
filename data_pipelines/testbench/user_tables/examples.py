"""Tables from the bundled sample, for trying a test without files."""

import pandas as pd

from data_pipelines import bundled
from data_pipelines.files.archives import Member
from data_pipelines.testbench.user_tables.columns import Table, table_of
from data_pipelines.weather.dataset import open_dataset

CREDIT = "Data: Korea Meteorological Administration, station 108."
_SEOUL = "108"
_HEADERS = {
    "temperature": "Temperature (°C)",
    "precipitation": "Rain (mm)",
    "humidity": "Humidity (%)",
    "sunshine_hours": "Sunshine (hours)",
}


def two_periods() -> list[Table]:
    """Seoul's years from 1964 to 1993, and from 1994 to 2023."""
    weather = _seoul(["temperature", "precipitation"], "")
    return [_table(f"Seoul {y}–{y + 29}", weather.loc[y : y + 29]) for y in (1964, 1994)]


def augusts() -> list[Table]:
    """Every August in Seoul that the sample has whole."""
    weather = _seoul(list(_HEADERS), "_monthly").xs(8, level="month").dropna()
    return [_table("Augusts in Seoul", weather)]


def _seoul(variables: list[str], ending: str) -> pd.DataFrame:
    station = open_dataset(bundled.SAMPLE).sel(station=_SEOUL)
    return pd.DataFrame({_HEADERS[name]: station[name + ending].to_series() for name in variables})


def _table(name: str, weather: pd.DataFrame) -> Table:
    return table_of(Member(name, weather.to_csv(float_format="%.1f").encode()))
