"""A finding's grade and its main reason. Plain text, like ``words``."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from data_pipelines.results.grades import FLAGS, grade_of

GRADE_LABELS = {
    "high": "High confidence",
    "medium": "Medium confidence",
    "low": "Low confidence",
    "none": "No finding",
}
#: What each flag means, to follow a colon.
REASONS = {
    "undetectable": "with so few years or shuffles, no change could have been detected",
    "break": "the record has a suspected change of instrument or reporting",
    "unshared": "neighbouring stations do not share the change, so it is probably not climate",
    "small_step": "much of the change is one step that neighbouring stations do not share",
    "station_wind": "it rests on station wind, which new buildings and instruments change too",
    "projected_wind": "climate models do not agree whether wind will rise or fall",
    "past_rain": "records disagree on how rain has changed in the past",
    "less_for_more_rain": "it rests on more rain on average, and droughts may still worsen",
    "no_skill": "it rests on a crop whose harvests the model cannot predict",
    "outside_model": "the weather is beyond what the model was fitted on",
    "members_disagree": "too many of the possible climates point the other way",
    "doubtful_year": "it rests on one very dry year, which may be a gap in the record",
    "beyond_table": "the weather is often beyond the ends of the table",
    "mild": "summers are so mild that open windows would do",
    "thin_coverage": "the data covers under half of the region",
    "one_station": "it rests on one station",
    "dominant_station": "it rests mostly on one station",
    "no_neighbours": "no neighbouring stations can confirm the change",
    "members_split": "some of the possible climates point the other way",
    "held": "part of the weather that it reads is held as it was",
    "edge_of_choices": "the best choice is at the end of those on offer",
    "crops_left_out": "some crops are left out",
    "unmapped": "no map shows whether the province grows the crops concerned",
    "little_skill": "the crop model has little skill for most of the harvest",
    "no_direction": "the crop model cannot tell which crops should gain land",
    "extrapolated": "a season is hotter than any that the crop model was fitted on",
    "rain_alone": "the data has no temperature, so evaporation is left out",
    "snow": "snow and winter cloud are not allowed for",
}
_PASSED = "it passed every check"


def reason(flags: str) -> str:
    """Why a finding with these flags has its grade: the gravest of them."""
    lowering = [code for code in flags.split() if FLAGS.get(code) != "high"]
    return REASONS.get(lowering[0], f"it failed the check '{lowering[0]}'") if lowering else _PASSED


def confidence(row: pd.Series | Mapping[str, Any]) -> str:
    """Such as "Low confidence: it rests on one station." It is "" for a row without numbers."""
    if pd.isna(row["regret"]):
        return ""
    return f"{GRADE_LABELS[row['grade']]}: {reason(row['flags'])}."


def confidences(rows: pd.DataFrame) -> pd.Series:
    """``confidence`` for each row."""
    said = {
        flags: confidence({"regret": 0, "grade": grade_of(flags), "flags": flags})
        for flags in rows["flags"].unique()
    }
    return rows["flags"].map(said).where(rows["regret"].notna(), "").astype(str)


def main_reason(rows: pd.DataFrame) -> str:
    """The commonest main reason among some findings."""
    return str(rows["flags"].map(reason).mode()[0])
