"""Kinds of weather as sentences. Plain text, like ``words``."""

import numpy as np

from dashboard import words
from data_pipelines.kinds import Kinds
from data_pipelines.spec import Spec
from data_pipelines.variables import VARIABLES
from data_pipelines.wording import counted
from hdiv_core.kinds import Kind

#: Words for little and for much. The other variables are "few" or "many" of their label.
_ADJECTIVES = {
    "temperature": ("cool", "warm"),
    "humidity": ("dry-aired", "humid"),
    "wind_speed": ("calm", "windy"),
    "precipitation": ("dry", "wet"),
    "sunshine_hours": ("dull", "sunny"),
}
_PHRASES = {
    "temperature_max": ("cool days", "warm days"),
    "temperature_min": ("cool nights", "warm nights"),
}
#: The share of months left out from which that is said.
_NOTABLE = 0.005


def label(variable: str) -> str:
    return VARIABLES[variable].label.partition(" (")[0].lower()


def unit(variable: str) -> str:
    """The unit of a departure from the usual."""
    return "points" if VARIABLES[variable].unit == "%" else VARIABLES[variable].unit


def name(kind: Kind, found: Kinds) -> str:
    """Such as "Warm, dry months" or "Years with few rainy days"."""
    adjectives, phrases = [], []
    for variable, place in zip(found.variables, kind.location, strict=True):
        if np.isnan(place):
            continue
        things, much = label(variable), int(place > 0)
        if place == 0:
            phrases.append(f"near-usual {things}")
        elif variable in _ADJECTIVES:
            adjectives.append(_ADJECTIVES[variable][much])
        else:
            phrases.append(_PHRASES.get(variable, (f"few {things}", f"many {things}"))[much])
    text = f"{', '.join(adjectives)} {found.step}s".strip()
    return (f"{text} with {words.listed(phrases)}" if phrases else text).capitalize()


def findings(found: Kinds, spec: Spec) -> list[tuple[str, str]]:
    """A claim and its figures for each kind that was detected, or one saying that none was."""
    detected = [pair for pair in zip(found.kinds, found.typical, strict=True) if pair[0].detected]
    if not detected:
        return [
            (
                "No kind of weather became clearly more or less common.",
                "What differs between the periods could be chance. A small change can be missed "
                "here and still show in the main result, which tests on all the years.",
            )
        ]
    periods, said = words.period_names(spec), []
    whole = f"the {found.step}s counted" if found.steady_share >= _NOTABLE else f"{found.step}s"
    for kind, typical in detected:
        departures = [
            f"{words.number(abs(size))}\xa0{unit(variable)} {'above' if size > 0 else 'below'}"
            for variable, size, place in zip(found.variables, typical, kind.location, strict=True)
            if abs(place) > 0
        ]
        figures = (
            f"From {kind.before:.0%} of {whole} in {periods['before']} to {kind.after:.0%} "
            f"in {periods['after']}, give or take {counted(round(100 * kind.margin), 'point')}."
        )
        if departures:
            usual = "the place's usual" if found.step == "year" else "the month's usual"
            figures += f" They are typically {words.listed(departures)} {usual}."
        direction = "more" if kind.gained else "less"
        said.append((f"{name(kind, found)} became {direction} common.", figures))
    return said


def picture(found: Kinds) -> str:
    """How to read the chart."""
    text = "Zero is the mean of both periods at each station"
    if found.step != "year":
        text += ", for each calendar month. The scale is that of a month of average variability"
    if any(kind.detected for kind in found.kinds):
        return f"{text}. Only what is outlined was tested; other differences may be chance."
    return f"{text}. The differences shown may all be chance."


def evidence(found: Kinds) -> str:
    """What the finding rests on."""
    chose, tested = found.years
    text = f"{chose} years picked the kinds, and the other {tested} tested and counted them."
    if levels := [words.number(kind.pvalue) for kind in found.kinds if kind.detected]:
        text += f" Shuffling those years gives p = {words.listed(levels)}."
        text += " About one place in twenty would show some kind by chance."
    left_out = [f"{count:,} with {why}" for why, count in found.left_out.items() if count]
    if found.stations > 1 or left_out:
        text += f" From {counted(found.stations, 'station')}, each compared with its own usual"
        text += f"; left out: {words.listed(left_out)}." if left_out else "."
    if found.steady_share >= _NOTABLE:
        text += (
            f" {found.steady_share:.0%} of {found.step}s are left out, because one value, such as "
            "zero, is the rule in them."
        )
    return text
