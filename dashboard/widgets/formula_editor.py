"""The editor for the analyst's own formula."""

import copy
from typing import Any

import streamlit as st
import xarray as xr

from dashboard import session
from dashboard.figures.custom_loss import formula_preview
from dashboard.text.markup import plain
from dashboard.widgets.charts import show
from dashboard.widgets.parameters import step_for
from data_pipelines.decisions.base import InputData
from data_pipelines.decisions.custom.expression import FUNCTIONS, Expression, FormulaError
from data_pipelines.decisions.custom.formula import Formula
from data_pipelines.decisions.custom.templates import TEMPLATES
from data_pipelines.errors import UserError
from data_pipelines.spec.spec import make_spec
from data_pipelines.weather.dataset import variables_of
from data_pipelines.weather.variables import VARIABLES


def edit_formula(fields: dict[str, Any], input_data: InputData) -> None:
    present = variables_of(input_data.dataset)
    templates = _templates_for(present)
    with st.expander("Your formula", expanded=True):
        fields["loss"] = st.text_input(
            "What one year costs, given its weather and your choice a",
            fields["loss"],
            key=session.key("loss"),
            live="700ms",
        )
        left, right = st.columns(2, gap="medium")
        with left:
            with st.container(horizontal=True):
                _offer_templates(fields, templates)
                _list_names(present)
            _edit_actions(fields)
            _edit_constants(fields)
        try:
            formula = make_spec({"decision": fields}).decision
            assert isinstance(formula, Formula)
            inputs = formula.setup(input_data).inputs
        except UserError:
            return  # the page says what is wrong, in place of the result
        with right:
            show(formula_preview(formula, input_data.dataset, inputs), "Your loss for each choice")


def first_formula(dataset: xr.Dataset) -> dict[str, Any]:
    """The example that the editor opens with."""
    present = variables_of(dataset)
    bare = {"loss": f"abs({present[0]} - a)", "actions": {"start": 0, "stop": 100, "step": 1}}
    return _whole(next((example for _, example in _templates_for(present).values()), bare))


def _templates_for(present: list[str]) -> dict[str, tuple[str, dict[str, Any]]]:
    return {
        title: (story, example)
        for title, (story, example) in TEMPLATES.items()
        if Formula(**example).expression().names & set(VARIABLES) <= set(present)
    }


def _whole(example: dict[str, Any]) -> dict[str, Any]:
    return {"unit": "units", "constants": {}} | copy.deepcopy(example)


def _offer_templates(fields: dict[str, Any], templates: dict[str, Any]) -> None:
    def use(example: dict[str, Any]) -> None:
        fields.update(_whole(example))
        session.redraw()

    with st.popover("Examples", icon=":material/lightbulb:", key=session.key("examples")):
        st.caption("Their numbers are made up: replace them with yours.")
        for title, (story, example) in templates.items():
            st.button(title, on_click=use, args=[example])
            st.caption(story)


def _list_names(present: list[str]) -> None:
    with st.popover("What you can write", icon=":material/help:"):
        rows = [
            f"| `{name}` | {VARIABLES[name].label}, {VARIABLES[name].unit} |" for name in present
        ]
        st.markdown("\n".join(["| Name | A year's |", "|---|---|", *rows]))
        st.markdown(
            "`+ - * /`, and `**` for a power. Comparisons such as `temperature > 15` count as 1 or "
            "0, and combine with `and`, `or` and `not`. `x if test else y` picks one of two. "
            f"Functions: {', '.join(f'`{usage}`' for *_, usage in FUNCTIONS.values())}. "
            "Any other name can become a slider."
        )


def _edit_actions(fields: dict[str, Any]) -> None:
    actions = fields["actions"]
    with st.container(horizontal=True):
        if isinstance(actions, dict):
            for name, label in (("start", "a from"), ("stop", "to"), ("step", "in steps of")):
                value, key = float(actions[name]), session.key("actions", name)
                actions[name] = st.number_input(label, value=value, format="%g", key=key, width=100)
        else:
            text = st.text_input(
                "Values of a, with spaces between",
                " ".join(map(str, actions)),
                key=session.key("actions"),
            )
            fields["actions"] = [_number_or_text(word) for word in text.split()]
        fields["unit"] = st.text_input("Unit", fields["unit"], key=session.key("unit"), width=130)


def _number_or_text(word: str) -> float | str:
    try:
        return float(word)
    except ValueError:
        return word  # the spec refuses it, and says why


def _edit_constants(fields: dict[str, Any]) -> None:
    constants = fields["constants"]
    try:
        used = Expression(fields["loss"], ["a", *constants, *VARIABLES]).names
    except UserError as error:
        used = set(constants)
        if isinstance(error, FormulaError) and (name := error.unknown_name):
            new = {name: {"value": 1.0, "low": 0.0, "high": 10.0}}
            st.button(f"Make {plain(name)} a slider", on_click=constants.update, args=[new])
    for name in [name for name in constants if name in used]:
        knob = constants[name]
        slider, limits = st.columns([4, 1], vertical_alignment="bottom")
        with limits.popover("Range"):
            for end, label in (("low", "Lowest"), ("high", "Highest")):
                key = session.key("constant", name, end)
                knob[end] = st.number_input(label, value=float(knob[end]), format="%g", key=key)
        low, high = knob["low"], knob["high"]
        if low < high:
            knob["value"] = slider.slider(
                plain(name),
                low,
                high,
                float(min(max(knob["value"], low), high)),
                step_for((low, high)) / 2,
                "%g",
                key=session.key("constant", name, repr(low), repr(high)),
            )
