"""The numbers that a map can show, in the user's words."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

import pandas as pd

from dashboard.text import phrases, words
from data_pipelines.results.grades import is_sound
from data_pipelines.results.result import Result


@dataclass(frozen=True)
class Measure:
    column: str
    label: str
    explanation: str
    #: What a share is of. Without it or an ``own_unit``, the measure is in the decision's unit.
    percent_of: str = ""
    signed: bool = False
    #: Whose grade it has: the advice's, the damage's, or the advice's whether or not members agree.
    #: Today's plan has none.
    finding: Literal["advice", "damage", "members", "plan"] = "advice"
    own_unit: str = ""
    factor: float = 1
    #: What a value below zero is.
    negative: str = "Gain of"
    #: For a column of options: each one's amount.
    amounts: Mapping[str, float] = field(default_factory=dict, compare=False, repr=False)

    def unit(self, result: Result) -> str:
        if not self.percent_of:
            return self.own_unit or result.unit
        members = words.members(result)
        return f"% of {self.percent_of.format(stake=result.spec.decision.stake, members=members)}"

    def title(self, result: Result) -> str:
        return f"{self.label.removesuffix(', as a share')} ({self.unit(result)})"

    def values(self, table: pd.DataFrame) -> pd.Series:
        if self.amounts:
            return table[self.column].map(self.amounts)
        values = table[self.column].astype(float) * (100 if self.percent_of else self.factor)
        return values.where(table["regret"] > 0) if self.column == "agreement" else values

    def said(self, value: float, unit: str) -> str:
        size = f"{phrases.number(abs(value))}{'' if unit.startswith('%') else ' '}{unit}"
        return f"{self.negative} {size}" if value < 0 else size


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
            "damage",
            "Damage under the old plan",
            "All that the change in climate costs if the old plan is kept. A new plan may avoid "
            "some of it.",
            signed=True,
            finding="damage",
        ),
        Measure(
            "damage_total",
            "Total damage",
            "The damage, times the people, land, floor or electricity that it falls on.",
            signed=True,
            finding="damage",
            own_unit="million USD a year",
            factor=1e-6,
        ),
        Measure(
            "regret_total",
            "Total cost of keeping the old plan",
            "That cost, times the people, land, floor or electricity that it falls on.",
            own_unit="million USD a year",
            factor=1e-6,
        ),
        Measure(
            "regret_share",
            "Cost of keeping the old plan, as a share",
            "The same loss, as a share of all that is at stake.",
            percent_of="{stake}",
        ),
        Measure(
            "agreement",
            "Agreement on the new plan",
            "The share of the possible climates in which the new plan does better than the old.",
            percent_of="{members}",
            finding="members",
        ),
        Measure(
            "regret_low",
            "Gain from the new plan, low end",
            "The new plan gains more than this in 95% of the possible climates.",
            signed=True,
            finding="members",
            negative="Loss of",
        ),
        Measure(
            "regret_high",
            "Gain from the new plan, high end",
            "The new plan gains less than this in 95% of the possible climates.",
            finding="members",
            negative="Loss of",
        ),
        Measure(
            "information_value",
            "Worth of knowing the climate",
            "What a plan made for the climate that turns out true would gain on top of the new "
            "plan. Where that exceeds the new plan's own gain, it pays to wait and learn.",
            finding="members",
        ),
        Measure(
            "h_divergence",
            "Cost of one plan for both periods",
            "What is lost by using one compromise throughout, instead of the best choice for each "
            "period. This is the H-divergence, which on observed years is tested against chance.",
        ),
        Measure(
            "impact",
            "Change that this choice cannot avoid",
            "How much worse off the second period is, even with the best choice in each. Below "
            "zero it is better off.",
            signed=True,
            finding="damage",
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
    """The measures that a result has. The cost of keeping the old plan comes first."""
    if words.is_unknown(result):
        cost = f"What the best plan costs in the weather of {phrases.period(result.spec.before)}."
        total = Measure("loss_before", "Cost of the best plan", cost, finding="plan")
        return [*_todays_plan(result), total]
    if not result.spec.decision.has_action:
        return [SIZE_OF_CHANGE]
    absent = {
        "change_share": not result.is_observed,
        **{name: result.table[name].isna().all() for name in ("damage_total", "regret_total")},
    }
    costs = [
        measure
        for measure in MEASURES.values()
        if not absent.get(measure.column, measure.finding == "members" and result.members is None)
    ]
    return [*costs, *_todays_plan(result)]


def leading_measure(result: Result) -> Measure:
    """The damage, or today's plan if no change is known. Observed years test only the regret."""
    measures = measures_of(result)
    if result.is_observed or MEASURES["damage"] not in measures:
        return measures[0]
    plan = _todays_plan(result)
    return plan[-1] if plan and not is_sound(result.table).any() else MEASURES["damage"]


def _todays_plan(result: Result) -> list[Measure]:
    """Each amount of the first period's plan, which is known even where the change is not."""
    decision, when = result.spec.decision, phrases.period(result.spec.before)
    about, options = f"The best {decision.choice} for the weather of {when}.", decision.options()
    measures = []
    for axis, places in (decision.axes(options) if options else {}).items():
        name, _, unit = axis.removesuffix(")").partition(" (")
        amounts = dict(zip(options, places, strict=True))
        label = f"{name} in the best plan for {when}"
        measures.append(
            Measure("action_before", label, about, finding="plan", own_unit=unit, amounts=amounts)
        )
    return measures
