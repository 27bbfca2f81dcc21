"""Rerunning a small cell while the visitor watches."""

import secrets
from dataclasses import replace

import streamlit as st

from dashboard import session
from dashboard.text.markup import plain
from dashboard.widgets.progress import progress_bar
from data_pipelines.testbench.benchmarks.cells import Problem
from data_pipelines.testbench.benchmarks.plan import CELLS
from data_pipelines.testbench.benchmarks.results import as_table, bundled_cells
from data_pipelines.testbench.benchmarks.running import run_cells
from data_pipelines.testbench.questions import methods

TRIALS = 50
#: Only cells whose test took less than this in the saved run are offered.
_MOST_SECONDS = 0.15


def show_rerun(problem: Problem, level: float) -> None:
    st.subheader("Check it yourself", anchor=False)
    saved = bundled_cells(problem.name, level).set_index(["label", "value"])
    quick = {
        f"{cell.label} at {cell.value:,g}": cell
        for cell in CELLS
        if cell.problem is problem
        and problem.simulated
        and not methods(problem.question)[cell.method].needs_torch
        and saved["seconds"].get((cell.label, cell.value), _MOST_SECONDS) < _MOST_SECONDS
    }
    if not quick:
        st.markdown(
            "This problem is too slow to rerun here, or needs data that does not come with hdiv. "
            f"The command `hdiv benchmark {problem.name}` reruns it."
        )
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        cell = quick[st.selectbox("Method and size", quick, width=380, help=problem.axis)]
        if not st.button(f"Run {TRIALS} new trials", icon=":material/play_arrow:"):
            return
    small = replace(cell, trials=0 if problem.null_only else TRIALS, null_trials=TRIALS)
    seed = secrets.randbelow(10**6) + 1
    with session.heavy_work(), progress_bar("Drawing new samples") as progress:
        ((_, record),) = run_cells([small], seed, progress)
    now, before = as_table([record], level).iloc[0], saved.loc[(cell.label, cell.value)]
    found = (
        f"Just now it found the difference in {now['power_count']} of {TRIALS} trials "
        f"({now['power']:.0%}, with a 95% range of {now['power_low']:.0%} to "
        f"{now['power_high']:.0%}). The saved figure is {before['power']:.0%}. "
    )
    alarms = f"With no difference, it raised a false alarm in {now['type_1_count']} of {TRIALS}."
    st.info(plain(("" if problem.null_only else found) + alarms), icon=":material/casino:")
    st.caption(f"These were new random samples (seed {seed}), so each run differs a little.")
