"""Test your data: a hypothesis test on the user's tables."""

import streamlit as st

from dashboard.views.table_test.ranking import show_ranking
from dashboard.views.table_test.table_choice import choose_tables
from dashboard.views.table_test.testing import show_test
from data_pipelines.testbench.user_tables.questions import QUESTIONS

ASKED = {
    "two-sample": "Do two tables differ?",
    "independence": "Are columns related?",
    "fit": "Does a bell curve fit?",
    "ranking": "Which columns tell most?",
}

st.title("Test your data", anchor=False)
st.caption("Bring tables of any measurements, and see whether a pattern in them could be chance.")
question = st.radio("Question", list(ASKED), format_func=ASKED.__getitem__, horizontal=True)
if given := choose_tables(question):
    if question in QUESTIONS:
        show_test(question, given)
    else:
        show_ranking(given)
