"""Read a file on trial, in a process with bounded memory and time."""

import hashlib
import mmap
import os
import subprocess
import sys
import tempfile
from collections import OrderedDict
from pathlib import Path
from typing import Literal

from data_pipelines import limits
from data_pipelines.errors import UserError
from data_pipelines.files.guards import read_through

Kind = Literal["hdf5", "workbook", "layers"]

#: A file is opened several times: to recognise it, to preview it and to read it.
_sizes: OrderedDict[tuple[Kind, bytes, int], int] = OrderedDict()
_SIZES_KEPT = 64


def size_on_trial(kind: Kind, content: bytes | mmap.mmap, name: str) -> int:
    """A workbook's cells, or the bytes in another file, after it has been read without harm."""
    key = kind, hashlib.sha256(content).digest(), limits.files().trial_bytes
    if (size := _sizes.get(key)) is None:
        with tempfile.TemporaryDirectory(prefix="hdiv-trial-") as scratch:
            path = Path(scratch, "file")
            path.write_bytes(content)
            size = _sizes[key] = size_of_file(kind, path, name)
        if len(_sizes) > _SIZES_KEPT:
            _sizes.popitem(last=False)
    return size


def size_of_file(kind: Kind, path: Path, name: str) -> int:
    """The same for a file that needs its ending, or other files beside it."""
    limits.checkpoint()
    allowed = limits.files()
    command = [
        sys.executable,
        "-P",
        read_through.__file__,
        kind,
        str(path),
        str(allowed.trial_bytes),
    ]
    settings = os.environ | {"OPENBLAS_NUM_THREADS": "1", "RUST_BACKTRACE": "0"}
    try:
        ended = subprocess.run(
            command, capture_output=True, env=settings, timeout=allowed.trial_seconds
        )
    except subprocess.TimeoutExpired:
        raise UserError(
            f"{name} is damaged or too large: it could not be read in {allowed.trial_seconds} "
            "seconds. Save a smaller copy of it."
        ) from None
    said = ended.stdout.decode(errors="replace").strip().rpartition("\n")[2]
    if ended.returncode == 0:
        return int(said)
    if ended.returncode == read_through.DAMAGED and "limit exceeded" not in said:
        raise UserError(f"{name} is damaged or cut short ({said}). Save it once more.")
    stray = " Look for a stray cell far below or beside the table." if kind == "workbook" else ""
    raise UserError(f"{name} is damaged, or needs too much memory to be read.{stray}")
