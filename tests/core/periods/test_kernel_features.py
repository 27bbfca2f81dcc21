"""MMD² through kernel features and the rule that matches their mean."""

from functools import partial
from itertools import combinations

import numpy as np
import pytest
import xarray as xr
from scipy.signal import lfilter
from sklearn.metrics.pairwise import rbf_kernel

from hdiv_core import KernelLoss, h_divergence, h_entropy
from hdiv_core.periods.comparison import Comparison
from hdiv_core.periods.kernel_features import kernel_features
from hdiv_core.periods.rules import MatchMean

LOSS = KernelLoss(partial(rbf_kernel, gamma=0.5))


def compare(points, n_before, **settings):
    years = np.arange(points.shape[1])
    features = xr.DataArray(
        kernel_features(points), dims=("station", "year", "action"), coords={"year": years}
    )
    comparison = Comparison(years[:n_before], years[n_before:], **settings)
    return comparison.measure(features, MatchMean()).drop_dims("action").to_dataframe()


def test_the_numbers_are_those_of_the_kernel_loss():
    rng = np.random.default_rng(0)
    points = rng.normal(size=(12, 30, 2))
    points[:, 14:] += rng.normal(size=(12, 1, 2))
    points[::2, :, 1] = 0  # fewer features at these stations
    points[::3, 5, 0] = np.nan
    for station, row in zip(points, compare(points, 14).itertuples(), strict=True):
        x, y = (part[~np.isnan(part[:, 0])] for part in (station[:14], station[14:]))
        assert row.h_divergence == pytest.approx(h_divergence(x, y, LOSS), abs=1e-8)
        assert row.impact == pytest.approx(h_entropy(y, LOSS) - h_entropy(x, LOSS), abs=1e-8)
        unadapted = 4 * (1 - 2 * LOSS.kernel(x, y).mean() + LOSS.kernel(x, x).mean())
        assert row.regret + row.impact == pytest.approx(unadapted - h_entropy(x, LOSS), abs=1e-8)
        assert 0 < row.h_divergence <= row.regret / 2


def test_weather_that_never_varies_has_not_changed():
    row = compare(np.zeros((1, 20, 2)), 9).iloc[0]
    assert (row["h_divergence"], row["regret"], row["impact"], row["p_value"]) == (0, 0, 0, 1)


def test_the_p_value_against_full_enumeration():
    points = np.random.default_rng(1).integers(0, 3, (3, 9, 2)).astype(float)
    result = compare(points, 4, n_resamples=49_999, serial_correlation="ignore")
    for station, p_value in zip(points, result["p_value"], strict=True):
        null = [
            h_divergence(station[list(first)], np.delete(station, first, axis=0), LOSS)
            for first in combinations(range(9), 4)
        ]
        assert p_value == pytest.approx(np.mean(np.array(null) >= null[0] - 1e-10), abs=0.01)


@pytest.mark.parametrize("correlations", [(0,), (0.55,), (0.55, 0.1)])
def test_false_positives_stay_within_the_level(correlations):
    rng = np.random.default_rng(2)
    series = [lfilter([1], [1, -r], rng.normal(size=(1000, 139)))[:, 100:] for r in correlations]
    points = np.stack(series, axis=-1)
    points /= points.std(axis=1, keepdims=True) * np.sqrt(len(correlations))
    assert 0.01 < (compare(points, 19, n_resamples=199)["p_value"] <= 0.05).mean() < 0.065
