"""The editor for the user's own formula."""

import copy
import re
from functools import partial
from typing import Any

import streamlit as st
import xarray as xr

from dashboard import session
from dashboard.figures.custom_loss import formula_preview
from dashboard.text.markup import plain
from dashboard.widgets.charts import show
from dashboard.widgets.parameters import step_for
from data_pipelines.decisions.base import InputData
from data_pipelines.decisions.custom.expression import (
    FUNCTIONS,
    OF_MONTHS,
    Expression,
    FormulaError,
)
from data_pipelines.decisions.custom.formula import Formula
from data_pipelines.decisions.custom.templates import TEMPLATES
from data_pipelines.errors import UserError
from data_pipelines.spec.spec import make_spec
from data_pipelines.weather.dataset import variables_of
from data_pipelines.weather.variables import VARIABLES, described


def edit_formula(fields: dict[str, Any], input_data: InputData) -> None:
    present = variables_of(input_data.dataset)
    templates = _templates_for(input_data.dataset)
    with st.expander("Your formula", expanded=True):
        st.text_input(
            "What one year costs, given its weather and your choice a",
            fields["loss"],
            live="700ms",
            **session.control(partial(_rewrite, fields), "loss"),
        )
        left, right = st.columns(2, gap="medium")
        with left:
            with st.container(horizontal=True):
                _offer_templates(fields, templates)
                _list_names(input_data.dataset)
            _edit_actions(fields)
            _edit_constants(fields, present)
        try:
            formula = make_spec({"decision": fields}).decision
            assert isinstance(formula, Formula)
            setup = formula.setup(input_data)
        except UserError:
            return  # the page says what is wrong, in place of the result
        with right:
            show(formula_preview(formula, input_data.dataset, setup), "Your loss for each choice")


def _rewrite(fields: dict[str, Any], loss: str) -> None:
    """Set the formula, and drop an example's unit if more than its numbers changed."""

    def shape(text: str) -> str:
        return re.sub(r"[\d.\s]", "", text)

    examples = {(shape(each["loss"]), each["unit"]) for _, each in TEMPLATES.values()}
    if (shape(fields["loss"]), fields["unit"]) in examples and shape(loss) != shape(fields["loss"]):
        fields["unit"] = "units"
    fields["loss"] = loss


def first_formula(dataset: xr.Dataset) -> dict[str, Any]:
    """The example that the editor opens with."""
    present = variables_of(dataset)
    bare = {"loss": f"abs({present[0]} - a)", "actions": {"start": 0, "stop": 100, "step": 1}}
    return _whole(next((example for _, example in _templates_for(dataset).values()), bare))


def _templates_for(dataset: xr.Dataset) -> dict[str, tuple[str, dict[str, Any]]]:
    def runs(example: dict[str, Any]) -> bool:
        expression = Expression(example["loss"])
        needs = expression.names & set(VARIABLES) | {f"{n}_monthly" for n in expression.months}
        return needs <= set(dataset)

    return {
        title: (story, example) for title, (story, example) in TEMPLATES.items() if runs(example)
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


def _list_names(dataset: xr.Dataset) -> None:
    about = described(dataset.attrs)
    with st.popover("What you can write", icon=":material/help:"):
        rows = [f"| `{name}` | {plain(about[name].heading)} |" for name in variables_of(dataset)]
        if "month" in dataset.coords:
            rows += [f"| `{example}` | {meaning} |" for _, example, meaning in OF_MONTHS.values()]
        rows.append("| `usual(x)` | The mean of anything over the place's observed years |")
        st.markdown("\n".join(["| Write | For a year's |", "|---|---|", *rows]))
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
        unit = session.bound("decision", "unit", within="formula")
        st.session_state[unit["key"]] = fields["unit"]
        st.text_input("Unit", width=130, **unit)


def _number_or_text(word: str) -> float | str:
    try:
        return float(word)
    except ValueError:
        return word  # the spec refuses it, and says why


def _edit_constants(fields: dict[str, Any], present: list[str]) -> None:
    constants = fields["constants"]
    try:
        used = Expression(fields["loss"], ["a", *constants, *VARIABLES, *present]).names
    except UserError as error:
        used = set(constants)
        if isinstance(error, FormulaError) and (name := error.unknown_name):
            new = {name: {"value": 1.0, "low": 0.0, "high": 10.0}}
            st.button(f"Make {plain(name)} a slider", on_click=constants.update, args=[new])
    for name in [name for name in constants if name in used]:
        _edit_knob(name, constants[name])


def _edit_knob(name: str, knob: dict[str, float]) -> None:
    """A box and a slider for one number. A typed value widens the range, and an end moves it."""

    def change(field: str, value: float) -> None:
        knob[field] = value
        if field == "value":
            knob.update(low=min(knob["low"], value), high=max(knob["high"], value))
        elif knob["low"] < knob["high"]:
            knob["value"] = min(max(knob["value"], knob["low"]), knob["high"])

    def bound(field: str, *names: str) -> dict[str, Any]:
        control = session.control(partial(change, field), "constant", name, field, *names)
        st.session_state[control["key"]] = float(knob[field])
        return control

    box, slider, limits = st.columns([3, 4, 2], vertical_alignment="bottom")
    low, high = float(knob["low"]), float(knob["high"])
    step = step_for((low, high)) / 2 if low < high else 1.0
    box.number_input(plain(name), step=step, format="%.10g", **bound("value"))
    if low < high:
        arguments = bound("value", repr(low), repr(high))
        label = f"Slide {plain(name)}"
        slider.slider(
            label, low, high, step=step, format="%g", label_visibility="collapsed", **arguments
        )
    with limits.popover("Range"):
        st.number_input("Lowest", format="%.10g", **bound("low"))
        st.number_input("Highest", format="%.10g", **bound("high"))
