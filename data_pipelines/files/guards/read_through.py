"""Read a file to its end, and print its size: ``measure.py KIND PATH MEMORY_BYTES``.

This runs as a process of its own, which may crash or be killed. To start quickly it imports
nothing of hdiv, and only the library that it needs.
"""

import math
import sys
from contextlib import suppress
from typing import Any

#: The exit status when the file is refused by its library, with the cause on standard output.
DAMAGED = 3


def arrays_in(file: Any) -> list[Any] | None:
    """The arrays of an open HDF5 file, or None if anything in it is a link or lies elsewhere."""
    import h5py

    names: list[Any] = []

    def is_link(name: bytes, about: Any) -> bool | None:
        names.append(name)
        return about.type != h5py.h5l.TYPE_HARD or None

    if file.id.links.visit(is_link, info=True):
        return None
    items = [file[name] for name in names]
    groups = [item.id for item in (file["/"], *items) if isinstance(item, h5py.Group)]
    arrays = [item for item in items if isinstance(item, h5py.Dataset)]
    has_loop = len(set(groups)) < len(groups)
    return None if has_loop or any(a.external or a.is_virtual for a in arrays) else arrays


def declared_bytes(arrays: list[Any]) -> int:
    """What HDF5 arrays say that they hold. A compressed or empty one takes far less on disk."""
    return sum(math.prod(array.shape or ()) * array.dtype.itemsize for array in arrays)


def _hdf5_bytes(path: str, memory: int) -> int:
    import h5py

    with h5py.File(path, "r") as file:
        arrays = arrays_in(file)
        size = sum(len(str(value)) for value in file.attrs.values())
        if arrays is None or (size := size + declared_bytes(arrays)) > memory / 2:
            return size  # which is refused without being read
        held = []
        file.visititems(lambda _, item: held.append(dict(item.attrs)))
        for array in arrays:
            held.append(values := array[...])
            if array.dtype.kind == "O" and array.shape:
                # Texts are padded to the longest on their way into a table.
                size += values.size * max((len(str(v)) for v in values.flat), default=0)
    return size


def _workbook_cells(path: str, memory: int) -> int:
    from python_calamine import CalamineWorkbook

    with open(path, "rb") as file:  # noqa: PTH123 (pathlib is slow to load)
        workbook = CalamineWorkbook.from_filelike(file)
    sheets = [workbook.get_sheet_by_name(name) for name in workbook.sheet_names]
    return sum((sheet.end[0] + 1) * (sheet.end[1] + 1) for sheet in sheets if sheet.end)


def _layer_bytes(path: str, memory: int) -> int:
    import pyogrio

    size = 0
    for name, geometry in pyogrio.list_layers(path):
        if geometry:
            _, _, shapes, columns = pyogrio.raw.read(path, layer=name)
            cells = (cell for column in (shapes, *columns) for cell in column)
            size += sum(len(cell) if isinstance(cell, str | bytes) else 8 for cell in cells)
    return size


def _main(kind: str, path: str, memory: str) -> None:
    with suppress(ImportError, ValueError, OSError):  # only Linux is sure to have these
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_DATA, (int(memory), int(memory)))
    measure = {"hdf5": _hdf5_bytes, "workbook": _workbook_cells, "layers": _layer_bytes}[kind]
    try:
        print(measure(path, int(memory)))
    except MemoryError:
        raise
    except Exception as error:
        print(ascii(str(error).replace(path, "the file")[:200])[1:-1])
        sys.exit(DAMAGED)


if __name__ == "__main__":
    _main(*sys.argv[1:])
