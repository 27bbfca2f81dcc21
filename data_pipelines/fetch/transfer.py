"""One file from a server into the cache: resumed where it broke off, and checked before use."""

import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import httpx

from data_pipelines.fetch import content
from data_pipelines.fetch.cache import Cache, Record, checksum, fingerprint, now
from data_pipelines.fetch.client import ABSENT, Absent, Client, Failed, TryAgain, require_success
from data_pipelines.fetch.remote import Remote


def _validator(response: httpx.Response) -> str:
    """What identifies this version of the file. A weak ETag does not promise the same bytes."""
    tag = response.headers.get("ETag", "")
    return tag if tag.startswith('"') else response.headers.get("Last-Modified", "")


class Partial:
    """The start of a file, kept with its validator so that two versions are never spliced."""

    def __init__(self, cache: Cache, remote: Remote) -> None:
        self.path = cache.folder / "partial" / fingerprint(remote.url)
        self._note = self.path.with_suffix(".validator")

    @property
    def validator(self) -> str:
        return self._note.read_text(encoding="utf-8") if self._note.is_file() else ""

    @property
    def size(self) -> int:
        """The bytes that need not be sent again."""
        return self.path.stat().st_size if self.path.is_file() and self.validator else 0

    def start(self, validator: str) -> None:
        self.path.parent.mkdir(exist_ok=True)
        self.path.write_bytes(b"")
        self._note.write_text(validator, encoding="utf-8")

    def discard(self) -> None:
        self._note.unlink(missing_ok=True)
        self.path.unlink(missing_ok=True)


class Transfer:
    """``arrived`` is told how many bytes of the file are on disk, as they come."""

    def __init__(
        self, client: Client, cache: Cache, remote: Remote, arrived: Callable[[int], None]
    ) -> None:
        self._client, self._cache, self._remote, self._arrived = client, cache, remote, arrived
        self._partial = Partial(cache, remote)
        self._furthest = self._partial.size
        self._was_bad = False

    def run(self) -> Record:
        """Bring the copy up to date. Raises ``Failed``, or ``Absent`` if the server has none."""
        return self._cache.enter(self._client.patiently(self._while_advancing))

    def _while_advancing(self) -> Record:
        """Retry without counting attempts for as long as each one brings more of the file."""
        while True:
            try:
                return self._attempt()
            except TryAgain:
                if self._partial.size <= self._furthest:
                    raise
                self._furthest = self._partial.size

    def _headers(self, known: Record | None) -> dict[str, str]:
        if self._partial.size:
            return {"Range": f"bytes={self._partial.size}-", "If-Range": self._partial.validator}
        if known and known.validator and known.url == self._remote.url:
            is_tag = known.validator.startswith('"')
            return {"If-None-Match" if is_tag else "If-Modified-Since": known.validator}
        return {}

    def _attempt(self) -> Record:
        remote, known = self._remote, self._cache.record(self._remote)
        with self._client.request("GET", remote.url, self._headers(known)) as response:
            if known and response.status_code == httpx.codes.NOT_MODIFIED:
                return replace(known, confirmed=now())
            if response.status_code in ABSENT:
                response.read()  # Frees the connection for the next request.
                raise Absent("is not on the server")
            self._receive(response)
        return self._accept(self._partial.path)

    def _receive(self, response: httpx.Response) -> None:
        partial = self._partial
        resumed = response.status_code == httpx.codes.PARTIAL_CONTENT
        fits = response.headers.get("Content-Range", "").startswith(f"bytes {partial.size}-")
        fits &= _validator(response) in ("", partial.validator)
        if response.status_code == httpx.codes.REQUESTED_RANGE_NOT_SATISFIABLE or (
            resumed and not fits
        ):
            partial.discard()
            raise TryAgain("could not continue where it broke off")
        require_success(response)
        if not resumed:
            partial.start(_validator(response))
        with partial.path.open("ab") as stream:
            for chunk in response.iter_raw():
                stream.write(chunk)
                stream.flush()
                self._client.hear()
                self._arrived(stream.tell())
            # Without a stated length, a connection that we cut looks like the end of the file.
            if self._client.stopping.is_set():
                raise Failed("was stopped")
            os.fsync(stream.fileno())

    def _accept(self, received: Path) -> Record:
        remote = self._remote
        try:
            content.check(received, remote)
        except content.BadContent as error:
            self._partial.discard()
            # Once more, in case it was a passing fault; a file that is bad twice will stay bad.
            failure = Failed if self._was_bad else TryAgain
            self._was_bad = True
            raise failure(str(error)) from error
        size, validator = received.stat().st_size, self._partial.validator
        record = Record(remote.name, remote.url, now(), now(), size, checksum(received), validator)
        self._cache.path(remote).parent.mkdir(parents=True, exist_ok=True)
        received.replace(self._cache.path(remote))
        self._partial.discard()
        return record
