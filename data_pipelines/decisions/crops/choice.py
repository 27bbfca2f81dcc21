"""``crop-choice``: one crop for the whole period, as in the paper's appendix C.3."""

from typing import ClassVar, Literal

import numpy as np
import xarray as xr

from data_pipelines.decisions.base import Checks, InputData, Problem, Setup, loss_table
from data_pipelines.decisions.crops.revenue import CropDecision, CropProblem, driving
from hdiv_core.arrays import Floats


class CropChoice(CropDecision):
    kind: Literal["crop-choice"] = "crop-choice"
    title: ClassVar[str] = "Crops: the single best crop"
    summary: ClassVar[str] = (
        "Plant the one crop that earns most. The leader is usually far ahead, so it seldom changes."
    )
    choice: ClassVar[str] = "crop"

    def setup(self, input_data: InputData) -> Setup:
        setup = super().setup(input_data)
        if self.costs:
            setup.notes.append("Values are after the costs that were typed, and no others.")
        elif self.value == "money":
            setup.notes.append("Values are yield times price, before the costs of growing.")
        return setup

    def problem(self, weather: xr.Dataset, setup: Setup) -> Problem:
        assert setup.crop_model
        harvests = self.harvests(weather, setup)
        grown = harvests.grown
        values = np.where(grown.candidate[:, None], harvests.value, np.nan)
        losses = loss_table(-values, weather, setup.crop_model.crops)
        return CropProblem(losses, grown.refusals, cautions=grown.cautions, facts=harvests.facts)

    def cautions(self, before: Floats, after: Floats, problem: Problem, setup: Setup) -> Checks:
        changing = driving(before, after)
        return {
            "no_skill": self.doubts(changing, problem, setup)[0],
            "unmapped": self.doubts(changing | (after > 0), problem, setup)[1],
        }

    def advise(self, before: Floats, after: Floats, options: list[str]) -> str:
        return super().advise(before, after, [crop.lower() for crop in options])
