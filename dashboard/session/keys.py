"""Cache keys: equal values have the same key, whichever objects hold them."""

import hashlib
from collections.abc import Iterator, Mapping
from dataclasses import fields, is_dataclass
from pathlib import PurePath
from types import FunctionType, NoneType
from typing import Any

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely
import xarray as xr
from pydantic import BaseModel


def key_of(*values: Any) -> str:
    """A digest of the values. An unsupported type is refused."""
    digest = hashlib.sha256()
    for part in _parts(values):
        content = part.encode(errors="surrogatepass") if isinstance(part, str) else part
        digest.update(b"%d:%b" % (len(content), content))
    return digest.hexdigest()


def _parts(value: Any) -> Iterator[str | bytes]:
    yield type(value).__name__
    match value:
        case str() | bytes():
            yield value
        case NoneType() | int() | float() | range() | np.generic() | PurePath():
            yield repr(value)
        case list() | tuple():
            yield str(len(value))
            for item in value:
                yield from _parts(item)
        case set() | frozenset():
            yield from _parts(sorted(value))
        case xr.Dataset():
            yield from _parts([value.attrs, {n: v.values for n, v in value.variables.items()}])
        case Mapping():
            yield from _parts(list(value.items()))
        case np.ndarray():
            yield f"{value.dtype} {value.shape}"
            yield from _parts(value.tolist()) if value.dtype == object else [value.tobytes()]
        case gpd.GeoDataFrame():  # its cells may hold lists
            yield from _parts(pd.DataFrame(value.to_wkb()).to_dict("list"))
        case pd.DataFrame() | pd.Series() | pd.Index():
            yield repr(list(getattr(value, "columns", ())))
            yield pd.util.hash_pandas_object(value).to_numpy().tobytes()
        case shapely.Geometry():
            yield value.wkb
        case BaseModel():
            yield value.model_dump_json()
        case FunctionType() if "<" not in value.__qualname__:  # not a lambda or a closure
            yield f"{value.__module__}.{value.__qualname__}"
        case _ if is_dataclass(value):
            yield from _parts([getattr(value, part.name) for part in fields(value) if part.compare])
        case _:
            raise TypeError(f"A {type(value).__name__} cannot be part of a cache key.")
