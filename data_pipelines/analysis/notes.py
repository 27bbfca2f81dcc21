"""What a reader must know of the second climate."""

from dataclasses import replace
from typing import TYPE_CHECKING

from data_pipelines.climate import projection, shifts
from data_pipelines.climate.scaling import Rate
from data_pipelines.decisions.base import Setup
from data_pipelines.weather.dataset import (
    is_simulated,
    sources_of,
)
from data_pipelines.wording import listed

if TYPE_CHECKING:
    from data_pipelines.analysis.preparation import Preparation


def _scaling_note(prepared: "Preparation", name: str) -> str:
    """What is assumed of an input that the change does not give directly."""
    about, rule = prepared.setup.variables[name], (prepared.spec.scaling or {}).get(name)
    if name in shifts.HEAVY_RAIN:
        return (
            f"{about.label} grows by {shifts.HEAVY_RAIN_RATE.percent:g}% for each degree of global "
            "warming (IPCC AR6), whatever the mean rain does."
        )
    if isinstance(rule, Rate):
        size = f"{rule.percent or rule.units or 0:+g}".replace("-", "−")
        size += "%" if rule.percent else f" {about.unit}".rstrip()
        return (
            f"As you set it, {about.label} changes by {size} for each "
            "degree of local warming, and with nothing else."
        )
    if shifts.can_be_scaled(name) and name not in prepared.held:
        return f"{about.label} is held as it was."
    return ""


def with_notes(prepared: "Preparation") -> Setup:
    """The setup with what a reader must know of the second climate, and whom to credit for it."""
    setup, spec, title = prepared.setup, prepared.spec, prepared.source.attrs["title"]
    notes, sources = [], []
    if is_simulated(prepared.dataset):
        notes.append("The years are simulated by the world model, not observed.")
    if prepared.origin == "what-if":
        notes.append("This is a scenario, not an observation or a forecast, so nothing is tested.")
        sources = sources_of(prepared.source)
        if prepared.corrects_bias:
            notes.append(f"'{title}' is adjusted to match each station in the first period.")
        elif prepared.source is not prepared.dataset:
            notes.append(
                f"'{title}' does not cover the first period, so any bias that it has counts as "
                "change."
            )
    elif prepared.origin == "projection":
        sources = list(projection.SOURCES)
        notes.append(
            "The first period's years are shifted as each climate model projects, and the advice "
            "is the one plan that does best across the models. Their range is narrower than the "
            "true uncertainty, above all for rain."
        )
    elif prepared.origin == "estimated":
        notes.append("Ranges come from the error of the estimated change between the periods.")
    if prepared.change.data_vars:
        notes += filter(None, (_scaling_note(prepared, name) for name in setup.inputs))
    if prepared.held:
        labels = listed([setup.variables[name].in_sentence for name in prepared.held])
        why = "no projection" if spec.projection else "no estimate of past change"
        notes.append(f"There is {why} for {labels}, so that part of the weather is held as it was.")
    if spec.region and prepared.is_observed:
        notes.append("The q-values are over the stations of this region alone.")
    return replace(setup, notes=[*notes, *setup.notes], sources=[*sources, *setup.sources])
