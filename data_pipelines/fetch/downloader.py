"""Many requests, a few at a time. Progress is reported on the caller's own thread."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice
from pathlib import Path
from statistics import fmean
from typing import TypeVar

from data_pipelines.errors import UserError
from data_pipelines.fetch.cache import Cache, Record, now, open_cache
from data_pipelines.fetch.client import ABSENT, Absent, Client, Failed, require_success
from data_pipelines.fetch.listing import Entry, list_files
from data_pipelines.fetch.remote import Remote
from data_pipelines.fetch.services import Service
from data_pipelines.fetch.transfer import Partial, Transfer
from data_pipelines.progress import Progress

T = TypeVar("T")
R = TypeVar("R")

FAILED_ROUNDS = 2
"""When this many rounds of requests fail in a row, the line or the server is down."""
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

    def __init__(self, client: Client, cache: Cache, progress: Progress) -> None:
        self.client = client
        self.cache = cache
        self.progress = progress
        self.notes: list[str] = []
        #: Which of a file's two paths the server has delivered from, once that is known.
        self._working_path: int | None = None

    def _each(
        self,
        service: Service,
        work: Callable[[T], R],
        items: Iterable[T],
        state: Callable[[], tuple[int, int, str]],
    ) -> Iterator[tuple[T, R | Failed]]:
        """Results as they finish, with reports of the ``state``. Any trouble is on a second line.

        Leaving early, as when a report raises, stops the requests that are under way.
        """
        waiting, at_once = iter(items), service.requests_at_once
        running: dict[Future[R], T] = {}
        self.client.hear()
        with ThreadPoolExecutor(at_once) as pool:
            try:
                while True:
                    for item in islice(waiting, at_once - len(running)):
                        running[pool.submit(work, item)] = item
                    if not running:
                        return
                    for future in wait(running, _REPORT_SECONDS, FIRST_COMPLETED).done:
                        error = future.exception()
                        result = error if isinstance(error, Failed) else future.result()
                        yield running.pop(future), result
                    done, total, what = state()
                    self.progress(done, total, f"{what}\n{self.client.trouble}".strip())
            finally:
                if running:
                    self.client.stop()
                    pool.shutdown()
                    self.client.stopping.clear()

    def _at_either_path(self, ask: Callable[[Remote], R], remote: Remote) -> R:
        """Try the usual path and then the other. If both fail, raise the first failure."""
        if not remote.other_path:
            return ask(remote)
        choices, failures = [remote, replace(remote, path=remote.other_path)], []
        for index in (0, 1) if self._working_path is None else [self._working_path]:
            try:
                answer = ask(choices[index])
            except Failed as error:
                failures.append(error)
            else:
                self._working_path = index
                return answer
        raise failures[0]

    def _fetch(self, remote: Remote, arrived: Callable[[int], None] = lambda _: None) -> Record:
        """Bring a copy up to date, or note that the server has none. Raises ``Failed``."""
        try:
            return self._at_either_path(
                lambda file: Transfer(self.client, self.cache, file, arrived).run(), remote
            )
        except Absent:
            # A copy outlives its original: NOAA retires whole collections.
            known = self.cache.record(remote) or Record(remote.name, remote.url, now(), now())
            return self.cache.enter(replace(known, confirmed=now()))

    def require(self, remote: Remote) -> Path:
        """The copy of a file such as a station list. An old copy serves if the server is down."""
        if not self.cache.is_fresh(remote) or not self.cache.holds(remote):
            state = (0, 1, "Downloading the list of stations")
            ((_, found),) = self._each(remote.service, self._fetch, [remote], lambda: state)
            if not ((old := self.cache.record(remote)) and old.sha256):
                reason = found if isinstance(found, Failed) else "is not on the server"
                raise unavailable(remote.service, remote.url, reason)
            if isinstance(found, Failed):
                self.notes.append(
                    f"{remote.url} {found}; the copy of {old.retrieved[:10]} is used."
                )
        return self.cache.path(remote)

    def listed(self, service: Service, bucket: str, prefixes: Iterable[str]) -> list[Entry]:
        """The files under any of the prefixes, in the order of their keys."""
        url, entries = service.url(bucket), []
        ask = partial(list_files, self.client, url)
        for _, found in self._each(service, ask, prefixes, lambda: (0, 1, "Listing the files")):
            if isinstance(found, Failed):
                raise unavailable(service, url, found)
            entries += found
        return sorted(entries, key=lambda entry: entry.key)

    def _ask_size(self, remote: Remote) -> int | None:
        """Bytes on the server, or None if it does not say."""
        with self.client.request("HEAD", remote.url) as response:
            is_page = response.is_success and "html" in response.headers.get("Content-Type", "")
            if is_page or response.status_code in ABSENT:
                raise Absent
            require_success(response)
            length = response.headers.get("Content-Length", "")
            return int(length) if length.isdecimal() else None

    def typical_size(self, remotes: Sequence[Remote]) -> int | None:
        """The mean size in bytes of an even sample of the files, or None if none is known."""
        count = min(len(remotes), SIZE_SAMPLE)
        sample = [remotes[(2 * n + 1) * len(remotes) // (2 * count)] for n in range(count)]
        ask, state = partial(self._at_either_path, self._ask_size), (0, 1, "Asking for the size")
        answers = [size for _, size in self._each(sample[0].service, ask, sample, lambda: state)]
        sizes = [size for size in answers if isinstance(size, int)]
        sizes += [0 for size in answers if isinstance(size, Absent)]
        return round(fmean(sizes)) if sizes else None

    def to_download(self, remotes: Sequence[Remote]) -> tuple[int, int | None]:
        """How many files need a request, and about how many bytes they have left."""
        due = [remote for remote in remotes if not self.cache.is_fresh(remote)]
        unlisted = [remote for remote in due if remote.size is None and not remote.estimate]
        typical = self.typical_size(unlisted) if unlisted else 0
        if typical is None:
            return len(due), None
        size = typical * len(unlisted) + sum(remote.size or remote.estimate or 0 for remote in due)
        return len(due), max(0, size - sum(Partial(self.cache, remote).size for remote in due))

    def download(self, remotes: Sequence[Remote], size: int | None) -> Downloaded:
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
            after = self._fetch(remote, arrived)
            return after.sha256 != (before.sha256 if before else "")

        def state() -> tuple[int, int, str]:
            done = 1000 * finished + sum(under_way.copy().values())
            return done, 1000 * len(due), f"Downloading: {finished:,} of {len(due):,} files"

        service = remotes[0].service
        for remote, result in self._each(service, transfer, due, state):
            finished += 1
            under_way.pop(remote.name, None)
            in_a_row = in_a_row + 1 if isinstance(result, Failed) else 0
            if not isinstance(result, Failed):
                outcome.new += result
            elif in_a_row < FAILED_ROUNDS * service.requests_at_once:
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
def open_downloader(progress: Progress | None = None) -> Iterator[Downloader]:
    """A downloader that has the cache to itself."""
    with open_cache() as cache, closing(Client()) as client:
        yield Downloader(client, cache, progress or (lambda done, total, what: None))
