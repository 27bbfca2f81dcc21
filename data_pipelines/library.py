"""The datasets and crop models on hand."""

import io
from collections import Counter
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cache, lru_cache
from pathlib import Path

import h5py
import xarray as xr

from data_pipelines import bundled, limits
from data_pipelines.climate.world import world_dataset
from data_pipelines.climate.world.provinces import TITLE
from data_pipelines.crops.model import bundled_models, companion_path, open_model
from data_pipelines.decisions.base import InputData
from data_pipelines.errors import UserError
from data_pipelines.files import storage
from data_pipelines.places.search import provinces_in
from data_pipelines.weather.dataset import open_dataset, save_dataset

#: A list of datasets shows so much of a title, and still has room for what tells it apart.
_SHORT_TITLE = 40


@dataclass(frozen=True)
class Entry:
    """A dataset that can be opened. One without a path is held in a visitor's memory."""

    identity: str
    title: str
    path: Path | None = None
    earlier_identity: str = ""  # which links made with hdiv 0.1 name


def datasets_folder() -> Path:
    return storage.home() / "datasets"


def stored_paths() -> list[Path]:
    """The bundled sample, then the files in the user's data folder."""
    return list(filter(Path.is_file, [bundled.SAMPLE, *sorted(datasets_folder().glob("*.nc"))]))


def stored_datasets() -> list[Entry]:
    entries = (_entry(path, version_of(path)) for path in stored_paths())
    return [entry for entry in entries if entry]


def version_of(path: Path) -> tuple[int, ...]:
    """A file's times and size, which change whenever it is written."""
    status = path.stat()
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size


@lru_cache(maxsize=256)
def _entry(path: Path, version: tuple[int, ...]) -> Entry | None:
    """A stored dataset's entry, cached by the file's version."""
    about = storage.stored_attributes(path)
    if about.get("hdiv_kind") != "dataset":
        return None
    identity, title = (str(about.get(name, path.stem)) for name in ("identity", "title"))
    # A file that was edited elsewhere still states its old identity, so the content decides. One
    # that cannot be opened is listed too, and says what is wrong when it is chosen.
    with suppress(UserError), limits.reading(limits.OWN_FILES):
        return entry_of(open_dataset(path), path)
    return Entry(identity, title, path)


def entry_of(dataset: xr.Dataset, path: Path | None = None) -> Entry:
    about = dataset.attrs
    return Entry(about["identity"], about["title"], path, about["earlier_identity"])


def find_entry(entries: Collection[Entry], identity: str | None) -> Entry | None:
    """The dataset that a link, spec or result means. One that has the identity now comes first."""
    now = (entry for entry in entries if entry.identity == identity)
    return next(now, next((each for each in entries if each.earlier_identity == identity), None))


def told_apart(entries: Collection[Entry]) -> list[Entry]:
    """Entries that share a title, with the time of their file and, if need be, their identity."""

    def dated(entry: Entry) -> str:
        written = entry.path and datetime.fromtimestamp(entry.path.stat().st_mtime)
        title = entry.title[:_SHORT_TITLE] + "…" * (len(entry.title) > _SHORT_TITLE)
        return f"{title} ({written:%Y-%m-%d %H:%M})" if written else f"{title} (not kept)"

    for longer in (dated, lambda entry: f"{entry.title[:-1]}, {entry.identity[:6]})"):
        count = Counter(entry.title for entry in entries)
        entries = [replace(e, title=longer(e)) if count[e.title] > 1 else e for e in entries]
    return list(entries)


def stored_dataset(identity: str) -> xr.Dataset | None:
    """The stored dataset with this identity, if there is one."""
    entry = find_entry(stored_datasets(), identity)
    return open_dataset(entry.path) if entry and entry.path else None


def store(dataset: xr.Dataset) -> None:
    """Add a dataset to the user's data folder. It replaces only one with the same content."""
    identity = dataset.attrs["identity"]
    others = {entry.path for entry in stored_datasets() if entry.identity != identity}
    path = datasets_folder() / f"{identity}.nc"
    while path in others:  # edited since it was stored under this name
        path = path.with_stem(f"{path.stem}_")
    save_dataset(dataset, path)


def rename(path: Path, title: str) -> None:
    """Change a stored dataset's title, and nothing else in its file."""
    with storage.damage_explained(path.name):
        content = io.BytesIO(path.read_bytes())
        with h5py.File(content, "r+") as file:
            file.attrs["title"] = title
    with storage.replacing(path) as temporary:
        temporary.write_bytes(content.getbuffer())


def files_of(path: Path) -> list[Path]:
    """A stored dataset's file, with its crop model and its record of downloads if it has them."""
    files = path, companion_path(path), path.with_suffix(".downloads.csv")
    return [file for file in files if file.exists()]


def remove(path: Path) -> None:
    """Delete the ``files_of`` a stored dataset."""
    try:
        for file in files_of(path):
            file.unlink()
    except OSError as error:
        raise UserError(f"Cannot delete {error.filename}: {error.strerror}.") from error


def load_weather(path: Path) -> xr.Dataset:
    """A dataset file as it is, or any other weather file through ingestion."""
    if storage.stored_kind(path):
        return open_dataset(path)
    from data_pipelines.ingest import ingest  # here, since it loads every reader

    return ingest([path])


@cache
def world_entry() -> Entry:
    """The world model, which ``world_data`` opens. It is no stored dataset."""
    return Entry(
        storage.stored_attributes(bundled.WORLD_MODEL)["identity"], TITLE, bundled.WORLD_MODEL
    )


def world_data(region: str | None = None) -> InputData:
    """The world model, simulated for a region's provinces or for all."""
    return InputData(world_dataset(provinces_in(region) if region else None), bundled_models())


def load_input_data(path: Path) -> InputData:
    """A dataset, with the model fitted on it if there is one, and the bundled models."""
    dataset = load_weather(path)
    companion = companion_path(path)
    fitted = {"fitted": open_model(companion)} if companion.is_file() else {}
    return InputData(dataset, bundled_models(**fitted))
