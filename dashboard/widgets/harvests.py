"""The harvest at risk, for all stations of a crop result or for those of one place."""

import pandas as pd
import streamlit as st

from dashboard.figures.harvests import harvest_chart
from dashboard.text import harvests as text
from dashboard.text.markup import plain
from dashboard.widgets.charts import show
from data_pipelines.results.harvests import at_stations, by_crop
from data_pipelines.results.result import Result


def show_harvests(
    result: Result, stations: pd.Index | None = None, place: str = "", *, led: bool = False
) -> None:
    """Draw nothing for another decision, or where no station has numbers.

    Two panels on one page need different names of their ``place``. It is ``led`` if the page
    has given its headline already.
    """
    harvests = result.harvests
    if harvests is not None and stations is not None:
        harvests = at_stations(harvests, stations)
    if harvests is None or not harvests.sizes["row"]:
        return
    start = f"{place}: " if place else ""
    said = [text.headline(result, harvests, place), *text.findings(result, harvests)]
    st.subheader("The harvest at risk", anchor=False)
    st.markdown(plain(text.recovered(result, harvests) if led else " ".join(said)))
    chart, table = st.tabs(["Change in yield", "Seasons, areas and losses"])
    with chart:
        crops = by_crop(harvests)
        show(harvest_chart(crops), f"{start}Change in yield by crop")
    with table:
        st.dataframe(
            text.crop_table(result, harvests), height="content", alt=f"{start}The harvest by crop"
        )
    key = ["Hatched bars have little skill."] if (crops["skilled"] < 0.5).any() else []
    st.caption(plain(" ".join([*key, *text.caveats(result, harvests)])))
