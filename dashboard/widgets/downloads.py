"""Buttons that hand out a file."""

from typing import Any

import pandas as pd
import streamlit as st

from dashboard import session
from data_pipelines.files.csv_writer import csv_text


def offer_file(label: str, content: Any, name: str, **look: Any) -> None:
    """A download button. If ``content`` is a function, it is called only on a click."""
    if callable(content):
        content = session.heavy_work()(content)
    st.download_button(label, content, name, icon=":material/download:", on_click="ignore", **look)


def offer_csv(label: str, table: pd.DataFrame, name: str) -> None:
    offer_file(label, lambda: csv_text(table), name, mime="text/csv")
