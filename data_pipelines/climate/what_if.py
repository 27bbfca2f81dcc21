"""What if: a change that the user sets, with the years of this dataset or of another."""

from collections.abc import Iterable
from typing import Any

import xarray as xr
from pydantic import BaseModel, ConfigDict, Field

from data_pipelines.climate.shifts import RELATED, held
from data_pipelines.errors import UserError
from data_pipelines.weather.variables import VARIABLES

SHIFT_LIMITS = {"warming": (-10, 10), "rain_percent": (-90, 200), "wind_percent": (-90, 200)}


def _shift(name: str) -> Any:
    low, high = SHIFT_LIMITS[name]
    return Field(0.0, ge=low, le=high)


class Scenario(BaseModel):
    """The second period's years, taken from another dataset or not, and then shifted."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    warming: float = _shift("warming")
    rain_percent: float = _shift("rain_percent")
    wind_percent: float = _shift("wind_percent")
    #: The identity of a second dataset with the same station ids.
    dataset: str | None = Field(None, min_length=1)

    @property
    def shifts(self) -> dict[str, float]:
        """The amounts that are not zero."""
        return {name: amount for name in SHIFT_LIMITS if (amount := getattr(self, name))}

    def change(self) -> xr.Dataset:
        """One member. Its warming stands for global warming too."""
        amounts = self.shifts | ({"global_warming": self.warming} if self.warming else {})
        members = {name: ("member", [amount]) for name, amount in amounts.items()}
        return xr.Dataset(members, coords={"member": ["what-if"]})

    def check(self, dataset: xr.Dataset, inputs: Iterable[str]) -> None:
        """Refuse a shift that would leave one of a decision's inputs as it was."""
        stuck = held(dataset, self.change(), inputs)
        for shift, what, lack in (
            ("warming", "temperature", " without monthly temperatures"),
            ("rain_percent", "the amount of rain", ""),
        ):
            for name in stuck:
                if shift in self.shifts and name in RELATED[shift]:
                    raise UserError(
                        f"This decision uses {VARIABLES[name].label.lower()}, and a shift in "
                        f"{what} does not say how those change{lack}. Set that shift to 0, or take "
                        "the scenario from a dataset that has them."
                    )
