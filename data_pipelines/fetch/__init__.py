"""Downloads from NOAA, NASA and FAO: ``plan`` says what one takes, and ``run`` does it."""

from data_pipelines.fetch.execution import Outcome, run
from data_pipelines.fetch.planning import Plan, plan
from data_pipelines.fetch.products import PRODUCTS
from data_pipelines.fetch.request import Box, Request, parse_box, parse_years

__all__ = [
    "PRODUCTS",
    "Box",
    "Outcome",
    "Plan",
    "Request",
    "parse_box",
    "parse_years",
    "plan",
    "run",
]
