"""Data: the datasets on hand and their quality, downloads and uploads."""

import streamlit as st

from dashboard import session
from dashboard.views.data.download import show_download
from dashboard.views.data.keeping import offer_keeping
from dashboard.views.data.quality import show_dataset
from dashboard.views.data.upload import show_upload
from dashboard.widgets.controls import choose_dataset
from dashboard.widgets.messages import show_error
from data_pipelines.errors import UserError


def show_datasets() -> None:
    if on_hand.open:
        choose_dataset()
        offer_keeping()
        show_dataset(session.input_data().dataset)


st.title("Weather data", anchor=False)
if tab := session.visit().next_data_tab:
    st.session_state.data_tab, session.visit().next_data_tab = tab, None
on_hand, download, upload = st.tabs(
    ["Datasets", "Download", "Upload"], key="data_tab", on_change="rerun"
)
# The forms are drawn while hidden too, since Streamlit forgets a control that is not drawn.
for place, show in ((upload, show_upload), (download, show_download), (on_hand, show_datasets)):
    with place:
        try:
            show()
        except UserError as error:
            show_error(error)
