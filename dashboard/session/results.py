"""The result that a visitor sees, from the cache that all visitors share or worked out now."""

from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import replace
from typing import Any, TypeVar

import streamlit as st

from dashboard.session.cache import SizedCache
from dashboard.session.choices import draft
from dashboard.session.data import input_data, owner_mark
from dashboard.session.gate import heavy_work
from dashboard.session.saved import opened
from data_pipelines import limits
from data_pipelines.analysis.by_region import with_boundaries, with_regions
from data_pipelines.analysis.stations import analyse
from data_pipelines.decisions.base import InputData
from data_pipelines.places.boundaries import own_regions
from data_pipelines.results.result import Result
from data_pipelines.spec.spec import Spec, make_spec
from data_pipelines.weather.periods import suggested_periods

T = TypeVar("T")

_computed = SizedCache(limits.RESULT_CACHE_BYTES)


def remembered(compute: Callable[..., T], spec: Spec, *more: Any, heavy: bool = False) -> T:
    """``compute(input data, spec, *more)``, worked out once. Callers must not change the value.

    ``heavy`` is for work on many stations, which then waits for its turn unless it is known.
    """
    on_hand = input_data(spec)
    inputs = on_hand.fingerprint, owner_mark(on_hand), spec.to_toml(), more
    key = repr((compute.__module__, compute.__qualname__, inputs))
    with heavy_work() if heavy and key not in _computed else nullcontext():
        return _computed.get(key, lambda: compute(on_hand, spec, *more))


def result(spec: Spec) -> Result:
    """The saved result that is open, if this is its spec, or else the spec's on the dataset."""
    if (saved := opened()) and saved.spec == spec:
        return with_session_additions(saved)
    with st.spinner("Comparing the two periods at every station", show_time=True):
        return with_session_additions(remembered(analyse, spec, heavy=True))


def kept(name: str, compute: Callable[[], T], *inputs: object) -> T:
    """Heavy work for this visitor alone, done once for these very objects."""
    if "kept" not in st.session_state:
        st.session_state.kept = SizedCache(limits.VISITOR_CACHE_BYTES)
    cache, key = st.session_state.kept, (name, *map(id, inputs))
    with nullcontext() if key in cache else heavy_work():
        # The inputs are held too, so that no other object can take one's id.
        return cache.get(key, lambda: (compute(), inputs))[0]


def with_session_additions(shown: Result) -> Result:
    """A result with her boundaries, and with the reruns if she made some of it."""
    state = st.session_state
    table, reruns = state.get("reruns", (None, None))
    if table is shown.table:
        shown = replace(shown, sensitivity=reruns)
    if (outlines := state.get("outlines")) is None:
        return shown
    boundaries = kept("boundaries", lambda: own_regions(shown, outlines), shown.table, outlines)
    return with_boundaries(shown, boundaries, as_borders=state.get("own_borders", False))


def input_data_behind(shown: Result) -> InputData | None:
    """What a result from ``result`` was made from, or None for a saved one."""
    saved = opened()
    return None if saved and saved.table is shown.table else input_data(shown.spec)


def _by_region(on_hand: InputData, spec: Spec) -> Result:
    return with_regions(on_hand, remembered(analyse, spec))


def by_region(shown: Result) -> Result:
    """A result from ``result`` with the figures of our regions and of hers."""
    with st.spinner("Adding up the stations of each region", show_time=True):
        if shown.regions is None:
            shown = replace(shown, regions=remembered(_by_region, shown.spec, heavy=True).regions)
        if shown.boundaries is None:
            return shown
        inputs = shown.table, shown.boundaries
        whole = kept("regions", lambda: with_regions(input_data_behind(shown), shown), *inputs)
        return replace(shown, regions=whole.regions)


def current_result() -> Result:
    """What Explore shows, with its regions."""
    if saved := opened():
        return by_region(with_session_additions(saved))
    periods = dict(zip(("before", "after"), suggested_periods(input_data().dataset), strict=True))
    return by_region(result(make_spec(periods | draft())))
