"""From stations to regions: which stations a region has, how they are weighted, and its figures."""

from data_pipelines.analysis.by_region import (
    region_figures,
    region_table,
    with_boundaries,
    with_regions,
)
from data_pipelines.places.boundaries import drawn_region, own_regions, read_outlines
from data_pipelines.places.catalogue import LEVELS, Region, regions_of, subregions
from data_pipelines.places.search import find_region
from data_pipelines.places.weights import WEIGHTINGS, default_weighting, station_weights

__all__ = [
    "LEVELS",
    "WEIGHTINGS",
    "Region",
    "default_weighting",
    "drawn_region",
    "find_region",
    "own_regions",
    "read_outlines",
    "region_figures",
    "region_table",
    "regions_of",
    "station_weights",
    "subregions",
    "with_boundaries",
    "with_regions",
]
