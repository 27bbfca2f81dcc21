"""Many requests, a few at a time. Progress is reported on the caller's own thread."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from pathlib import Path
from statistics import fmean
from typing import TypeVar

from data_pipelines.errors import UserError
from data_pipelines.fetch.cache import Cache, Record, open_cache
from data_pipelines.fetch.client import Client, Failed, require_success
from data_pipelines.fetch.listing import Entry, list_files
from data_pipelines.fetch.remote import Remote
from data_pipelines.fetch.services import Service
from data_pipelines.fetch.transfer import ABSENT, Partial, Transfer
from data_pipelines.progress import Progress

T = TypeVar("T")
R = TypeVar("R")
"""Told how much of a step is done, out of how much, and what the step is."""

REQUESTS_AT_ONCE = 4
FAILURES_IN_A_ROW = 8
"""After this many, the line or the server is down, and trying the other files is pointless."""
SIZE_SAMPLE = 16
_REPORT_SECONDS = 0.2


@dataclass
class Downloaded:
    """``files`` are on hand, ``new`` of them from this run. The rest are known by URL."""

    files: list[Record] = field(default_factory=list)
    new: int = 0
    absent: list[str] = field(default_factory=list)
    failed: dict[str, str] = field(default_factory=dict)


def unavailable(service: Service, url: str, reason: object) -> UserError:
    """The message for a request that the download cannot do without."""
    return UserError(
        f"The download stopped: {url} {reason}. What has arrived is kept, so check the "
        f"connection and run it again. If the service has moved, set {service.setting}."
    )


class Downloader:
    """Open it with ``open_downloader``. ``notes`` collects what the user should be told."""

    def __init__(self, client: Client, cache: Cache) -> None:
        self.client = client
        self.cache = cache
        self.notes: list[str] = []

    def _each(
        self, work: Callable[[T], R], items: Iterable[T], tick: Callable[[], None] = lambda: None
    ) -> Iterator[tuple[T, R | Failed]]:
        """Results as they finish. Leaving early stops the requests that are under way."""
        waiting = iter(items)
        running: dict[Future[R], T] = {}
        with ThreadPoolExecutor(REQUESTS_AT_ONCE) as pool:
            try:
                while True:
                    for item in islice(waiting, REQUESTS_AT_ONCE - len(running)):
                        running[pool.submit(work, item)] = item
                    if not running:
                        return
                    for future in wait(running, _REPORT_SECONDS, FIRST_COMPLETED).done:
                        error = future.exception()
                        result = error if isinstance(error, Failed) else future.result()
                        yield running.pop(future), result
                    tick()
            finally:
                if running:
                    self.client.stop()
                    pool.shutdown()
                    self.client.stopping.clear()

    def require(self, remote: Remote) -> Path:
        """The copy of a file such as a station list. An old copy serves if the server is down."""
        if not self.cache.is_fresh(remote) or not self.cache.holds(remote):
            try:
                found = Transfer(self.client, self.cache, remote, lambda _: None).run()
            except Failed as error:
                if not ((old := self.cache.record(remote)) and old.sha256):
                    raise unavailable(remote.service, remote.url, error) from error
                self.notes.append(
                    f"{remote.url} {error}; the copy of {old.retrieved[:10]} is used."
                )
            else:
                if not found.sha256:
                    raise unavailable(remote.service, remote.url, "is not on the server")
        return self.cache.path(remote)

    def listed(self, service: Service, bucket: str, prefixes: Iterable[str]) -> list[Entry]:
        """The files under any of the prefixes, in the order of their keys."""
        url, entries = service.url(bucket), []
        for _, found in self._each(partial(list_files, self.client, url), prefixes):
            if isinstance(found, Failed):
                raise unavailable(service, url, found)
            entries += found
        return sorted(entries, key=lambda entry: entry.key)

    def _ask_size(self, remote: Remote) -> int | None:
        """Bytes on the server: 0 for no file or a web page, None if it does not say."""
        with self.client.request("HEAD", remote.url) as response:
            if response.status_code in ABSENT:
                return 0
            require_success(response)
            if "html" in response.headers.get("Content-Type", ""):
                return 0
            length = response.headers.get("Content-Length", "")
            return int(length) if length.isdecimal() else None

    def typical_size(self, remotes: Sequence[Remote]) -> int | None:
        """The mean size in bytes of an even sample of the files, or None if none is known."""
        count = min(len(remotes), SIZE_SAMPLE)
        sample = [remotes[(2 * n + 1) * len(remotes) // (2 * count)] for n in range(count)]
        answers = self._each(self._ask_size, sample)
        sizes = [size for _, size in answers if isinstance(size, int)]
        return round(fmean(sizes)) if sizes else None

    def to_download(self, remotes: Sequence[Remote]) -> tuple[int, int | None]:
        """How many files need a request, and about how many bytes they have left."""
        due = [remote for remote in remotes if not self.cache.is_fresh(remote)]
        unlisted = [remote for remote in due if remote.size is None]
        typical = self.typical_size(unlisted) if unlisted else 0
        if typical is None:
            return len(due), None
        size = typical * len(unlisted) + sum(remote.size or 0 for remote in due)
        return len(due), max(0, size - sum(Partial(self.cache, remote).size for remote in due))

    def download(
        self, remotes: Sequence[Remote], size: int | None, progress: Progress
    ) -> Downloaded:
        """Bring all the files up to date. ``size`` is the estimate of ``to_download``."""
        due = [remote for remote in remotes if not self.cache.is_fresh(remote)]
        # Each file counts for a thousand steps, so that one large file shows its advance too.
        typical = (size or 0) / max(len(due), 1)
        under_way: dict[str, int] = {}
        outcome, finished, in_a_row = Downloaded(), 0, 0

        def transfer(remote: Remote) -> bool:
            def arrived(count: int) -> None:
                expected = remote.size or typical
                under_way[remote.name] = min(999, int(1000 * count / expected)) if expected else 0

            before = self.cache.record(remote)
            after = Transfer(self.client, self.cache, remote, arrived).run()
            return after.sha256 != (before.sha256 if before else "")

        def report() -> None:
            done = 1000 * finished + sum(under_way.copy().values())
            progress(done, 1000 * len(due), f"Downloading: {finished:,} of {len(due):,} files")

        for remote, result in self._each(transfer, due, report):
            finished += 1
            under_way.pop(remote.name, None)
            in_a_row = in_a_row + 1 if isinstance(result, Failed) else 0
            if not isinstance(result, Failed):
                outcome.new += result
            elif in_a_row < FAILURES_IN_A_ROW:
                outcome.failed[remote.url] = str(result)
            else:
                raise unavailable(remote.service, remote.url, result)
        for record in filter(None, map(self.cache.record, remotes)):
            if record.sha256:
                outcome.files.append(record)
            else:
                outcome.absent.append(record.url)
        return outcome


@contextmanager
def open_downloader() -> Iterator[Downloader]:
    """A downloader that has the cache to itself."""
    with open_cache() as cache, closing(Client()) as client:
        yield Downloader(client, cache)
