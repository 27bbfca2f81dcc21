import numpy as np
import pytest

from hdiv_core.periods.ensemble import compare_members, spread
from hdiv_core.periods.rules import Allocate, MatchMean, PickOne


def test_a_worked_case():
    # Options by climate: today, and three members. The last option is ruled out.
    means = np.array([[[1, 5, 6, 1], [2, 2, 2, 3], [9, 1, 9, 9], [np.nan] * 4]], dtype=float)
    found = compare_members(means, PickOne())
    assert found["plan_after"].tolist() == [[0, 1, 0, 0]]
    assert found["regret"] == pytest.approx(4 - 7 / 3)
    assert found["member_regret"].tolist() == [[3, 4, -2]]
    assert found["member_damage"].tolist() == [[4, 5, 0]]
    assert found["information_value"] == pytest.approx(7 / 3 - (1 + 2 + 1) / 3)
    ranges = spread({"regret": found["member_regret"]})
    assert ranges["agreement"] == pytest.approx(2 / 3)
    assert (ranges["regret_low"], ranges["regret_high"]) == pytest.approx((-1.5, 3.9))


@pytest.mark.parametrize("rule", [PickOne(), Allocate(np.full(5, 0.7)), MatchMean()])
def test_the_members_average_to_the_mixture(rule):
    found = compare_members(np.random.default_rng(0).normal(size=(5, 4, 8)) / 3, rule)
    np.testing.assert_allclose(found["member_regret"].mean(axis=1), found["regret"], atol=1e-12)
    damage = found["regret"] + found["impact"]
    np.testing.assert_allclose(found["member_damage"].mean(axis=1), damage)
    knowing = found["impact"] - found["member_impact"].mean(axis=1)
    np.testing.assert_allclose(knowing, found["information_value"], atol=1e-12)
