"""The sensitivity test in sentences. Plain text, like ``words``."""

import pandas as pd

from dashboard.text import words
from data_pipelines.analysis.sensitivity import PERIODS, Sensitivity


def robustness(found: Sensitivity | None, place: str = "station") -> str:
    """How the stations' verdicts fared in the reruns, or "" if there were none."""
    if found is None or not (ran := found.trials["tested"] > 0).any():
        return ""
    at = "at" if place == "station" else "in"
    start = f"In {words.counted(int(ran.sum()), 'rerun')} with other periods and assumptions"
    stations = found.stations[found.stations["reruns"] > 0]
    if stations.empty:
        if others := int((found.trials["changed"] > 0).sum()):
            return f"{start}, {others} found a change {at} one {place} or more."
        return f"{start}, no {place} had a change."
    if (stations["holds"] == stations["reruns"]).all():
        return f"{start}, every change held every time."
    if len(stations) == 1:
        times = words.counted(int(stations["holds"].iloc[0]), "time")
        return f"{start}, the change {at} the one {place} held {times}."
    always = int((stations["holds"] == stations["reruns"]).sum())
    mostly = int((stations["holds"] > stations["reruns"] / 2).sum())
    most = f"{mostly:,}" if mostly else "none"
    if mostly == len(stations):
        most = "both" if mostly == 2 else f"all {most}"
    return (
        f"{start}, the change held every time {at} {always or 'none'} of the {len(stations):,} "
        f"{place}s, and most of the time {at} {most}."
    )


def setting_name(setting: str) -> str:
    """A varied setting's name, as the subject of a sentence."""
    return "The choice of periods" if setting == PERIODS else f"“{setting}”"


def values_tried(trials: pd.DataFrame) -> pd.Series:
    return trials["value"].str.replace(r"\b-\b", "–", regex=True).str.replace(" %", "%")
