"""A place up to 2100: its weather, its cost by decade, and its best action in any climate."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from dashboard import session
from dashboard.figures import outlook as figures
from dashboard.text import grades, phrases
from dashboard.text import outlook as text
from dashboard.text.markup import plain
from dashboard.widgets.charts import show
from dashboard.widgets.messages import show_error
from dashboard.widgets.saved import needs_dataset
from data_pipelines.analysis.outlook.confidence import place_flags
from data_pipelines.analysis.outlook.decades import decades_at
from data_pipelines.analysis.outlook.place import Place, as_projection, pathway_of, sampled
from data_pipelines.analysis.outlook.plane import action_plane
from data_pipelines.analysis.outlook.surfaces import surfaces
from data_pipelines.analysis.outlook.weather import DRAWN, weather_outlook
from data_pipelines.climate.pathways import PATHWAYS
from data_pipelines.climate.projection import DEFAULT_PATHWAY
from data_pipelines.errors import UserError
from data_pipelines.results.grades import grade_of
from data_pipelines.results.result import NEGLIGIBLE, Result
from data_pipelines.spec.spec import Spec
from data_pipelines.weather.dataset import is_simulated
from data_pipelines.weather.variables import VARIABLES

#: A larger region's decades come from a sample of its stations.
MOST_STATIONS = 60


@st.fragment
def show_outlook(result: Result, place: Callable[[], Place], *, expanded: bool = False) -> None:
    """All three views, worked out only once the user opens them."""
    title, icon = "Looking ahead to 2100", ":material/timeline:"
    with (box := st.expander(title, expanded, key="outlook", on_change="rerun", icon=icon)):
        if not box.open:
            return
        if session.opened():
            needs_dataset("Looking ahead", result)
            return
        spec, weights = as_projection(result.spec, _choose_pathway(result.spec)), place()
        try:
            show_weather(spec, weights, result.inputs)
            if spec.decision.has_action and can_advise(spec, weights):
                grid = _grid(2)
                with grid.cell():
                    show_decades(spec, weights, result.unit)
                with grid.cell():
                    show_plane(spec, weights)
        except UserError as error:
            show_error(error)


def can_advise(spec: Spec, place: Place) -> bool:
    """Whether the projection's grade allows advice. If not, say why."""
    flags = session.remembered(place_flags, spec, sampled(place, MOST_STATIONS))
    if grade_of(flags) in ("medium", "high"):
        return True
    unknown = f"How the best {spec.decision.choice} changes up to 2100 is not known"
    st.markdown(plain(f"{unknown}: {grades.reason(flags)}."))
    return False


def _choose_pathway(spec: Spec) -> str | None:
    """A selector of the pathway, or None if the spec is already a projection."""
    if spec.projection:
        return None
    return st.selectbox(
        "Future emissions",
        list(PATHWAYS),
        list(PATHWAYS).index(DEFAULT_PATHWAY),
        PATHWAYS.__getitem__,
        key="outlook_pathway",
        persist_state="session",
        width=300,
    )


def _grid(columns: int) -> Any:
    """Side by side, or one below the other where the page is narrow."""
    return st.grid(columns, min_column_width=380, gap=("medium", "large"))


def _noun(spec: Spec) -> str:
    return "province" if is_simulated(session.input_data(spec).dataset) else "station"


def show_weather(spec: Spec, place: Place, inputs: list[str]) -> None:
    """The century and the seasons. It starts with rain if the ``inputs`` have no temperature."""
    names = [name for name in DRAWN if name in session.input_data(spec).dataset]
    if not names:
        return
    only_rain = "precipitation" in inputs and not any("temperature" in name for name in inputs)
    first = names[-1 if only_rain else 0]
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown("#### The climate", width="stretch")
        name = st.segmented_control(
            "Weather to draw",
            names,
            default=first,
            required=True,
            format_func=lambda name: VARIABLES[name].label,
            key=f"outlook-{first}-{len(names)}",
            label_visibility="collapsed",
        )
    label = VARIABLES[name].label
    outlook = session.remembered(weather_outlook, spec, place, name, heavy=len(place) > 1)
    if outlook is None:
        years = phrases.period(spec.before)
        st.info(f"This needs a position, and {label.lower()} for most years of {years}.")
        return
    st.markdown(plain(text.weather_finding(outlook)))
    grid = _grid(2 if len(outlook.seasons) else 1)
    with grid.cell():
        show(figures.century(outlook), f"{label} from 1951 to 2100")
        st.caption(plain(text.century_caption(outlook)))
    if len(outlook.seasons):
        with grid.cell():
            show(figures.seasons(outlook), f"{label} by month, now and then")
            st.caption(plain(text.seasons_caption(outlook)))


def show_decades(spec: Spec, place: Place, unit: str) -> None:
    """The cost of keeping today's plan in each decade."""
    spec, sample = as_projection(spec, pathway_of(spec)), sampled(place, MOST_STATIONS)
    with st.spinner("Projecting each decade"):
        costs = session.remembered(decades_at, spec, sample, heavy=len(place) > 1)
    if costs.empty:
        return
    st.markdown("#### The cost of keeping today's plan")
    st.markdown(plain(f"{text.decades_finding(costs, spec, unit)} {text.held(costs)}"))
    if costs["regret_share"].max() > NEGLIGIBLE / 20:  # or else no bar would show
        show(figures.decades(costs, pathway_of(spec), unit), "The cost of today's plan by decade")
        basis = text.basis(len(sample), len(place), _noun(spec))
        st.caption(plain(f"{text.decades_caption(spec)} {basis}"))


def show_plane(spec: Spec, place: Place) -> None:
    """The best action by warming and change in rain."""
    with st.spinner("Finding the best choice in each climate"):
        plane = session.remembered(action_plane, spec, place, heavy=len(place) > 1)
    if plane is None:
        return
    st.markdown("#### The best choice in any climate")
    for surface in surfaces(plane):
        title = text.surface_title(plane, surface)
        st.markdown(f"**{plain(title)}.** {plain(text.plane_finding(plane, surface))}")
        show(figures.action_plane(plane, surface), f"{title}, by warming and change in rain")
    basis = text.basis(plane.stations, len(place), _noun(spec))
    st.caption(plain(f"{text.plane_caption(plane, surface)} {basis}"))
