"""Benchmarks: how well the statistical tests work, measured on problems with a known answer."""

from importlib import import_module

import streamlit as st

from dashboard.views.benchmarks import headline, live, power
from data_pipelines.testbench.questions import Question

QUESTIONS: dict[str, Question] = {
    "Do two samples differ?": "two-sample",
    "Are two things related?": "independence",
    "Does a model fit?": "fit",
}
#: Modules of this package.
EXPERIMENTS = {
    "Where do they differ?": ["documents", "digit_classes", "real_pairs", "me_against_hyppo"],
    "Speed": ["speed", "linear_time"],
    "Other uses": ["feature_selection", "sample_quality"],
}

st.title("Can the tests be trusted?", anchor=False)
halves = st.grid(2, min_column_width=480, gap="large")
with halves.cell():
    st.subheader("What this means for the maps", anchor=False)
    headline.show_meaning()
with halves.cell():
    headline.show_chart()

st.header("All the measurements", anchor=False)
sections = [*QUESTIONS, *EXPERIMENTS]
section = st.segmented_control(
    "Section", sections, default=sections[0], required=True, label_visibility="collapsed"
)
if section in QUESTIONS:
    problem, level = power.choose(QUESTIONS[section])
    power.show_problem(problem, level)
    live.show_rerun(problem, level)
else:
    for name in EXPERIMENTS[section]:
        import_module(f"dashboard.views.benchmarks.{name}").show()
