"""One sector in a place: what the new climate costs, and which choice should change.

These are two findings, each with its own grade. The damage can be firm where the advice is not.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from data_pipelines.analysis.assessment.area import Area
from data_pipelines.analysis.by_region import SHARED_FLAG, THIN_COVERAGE
from data_pipelines.results.grades import (
    FLAGS,
    OF_ADVICE,
    agreement_checks,
    flag_column,
    graded,
    has_flag,
    is_sound,
)
from data_pipelines.results.result import NEGLIGIBLE, Result
from hdiv_core.arrays import Floats
from hdiv_core.periods.block import TAIL

_MEANS = ["damage", "regret", "stake", "information_value", "amount_before", "amount_after"]
_MEANS += ["failure_before", "failure_after"]
#: Advice is given for a place when it holds for provinces with this share of the exposure.
WIDE_ENOUGH = 0.1
#: A total below this, in USD a year, is negligible in any place.
LEAST_TOTAL = 1000


@dataclass(frozen=True)
class Action:
    """The change of plan that gains most, in the provinces where it is sound."""

    provinces: pd.DataFrame  # rows of the result, the one that matters most first
    share: float  # of the place's exposure, that they have
    figures: pd.Series  # as ``Sector.figures``, for those provinces


@dataclass(frozen=True)
class Sector:
    result: Result  # at the provinces of the area
    area: Area

    @property
    def kind(self) -> str:
        return self.result.spec.decision.kind

    @cached_property
    def amounts(self) -> pd.Series:
        """The exposure within the place, by province with a result. NaN without a total."""
        return self.result.tested["exposure"] * self.area.shares[self.result.tested.index]

    @cached_property
    def weights(self) -> pd.Series:
        """By province with a result: the exposure, or else the people."""
        people = pd.Series(self.area.weights)[self.result.tested.index]
        return self.amounts.fillna(0) if self.amounts.sum() > 0 else people

    @cached_property
    def figures(self) -> pd.Series:
        """The damage to the place as a whole; see ``_summed``. Empty without any result."""
        if self.result.tested.empty:
            return pd.Series(dtype=float)
        figures = self._summed(self.result.tested.index, "damage")
        if self.coverage < THIN_COVERAGE:
            figures["flags"], figures["grade"] = f"thin_coverage {figures['flags']}".strip(), "low"
        return figures

    @property
    def coverage(self) -> float:
        """The share of the people who live in provinces with a result. Crops need no people."""
        people = pd.Series(self.area.weights)
        covered = float(people[self.result.tested.index].sum() / people.sum())
        return 1.0 if self.result.harvests is not None else covered

    @property
    def is_sound(self) -> bool:
        return not self.figures.empty and self.figures["grade"] in ("medium", "high")

    @property
    def matters(self) -> bool:
        """Whether the damage, or the gain, is more than negligible."""
        figures = self.figures
        if figures.empty or abs(figures["damage_total"]) < LEAST_TOTAL:
            return False
        return abs(figures["damage"]) >= NEGLIGIBLE * figures["stake"] > 0

    @property
    def is_ranked(self) -> bool:
        """Whether it has a total that may be set against the other sectors'."""
        return self.is_sound and self.matters and pd.notna(self.figures["damage_total"])

    @cached_property
    def provinces(self) -> pd.DataFrame:
        """The result's rows with the totals within the place, and the grade of the damage."""
        rows = self.result.tested
        if rows.empty:
            return rows
        rows = rows.assign(damage_total=rows["damage"] * self.amounts)
        checks = {code: has_flag(rows, code) for code in FLAGS if code not in OF_ADVICE}
        return _graded(rows, checks, self._members("damage", rows.index))

    @cached_property
    def action(self) -> Action | None:
        rows = self.result.sound
        rows = rows[rows["direction"] != ""]
        if rows.empty or not self.area.people.any():
            return None
        gains = (rows["regret"] * self.weights[rows.index]).sort_values(ascending=False)
        direction = gains.groupby(rows["direction"]).sum().idxmax()
        rows = rows.loc[gains.index].loc[lambda rows: rows["direction"] == direction]
        share = float(self.weights[rows.index].sum() / self.weights.sum())
        if share < WIDE_ENOUGH:
            return None
        action = Action(rows, share, self._summed(rows.index, "regret"))
        return action if is_sound(action.figures.to_frame().T).item() else None

    def _members(self, cost: str, provinces: pd.Index) -> Floats:
        assert self.result.members is not None
        return self.result.members[cost].sel(station=provinces.to_numpy(str)).to_numpy()

    def _summed(self, provinces: pd.Index, finding: str) -> pd.Series:
        """Weighted means of some provinces, with totals, ranges and the grade of one finding.

        ``finding`` is "damage" or "regret". ``agreement`` is then the share of members in which
        that cost has the sign of their mean.
        """
        rows, weights = self.result.table.loc[provinces], self.weights[provinces].to_numpy() + 1e-12
        weights, exposure = weights / weights.sum(), self.amounts[provinces].sum(min_count=1)
        figures = dict(zip(_MEANS, weights @ rows[_MEANS].to_numpy(), strict=True))
        by_member = {
            cost: weights @ self._members(cost, provinces) for cost in ("damage", "regret")
        }
        for cost, values in by_member.items():
            low, high = np.quantile(values, [TAIL, 1 - TAIL])
            for end, value in {"": figures[cost], "_low": low, "_high": high}.items():
                figures |= {f"{cost}{end}": value, f"{cost}_total{end}": value * exposure}
        codes = [code for code in FLAGS if finding == "regret" or code not in OF_ADVICE]
        checks = {code: weights @ has_flag(rows, code) >= SHARED_FLAG for code in codes}
        whole = pd.DataFrame([figures | {"exposure": exposure}])
        return _graded(whole, checks, by_member[finding][None]).iloc[0]

    @cached_property
    def within(self) -> Result:
        """The result with only the harvests that lie within the place."""
        harvests = self.result.harvests
        if harvests is None:
            return self.result
        shares = self.area.shares[harvests["station"].to_numpy()].to_numpy()
        return replace(self.result, harvests=harvests.assign(area_ha=harvests["area_ha"] * shares))


def _graded(rows: pd.DataFrame, checks: dict[str, pd.Series], by_member: Floats) -> pd.DataFrame:
    """The rows with the flags and grade of a cost, from its values as (row, member)."""
    mean = by_member.mean(axis=1, keepdims=True)
    rows = rows.assign(agreement=(np.sign(by_member) == np.sign(mean)).mean(axis=1))
    checks = checks | agreement_checks(rows.assign(regret=np.abs(mean[:, 0])))
    rows["flags"] = flag_column(checks, len(rows))
    return rows.assign(grade=graded(rows))
