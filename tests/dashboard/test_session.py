"""The session's state, its cache and the spec that it gives to every page."""

import gc
from dataclasses import replace

import pytest

from dashboard.session import cache
from dashboard.session.keys import key_of
from dashboard.visit import Visit
from data_pipelines import library
from data_pipelines.results.netcdf import open_result
from data_pipelines.results.world_results import bundled_path
from tests.pages import Page
from tests.weather import made_up, series


def test_equal_results_have_one_key_and_any_difference_changes_it():
    first, second = (open_result(bundled_path("world-water")) for _ in range(2))
    assert key_of(first) == key_of(second)
    others = [
        replace(first, table=first.table.assign(regret=first.table["regret"] * 2)),
        replace(first, about=first.about | {"title": "Another"}),
        replace(first, regions=None),
    ]
    assert len({key_of(result) for result in [first, *others]}) == 4
    assert key_of("ab", "c") != key_of("a", "bc")
    with pytest.raises(TypeError, match="cannot be part of a cache key"):
        key_of(object())


def test_a_visitors_values_are_hidden_from_others_and_end_with_the_visit(monkeypatch):
    visits = [Visit(), Visit()]
    monkeypatch.setattr(cache, "visit", lambda: visits[-1])
    assert cache.cached(lambda: "first", "test") == cache.cached(lambda: "again", "test")
    key = visits.pop().owner, key_of("test")
    gc.collect()
    assert key not in cache._cache
    assert cache.on_request(False, lambda: "unasked", "test") is None
    assert cache.cached(lambda: "second", "test") == "second"


def test_a_page_without_the_sidebar_has_the_same_spec():
    dataset = made_up(precipitation=series(900, 700, 100, stations=2))
    library.store(dataset)
    page = Page("reports", visit=Visit(dataset=dataset.attrs["identity"]))
    assert not page.app.error
    reported = page.download("CSV")
    page.go_to("explore")
    assert page.app.session_state["visit"].draft == {}
    assert page.link().spec.decision.kind == "water"
    page.go_to("reports")
    assert page.download("CSV") == reported
