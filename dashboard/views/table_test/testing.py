"""The choices for a test of the user's tables, and its verdict."""

import json
from typing import Any

import streamlit as st

from dashboard import session
from dashboard.figures.table_test import plot_figure
from dashboard.testbench.findings import findings
from dashboard.testbench.plots import Plot, plots
from dashboard.testbench.verdict import INDEPENDENT_ROWS, Verdict, verdict
from dashboard.text.markup import plain
from dashboard.views.table_test.table_choice import Given
from dashboard.widgets import charts
from dashboard.widgets.downloads import offer_file
from dashboard.widgets.progress import progress_bar
from data_pipelines.testbench.questions import Question, methods
from data_pipelines.testbench.user_tables import questions, samples
from data_pipelines.testbench.user_tables.outcome import answer


def show_test(question: Question, given: Given) -> None:
    if (columns := _choose_columns(question, given)) is None:
        st.caption("Choose the columns to test.")
        return
    chosen = samples.choose(question, given.tables, *columns, given.drop_missing)
    rows = [len(frame) for frame in chosen.frames]
    offered = questions.for_page(question, rows, sum(map(len, columns)))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        components = None
        if question == "fit":
            components = st.number_input(
                "Bell curves in the model",
                1,
                questions.PAGE_COMPONENTS,
                width=180,
                help="1 is the normal distribution. More can follow data with several peaks.",
            )
        method = st.selectbox(
            "Method",
            offered,
            format_func=lambda name: f"{name}: {methods(question)[name].summary}",
            width=520,
            help="The first suits most data. Choose before you look: trying methods until one "
            "finds something raises false alarms. Only those that suit these sizes are listed.",
        )
        wanted = st.button("Run the test", type="primary")
    asked = questions.request(question, method, components=components)

    def run() -> tuple[Verdict, list[Plot], dict[str, Any]]:
        with (
            session.heavy_work(),
            st.spinner("Testing", show_time=True),
            progress_bar("Comparing with what chance would give") as progress,
        ):
            outcome = answer(chosen, asked, progress)
            found = findings(outcome)
        return verdict(outcome, found), plots(outcome, found), outcome.record()

    inputs = given.origin, columns, question, method, components
    if shown := session.on_request(wanted, run, "table test", *inputs):
        _show_outcome(*shown)
    else:
        st.caption(INDEPENDENT_ROWS)


def _choose_columns(question: Question, given: Given) -> tuple[list[str], list[str]] | None:
    """The columns, and for independence those of the second side."""
    tables, key = given.tables, f"own-columns-{question}-{given.key}"
    if question != "independence":
        default, offered = samples.shared_measurements(tables), samples.shared_columns(tables)
        columns = st.multiselect("Columns", offered, default, key=key)
        return (columns, []) if columns else None
    first, second = tables[0], tables[-1]
    defaults = [first.measurements, second.measurements]
    if first is second:
        defaults = [first.measurements[:-1], first.measurements[-1:]]
    left, right = (
        place.multiselect(label, samples.shared_columns([table]), default, key=f"{key}{label}")
        for place, label, table, default in zip(
            st.columns(2), ("One side", "The other side"), (first, second), defaults, strict=True
        )
    )
    return (left, right) if left and right else None


def _show_outcome(said: Verdict, drawn: list[Plot], record: dict[str, Any]) -> None:
    with st.container(key="verdict", border=True):
        st.subheader(said.headline, anchor=False)
        for paragraph in filter(None, [said.evidence, said.where]):
            st.markdown(plain(paragraph))
        for warning in record["warnings"]:
            st.warning(plain(warning), icon=":material/warning:")
    across = 3 if len(drawn) == 3 else 2
    places = [place for _ in range(0, len(drawn), across) for place in st.columns(across)]
    for place, plot in zip(places, drawn, strict=False):
        with place:
            st.markdown(f"**{plot.title}**")
            charts.show(plot_figure(plot), f"{plot.title}: {plot.x_title}")
    st.caption(plain(" ".join([said.basis, *record["notes"], INDEPENDENT_ROWS])))
    offer_file(
        "Download the result as JSON",
        json.dumps({**record, "verdict": said.headline}, indent=2),
        "test.json",
    )
