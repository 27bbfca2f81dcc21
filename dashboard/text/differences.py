"""The settings in which two analyses differ."""

from collections.abc import Mapping
from typing import Any

from dashboard.text import phrases, words
from data_pipelines.climate.pathways import PATHWAYS
from data_pipelines.decisions.base import Decision
from data_pipelines.spec.spec import Spec

#: By the field's path. One that is not here goes by its own name.
_LABELS = {
    "before": "First period",
    "after": "Second period",
    "region": "Region",
    "projection.pathway": "Emissions",
    "projection.period": "Projected period",
    "projection.warming_level": "Global warming (°C)",
    "scenario.warming": "Warmer by (°C)",
    "scenario.rain_percent": "Wetter by (%)",
    "scenario.wind_percent": "Windier by (%)",
    "scenario.dataset": "Second dataset",
    "min_years": "Fewest years in each period",
    "permutations": "Shuffles of the years",
    "serial_correlation": "Resemblance of one year to the next",
    "phi": "Form of the divergence (φ)",
    "exclude_breaks": "Leave out stations with a suspected break",
    "seed": "Random seed",
    "discount_percent": "Discount rate (% a year)",
    "waiting_from": "First year of waiting",
}
_NONE = "–"


def differences(left: Spec, right: Spec) -> list[tuple[str, str, str]]:
    """Each setting that differs, with its value on each side.

    Of two different decisions, an assumption that only one has is listed if it is not the default.
    """
    sides = _settings(left), _settings(right)
    usual = _assumptions(left.decision, usual=True) | _assumptions(right.decision, usual=True)
    rows = []
    for label in sides[0] | sides[1]:
        one, other = (side.get(label, _NONE) for side in sides)
        unshared = label == "Crop model" and _NONE in (one, other)  # every crop decision pins one
        if one != other and {one, other} != {_NONE, usual.get(label)} and not unshared:
            rows.append((label, one, other))
    return rows


def _settings(spec: Spec) -> dict[str, str]:
    fields = spec.fields()
    del fields["decision"], fields["version"]
    for table in ("scenario", "projection", "scaling"):
        fields |= {f"{table}.{k}": value for k, value in fields.pop(table, {}).items() if value}
    said = {path: _value(value, PATHWAYS) for path, value in fields.items()}
    said |= {name: phrases.period(fields[name]) for name in ("before", "after") if name in fields}
    labelled = {_LABELS.get(path, words.capitalised(path)): text for path, text in said.items()}
    return {"Decision": spec.decision.title} | labelled | _assumptions(spec.decision)


def _assumptions(decision: Decision, *, usual: bool = False) -> dict[str, str]:
    """The decision's values by label, or its ``usual`` ones."""
    values, parameters, said = decision.model_dump(mode="json"), decision.parameters(), {}
    for name, field in type(decision).model_fields.items():
        value = field.get_default(call_default_factory=True) if usual else values[name]
        if about := parameters.get(name):
            label = f"{about.label} ({about.unit})" if about.unit else about.label
            said[label] = _value(value, about.choices or {})
        elif name != "kind" and not usual:
            said[words.capitalised(name)] = _value(value, {})
    return said


def _value(value: Any, names: Mapping[Any, str]) -> str:
    match value:
        case None | [] | () | "":
            return "Automatic"
        case Mapping():
            return "; ".join(f"{k}: {_value(v, {})}" for k, v in value.items()) or "Automatic"
        case list() | tuple():
            return ", ".join(_value(item, {}) for item in value)
        case _ if value in names:
            return names[value]
        case bool():
            return "Yes" if value else "No"
        case float():
            return f"{value:.12g}"
    return str(value)
