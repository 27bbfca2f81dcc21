"""The datasets that a visitor can choose: the server's and her own."""

import uuid
from dataclasses import replace

import streamlit as st
import xarray as xr

from dashboard.session.cache import SizedCache
from dashboard.session.choices import draft, redraw
from data_pipelines import library, limits
from data_pipelines.crops.model import bundled_models, companion_path
from data_pipelines.decisions.base import InputData
from data_pipelines.errors import UserError
from data_pipelines.limits import MAX_DATASETS_HELD
from data_pipelines.spec.spec import Spec

_open = SizedCache(limits.DATASET_CACHE_BYTES)


def datasets() -> dict[str, library.Entry]:
    """The datasets that this visitor can choose, by identity. Uploads are hers alone."""
    own = map(library.entry_of, st.session_state.uploads.values())
    return {entry.identity: entry for entry in [*library.stored_datasets(), *own]}


def find_dataset(identity: str | None) -> library.Entry | None:
    """The dataset that a link, spec or result means, if this visitor has it."""
    return library.find_entry(datasets().values(), identity)


def dataset_identity() -> str:
    chosen = find_dataset(st.session_state.get("dataset"))
    return chosen.identity if chosen else next(iter(datasets()))


def use_dataset(identity: str, *, keep_periods: bool = False) -> None:
    """Switch to a dataset, and by default to periods that it covers."""
    st.session_state.dataset = identity
    st.session_state.saved = None
    redraw()
    if not keep_periods:
        for name in ("before", "after", "min_years"):
            draft().pop(name, None)


def keep_upload(dataset: xr.Dataset) -> None:
    uploads = st.session_state.uploads
    identity = dataset.attrs["identity"]
    if identity not in uploads and len(uploads) >= MAX_DATASETS_HELD:
        raise UserError(f"You can hold {MAX_DATASETS_HELD} uploads at a time. Remove one first.")
    uploads[identity] = dataset
    st.session_state.upload_mark = uuid.uuid4().hex
    use_dataset(identity)


def drop_upload(identity: str) -> None:
    del st.session_state.uploads[identity]
    use_dataset(dataset_identity())


def input_data(spec: Spec | None = None) -> InputData:
    """The dataset in use with its crop models, and the dataset of the spec's scenario."""
    on_hand = datasets()
    chosen = open_entry(on_hand[dataset_identity()])
    if spec and spec.scenario and (second := find_dataset(spec.scenario.dataset)):
        return replace(chosen, second=open_entry(second).dataset)
    return chosen


def owner_mark(on_hand: InputData) -> str:
    """What keeps work on her uploads apart in a shared cache, or "" for the server's datasets.

    An identity is not enough: a file can have another's weather, and breaks or a log of its own.
    """
    hers = st.session_state.uploads.values()
    uses_hers = any(upload is on_hand.dataset or upload is on_hand.second for upload in hers)
    return st.session_state.get("upload_mark", "") if uses_hers else ""


def open_entry(entry: library.Entry) -> InputData:
    if (path := entry.path) is None:
        return InputData(st.session_state.uploads[entry.identity], bundled_models())

    def load() -> InputData:
        with st.spinner("Opening the dataset"), limits.reading(limits.OWN_FILES):
            return library.load_input_data(path)

    changed = [file.stat().st_mtime_ns for file in (path, companion_path(path)) if file.exists()]
    return _open.get((path, *changed), load)
