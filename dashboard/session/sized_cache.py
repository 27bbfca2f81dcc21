"""A cache that is bounded by the memory that its values take."""

import sys
import threading
from collections.abc import Callable, Hashable, Mapping
from dataclasses import is_dataclass
from typing import Any, TypeVar
from weakref import WeakValueDictionary

import numpy as np
import pandas as pd
import xarray as xr

T = TypeVar("T")

#: What any entry is taken to cost at least, so that their number is bounded too.
_LEAST_BYTES = 4_000_000


def size_of(value: Any, counted: set[int] | None = None) -> int:
    """Roughly the bytes of the arrays, tables and texts in a value, each counted once."""
    counted = set() if counted is None else counted
    if id(value) in counted:
        return 0
    counted.add(id(value))
    if isinstance(value, np.ndarray | xr.Dataset | xr.DataArray):
        return value.nbytes
    if isinstance(value, pd.DataFrame | pd.Series):
        return int(np.sum(value.memory_usage(deep=True)))
    if is_dataclass(value):
        value = getattr(value, "__dict__", ())
    if isinstance(value, Mapping):
        value = list(value.values())
    if isinstance(value, list | tuple):
        return sum(size_of(part, counted) for part in value)
    return sys.getsizeof(value)


class SizedCache:
    """Drops the values used longest ago once it is over its size. The newest always stays."""

    def __init__(self, most_bytes: int) -> None:
        self._most_bytes = most_bytes
        self._entries: dict[Hashable, tuple[Any, int]] = {}
        self._lock = threading.RLock()  # ``discard`` may be called by a finaliser at any time
        self._makers: WeakValueDictionary[Hashable, threading.RLock] = WeakValueDictionary()

    def __contains__(self, key: Hashable) -> bool:
        return key in self._entries

    def discard(self, key: Hashable) -> None:
        with self._lock:
            self._entries.pop(key, None)

    def get(self, key: Hashable, make: Callable[[], T]) -> T:
        """The value under a key. Whoever asks while it is being made waits for it."""
        with self._lock:
            maker = self._makers.setdefault(key, threading.RLock())
        with maker:
            with self._lock:
                if key in self._entries:
                    self._entries[key] = self._entries.pop(key)
                    return self._entries[key][0]
            value = make()
            size = max(size_of(value), _LEAST_BYTES)
            with self._lock:
                sizes = {old: entry[1] for old, entry in self._entries.copy().items()}
                held = size + sum(sizes.values())
                for old, freed in sizes.items():
                    if held > self._most_bytes:
                        self.discard(old)
                        held -= freed
                self._entries[key] = value, size
            return value
