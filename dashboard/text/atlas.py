"""What the first page's map of provinces shows. Plain text, like ``words``."""

from dataclasses import dataclass
from typing import Any

from dashboard.text.phrases import amount, period, under_pathway


@dataclass(frozen=True)
class Layer:
    name: str
    legend: str
    #: A province's figure, without its sign, where it is a loss and where it is a gain.
    loss: str
    gain: str
    edges: tuple[float, ...]  # between the classes of colour, from 0 up


LAYERS = {
    "crop-shares": Layer(
        "Harvests",
        "Harvest lost with today's crops (%)",
        "Harvest {:g}% lower",
        "Harvest {:g}% higher",
        (0, 2, 4, 6, 9, 12),
    ),
    "water": Layer(
        "Water supply",
        "More drought-proof supply needed (% of demand)",
        "Backup for {:g}% more of demand",
        "Backup for {:g}% less of demand",
        (0, 2, 4, 6, 9, 12),
    ),
    "cooling": Layer(
        "Heat in offices",
        "More working hours a year that are too hot for today's cooling",
        "{:.0f} more hours a year too hot",
        "{:.0f} fewer hours a year too hot",
        (0, 25, 50, 100, 150, 250),
    ),
}
FIRST_LAYER = next(iter(LAYERS))
UNKNOWN = "No firm finding"


def province(value: float | None, kind: str) -> str:
    """What the map says of one province."""
    if value is None:
        return UNKNOWN
    return (LAYERS[kind].gain if value < 0 else LAYERS[kind].loss).format(abs(value))


def finding(atlas: dict[str, Any], kind: str) -> str:
    """The world as a whole, in one sentence."""
    facts = atlas["sectors"][kind]
    ahead = atlas["spec"]["projection"]
    start = f"In {under_pathway(ahead['period'], ahead['pathway'])}"
    people = amount(facts["people_harmed"])
    if kind == "water":
        return (
            f"{start}, towns on local rivers would need more drought-proof supply in provinces "
            f"where {people} people live."
        )
    if kind == "cooling":
        return (
            f"{start}, office cooling sized for today would fall short more often in provinces "
            f"where {people} people live."
        )
    most, mean, least = (f"{-100 * facts[f'change{end}']:.1f}" for end in ("_low", "", "_high"))
    return (
        f"{start}, the world's harvest of the main crops would be {mean}% lower ({least} to "
        f"{most}% across climate models): {amount(facts['loss_total'])} USD a year."
    )


def caption(atlas: dict[str, Any]) -> str:
    return (
        f"Against {period(atlas['spec']['before'])}, on simulated years under 26 "
        "climate models, without adaptation or any effect of carbon dioxide on plants. Grey is "
        "where the models disagree, or the sector's model does not apply, as where next to "
        "nothing is farmed. Click a province to open its country."
    )
