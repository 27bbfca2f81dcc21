"""A place's climate from 1951 to 2100, and the way to observed years."""

import streamlit as st

from dashboard import session
from dashboard.figures import outlook as figures
from dashboard.text import outlook as text
from dashboard.text.markup import plain
from dashboard.widgets.charts import show
from dashboard.widgets.real_years import offer_real_years
from data_pipelines.analysis.assessment.whole import Assessment
from data_pipelines.spec.spec import make_spec
from data_pipelines.weather.periods import suggested_periods
from data_pipelines.weather.variables import VARIABLES


def show_climate(found: Assessment) -> None:
    st.header("How the climate changes", anchor=False, divider="gray")
    grid = st.grid(2, min_column_width=420, gap="large")
    for name, outlook in found.weather.items():
        label = VARIABLES[name].label
        with grid.cell():
            st.markdown(f"**{label}.** {plain(text.weather_finding(outlook))}")
            century, seasons = st.tabs(["1951 to 2100", "Through the year"])
            with century:
                show(figures.century(outlook), f"{label} from 1951 to 2100")
                st.caption(plain(text.century_caption(outlook)))
            with seasons:
                if len(outlook.seasons):
                    show(figures.seasons(outlook), f"{label} by month, now and then")
                    st.caption(plain(text.seasons_caption(outlook)))
                else:
                    st.info("These stations have only yearly values.")


def offer_stations(found: Assessment) -> None:
    """Offer to test the change on observed years, or to download some."""
    if not found.stations:
        offer_real_years(found.area.country)
    elif st.button("Test the change at these stations", icon=":material/sensors:"):
        dataset = found.stations.input_data.dataset
        before, after = suggested_periods(dataset)
        kind = "cooling" if "temperature_monthly" in dataset else "any-change"
        fields = {"before": before, "after": after, "decision": {"kind": kind}}
        session.explore(
            make_spec(fields | {"region": found.area.spec_region}), dataset.attrs["identity"]
        )
        st.switch_page("views/explore/explore.py")
