"""Kinds of weather as sentences. Plain text, like ``words``."""

import numpy as np

from dashboard.text import phrases, words
from data_pipelines.analysis.weather_kinds import Kinds
from data_pipelines.spec.spec import Spec
from data_pipelines.weather.variables import Variable
from data_pipelines.wording import counted
from hdiv_core.inference.weather_kinds import Kind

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
#: An undetected kind is mentioned up to this p-value.
_HINT = 0.15


def label(variable: Variable) -> str:
    return variable.in_sentence.partition(" (")[0]


def unit(variable: Variable) -> str:
    """The unit of a departure from the usual."""
    return "points" if variable.unit == "%" else variable.unit


def name(kind: Kind, found: Kinds) -> str:
    """Such as "Warm, dry months" or "Years with few rainy days"."""
    adjectives, traits = [], []
    for variable, place in zip(found.variables, kind.location, strict=True):
        if np.isnan(place):
            continue
        things, much = label(found.variables[variable]), int(place > 0)
        if place == 0:
            traits.append(f"near-usual {things}")
        elif variable in _ADJECTIVES:
            adjectives.append(_ADJECTIVES[variable][much])
        elif found.variables[variable].kind in ("extreme", "own"):
            traits.append(f"{'above' if much else 'below'}-usual {things}")
        else:
            traits.append(_PHRASES.get(variable, (f"few {things}", f"many {things}"))[much])
    text = f"{', '.join(adjectives)} {found.step}s".strip()
    return (f"{text} with {words.listed(traits)}" if traits else text).capitalize()


def findings(found: Kinds, spec: Spec) -> list[tuple[str, str]]:
    """A claim and its figures for each kind that was detected, or one saying that none was."""
    detected = [pair for pair in zip(found.kinds, found.typical, strict=True) if pair[0].detected]
    if not detected:
        return [("No kind of weather became clearly more or less common.", _doubt(found))]
    periods, said = words.period_names(spec), []
    whole = f"the {found.step}s counted" if found.steady_share >= _NOTABLE else f"{found.step}s"
    for kind, typical in detected:
        departures = [
            f"{phrases.number(abs(size))}\xa0{unit(about)} {'above' if size > 0 else 'below'}"
            for about, size, place in zip(
                found.variables.values(), typical, kind.location, strict=True
            )
            if abs(place) > 0
        ]
        figures = (
            f"From {kind.before:.0%} of {whole} in {periods['before']} to {kind.after:.0%} "
            f"in {periods['after']}; the change could be "
            f"{counted(max(1, round(100 * kind.margin)), 'point')} larger or smaller."
        )
        if departures:
            usual = "the place's usual" if found.step == "year" else "the month's usual"
            figures += f" They are typically {words.listed(departures)} {usual}."
        direction = "more" if kind.gained else "less"
        said.append((f"{name(kind, found)} became {direction} common.", figures))
    return said


def _doubt(found: Kinds) -> str:
    text = "What differs between the periods could be chance."
    if hints := [kind for kind in found.kinds if kind.pvalue <= _HINT]:
        hint = min(hints, key=lambda kind: kind.pvalue)
        more = "more" if hint.gained else "fewer"
        text = f"There is a hint of {more} {name(hint, found).lower()}, but it could be chance."
    return (
        f"{text} This test sets a third of the years aside, so it can miss a real change that the "
        "main result finds."
    )


def picture(found: Kinds) -> str:
    """How to read the chart."""
    text = "“Usual” is the mean of both periods at each station"
    if found.step != "year":
        text += ", for each calendar month. The scale is that of a month of average variability"
    if found.step != "year" and "precipitation" in found.variables:
        text += ". A few very wet months raise the mean, so most months lie below it"
    if any(kind.detected for kind in found.kinds):
        return f"{text}. Only what is outlined was tested; other differences may be chance."
    return f"{text}. Nothing shown here passed the test."


def evidence(found: Kinds) -> str:
    """What the finding rests on."""
    chose, tested = found.years
    text = f"{chose} years picked the kinds, and the other {tested} tested and counted them."
    if levels := [phrases.number(kind.pvalue) for kind in found.kinds if kind.detected]:
        text += f" Shuffling those years gives p = {words.listed(levels)}."
        text += " About one place in twenty would show some kind by chance"
        text += ", and a change that only just passes tends to look larger than it is."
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
