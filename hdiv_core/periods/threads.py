"""Threads whose work the caller can end part of the way through."""

from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor, wait
from threading import Event
from typing import TypeVar

Item = TypeVar("Item")
Done = TypeVar("Done")
#: Called often during long work. It may raise to end the work.
Checkpoint = Callable[[], object]

_SECONDS_BETWEEN_CHECKS = 0.1


def in_threads(
    work: Callable[[Item, Checkpoint], Done],
    items: Iterable[Item],
    threads: int,
    checkpoint: Checkpoint,
) -> Generator[Done, None, None]:
    """Like ``map``, with one item in hand beyond those in work, so that memory stays bounded.

    ``checkpoint`` is called only in the caller's thread. The work is given another, which raises
    once the caller has stopped waiting.
    """
    if threads <= 1:
        for item in items:
            checkpoint()
            yield work(item, checkpoint)
        return
    running: deque[Future[Done]] = deque()
    abandoned = Event()

    def end_if_abandoned() -> None:
        if abandoned.is_set():
            raise CancelledError

    def oldest() -> Done:
        checkpoint()
        while wait([running[0]], _SECONDS_BETWEEN_CHECKS).not_done:
            checkpoint()
        return running.popleft().result()

    with ThreadPoolExecutor(threads) as pool:
        try:
            for item in items:
                running.append(pool.submit(work, item, end_if_abandoned))
                if len(running) > threads:
                    yield oldest()
            while running:
                yield oldest()
        finally:
            abandoned.set()
            pool.shutdown(cancel_futures=True)
