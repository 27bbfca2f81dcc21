"""Which findings survive other periods and other assumptions."""

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from dashboard import session
from dashboard.figures import style
from dashboard.text import phrases, reruns, words
from dashboard.text.markup import chart_text, plain
from dashboard.widgets import charts
from dashboard.widgets.tables import show_dataframe
from data_pipelines.analysis.sensitivity import Sensitivity
from data_pipelines.results.result import Result


def run_reruns(result: Result) -> None:
    """Run the test, keep it with the result for every page, and draw the page again."""
    session.add_sensitivity(result.spec)
    st.rerun()


def show_sensitivity(found: Sensitivity, result: Result) -> None:
    with st.container(key="verdict"):
        verdict = reruns.robustness(found, words.place(result))
        st.subheader(plain(verdict or "No rerun was possible."), anchor=False)
    influence = found.influence()
    if len(influence) and influence.iloc[0] > 0:
        st.markdown("#### What matters most")
        st.markdown(plain(_most_influential(found, result)))
        charts.show(_tornado(found, result), "How far each setting moves the average cost")
        st.caption("Each dot is a rerun. The dotted line is the cost with your own settings.")
    st.markdown("#### Each rerun")
    _show_trials(found.trials, result)
    if len(found.stations):
        st.markdown(f"#### Each {words.place(result)} with a change")
        _show_stations(found.stations, result)


def _most_influential(found: Sensitivity, result: Result) -> str:
    setting = found.influence().index[0]
    trials = found.trials[found.trials["setting"] == setting]
    usual = result.tested["regret"].mean()
    costs = usual + trials["cost"] - trials["original_cost"]
    low, high = max(0, min(costs.min(), usual)), max(costs.max(), usual)
    name = reruns.setting_name(setting)
    return (
        f"{name} matters most. As a plain average of the {words.place(result)}s, keeping the "
        f"old plan costs {phrases.number(usual)} {result.unit}; this setting moves that between "
        f"{phrases.number(low)} and {phrases.number(high)} {result.unit}."
    )


def _tornado(found: Sensitivity, result: Result) -> go.Figure:
    order = found.influence().index
    usual = result.tested["regret"].mean()
    trials = found.trials.dropna(subset="cost")
    costs = (usual + trials["cost"] - trials["original_cost"]).clip(lower=0)
    title = f"Average cost of keeping the old plan ({chart_text(result.unit)})"
    figure = style.chart(title, height=90 + 34 * len(order))
    for setting in order:
        own = trials["setting"] == setting
        figure.add_scatter(
            x=[usual, *costs[own]],
            y=[chart_text(setting)] * (1 + own.sum()),
            mode="lines+markers",
            line={"color": style.BEFORE, "width": 5},
            marker={"size": [0] + [12] * own.sum(), "opacity": 1},
            text=["As set", *map(chart_text, trials["value"][own])],
            hovertemplate="%{text}: %{x:,.3~g}<extra></extra>",
            showlegend=False,
        )
    figure.add_vline(usual, line_dash="dot", line_color=style.GREY)
    return figure.update_layout(yaxis_autorange="reversed", xaxis_exponentformat="none")


def _show_trials(trials: pd.DataFrame, result: Result) -> None:
    table = {
        "Setting": trials["setting"],
        "Changed to": reruns.values_tried(trials),
        f"{words.place(result).capitalize()}s with a result": trials["tested"],
        "With a change": trials["changed"],
        f"Still found, of your {len(result.changed):,}": trials["kept"],
        f"Average cost ({result.unit})": words.rounded(trials["cost"]),
    }
    if trials["problem"].any():
        table["Why it could not run"] = trials["problem"]
    show_dataframe(pd.DataFrame(table), "Each rerun", height="content")


def _show_stations(stations: pd.DataFrame, result: Result) -> None:
    rows = result.table.loc[stations.index]
    table = pd.DataFrame(
        {
            words.place(result).capitalize(): rows["name"],
            "Holds in": 100 * stations["holds"] / stations["reruns"],
            f"Cost ({result.unit})": words.rounded(rows["regret"]),
            "What to change": words.advice(rows),
            f"Lowest ({result.unit})": words.rounded(stations["lowest"]),
            f"Highest ({result.unit})": words.rounded(stations["highest"]),
        }
    )
    share = st.column_config.ProgressColumn(
        help="The share of the reruns with a result here in which there is still a change.",
        format="%.0f%%",
        max_value=100,
    )
    table = table.sort_values(list(table.columns[1:3]), ascending=False)
    show_dataframe(table, "How firmly each change holds", {"Holds in": share})
