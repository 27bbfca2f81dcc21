"""A region's figures as sentences. Plain text, like ``words``."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from dashboard.text import words
from data_pipelines.places.weights import PROVINCE_WEIGHTINGS, WEIGHTINGS
from data_pipelines.results.result import Result

STATUS_LABELS = words.STATUS_LABELS | {"untested": "Needs the dataset", "no_data": "No data"}
LEVEL_LABELS = {
    "continent": "Continents",
    "country": "Countries",
    "province": "Provinces",
    "own": "Your regions",
}


def weighted(weighting: str) -> str:
    said = (PROVINCE_WEIGHTINGS | WEIGHTINGS)[weighting]
    return f"A region's figure is the mean of its tested stations, with {said}."


def likely_range(row: pd.Series | Mapping[str, Any], column: str) -> str:
    """Such as "0.2 to 1.4", or "" where there is none."""
    low, high = row.get(f"{column}_low", np.nan), row.get(f"{column}_high", np.nan)
    return "" if np.isnan(low) else f"{words.number(low)} to {words.number(high)}"


def finding(row: pd.Series, result: Result) -> str:
    """What one row of ``region_table`` says."""
    decision = result.spec.decision
    if row["status"] == "no_data":
        if not row["stations"]:
            return "It has no weather station in this dataset."
        return f"It has {words.counted(row['stations'], 'station')}, and none could be tested."
    if decision.has_action:
        price = words.cost(row["regret"], row["regret_share"], result)
        size = f"Keeping the old {decision.choice} {words.costs(result)} {price}."
        span = likely_range(row, "regret")
    else:
        size = f"The index of change in the weather is {words.number(row['h_divergence'])}."
        span = likely_range(row, "h_divergence")
    sentences = [size, f"{words.range_label(result)}: {span} {result.unit}." if span else ""]
    sentences.append(words.agreement(row, result))
    if row["status"] == "not_detected":
        sentences.append(
            "That is more than chance usually gives, but among so many places some will differ "
            "this much by chance."
            if row["p_value"] <= 0.05
            else "That is no more than chance could give."
        )
    elif row["status"] == "untested":
        sentences.append("A range and a test need yearly values, which a saved result lacks.")
    return " ".join(filter(None, sentences))


def evidence(row: pd.Series) -> str:
    """What a region's figure rests on."""
    tested = words.counted(row["tested"], "tested station")
    text = f"From {tested} of {row['stations']:,}"
    if row["tested"] > 1:
        text += f", with {(PROVINCE_WEIGHTINGS | WEIGHTINGS)[row['weighting']]}"
    text += "."
    if row["tested"] > 1:
        text += f" Taken one by one, a change shows at {row['changed'] or 'none'} of them."
    if row["status"] == "detected" and not row["changed"]:
        text += " Together, stations can show a change that is too weak to detect at any one."
    elif row["status"] == "not_detected" and row["changed"]:
        text += (
            " That does not settle it for the whole: other stations weigh in, and neighbours share"
            " slow swings of the weather that can look like a lasting change."
        )
    if not np.isnan(row["p_value"]):
        text += f" Shuffled years differ as much {words.percent(row['p_value'])} of the time."
    return text
