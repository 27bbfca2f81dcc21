"""Every public function reads its samples alike."""

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from sklearn.mixture import GaussianMixture

import hdiv_core as h

KERNEL = h.KernelLoss(lambda a, b: a @ b.T)
TABLE = h.TableLoss(lambda x, a: ((x - a) ** 2).sum(axis=1), range(0, 250, 10))
TWO = {
    "squared": lambda x, y: h.h_divergence(x, y, h.SquaredLoss()),
    "kernel": lambda x, y: h.h_divergence(x, y, KERNEL),
    "table": lambda x, y: h.h_divergence(x, y, TABLE),
    "log": lambda x, y: h.h_divergence(x, y, h.LogLoss()),
    "test": lambda x, y: h.two_sample_test(x, y, n_resamples=19).statistic,
    "mixture": h.mixture_divergence,
    "frechet": h.frechet_distance,
}
ONE = {
    "entropy": lambda x, y: h.h_entropy(x, TABLE, weights=np.asarray(y)[:, 0]),
    "features": lambda x, y: h.feature_divergences(x, list(np.asarray(y)[:, 0] > 99)).sum(),
    "independence": lambda x, y: h.independence_test(x, y, method="hsic").statistic,
    "fit": lambda x, y: h.goodness_of_fit_test(x, h.gaussian_score([99, 99], 5e3)).statistic,
}
X, Y = np.random.default_rng(0).integers(256, size=(2, 70, 2)).astype(float)


@pytest.mark.parametrize("name", TWO | ONE)
def test_masked_rows_are_left_out(name):
    call, spoiled = (TWO | ONE)[name], X.copy()
    spoiled[:9, 1] = -9999
    expected = call(X[9:], Y if name in TWO else Y[9:])
    assert call(np.ma.masked_equal(spoiled, -9999), Y) == pytest.approx(expected)
    assert call(list(np.ma.masked_equal(spoiled, -9999)), Y) == pytest.approx(expected)


@pytest.mark.parametrize("kind", [np.uint8, np.float16, object])
@pytest.mark.parametrize("name", TWO | ONE)
def test_the_type_of_the_numbers_changes_nothing(name, kind):
    call = (TWO | ONE)[name]
    assert call(X.astype(kind), Y.astype(kind)) == pytest.approx(call(X, Y))


@pytest.mark.parametrize("gap", [np.nan, None, pd.NA])
@pytest.mark.parametrize("name", TWO | ONE)
def test_a_missing_value_is_named(name, gap):
    spoiled = X.astype(object)
    spoiled[3, 1] = gap
    with pytest.raises(ValueError, match="missing or infinite value in row 3, column 1"):
        (TWO | ONE)[name](spoiled, Y)


@pytest.mark.parametrize("name", TWO)
def test_columns_are_not_paired_against_their_names(name):
    table = pd.DataFrame(X, columns=["heat", "rain"])
    for form in (pd.DataFrame, xr.DataArray):
        with pytest.raises(ValueError, match="same columns in the same order"):
            TWO[name](form(table), form(table[["rain", "heat"]]))


def test_a_model_knows_the_names_of_its_columns():
    table = pd.DataFrame(X, columns=["heat", "rain"])
    mixture = h.mixture_score(GaussianMixture().fit(table))
    for score in (mixture, h.gaussian_score(table.mean(), table.cov())):
        assert h.goodness_of_fit_test(table, score).pvalue > 0
        with pytest.raises(ValueError, match="same columns in the same order"):
            h.goodness_of_fit_test(table[["rain", "heat"]], score)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize(
    "call",
    [
        lambda: h.h_entropy(X * 1e200, h.SquaredLoss()),
        lambda: h.h_divergence(X * 1e200, Y, KERNEL),
        lambda: h.h_entropy([1, -1], h.TableLoss(lambda x, a: np.log(x * a), [1])),
        lambda: h.h_divergence(X, Y, TABLE, phi=lambda theta, lam: np.nan),
        lambda: h.feature_divergences(X, Y[:, 0] > 99, phi=lambda theta, lam: np.nan),
        lambda: h.frechet_distance(X * 1e200, Y),
    ],
)
def test_no_result_is_silently_not_a_number(call):
    with pytest.raises(ValueError, match=r"no finite number|not a number"):
        call()
