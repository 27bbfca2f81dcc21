"""A form for any decision, drawn from what its parameters say about themselves."""

from typing import Any, get_origin

import streamlit as st

from dashboard import session
from dashboard.text.markup import plain
from data_pipelines.decisions.base import Decision, InputData, Parameter


def show_parameters(
    decision: type[Decision], fields: dict[str, Any], input_data: InputData
) -> None:
    """Draw a control for each parameter, which starts from its value in ``fields``."""
    parameters = decision.parameters()
    seasonal = [name for name in parameters if name.startswith("season_")]
    others = [name for name in parameters if name not in (*seasonal, "current")]
    for title, names in (("Growing season", seasonal), ("Assumptions", others)):
        if not names:
            continue
        with st.expander(title):
            for name in names:
                declared = decision.model_fields[name]
                value = fields.get(name, declared.get_default(call_default_factory=True))
                if name == "model":  # a link has its identity
                    models = input_data.crop_models.items()
                    value = {m.arrays.attrs["identity"]: n for n, m in models}.get(value, value)
                offered, about = decision.offered(name, input_data), parameters[name]
                if get_origin(declared.annotation) is dict:
                    _amounts(about, value, offered, fields["kind"], name)
                else:
                    bound = session.bound("decision", name, within=fields["kind"])
                    _control(about, declared.annotation, value, offered, bound)


def _hint(about: Parameter) -> str:
    return f"{about.description}\n\nSource: {about.source}." if about.source else about.description


def _control(
    about: Parameter, kind: Any, value: Any, offered: list[str], bound: dict[str, Any]
) -> None:
    label = f"{about.label} ({about.unit})" if about.unit else about.label
    common: dict[str, Any] = {"help": _hint(about), **bound}
    if about.choices:
        values = list(about.choices)
        st.selectbox(label, values, values.index(value), about.choices.__getitem__, **common)
    elif kind is bool:
        st.toggle(label, value, **common)
    elif get_origin(kind) is tuple:
        # What a spec names stays on the list, so that it is refused rather than quietly dropped.
        options = list(dict.fromkeys([*offered, *value]))
        st.multiselect(label, options, list(value), placeholder="All", **common)
    elif about.limits:
        number = int if kind is int else float
        low, high = map(number, about.limits)
        start = None if value is None else number(value)
        step = number(1 if kind is int else step_for(about.plausible or about.limits))
        shape = "%d" if kind is int else "%g"
        st.number_input(label, low, high, start, step, shape, placeholder="Automatic", **common)
    else:
        options = list(dict.fromkeys(filter(None, [*offered, value])))
        chosen = options.index(value) if value else None
        st.selectbox(label, options, chosen, placeholder="Automatic", **common)


def _amounts(
    about: Parameter, values: dict[str, float], offered: list[str], kind: str, field: str
) -> None:
    """A box for each name that is picked. One that is left empty keeps its default."""

    def keep(names: list[str]) -> None:
        session.choose(("decision", field), {n: v for n, v in values.items() if n in names})

    names = st.multiselect(
        about.label,
        list(dict.fromkeys([*offered, *values])),
        list(values),
        placeholder="Pick a crop",
        help=_hint(about),
        **session.control(keep, kind, field),
    )
    for name in names:
        st.number_input(
            f"{plain(name)} ({about.unit})",
            0.0,
            value=values.get(name),
            step=10.0,
            format="%g",
            **session.bound("decision", field, name, within=kind),
        )


def step_for(span: tuple[float, float]) -> float:
    """A power of ten that crosses the span in 10 to 100 steps."""
    return 10.0 ** (int(f"{span[1] - span[0]:e}".partition("e")[2]) - 1)
