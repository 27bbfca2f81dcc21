"""The dashboard's one cache. Callers must not change the values that it gives."""

import weakref
from collections.abc import Callable
from contextlib import nullcontext
from typing import Any, TypeVar

from dashboard.session.gate import heavy_work
from dashboard.session.keys import key_of
from dashboard.session.sized_cache import SizedCache
from dashboard.visit import visit
from data_pipelines import limits

T = TypeVar("T")

_cache = SizedCache(limits.CACHE_BYTES)


def _key(inputs: tuple[Any, ...], shared: bool) -> tuple[str, str]:
    return "" if shared else visit().owner, key_of(*inputs)


def _get(key: tuple[str, str], make: Callable[[], T]) -> T:
    def make_for_owner() -> T:
        if key[0]:
            weakref.finalize(visit(), _cache.discard, key)
        return make()

    return _cache.get(key, make_for_owner)


def cached(make: Callable[[], T], *inputs: Any, shared: bool = False, heavy: bool = False) -> T:
    """``make()``, worked out once for equal ``inputs``: a name, then all that decides the value.

    The value is this visitor's alone and ends with the visit, unless it is ``shared``. Share
    nothing that was made from an upload. ``heavy`` work waits for its turn unless it is known.
    """
    key = _key(inputs, shared)
    with heavy_work() if heavy and key not in _cache else nullcontext():
        return _get(key, make)


def is_cached(*inputs: Any, shared: bool = False) -> bool:
    """Whether ``cached`` has a value for these inputs."""
    return _key(inputs, shared) in _cache


def on_request(asked: bool, make: Callable[[], T], *inputs: Any) -> T | None:
    """Work behind a button: done when ``asked``, and afterwards shown for the same inputs."""
    key = _key(inputs, shared=False)
    if asked:
        _cache.discard(key)
    return _get(key, make) if asked or key in _cache else None
