"""How far a finding can be trusted, from the codes of the checks that it failed."""

from collections.abc import Collection, Mapping
from typing import Any

import numpy as np
import pandas as pd

GRADES = ("none", "low", "medium", "high")
#: Each flag with the best grade that a finding can have with it, the gravest first.
FLAGS = {
    "undetectable": "none",
    "break": "low",
    "unshared": "low",
    "small_step": "low",
    "station_wind": "low",
    "projected_wind": "low",
    "past_rain": "low",
    "less_for_more_rain": "low",
    "no_skill": "low",
    "outside_model": "low",
    "members_disagree": "low",
    "doubtful_year": "low",
    "beyond_table": "low",
    "mild": "low",
    "thin_coverage": "low",
    "unmapped": "low",
    "one_station": "medium",
    "dominant_station": "medium",
    "no_neighbours": "medium",
    "members_split": "medium",
    "held": "medium",
    "edge_of_choices": "medium",
    "crops_left_out": "medium",
    "little_skill": "medium",
    "no_direction": "medium",
    "extrapolated": "medium",
    "snow": "medium",
    "rain_alone": "medium",
    "no_farmland": "high",
    "unplaced": "high",
    "includes_russia": "high",
}
#: Below these shares of the members, a finding is ``members_disagree`` and ``members_split``.
MOST_MEMBERS, NEARLY_ALL_MEMBERS = 2 / 3, 0.9
OF_MEMBERS = ("members_disagree", "members_split")
#: Flags that bear on which action to take, and not on the damage.
OF_ADVICE = (*OF_MEMBERS, "no_skill", "no_direction")


def flag_column(checks: Mapping[str, Any], rows: int) -> list[str]:
    """For each row, the codes of the checks that are true there, with spaces between them."""
    codes = np.array(sorted(checks, key=list(FLAGS).index), dtype=object)
    failed = np.array([np.broadcast_to(checks[code], rows) for code in codes], dtype=bool)
    return [" ".join(codes[row]) for row in failed.reshape(len(codes), rows).T]


def has_flag(rows: pd.DataFrame, code: str) -> pd.Series:
    return rows["flags"].isin([flags for flags in rows["flags"].unique() if code in flags.split()])


def grade_of(flags: str) -> str:
    """The lowest grade among some flags'. One from a later release counts as low."""
    return min((FLAGS.get(code, "low") for code in flags.split()), key=GRADES.index, default="high")


def graded(rows: pd.DataFrame) -> pd.Series:
    """The grade of each station or region. One without numbers has none."""
    grades = {flags: grade_of(flags) for flags in rows["flags"].unique()}
    return rows["flags"].map(grades).where(rows["regret"].notna(), "none").astype(str)


def is_sound(rows: pd.DataFrame) -> pd.Series:
    """Whether each finding may be a headline, be ranked, or be given as advice."""
    return rows["grade"].isin(["medium", "high"])


def agreement_checks(rows: pd.DataFrame) -> dict[str, pd.Series]:
    """Whether the members agree that a switch of plans gains. Without a switch they pass."""
    agreement = rows["agreement"].where(rows["regret"] > 0)
    return {
        "members_disagree": agreement < MOST_MEMBERS,
        "members_split": agreement.between(MOST_MEMBERS, NEARLY_ALL_MEMBERS, inclusive="left"),
    }


def without(
    rows: pd.DataFrame, codes: Collection[str], added: Mapping[str, pd.Series] | None = None
) -> pd.DataFrame:
    """The rows graded anew, without some flags and with the ``added`` checks."""
    found = rows["flags"].astype(str)
    for code, failed in (added or {}).items():
        found = found.mask(failed, found + f" +{code}")
    order = {code: place for place, code in enumerate(FLAGS)}

    def kept(flags: str) -> str:
        left = [code.removeprefix("+") for code in flags.split() if code not in codes]
        return " ".join(sorted(left, key=lambda code: order.get(code, 0)))

    rows = rows.assign(flags=found.map({flags: kept(flags) for flags in found.unique()}))
    return rows.assign(grade=graded(rows))


def of_damage(rows: pd.DataFrame) -> pd.DataFrame:
    """The rows with the flags and grade of their damage, which can be firm where advice is not."""
    signs = pd.DataFrame({"agreement": rows["damage_agreement"], "regret": rows["damage"].abs()})
    return without(rows, OF_ADVICE, agreement_checks(signs))
