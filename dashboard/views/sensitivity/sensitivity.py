"""Sensitivity: does the finding depend on the periods or on an assumption?"""

import streamlit as st

from dashboard import session
from dashboard.text import grades, statements, words
from dashboard.text.markup import plain
from dashboard.widgets import controls
from dashboard.widgets.reruns import run_reruns, show_sensitivity
from dashboard.widgets.saved import needs_dataset
from data_pipelines.analysis.sensitivity import SHIFT_YEARS, sensitivity_of

st.title("Does the finding hold?", anchor=False)
result = session.result(controls.show_controls())
st.markdown(plain(statements.placed_finding(result)))
st.caption(
    f"The analysis is run again with the periods moved or shortened by {SHIFT_YEARS} years, and "
    "with each assumption at both ends of its plausible range, one at a time."
)

# No rerun can mend what makes a grade low, so a finding that holds in all would mislead.
weak = words.statuses(result.table).isin(["doubtful", "unsure", "undetectable"])
firm = result.within(result.table.index[~weak])
if weak.any() and not firm.tested.empty:
    count = words.counted(int(weak.sum()), words.place(result))
    why = grades.main_reason(result.table[weak])
    st.caption(plain(f"This leaves out {count} with low confidence: {why}."))

if firm.tested.empty:
    st.info("There is no finding to test. A rerun cannot show what is not known.")
elif found := sensitivity_of(firm):
    show_sensitivity(found, firm)
elif session.opened():
    needs_dataset("This result was saved without its reruns, and running them", result)
elif session.has_sensitivity(result.spec):
    st.info("No rerun was possible.")
elif session.sensitivity_is_ready(result.spec) or st.button("Run the test", type="primary"):
    run_reruns(result)
