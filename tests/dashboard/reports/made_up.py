"""Results for France in which chosen stations, and only those, warm."""

from dataclasses import replace

import numpy as np

from dashboard.reports.compose import compose
from dashboard.reports.document import Bullets, Heading, KeyFigures, Paragraph, Table
from data_pipelines.analysis.by_region import with_regions
from data_pipelines.analysis.sensitivity import with_sensitivity
from data_pipelines.analysis.stations import analyse
from data_pipelines.decisions.base import InputData
from data_pipelines.places.search import find_region
from data_pipelines.spec.spec import make_spec
from tests.weather import LATER, made_up

THERMOSTAT = {
    "kind": "formula",
    "loss": "(temperature - a)**2",
    "actions": {"start": 5, "stop": 20, "step": 0.5},
    "unit": "EUR",
}


def warming(degrees, decision=THERMOSTAT, *, names=None, reruns=False, **settings):
    """A station for each amount of warming. NaN makes one without a second period."""
    count = len(degrees)
    noise = np.random.default_rng(0).normal(0, 0.5, (count, len(LATER)))
    for period in (LATER, ~LATER):  # so that a period's mean is exactly as asked
        noise[:, period] -= noise[:, period].mean(axis=1, keepdims=True)
    dataset = made_up(
        temperature=10 + noise + np.where(LATER, np.array(degrees)[:, None], 0),
        lat=np.linspace(48.5, 44.5, count),
        lon=np.linspace(1, 4, count),
    )
    if names:
        dataset = dataset.assign_coords(name=("station", names))
    fields = {"decision": decision, "permutations": 199, "serial_correlation": "ignore"}
    input_data = InputData(dataset)
    result = analyse(input_data, make_spec(fields | {"exclude_breaks": False} | settings))
    if reruns:
        result = with_sensitivity(input_data, result)
    return with_regions(input_data, result)


def with_verdict(result, status):
    """The same stations under another verdict for their regions."""
    return replace(result, regions=result.regions.assign(status=status))


def report_on(*results, region="France", weighting=None):
    return compose(results, find_region(results[0], region), weighting)


def said(blocks):
    """All the words of some blocks."""
    texts = []
    for block in blocks:
        match block:
            case Heading():
                texts.append(block.text)
            case Paragraph():
                texts.append(f"{block.label} {block.text}")
            case Bullets():
                texts += block.items
            case KeyFigures():
                texts += [" ".join(vars(figure).values()) for figure in block.figures]
            case Table():
                texts += [block.title, *(column.title for column in block.columns)]
                texts += [*map(" | ".join, block.printed_rows), block.printed_note]
            case _:
                texts += [block.title, block.note]
    return "\n".join(texts)
