"""Real digits against generated ones."""

import sys

import numpy as np
import pytest

from data_pipelines.testbench.benchmarks.inputs import Unavailable
from data_pipelines.testbench.benchmarks.problems import digits

GENERATOR = "data_pipelines.testbench.benchmarks.problems.digit_generator"


@pytest.fixture(autouse=True)
def brief_training(monkeypatch):
    pytest.importorskip("mlxtend", reason="needs the benchmark extra")
    monkeypatch.setattr(digits, "_STEPS", 2)
    monkeypatch.setattr(digits, "_GENERATED", 60)
    digits.generated_digits.cache_clear()
    yield
    digits.generated_digits.cache_clear()


def rows(images):
    return {image.tobytes() for image in images}


def test_the_generator_never_sees_a_digit_that_is_tested():
    seen, tested = digits.real_digits()
    assert seen.shape == tested.shape == (2500, 784)
    assert not rows(seen) & rows(tested)


def test_the_null_is_two_disjoint_draws_of_real_digits():
    x, y = digits.digits(2000, True, np.random.default_rng(0))
    assert len(rows(x) | rows(y)) == 2000


def test_the_generator_is_seeded_and_trained_once_and_both_sides_share_their_greys(
    monkeypatch, home
):
    torch = pytest.importorskip("torch", reason="needs the deep extra")
    state = torch.get_rng_state()
    x, y = digits.digits(100, False, np.random.default_rng(0))
    assert torch.equal(torch.get_rng_state(), state)
    assert x.shape == y.shape == (50, 784)
    assert set(np.unique(y)) <= set(np.unique(x)) == set(np.arange(16) / 15)

    first = digits.generated_digits()
    digits.generated_digits.cache_clear()
    (stored,) = home.rglob("*.npz")
    stored.write_bytes(stored.read_bytes()[:500])  # damaged, so it trains again
    assert np.array_equal(digits.generated_digits(), first)

    digits.generated_digits.cache_clear()
    monkeypatch.setitem(sys.modules, GENERATOR, None)
    assert np.array_equal(digits.generated_digits(), first)


def test_without_pytorch_it_says_what_to_install(monkeypatch):
    monkeypatch.delitem(sys.modules, GENERATOR, raising=False)
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(Unavailable, match=r"\[deep\]"):
        digits.generated_digits()
