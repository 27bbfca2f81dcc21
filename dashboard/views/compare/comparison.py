"""Two analyses side by side."""

import pandas as pd
import streamlit as st

from dashboard import session
from dashboard.figures import agreement as classes
from dashboard.figures.station_map import colour_range, station_map
from dashboard.text import words
from dashboard.text.markup import plain
from dashboard.text.measures import Measure, measures_of
from dashboard.widgets.editors import EDITORS
from dashboard.widgets.map import draw
from data_pipelines.decisions import DECISIONS
from data_pipelines.results.result import Result
from data_pipelines.spec.spec import Spec, make_spec

_PINNED = "pinned"


def choose_other(spec: Spec) -> Spec:
    """The analysis on the right: the pinned one, or another decision with the same settings."""
    pinned, reasons = session.visit().pinned, session.refusals()
    kinds = [
        k for k, why in reasons.items() if not (why or k in EDITORS or k == spec.decision.kind)
    ]
    # A decision from another field says more than a variant of the same one.
    kinds.sort(key=lambda kind: DECISIONS[kind].stake == spec.decision.stake)
    titles = {kind: DECISIONS[kind].title for kind in kinds}
    if pinned or not titles:
        pinned = pinned or spec
        titles = {_PINNED: f"Pinned: {words.title(pinned)}"} | titles
    choice = st.selectbox(
        "Compare with", list(titles), format_func=titles.__getitem__, key=session.key("versus")
    )
    st.button(
        "Pin the left",
        icon=":material/push_pin:",
        on_click=session.pin,
        args=[spec],
        help="Copy the left analysis to the right. Then change any setting to see its effect.",
    )
    if pinned and choice == _PINNED:
        return pinned
    return make_spec(spec.fields() | {"decision": {"kind": choice}})


def show_side_by_side(results: list[Result], stations: pd.Index, measure: Measure) -> None:
    measures = [measure if measure in measures_of(r) else measures_of(r)[0] for r in results]
    comparable = measures[0] == measures[1] and (
        bool(measure.percent_of) or results[0].unit == results[1].unit
    )
    locked = comparable and st.toggle("Same colour scale on both maps", True)
    if not comparable:
        st.caption("The units differ, so each map has its own scale. Shares can use the same one.")
    tables = [result.table.loc[stations] for result in results]
    scale = colour_range(pd.concat(map(measure.values, tables)), measure) if locked else None
    sides = list(zip(("left", "right"), results, tables, measures, strict=True))
    for column, (side, result, rows, shown) in zip(st.columns(2, gap="medium"), sides, strict=True):
        with column:
            st.markdown(f"#### {plain(result.spec.decision.title)}")
            if len(rows):
                figure = station_map(result, rows, shown, scale=scale, compact=True)
                draw(figure, f"map-{side}", f"Map of the analysis on the {side}", None)
            with st.container(key=f"finding-{side}"):
                st.markdown(plain(words.finding(result)))
                st.caption(plain(" ".join(words.qualifications(result))))


def show_agreement(left: Result, right: Result, stations: pd.Index, drawn: pd.Index) -> None:
    st.subheader("Where they agree", anchor=False)
    found = classes.agreement(left, right)[stations]
    counts = found.value_counts().reindex(
        [classes.BOTH, classes.LEFT, classes.RIGHT, classes.NEITHER], fill_value=0
    )
    if not counts.sum():
        st.markdown("No station here could be tested in both.")
        return
    both, only_left, only_right, neither = counts
    st.markdown(
        f"Of the {words.counted(counts.sum(), 'station')} with a result on both sides, they agree "
        f"at {both + neither:,}: a change in both at {both:,} and in neither at {neither:,}. Only "
        f"the left has a change at {only_left:,}, and only the right at {only_right:,}."
    )
    rows = left.table.loc[stations]
    if len(drawn):
        figure = classes.agreement_map(left, rows.loc[drawn], found)
        draw(figure, "map-agreement", "Map of where they agree", None)
    table = pd.DataFrame({"Station": rows["name"], "Finding": found})
    for side, result in (("Left", left), ("Right", right)):
        table[f"{side} ({result.unit})"] = words.rounded(
            measures_of(result)[0].values(result.table)
        )
        table[f"{side}: the change"] = words.advice(result.table)
    st.dataframe(
        table.sort_values(["Finding", "Station"]),
        hide_index=True,
        alt="Each station's result on both sides",
    )
