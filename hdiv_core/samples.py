"""Reading the caller's samples. Every public function goes through here.

A row with a masked value is left out, as in SciPy. Any other missing value is an error.
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from hdiv_core.arrays import Floats

_NUMBERS = ("integer", "floating", "mixed-integer-float")


def unmasked(*paired: Any) -> tuple[Any, ...]:
    """Arguments whose rows belong together, without the rows that are masked in any of them."""
    paired = tuple(np.ma.asarray(a) if _has_masked_rows(a) else a for a in paired)
    masks = [np.ma.getmaskarray(a) for a in paired if np.ma.is_masked(a) and np.ndim(a)]
    if not masks or len({np.shape(a)[:1] for a in paired if a is not None}) > 1:
        return paired  # the caller names unequal lengths
    kept = ~np.any([mask.reshape(len(mask), -1).any(axis=1) for mask in masks], axis=0)
    return tuple(
        a if a is None else a[kept] if hasattr(a, "shape") else np.asarray(a)[kept] for a in paired
    )


def as_sample(values: ArrayLike, name: str) -> NDArray[Any]:
    """Rows of numbers or categories, with none missing. Numbers get 64 bits, so none wraps."""
    sample = _as_array(values, name)
    if sample.ndim == 0 or sample.size == 0:
        raise ValueError(f"{name} must have at least one row.")
    if sample.dtype.kind in "iuf":
        is_whole = sample.dtype.kind != "f" and sample.max() <= np.iinfo(np.int64).max
        sample = sample.astype(np.int64 if is_whole else np.float64, copy=False)
    return sample


def as_points(values: ArrayLike, name: str, least_rows: int = 1) -> Floats:
    """An (n, d) array of finite real numbers. A vector is one column."""
    given = _as_array(values, name)
    if given.dtype.kind == "c":
        raise ValueError(f"{name} has complex numbers. Give their two parts as columns.")
    try:
        points = given.astype(np.float64, copy=False)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} is not a table of numbers: {error}") from None
    if points.ndim == 1:
        points = points[:, None]
    if points.ndim != 2 or not points.shape[1]:
        raise ValueError(
            f"{name} must have one row for each observation and at least one column, but its "
            f"shape is {points.shape}."
        )
    if len(points) < least_rows:
        raise ValueError(f"This test needs at least {least_rows} rows; {name} has {len(points)}.")
    if given.dtype.kind in "OSU":  # the text "nan" has become a number
        _require_present(~np.isfinite(points), name)
    return points


def two_samples(x: ArrayLike, y: ArrayLike, least_rows: int) -> tuple[Floats, Floats]:
    """The points of two unpaired samples with the same columns."""
    first = as_points(unmasked(x)[0], "x", least_rows)
    second = as_points(unmasked(y)[0], "y", least_rows)
    if first.shape[1] != second.shape[1]:
        raise ValueError(
            f"x and y must have the same columns, but x has {first.shape[1]} and y has "
            f"{second.shape[1]}."
        )
    require_same_names(x, y)
    return first, second


def column_names(values: object) -> list[Any] | None:
    """Those of a data frame, of a labelled xarray table, or of a score function."""
    names = getattr(values, "columns", None)
    if names is None and len(getattr(values, "dims", ())) == 2:
        names = values.indexes.get(values.dims[1])  # type: ignore[attr-defined]
    return None if names is None else list(names)


def require_same_names(x: object, y: object, other: str = "y") -> None:
    """Named columns must agree, or temperature could be compared with rain."""
    first, second = column_names(x), column_names(y)
    if first is not None and second is not None and first != second:
        raise ValueError(
            f"x and {other} must have the same columns in the same order, but x has {first} and "
            f"{other} has {second}."
        )


def finite(value: Any, what: str) -> float:
    """A result as a float. NaN and infinity are errors, never answers."""
    if not np.isfinite(value):
        raise ValueError(
            f"{what} is {float(value)} on these samples. Their values may be too large for "
            "floating point, or a function that was passed in returns no finite number."
        )
    return float(value)


def _has_masked_rows(values: object) -> bool:
    return isinstance(values, list | tuple) and any(map(np.ma.is_masked, values))


def _as_array(values: Any, name: str) -> NDArray[Any]:
    if np.ma.is_masked(values):
        _require_present(np.ma.getmaskarray(values), name)
    try:
        array = np.asarray(values)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} is not a table of numbers: {error}") from None
    if array.dtype.kind == "O" and array.ndim:
        import pandas as pd

        _require_present(pd.isna(array), name)
        if pd.api.types.infer_dtype(array.ravel()) in _NUMBERS:
            array = np.array(array.tolist())
    if array.dtype.kind in "fcmM":
        _require_present(~np.isfinite(array), name)
    return array


def _require_present(missing: NDArray[np.bool_], name: str) -> None:
    if missing.any():
        row, column = np.argwhere(missing.reshape(*missing.shape[:1] or [1], -1))[0]
        raise ValueError(f"{name} has a missing or infinite value in row {row}, column {column}.")
