"""A place's sectors in order of cost, and its actions."""

import streamlit as st

from dashboard import session
from dashboard.text import assessment as text
from dashboard.text.grades import GRADE_LABELS
from dashboard.text.markup import plain
from data_pipelines.analysis.assessment.sectors import Sector
from data_pipelines.analysis.assessment.whole import SECTORS, Assessment

_ICONS = {
    "crop-shares": "agriculture",
    "water": "water_drop",
    "cooling": "thermostat",
    "drainage": "rainy",
    "energy-capacity": "wind_power",
}


def _name(sector: Sector) -> str:
    return f":material/{_ICONS[sector.kind]}: **{SECTORS[sector.kind]}**"


def _badge(grade: str) -> None:
    st.badge(GRADE_LABELS[grade], color="green" if grade == "high" else "orange")


def _explore(sector: Sector, key: str) -> None:
    """The same analysis, with every assumption open to change."""
    if st.button("Open in Explore", icon=":material/tune:", type="tertiary", key=key):
        session.explore(sector.result.spec, "world")
        st.switch_page("views/explore/explore.py")


def show_sectors(found: Assessment) -> None:
    st.header("What it costs without adaptation", anchor=False, divider="gray")
    known = [sector for sector in found.sectors if sector.is_sound]
    with st.container(key="sectors"):
        grid = st.grid(max(len(known), 2), min_column_width=270, border=True)
        for sector in known:
            with grid.cell():
                st.markdown(_name(sector))
                st.subheader(plain(text.amount(sector)), anchor=False)
                st.markdown(plain(text.finding(sector)))
                sure = text.confidence(sector, sector.figures)
                notes = text.spread(sector, found.gdp), text.scope(sector), sure
                st.caption(plain(" ".join(filter(None, notes))))
                st.space("stretch")
                _explore(sector, f"explore-{sector.kind}")
        for sector in (sector for sector in found.sectors if not sector.is_sound):
            with st.container(horizontal=True, vertical_alignment="center"):
                said = f"{text.amount(sector)}. {text.finding(sector)}"
                st.markdown(f"{_name(sector)}: {plain(said)}", width="stretch")
                _explore(sector, f"explore-{sector.kind}")


def show_actions(found: Assessment) -> None:
    st.header("What should change", anchor=False, divider="gray")
    with st.container(key="actions"):
        grid = st.grid(3, min_column_width=300, border=True)
        for sector in found.actions:
            assert sector.action
            with grid.cell():
                with st.container(horizontal=True, vertical_alignment="center"):
                    st.markdown(_name(sector), width="stretch")
                    _badge(sector.action.figures["grade"])
                st.markdown(plain(text.advice(sector)))
                worth = [text.gain(sector), text.waiting(found, sector)]
                if (figures := sector.action.figures)["grade"] != "high":
                    worth.append(text.confidence(sector, figures))
                st.caption(plain(" ".join(filter(None, worth))))
        if rest := text.no_advice(found):
            st.markdown(plain(rest))
