"""``crop-shares``: how to share the land among crops, when moving it has a cost.

With shares s, the observed shares b and a year's values v, the loss is

    τ · KL(s ‖ b) − Σ sₖ (vₖ − r̄ₖ) − Σ bₖ r̄ₖ

where r̄ is the mean value over both periods at published prices. Subtracting r̄ stands for the costs
of growing, which are unknown but must be such that farmers choose b in the usual weather. Typed
prices, extra costs and aversion to risk enter v alone, so they move land away from b. The best
shares are a logit. Crops that count but are too rare to be candidates keep their land.
"""

from typing import Annotated, ClassVar, Literal

import numpy as np
import pandas as pd
import xarray as xr
from pydantic import Field
from scipy.special import logsumexp

from data_pipelines.crops.stress.model import StressModel
from data_pipelines.crops.stress.traits import UNDERSTATED
from data_pipelines.decisions.base import (
    Checks,
    Exposure,
    InputData,
    Problem,
    Setup,
    loss_table,
    parameter,
    said_where,
)
from data_pipelines.decisions.crops.revenue import CropDecision, CropProblem, CropSetup, driving
from data_pipelines.decisions.crops.settings import MAX_MONEY
from hdiv_core.arrays import Floats
from hdiv_core.periods.rules import SMALLEST_MOVE, Allocate

UNDIRECTED = "Move some land between crops, though which way is uncertain"


def logit_stiffness(shares: Floats, revenue: Floats, elasticity: float) -> Floats:
    """The τ at which crops' areas answer their own prices with this elasticity, on average by area.

    Under a logit, crop k's elasticity is rₖ(1 − sₖ)/τ. With one crop nothing moves, whatever τ is.
    """
    spread = np.nansum(shares * (1 - shares) * revenue, axis=-1)
    return np.where(spread > 0, spread, 1) / elasticity


def logit_regret(shares: Floats, revenue: Floats, gain: Floats, elasticity: float) -> Floats:
    """The cost of keeping the shares when each crop's revenue changes by ``gain``."""
    stiffness = logit_stiffness(shares, revenue, elasticity)
    best = stiffness * logsumexp(gain / stiffness[:, None], b=shares, axis=-1)
    return (best - (shares * gain).sum(axis=-1)).clip(0)


class CropShares(CropDecision):
    kind: Literal["crop-shares"] = "crop-shares"
    title: ClassVar[str] = "Crops: shares of the land"
    summary: ClassVar[str] = (
        "Share the land among a place's main crops. Land moves towards the crops that the "
        "weather favours, about as readily as farmers follow prices."
    )
    choice: ClassVar[str] = "crop mix"

    costs: dict[str, Annotated[float, Field(ge=0, le=MAX_MONEY)]] = parameter(
        {},
        "Extra costs of growing",
        "Only what comes on top of today's costs, which the present shares of land "
        "already reflect.",
        unit="USD/ha a year",
    )
    elasticity: float = parameter(
        0.29,
        "How readily land moves",
        "The percent by which a crop's area grows when its revenue rises by one percent.",
        unit="% per %",
        limits=(0.01, 5),
        plausible=(0.1, 0.8),
        source="Long-run elasticity of US maize area: Hendricks, Smith and Sumner (2014)",
    )

    def setup(self, input_data: InputData) -> Setup:
        setup = super().setup(input_data)
        by_province = isinstance(setup.crop_model, StressModel)
        start = "today's" if by_province else "the whole country's"
        setup.notes.append(
            f"Shares are of the land under the candidate crops, and start from {start}."
        )
        if by_province:
            setup.undirected.update(no_direction=UNDIRECTED, members_disagree=UNDIRECTED)
        if self.prices or self.costs:
            setup.notes.append("Typed prices and costs move land away from those in both periods.")
        return setup

    def problem(self, weather: xr.Dataset, setup: Setup) -> Problem:
        assert setup.crop_model
        harvests = self.harvests(weather, setup)
        grown, share = harvests.grown, harvests.facts["share"]
        area = np.where(grown.candidate & (share > 0), share, np.nan)
        total = np.nansum(area, axis=1)
        observed = area / np.where(total > 0, total, 1)[:, None]
        normal = harvests.plain_value
        stiffness = logit_stiffness(observed, normal, self.elasticity)
        baseline = np.nansum(observed * normal, axis=1, keepdims=True)
        offset = normal - baseline - stiffness[:, None] * np.log(observed)
        unknown = "No statistics on the shares of these crops in this country"
        refusals = grown.refusals | {"no_shares": said_where(total == 0, unknown)}
        yearly = offset[:, None] - harvests.value
        if (fixed := np.where(grown.candidate, 0, share)).any():
            kept = np.nan_to_num(harvests.value) @ fixed[..., None]
            movable = np.where(total > 0, total, 1)
            yearly, stiffness = movable[:, None, None] * yearly - kept, movable * stiffness
        losses = loss_table(yearly, weather, setup.crop_model.crops)
        rule = Allocate(stiffness)
        return CropProblem(losses, refusals, rule, grown.cautions, facts=harvests.facts)

    def cautions(self, before: Floats, after: Floats, problem: Problem, setup: Setup) -> Checks:
        moving = driving(before, after)
        unskilled, unmapped = self.doubts(moving, problem, setup)
        if not setup.undirected:
            return {"no_skill": unskilled}
        assert isinstance(setup, CropSetup)
        favoured = moving & (after > before) & np.isin(setup.yields.model.crops, UNDERSTATED)
        biased = setup.yields.about("The crop model understates what warming does to {}", favoured)
        reason = np.select([unskilled != "", unmapped != ""], [unskilled, unmapped], biased)
        return {"no_direction": np.where(reason != "", reason + ", so no direction is given", "")}

    def exposure(self) -> Exposure | None:
        if self.value == "calories":
            return None
        return Exposure(
            "hectares",
            "The total is for the modelled crops alone, at today's yields.",
            "Hectares are FAO's harvested areas, spread over provinces by crop maps of about 2000.",
        )

    def estimated_exposure(self, places: pd.DataFrame, setup: Setup) -> pd.Series:
        assert isinstance(setup, CropSetup)
        return setup.yields.hectares(places.index)

    def name_plan(self, plan: Floats, options: list[str]) -> str:
        shares, order = plan.tolist(), (-plan).argsort().tolist()
        return ", ".join(f"{options[k]} {shares[k]:.1%}" for k in order if shares[k] >= 0.0005)

    def directions(self, before: Floats, after: Floats, options: list[str]) -> list[str]:
        """From the crop that loses most land to the one that gains most."""
        return [
            f"{options[flow.argmin()]}>{options[flow.argmax()]}" if flow.max() > 1e-9 else ""
            for flow in after - before
        ]

    def advise(self, before: Floats, after: Floats, options: list[str]) -> str:
        change = after - before
        moved = np.abs(change).sum() / 2
        if moved < 1e-9:
            return ""

        def crops(flow: Floats) -> str:
            """The one or two crops that make up most of a flow."""
            first, second = np.argsort(-flow)[:2]
            if flow[first] >= 0.9 * moved:
                return options[first].lower()
            if flow[first] + flow[second] >= 0.9 * moved:
                return f"{options[first]} and {options[second]}".lower()
            return f"{options[first]}, {options[second]} and others".lower()

        amount = f"{moved:.1%}" if moved >= SMALLEST_MOVE else f"less than {SMALLEST_MOVE:.1%}"
        return f"Move {amount} of the land from {crops(-change)} to {crops(change)}"
