"""The fast tests against the plain way to run them."""

import pandas as pd
import streamlit as st

from data_pipelines.testbench.benchmarks.results import bundled_experiment


def show() -> None:
    found = bundled_experiment("speed")
    st.subheader("All shuffles at once", anchor=False)
    st.markdown(
        "The paper fits its models afresh for every shuffle. hdiv fits once and updates all "
        f"shuffles together. Each pair below ran on the same samples, with {found['n_resamples']} "
        "shuffles, on one processor core."
    )
    names = {
        "method": "Method",
        "against": "Compared with",
        "points": "Points a side",
        "seconds": "Our seconds",
        "their_seconds": "Their seconds",
        "ratio": "Times faster",
    }
    st.dataframe(
        pd.DataFrame(found["ratios"]).rename(columns=names),
        hide_index=True,
        column_config={"Times faster": st.column_config.NumberColumn(format="%.0f")},
    )
    large = " and ".join(
        f"{one['method']} takes {one['seconds']:.0f} seconds and {one['megabytes']} MB of memory"
        for one in found["large"]
    )
    st.markdown(f"With {found['large_points']:,} points a side and 999 shuffles, {large}.")
