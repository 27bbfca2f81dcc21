"""The dashboard's entry script. Start it with ``hdiv dashboard``."""

from pathlib import Path

import streamlit as st

from dashboard import session
from dashboard.panels.messages import show_error
from data_pipelines.errors import UserError

st.set_page_config(page_title="hdiv", page_icon=Path(__file__).with_name("icon.svg"), layout="wide")

page = st.navigation(
    [
        st.Page("views/overview.py", title="Overview", icon=":material/public:", default=True),
        st.Page("views/explore.py", title="Explore", icon=":material/map:", url_path="explore"),
        st.Page("views/compare.py", title="Compare", icon=":material/compare:"),
        st.Page("views/sensitivity.py", title="Sensitivity", icon=":material/tune:"),
        st.Page("views/reports.py", title="Reports", icon=":material/description:"),
        st.Page("views/models.py", title="Models", icon=":material/agriculture:"),
        st.Page(
            "views/own_test.py", title="Test your data", icon=":material/science:", url_path="test"
        ),
        st.Page("views/benchmarks.py", title="Benchmarks", icon=":material/speed:"),
        st.Page("views/data.py", title="Data", icon=":material/database:"),
    ],
    position="top",
)
try:
    session.start()
    page.run()
except UserError as error:
    show_error(error)
