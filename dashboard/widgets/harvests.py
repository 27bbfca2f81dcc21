"""The harvest at risk at some stations of a crop result."""

import pandas as pd
import streamlit as st

from dashboard.figures.harvests import harvest_chart
from dashboard.text import harvests as text
from dashboard.text.markup import plain
from dashboard.widgets.charts import show
from data_pipelines.results.harvests import at_stations, by_crop
from data_pipelines.results.result import Result


def show_harvests(result: Result, stations: pd.Index, *, led: bool) -> None:
    """Draw nothing for another decision, or where no station has numbers.

    It is ``led`` if the page has given its headline already.
    """
    harvests = None if result.harvests is None else at_stations(result.harvests, stations)
    if harvests is None or not harvests.sizes["row"]:
        return
    if led:
        said = [text.recovered(result, harvests)]
    else:
        said = [text.headline(result, harvests), *text.findings(result, harvests)]
    st.subheader("The harvest at risk", anchor=False)
    st.markdown(plain(" ".join(said)))
    chart, table = st.tabs(["Change in yield", "Seasons, areas and losses"])
    with chart:
        crops = by_crop(harvests)
        show(harvest_chart(crops), "Change in yield by crop")
    with table:
        st.dataframe(text.crop_table(result, harvests), height="content", alt="The harvest by crop")
    key = ["Hatched bars have little skill."] if (crops["skilled"] < 0.5).any() else []
    st.caption(plain(" ".join([*key, *text.caveats(result, harvests)])))
