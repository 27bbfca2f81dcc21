"""The two-sample tests that train a network."""

import sys

import numpy as np
import pytest
from scipy.stats import binom, hypergeom, norm

from hdiv_core import two_sample_test
from hdiv_core.inference.two_sample import METHODS

NEURAL = ["c2st-s", "c2st-l", "mmd-d", "hdiv-vae"]
QUICK = {"steps": 30, "hidden": 8, "n_resamples": 99}


@pytest.fixture
def torch():
    return pytest.importorskip("torch", reason="needs the deep extra")


def samples(n_x=60, n_y=44, shift=0.0, d=2, seed=0):
    rng = np.random.default_rng(seed)
    return rng.normal(size=(n_x, d)), rng.normal(size=(n_y, d)) + shift


@pytest.mark.parametrize("method", NEURAL)
def test_without_pytorch_it_says_what_to_install(method, monkeypatch):
    for name in [name for name in sys.modules if name.startswith("hdiv_core.inference.neural.")]:
        monkeypatch.delitem(sys.modules, name)
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(ModuleNotFoundError, match=r'needs PyTorch.*pip install "\.\[deep\]"'):
        two_sample_test(*samples(), method=method)


@pytest.mark.parametrize("method", NEURAL)
def test_units_constant_columns_and_repeated_rows_do_not_hide_a_difference(method, torch):
    x, y = samples(120, 60, shift=[0, 3])
    x, y = (np.column_stack([s * [1e150, 1e-9], np.full(len(s), 0.1)]) for s in (x, y))
    result = two_sample_test(np.vstack([x, x[:9]]), y, method=method, **QUICK)
    at_x, at_y = result.witness([[0, 0, 0.1], [0, 3e-9, 0.1]])
    assert result.pvalue == 0.01
    assert at_x > 0 > at_y


@pytest.mark.parametrize("method", NEURAL)
def test_equal_rows_are_no_evidence(method, torch):
    result = two_sample_test(np.full((10, 2), 0.1), np.full((23, 2), 0.1), method=method, **QUICK)
    assert result.pvalue == 1


@pytest.mark.parametrize("method", NEURAL[1:])
def test_only_rng_decides_and_the_state_of_pytorch_is_left_alone(method, torch):
    def null(rng):
        return two_sample_test(*samples(), method=method, rng=rng, **QUICK).null_distribution

    before, threads = torch.get_rng_state(), torch.get_num_threads()
    first = null(3)
    assert torch.equal(torch.get_rng_state(), before)
    assert torch.get_num_threads() == threads
    with torch.random.fork_rng(), torch.no_grad():
        torch.manual_seed(99)
        assert np.array_equal(null(3), first)
    assert not np.array_equal(null(4), first)


def test_the_pvalue_of_predicted_labels_is_that_of_fishers_exact_test(torch):
    rng = np.random.default_rng(0)
    tester = METHODS["c2st-s"].tune(*samples(shift=1), rng, steps=30)
    x, y = samples(30, 20, shift=0.4, seed=1)
    result = tester(x, y, n_resamples=9999, rng=rng)
    in_x, in_y = (result.witness(side) > 0 for side in (x, y))
    assert result.statistic == pytest.approx(in_x.mean() - in_y.mean())
    exact = hypergeom.sf(in_x.sum() - 1, 50, in_x.sum() + in_y.sum(), 30)
    assert 0.01 < exact < 0.9
    assert result.pvalue == pytest.approx(exact, abs=0.015)


@pytest.mark.parametrize("method", ["c2st-l", "mmd-d"])
def test_a_network_finds_a_change_that_no_single_column_shows(method, torch):
    x, y = samples(400, 400, d=6)
    y[:, 1] = abs(y[:, 1]) * np.sign(y[:, 0])
    assert two_sample_test(x, y, method=method, steps=150, n_resamples=199).pvalue == 0.005


def test_a_wild_value_among_the_test_rows_counts_as_one_row(torch):
    rng, (x, y) = np.random.default_rng(0), samples(shift=3)
    tester = METHODS["c2st-l"].tune(x, y, rng, steps=30)
    x[0] = 1e300, -1e300
    assert tester(x, y, n_resamples=99, rng=rng).pvalue == 0.01


def test_training_on_two_rows_a_side(torch):
    x, y = samples(10, 10, shift=20)
    assert two_sample_test(x, y, method="mmd-d", train_fraction=0.01, **QUICK).pvalue == 0.01


@pytest.mark.parametrize("phi", ["js", "min", 2])
def test_the_autoencoder_sees_texture_where_every_column_is_alike(phi, torch):
    def series(correlation, noise):
        for j in range(1, noise.shape[1]):
            noise[:, j] = correlation * noise[:, j - 1] + np.sqrt(1 - correlation**2) * noise[:, j]
        return norm.cdf(noise)

    x, y = samples(40, 40, d=150)
    result = two_sample_test(series(0.8, x), series(0.7, y), method="hdiv-vae", phi=phi, **QUICK)
    assert result.pvalue == 0.01


def test_false_alarms_of_the_autoencoder(torch):
    tables = np.random.default_rng(1).integers(0, 3, size=(80, 28, 5))
    pvalues = [
        two_sample_test(t[:10], t[10:], method="hdiv-vae", steps=5, n_resamples=19).pvalue
        for t in tables
    ]
    assert np.sum(np.array(pvalues) <= 0.2) <= binom.ppf(0.999, 80, 0.2)


@pytest.mark.parametrize("method", NEURAL[1:])
@pytest.mark.parametrize("option", [{"steps": 0}, {"hidden": 2.5}, {"learning_rate": "fast"}])
def test_a_wrong_setting_is_named(method, option, torch):
    with pytest.raises(ValueError, match=f"{next(iter(option))} must be"):
        two_sample_test(*samples(), method=method, **option)
