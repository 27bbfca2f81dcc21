"""Processor time and memory of the linear-time tests, up to a million points in 10 dimensions."""

import time
import tracemalloc
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from data_pipelines.progress import Progress
from hdiv_core import (
    TestResult,
    gaussian_score,
    goodness_of_fit_test,
    independence_test,
    two_sample_test,
)

SIZES, COLUMNS = (10**4, 10**5, 10**6), 10
METHODS = {
    "two-sample": ("me", "me-grid", "scf", "mmd-linear"),
    "independence": ("nfsic", "nfsic-median", "hsic-nystrom", "hsic-rff", "rdc"),
    "fit": ("fssd", "fssd-random", "ksd-linear"),
}


def _prepared(question: str, method: str, n: int, seed: int) -> Callable[[], TestResult]:
    """A test with its default settings, on samples for which the null is false."""
    x, y = np.random.default_rng(seed).standard_normal((2, n, COLUMNS))
    y[:, 0] += x[:, 0] if question == "independence" else 1
    if question == "fit":
        return partial(goodness_of_fit_test, y, gaussian_score(np.zeros(COLUMNS), 1), method=method)
    test = two_sample_test if question == "two-sample" else independence_test
    return partial(test, x, y, method=method)


def _seconds(test: Callable[[], TestResult]) -> float:
    began = time.process_time()
    test()
    return time.process_time() - began


def run(seed: int, progress: Progress, sizes: Sequence[int] = SIZES) -> dict[str, Any]:
    plan = [(question, method) for question, own in METHODS.items() for method in own]
    methods = []
    for done, (question, method) in enumerate(plan):
        progress(done, len(plan), method)
        tracemalloc.start()  # this run is not timed, and leaves the imports done
        try:
            _prepared(question, method, sizes[-1], seed)()
            peak = tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()
        seconds = [_seconds(_prepared(question, method, n, seed)) for n in sizes]
        methods.append(
            {
                "question": question,
                "method": method,
                "seconds": np.round(seconds, 3).tolist(),
                "ratios": np.round(np.divide(seconds[1:], seconds[:-1]), 1).tolist(),
                "peak_megabytes": round(peak / 1e6),
            }
        )
    return {"sizes": list(sizes), "columns": COLUMNS, "methods": methods}
