"""Work in parts, on this machine's cores or on a Dask cluster.

Decompression, Arrow and NumPy release the interpreter's lock, so threads use the cores. Unlike
processes they start at once, copy nothing, and are safe inside a web server.
"""

import os
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from typing import TYPE_CHECKING, TypeVar

from data_pipelines import limits
from data_pipelines.errors import UserError
from hdiv_core.periods import threads as stoppable

if TYPE_CHECKING:
    from distributed import Client

Item = TypeVar("Item")
Done = TypeVar("Done")

_share: ContextVar[int] = ContextVar("share", default=0)
_client: ContextVar["Client | None"] = ContextVar("client", default=None)


def cores() -> int:
    """The cores that the work in hand may use. A part of larger work has its share of them."""
    if share := _share.get():
        return share
    if hasattr(os, "sched_getaffinity"):  # a container may allow fewer than there are
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def in_threads(
    function: Callable[[Item], Done], items: Iterable[Item], threads: int
) -> Generator[Done, None, None]:
    """Like ``map``, in bounded memory, and with the caller's limits in force in every thread."""
    context, share = copy_context(), max(1, cores() // max(threads, 1))

    def limited(item: Item, checkpoint: stoppable.Checkpoint) -> Done:
        _share.set(share)
        if threads > 1:
            limits.attend_to(checkpoint)
        return function(item)

    def work(item: Item, checkpoint: stoppable.Checkpoint) -> Done:
        return context.copy().run(limited, item, checkpoint)

    return stoppable.in_threads(work, items, threads, limits.checkpoint)


@contextmanager
def cluster(scheduler: str | None) -> Iterator[None]:
    """Within a ``with`` block, ``on_worker`` uses the Dask cluster at this address, if any."""
    if scheduler is None:
        yield
        return
    try:
        from distributed import Client
    except ImportError as error:
        raise UserError('A scheduler needs Dask: pip install "dask[distributed]".') from error
    try:
        client = Client(scheduler, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise UserError(f"No Dask scheduler answers at {scheduler}.") from error
    with client:
        if not client.nthreads():
            raise UserError(f"The Dask scheduler at {scheduler} has no workers.")
        token = _client.set(client)
        try:
            yield
        finally:
            _client.reset(token)


def on_cluster() -> bool:
    return _client.get() is not None


def slots() -> int:
    """How many parts to have in work at once. On a cluster, half of them are in transit."""
    client = _client.get()
    return cores() if client is None else 2 * sum(client.nthreads().values())


def on_worker(function: Callable[[Item], Done], item: Item) -> Done:
    """Call a function on the cluster, or here if there is none."""
    if (client := _client.get()) is None:
        return function(item)
    (sent,) = client.scatter([item], hash=False)
    job = client.submit(_on_one_core, function, sent, pure=False)
    try:
        while True:
            try:
                return job.result(timeout=1)
            except TimeoutError:
                if job.status == "error":
                    raise
                limits.checkpoint()
    finally:
        job.cancel()


def _on_one_core(function: Callable[[Item], Done], item: Item) -> Done:
    _share.set(1)
    return function(item)


def spread(
    function: Callable[[Item], Done], items: Iterable[Item], count: int
) -> Generator[Done, None, None]:
    """Like ``map`` over ``count`` items, on every core of this machine or of the cluster."""
    return in_threads(lambda item: on_worker(function, item), items, min(slots(), count))
