"""Repeated two-sample tests on random draws from two classes of real data."""

from typing import Any

import numpy as np

from data_pipelines.testbench.benchmarks.rates import rate
from hdiv_core import TestResult, two_sample_test
from hdiv_core.arrays import Floats

#: As in Jitkrittum et al. (2016): one location, and the level 0.01.
LEVEL = 0.01
METHODS: dict[str, dict[str, Any]] = {
    "me": {"n_locations": 1},
    "me-grid": {"n_locations": 1},
    "mmd": {},
    "mmd-linear": {},
}


def compare(
    first: Floats, second: Floats | None, n: int, trials: int, rng: np.random.Generator
) -> tuple[dict[str, Any], list[TestResult]]:
    """Each method's rate of rejection, and ME's results. Without ``second``, the null is true."""
    pvalues: dict[str, list[float]] = {method: [] for method in METHODS}
    located = []
    for _ in range(trials):
        x, y = np.split(rng.choice(first, 2 * n, replace=False), 2)
        if second is not None:
            y = rng.choice(second, n, replace=False)
        for method, options in METHODS.items():
            result = two_sample_test(
                x, y, method=method, n_resamples=199, rng=rng, standardise=False, **options
            )
            pvalues[method].append(result.pvalue)
            if method == "me" and second is not None:
                located.append(result)
    rates = {method: rate([own], LEVEL, False) for method, own in pvalues.items()}
    return {"n": n, "trials": trials, "null": second is None, "rates": rates}, located


def towards_first(results: list[TestResult], centre: Floats) -> Floats:
    """The mean learned location less the centre, turned to the side where x is denser."""
    return np.mean(
        [
            np.sign(result.details["z"][0]) * (np.asarray(result.locations)[0] - centre)
            for result in results
        ],
        axis=0,
    )
