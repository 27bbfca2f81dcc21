"""A form for any decision, drawn from what its parameters say about themselves."""

from typing import Any, get_origin

import streamlit as st

from dashboard import session
from dashboard.text.markup import plain
from data_pipelines.decisions.base import Decision, InputData, Parameter


def show_parameters(
    decision: type[Decision], fields: dict[str, Any], input_data: InputData
) -> None:
    """Draw a control for each parameter, and write its value into ``fields``."""
    parameters = decision.parameters()
    seasonal = [name for name in parameters if name.startswith("season_")]
    others = [name for name in parameters if name not in seasonal]
    for title, names in (("Growing season", seasonal), ("Assumptions", others)):
        if not names:
            continue
        with st.expander(title):
            for name in names:
                declared = decision.model_fields[name]
                value = fields.get(name, declared.get_default(call_default_factory=True))
                offered, key = decision.offered(name, input_data), session.key(fields["kind"], name)
                fields[name] = _control(parameters[name], declared.annotation, value, offered, key)


def _control(about: Parameter, kind: Any, value: Any, offered: list[str], key: str) -> Any:
    label = f"{about.label} ({about.unit})" if about.unit else about.label
    hint = f"{about.description}\n\nSource: {about.source}." if about.source else about.description
    common: dict[str, Any] = {"key": key, "help": hint}
    if about.choices:
        values = list(about.choices)
        index, name_of = values.index(value), about.choices.__getitem__
        return st.selectbox(label, values, index, name_of, **common)
    if kind is bool:
        return st.toggle(label, value, **common)
    if get_origin(kind) is tuple:
        # What a spec names stays on the list, so that it is refused rather than quietly dropped.
        options = list(dict.fromkeys([*offered, *value]))
        return st.multiselect(label, options, list(value), placeholder="All", **common)
    if get_origin(kind) is dict:
        options = list(dict.fromkeys([*offered, *value]))
        names = st.multiselect(
            about.label, options, list(value), placeholder="Pick a crop", **common
        )
        return _amounts(names, value, about.unit, key)
    if about.limits:
        number = int if kind is int else float
        low, high = map(number, about.limits)
        start = None if value is None else number(value)
        step = number(1 if kind is int else step_for(about.plausible or about.limits))
        shape = "%d" if kind is int else "%g"
        return st.number_input(
            label, low, high, start, step, shape, placeholder="Automatic", **common
        )
    options = list(dict.fromkeys(filter(None, [*offered, value])))
    chosen = options.index(value) if value else None
    return st.selectbox(label, options, chosen, placeholder="Automatic", **common)


def _amounts(names: list[str], values: dict[str, float], unit: str, key: str) -> dict[str, float]:
    """A box for each name. One that is left empty keeps its default."""
    typed = {
        name: st.number_input(
            f"{plain(name)} ({unit})",
            0.0,
            value=values.get(name),
            step=10.0,
            format="%g",
            key=f"{key}-{name}",
        )
        for name in names
    }
    return {name: value for name, value in typed.items() if value is not None}


def step_for(span: tuple[float, float]) -> float:
    """A power of ten that crosses the span in 10 to 100 steps."""
    return 10.0 ** (int(f"{span[1] - span[0]:e}".partition("e")[2]) - 1)
