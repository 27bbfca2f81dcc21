"""A region's figures as sentences. Plain text, like ``words``."""

import numpy as np
import pandas as pd

from dashboard.text import costs, phrases, words
from dashboard.text.measures import measures_of
from data_pipelines.places.weights import PROVINCE_WEIGHTINGS, WEIGHTINGS
from data_pipelines.results.result import Result

LEVEL_LABELS = {
    "continent": "Continents",
    "country": "Countries",
    "province": "Provinces",
    "own": "Your regions",
}


def _weighting(name: str, of_provinces: bool) -> str:
    return (PROVINCE_WEIGHTINGS if of_provinces else PROVINCE_WEIGHTINGS | WEIGHTINGS)[name]


def weighted(weighting: str, result: Result) -> str:
    of_provinces = result.is_simulated
    parts = "provinces" if of_provinces else "tested stations"
    said = _weighting(weighting, of_provinces)
    return f"A region's figure is the mean of its {parts}, with {said}."


def finding(row: pd.Series, result: Result) -> str:
    """What one row of ``region_table`` says."""
    decision, main = result.spec.decision, measures_of(result)[0]
    if row["status"] == "no_data":
        if not row["stations"]:
            return f"It has no {words.place(result)} in this dataset."
        count = words.counted(row["stations"], words.place(result))
        done = "could be tested" if result.is_observed else "has a result"
        return f"It has {count}, and none {done}."
    kind = costs.verdict(row, result, main)
    if kind in ("doubtful", "unsure", "undetectable"):
        return f"It is not known whether {words.thing(result)} really changes."
    if not costs.is_stated(row, main):
        return "Any cost of keeping the old plan is too uncertain to state."
    if decision.has_action:
        price = words.cost(row["regret"], row["regret_share"], result)
        sentences = [f"Keeping the old {decision.choice} {words.costs(result)} {price}."]
    else:
        sentences = [
            f"The index of change in the weather is {phrases.number(row['h_divergence'])}."
        ]
    if kind == "not_detected":
        sentences.append(
            "That is more than chance usually gives, but among so many places some will differ "
            "this much by chance."
            if row["p_value"] <= 0.05
            else "That is no more than chance could give."
        )
    elif row["status"] == "untested":
        sentences.append("A range and a test need yearly values, which a saved result lacks.")
    return " ".join(sentences)


def evidence(row: pd.Series, result: Result) -> str:
    """What a region's figure rests on."""
    of_provinces = result.is_simulated
    noun, at = words.place(result), words.at(result)
    tested = "tested " * (row["status"] != "scenario")
    text = f"From {words.counted(row['tested'], tested + noun)} of {row['stations']:,}"
    if row["tested"] > 1:
        text += f", with {_weighting(row['weighting'], of_provinces)}"
    text += "."
    if row["grade"] in ("low", "none"):
        return text
    if row["tested"] > 1:
        text += f" Taken one by one, a change shows {at} {row['changed'] or 'none'} of them."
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
