"""What must hold for any decision, so that a new one is tested by being listed."""

import numpy as np
import pytest

from data_pipelines import bundled, library
from data_pipelines.analysis.preparation import prepare
from data_pipelines.decisions import DECISIONS
from data_pipelines.decisions.base import Decision
from data_pipelines.spec.spec import make_spec
from hdiv_core.periods.rules import MatchMean

OWN = {
    "formula": {"loss": "abs(temperature - a) * precipitation", "actions": [10, 12, 14]},
    "table": {"variable": "temperature", "points": [10, 15], "payoffs": {"A": [1, 0], "B": [0, 1]}},
}
every_decision = pytest.mark.parametrize("kind", DECISIONS)


@pytest.fixture(scope="module")
def sample():
    return library.load_input_data(bundled.SAMPLE)


def weather_of(sample, kind, **settings):
    spec = make_spec({**settings, "decision": {"kind": kind, **OWN.get(kind, {})}})
    prepared = prepare(sample, spec, ["108", "143", "156"])
    return spec.decision, prepared.climates(np.arange(3)).joined(), prepared.setup


def comparable(problem):
    """Kernel features are fixed only up to a rotation, so their dot products are compared."""
    losses = problem.losses.to_numpy()
    return losses @ losses.swapaxes(1, 2) if isinstance(problem.rule, MatchMean) else losses


@every_decision
@pytest.mark.parametrize("version", [1, 2])
def test_permuting_the_years_permutes_the_losses(sample, kind, version):
    decision, weather, setup = weather_of(sample, kind, version=version)
    order = np.random.default_rng(0).permutation(weather.sizes["year"])
    # The weather moves, and the years' labels and periods stay.
    labels = {name: c.variable for name, c in weather.coords.items() if "year" in c.dims}
    shuffled = decision.problem(weather.isel(year=order).assign_coords(labels), setup)
    original = decision.problem(weather, setup)
    expected = comparable(original)[:, order]
    if isinstance(original.rule, MatchMean):
        expected = expected[:, :, order]
    assert np.nanmax(np.ptp(expected, axis=1)) > 0
    np.testing.assert_allclose(comparable(shuffled), expected, rtol=1e-4, atol=1e-6)
    assert shuffled.applies.tolist() == original.applies.tolist()


@every_decision
def test_a_shortcut_to_the_means_agrees_with_the_years(sample, kind):
    decision, weather, setup = weather_of(sample, kind, projection={})
    weather = weather.isel(year=weather["climate"].to_numpy() <= 3)
    quick, plain = (
        each.mean_problem(decision, weather, setup) for each in (type(decision), Decision)
    )
    np.testing.assert_allclose(comparable(quick), comparable(plain), rtol=1e-3, atol=1e-6)
