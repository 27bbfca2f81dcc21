"""The dashboard's entry script. Start it with ``hdiv dashboard``."""

from pathlib import Path

import streamlit as st

from dashboard import session
from dashboard.widgets.messages import show_error
from data_pipelines.errors import UserError

st.set_page_config(page_title="hdiv", page_icon=Path(__file__).with_name("icon.svg"), layout="wide")

page = st.navigation(
    [
        st.Page(
            "views/overview/overview.py", title="Overview", icon=":material/public:", default=True
        ),
        st.Page("views/explore/explore.py", title="Explore", icon=":material/map:"),
        st.Page("views/compare/compare.py", title="Compare", icon=":material/compare:"),
        st.Page("views/sensitivity/sensitivity.py", title="Sensitivity", icon=":material/tune:"),
        st.Page("views/reports/reports.py", title="Reports", icon=":material/description:"),
        st.Page("views/models/models.py", title="Models", icon=":material/agriculture:"),
        st.Page(
            "views/table_test/table_test.py",
            title="Test your data",
            icon=":material/science:",
            url_path="test",
        ),
        st.Page("views/benchmarks/benchmarks.py", title="Benchmarks", icon=":material/speed:"),
        st.Page("views/data/data.py", title="Data", icon=":material/database:"),
    ],
    position="top",
)
try:
    session.start()
    page.run()
except UserError as error:
    show_error(error)
