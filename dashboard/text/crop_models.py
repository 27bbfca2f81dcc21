"""A crop model's skill, checks and response as sentences. Plain text, like ``words``."""

import pandas as pd

from dashboard.text import words
from data_pipelines.crops.base import MIN_SKILL, CropModel
from data_pipelines.crops.stress.model import StressModel
from data_pipelines.wording import counted
from hdiv_core.periods.comparison import FALSE_DISCOVERY_RATE

VERDICTS = {True: "Some skill", False: "Little skill"}


def verdict_rule(model: CropModel) -> str:
    """How a reader can work out each verdict from the table of skill."""
    world = (
        f"its world score is over {MIN_SKILL:.0%}"
        if isinstance(model, StressModel)
        else "its world score, in countries left out, is over what chance can reach"
    )
    return (
        f"A crop has some skill in a country when its score there is over the one needed: 0% if "
        f"{world}, and otherwise {MIN_SKILL:.0%}. Without a score there, the world's decides. One "
        "country's score rests on 40 harvests at most, so it is rough."
    )


def against_published(table: pd.DataFrame) -> str:
    """Our change per degree beside the published one, naming the crops for which ours is off."""
    both = table.dropna().rename(index=str.lower)
    ratio = both["This model"] / both["Published"]
    pairs = [
        f"{crop} {ours:+.1f}% against {theirs:+.1f}%" for crop, ours, theirs in both.itertuples()
    ]
    sentences = [f"Ours beside the published figure: {'; '.join(pairs)}."] if pairs else []
    for off, way in [(ratio < 2 / 3, "understates"), (ratio > 1.5, "overstates")]:
        if off.any():
            sentences.append(f"This model probably {way} the loss of {_named(off)}.")
    return " ".join(sentences).replace("-", "−")


def check_findings(checks: pd.DataFrame) -> list[tuple[str, str]]:
    """A claim and its meaning for the yields, then for the model's errors."""
    detected = (checks <= FALSE_DISCOVERY_RATE).rename(index=str.lower)
    depends, missed = detected["p_yield"], detected["p_residual"]
    unproven = (
        "That is not proof that weather does not matter. The test is cautious, and often misses "
        "links as weak as those in the first chart."
    )
    if depends.all():
        yields = "Harvests depend on the weather for every crop.", ""
    elif depends.any():
        yields = (
            f"Harvests depend on the weather for {depends.sum()} of "
            f"{counted(len(depends), 'crop')}.",
            f"No link was detected for {_named(~depends)}. {unproven}",
        )
    else:
        yields = "No link between harvests and the weather was detected for any crop.", unproven
    if missed.any():
        errors = (
            f"For {_named(missed)}, the model's errors depend on the weather.",
            "It misses or misjudges part of the weather's effect there, so take extra care with a "
            "result that rests on such a crop.",
        )
    else:
        errors = (
            "No link to the weather was detected in the model's errors.",
            "It may still miss weather that these averages do not show.",
        )
    return [yields, errors]


def _named(crops: pd.Series) -> str:
    return words.listed(sorted(crops.index[crops]))
