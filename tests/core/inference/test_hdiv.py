"""The two-sample tests whose statistic is an H-divergence."""

import itertools
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binom, multivariate_normal
from sklearn.mixture import GaussianMixture
from sklearn.neighbors import KernelDensity

from hdiv_core import SquaredLoss, TableLoss, h_divergence, two_sample_test
from hdiv_core.inference.hdiv import em, kde, mixture, refit
from hdiv_core.inference.hdiv.pool import make_pool

FAST = ["hdiv", "hdiv-kde", "hdiv-gmm", "hdiv-angular"]


def samples(n_x=60, n_y=60, shift=0.0, d=2, seed=0):
    rng = np.random.default_rng(seed)
    return rng.normal(size=(n_x, d)), rng.normal(size=(n_y, d)) + shift


@pytest.mark.parametrize("method", FAST)
@pytest.mark.parametrize("phi", ["js", "min", 2, lambda theta, lam: theta + 2 * lam])
def test_a_plain_difference_is_found_with_any_phi(method, phi):
    x, y = samples(150, 90, shift=1.5)
    result = two_sample_test(x, y / 4, method=method, phi=phi, n_resamples=99)
    assert (result.pvalue, result.method, len(result.null_distribution)) == (0.01, method, 99)


@pytest.mark.parametrize("method", FAST)
def test_the_witness_is_positive_where_x_is_denser(method):
    x, y = samples(300, 300, shift=1.0)
    at_x, at_y = two_sample_test(x, y, method=method, n_resamples=19).witness([[0, 0], [1, 1]])
    assert at_x > 0 > at_y


@pytest.mark.parametrize(
    ("options", "trials"),
    [
        ({"method": "hdiv"}, 100),
        ({"method": "hdiv-kde", "centres": 15, "phi": "min"}, 300),
        ({"method": "hdiv-angular"}, 300),
        ({"loss": SquaredLoss()}, 1000),
    ],
)
def test_false_alarms_with_ties_and_unequal_sizes(options, trials):
    """One seed serves every trial, as it does for a user who keeps the default."""
    tables = np.random.default_rng(1).integers(0, 3, size=(trials, 28, 2))
    pvalues = [two_sample_test(t[:8], t[8:], n_resamples=19, **options).pvalue for t in tables]
    assert np.sum(np.array(pvalues) <= 0.05) <= binom.ppf(0.999, trials, 0.05)


def test_a_users_own_loss_agrees_with_enumerating_every_split():
    x, y = samples(4, 5, shift=1.0, d=1)
    loss, pooled = TableLoss(lambda x, a: abs(x[:, 0] - a), [-1, 0, 1]), np.vstack([x, y])
    every = [
        h_divergence(pooled[list(rows)], np.delete(pooled, rows, axis=0), loss)
        for rows in itertools.combinations(range(9), 4)
    ]
    result = two_sample_test(x, y, loss=loss, n_resamples=1999)
    assert result.statistic == pytest.approx(every[0])
    assert result.pvalue == pytest.approx(np.mean(np.array(every) >= every[0] - 1e-12), abs=0.035)


def test_the_kernel_density_gain_equals_a_loop_over_points():
    pool = make_pool(*samples(200, 130, shift=0.5), 2, np.random.default_rng(0))
    (model,) = kde.models(pool, np.array([0.4]), most_centres=300)
    for labelling, in_x in enumerate(pool.in_x):
        gains = []
        for i, point in enumerate(pool.points):
            others = np.setdiff1d(np.arange(300), i)
            kernel = np.exp(-((pool.points[others] - point) ** 2).sum(axis=1) / (2 * 0.4**2))
            own_side = kernel[in_x[others] == in_x[i]].mean()
            gains.append(np.log((own_side * len(others) + 0.2) / (kernel.sum() + 0.2)))
        expected = [np.mean(gains, where=side) for side in (in_x, ~in_x)]
        assert model.gain[:, labelling] == pytest.approx(expected, abs=1e-5)


def test_one_gaussian_gives_the_divergence_of_the_textbook():
    x, y = samples(3000, 3000, shift=0.6, d=3)

    def entropy(points):
        return multivariate_normal(cov=np.cov(points.T, bias=True)).entropy()

    expected = entropy(np.vstack([x, y])) - (entropy(x) + entropy(y)) / 2
    found = two_sample_test(x, y, method="hdiv-gmm", components=1, n_resamples=9)
    assert found.statistic == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("d", [2, 5, 30])
def test_a_fitted_mixture_is_as_likely_as_scikit_learns(d):
    rng = np.random.default_rng(d)
    points = rng.normal(0, 1.5, (4, d))[rng.integers(4, size=800)] + rng.normal(0, 0.4, (800, d))
    ours = em.expectation(em.fit(points, 4, rng)[None], em.Gaussians(d).features(points))[0].mean()
    kind = "full" if d <= em.MOST_FULL else "diag"
    theirs = GaussianMixture(4, covariance_type=kind, n_init=3, random_state=0).fit(points)
    assert ours == pytest.approx(theirs.score(points), abs=0.02)


def test_batches_of_labellings_do_not_change_the_result(monkeypatch):
    whole = two_sample_test(*samples(), method="hdiv-gmm", components=3, n_resamples=49)
    monkeypatch.setattr(mixture, "_BATCH", 2000)
    parts = two_sample_test(*samples(), method="hdiv-gmm", components=3, n_resamples=49)
    assert parts.null_distribution == pytest.approx(whole.null_distribution, abs=1e-5)


def test_units_and_constant_columns_change_nothing():
    x, y = samples(shift=0.3)
    plain = two_sample_test(x, y, n_resamples=99)
    odd = [np.column_stack([s * [1e-9, 1e200] + [5, 0], np.full(60, 7)]) for s in (x, y)]
    assert two_sample_test(*odd, n_resamples=99).pvalue == plain.pvalue


def test_a_missing_value_code_does_not_hide_a_difference():
    x, y = samples(shift=1.5, d=1)
    x[0] = -99999
    assert two_sample_test(x, y, n_resamples=99).pvalue == 0.01


@pytest.mark.parametrize("method", FAST)
def test_samples_that_cannot_differ_give_a_p_value_of_one(method):
    assert two_sample_test(np.ones((9, 2)), np.ones((14, 2)), method=method).pvalue == 1


@pytest.mark.parametrize("method", FAST[:3])
def test_duplicate_rows_and_more_columns_than_rows(method):
    coins = np.repeat([0, 1], [45, 5]), np.repeat([0, 1], [10, 30])
    assert two_sample_test(*coins, method=method, n_resamples=99).pvalue == 0.01
    wide = samples(15, 15, shift=0.7, d=200)
    assert two_sample_test(*wide, method=method, n_resamples=99).pvalue <= 0.02


def test_angles_wrap_around():
    rng = np.random.default_rng(0)
    x, y = rng.vonmises(np.pi, 2, (2, 200, 3))
    signed = two_sample_test(x, y, method="hdiv-angular")
    turned = two_sample_test(x, y % (2 * np.pi), method="hdiv-angular")
    assert turned.statistic == pytest.approx(signed.statistic)


def test_memory_is_bounded_at_twenty_thousand_points_a_side():
    x, y = samples(20_000, 20_000, shift=0.1, d=4)
    tracemalloc.start()
    try:
        assert two_sample_test(x, y, n_resamples=19).pvalue == 0.05
        assert tracemalloc.get_traced_memory()[1] < 200e6
    finally:
        tracemalloc.stop()


def test_the_papers_procedure_tunes_and_finds_a_difference():
    result = two_sample_test(*samples(shift=3.0), method="hdiv-refit", components=1, n_resamples=19)
    assert result.pvalue == 0.05
    assert result.details["phi"] in ("js", 2, "min")


def test_a_seed_repeats_the_result():
    first, again, other = (two_sample_test(*samples(), n_resamples=49, rng=s) for s in (1, 1, 2))
    assert first.statistic == again.statistic != other.statistic


X, Y = samples()


@pytest.mark.parametrize(
    ("x", "y", "options", "message"),
    [
        (np.where(X[3, 1] == X, np.nan, X), Y, {}, "x has a missing .* row 3, column 1"),
        (X, Y[:2], {}, "at least 4 rows; y has 2"),
        (X, Y[:, :1], {}, "x has 2 and y has 1"),
        (pd.DataFrame(X, columns=["a", "b"]), pd.DataFrame(Y, columns=["b", "a"]), {}, "order"),
        ([["a"]] * 5, Y, {}, "x is not a table of numbers"),
        (X[None], Y, {}, "one row for each observation"),
        (X, Y, {"method": "hdiv_gmm"}, "Did you mean 'hdiv-gmm'"),
        (X, Y, {"n_resamples": 0}, "n_resamples must be a positive"),
        (X, Y, {"components": 3}, "no option 'components'. Its options are loss, phi"),
        (X, Y, {"loss": SquaredLoss}, "loss must be an object"),
        (X, Y, {"method": "hdiv-gmm", "components": 2.5}, "components must be a positive whole"),
        (X, Y, {"method": "hdiv-gmm", "components": 500}, "too many for 120 rows"),
        (X, Y, {"method": "hdiv-kde", "bandwidth": -1}, "bandwidth must be a positive"),
        (X * 90, Y, {"method": "hdiv-angular"}, "radians"),
        (X, Y, {"method": "hdiv-refit", "train_fraction": 1}, "between 0 and 1"),
    ],
)
def test_bad_input_is_named(x, y, options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        two_sample_test(x, y, **options)


def test_the_reference_density_is_that_of_scikit_learn():
    points = np.random.default_rng(0).normal(size=(150, 3))
    expected = -KernelDensity(bandwidth=0.3).fit(points).score_samples(points).mean()
    assert refit.kde_entropy(0.3)(points, None) == pytest.approx(expected)
