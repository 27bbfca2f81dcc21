"""Reference results on the real table of world stations."""

import pytest

from tests.weather import run

EXAMPLE = {"min_years": 15, "permutations": 999, "exclude_breaks": False}
IGNORE = EXAMPLE | {"serial_correlation": "ignore"}
SQUARED = {"loss": "(temperature - a)**2", "actions": {"start": -25, "stop": 35, "step": 0.25}}


def test_the_example_spec(world):
    result = run(world, "formula", IGNORE, **SQUARED)
    assert (len(result.table), len(result.tested)) == (4263, 580)
    assert len(result.changed) / 580 == pytest.approx(0.73, abs=0.02)
    tokyo = result.table.loc["476620"]
    costs = tokyo[["h_divergence", "regret", "impact"]].tolist()
    assert costs == pytest.approx([0.06816, 0.32, -0.28647], abs=5e-6)
    assert tokyo[["action_before", "action_after", "country"]].tolist() == ["16.0", "16.5", "JPN"]


@pytest.mark.parametrize("settings", [IGNORE, EXAMPLE])
def test_odd_against_even_years_finds_almost_nothing(world, settings):
    periods = {"before": list(range(1981, 2020, 2)), "after": list(range(1982, 2020, 2))}
    result = run(world, "formula", settings | periods, **SQUARED)
    assert len(result.tested) > 550
    assert len(result.changed) <= 3


def test_allowing_for_serial_correlation_keeps_at_least_half(world):
    assert len(run(world, "formula", EXAMPLE, **SQUARED).changed) >= 290


@pytest.mark.parametrize("kind", ["crop-shares", "crop-choice", "energy-mix"])
def test_the_named_decisions_keep_the_identities(world, kind):
    tested = run(world, kind).tested
    assert len(tested) > 200
    assert tested["h_divergence"].between(0, tested["regret"] / 2).all()
    assert (tested["regret_share"] < 0.5).all()
    assert ((tested["advice"] == "") == (tested["regret"] == 0)).all()
