"""Two analyses side by side."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from dashboard import session
from dashboard.figures import agreement as classes
from dashboard.figures.area_map import outline
from dashboard.figures.region_map import classes_of, province_map, province_shape, view_of_rows
from dashboard.figures.station_map import colour_range, station_map
from dashboard.text import grades, statements, verdicts, words
from dashboard.text.differences import differences
from dashboard.text.headline import headline
from dashboard.text.markup import plain
from dashboard.text.measures import Measure, measures_of
from dashboard.widgets.editors import EDITORS
from dashboard.widgets.finding import show_finding
from dashboard.widgets.map import draw
from dashboard.widgets.tables import show_dataframe
from data_pipelines.decisions import DECISIONS
from data_pipelines.decisions.base import Parameter
from data_pipelines.results.result import Result
from data_pipelines.spec.spec import Spec, make_spec

_PINNED = "pinned"
#: Room for a long legend under both maps of provinces, or one map would shrink for its own.
_LEGEND_PIXELS = 90


def _own_assumptions(fields: Mapping[str, Any]) -> dict[str, Any]:
    """The fields of a decision that are not its defaults."""
    return make_spec({"decision": fields}).decision.model_dump(mode="json", exclude_defaults=True)


def with_decision(spec: Spec, kind: str, earlier: Mapping[str, Any] | None) -> Spec:
    """The spec with another decision, which has the user's assumptions.

    Those are the ones that it shares with the spec's decision, and any that it was given earlier.
    """
    ours, theirs = spec.decision.parameters(), DECISIONS[kind].parameters()

    def meaning(about: Parameter) -> tuple[Any, ...]:
        return about.label, about.unit, about.limits, about.choices

    shared = {
        name: value
        for name, value in _own_assumptions(spec.fields()["decision"]).items()
        if name in ours and name in theirs and meaning(ours[name]) == meaning(theirs[name])
    }
    given = _own_assumptions(earlier) if earlier else {}
    return make_spec(spec.fields() | {"decision": {"kind": kind} | shared | given})


def choose_other(spec: Spec) -> Spec:
    """The analysis on the right: the pinned one, or another decision with the same settings."""
    state = session.visit()
    ready = (DECISIONS.keys() - EDITORS.keys() | state.set_aside.keys()) - {spec.decision.kind}
    kinds = [kind for kind, why in session.refusals().items() if kind in ready and not why]
    # A decision from another field says more than a variant of the same one.
    kinds.sort(key=lambda kind: DECISIONS[kind].stake == spec.decision.stake)
    titles = {kind: DECISIONS[kind].title for kind in kinds}
    pinned = state.pinned or spec
    if state.pinned or not titles:
        titles = {_PINNED: f"Pinned: {words.title(pinned)}"} | titles
    choice = state.versus if state.versus in titles else next(iter(titles))
    st.selectbox(
        "Compare with",
        list(titles),
        list(titles).index(choice),
        titles.__getitem__,
        **session.control(partial(setattr, state, "versus"), "versus", spec.decision.kind),
    )
    st.button(
        "Pin the left",
        icon=":material/push_pin:",
        on_click=session.pin,
        args=[spec],
        help="Copy the left analysis to the right. Then change any setting to see its effect.",
    )
    return pinned if choice == _PINNED else with_decision(spec, choice, state.set_aside.get(choice))


def show_differences(left: Result, right: Result) -> None:
    rows = differences(left.spec, right.spec)
    if left.about["dataset_identity"] != right.about["dataset_identity"]:
        one, other = (str(result.about["dataset_title"]) for result in (left, right))
        rows.insert(0, ("Weather data", one, other))
    with st.container(key="differences"):
        if not rows:
            st.caption(
                "Both sides have the same settings. Change one in the sidebar: it changes the left."
            )
            return
        table = pd.DataFrame(rows, columns=["What differs", "Left", "Right"]).map(plain)
        st.table(table, hide_index=True, border="horizontal")


def show_side_by_side(
    results: list[Result], area: pd.Index, stations: pd.Index, measure: Measure
) -> None:
    """``stations`` are those of the ``area`` that have a position."""
    measures = [measure if measure in measures_of(r) else measures_of(r)[0] for r in results]
    comparable = measures[0] == measures[1] and (
        bool(measure.percent_of) or results[0].unit == results[1].unit
    )
    locked = comparable and st.toggle("Same colour scale on both maps", True)
    if not comparable:
        st.caption("The units differ, so each map has its own scale. Shares can use the same one.")
    tables = [result.table.loc[stations] for result in results]
    sides = list(zip(results, tables, measures, strict=True))
    both = pd.concat([verdicts.coloured(rows, result, shown) for result, rows, shown in sides])
    # With the same legend, the maps get the same size and place.
    kinds = {kind for result, rows, shown in sides for kind in verdicts.of(rows, result, shown)}
    for column, side, (result, rows, shown) in zip(
        st.columns(2, gap="medium"), ("left", "right"), sides, strict=True
    ):
        with column:
            st.markdown(f"#### {plain(result.spec.decision.title)}")
            if len(rows):
                figure = _map(result, rows, shown, both if locked else None, kinds)
                draw(figure, f"map-{side}", f"Map of the analysis on the {side}", _open)
            show_finding(headline(result, result.table.loc[area]), f"finding-{side}", large=False)
            if (station := st.session_state.get("compared")) in area:
                _show_station(result, str(station), side)


def _open(station: str) -> None:
    st.session_state.compared = station


def _map(
    result: Result, rows: pd.DataFrame, measure: Measure, both: pd.Series | None, kinds: set[str]
) -> go.Figure:
    """One side's map. ``both`` has the values of both sides, for a shared colour scale."""
    station = st.session_state.get("compared")
    if not result.is_simulated:
        scale = None if both is None else colour_range(both, measure)
        return station_map(
            result, rows, measure, selected=station, scale=scale, compact=True, listed=kinds
        )
    view, ranges = view_of_rows(result, rows), None if both is None else classes_of(both, measure)
    figure = province_map(result, rows, measure, view, classes=ranges, height=460)
    figure.update_layout(margin_b=_LEGEND_PIXELS)
    if station in rows.index:
        outline(figure, view, province_shape(str(station)))
    return figure


def _show_station(result: Result, station: str, side: str) -> None:
    row = result.table.loc[station]
    with st.container(border=True, key=f"station-{side}"):
        said = f"{statements.station_finding(row, result)} {grades.confidence(row)}".strip()
        st.markdown(f"**{plain(row['name'])}.** {plain(said)}")


def show_agreement(left: Result, right: Result, stations: pd.Index, drawn: pd.Index) -> None:
    st.subheader("Where they agree", anchor=False)
    found = classes.agreement(left, right)[stations]
    counts = found.value_counts().reindex(
        [classes.BOTH, classes.LEFT, classes.RIGHT, classes.NEITHER], fill_value=0
    )
    if not counts.sum():
        st.markdown(f"No {words.place(left)} here has a firm finding on both sides.")
        return
    both, only_left, only_right, neither = counts
    found_at = {"in both": both, "on the left only": only_left, "on the right only": only_right}
    at = words.at(left)
    parts = [f"a change {where} {at} {count:,}" for where, count in found_at.items() if count]
    parts += [f"no change on either side {at} {neither:,}"] * bool(neither)
    st.markdown(
        f"Of the {words.counted(counts.sum(), words.place(left))} with a finding on both sides, "
        f"they agree {at} {both + neither:,}. There is {words.listed(parts)}."
    )
    rows = left.table.loc[stations]
    if len(drawn):
        figure = classes.agreement_map(left, rows.loc[drawn], found)
        draw(figure, "map-agreement", "Map of where they agree", _open)
    label = words.capitalised(words.place(left))
    table = pd.DataFrame({label: rows["name"], "Finding": found})
    looks = {}
    for side, result in (("Left", left), ("Right", right)):
        main = measures_of(result)[0]
        figures = words.rounded(verdicts.stated(result.table, main))
        table[f"{side} ({main.unit(result)})"] = figures
        looks[f"{side} ({main.unit(result)})"] = st.column_config.Column(help=main.label)
    for side, result in (("Left", left), ("Right", right)):
        table[f"{side}: the change"] = words.advice(result.table)
    show_dataframe(
        table.sort_values(["Finding", label]), f"Each {words.place(left)} on both sides", looks
    )
