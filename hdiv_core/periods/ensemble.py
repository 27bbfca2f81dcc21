"""Compare a climate with an equal mixture of its possible successors, the members.

The change was put in by construction, so nothing is shuffled. The evidence is how far the members
agree. They ride on the axis that resamples use in a test.
"""

import numpy as np

from hdiv_core.arrays import Floats
from hdiv_core.periods import block as blocks
from hdiv_core.periods import costs
from hdiv_core.periods.block import TAIL
from hdiv_core.periods.rules import Rule
from hdiv_core.periods.statistic import Statistic


def compare_members(means: Floats, rule: Rule, phi: str | float = "js") -> dict[str, Floats]:
    """The costs and best actions of ``costs.observe``, and the costs in each member.

    ``means`` is the mean loss as (station, option, climate), the first climate and then the
    members, with NaN for an option that a station lacks.

    ``member_regret`` (what the switch of plans gains, which can be negative), ``member_impact``
    and ``member_damage`` are (station, member).
    """
    block = blocks.Block(means, 1, rule, np.ones((3, len(means))), 0, Statistic(phi))
    found, members = costs.observe(block), means[..., 1:]
    members = np.where(np.isnan(members), np.inf, members)
    old, new = (rule.loss(found[f"plan_{name}"], members) for name in ("before", "after"))
    own_best, start = rule.entropy(members), found["loss_before"][:, None]
    by_member = {
        "member_regret": old - new,
        "member_impact": own_best - start,
        "member_damage": old - start,
        "information_value": (found["loss_after"] - own_best.mean(axis=1)).clip(0)[:, None],
    }
    found |= {name: costs.rounded(values, block.tolerance) for name, values in by_member.items()}
    return found | {"information_value": found["information_value"][:, 0]}


def spread(by_member: dict[str, Floats]) -> dict[str, Floats]:
    """The range of each cost over members, and their agreement, from arrays of (place, member)."""
    found = {"agreement": (by_member["regret"] > 0).mean(axis=1)}
    if (damage := by_member.get("damage")) is not None:
        sign = np.sign(damage.mean(axis=1, keepdims=True))
        found["damage_agreement"] = (np.sign(damage) == sign).mean(axis=1)
    for name, values in by_member.items():
        found[f"{name}_low"], found[f"{name}_high"] = np.quantile(values, [TAIL, 1 - TAIL], axis=1)
    return found
