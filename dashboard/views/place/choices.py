"""A place's two switches, and its brief."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dashboard import session
from dashboard.text import phrases
from dashboard.widgets.downloads import offer_file
from data_pipelines.analysis.assessment.whole import Assessment
from data_pipelines.climate.pathways import PATHWAYS
from data_pipelines.climate.projection import Projection
from data_pipelines.places.catalogue import folded

PERIODS = ("2021-2040", "2041-2060", "2061-2080", "2081-2100")


def choose_projection(left: DeltaGenerator, right: DeltaGenerator) -> Projection:
    state, ahead = session.visit(), session.place_projection()
    periods = sorted({*PERIODS, str(ahead.period)})  # an address may name another

    def keep() -> None:
        chosen = st.session_state
        state.ahead = Projection(pathway=chosen["place-pathway"], period=chosen["place-period"])

    left.selectbox(
        "Future emissions",
        list(PATHWAYS),
        list(PATHWAYS).index(str(ahead.pathway)),
        PATHWAYS.__getitem__,
        key="place-pathway",
        on_change=keep,
    )
    right.selectbox(
        "Period",
        periods,
        periods.index(str(ahead.period)),
        phrases.period,
        key="place-period",
        on_change=keep,
    )
    return ahead


def offer_brief(found: Assessment) -> None:
    """Download buttons for the brief, which is rendered only on a click."""

    def render(ending: str) -> bytes:
        from dashboard.reports.brief import render_brief  # here, since it loads the typesetters

        return render_brief(found, ending)

    stem = f"hdiv-brief-{'-'.join(folded(found.area.region.name).split())[:60]}"
    offer_file("Download the brief", lambda: render(".pdf"), f"{stem}.pdf", type="primary")
    offer_file("As Word", lambda: render(".docx"), f"{stem}.docx")
