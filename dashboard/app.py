"""The dashboard's entry script. Start it with ``hdiv dashboard``."""

from pathlib import Path
from typing import Any

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from dashboard.views.overview import first_screen
from data_pipelines.errors import UserError

st.set_page_config(page_title="hdiv", page_icon=Path(__file__).with_name("icon.svg"), layout="wide")


def _page(name: str, title: str, icon: str, **more: Any) -> StreamlitPage:
    return st.Page(f"views/{name}/{name}.py", title=title, icon=f":material/{icon}:", **more)


page = st.navigation(
    {
        "": [
            _page("overview", "Overview", "public", default=True),
            _page("place", "Your place", "location_on"),
            _page("explore", "Explore", "map"),
            _page("data", "Data", "database"),
        ],
        "More": [
            _page("compare", "Compare", "compare"),
            _page("sensitivity", "Sensitivity", "tune"),
            _page("reports", "Reports", "description"),
            _page("models", "Models", "agriculture"),
            _page("table_test", "Test your data", "science", url_path="test"),
            _page("benchmarks", "Benchmarks", "speed"),
        ],
    },
    position="top",
)
if page.title == "Overview" and not st.query_params:
    first_screen.show()

# After a start these take about a second to load, and the first screen need not wait for them.
from dashboard import session  # noqa: E402
from dashboard.widgets.messages import show_error  # noqa: E402

try:
    session.start()
    page.run()
except UserError as error:
    show_error(error)
