"""Which features of UCI Adult tell most about income, beside the paper's lists."""

import pandas as pd
import streamlit as st

from dashboard.figures.other_uses import feature_shares
from dashboard.text import words
from dashboard.widgets import charts
from data_pipelines.testbench.benchmarks.results import bundled_experiment

_TOP = 5


def show() -> None:
    found = bundled_experiment("feature-selection")
    ours, coded = pd.DataFrame(found["categories"]), pd.DataFrame(found["codes"])
    published = found["published"]
    st.subheader("Which facts about a person tell most about income?", anchor=False)
    st.markdown(
        f"Each of {len(ours)} facts about {found['people']:,} adults in the United States is "
        "scored by how much it changes the best prediction of whether they earn over \\$50,000. "
        f"To upweight a group is to count its mistakes {found['weight']} times."
    )
    charts.show(feature_shares(ours), "Each feature's share of the divergence, by weighting")
    lists = {
        "Ours": {name: _top(ours[name]) for name in published},
        "Ours, with categories as numbers": {name: _top(coded[name]) for name in published},
        "Published (Zhao et al. 2022, table 2)": published,
    }
    st.table(pd.DataFrame(lists).map(", ".join))
    shared = [
        words.listed([str(len(set(tops[name]) & set(published[name]))) for name in published])
        for tops in list(lists.values())[:2]
    ]
    firsts = words.listed(sorted(set(ours.idxmax())))
    race = ours.drop(index="education-num").rank(ascending=False).loc["race"].min()
    st.markdown(
        f"**Our lists differ from the published ones.** They share {shared[0]} of the five "
        f"features. Ours puts {firsts} first, and race, which the paper lists for high incomes, "
        f"comes no higher than place {race:.0f}. The paper gives neither its weights nor how it "
        "coded categories, so the cause is not certain. We give each category its own "
        "coefficient. Numbering them alphabetically hides much of what they tell, and the lists "
        f"then share {shared[1]}."
    )
    st.caption(
        "Data: UCI Adult (Becker and Kohavi 1996), from the 1994 census. In the lists, education "
        "and education-num, its number, count as one feature. The scores are associations, "
        "not causes. Command: `hdiv benchmark feature-selection`."
    )


def _top(divergences: pd.Series) -> list[str]:
    """The leading features, with the two codings of education counted once as in the paper."""
    merged = divergences.rename({"education-num": "education"}).groupby(level=0).max()
    return list(merged.nlargest(_TOP).index)
