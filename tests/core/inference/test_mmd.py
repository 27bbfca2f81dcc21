"""The MMD tests that compare all pairs of rows."""

import itertools
import tracemalloc

import numpy as np
import pytest
from scipy.spatial.distance import cdist, pdist
from scipy.special import logsumexp
from scipy.stats import binom

from hdiv_core import two_sample_test
from hdiv_core.inference.kernels import Kernel
from hdiv_core.inference.mmd.optimised import power_criterion

METHODS = ["mmd", "mmd-o", "mmd-fuse"]
KERNELS = {
    "gaussian": lambda a, b: np.exp(-cdist(a, b, "sqeuclidean") / (2 * 1.5**2)),
    "laplace": lambda a, b: np.exp(-cdist(a, b) / 1.5),
    "cauchy": lambda a, b: 1 / (1 + cdist(a, b, "sqeuclidean") / 1.5**2),
    "polynomial": lambda a, b: (1 + a @ b.T / 1.5**2) ** 3,
}


def samples(n_x=60, n_y=45, shift=0.0, d=2):
    rng = np.random.default_rng(0)
    return rng.normal(size=(n_x, d)), rng.normal(size=(n_y, d)) + shift


def off_diagonal(gram):
    return gram[~np.eye(len(gram), dtype=bool)]


def textbook_mmd(kernel, x, y):
    within = off_diagonal(kernel(x, x)).mean() + off_diagonal(kernel(y, y)).mean()
    return within - 2 * kernel(x, y).mean()


@pytest.mark.parametrize("name", KERNELS)
def test_the_statistic_and_the_witness_are_the_textbook_ones(name):
    (x, y), kernel = samples(410, 190, shift=0.3), KERNELS[name]
    result = two_sample_test(
        x, y, method="mmd", kernel=name, width=1.5, standardise=False, n_resamples=9
    )
    assert result.statistic == pytest.approx(textbook_mmd(kernel, x, y), rel=1e-5)
    expected = kernel(x, x).mean(axis=1) - kernel(x, y).mean(axis=1)
    assert result.witness(x) == pytest.approx(expected, abs=1e-7)


def test_the_default_width_is_the_median_distance_in_standard_deviations():
    x, y = samples()
    pooled = np.vstack([x, y])
    width = two_sample_test(x, y, method="mmd", n_resamples=9).details["width"]
    assert width == pytest.approx(np.median(pdist(pooled / pooled.std(axis=0))))


def test_fusing_follows_the_definition():
    x, y = samples(170, 130, shift=0.1)
    pooled, pairs, terms = np.vstack([x, y]), 130 * 129, []
    for metric, profile in (
        ("euclidean", lambda r: np.exp(-(r**2) / 2)),
        ("cityblock", lambda r: np.exp(-np.sqrt(2) * r)),
    ):
        low, high = np.quantile(pdist(pooled, metric), [0.05, 0.95])
        for width in np.linspace(low / 2, 2 * high, 10):

            def kernel(a, b, metric=metric, profile=profile, width=width):
                return profile(cdist(a, b, metric) / width)

            norm = np.sqrt((off_diagonal(kernel(pooled, pooled)) ** 2).sum() / pairs)
            terms.append(pairs * textbook_mmd(kernel, x, y) / norm)
    result = two_sample_test(x, y, method="mmd-fuse", standardise=False, n_resamples=9)
    assert result.statistic == pytest.approx(logsumexp(terms) - np.log(20), rel=1e-4)


@pytest.mark.parametrize("method", ["mmd", "mmd-fuse"])
@pytest.mark.parametrize(
    ("x", "y"),
    [([0.1, 0.9, -1.2, 0.4], [1.3, 0.7, 2.2, -0.3, 1.1]), ([0, 0, 0, 1], [0, 1, 1, 1])],
    ids=["distinct", "tied"],
)
def test_the_pvalue_agrees_with_enumerating_every_split(method, x, y):
    pooled = np.array(x + y)
    every = np.array(
        [
            two_sample_test(
                pooled[list(rows)], np.delete(pooled, rows), method=method, n_resamples=1
            ).statistic
            for rows in itertools.combinations(range(len(pooled)), len(x))
        ]
    )
    exact = np.mean(every >= every[0] - 1e-5)
    found = two_sample_test(x, y, method=method, n_resamples=9999).pvalue
    assert found == pytest.approx(exact, abs=0.015)


def test_ties_survive_single_precision_in_large_samples():
    """Of a 0/1 column with equal sides, the statistic depends only on the gap between counts."""
    x, y = np.arange(600) < 305, np.arange(600) < 295
    result = two_sample_test(x, y, method="mmd", n_resamples=999)
    nearly = result.statistic - 1e-3 * abs(result.statistic)
    assert np.sum(np.isclose(result.null_distribution, result.statistic, rtol=1e-3)) > 20
    assert result.pvalue == (1 + np.sum(result.null_distribution >= nearly)) / 1000


@pytest.mark.parametrize("method", METHODS)
def test_false_alarms_with_ties_and_unequal_sizes(method):
    tables = np.random.default_rng(1).integers(0, 3, size=(300, 34, 2))
    pvalues = [
        two_sample_test(t[:10], t[10:], method=method, n_resamples=19).pvalue for t in tables
    ]
    assert np.sum(np.array(pvalues) <= 0.05) <= binom.ppf(0.999, 300, 0.05)


@pytest.mark.parametrize("method", METHODS)
def test_units_constant_columns_and_repeated_rows_do_not_hide_a_difference(method):
    x, y = samples(120, 80, shift=[0, 2])
    x, y = (np.column_stack([s * [1e150, 1e-9], np.full(len(s), 0.1)]) for s in (x, y))
    result = two_sample_test(np.vstack([x, x[:9]]), y, method=method, n_resamples=99)
    at_x, at_y = result.witness([[0, 0, 0.1], [0, 2e-9, 0.1]])
    assert result.pvalue == 0.01
    assert at_x > 0 > at_y
    with pytest.raises(ValueError, match="3 columns"):
        result.witness([[0, 0]])


@pytest.mark.parametrize("method", METHODS)
def test_equal_rows_are_no_evidence(method):
    result = two_sample_test(np.full((9, 2), 0.1), np.full((300, 2), 0.1), method=method)
    assert (result.statistic, result.pvalue) == (0, 1)


def test_the_power_criterion_is_the_statistic_over_its_standard_error():
    (x, y), kernel = samples(330, 270, shift=0.4), KERNELS["gaussian"]
    at_x = (kernel(x, x).sum(axis=1) - 1) / 329 - kernel(x, y).mean(axis=1)
    at_y = kernel(y, x).mean(axis=1) - (kernel(y, y).sum(axis=1) - 1) / 269
    expected = textbook_mmd(kernel, x, y) / (2 * np.sqrt(at_x.var() / 330 + at_y.var() / 270))
    found = power_criterion(np.vstack([x, y]), 330, [Kernel("gaussian", 1.5)])
    assert found == pytest.approx([expected], rel=1e-5)


@pytest.mark.parametrize("method", ["mmd-o", "mmd-fuse"])
def test_a_narrow_kernel_finds_what_the_median_width_misses(method):
    x = np.arange(300) / 30
    y = np.floor(x) + 0.35 + 0.3 * (x % 1)  # the same in the large, but bunched
    assert two_sample_test(x, y, method="mmd", n_resamples=99).pvalue > 0.1
    assert two_sample_test(x, y, method=method, n_resamples=99).pvalue == 0.01


def test_the_kernel_matrix_is_never_held_whole():
    x, y = samples(3000, 3000)
    tracemalloc.start()
    two_sample_test(x, y, method="mmd", n_resamples=19)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 6000**2 * 4 / 5


@pytest.mark.parametrize(
    ("options", "message"),
    [({"kernel": "box"}, "kernel must be one of"), ({"width": 0}, "width must be a positive")],
)
def test_a_wrong_kernel_is_named(options, message):
    with pytest.raises(ValueError, match=message):
        two_sample_test(*samples(), method="mmd", **options)
