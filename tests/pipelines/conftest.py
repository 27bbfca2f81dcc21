import pytest

from data_pipelines.ingest import ingest


@pytest.fixture(scope="session")
def world(shared):
    """The real table of world stations, read once. No test may change it."""
    return ingest([shared / "world" / "station_years.csv"])
