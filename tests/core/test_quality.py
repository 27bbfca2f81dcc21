import numpy as np
import pytest
from scipy.linalg import sqrtm

from hdiv_core import frechet_distance, mixture_divergence


def test_frechet_distance_follows_its_formula():
    rng = np.random.default_rng(1)
    x, y = rng.normal(size=(50, 4)), rng.normal(size=(70, 4)) @ rng.normal(size=(4, 4)) + 1
    a, b, shift = np.cov(x.T), np.cov(y.T), x.mean(axis=0) - y.mean(axis=0)
    expected = shift @ shift + np.trace(a + b - 2 * sqrtm(a @ b).real)
    assert frechet_distance(x, y) == pytest.approx(expected)


def test_frechet_distance_takes_more_columns_than_rows():
    x = np.random.default_rng(1).normal(size=(5, 30))
    assert frechet_distance(x, x + 2) == pytest.approx(30 * 4)


def test_one_component_gives_the_entropies_of_gaussians():
    x = np.random.default_rng(1).normal(size=4000)
    mixed, narrow, wide = (np.log(s.std()) for s in (np.r_[x, 3 * x], x, 3 * x))
    assert mixture_divergence(x, 3 * x, components=1) == pytest.approx(mixed - narrow, abs=0.01)
    found = mixture_divergence(x, 3 * x, components=1, phi="js")
    assert found == pytest.approx(mixed - (narrow + wide) / 2, abs=0.01)


def test_mixtures_see_lost_modes_that_keep_mean_and_variance():
    rng = np.random.default_rng(1)
    real, again = rng.choice([-1, 1], (2, 1000)) + 0.2 * rng.normal(size=(2, 1000))
    blurred = rng.normal(size=1000)
    blurred = (blurred - blurred.mean()) / blurred.std() * real.std() + real.mean()
    assert frechet_distance(real, blurred) == pytest.approx(0, abs=1e-9)
    assert mixture_divergence(real, blurred) > 0.2
    assert mixture_divergence(real, again) < 0.06  # chance moves θ by about 0.016


@pytest.mark.parametrize("score", [frechet_distance, mixture_divergence])
def test_other_columns_are_refused(score):
    with pytest.raises(ValueError, match="columns"):
        score(np.eye(6), np.eye(7))


def test_components_are_one_number():
    with pytest.raises(ValueError, match="one positive whole number"):
        mixture_divergence(np.eye(6), np.eye(6), components=[1, 2])
