"""Which kind of weather became more or less common. Worked out only once it is opened."""

from collections.abc import Callable

import streamlit as st

from dashboard import session
from dashboard.figures.weather_kinds import kinds_chart
from dashboard.text import weather_kinds, words
from dashboard.text.markup import plain
from dashboard.widgets.charts import show
from dashboard.widgets.saved import needs_dataset
from data_pipelines.analysis.weather_kinds import kinds_of_weather
from data_pipelines.errors import UserError
from data_pipelines.places.catalogue import Region
from data_pipelines.places.weights import station_weights
from data_pipelines.results.result import Result
from data_pipelines.weather.dataset import variables_of
from data_pipelines.weather.variables import described


def show_station_kinds(result: Result, station: str) -> None:
    _show(result, lambda: {station: 1.0})


def show_region_kinds(result: Result, region: Region, weighting: str) -> None:
    if region.stations.isin(result.tested.index).any():
        _show(result, lambda: station_weights(result, region, weighting).to_dict())


@st.fragment
def _show(result: Result, weights: Callable[[], dict[str, float]]) -> None:
    if result.is_simulated:  # a test of simulated years would find only what was put in
        return
    title = "Which kind of weather became more or less common?"
    with (box := st.expander(title, key="kinds", on_change="rerun", icon=":material/thermostat:")):
        if not box.open:
            return
        if session.opened():
            needs_dataset("Finding kinds of weather", result)
        elif variables := _choose_variables(result):
            try:
                _show_found(result, weights(), variables)
            except UserError as error:
                st.info(plain(error))


def _choose_variables(result: Result) -> list[str]:
    if not result.is_observed:
        return result.inputs[:2]
    dataset = session.input_data().dataset
    return st.multiselect(
        "Weather to look at",
        variables_of(dataset),
        result.inputs[:2],
        lambda name: described(dataset.attrs)[name].label,
        key="-".join(["kinds", session.dataset_identity(), *result.inputs]),
        max_selections=2,
        placeholder="Choose one or two",
        help="One or two variables. It starts with those that the decision reads.",
    )


def _show_found(result: Result, weights: dict[str, float], variables: list[str]) -> None:
    spec = result.spec
    with st.spinner("Sorting the weather into kinds"):
        heavy = len(weights) > 1
        found = session.remembered(kinds_of_weather, spec, weights, variables, heavy=heavy)
    for claim, figures in weather_kinds.findings(found, spec):
        st.markdown(f"**{plain(claim)}** {plain(figures)}")
    if found.caution:
        st.warning(plain(f"{found.caution}. That may be all that shows here."))
    show(kinds_chart(found, words.period_names(spec)), "Kinds of weather in the two periods")
    st.caption(plain(f"{weather_kinds.picture(found)} {weather_kinds.evidence(found)}"))
