"""The user's columns, ranked by how much each tells about an outcome."""

import pandas as pd
import streamlit as st

from dashboard import session
from dashboard.figures.table_test import ranking_figure
from dashboard.testbench.verdict import INDEPENDENT_ROWS
from dashboard.text.markup import plain
from dashboard.views.table_test.table_choice import Given
from dashboard.widgets import charts
from dashboard.widgets.progress import progress_bar
from data_pipelines.testbench.user_tables import ranking
from data_pipelines.testbench.user_tables.columns import quoted


def show_ranking(given: Given) -> None:
    table = given.tables[0]
    names = ranking.candidates(table)
    left, right = st.columns([1, 3])
    outcome = left.selectbox("Outcome", names, len(names) - 1)
    others = [name for name in names if name != outcome]
    if not (columns := right.multiselect("Columns to rank", others, others)):
        st.caption("Choose the columns to rank. The table needs one besides the outcome.")
        return
    frame, classes = ranking.with_classes(table, outcome, columns, given.drop_missing)
    groups = sorted(set(classes))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        favoured = st.selectbox(
            "Rows that matter most",
            groups,
            None,
            lambda group: f"{outcome}: {group}",
            placeholder="All alike",
            width=360,
            help=f"A wrong prediction for these rows counts {ranking.WEIGHT} times.",
        )
        wanted = st.button("Rank the columns", type="primary")

    def rank() -> tuple[pd.Series, float]:
        with session.heavy_work(), progress_bar("Ranking") as progress:
            return ranking.rank(frame, classes, favoured, progress)

    found = session.on_request(wanted, rank, "ranking", given.origin, outcome, columns, favoured)
    if found is None:
        return
    divergences, chance = found
    telling = divergences.index[divergences > chance]
    with st.container(key="verdict", border=True):
        headline = f"No column was found to tell about '{outcome}'"
        if len(telling):
            headline = f"'{telling[0]}' tells most about '{outcome}'"
        st.subheader(plain(headline), anchor=False)
        st.markdown(
            plain(
                "Each bar shows how much one column helps to tell these rows apart: "
                f"{quoted(groups)}. If no column told anything, one would pass the line 1 time "
                "in 20. Columns are judged alone, and numbers only by whether more means more or "
                "less, so a short bar does not show that a column is useless. A long one does not "
                "show a cause."
            )
        )
    charts.show(ranking_figure(*found), "Columns ranked by what they tell about the outcome")
    notes = [f"Used {len(frame):,} of {len(table):,} rows.", *table.notes]
    if unused := [name for name in table.columns if name not in names]:
        notes.append(f"Left out as labels, free text or empty: {quoted(unused)}.")
    st.caption(plain(" ".join([*notes, INDEPENDENT_ROWS])))
