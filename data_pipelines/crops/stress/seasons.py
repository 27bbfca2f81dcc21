"""Each crop's growing season at a place, from the place's monthly normals."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from data_pipelines.crops.season import best_starts
from data_pipelines.crops.stress.traits import Habit
from hdiv_core.arrays import Floats, Integers

MONTHS, LONG_MONTHS = 5, 11
#: Water a month where most of a crop is irrigated, so that it need not wait for rain.
IRRIGATION_MM = 150
#: A cool-season crop is ripe after these degree-days above 0 °C, or these months, from the start
#: of the coldest month.
RIPE_DEGREE_DAYS, RIPE_MONTHS = 2000, 8
#: A place has a winter when its coldest month is below this (°C), and its months span this much.
WINTER_BELOW, WINTER_SPAN = 21, 6
#: Above this warmest month (°C), crops that dislike heat are grown in the coolest months, if those
#: are this much cooler. Potatoes and beet also need them to be above ``MILD_WINTER``.
HOT_SUMMER, HOT_SPAN, MILD_WINTER = 26, 4, 10


@dataclass(frozen=True)
class Season:
    """One crop's season at some places, which counts for the year in which it ends."""

    end: Floats  # months since the year began, over 0 and up to 12
    length: int  # months

    def at(self, places: NDArray[np.bool_] | Integers) -> "Season":
        return Season(self.end[places], self.length)

    @classmethod
    def of_months(cls, first: Integers, length: int) -> "Season":
        """Whole months, from the month ``first`` (1 to 12)."""
        return cls(_within_year(np.asarray(first - 1 + length, float)), length)

    def start(self) -> Floats:
        """To the nearest half month: 1 for the start of January, 12.5 for mid-December."""
        return np.round(2 * (self.end - self.length)) / 2 % 12 + 1


def crop_season(habit: Habit, warmth: Floats, rain: Floats, irrigated: Floats) -> Season:
    """The season of a kind of crop, from normals in °C and mm as (place, month)."""
    rain = rain + IRRIGATION_MM * (irrigated[:, None] > 0.5)
    length = LONG_MONTHS if habit == "long" else MONTHS
    # The best whole months, widened by half a month at each end.
    end = best_starts(warmth, rain, length - 1) + length - 1.5
    if habit in ("cool", "mild"):
        coldest, warmest = warmth.min(axis=1), warmth.max(axis=1)
        too_hot = (warmest > HOT_SUMMER) & (warmest - coldest > HOT_SPAN)
        winter = (coldest < WINTER_BELOW) & (warmest - coldest > WINTER_SPAN)
        winter_crop = too_hot | winter if habit == "cool" else too_hot & (coldest > MILD_WINTER)
        end = np.where(winter_crop, _ripening(np.nan_to_num(warmth)), end)
    return Season(_within_year(end.astype(np.float64)), length)


def _ripening(warmth: Floats) -> Floats:
    """When enough degree-days have passed since the start of the coldest month."""
    coldest = warmth.argmin(axis=1)
    months = (coldest[:, None] + np.arange(RIPE_MONTHS)) % 12
    gained = 30.4 * np.take_along_axis(warmth, months, axis=1).clip(1e-9)
    lacking = RIPE_DEGREE_DAYS - (gained.cumsum(axis=1) - gained)
    return coldest + (lacking / gained).clip(0, 1).sum(axis=1)


def _within_year(end: Floats) -> Floats:
    return 12 - (-end.round(2)) % 12
