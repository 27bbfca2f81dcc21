"""What was left out of a dataset, assumed about it, or is doubtful in it."""

import pandas as pd
import streamlit as st
import xarray as xr

from dashboard import session
from dashboard.text.markup import plain
from dashboard.text.remedies import for_page
from dashboard.widgets.downloads import offer_csv
from data_pipelines.ingest.log import left_out
from data_pipelines.weather.dataset import advised_log
from data_pipelines.wording import counted, listed

_MOST_WARNINGS = 5


def show_warnings(dataset: xr.Dataset) -> None:
    """What the user must know before anything else."""
    log = advised_log(dataset)
    warnings = log[log["action"] == "warning"].sort_values("what", key=lambda what: what != "row")
    for _, what, reason, count, example, remedies in warnings.head(_MOST_WARNINGS).to_numpy():
        place = example if count == 1 else f"first: {example}"
        text = for_page(f"{counted(count, what)}: {reason} ({place}).", remedies)
        st.warning(plain(text), icon=":material/warning:")
    lost = log[log["action"] == "dropped"].groupby("what")["count"].sum()
    if things := [
        counted(lost[what], what) for what in ("file", "sheet", "station") if what in lost
    ]:
        st.warning(
            f"Left out: {listed(things)}. [See which, and why](#left-out).",
            icon=":material/warning:",
        )


def show_log(dataset: xr.Dataset) -> None:
    st.subheader("Left out or assumed", anchor="left-out")
    log = advised_log(dataset)
    if log.empty:
        st.markdown("Every value was read as it stood.")
        return
    table = pd.DataFrame(
        {
            "What happened": log["action"].str.capitalize(),
            "To": [counted(*pair) for pair in zip(log["count"], log["what"], strict=True)],
            "Why": list(map(for_page, log["reason"], log["remedies"])),
            "First case": log["example"],
        }
    )
    with st.container(key="log"):
        st.table(table.map(plain), hide_index=True, alt="What was left out or assumed, and why")
    cases = session.cached(
        lambda: left_out(dataset), "left out", session.data_key(), shared=session.is_shared()
    )
    if len(cases):
        st.markdown("**Everything that was left out**")
        st.dataframe(
            cases.head(10_000).rename(columns=str.capitalize),
            hide_index=True,
            alt="Each thing that was left out, and why",
        )
        if len(cases) > 10_000:
            st.caption(f"These are the first 10,000 of {len(cases):,}. The file has them all.")
        offer_csv("Download this list as CSV", cases, "left-out.csv")
