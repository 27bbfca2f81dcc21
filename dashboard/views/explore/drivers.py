"""What drives a station's cost, and how much more warming would change its best choice."""

from collections.abc import Iterator

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dashboard import session
from dashboard.figures import style
from dashboard.text import grades, phrases
from dashboard.text.markup import chart_text, plain
from dashboard.widgets import charts
from data_pipelines.analysis.drivers import FLIPPED_SHARE, REST, WARMINGS, drivers, warming_response
from data_pipelines.results.grades import grade_of
from data_pipelines.results.result import Result

#: A part below this share of the cost is not worth a chart.
_SMALL_PART = 0.02


def show_drivers(result: Result, station: str, cells: Iterator[DeltaGenerator]) -> None:
    """Take one of the ``cells``, if the cost has more than one cause."""
    parts = session.remembered(drivers, result.spec, station)
    if parts.notna().all() and (parts.abs() > _SMALL_PART * parts.sum()).sum() > 1:
        with next(cells):
            rest = REST if result.is_observed else "All but the yearly means"
            _show_parts(parts.rename({REST: rest}), result)


def _show_parts(parts: pd.Series, result: Result) -> None:
    st.markdown("#### What drives the cost")
    figure = style.chart(chart_text(result.unit), height=80 + 34 * len(parts))
    figure.add_bar(
        x=parts.to_numpy(),
        y=parts.index,
        orientation="h",
        marker_color=style.SERIES[2],
        text=[phrases.number(round(part, 9)) for part in parts],
        textposition="outside",
        cliponaxis=False,
        hoverinfo="skip",
    )
    figure.update_layout(yaxis_autorange="reversed", xaxis_exponentformat="none")
    room = parts.abs().max() / 4  # for the numbers at the ends of the bars
    figure.update_xaxes(range=[min(0, parts.min() - room), parts.max() + room])
    charts.show(figure, "The cost of keeping the old plan, by kind of weather")
    note = "The parts add up to the cost of keeping the old plan."
    st.caption(
        f"{note} A part below zero works against the others." if parts.min() < -1e-9 else note
    )


def show_tipping(result: Result, station: str) -> None:
    spec = result.spec
    response = session.remembered(warming_response, spec, station)
    latest = phrases.period(spec.after if result.is_observed else spec.before)
    figure = style.chart(
        f"Warming beyond {latest} (°C)", f"Cost ({chart_text(result.unit)})", height=220
    )
    figure.add_scatter(
        x=response.index,
        y=response["regret"].to_numpy(),
        line_color=style.AFTER,
        hovertemplate="+%{x} °C: %{y:,.3~g}<extra></extra>",
    )
    st.markdown("#### If it gets warmer still")
    flips = response[response["flipped"]]
    if flips.empty:
        known = response["regret"].last_valid_index() or WARMINGS[0]
        text = f"The best {spec.decision.choice} of {latest} holds for up to {known:g}\xa0°C more."
        if response["regret"].max() > 0:
            text += f" Smaller shifts than {FLIPPED_SHARE:.0%} do not count as a change here."
    elif grade_of(flags := flips["flags"].iloc[0]) in ("low", "none"):
        st.markdown(plain(f"What that would change is not known: {grades.reason(flags)}."))
        return
    else:
        warming, flip = flips.index[0], flips.iloc[0]
        figure.add_vline(warming, line_dash="dot", line_color=style.GREY)
        text = f"The best {spec.decision.choice} of {latest} changes at {warming:g}\xa0°C more. "
        text += " ".join(f"{part}." for part in flip[["advice", "caution"]] if part)
    st.markdown(plain(text))
    if response["regret"].max() > 0:
        charts.show(figure, "The cost of keeping the latest plan as it gets warmer")
        st.caption("A what-if: the cost of keeping that plan, with all other weather unchanged.")
