"""From the user's choices to a spec.

The *draft* holds what the user chose, and ``completed`` adds the rest. Controls take their first
value from the completed draft, and write to it only when the user changes them. To replace it from
outside, as a link or a file does, ``load`` also changes the controls' keys, so that they forget
what they held.
"""

from collections.abc import Callable, Mapping
from copy import deepcopy
from typing import Any

import streamlit as st

from dashboard.session.data import pinned, refusals, use_dataset, usual_periods
from dashboard.session.saved import opened
from dashboard.visit import visit
from data_pipelines.spec.spec import Spec, make_spec

#: On the sample, this one has a finding that matters.
FIRST_DECISION = "cooling"
#: The fields that say which two climates are compared.
_CLIMATES = ("before", "after", "min_years", "scenario", "projection", "scaling")


def compared(fields: Mapping[str, Any]) -> str:
    """What a draft compares: "past", "projection" or "scenario"."""
    return next((name for name in ("projection", "scenario") if name in fields), "past")


def _periods(what: str, usual: tuple[str, str, str]) -> dict[str, Any]:
    first, second, latest = usual
    return {"before": first, "after": second} if what == "past" else {"before": latest}


def completed(
    draft: Mapping[str, Any], periods: tuple[str, str, str], refused: Mapping[str, str]
) -> dict[str, Any]:
    """A copy of the draft with periods that the dataset covers and a decision that can run on it.

    A draft that has its periods keeps its decision, to be refused with the reason. One without
    them is new, or has just been given another dataset.
    """
    fields = deepcopy(dict(draft))
    if "before" not in fields:
        fields |= _periods(compared(fields), periods)
        if "decision" not in fields or refused[fields["decision"]["kind"]]:
            usable = (kind for kind in (FIRST_DECISION, *refused) if not refused[kind])
            fields["decision"] = {"kind": next(usable)}
    return fields


def choices() -> dict[str, Any]:
    """The fields of the spec as the controls show them."""
    return completed(visit().draft, usual_periods(), refusals())


def current_spec() -> Spec:
    """The spec that every page shows: that of the open saved result, or of the user's choices."""
    return saved.spec if (saved := opened()) else pinned(make_spec(choices()))


def draft() -> dict[str, Any]:
    """The draft, to be changed in place. From now on its defaults count as chosen."""
    state = visit()
    if "before" not in state.draft:
        state.draft = choices()
    return state.draft


def choose(path: tuple[str, ...], value: Any) -> None:
    """Set one field, such as ``("scenario", "warming")``. None leaves it to its default."""
    table = draft()
    for name in path[:-1]:
        table = table.setdefault(name, {})
    if value is None:
        table.pop(path[-1], None)
    else:
        table[path[-1]] = value


def compare(what: str) -> None:
    """Switch to the past, a projection or a what-if, as it was when last chosen."""
    fields, set_aside = draft(), visit().climates_set_aside
    earlier = compared(fields)
    set_aside[earlier] = {name: fields.pop(name) for name in _CLIMATES if name in fields}
    table: dict[str, Any] = {} if what == "past" else {what: {}}
    fields |= set_aside.get(what, _periods(what, usual_periods()) | table)
    redraw()


def control(on_change: Callable[[Any], None], *names: str) -> dict[str, Any]:
    """The arguments of a widget that hands each new value to ``on_change``."""
    own_key = key(*names)
    return {"key": own_key, "on_change": lambda: on_change(st.session_state[own_key])}


def bound(*path: str, within: str = "") -> dict[str, Any]:
    """The arguments of a widget that sets one field. ``within`` tells like fields apart."""
    return control(lambda value: choose(path, value), within, *path)


def load(spec: Spec | None = None) -> None:
    """Set every control from a spec, or to its default."""
    state = visit()
    state.draft, state.saved, state.started = spec.fields() if spec else {}, None, True
    state.climates_set_aside.clear()
    redraw()


def explore(spec: Spec, dataset: str) -> None:
    """Set the controls to an analysis of the dataset with this identity, or of "world"."""
    load(spec)
    use_dataset(dataset, keep_periods=True)


def redraw() -> None:
    """Make every control take its value from the draft again."""
    visit().edition += 1


def key(*names: str) -> str:
    """A key for a control that takes its first value from the draft."""
    return "-".join([*filter(None, names), str(visit().edition)])


def pin(spec: Spec) -> None:
    """Keep an analysis to compare others with."""
    visit().pinned, visit().versus = spec, None
    redraw()
