"""The settings that one visitor has chosen.

The *draft* is the spec as the controls have it, which may be wrong while she types. Controls read
their first value from it and write to it. To replace it from outside, as a link or a file does,
``load`` also changes the controls' keys, so that they forget what they held.
"""

from typing import Any

import streamlit as st

from data_pipelines.spec.spec import Spec


def load(spec: Spec | None = None) -> None:
    """Set every control from a spec, or to its default."""
    st.session_state.draft = spec.fields() if spec else {}
    st.session_state.saved = None
    redraw()


def redraw() -> None:
    """Make every control take its value from the draft again."""
    st.session_state.edition += 1


def draft() -> dict[str, Any]:
    return st.session_state.draft


def key(*names: str) -> str:
    """A key for a control that takes its first value from the draft."""
    return "-".join([*names, str(st.session_state.edition)])


def pin(spec: Spec) -> None:
    """Keep an analysis to compare others with."""
    st.session_state.pinned = spec
    redraw()


def pinned() -> Spec | None:
    return st.session_state.get("pinned")
