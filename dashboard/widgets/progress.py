"""A progress bar for the pipelines to move."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from dashboard.text.markup import plain
from data_pipelines.progress import Progress

_CANCELLED = "Cancelled. What had arrived is kept, and the next download carries on from it."


@contextmanager
def progress_bar(start: str) -> Iterator[Progress]:
    bar = st.progress(0.0, start)

    def move(done: int, total: int, what: str) -> None:
        bar.progress(min(done / max(total, 1), 1.0), plain(f"{what} ({done:,} of {total:,})"))

    try:
        yield move
    finally:
        bar.empty()


def _say_cancelled() -> None:
    st.toast(_CANCELLED)


@contextmanager
def cancellable(start: str, key: str) -> Iterator[Progress]:
    """A bar with Cancel, for a download. A click reruns the page, which ends the work."""
    slot = st.empty()
    with slot.container():
        bar, trouble = st.progress(0.0, start), st.empty()
        st.button("Cancel", key=key, icon=":material/close:", on_click=_say_cancelled)

    def move(done: int, total: int, what: str) -> None:
        step, _, delay = what.partition("\n")
        bar.progress(min(done / max(total, 1), 1.0), plain(step))
        if delay:
            trouble.warning(plain(f"{delay}."), icon=":material/wifi_off:")
        else:
            trouble.empty()

    try:
        yield move
    finally:
        slot.empty()
