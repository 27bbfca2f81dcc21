"""The world model: a fitted weather generator for every province. See docs/world-model.md."""

from data_pipelines.climate.world.history import YEARS
from data_pipelines.climate.world.provinces import past_changes, world_dataset

__all__ = ["YEARS", "past_changes", "world_dataset"]
