"""What is assumed about each crop before any national harvest is seen."""

from dataclasses import dataclass
from statistics import fmean
from typing import Literal

#: ``warm`` crops grow in the best months for warmth and rain. ``cool`` crops ripen once enough
#: warmth has followed the winter. ``mild`` crops do so only where summers are too hot for them.
#: ``long`` crops stand for most of a year.
Habit = Literal["warm", "cool", "mild", "long"]

#: Log yield per unit of heat stress. National yields cannot find these slopes, so they are fitted
#: on US states in 1950-1979 by scripts/fit_heat_slopes.py.
HEAT_SLOPES = {"Maize": -2.15, "Soybeans": -1.6, "Sorghum": -2.28, "Barley": -0.87, "Wheat": -0.38}
#: Crops whose loss from warming is about half the published one.
UNDERSTATED = ("Wheat",)
#: The crops that set the prior mean, and that skill is summed up over.
MAIN_CROPS = ("Maize", "Wheat", "Rice", "Soybeans", "Barley", "Sorghum")


@dataclass(frozen=True)
class Traits:
    habit: Habit
    heat_threshold: float  # °C; chosen, not tuned
    heat_like: str = ""  # the crop of ``HEAT_SLOPES`` whose slope it takes, or else their mean

    @property
    def heat_slope(self) -> float:
        return HEAT_SLOPES.get(self.heat_like, fmean(HEAT_SLOPES.values()))

    @property
    def cold_threshold(self) -> float:
        return 5 if self.habit == "cool" else 15


TRAITS = {
    "Maize": Traits("warm", 29, "Maize"),
    "Soybeans": Traits("warm", 30, "Soybeans"),
    "Sorghum": Traits("warm", 32, "Sorghum"),
    "Rice": Traits("warm", 32),
    "Groundnuts": Traits("warm", 32),
    "Millet": Traits("warm", 33),
    "Sunflower": Traits("warm", 30),
    "Wheat": Traits("cool", 26, "Wheat"),
    "Rye": Traits("cool", 26, "Wheat"),
    "Rapeseed": Traits("cool", 26, "Wheat"),
    "Barley": Traits("cool", 26, "Barley"),
    "Oats": Traits("cool", 26, "Barley"),
    "Potatoes": Traits("mild", 26),
    "Sugar beet": Traits("mild", 27),
    "Cassava": Traits("long", 33),
    "Sugar cane": Traits("long", 34),
    **dict.fromkeys(("Yams", "Taro", "Yautia"), Traits("long", 33)),
    **dict.fromkeys(
        ("Triticale", "Mixed grain", "Canary seed", "Mustard", "Linseed", "Flax", "Poppy seed"),
        Traits("cool", 26, "Wheat"),
    ),
    **dict.fromkeys(
        ("Dry peas", "Broad beans", "Chickpeas", "Lentils", "Vetches", "Lupins"),
        Traits("cool", 26, "Wheat"),
    ),
}


def traits_of(crop: str) -> Traits:
    """A crop that is not listed counts as a summer crop."""
    return TRAITS.get(crop, Traits("warm", 30))
