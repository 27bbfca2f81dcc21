"""The fast tests against the plain way to run them."""

import pandas as pd
import streamlit as st

from data_pipelines.testbench.benchmarks.plan import PROBLEMS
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
    _show_shortcut()


def _show_shortcut() -> None:
    def share(rate: dict[str, float] | None) -> str:
        return "{rate:.0%} ({low:.0%} to {high:.0%})".format(**rate) if rate else ""

    st.markdown(
        "Large samples take a shortcut. To see what it costs, both ways ran on the same samples, "
        "of which only a part differs. They found the difference this often, with 95% ranges:"
    )
    rows = [
        {
            "Problem": PROBLEMS[one["problem"]].title.removesuffix(" by size"),
            "Points a side": f"{one['points']:,}",
            "Part that differs": f"{one['share']:.1%}" if one["share"] else "None (false alarms)",
            "Trials": one["trials"],
            "With the shortcut": share(one["shortcut"]),
            "Without": share(one.get("full")),
        }
        for one in bundled_experiment("large-samples")["rows"]
    ]
    st.dataframe(pd.DataFrame(rows), hide_index=True)
