"""The one gate through which every visitor's heavy work passes."""

import os
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import replace

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from dashboard.text.markup import plain
from data_pipelines import limits
from data_pipelines.progress import Progress

#: Jobs in order of arrival. The first ``HEAVY_JOBS`` are running.
_line: list[object] = []
_moved = threading.Condition()
_inside = ContextVar("inside", default=False)


def read_only() -> bool:
    """Whether this is a shared server: visitors cannot download or save, and have a budget."""
    return os.environ.get("HDIV_READ_ONLY") == "1"


@contextmanager
def heavy_work() -> Iterator[None]:
    """Wait for a turn, saying so on the page, and then work within a visitor's budget.

    Blocks may nest: the outermost holds the turn and the budget.
    """
    if _inside.get():
        yield
        return
    budget = limits.VISITORS_BUDGET if read_only() else limits.Budget()
    job, token = object(), _inside.set(True)
    with _moved:
        _line.append(job)
    try:
        _wait_for_turn(job)
        with limits.spending(replace(budget, attend=_attend)):
            yield
    finally:
        _inside.reset(token)
        with _moved:
            _line.remove(job)
            _moved.notify_all()


@contextmanager
def working(what: str) -> Iterator[Progress]:
    """Say what is being worked out, with a progress bar if it takes more than a moment.

    The bar takes a place on the page, so enter this on every run, whether or not there is work:
    otherwise all that follows is drawn afresh, and open menus close.
    """
    with st.spinner(what, show_time=True):
        started, bar = time.monotonic(), st.empty()

        def move(done: int, total: int, step: str) -> None:
            if time.monotonic() - started > 1 and total:
                bar.progress(min(done / total, 1.0), plain(f"{step} ({done:,} of {total:,})"))

        yield move
        bar.empty()


def _on_a_page() -> bool:
    """Whether a page's script is running: not in worker threads or download callbacks."""
    return get_script_run_ctx(suppress_warning=True) is not None


def _attend() -> None:
    """Read the session state, which makes Streamlit stop an abandoned or superseded run."""
    if _on_a_page():
        st.session_state.get("visit")


def _wait_for_turn(job: object) -> None:
    notice, shown = None, 0
    while True:
        with _moved:
            place = _line.index(job) + 1 - limits.HEAVY_JOBS
            if place == shown > 0:
                _moved.wait(timeout=0.5)
        if place <= 0:
            break
        _attend()
        if place != shown and _on_a_page():
            notice = notice or st.empty()
            notice.info(
                f"The server is busy with other work. You are number {place} in line, and yours "
                "will start by itself.",
                icon=":material/hourglass_top:",
            )
        shown = place
    if notice:
        notice.empty()
