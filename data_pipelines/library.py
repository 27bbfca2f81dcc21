"""The datasets and crop models on hand."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import xarray as xr

from data_pipelines import bundled
from data_pipelines.crops.model import bundled_models, companion_path, open_model
from data_pipelines.decisions.base import InputData
from data_pipelines.files import storage
from data_pipelines.ingest import ingest
from data_pipelines.weather.dataset import open_dataset, save_dataset


@dataclass(frozen=True)
class Entry:
    """A dataset that can be opened. One without a path is held in a visitor's memory."""

    identity: str
    title: str
    path: Path | None = None


def datasets_folder() -> Path:
    return storage.home() / "datasets"


def stored_datasets() -> list[Entry]:
    """The bundled sample, then the datasets in the user's data folder."""
    paths = [bundled.SAMPLE, *sorted(datasets_folder().glob("*.nc"))]
    entries = (_entry(path, path.stat().st_mtime_ns) for path in paths if path.is_file())
    return [entry for entry in entries if entry]


@lru_cache(maxsize=256)
def _entry(path: Path, changed: int) -> Entry | None:
    """Read once for each version of a file, since a page asks many times."""
    about = storage.stored_attributes(path)
    if about.get("hdiv_kind") != "dataset":
        return None
    # One of a later version is listed too, and says what is wrong when it is chosen.
    identity, title = (str(about.get(name, path.stem)) for name in ("identity", "title"))
    return Entry(identity, title, path)


def stored_dataset(identity: str) -> xr.Dataset | None:
    """The stored dataset with this identity, if there is one."""
    paths = [entry.path for entry in stored_datasets() if entry.identity == identity]
    return open_dataset(paths[0]) if paths and paths[0] else None


def store(dataset: xr.Dataset) -> None:
    """Add a dataset to the user's data folder. Its identity names it, so it replaces no other."""
    save_dataset(dataset, datasets_folder() / f"{dataset.attrs['identity']}.nc")


def load_weather(path: Path) -> xr.Dataset:
    """A dataset file as it is, or any other weather file through ingestion."""
    return open_dataset(path) if storage.stored_kind(path) else ingest([path])


def load_input_data(path: Path) -> InputData:
    """A dataset, with the model fitted on it if there is one, and the bundled models."""
    dataset = load_weather(path)
    companion = companion_path(path)
    fitted = {"fitted": open_model(companion)} if companion.is_file() else {}
    return InputData(dataset, fitted | bundled_models())
