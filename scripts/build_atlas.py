"""Work out the first page's map: python scripts/build_atlas.py. It takes about two minutes.

``spec`` has the periods. For each of ``MAPPED``, ``sectors`` has the figures of the world as a
whole, and under ``provinces`` the figure of each province whose finding is sound.
"""

import json
from typing import Any

import pandas as pd

from dashboard.commands.console import progress_bar
from data_pipelines.analysis.assessment.area import Area
from data_pipelines.analysis.assessment.sectors import Sector
from data_pipelines.analysis.assessment.whole import sector_spec, world_within
from data_pipelines.analysis.stations import analyse
from data_pipelines.climate.projection import Projection
from data_pipelines.places.search import find_region, province_network
from data_pipelines.places.weights import province_sizes
from data_pipelines.results.atlas import FIGURES
from data_pipelines.results.grades import is_sound
from data_pipelines.results.harvests import overall, yield_changes

MAPPED = ("crop-shares", "water", "cooling")
#: A province with crops on less of its land is left blank, or deserts would dominate the map.
LEAST_FARMED = 0.001


def figure(sector: Sector) -> pd.Series:
    """Percent of the harvest lost, points of backup added, or hours a year added."""
    rows = sector.provinces
    if sector.result.harvests is not None:
        values = -100 * yield_changes(sector.result.harvests)
        values = values[
            rows["exposure"] / 100 >= LEAST_FARMED * province_sizes()["area"][rows.index]
        ]
    elif sector.kind == "water":
        values = rows["amount_after"] - rows["amount_before"]
    else:
        values = rows["failure_after"] - rows["failure_before"]
    return values.reindex(rows.index)[is_sound(rows)].dropna().round(1)


def build(name: str = "World") -> dict[str, Any]:
    region = find_region(province_network(), name)
    area = Area(region, pd.Series(1.0, region.stations))
    world, facts = world_within(area), {}
    for kind in MAPPED:
        with progress_bar(kind) as progress:
            sector = Sector(analyse(world, sector_spec(kind, area, Projection()), progress), area)
        values = figure(sector)
        facts[kind] = {"people_harmed": float(area.people[values.index[values > 0]].sum())}
        if (harvests := sector.result.harvests) is not None:
            whole = overall(harvests)[["change", "change_low", "change_high", "loss_total"]]
            facts[kind] |= whole.astype(float).to_dict()
        facts[kind] |= {"provinces": values.to_dict()}
    return {"spec": sector.result.spec.fields(), "sectors": facts}


if __name__ == "__main__":
    FIGURES.write_text(json.dumps(build(), separators=(",", ":")))
