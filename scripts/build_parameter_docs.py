"""Write docs/parameters.md from what the decisions say about their own parameters."""

from pathlib import Path
from typing import Any

from pydantic_core import PydanticUndefined

from data_pipelines.decisions import DECISIONS
from data_pipelines.decisions.base import ASSUMPTION, Parameter

PAGE = Path(__file__).parents[1] / "docs" / "parameters.md"


def _default(value: Any, unit: str) -> str:
    if value is PydanticUndefined:
        return "required"
    if value is None or value in ((), {}):
        return unit and f"in {unit}"
    return f"{value:g} {unit}" if type(value) in (int, float) else f"`{str(value).lower()}`"


def _allowed(about: Parameter) -> str:
    if about.limits:
        tried = "; tried {:g}, {:g}".format(*about.plausible) if about.plausible else ""
        return "{:g} to {:g}".format(*about.limits) + tried
    choices = list(about.choices or ())
    if len(choices) > 6:
        return f"{choices[0]} to {choices[-1]}"
    return " or ".join(f"`{choice}`" for choice in choices)


def _item(name: str, about: Parameter, default: Any) -> str:
    text = ", ".join(filter(None, [about.label, _default(default, about.unit).strip()]))
    if allowed := _allowed(about):
        text += f" ({allowed})"
    text += "."
    # A label explains a plain number, but not a default that is worked out, or a switch.
    if type(default) is not float or not about.source:
        text += f" {about.description}"
    source = "Assumed" if about.source == ASSUMPTION else about.source
    return f"- `{name}`: {text}" + (f" {source}." if source else "")


def page() -> str:
    lines = [
        "# Parameters",
        "",
        "Each goes under `[decision]` in a spec, or under Assumptions in the dashboard, whose "
        "question marks say more. Listed are the default, the allowed values, those that a "
        "sensitivity test tries, and the source. `python scripts/build_parameter_docs.py` writes "
        "this page.",
    ]
    listed: dict[str, dict[str, Parameter]] = {}
    for kind, decision in DECISIONS.items():
        lines += ["", f"## `{kind}`", ""]
        parameters = decision.parameters()
        for earlier, known in listed.items():
            if same := [name for name, about in parameters.items() if known.get(name) == about]:
                lines += [f"As for `{earlier}`: {', '.join(f'`{name}`' for name in same)}.", ""]
                parameters = {name: parameters[name] for name in parameters if name not in same}
        listed[kind] = parameters
        for name, about in parameters.items():
            lines.append(_item(name, about, decision.model_fields[name].default))
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
