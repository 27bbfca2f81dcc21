"""The finding above the map, and how far to trust it below."""

import streamlit as st

from dashboard.text import changes, words
from dashboard.text.markup import plain
from data_pipelines.results.result import Result


def show_finding(result: Result) -> None:
    with st.container(key="finding", gap="xxsmall"):
        st.subheader(plain(words.placed_finding(result)), anchor=False)
        for change in changes.changes(result, most=1):
            st.markdown(f"**{changes.heading(result)}.** {plain(change)}")
        if qualifications := [*words.doubts(result), *words.left_out(result)]:
            st.caption(plain(" ".join(qualifications)))


def offer_copy(text: str) -> None:
    """A finding as plain text with a copy button, for a note or a speech."""
    with st.popover("Copy the finding", icon=":material/content_copy:"):
        st.code(text, language=None, wrap_lines=True, width=440)
        st.caption("Point at the text or tap it, and press the button in its corner.")


def show_notes(result: Result) -> None:
    for note in words.notes(result):
        st.caption(plain(note))


def show_limits(result: Result) -> None:
    """What the numbers leave out, and whom the data is from."""
    st.subheader("How far to trust this", anchor=False)
    if result.spec.decision.has_action:
        st.markdown(
            "Ranges and tests allow for the luck of which years' weather happened. They do not "
            "allow for errors in the model of costs. The cost of not adapting is not the damage "
            "from climate change: it is only the part that a different choice would have avoided."
        )
    st.markdown(plain(result.spec.decision.limits))
    with st.expander("Sources"):
        for source in result.sources:
            st.caption(plain(source))
