"""The default test on pools of more than ``fused.LARGE`` rows."""

import numpy as np
import pytest
from scipy.stats import binom

from hdiv_core import SquaredLoss, two_sample_test
from hdiv_core.inference.hdiv import fused, large, mixture
from hdiv_core.inference.hdiv.pool import make_pool


@pytest.fixture
def always_large(monkeypatch):
    monkeypatch.setattr(fused, "LARGE", 0)
    monkeypatch.setattr(large, "_MOST_IN_FULL", 0)


@pytest.mark.parametrize(("most_in_full", "in_full"), [(0, []), (15_000, [2, 3])])
def test_the_mixtures_gain_what_the_full_fits_gain(monkeypatch, most_in_full, in_full):
    monkeypatch.setattr(large, "_MOST_IN_FULL", most_in_full)
    monkeypatch.setattr(large, "_REFINEMENTS", 0)  # so that both start from one fit
    rng = np.random.default_rng(0)
    x, y = rng.normal(size=(2, 2500, 4)) + 1.5 * rng.integers(2, size=(2, 2500, 1))
    pool = make_pool(x, y, 39, rng)
    full, short = (
        mixture.models(pool, np.random.default_rng(1), steps=large._STEPS),
        large.models(pool, np.random.default_rng(1)),
    )
    for k, one, other in zip(mixture.ladder(5000, 4), full, short, strict=False):
        assert np.array_equal(other.gain, one.gain) == (k in in_full)
        ours, theirs = other.gain.sum(axis=0), one.gain.sum(axis=0)
        assert np.std(ours - theirs) < 0.2 * np.std(theirs)
        np.testing.assert_allclose(other.pooled, one.pooled, rtol=1e-5)


def test_a_difference_is_found_and_placed_with_progress():
    rng, steps = np.random.default_rng(0), []
    x, y = rng.normal(0, 1, (2500, 2)), rng.normal(0, 1.15, (2000, 2))
    result = two_sample_test(x, y, n_resamples=99, progress=lambda *step: steps.append(step))
    assert result.pvalue == 0.01
    assert (result.witness([[0, 0], [2.5, 2.5]]) > 0).tolist() == [True, False]
    assert steps == [(done, 14) for done in range(1, 15)]


@pytest.mark.parametrize("options", [{}, {"loss": SquaredLoss()}])
def test_small_samples_report_progress_too(options):
    steps = []
    two_sample_test(
        range(9), range(9), n_resamples=9, progress=lambda *s: steps.append(s), **options
    )
    assert steps[-1][0] == steps[-1][1]


def test_every_witness_is_positive_where_x_is_denser(always_large):
    rng = np.random.default_rng(0)
    pool = make_pool(rng.normal(-1, 1, (300, 1)), rng.normal(1, 1, (200, 1)), 1, rng)
    for model in large.models(pool, rng):
        assert (model.witness(pool.transform(np.array([[-2.0], [2.0]]))) > 0).tolist() == [
            True,
            False,
        ]


def test_labellings_in_batches_give_the_same_statistics(always_large, monkeypatch):
    x, y = np.random.default_rng(0).normal(size=(2, 100, 2))
    whole = two_sample_test(x, y, n_resamples=49)
    monkeypatch.setattr(large, "_LABELLINGS", 7)
    parts = two_sample_test(x, y, n_resamples=49)
    np.testing.assert_allclose(parts.null_distribution, whole.null_distribution, atol=0.01)


DRAWS = {
    "heavy tails": lambda rng, n: rng.standard_cauchy((n, 3)),
    "ties": lambda rng, n: rng.integers(2, size=(n, 2)),
    "equal columns": lambda rng, n: rng.exponential(size=(n, 1)) * [1, 2],
    "wide": lambda rng, n: rng.normal(size=(n, 30)),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("sizes", [(150, 150), (300, 5)])
@pytest.mark.parametrize("kind", DRAWS)
def test_awkward_samples_keep_the_level_and_some_power(always_large, kind, sizes):
    rng = np.random.default_rng(0)
    pairs = [[DRAWS[kind](rng, n) for n in sizes] for _ in range(12)]
    alarms = sum(two_sample_test(x, y, n_resamples=19).pvalue <= 0.05 for x, y in pairs)
    assert alarms <= binom.ppf(0.999, 12, 0.05)
    assert two_sample_test(pairs[0][0], pairs[0][1] + 20, n_resamples=19).pvalue == 0.05


def test_equal_constants_do_not_differ(always_large):
    assert two_sample_test(np.ones(50), np.ones(60), n_resamples=19).pvalue == 1
