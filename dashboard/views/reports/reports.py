"""Reports: a document on one region, every region at once, and the figures and data as files."""

import streamlit as st

from dashboard import session
from dashboard.views.reports import choices, files
from dashboard.widgets.boundaries import choose_boundaries

st.title("Reports", anchor=False)
session.publish_report()
left, right = st.columns([2, 3], gap="large")
with left:
    chosen, adding = st.container(), st.container(horizontal=True)
    with adding:
        choices.offer_upload()
    with chosen:
        results = choices.choose_results()
    if not results:
        st.info("Choose at least one result to report on.")
        st.stop()
    with adding:
        choose_boundaries(next(iter(results.values())))
    if (order := choices.choose_order(results)) is None:
        st.stop()
    report = files.offer_report(order)
    files.offer_reruns()
    with st.expander("Every region at once", icon=":material/folder_zip:"):
        files.offer_all_regions(order)
    with st.expander("Figures", icon=":material/image:"):
        files.offer_figures(report)
    with st.expander("Data files", icon=":material/table:"):
        files.offer_data(order.titled)
    files.explain_address()
with right:
    files.show_preview(order, report)
