"""A crop model's checks as sentences. Plain text, like ``words``."""

import pandas as pd

from dashboard.text import words
from data_pipelines.wording import counted
from hdiv_core.periods.comparison import FALSE_DISCOVERY_RATE


def check_findings(checks: pd.DataFrame) -> list[tuple[str, str]]:
    """A claim and its meaning for the yields, then for the model's errors."""
    detected = (checks <= FALSE_DISCOVERY_RATE).rename(index=str.lower)
    depends, missed = detected["p_yield"], detected["p_residual"]
    unproven = (
        "That is not proof that weather does not matter. The test is cautious, and often misses "
        "links as weak as those in the chart above."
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
