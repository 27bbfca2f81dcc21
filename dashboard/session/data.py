"""The datasets that a visitor can choose: the server's and the visitor's own."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import streamlit as st
import xarray as xr

from dashboard.session.cache import cached
from dashboard.session.keys import key_of
from dashboard.visit import visit
from data_pipelines import library, limits
from data_pipelines.climate.world import world_dataset
from data_pipelines.crops.model import bundled_models, companion_path
from data_pipelines.decisions import DECISIONS
from data_pipelines.decisions.base import Decision, InputData
from data_pipelines.errors import UserError
from data_pipelines.limits import MAX_DATASETS_HELD
from data_pipelines.places.catalogue import known_regions
from data_pipelines.spec.spec import Spec
from data_pipelines.weather.periods import latest_period, suggested_periods

#: Stands for the world model's identity, as on the command line.
WORLD = "world"
#: So many provinces apart are those that show what the world model offers.
_SAMPLE_STEP = 200


def datasets() -> dict[str, library.Entry]:
    """The stored and uploaded datasets, by identity. No other visitor has the uploads."""
    own = map(library.entry_of, visit().uploads.values())
    entries = {entry.identity: entry for entry in [*library.stored_datasets(), *own]}
    return dict(zip(entries, library.told_apart(entries.values()), strict=True))


def find_dataset(identity: str | None) -> library.Entry | None:
    """The dataset that a link, spec or result means, if this visitor has it."""
    world = library.world_entry()
    if identity in (WORLD, world.identity):
        return world
    return library.find_entry(datasets().values(), identity)


def dataset_identity() -> str:
    chosen = find_dataset(visit().dataset)
    return chosen.identity if chosen else next(iter(datasets()))


def uses_world() -> bool:
    return visit().dataset in (WORLD, library.world_entry().identity)


def use_dataset(identity: str, *, keep_periods: bool = False) -> None:
    """Switch to a dataset, and by default to all of its places and to periods that it covers."""
    state = visit()
    if state.pinned and find_dataset(identity) != find_dataset(dataset_identity()):
        state.pinned = None  # it would be run on other data than it was pinned with
    state.dataset, state.saved = identity, None
    state.edition += 1
    state.climates_set_aside.clear()
    if not keep_periods:
        for name in ("before", "after", "min_years", "region", "exposure"):
            state.draft.pop(name, None)
        state.draft.get("scenario", {}).pop("dataset", None)


def keep_upload(*uploaded: xr.Dataset) -> None:
    """Hold all of these datasets or none, and switch to the last."""
    state, new = visit(), {dataset.attrs["identity"]: dataset for dataset in uploaded}
    if len(state.uploads | new) > MAX_DATASETS_HELD:
        raise UserError(
            f"You can hold {MAX_DATASETS_HELD} uploads at a time, and these would make "
            f"{len(state.uploads | new)}. Remove one first, or upload fewer."
        )
    state.uploads |= new
    state.upload_keys |= {identity: key_of(dataset) for identity, dataset in new.items()}
    use_dataset(list(new)[-1])


def rename_dataset(entry: library.Entry, title: str) -> None:
    state = visit()
    if entry.path:
        library.rename(entry.path, title)
    else:
        renamed = state.uploads[entry.identity].assign_attrs(title=title)
        state.uploads[entry.identity], state.upload_keys[entry.identity] = renamed, key_of(renamed)
    state.edition += 1


def remove_dataset(entry: library.Entry) -> None:
    """Delete the stored dataset in use, or forget the upload, along with what was pinned on it."""
    visit().pinned = None
    if entry.path:
        library.remove(entry.path)
    else:
        del visit().uploads[entry.identity]
    use_dataset(dataset_identity())


def _entries(spec: Spec | None) -> list[library.Entry]:
    """The dataset in use, and then that of the spec's scenario if it is on hand."""
    second = spec.scenario.dataset if spec and spec.scenario else None
    return [entry for entry in map(find_dataset, (dataset_identity(), second)) if entry]


def dataset_version(entry: library.Entry) -> Any:
    """A dataset's cache key. Files with one identity can differ in breaks or log."""
    if (path := entry.path) is None:
        return visit().upload_keys[entry.identity]
    return path, [
        library.version_of(file) for file in (path, companion_path(path)) if file.exists()
    ]


def _region(spec: Spec | None) -> str | None:
    return spec.region if spec else visit().draft.get("region")


def data_key(spec: Spec | None = None) -> list[Any]:
    """The cache key of ``input_data(spec)``."""
    return [*map(dataset_version, _entries(spec)), _region(spec) if uses_world() else None]


def is_shared(spec: Spec | None = None) -> bool:
    """Whether ``input_data(spec)`` is free of uploads, so that work on it serves all visitors."""
    return all(entry.path for entry in _entries(spec))


def input_data(spec: Spec | None = None) -> InputData:
    """The dataset in use with its crop models, and the dataset of the spec's scenario.

    The world model is simulated for the spec's region alone, or else for the draft's.
    """
    chosen, *second = (open_entry(entry, _region(spec)) for entry in _entries(spec))
    return replace(chosen, second=second[0].dataset) if second else chosen


def open_entry(entry: library.Entry, region: str | None = None) -> InputData:
    if entry == library.world_entry():
        return cached(lambda: library.world_data(region), "world", region, shared=True)
    if (path := entry.path) is None:
        return InputData(visit().uploads[entry.identity], bundled_models())

    def load() -> InputData:
        with st.spinner("Opening the dataset"), limits.reading(limits.OWN_FILES):
            return library.load_input_data(path)

    return cached(load, "dataset", dataset_version(entry), shared=True)


def on_offer() -> InputData:
    """Input data to read variables and years from; of the world model, a small sample."""

    def sample() -> InputData:
        provinces = known_regions("province").index[::_SAMPLE_STEP].tolist()
        return InputData(world_dataset(provinces), bundled_models())

    return cached(sample, "world sample", shared=True) if uses_world() else input_data()


def _offer_key() -> Any:
    return dataset_version(_entries(None)[0])


def usual_periods() -> tuple[str, str, str]:
    """Two past periods that the dataset in use covers, and its latest years."""

    def find() -> tuple[str, str, str]:
        dataset = on_offer().dataset
        return *suggested_periods(dataset), latest_period(dataset)

    return cached(find, "periods", _offer_key(), shared=is_shared())


def pinned(spec: Spec) -> Spec:
    """The spec with its crop model by identity, as its result will have it."""

    def pin() -> Decision:
        with suppress(UserError):  # which the analysis will raise
            return spec.decision.pinned(spec.decision.setup(on_offer()))
        return spec.decision

    decision = cached(pin, "pinned", _offer_key(), spec.decision, shared=is_shared())
    return spec.model_copy(update={"decision": decision})


def refusals() -> dict[str, str]:
    """Each decision with "" if the dataset in use has its inputs, and otherwise with the reason."""
    return cached(lambda: _refusals(on_offer()), "refusals", _offer_key(), shared=is_shared())


def _refusals(on_hand: InputData) -> dict[str, str]:
    reasons = dict.fromkeys(DECISIONS, "")
    for kind, decision in DECISIONS.items():
        # One that the user writes has no defaults, and reads whatever the dataset has.
        if not any(field.is_required() for field in decision.model_fields.values()):
            try:
                decision.model_validate({}).setup(on_hand)
            except UserError as error:
                reasons[kind] = str(error)
    return reasons
