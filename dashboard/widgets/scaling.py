"""The controls for how the user's own variables change with the climate."""

from typing import Any

import streamlit as st

from dashboard import session
from dashboard.text.markup import plain
from data_pipelines.climate.scaling import HELD, MOST_PERCENT
from data_pipelines.climate.shifts import can_be_scaled
from data_pipelines.decisions.base import InputData
from data_pipelines.errors import UserError
from data_pipelines.spec.spec import Spec
from data_pipelines.weather.dataset import variables_of
from data_pipelines.weather.variables import Variable, described


def choose_scaling(spec: Spec, input_data: InputData) -> None:
    """A question for each input of which a projection or a what-if says nothing."""
    dataset = input_data.dataset
    if not (spec.projection or spec.scenario) or not any(map(can_be_scaled, variables_of(dataset))):
        return
    rules = spec.fields().get("scaling", {})
    try:
        inputs = spec.decision.setup(input_data).inputs
    except UserError:
        return  # the page says what is wrong, in place of the result
    for name in filter(can_be_scaled, inputs):
        _choose_rule(name, described(dataset.attrs)[name], rules.get(name))


def _choose_rule(name: str, about: Variable, rule: Any) -> None:
    ways = {"percent": "Changes by a percentage", "units": "Changes by an amount", HELD: "Is held"}
    way = next(iter(rule)) if isinstance(rule, dict) else rule or (about.kind != "own" and HELD)

    def switch(new: str) -> None:
        session.choose(("scaling", name), HELD if new == HELD else {new: 0.0})

    st.selectbox(
        f"With each degree of warming, {plain(about.label)}",
        list(ways),
        list(ways).index(way) if way else None,
        ways.__getitem__,
        placeholder="Say how it changes",
        help="Climate models say nothing of this variable. The degrees are the place's own.",
        **session.control(switch, "scaling", name),
    )
    if isinstance(rule, dict):
        most = MOST_PERCENT if way == "percent" else None
        st.number_input(
            f"By ({'%' if most else plain(about.unit or 'units')} a degree)",
            most and -most,
            most,
            float(rule[way]),
            1.0,
            "%g",
            help="Negative for a fall.",
            **session.bound("scaling", name, str(way)),
        )
