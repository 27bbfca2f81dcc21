"""The finding above the map, and how far to trust it below."""

import pandas as pd
import streamlit as st

from dashboard.text import costs, statements, totals
from dashboard.text.headline import Headline
from dashboard.text.markup import plain
from dashboard.text.measures import MEASURES, Measure, measures_of
from data_pipelines.analysis.by_region import overall_figures
from data_pipelines.results.result import Result

_LEADING = [MEASURES["damage"], MEASURES["regret"]]
_FURTHER = [MEASURES["h_divergence"], MEASURES["impact"]]


def show_finding(said: Headline, key: str = "finding", *, large: bool = True) -> None:
    with st.container(key=key, gap="xxsmall"):
        if large:
            st.subheader(plain(said.title), anchor=False)
        else:
            st.markdown(f"**{plain(said.title)}**")
        for label, text in said.points:
            if text:
                st.markdown(f"**{label}.** {plain(text)}")
        if said.doubts:
            st.caption(plain(" ".join(said.doubts)))


def show_costs(row: pd.Series, result: Result) -> None:
    """A station's or region's grade, its damage and its cost of keeping the old plan."""
    has_action = result.spec.decision.has_action
    leading = _LEADING if has_action else measures_of(result)
    graded = [costs.confidence(row, measure) for measure in leading]
    st.caption(plain(costs.both_grades(graded[0], graded[-1])))
    if not any(costs.is_stated(row, measure) for measure in leading):
        return
    _show_cards(row, result, leading)
    label, reason = costs.timing(row, result)
    if label:
        st.markdown(f"**{label}.** {plain(reason)}")
    if has_action:
        with st.expander("The H-divergence, and what no choice here avoids"):
            _show_cards(row, result, _FURTHER)


def _show_cards(row: pd.Series, result: Result, measures: list[Measure]) -> None:
    grid = st.grid(2, min_column_width=280, border=True)
    for measure in measures:
        with grid.container(gap="xxsmall"):
            if not costs.is_stated(row, measure):
                st.metric(measure.label, "Not known", help=measure.explanation)
                continue
            value = measure.said(row[measure.column], result.unit)
            st.metric(measure.label, plain(value), help=measure.explanation)
            st.caption(plain(costs.context(row, measure, result)))


def offer_copy(text: str) -> None:
    """A finding as plain text with a copy button, for a note or a speech."""
    with st.popover("Copy the finding", icon=":material/content_copy:"):
        st.code(text, language=None, wrap_lines=True, width=440)
        st.caption("Point at the text or tap it, and press the button in its corner.")


def show_limits(result: Result) -> None:
    """How the analysis was run, what the numbers leave out, and whom the data is from."""
    with st.expander("What this assumes and leaves out", icon=":material/fact_check:"):
        said = [*statements.notes(result), result.spec.decision.limits]
        if (row := overall_figures(result)) is not None:
            said.append(totals.assumptions(row, result))
            said.append("Ranges do not allow for errors in the model of costs.")
        for paragraph in filter(None, said):
            st.markdown(plain(paragraph))
    with st.expander("Sources", icon=":material/menu_book:"):
        for source in result.sources:
            st.caption(plain(source))
