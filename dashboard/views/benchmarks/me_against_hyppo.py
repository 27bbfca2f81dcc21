"""ME against hyppo's ME, and whether it finds the column that differs."""

from itertools import groupby

import streamlit as st

from dashboard.figures.linear_tests import rate_chart
from dashboard.widgets import charts
from data_pipelines.testbench.benchmarks.results import bundled_experiment


def show() -> None:
    found = bundled_experiment("me-against-hyppo")
    st.subheader("Does learning where to look help?", anchor=False)
    st.markdown(
        "One column of many differs between two samples. The ME test learns where to look. "
        "The same test in the library hyppo looks at random places."
    )
    columns = st.grid(2, min_column_width=380, gap="large")
    for title, group in groupby(found["cases"], lambda case: case["title"]):
        cases = list(group)
        rates = [(name, case["n"], rate) for case in cases for name, rate in case["rates"].items()]
        last = cases[-1]
        with columns.cell():
            st.markdown(f"**{title}**")
            figure = rate_chart(rates, "Points in each sample")
            figure.update_traces(line_dash="dot", selector={"name": "hyppo"})
            charts.show(figure, f"ME and hyppo, {title}")
            st.markdown(
                f"With {last['n']:,} points, ME ranked the right one of {last['columns']} columns "
                f"first in {last['by_importance']} of {found['trials']} trials. Its best location "
                f"lay furthest out along that column in {last['by_location']}."
            )
    st.caption(
        f"Each test may raise {found['level']:.0%} false alarms. Bars are 95% ranges. hyppo's test "
        "has a fixed width, so “rescaled” gives it data shrunk to suit that width."
    )
