from itertools import combinations

import numpy as np
import pytest

from hdiv_core import SquaredLoss, h_divergence
from hdiv_core.periods.resampling import smallest_p_value


@pytest.mark.parametrize(("n_before", "n_after"), [(1, 1), (2, 2), (1, 6), (3, 3), (3, 5)])
def test_the_smallest_p_value_is_that_of_enumerating_the_splits(n_before, n_after):
    years = np.arange(n_before + n_after) + np.repeat([0.0, 100.0], [n_before, n_after])
    splits = [list(first) for first in combinations(range(len(years)), n_before)]
    found = np.array([h_divergence(years[s], np.delete(years, s), SquaredLoss()) for s in splits])
    assert smallest_p_value(n_before, n_after, 999) == np.mean(found >= found[0] - 1e-9)


def test_few_shuffles_bound_the_p_value_too():
    assert smallest_p_value(20, 20, 1) == 0.5
