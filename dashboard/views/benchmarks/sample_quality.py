"""H-divergence and FID between clean images and ever more damaged ones."""

from typing import Any

import numpy as np
import streamlit as st

from dashboard.figures.other_uses import SCORES, corruption_curves
from dashboard.widgets import charts
from data_pipelines.testbench.benchmarks.results import bundled_experiment


def show() -> None:
    found = bundled_experiment("sample-quality")
    curves = found["curves"]
    st.subheader("Does the score rise as images get worse?", anchor=False)
    st.markdown(
        f"{found['images']:,} clean photographs are compared with {found['images']:,} others that "
        "are damaged more and more. A good score of quality rises at every step. FID is the usual "
        "score for generated images."
    )
    for place, (name, scores) in zip(st.columns(len(curves)), curves.items(), strict=True):
        with place:
            st.markdown(f"**{name.capitalize()}**")
            charts.show(corruption_curves(scores), f"Both scores under rising {name}")
    st.markdown(" ".join(_steadiness(curves, score) for score in SCORES))
    st.markdown(
        "Published (Zhao et al. 2022, figure 5): both rise with speckle and impulse noise, and "
        "only the H-divergence with snow. Our network, images and damage are not the paper's."
    )
    st.caption(
        f"Images: CIFAR-10 (Krizhevsky 2009), enlarged to {found['side']} × {found['side']} "
        f"pixels. Both scores use the {found['features']} features of `{found['network']}`, a "
        "ResNet-18 and not Inception, so these FIDs cannot be compared with published ones. "
        f"Mixtures have {found['components']} Gaussians. Each repeat takes "
        f"{found['repeat_images']:,} of the same images a side. "
        "Command: `hdiv benchmark sample-quality`."
    )


def _steadiness(curves: dict[str, Any], score: str) -> str:
    """A sentence on where a score failed to rise, on all images and in the repeats."""
    rises = np.array([np.diff(scores[score]) > 0 for scores in curves.values()])
    whole, repeats = rises[:, 0], rises[:, 1:].all(axis=-1)
    text = f"**{SCORES[score][0]} rose at {whole.sum()} of {whole.size} steps**"
    for kind, level in np.argwhere(~whole):
        name = list(curves)[kind]
        before, after = curves[name][score][0][level : level + 2]
        text += f" (with {name} it went from {before:.1f} to {after:.1f} at level {level + 1})"
    return f"{text}, and at every step in {repeats.sum()} of {repeats.size} repeats of a curve."
