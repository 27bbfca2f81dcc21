"""A file on a server, and how long a copy of it stays good."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from data_pipelines.fetch.services import Service


@dataclass(frozen=True, slots=True)
class Remote:
    """A file to download. A copy made or confirmed since ``fresh_after`` needs no request.

    ``name`` is its place in the cache, and its ending says what kind of file must arrive.
    ``starts`` is a regular expression that the first line of its text must contain. ``size`` is
    in bytes, if a listing gave it, and ``estimate`` stands in for it on a server that should not
    be asked. ``other_path`` is where the server may keep the file instead.
    """

    service: Service
    path: str
    name: str
    fresh_after: datetime
    starts: str = ""
    size: int | None = None
    estimate: int | None = None
    other_path: str = ""

    @property
    def url(self) -> str:
        return self.service.url(self.path)


def days_ago(days: float) -> datetime:
    """The time that many days before now."""
    return datetime.now(UTC) - timedelta(days=days)


def settled(year: int) -> datetime:
    """When a year's copy counts as fresh from: the next 1 March, or yesterday if earlier."""
    return min(datetime(year + 1, 3, 1, tzinfo=UTC), days_ago(1))
