"""What the benchmarks mean for the maps, with the one chart that the Overview shows too."""

from dataclasses import replace

import pandas as pd
import streamlit as st

from dashboard.figures.power import power_chart
from dashboard.widgets.charts import show
from data_pipelines.testbench.benchmarks.published import PUBLISHED
from data_pipelines.testbench.benchmarks.results import bundled_cells

_SIZE = 10
_POINTS_PER_MODE = 9


def _cell(problem: str, method: str, value: float) -> pd.Series:
    return bundled_cells(problem).set_index(["method", "value"]).loc[(method, value)]


def show_chart() -> None:
    cells, best = bundled_cells("blob"), PUBLISHED["blob"][0]
    others = cells[(cells["value"] == _SIZE) & ~cells["method"].str.startswith("hdiv")]
    rival = others.loc[others["power"].idxmax()]
    names = {
        "hdiv": "hdiv, as it comes",
        "hdiv-gmm": "hdiv, told the kind of data",
        "mmd": "The usual test (MMD)",
        rival["method"]: f"The best other test ({rival['method'].upper()})",
    }
    drawn = cells[cells["method"].isin(names)]
    drawn = drawn.assign(label=drawn["method"].map(names), value=_POINTS_PER_MODE * drawn["value"])
    best = replace(best, power={_POINTS_PER_MODE * n: power for n, power in best.power.items()})
    figure = power_chart(drawn, "Points in each sample", [best], height=340)
    figure.update_traces(name="The best published test", selector={"line_dash": "dash"})
    show(figure, "How often each test finds a hidden difference, by the size of the samples")
    ours = _cell("blob", "hdiv", _SIZE)
    helped = ", given twice the data" if rival["trials_per_training"] else ""
    st.markdown(
        f"On a standard puzzle, with {_POINTS_PER_MODE * _SIZE} made-up points in each of two "
        f"samples, hdiv finds a hidden difference {ours['power']:.0%} of the time. The best other "
        f"test that we ran finds it {rival['power']:.0%} of the time{helped}. When there is no "
        f"difference, hdiv raises a false alarm {ours['type_1']:.1%} of the time. It promises 5%."
    )
    st.caption(
        f"Bars are 95% ranges. The dashed line is published by {best.source}; we did not measure "
        "it. These benchmarks test the method, not the test behind the maps, which uses a "
        "decision's costs on about 20 years a side."
    )


def show_meaning() -> None:
    null = _cell("blob", "hdiv", _SIZE)
    told, untold = (_cell("higgs", method, 1000)["power"] for method in ("hdiv-angular", "hdiv"))
    few, many = (_cell("blob", "hdiv", size)["power"] for size in (5, 20))
    st.markdown(
        "The maps and these tests work alike. They measure what it costs to treat two samples as "
        "one, then shuffle the samples to see how large that cost gets by chance.\n\n"
        f"- **Shuffling keeps false alarms rare.** With no difference, hdiv reported one in "
        f"{null['type_1_count']:.0f} of {null['null_trials']:,} trials, where it promises about "
        f"{null['null_trials'] / 20:.0f}.\n"
        "- **Asking the right question finds more.** On particle collisions, a cost suited to the "
        f"data found the difference {told:.0%} of the time, and a general one {untold:.0%}. That "
        "is why the maps test the cost of your decision, and not just any change in weather.\n"
        "- **Small samples miss real differences.** The same difference was found "
        f"{many:.1%} of the time with {20 * _POINTS_PER_MODE} points a side, and {few:.1%} with "
        f"{5 * _POINTS_PER_MODE}. A station has about 20 years a side, so “not detected” never "
        "means “no change”.\n"
        "- **What this page does not show.** Points here are independent, and years of weather are "
        "not; the maps allow for that approximately. Nor can any test tell whether a decision's "
        "costs are modelled well. For crops, see the Models page."
    )
