"""A progress bar for the pipelines to move."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from dashboard.text.markup import plain
from data_pipelines.progress import Progress


@contextmanager
def progress_bar(start: str) -> Iterator[Progress]:
    bar = st.progress(0.0, start)

    def move(done: int, total: int, what: str) -> None:
        bar.progress(min(done / max(total, 1), 1.0), plain(f"{what} ({done:,} of {total:,})"))

    try:
        yield move
    finally:
        bar.empty()
