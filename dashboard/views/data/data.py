"""Data: the datasets on hand and their quality, downloads and uploads."""

import streamlit as st

from dashboard import session
from dashboard.views.data.download import show_download
from dashboard.views.data.quality import show_dataset
from dashboard.views.data.upload import show_upload
from dashboard.widgets.controls import choose_dataset

st.title("Weather data", anchor=False)
if tab := session.visit().next_data_tab:
    st.session_state.data_tab, session.visit().next_data_tab = tab, None
on_hand, download, upload = st.tabs(
    ["Datasets", "Download", "Upload"], key="data_tab", on_change="rerun"
)
if on_hand.open:
    with on_hand:
        choose_dataset()
        show_dataset(session.input_data().dataset)
if download.open:
    with download:
        show_download()
if upload.open:
    with upload:
        show_upload()
