"""Compare: two analyses of the same stations."""

import streamlit as st

from dashboard import session
from dashboard.views.compare import comparison
from dashboard.widgets import controls, saved
from dashboard.widgets.map import choose_area, choose_measure, choose_station, placed

st.title("Compare two analyses", anchor=False)
st.caption("The same change in weather can matter to one decision and not to another.")
spec = controls.show_controls()

row = st.container(horizontal=True, vertical_alignment="bottom")
with row:
    other = None if session.opened() else comparison.choose_other(spec)
    session.publish(spec, other)
    left = session.result(spec)
    right = session.result(other) if other else saved.choose_other_saved(left)
if right is None:
    st.markdown("Open a second result file of the same stations to compare this one with.")
    saved.needs_dataset("Comparing it with a new analysis", left)
    st.stop()
with row:
    measure = choose_measure(left, right)
    area = choose_area(left.table[left.table.index.isin(right.table.index)])
    choose_station(left, left.table.loc[area], "compared")

comparison.show_differences(left, right)
if area.empty:
    st.info("The two analyses have no place in common. Give them regions that overlap.")
    st.stop()
drawn = placed(left.table.loc[area], merges=not left.is_simulated).index
comparison.show_side_by_side([left, right], area, drawn, measure)
comparison.show_agreement(left, right, area, drawn)
