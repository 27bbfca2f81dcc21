"""NetCDF 4 files, which are HDF5."""

import mmap
from pathlib import Path
from typing import IO, Any

import h5py
import numpy as np

from data_pipelines import limits
from data_pipelines.errors import UserError
from data_pipelines.files.guards.read_through import arrays_in, declared_bytes
from data_pipelines.files.guards.sandbox import size_on_trial

#: What h5py, xarray and pandas raise for a file that is not as it should be.
DAMAGE = (
    *(OSError, ValueError, TypeError, LookupError, AttributeError, ArithmeticError),
    *(RuntimeError, MemoryError, AssertionError),
)


def try_if_foreign(file: Path | bytes | mmap.mmap, name: str) -> None:
    """Read a visitor's file on trial. Nothing else may open it first."""
    if (allowed := limits.files()).shared:
        content = file.read_bytes() if isinstance(file, Path) else file
        allowed.require_loadable(size_on_trial("hdf5", content, name), name)


def attributes(file: Path | IO[bytes]) -> dict[str, Any]:
    """The file's own attributes, each as a text or a number whichever program wrote it."""

    def plain(value: Any) -> Any:
        value = np.asarray(value).item() if np.size(value) == 1 else str(value)
        return value.decode(errors="replace") if isinstance(value, bytes) else value

    with h5py.File(file, "r") as opened:
        return {name: plain(value) for name, value in opened.attrs.items()}


def contained_bytes(file: Path | IO[bytes], name: str) -> int:
    """The size of a file's arrays, after refusing one that draws on other files."""
    with h5py.File(file, "r") as opened:
        if (arrays := arrays_in(opened)) is None:
            raise UserError(
                f"{name} has links or refers to other files. Save it as one whole file."
            )
        return declared_bytes(arrays)
