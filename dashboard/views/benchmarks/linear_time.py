"""How the time of the linear-time tests grows with the sample."""

import pandas as pd
import streamlit as st

from dashboard.figures.power import time_chart
from dashboard.widgets import charts
from data_pipelines.testbench.benchmarks.results import bundled_experiment


def show() -> None:
    found = bundled_experiment("linear-time")
    methods, sizes = found["methods"], found["sizes"]
    st.subheader(f"Up to {sizes[-1]:,} points", anchor=False)
    st.markdown(
        "A test that compares every point with every other takes 100 times as long for ten times "
        f"the points. These took at most {max(max(one['ratios']) for one in methods):g} times as "
        f"long. On {sizes[-1]:,} points with {found['columns']} columns, the slowest took "
        f"{max(one['seconds'][-1] for one in methods):.0f} seconds, and none needed more than "
        f"{max(one['peak_megabytes'] for one in methods):,} MB of memory."
    )
    cells = pd.DataFrame(
        {"method": one["method"], "label": one["method"], "value": n, "seconds": seconds}
        for one in methods
        for n, seconds in zip(sizes, one["seconds"], strict=True)
    )
    figure = time_chart(cells, "Points in each sample").update_xaxes(tickformat=",d")
    charts.show(figure, "Time of the linear-time tests against the number of points")
    st.caption(
        "Time on one processor core, with any learning. Memory counts the samples and all working "
        "arrays, but not Python itself. A line falls where the sample becomes large enough for a "
        "formula to replace the shuffling."
    )
