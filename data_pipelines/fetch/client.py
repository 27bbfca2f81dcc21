"""HTTP requests that are polite to a public server and patient with a bad connection."""

import socket
import threading
import time
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from importlib.metadata import version
from typing import Any, TypeVar

import httpx
import tenacity

T = TypeVar("T")

ATTEMPTS = 5
FIRST_WAIT_SECONDS = 1.0
LONGEST_WAIT_SECONDS = 300.0
TIMEOUT = httpx.Timeout(60, connect=10)
QUIET_SECONDS = 5
"""How long a server may be silent before the user is told."""
ABSENT = (404, 410)
_WORTH_RETRYING = {408, 425, 429}


class Failed(Exception):
    """Why a request failed, in words that follow its address."""


class Absent(Failed):
    """The server says that it has no such file."""


class TryAgain(Failed):
    """A failure that may pass."""

    def __init__(self, reason: str, *, after_seconds: float = 0) -> None:
        super().__init__(reason)
        self.after_seconds = after_seconds


def _retry_after(header: str) -> float:
    """Seconds to wait, from a Retry-After header that holds either seconds or a date."""
    if header.isdecimal():
        return float(header)
    with suppress(ValueError, TypeError):
        return (parsedate_to_datetime(header) - datetime.now(UTC)).total_seconds()
    return 0


def require_success(response: httpx.Response) -> None:
    """Raise ``TryAgain`` or ``Failed`` unless the status is 2xx."""
    if response.is_success:
        return
    reason = f"answered {response.status_code} {response.reason_phrase}".rstrip()
    if response.is_server_error or response.status_code in _WORTH_RETRYING:
        wait = _retry_after(response.headers.get("Retry-After", ""))
        if wait > LONGEST_WAIT_SECONDS:
            raise Failed(f"{reason}, and asked for a pause of {wait / 60:.0f} minutes")
        raise TryAgain(reason, after_seconds=wait)
    if response.status_code == httpx.codes.UNPROCESSABLE_ENTITY:
        with suppress(ValueError, LookupError, TypeError):  # NASA POWER says why
            response.read()
            reason += f" ({' '.join(response.json()['messages'])[:300]})"
    raise Failed(reason)


def _asked_pause(state: tenacity.RetryCallState) -> float:
    return getattr(state.outcome and state.outcome.exception(), "after_seconds", 0)


class Client:
    """Safe to share between threads."""

    def __init__(self) -> None:
        self._heard, self._setback = time.monotonic(), ""
        self.stopping = threading.Event()
        self._sockets: weakref.WeakSet[socket.socket] = weakref.WeakSet()
        self._turn = threading.Lock()
        self._http = httpx.Client(
            # Byte ranges and sizes are only meaningful for a file as it is stored.
            headers={"User-Agent": f"hdiv/{version('hdiv-atlas')}", "Accept-Encoding": "identity"},
            timeout=TIMEOUT,
            follow_redirects=True,
        )

    def close(self) -> None:
        self._http.close()

    def hear(self) -> None:
        """Note that a server is sending what was asked for."""
        self._heard, self._setback = time.monotonic(), ""

    @property
    def trouble(self) -> str:
        """Why nothing is arriving, or "" if all is well."""
        quiet = time.monotonic() - self._heard > QUIET_SECONDS
        return self._setback or ("The server is slow to answer. Still waiting" if quiet else "")

    def _note_socket(self, event: str, details: dict[str, Any]) -> None:
        if event.endswith(("connect_tcp.complete", "start_tls.complete")):
            with self._turn:
                self._sockets.add(details["return_value"].get_extra_info("socket"))

    def stop(self) -> None:
        """End all waits and transfers now, so that Ctrl-C need not outwait a silent server."""
        self.stopping.set()
        with self._turn:
            for line in self._sockets:
                with suppress(OSError):
                    line.shutdown(socket.SHUT_RDWR)

    @contextmanager
    def request(
        self, method: str, url: str, headers: dict[str, str] | None = None
    ) -> Iterator[httpx.Response]:
        """One streamed request, with trouble on the line raised as ``TryAgain``."""
        if self.stopping.is_set():
            raise Failed("was not asked, since the download stopped")
        try:
            trace = {"trace": self._note_socket}
            with self._http.stream(method, url, headers=headers, extensions=trace) as response:
                if response.status_code < 400 or response.status_code in ABSENT:
                    self.hear()
                yield response
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError) as error:
            raise TryAgain(f"could not be reached ({error})") from error
        except httpx.TimeoutException as error:
            raise TryAgain("did not answer in time") from error
        except httpx.TransportError as error:
            raise TryAgain("dropped the connection") from error
        except httpx.HTTPError as error:
            raise Failed(f"could not be read ({error})") from error

    def pause(self, seconds: float) -> None:
        """Wait, unless the download is stopping."""
        self.stopping.wait(seconds)

    def patiently(self, attempt: Callable[[], T]) -> T:
        """Call ``attempt`` until it stops raising ``TryAgain``, doubling the wait each time."""
        backoff = tenacity.wait_exponential(FIRST_WAIT_SECONDS)

        def announce(state: tenacity.RetryCallState) -> None:
            cause = state.outcome and state.outcome.exception()
            turn = f"{state.attempt_number + 1} of {ATTEMPTS}"
            self._setback = f"Trying again, attempt {turn}: the address {cause}"

        return tenacity.Retrying(
            retry=tenacity.retry_if_exception_type(TryAgain),
            stop=tenacity.stop_after_attempt(ATTEMPTS),
            wait=lambda state: max(backoff(state), _asked_pause(state)),
            sleep=self.pause,
            before_sleep=announce,
            reraise=True,
        )(attempt)
