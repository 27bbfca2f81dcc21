"""The tests as a user meets them: what they find, what they say, and what they refuse."""

import subprocess
import sys
from functools import partial

import numpy as np
import pytest
from scipy.optimize import approx_fprime
from sklearn.mixture import GaussianMixture

from hdiv_core import (
    gaussian_score,
    goodness_of_fit_test,
    independence_test,
    mixture_score,
    two_sample_test,
)
from hdiv_core.inference import goodness_of_fit, independence
from hdiv_core.inference.dependence.groups import Groups

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

TWO_SAMPLE = ["me", "me-grid", "scf", "mmd-linear"]
INDEPENDENCE, FIT = list(independence.METHODS), list(goodness_of_fit.METHODS)
ALL = TWO_SAMPLE + INDEPENDENCE + FIT
STANDARD = gaussian_score([0, 0], 1)


def normal(*shape, seed=1):
    return np.random.default_rng(seed).normal(size=shape)


def run(method, x, y, **options):
    test = two_sample_test if method in TWO_SAMPLE else independence_test
    test = goodness_of_fit_test if method in FIT else test
    return test(x, y, method=method, **{"n_resamples": 99} | options)


def violation(method, n=300, units=(1, 1)):
    """Arguments for which the null is false because of the second column."""
    x, y = normal(2, n, 2)
    if method in FIT:
        return (x + np.array([0, 1.5])) * units, gaussian_score([0, 0], np.square(units))
    if method in INDEPENDENCE:
        return x * units, x[:, 1] + y[:, 0] / 2
    return x * units, (y[: n * 2 // 3] + np.array([0, 2.5])) * units


@pytest.mark.parametrize("method", ALL)
def test_a_violation_is_found_in_any_units(method):
    plain, wild = (run(method, *violation(method, units=u)) for u in ((1, 1), (2.0**60, 2.0**-60)))
    assert plain.pvalue <= 0.01
    assert plain.method == method
    assert wild.statistic == pytest.approx(plain.statistic)
    if plain.importance is not None:
        assert plain.importance.sum() == pytest.approx(1)
        assert plain.importance[1] > 2 * plain.importance[0]
    if plain.locations is not None:
        assert wild.locations[:, :2] / [2.0**60, 2.0**-60] == pytest.approx(plain.locations[:, :2])


@pytest.mark.parametrize("method", ALL)
def test_true_nulls_are_seldom_rejected(method):
    """An exact test exceeds the bound once in 1,000 runs. The benchmarks have 1,000 trials."""
    samples = (normal(2, 50, 2, seed=seed) for seed in range(30))
    pvalues = [run(method, x, STANDARD if method in FIT else y).pvalue for x, y in samples]
    assert np.sum(np.array(pvalues) <= 0.2) <= 13


@pytest.mark.parametrize("method", sorted(set(ALL) - {"scf", "rdc", "hdiv"}))
def test_kernels_are_chosen_by_name(method):
    names = ["gaussian", "cauchy"]
    names += ["laplace"] if method.startswith(("hsic", "mmd")) else []
    names += ["polynomial"] if method in ("hsic", "hsic-nystrom", "mmd-linear") else []
    results = [run(method, *violation(method, 200), kernel=name) for name in names]
    assert all(result.pvalue <= 0.05 for result in results)
    assert len({result.statistic for result in results}) == len(names)
    if "polynomial" not in names:
        with pytest.raises(ValueError, match="kernel must be one of gaussian, "):
            run(method, *violation(method), kernel="polynomial")


@pytest.mark.parametrize("method", TWO_SAMPLE + INDEPENDENCE)
def test_degenerate_samples_work(method):
    x, y = violation(method)
    padded = partial(np.pad, pad_width=((0, 0), (1, 0)), constant_values=0.1)
    result = run(method, padded(x), padded(y) if method in TWO_SAMPLE else y)
    assert result.pvalue <= 0.02
    assert result.importance is None or result.importance[0] == 0
    assert run(method, np.full((30, 2), 0.1), np.full((30, 2), 0.1)).pvalue == 1
    assert run(method, np.sign(x), np.sign(y)).pvalue <= 0.05
    assert 0 < run(method, x[:20], y[:20]).pvalue <= 1
    assert 0 < run(method, *normal(2, 20, 60)).pvalue <= 1
    x[::50, 0] = 1e200
    assert 0 < run(method, x, y).pvalue <= 1
    with pytest.raises(ValueError, match="at least"):
        run(method, x[:3], y[:3])


@pytest.mark.parametrize("method", ["me", "me-grid", "scf", "nfsic", "nfsic-median"])
def test_features_that_few_rows_carry_are_permuted(method):
    x, y = np.zeros((2, 3000))
    x[:8], y[4:12] = 1, 1
    assert run(method, x, y).null_distribution is not None


@pytest.mark.parametrize("method", ["me", "scf", "mmd-linear"])
def test_the_witness_is_positive_where_x_is_denser(method):
    witness = run(method, *violation(method)).witness
    at_x, at_y = witness([[0, 0], [0, 2.5]])
    assert at_x > 0 > at_y
    with pytest.raises(ValueError, match="2 columns"):
        witness([0, 0])


@pytest.mark.parametrize("method", sorted(set(INDEPENDENCE) - {"rdc"}))
def test_the_witness_is_positive_where_pairs_are_common(method):
    common, rare = run(method, *violation(method)).witness([[0, 1, 1], [0, 1, -1]])
    assert common > 0 > rare


def test_me_finds_one_shifted_column_among_many():
    x, y = normal(2, 300, 50)
    y[:, 17] += 1
    result = run("me", x + 100, y + 100)
    assert np.abs(result.locations[0] - 100).argmax() == result.importance.argmax() == 17
    assert np.all(np.diff(np.abs(result.details["z"])) <= 0)
    assert np.array_equal(np.sign(result.witness(result.locations)), np.sign(result.details["z"]))


def test_the_score_surface_peaks_where_the_model_fails():
    x = normal(3000, 2)
    result = run("fssd", x[np.hypot(*(x - [1, 0]).T) > 0.6], STANDARD)
    grid = np.stack(np.meshgrid(*[np.linspace(-6, 6, 25)] * 2), axis=-1).reshape(-1, 2)
    heights = result.witness(grid)
    assert result.pvalue <= 0.01
    assert np.hypot(*(grid[heights.argmax()] - [1, 0])) < 1.2
    assert np.hypot(*(result.locations[0] - [1, 0])) < 1.2
    assert abs(heights[0]) < heights.max() / 100


@pytest.mark.parametrize("method", INDEPENDENCE)
def test_differences_between_groups_are_no_dependence(method):
    country = np.arange(240) % 12
    x, y = normal(2, 240) + country
    names = [f"country {code}" for code in country]
    assert run(method, x, y).pvalue <= 0.01
    assert run(method, x, y, groups=names).pvalue > 0.01
    assert run(method, x, x + (y - country) / 4, groups=names).pvalue <= 0.01
    assert run(method, country, y, groups=names).pvalue == 1


def test_shuffles_and_splits_respect_groups():
    rng = np.random.default_rng(0)
    groups = Groups.of(rng.permutation(np.repeat(range(7), [20, 5, 4, 3, 2, 2, 1])), 37)
    orders = groups.shuffle(rng, 200)
    assert (groups.codes[orders] == groups.codes).all()
    assert (np.sort(orders) == np.arange(37)).all()
    assert [len(set(column)) for column in orders.T] == groups.sizes[groups.codes].tolist()
    tuning, testing = groups.split(0.5, rng)
    assert sorted([*tuning, *testing]) == list(range(37))
    for size, kept in zip(
        groups.sizes, np.bincount(groups.codes[testing], minlength=7), strict=True
    ):
        assert kept in (0, size) if size < 4 else 2 <= kept <= size - 2


@pytest.mark.parametrize("fraction", [0.01, 0.5, 0.99])
@pytest.mark.parametrize(
    "groups", [np.arange(12) // 2, np.r_[0, np.arange(11)], np.arange(12) // 5]
)
def test_tiny_groups_leave_rows_for_both_parts(groups, fraction):
    assert 0 < run("nfsic", *normal(2, 12), groups=groups, train_fraction=fraction).pvalue <= 1


@pytest.mark.parametrize("kind", ["full", "tied", "diag", "spherical"])
def test_a_mixtures_score_is_the_gradient_of_its_log_density(kind):
    x = normal(200, 2) @ [[1, 0.5], [0, 2]] + 4 * (np.arange(200) % 2)[:, None]
    mixture = GaussianMixture(2, covariance_type=kind, random_state=0).fit(x)
    for point in (x[0], np.array([2.0, 2]), np.array([90.0, -70])):
        numerical = approx_fprime(point, lambda at: mixture.score_samples([at])[0], 1e-6)
        assert mixture_score(mixture)([point])[0] == pytest.approx(numerical, abs=1e-4)


def test_a_gaussians_covariance_may_take_three_forms():
    for covariance in (4, [4, 4], [[4, 0], [0, 4]]):
        assert gaussian_score([1, 2], covariance)([[3, 0]])[0] == pytest.approx([-0.5, 0.5])


X = normal(60, 2)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: run("fssd", X, None), "must be a function"),
        (lambda: run("fssd", X, lambda x: None), "returned nothing"),
        (lambda: run("fssd", X, lambda x: x.sum(axis=1)), "not the log density"),
        (lambda: run("ksd", X, lambda x: x * np.nan), "missing or infinite"),
        (lambda: run("ksd", X, lambda x: x * 1e200), "too large"),
        (lambda: run("ksd", X * [1, 0], STANDARD), "Column 1 of x is constant"),
        (lambda: run("fssd", X[:30], STANDARD), "at least 50 rows"),
        (lambda: run("fssd", X[:, 0], STANDARD), "model has 2 columns"),
        (lambda: gaussian_score([0, 0], [[1, 1], [1, 1]]), "positive definite"),
        (lambda: gaussian_score([0, 0], [[1, 0.5], [0, 1]]), "symmetric"),
        (lambda: gaussian_score([0, 0], [1, 0]), "column 1 must be positive"),
        (lambda: gaussian_score([0, 0], np.eye(3)), "2 by 2"),
        (lambda: mixture_score(GaussianMixture()), "after its fit"),
        (lambda: run("nfsic", X, X[:50]), "paired row by row"),
        (lambda: run("nfsic", X, X, groups=[1, 2]), "one label for each"),
        (lambda: run("nfsic", X, X, groups=[None, *"a" * 59]), "no label in row 0"),
        (lambda: run("nfsic", X, X, groups=range(60)), "alone in its group"),
        (lambda: run("me", X, X, n_locations=0), "n_locations must be"),
        (lambda: run("me", X, X, standardise="no"), "True or False"),
        (lambda: run("rdc", X, X, n_features=2.5), "n_features must be"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_a_score_that_works_in_place_leaves_the_sample_alone():
    x = X.copy()
    result = run("ksd", x, lambda points: np.negative(points, out=points))
    assert result.statistic == pytest.approx(run("ksd", X, STANDARD).statistic)
    assert np.array_equal(x, X)


def test_none_of_them_imports_pytorch():
    code = (
        "import sys, hdiv_core as h; from hdiv_core.inference import *\n"
        f"for name in {TWO_SAMPLE}: two_sample.METHODS[name].function({{}})\n"
        "for m in [*independence.METHODS.values(), *goodness_of_fit.METHODS.values()]: "
        "m.function({})\n"
        "sys.exit('torch' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
