"""The dashboard's entry script. Start it with ``hdiv dashboard``."""

from pathlib import Path

import streamlit as st

from dashboard import session
from dashboard.widgets.messages import show_error
from data_pipelines.errors import UserError

st.set_page_config(page_title="hdiv", page_icon=Path(__file__).with_name("icon.svg"), layout="wide")

page = st.navigation(
    [
        st.Page("views/overview/page.py", title="Overview", icon=":material/public:", default=True),
        st.Page(
            "views/explore/page.py", title="Explore", icon=":material/map:", url_path="explore"
        ),
        st.Page(
            "views/compare/page.py", title="Compare", url_path="compare", icon=":material/compare:"
        ),
        st.Page(
            "views/sensitivity/page.py",
            title="Sensitivity",
            url_path="sensitivity",
            icon=":material/tune:",
        ),
        st.Page(
            "views/reports/page.py",
            title="Reports",
            url_path="reports",
            icon=":material/description:",
        ),
        st.Page(
            "views/models/page.py", title="Models", url_path="models", icon=":material/agriculture:"
        ),
        st.Page(
            "views/table_test/page.py",
            title="Test your data",
            icon=":material/science:",
            url_path="test",
        ),
        st.Page(
            "views/benchmarks/page.py",
            title="Benchmarks",
            url_path="benchmarks",
            icon=":material/speed:",
        ),
        st.Page("views/data/page.py", title="Data", url_path="data", icon=":material/database:"),
    ],
    position="top",
)
try:
    session.start()
    page.run()
except UserError as error:
    show_error(error)
