"""Statistics against their definitions and hyppo's, and gradients against finite differences."""

from functools import partial

import numpy as np
import pytest
from scipy import stats
from scipy.optimize import approx_fprime
from scipy.spatial.distance import jensenshannon

from hdiv_core import gaussian_score, goodness_of_fit_test, independence_test
from hdiv_core.inference.dependence import features, hsic, nfsic
from hdiv_core.inference.dependence.groups import Groups
from hdiv_core.inference.dependence.sides import Side
from hdiv_core.inference.kernels import SMOOTH, Kernel
from hdiv_core.inference.linear import characteristic, mean_embedding, mmd, search
from hdiv_core.inference.linear.contrast import pool
from hdiv_core.inference.linear.space import Space
from hdiv_core.inference.stein import fssd, ksd, surface

RNG = np.random.default_rng(3)
X, Y = RNG.normal(size=(40, 3)), RNG.laplace(0.3, size=(40, 3))
AT = RNG.normal(size=(4, 3))
UNITS = Space(np.zeros(3), np.ones(3))
ONE, FOUR = Groups.of(None, 40), Groups.of(np.arange(40) % 4, 40)
ONCE = {"n_resamples": 9, "rng": np.random.default_rng(0)}


def hyppo(module):
    return pytest.importorskip(f"hyppo.{module}", reason="hyppo is in the extra 'benchmark'")


def criteria(name):
    points, contrast = pool(X, Y[:25])
    return {
        "me": (partial(mean_embedding.criterion, name, points, contrast), [1.3]),
        "scf": (partial(characteristic.criterion, points, contrast), [1.3]),
        "nfsic": (partial(nfsic.criterion, name, X[:, :2], Y[:, :1], ONE), [1.3, 0.7]),
        "nfsic in groups": (partial(nfsic.criterion, name, X[:, :2], Y[:, :1], FOUR), [1.3, 0.7]),
        "fssd": (partial(fssd.criterion, name, Y, -Y, 1e-3), [1.3]),
    }


@pytest.mark.parametrize("kernel", SMOOTH)
@pytest.mark.parametrize("method", criteria("gaussian"))
def test_gradients_match_finite_differences(method, kernel):
    criterion, widths = criteria(kernel)[method]
    parameters = search.pack(AT, *widths)
    numerical = approx_fprime(parameters, lambda at: criterion(at)[0], 1e-7)
    assert np.abs(numerical).max() > 0.01
    assert criterion(parameters)[1] == pytest.approx(numerical, rel=1e-4, abs=1e-4)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("gaussian", np.exp(-25 / 8)),
        ("laplace", np.exp(-2.5)),
        ("cauchy", 4 / 29),
        ("polynomial", 2.75**3),
    ],
)
def test_kernels_have_their_formulas(name, expected):
    a, b, kernel = np.array([[1.0, 0]]), np.array([[7.0, 4]]), Kernel(name, 2)
    b[0, 0] = 7 if name == "polynomial" else 4
    assert kernel(a, b)[0, 0] == pytest.approx(expected)
    assert kernel.paired(a, b)[0] == pytest.approx(expected)


@pytest.mark.parametrize("name", ["gaussian", "laplace", "cauchy"])
@pytest.mark.parametrize("features_of", [features.fourier, features.nystrom])
def test_features_approximate_their_kernel(features_of, name):
    side, count = Side(UNITS, Kernel(name, 2)), 40 if features_of is features.nystrom else 20_000
    found = features_of(side, X, count, np.random.default_rng(0))
    assert found @ found.T == pytest.approx(side.kernel(X, X), abs=0.03)


@pytest.mark.parametrize("which", ["MeanEmbeddingTest", "SmoothCFTest"])
def test_me_and_scf_match_hyppo_on_all_pairs(which):
    """hyppo pairs rows. Over all n² pairs, its covariance is the sum of the samples' own."""
    n, legacy = len(X), np.random.RandomState(1)  # how hyppo draws its locations
    test = getattr(hyppo("ksample"), which)(4)
    theirs = test.statistic(np.repeat(X, n, axis=0), np.tile(Y, (n, 1)), 1) / (n**2 - 1)
    if which == "MeanEmbeddingTest":
        ours = mean_embedding.MeanEmbedding(UNITS, Kernel(), legacy.randn(4, 3))
    else:
        ours = characteristic.Characteristic(UNITS, 1, legacy.randn(3, 4).T)
    assert ours(X, Y, **ONCE).statistic == pytest.approx((2 * n - 1) * theirs / (2 + theirs))


def test_hsic_matches_hyppo():
    kernel = Kernel(width=2)

    def ours(a, b):
        return hsic.by_row_blocks(kernel, a, kernel, b, ONE, 1, RNG)[0]

    # hyppo reports the root of the normalised statistic. py_func spares numba's compilation.
    dcorr = hyppo("independence.dcorr")
    with pytest.MonkeyPatch.context() as patch:
        for name in ("_dcorr", "_dcov", "_center_distmat"):
            patch.setattr(dcorr, name, getattr(dcorr, name).py_func)
        theirs = hyppo("independence").Hsic(bias=True, gamma=1 / 8).statistic(X, Y)
    assert ours(X, Y) / np.sqrt(ours(X, X) * ours(Y, Y)) == pytest.approx(theirs**2)


def test_fssd_matches_hyppo():
    kgof = hyppo("kgof")
    theirs = kgof.FSSD(kgof.density.IsotropicNormal(np.zeros(3), 1), kgof.kernel.KGauss(4.0), AT)
    ours = fssd.Fssd(UNITS, Kernel(width=2), AT)(Y, -Y, **ONCE)
    assert ours.statistic == pytest.approx(theirs.statistic(Y))


@pytest.mark.parametrize("groups", [ONE, FOUR])
@pytest.mark.parametrize("kept", [0, hsic.KEPT])
def test_hsic_is_the_trace_by_every_route(groups, kept, monkeypatch):
    kernel = Kernel("laplace", 2)
    same = groups.codes[:, None] == groups.codes
    centring = np.eye(40) - same / same.sum(axis=0)
    expected = np.trace(kernel(X, X) @ centring @ kernel(Y, Y) @ centring) / 40**2
    a, b = (groups.centre(hsic.factor(kernel, points)) for points in (X, Y))
    factored = features.shuffled_statistics(
        a, b, groups, features.squared_norm, 5, np.random.default_rng(0)
    )
    monkeypatch.setattr(hsic, "KEPT", kept)
    blocked = hsic.by_row_blocks(kernel, X, kernel, Y, groups, 5, np.random.default_rng(0))
    assert [factored[0], blocked[0]] == pytest.approx([expected] * 2)
    assert blocked[1:-1] == pytest.approx(factored[2:])  # it draws one shuffle more, and drops it


def test_nfsic_whitens_by_the_moments_of_all_pairs():
    a, b = ONE.centre(Kernel()(X, AT)), ONE.centre(Kernel()(Y, AT))
    every = (a[:, None] * b).reshape(-1, 4)
    mean, covariance = np.mean(a * b, axis=0), every.T @ every / len(every)
    result = nfsic.test_products(a, b, ONE, **ONCE)
    assert result.statistic == pytest.approx(39 * mean @ np.linalg.solve(covariance, mean))
    white = np.linalg.cholesky(np.linalg.inv(covariance))
    fourth = np.mean(np.sum((every @ white) ** 2, axis=1) ** 2)
    assert nfsic._fourth_moment(a, b, white) == pytest.approx(fourth)


def test_hdiv_is_the_jensen_shannon_divergence_of_the_table():
    x, y = np.repeat([0, 0, 1, 1], [30, 10, 5, 35]), np.repeat([0, 1, 0, 1], [30, 10, 5, 35])
    result = independence_test(x, y, method="hdiv", n_resamples=19)
    joint, product = np.array([30, 10, 5, 35]) / 80, np.array([35, 45, 35, 45]) / 160
    assert result.details["divergence"] == pytest.approx(jensenshannon(joint, product) ** 2)
    assert result.witness([[0, 0], [0, 1]]) == pytest.approx((joint - product)[:2])


@pytest.mark.parametrize("name", SMOOTH)
def test_the_stein_kernel_applies_the_operator_to_both_arguments(name):
    kernel, step = Kernel(name, 1.5), 1e-4

    def operator(function, at, column):
        move = step * np.eye(3)[column]
        return -at[column] * function(at) + (function(at + move) - function(at - move)) / (2 * step)

    def k(a, b):
        return kernel.paired(a[None], b[None])[0]

    expected = sum(
        operator(lambda a, j=j: operator(partial(k, a), Y[1], j), Y[0], j) for j in range(3)
    )
    assert ksd.stein_matrix(kernel, Y, -Y, slice(0, 1))[0, 1] == pytest.approx(expected, rel=1e-5)
    assert ksd.stein_terms(kernel, Y, -Y)[0] == pytest.approx(expected, rel=1e-5)
    first = [operator(partial(k, AT[0]), Y[0], j) for j in range(3)]
    assert surface.features(kernel, Y, -Y, AT)[0, 0] == pytest.approx(first, rel=1e-5)


@pytest.mark.parametrize("name", SMOOTH)
def test_the_score_surface_is_the_criterion_of_one_location(name):
    heights = surface.surface(Kernel(name, 1.5), Y, -Y, 1e-3, AT)
    singly = [fssd.criterion(name, Y, -Y, 1e-3, search.pack(at, 1.5))[0] for at in AT]
    assert heights * fssd.GAIN * np.sqrt(40) == pytest.approx(singly)


def test_linear_mmd_estimates_the_mmd_of_two_gaussians():
    x, y = RNG.normal([[[0]], [[1]]], size=(2, 100_000, 1))
    exact = 2 * (1 - np.exp(-1 / 6)) / np.sqrt(3)
    assert mmd.terms(Kernel(), x, y).mean() == pytest.approx(exact, abs=0.01)


def test_chi_squared_agrees_with_permutation_where_it_is_used(monkeypatch):
    x, y = np.random.default_rng(1).normal(size=(2, 1000, 3))
    test = mean_embedding.MeanEmbedding(UNITS, Kernel(width=2), AT)
    limit = test(x, y, **ONCE)
    monkeypatch.setattr("hdiv_core.inference.linear.nulls.LEAST_TERMS", np.inf)
    permuted = test(x, y, n_resamples=1999, rng=np.random.default_rng(0))
    assert limit.null_distribution is None
    assert limit.pvalue == pytest.approx(permuted.pvalue, abs=0.04)
    assert stats.kstest(permuted.null_distribution, stats.chi2(4).cdf).pvalue > 0.001


@pytest.mark.parametrize("method", ["hsic-rff", "hsic-nystrom", "rdc", "fssd-random"])
def test_draws_from_the_limit_agree_with_resampling(method, monkeypatch):
    x, y = np.random.default_rng(1).uniform(size=(2, 3000, 3))
    if method == "fssd-random":
        test = partial(goodness_of_fit_test, stats.norm.ppf(x), gaussian_score([0, 0, 0], 1))
    else:
        test = partial(independence_test, x, y, n_features=4)
    limit = test(method=method, n_resamples=499).null_distribution
    monkeypatch.setattr("hdiv_core.inference.linear.nulls.LEAST_TERMS", np.inf)
    resampled = test(method=method, n_resamples=499).null_distribution
    assert not np.array_equal(limit, resampled)
    assert stats.ks_2samp(limit, resampled).pvalue > 0.001
