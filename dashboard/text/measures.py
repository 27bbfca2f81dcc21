"""The numbers that a map can show, in the analyst's words."""

from dataclasses import dataclass

import pandas as pd

from data_pipelines.results.result import Result


@dataclass(frozen=True)
class Measure:
    column: str
    label: str
    explanation: str
    #: What a share is of. Without it, the measure is in the decision's unit.
    percent_of: str = ""
    signed: bool = False

    def unit(self, result: Result) -> str:
        if not self.percent_of:
            return result.unit
        return f"% of {self.percent_of.format(stake=result.spec.decision.stake)}"

    def values(self, table: pd.DataFrame) -> pd.Series:
        return table[self.column] * (100 if self.percent_of else 1)


#: The one number of an analysis that has no action, and so no costs.
SIZE_OF_CHANGE = Measure(
    "h_divergence",
    "Size of the change in weather",
    "An index of how unlike the two periods' years are: 0 when they are alike, and never above 2. "
    "It is the squared maximum mean discrepancy (MMD²), not a cost.",
)

MEASURES = {
    measure.column: measure
    for measure in (
        Measure(
            "regret",
            "Cost of keeping the old plan",
            "What is lost in the second period by staying with the first period's best choice.",
        ),
        Measure(
            "regret_share",
            "Cost of keeping the old plan, as a share",
            "The same loss, as a share of all that is at stake.",
            percent_of="{stake}",
        ),
        Measure(
            "h_divergence",
            "Cost of one plan for both periods",
            "What is lost by using one compromise throughout, instead of the best choice for each "
            "period. This is the H-divergence, the number that is tested against chance.",
        ),
        Measure(
            "impact",
            "Change that this choice cannot avoid",
            "How much worse off the second period is, even with the best choice in each. Below "
            "zero it is better off. Whether a change is detected says nothing about this number.",
            signed=True,
        ),
        Measure(
            "change_share",
            "How often the best choice changes",
            "The years of each period are drawn again at random, many times. This is the share of "
            "those draws in which the two periods have different best choices.",
            percent_of="draws",
        ),
    )
}


def measures_of(result: Result) -> list[Measure]:
    """The measures that mean something for a result, the main one first."""
    if not result.spec.decision.has_action:
        return [SIZE_OF_CHANGE]
    return [m for m in MEASURES.values() if result.is_observed or m.column != "change_share"]
