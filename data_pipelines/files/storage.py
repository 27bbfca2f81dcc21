"""Stored files: where they live, how they are written whole, and which version they have."""

import io
import os
import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal

import h5py
import numpy as np
import platformdirs
import xarray as xr

from data_pipelines import limits
from data_pipelines.errors import UserError, require_known_version
from data_pipelines.files.guards import hdf5

Kind = Literal["dataset", "crop model", "result"]
FORMAT_VERSIONS: dict[Kind, int] = {"dataset": 1, "crop model": 2, "result": 2}


def home() -> Path:
    """The folder for downloads and saved work: ``HDIV_HOME``, or the user's data folder."""
    return Path(os.environ.get("HDIV_HOME") or platformdirs.user_data_dir("hdiv")).expanduser()


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a temporary path that takes the place of ``path`` once the block has succeeded."""
    temporary = path.with_name(f".{path.name}.{uuid.uuid4().hex[:8]}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield temporary
            with temporary.open("r+b") as written:
                os.fsync(written.fileno())
            temporary.replace(path)
        finally:
            temporary.unlink(missing_ok=True)
    except OSError as error:
        raise UserError(f"Cannot write {path}: {error.strerror or error}.") from error


def stamp(kind: Kind) -> dict[str, str | int]:
    """The attributes that mark a NetCDF file as ours."""
    return {"Conventions": "CF-1.11", "hdiv_kind": kind, "format_version": FORMAT_VERSIONS[kind]}


def _is_large_and_full(values: np.ndarray) -> bool:
    """Such an array would shrink by a fifth, and take several times as long to read."""
    return values.nbytes > 10e6 and np.mean(np.isfinite(values) & (values != 0)) > 0.75


def write_netcdf(data: xr.Dataset, path: Path) -> None:
    """Write a compressed NetCDF file, leaving any earlier file whole if this fails."""
    encoding = {
        name: {"zlib": True, "complevel": 4, "shuffle": True}
        for name, array in data.data_vars.items()
        if array.dtype.kind in "fiub" and array.ndim and array.size
        if not _is_large_and_full(array.to_numpy())
    }
    write_groups({"/": (data.drop_encoding(), encoding)}, path)


def write_groups(groups: Mapping[str, tuple[xr.Dataset, Mapping[Any, Any]]], path: Path) -> None:
    """Write datasets, each with its encoding, as the groups of one NetCDF file.

    The file is built in memory, because HDF5 crashes the process when a write to disk fails.
    """
    content = io.BytesIO()
    for group, (data, encoding) in groups.items():
        mode: Any = "a" if content.getbuffer().nbytes else "w"
        data.to_netcdf(content, mode, group=group, engine="h5netcdf", encoding=encoding)
    with replacing(path) as temporary:
        temporary.write_bytes(content.getbuffer())


def stored_attributes(path: Path) -> dict[str, Any]:
    """A NetCDF file's attributes without its data, or nothing for any other file."""
    try:
        if not h5py.is_hdf5(path):
            return {}
        hdf5.try_if_foreign(path, path.name)
        return hdf5.attributes(path)
    except hdf5.DAMAGE:
        return {}


def stored_kind(path: Path) -> str | None:
    """What one of our NetCDF files holds, or None for any other file."""
    return stored_attributes(path).get("hdiv_kind")


def check_stamp(attributes: Mapping[str, Any], kind: Kind, name: str) -> None:
    """Refuse a file of another kind, or of a later version than this program knows."""
    found, version = attributes.get("hdiv_kind"), attributes.get("format_version")
    if str(found) != kind:
        known = str(found) in FORMAT_VERSIONS
        instead = f"it holds a {found}" if known else "it is damaged or another kind of file"
        raise UserError(f"{name} is not an hdiv {kind}: {instead}.")
    if not isinstance(version, int | float) or not version >= 1:
        raise UserError(f"{name} is damaged: it does not say which format it has.")
    require_known_version(name, version, FORMAT_VERSIONS[kind])


@contextmanager
def damage_explained(name: str) -> Iterator[None]:
    """Turn what goes wrong while a stored file is interpreted into a message."""
    try:
        yield
    except hdf5.DAMAGE as error:
        # xarray goes on to list all that a file has.
        cause = str(error).strip('"').partition(". ")[0][:200].rstrip(".")
        if isinstance(error, KeyError):
            cause = f"it lacks {cause.removeprefix('No variable named ')}"
        raise UserError(f"{name} is damaged and cannot be read: {cause}.") from error


def read_netcdf(path: Path, kind: Kind) -> xr.Dataset:
    """Load one of our files into memory, after checking its kind, its version and its size."""
    if not path.is_file():
        raise UserError(f"There is no file {path}.")
    check_stamp(stored_attributes(path), kind, path.name)
    with damage_explained(path.name):
        limits.files().require_loadable(hdf5.contained_bytes(path, path.name), path.name)
        return read_group(path)


def read_group(path: Path, group: str | None = None) -> xr.Dataset:
    """A group of a file that ``read_netcdf`` has checked."""
    return xr.load_dataset(
        path, group=group, engine="h5netcdf", decode_times=False, decode_timedelta=False
    )
