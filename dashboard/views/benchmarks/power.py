"""One problem's measured power, false alarms and time."""

import pandas as pd
import streamlit as st

from dashboard.figures import power as figures
from dashboard.text.markup import plain
from dashboard.widgets.charts import show
from data_pipelines.testbench.benchmarks.cells import Problem
from data_pipelines.testbench.benchmarks.paper_table import like_for_like
from data_pipelines.testbench.benchmarks.plan import PROBLEMS
from data_pipelines.testbench.benchmarks.published import NOTES, PUBLISHED
from data_pipelines.testbench.benchmarks.rates import LEVELS, false_alarms
from data_pipelines.testbench.benchmarks.results import bundled_cells
from data_pipelines.testbench.questions import Question, methods


def choose(question: Question) -> tuple[Problem, float]:
    problems = {p.title: p for p in PROBLEMS.values() if p.question == question}
    with st.container(horizontal=True):
        title = st.selectbox("Problem", problems, width=320)
        level = st.radio(
            "False alarms allowed",
            LEVELS,
            format_func="{:.0%}".format,
            horizontal=True,
            help="The level of the test. A stricter one raises fewer false alarms and finds less.",
        )
    return problems[title], level


def show_problem(problem: Problem, level: float) -> None:
    cells = bundled_cells(problem.name, level)
    st.markdown(plain(problem.description))
    if not problem.null_only:
        _show_power(problem, cells, level)
    if problem.name == "higgs" and level == 0.05:
        _show_like_for_like()
    columns = st.grid(2, min_column_width=440, gap="large")
    with columns.cell():
        _show_false_alarms(problem, cells, level)
    with columns.cell():
        _show_time(problem, cells)
    with st.expander("What each method is"):
        known = methods(problem.question)
        st.markdown("\n".join(f"- **{m}**: {known[m].summary}." for m in cells["method"].unique()))
    with st.expander("Every figure, with its number of trials"):
        st.dataframe(_table(problem, cells), hide_index=True, placeholder="")
    made = cells.iloc[0]
    st.caption(f"Measured with `{made['command']}` on {plain(made['hardware'])}.")


def _show_power(problem: Problem, cells: pd.DataFrame, level: float) -> None:
    st.subheader("How often each test finds the difference", anchor=False)
    published = PUBLISHED.get(problem.name, []) if level == 0.05 else []
    show(figures.power_chart(cells, problem.axis, published), f"Power on {problem.title}")
    notes = [
        "Statisticians call this power. Higher is better. Bars are 95% ranges. Click a name to "
        "hide or show it."
    ]
    if helped := sorted(set(cells.loc[cells["trials_per_training"] > 0, "method"])):
        notes.append(
            f"As in the papers, {', '.join(helped)} first learned from a second sample of the same "
            "size. The other tests had no such help."
        )
    if level == 0.05 and problem.name in NOTES:
        notes.append(NOTES[problem.name])
    st.caption(plain(" ".join(notes)))


def _show_like_for_like() -> None:
    st.subheader("The paper's table, on equal data", anchor=False)
    st.table(like_for_like())
    st.caption(
        "The share of differences found, with its 95% range. The paper counts only the N points "
        "that are tested, and its procedure first learns from N more. The default test needs no "
        "learning, so it can test all 2N. The program released with the paper fixes its settings "
        "for this problem instead of learning them, so the last row is shown too."
    )


def _show_false_alarms(problem: Problem, cells: pd.DataFrame, level: float) -> None:
    st.subheader("How often it raises a false alarm", anchor=False)
    source = problem
    if not cells["null_trials"].all() and not problem.null_only:
        source = next(
            p for p in PROBLEMS.values() if p.null_only and p.question == problem.question
        )
    alarms = false_alarms(bundled_cells(source.name, level))
    elsewhere = "" if source is problem else f" These are from the problem “{source.title}”."
    show(figures.false_alarm_chart(alarms, level), f"False alarms on {problem.title}")
    above = alarms.loc[alarms["type_1_low"] > level, "label"].tolist()
    verdict = (
        f"The range of {', '.join(above)} is wholly above it. By chance alone, that happens to "
        "one sound test in 40."
        if above
        else "No test is clearly above it."
    )
    st.caption(
        plain(
            f"Statisticians call this the type-I error. The dashed line is the {level:.0%} that "
            f"each test promises. {verdict} Wide ranges come from few trials.{elsewhere}"
        )
    )


def _show_time(problem: Problem, cells: pd.DataFrame) -> None:
    st.subheader("How long it takes", anchor=False)
    tried = cells.groupby("value").size()
    if problem.null_only:
        show(figures.time_chart(cells, problem.axis), f"Time on {problem.title}")
    else:
        views = {f"Against power, at {value:,g}": value for value in tried.index}
        view = st.selectbox(
            problem.axis, [*views, "Time at each"], int(tried.argmax()), key=f"time-{problem.name}"
        )
        show(
            figures.power_against_time(cells[cells["value"] == views[view]])
            if view in views
            else figures.time_chart(cells, problem.axis),
            f"Time on {problem.title}",
        )
    st.caption("Time on one processor core. Each step along the scale is ten times as long.")


def _table(problem: Problem, cells: pd.DataFrame) -> pd.DataFrame:
    def share(column: str) -> list[str | None]:
        parts = cells[[column, f"{column}_low", f"{column}_high"]].to_numpy()
        return [None if pd.isna(p[0]) else "{:.1%} ({:.0%} to {:.0%})".format(*p) for p in parts]

    return pd.DataFrame(
        {
            "Method": cells["label"],
            problem.axis: cells["value"],
            figures.POWER: share("power"),
            "Trials": cells["trials"],
            "False alarms": share("type_1"),
            "Trials without a difference": cells["null_trials"],
            "Shuffles": cells["n_resamples"],
            "Seconds for one test": cells["seconds"],
        }
    )
