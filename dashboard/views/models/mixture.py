"""Where a mixture of bell curves fails to describe the weather of the dataset in use."""

import streamlit as st
import xarray as xr

from dashboard import session
from dashboard.figures.mixture import mixture_chart
from dashboard.text import phrases, weather_kinds, words
from dashboard.text.markup import plain
from dashboard.widgets.charts import show
from data_pipelines.analysis.mixture_fit import HELD, MixtureFit, check_mixture
from data_pipelines.errors import UserError
from data_pipelines.weather.dataset import variables_of
from data_pipelines.weather.variables import described
from data_pipelines.wording import counted


def _checked(dataset: xr.Dataset, names: list[str], components: int) -> MixtureFit:
    inputs = "mixture", session.data_key(), names, components
    with st.spinner("Fitting and testing the mixture"):
        return session.cached(
            lambda: check_mixture(dataset, names, components), *inputs, shared=session.is_shared()
        )


def show_mixture(dataset: xr.Dataset) -> None:
    st.subheader("Can a few bell curves describe the weather?", anchor=False)
    st.markdown(
        "A simple model of the weather is a blend of bell curves, called a Gaussian mixture. "
        f"Here one is fitted to all stations of '{plain(dataset.attrs['title'])}' and tested on "
        "weather that it has not seen. **The maps and costs in this tool assume no mixture.** They "
        "use the real years, so a misfit here does not weaken them."
    )
    offered = variables_of(dataset)
    if len(offered) < 2:
        st.info("This needs two weather variables, and the dataset has one.")
        return
    label = {name: about.label for name, about in described(dataset.attrs).items()}.__getitem__
    left, middle, right = st.columns(3)
    across = left.selectbox("Across", offered, format_func=label)
    others = [name for name in offered if name != across]
    usual = others.index("precipitation") if "precipitation" in others else 0
    up = middle.selectbox("Up", others, usual, label)
    components = right.slider("Bell curves", 1, 10, 2)
    try:
        fit = _checked(dataset, [across, up], components)
    except UserError as error:
        st.info(plain(error))
        return
    claim, meaning = _finding(fit)
    st.markdown(f"**{plain(claim)}** {plain(meaning)}")
    show(mixture_chart(fit), "The weather, the mixture and where it fits badly")
    st.caption(
        f"The lines hold about {words.listed([f'{share:.0%}' for share in HELD])} of the mixture's "
        f"{fit.step}s. The test (FSSD, p = {phrases.number(fit.pvalue)}) uses only the "
        f"{len(fit.tested):,} {fit.step}s shown, thinned out so that they are nearly independent. "
        "It compares slopes, so misfit shows beside a cluster or an edge more than on it."
    )


def _finding(fit: MixtureFit) -> tuple[str, str]:
    """The finding, and what it means for the user."""
    curves = counted(fit.components, "bell curve")
    if fit.fails:
        place = [
            f"{phrases.number(round(value, 1))}\xa0{about.unit} ({weather_kinds.label(about)})"
            for about, value in zip(fit.variables.values(), fit.worst, strict=True)
        ]
        claim = f"This weather does not follow {curves}."
        meaning = (
            f"The misfit is clearest around {words.listed(place)}. A study that assumed this "
            f"mixture would misjudge how often such {fit.step}s come."
        )
    else:
        claim = f"No misfit was detected with {curves}."
        meaning = f"That does not prove a fit: a small flaw can hide in so few {fit.step}s."
    for name, share in fit.below_zero.items():
        if share >= 0.01:
            meaning += (
                f" The mixture gives {share:.0%} of {fit.step}s negative "
                f"{weather_kinds.label(fit.variables[name])}, which is impossible."
            )
    return claim, meaning
