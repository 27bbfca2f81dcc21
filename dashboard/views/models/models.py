"""Models: how well the crop models predict, and where a mixture fails to fit the weather."""

import streamlit as st

from dashboard import session
from dashboard.views.models.crop_model import show_crop_model
from dashboard.views.models.mixture import show_mixture

st.title("How good are the models?", anchor=False)
crops, weather = st.tabs(["Crop yields", "Weather"], key="models_tab", on_change="rerun")
if crops.open:
    with crops:
        show_crop_model(session.input_data())
if weather.open:
    with weather:
        show_mixture(session.input_data().dataset)
