"""The place whose page is open, and its assessment."""

from dashboard.session.cache import cached
from dashboard.session.data import dataset_version, datasets, open_entry
from dashboard.session.gate import working
from dashboard.visit import visit
from data_pipelines.analysis.assessment.area import Area, find_area
from data_pipelines.analysis.assessment.whole import Assessment, assess
from data_pipelines.climate.projection import Projection
from data_pipelines.decisions.base import InputData
from data_pipelines.errors import UserError


def open_place(name: str) -> None:
    """Make a place's page show this one, and empty the boxes in which it may have been typed."""
    state = visit()
    state.place, state.next_place = name, None
    state.searches += 1


def place_projection() -> Projection:
    return visit().ahead or Projection.model_validate({})


def place_area(name: str) -> Area:
    zones = visit().zones
    return find_area(name, zones.outlines if zones else None)


def assessment(area: Area, projection: Projection) -> Assessment:
    """A place's assessment. Its cache entry is shared unless uploads or zones are involved."""
    entries, is_own = list(datasets().values()), area.region.level == "own"

    def make() -> Assessment:
        on_hand: list[InputData] = []
        for entry in entries:
            try:
                on_hand.append(open_entry(entry))
            except UserError:  # the Data page says what is wrong with it
                continue
        with working("Working out every sector") as progress:
            return assess(area, projection, on_hand, progress)

    place = area.region.name, area.region.geometry if is_own else area.region.code
    inputs = place, projection.model_dump(), list(map(dataset_version, entries))
    return cached(make, "place", *inputs, shared=not (is_own or visit().uploads), heavy=True)
