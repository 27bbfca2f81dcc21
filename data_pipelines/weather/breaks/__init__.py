"""Suspected breaks: steps that come from a moved station, a new instrument or new reporting."""

from data_pipelines.weather.breaks.detection import mark_breaks
from data_pipelines.weather.breaks.reasons import suspected_breaks

__all__ = ["mark_breaks", "suspected_breaks"]
