"""The result that a visitor sees, from the cache or worked out now."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeVar

import pandas as pd
import streamlit as st

from dashboard.session.cache import cached, is_cached
from dashboard.session.choices import current_spec
from dashboard.session.data import data_key, input_data, is_shared, pinned
from dashboard.session.gate import working
from dashboard.session.keys import key_of
from dashboard.session.saved import opened
from dashboard.visit import visit
from data_pipelines.analysis.by_region import with_boundaries, with_regions
from data_pipelines.analysis.sensitivity import with_sensitivity
from data_pipelines.analysis.stations import analyse
from data_pipelines.decisions.base import InputData
from data_pipelines.errors import UserError
from data_pipelines.places.boundaries import own_regions
from data_pipelines.progress import Progress
from data_pipelines.results.result import Reruns, Result
from data_pipelines.spec.spec import Spec

T = TypeVar("T")


def _of_analysis(make: Callable[[], T], spec: Spec, *inputs: Any, heavy: bool = True) -> T:
    return cached(make, data_key(spec), spec, *inputs, shared=is_shared(spec), heavy=heavy)


def remembered(compute: Callable[..., T], spec: Spec, *more: Any, heavy: bool = False) -> T:
    """``compute(input data, spec, *more)``, worked out once. Callers must not change the value.

    ``heavy`` is for work on many stations, which then waits for its turn unless it is known.
    """

    def make() -> T:
        return compute(input_data(spec), spec, *more)

    return _of_analysis(make, spec, compute, more, heavy=heavy)


def _analysed(spec: Spec, progress: Progress | None = None) -> Result:
    return _of_analysis(lambda: analyse(input_data(spec), spec, progress), spec, "result")


def _reruns(spec: Spec, progress: Progress) -> Reruns | None:
    def make() -> Reruns | None:
        return with_sensitivity(input_data(spec), _analysed(spec), progress).sensitivity

    return _of_analysis(make, spec, "sensitivity")


def ask_for_sensitivity(spec: Spec) -> None:
    """Attach the sensitivity test to this analysis on every page, running it if need be."""
    visit().tested.add(key_of(data_key(spec), spec))


def add_sensitivity(spec: Spec) -> None:
    """Run the test now. It is attached only if it finishes."""
    with working("Running it again with other settings") as progress:
        _reruns(spec, progress)
    ask_for_sensitivity(spec)


def has_sensitivity(spec: Spec) -> bool:
    """Whether this visitor asked for the sensitivity test of an analysis."""
    return bool(visit().tested) and key_of(data_key(spec), spec) in visit().tested


def sensitivity_is_ready(spec: Spec) -> bool:
    """Whether the test has been run, in this visit or in an earlier one."""
    return is_cached(data_key(spec), spec, "sensitivity", shared=is_shared(spec))


def result(spec: Spec) -> Result:
    """The saved result that is open, or else the spec's on the chosen dataset."""
    if saved := opened():
        return with_zones(saved)
    spec = pinned(spec)
    with working("Comparing the two climates at every place") as progress:
        found = _analysed(spec, progress)
        if has_sensitivity(spec):
            try:
                found = replace(found, sensitivity=_reruns(spec, progress))
            except UserError:  # beyond this server's budget: the analysis itself can be shown
                visit().tested.discard(key_of(data_key(spec), spec))
    return with_zones(found)


def with_zones(shown: Result) -> Result:
    """Attach the session's boundaries to a result."""
    zones = visit().zones
    if zones is None or (outlines := zones.outlines) is None:
        return shown
    inputs = shown.table[["lat", "lon"]], outlines, outlines.attrs
    boundaries = cached(lambda: own_regions(shown, outlines), "zones", *inputs, heavy=True)
    return with_boundaries(shown, boundaries, as_borders=zones.as_borders)


def input_data_behind(shown: Result) -> InputData | None:
    """What a result from ``result`` was made from, or None for a saved one."""
    return None if opened() else input_data(shown.spec)


def by_region(shown: Result, *, saved: bool = False) -> Result:
    """A result from ``result``, or a ``saved`` one, with the figures of every region and zone."""
    spec, live = shown.spec, not (saved or opened())

    def add_up(result: Result) -> pd.DataFrame | None:
        with st.spinner("Adding up the places of each region", show_time=True):
            return with_regions(input_data(spec) if live else None, result).regions

    if live and shown.regions is None:
        ours = _of_analysis(lambda: add_up(_analysed(spec)), spec, "regions")
        shown = replace(shown, regions=ours)
    if shown.boundaries is None and shown.regions is not None:
        return shown
    inputs = live and data_key(spec), replace(shown, sensitivity=None)
    return replace(shown, regions=cached(lambda: add_up(shown), "regions", *inputs, heavy=True))


def current_result() -> Result:
    """What Explore shows, with its regions."""
    return by_region(result(current_spec()))
