"""Threads whose work the caller can end part of the way through."""

from collections.abc import Callable, Iterable
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait
from typing import TypeVar

T = TypeVar("T")

_THREADS = 2
_SECONDS_BETWEEN_CHECKS = 0.1


class Pool(ThreadPoolExecutor):
    """Calls ``checkpoint`` in the caller's thread while it waits. An exception ends the work."""

    def __init__(self, checkpoint: Callable[[], object]) -> None:
        super().__init__(_THREADS)
        self._checkpoint, self._abandoned = checkpoint, False

    def run(self, work: Callable[[T], None], parts: Iterable[T]) -> None:
        """Do the work on every part."""
        try:
            self._checkpoint()
            jobs = [self.submit(work, part) for part in parts]
            while wait(jobs, _SECONDS_BETWEEN_CHECKS).not_done:
                self._checkpoint()
            for job in jobs:
                job.result()
        except BaseException:
            self.shutdown(wait=False, cancel_futures=True)
            self._abandoned = True
            raise

    def end_if_abandoned(self) -> None:
        """For long work to call from its own thread."""
        if self._abandoned:
            raise CancelledError
