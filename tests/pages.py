"""Using the pages without a browser, through Streamlit's test runner.

A step costs a tenth of what it does in Chromium, so this is the place for a page's logic.
"""

import base64
import io
import json
import re
from unittest.mock import patch

import numpy as np
import pandas as pd
import streamlit as st
from streamlit.testing.v1 import AppTest

from data_pipelines import library
from data_pipelines.spec.link import Link, read_link
from data_pipelines.spec.spec import make_spec
from tests.browser import PROJECT

_WORDS = {"title", "header", "subheader", "markdown", "caption", "error", "warning", "info", "code"}


def query(versus=None, **fields):
    """The query of a link to an analysis of the sample."""
    return Link(library.stored_datasets()[0].identity, make_spec(fields), versus).query()


def _unescaped(text):
    return re.sub(r"\\(.)|\u2060", r"\1", text)


def _array(packed):
    if isinstance(packed, dict):
        return np.frombuffer(base64.b64decode(packed["bdata"]), packed["dtype"]).tolist()
    return [] if isinstance(packed, str) else packed


class Page:
    """One visitor's session. ``app`` is the AppTest. Any exception on a page fails the test."""

    def __init__(self, name="explore", link=None, **state):
        self.app = AppTest.from_file(PROJECT / "dashboard" / "app.py", default_timeout=240)
        self.app.query_params.update(link or {})
        for key, value in state.items():
            self.app.session_state[key] = value
        self.go_to(name)

    def run(self):
        with patch.object(st, "download_button", wraps=st.download_button) as button:
            self.app.run()
        self._files = {call.args[0]: call.args[1] for call in button.call_args_list}
        assert not self.app.exception, "\n".join(self.app.exception[0].stack_trace)

    def go_to(self, name):
        self.app.switch_page(f"views/{name}/{name}.py")
        self.run()

    def open_tab(self, key, title):
        self.app.session_state[key] = title
        self.run()

    def control(self, label):
        labelled = (item for item in self.app if hasattr(item, "set_value"))
        found = [item for item in labelled if _unescaped(getattr(item, "label", "")) == label]
        assert found, f"The page has no control {label!r}."
        return found[0]

    def set(self, label, value):
        """For a list, ``value`` is what stands behind an option, such as a decision's name."""
        self.control(label).set_value(value)
        self.run()

    def click(self, label):
        self.control(label).click()
        self.run()

    def upload(self, label, path):
        self.control(label).upload(path.name, path.read_bytes())
        self.run()

    def download(self, label):
        content = self._files[label]
        content = content() if callable(content) else content
        return content.encode() if isinstance(content, str) else content

    def table(self, label="Download all stations as CSV", index="station"):
        """The numbers behind the page."""
        content = io.BytesIO(self.download(label))
        return pd.read_csv(content, dtype={"station": str}).set_index(index)

    def text(self, key=None):
        """What the page says, or one keyed part of it."""
        part = self.app.get_by_key(key) if key else self.app
        return _unescaped(" ".join(item.value for item in part if item.type in _WORDS))

    def chart(self, key="map"):
        return next(c.proto for c in self.app.get("plotly_chart") if c.proto.id.endswith(f"-{key}"))

    def figure(self, key="map"):
        return json.loads(self.chart(key).spec)

    def mapped(self, key="map"):
        """The traces of a map: legend entry to colour values."""
        traces = [trace for trace in self.figure(key)["data"] if "customdata" in trace]
        return {trace["name"]: _array(trace["marker"]["color"]) for trace in traces}

    def pointed(self, key="map"):
        """What a map says to the pointer, by the code that a click gives."""
        return {
            code: text.replace("<br>", " ")
            for trace in self.figure(key)["data"]
            for (code,), text in zip(
                trace.get("customdata", []), trace.get("hovertext", []), strict=True
            )
        }

    def legend(self, key="map"):
        return [trace["name"] for trace in self.figure(key)["data"] if trace.get("x") == [None]]

    def link(self):
        return read_link(self.app.query_params)
