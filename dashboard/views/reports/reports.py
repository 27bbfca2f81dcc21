"""Reports: a document on one region, every region at once, and the figures and data as files."""

import streamlit as st

from dashboard.views.reports import choices, files

st.title("Reports", anchor=False)
left, right = st.columns([2, 3], gap="large")
with left:
    results = choices.choose_results()
    if not results:
        st.info("Choose at least one result to report on.")
        st.stop()
    order = choices.choose_order(results)
    report = files.offer_report(order)
    files.offer_reruns()
    with st.expander("Every region at once", icon=":material/folder_zip:"):
        files.offer_all_regions(order)
    with st.expander("Figures", icon=":material/image:"):
        files.offer_figures(report)
    with st.expander("Data files", icon=":material/table:"):
        files.offer_data(results)
with right:
    files.show_preview(order, report)
