"""Several visitors on one server. measurements/visitors.py is the full-size form."""

import threading
from types import SimpleNamespace

import numpy as np
import pytest
from streamlit.testing.v1 import AppTest

from dashboard import session
from dashboard.session import gate
from dashboard.session.sized_cache import SizedCache
from dashboard.widgets.uploads import on_disk
from data_pipelines import limits
from data_pipelines.errors import UserError
from measurements.visitors import crowd
from tests.browser import serving


def test_visitors_at_once_get_their_own_results_and_see_no_other_file(home):
    changes = []
    with serving(home, "--read-only") as address:
        crowd(address, visitors=2, changes=1, changed=lambda: changes.append(1))
    assert len(changes) == 2
    assert not home.exists()


def test_other_machines_are_let_in_only_to_a_read_only_server(hdiv, monkeypatch):
    monkeypatch.setattr("streamlit.web.cli.main", lambda *_, **__: pytest.fail("it started"))
    monkeypatch.delenv("HDIV_READ_ONLY", raising=False)
    ended = hdiv("dashboard", "--host", "0.0.0.0")
    assert ended.code == 1
    assert "Add --read-only" in ended.err


def _page_of_an_upload(step):
    import streamlit as st

    from dashboard import session
    from data_pipelines.spec.spec import make_spec
    from tests.weather import made_up, series

    dataset = made_up(precipitation=series(900, 900, 50))
    dataset["precipitation_break"] = dataset["precipitation"] * 0 + step * (dataset.year == 2000)
    session.start()
    session.keep_upload(dataset)
    result = session.result(make_spec({"decision": {"kind": "water"}}))
    st.text(result.table["status"].item())


def test_an_upload_with_anothers_identity_does_not_give_its_result():
    pages = [AppTest.from_function(_page_of_an_upload, args=[step]) for step in (500, 0)]
    statuses = [page.run(timeout=120).text[0].value for page in pages]
    assert statuses == ["not_applicable", "not_detected"]


def _page_that_works(started):
    from dashboard import session

    with session.heavy_work(), session.heavy_work():
        started.set()


def test_a_job_waits_its_turn_and_says_so(monkeypatch):
    ahead, started, said = [object()] * limits.HEAVY_JOBS, threading.Event(), []

    def notice(text, icon):
        said.append((text, started.is_set()))
        gate._line.pop(0)

    monkeypatch.setattr(gate, "_line", ahead)
    monkeypatch.setattr(gate.st, "empty", lambda: SimpleNamespace(info=notice, empty=said.reverse))
    AppTest.from_function(_page_that_works, args=[started]).run(timeout=120)
    [(text, had_started)] = said
    assert "You are number 1 in line" in text
    assert (had_started, started.is_set(), len(ahead)) == (False, True, limits.HEAVY_JOBS - 1)


def test_only_a_shared_server_has_a_budget_and_a_refusal_frees_the_turn(monkeypatch):
    monkeypatch.setenv("HDIV_READ_ONLY", "0")
    with session.heavy_work():
        limits.require_reports(5000)
    monkeypatch.setenv("HDIV_READ_ONLY", "1")
    with pytest.raises(UserError, match="That is 5,000 reports"), session.heavy_work():
        limits.require_reports(5000)
    assert not gate._line


def test_an_upload_stays_in_its_folder_which_no_message_names(monkeypatch):
    monkeypatch.setenv("HDIV_READ_ONLY", "1")
    file, seen = SimpleNamespace(name="../up/a.csv", size=1, getbuffer=lambda: b"1"), []

    def read():
        with on_disk([file]) as (path,):
            seen.extend([path, limits.files()])
            raise UserError(f"Cannot read {path}.")

    with pytest.raises(UserError, match=r"^Cannot read _up_a\.csv\.$"):
        read()
    assert (seen[0].exists(), seen[1]) == (False, limits.VISITORS_FILES)
    file.size = (limits.MAX_UPLOAD_MB + 1) * 2**20
    with pytest.raises(UserError, match="201 MB together"):
        read()


def test_the_cache_is_bounded_by_size_and_drops_what_was_used_longest_ago():
    cache = SizedCache(25 * limits.MB)
    for key in "abac":
        cache.get(key, lambda: {"table": np.empty(10 * limits.MB, np.uint8)})
    assert [key in cache for key in "abc"] == [True, False, True]
    for number in range(100):
        cache.get(number, int)
    assert sum(number in cache for number in range(100)) == 6
