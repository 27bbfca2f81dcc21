"""The fast tests against the plain way to run them, on the same samples in one process."""

import time
import tracemalloc
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
from sklearn.neighbors import KernelDensity

from data_pipelines.progress import Progress
from data_pipelines.testbench.benchmarks.inputs import package_file
from data_pipelines.testbench.benchmarks.problems.paper import blob
from hdiv_core import two_sample_test
from hdiv_core.arrays import Floats
from hdiv_core.inference.hdiv import refit

_RESAMPLES = 100
_BANDWIDTH = 0.1
_LARGE = 20_000


def _seconds(call: Callable[[], object], repeats: int = 1) -> float:
    times = []
    for _ in range(repeats):
        began = time.process_time()
        call()
        times.append(time.process_time() - began)
    return float(np.median(times))


def _ratio(
    method: str, against: str, x: Floats, y: Floats, theirs: Callable[[], object], **options: Any
) -> dict[str, Any]:
    ours = _seconds(
        lambda: two_sample_test(x, y, method=method, n_resamples=_RESAMPLES, **options), 7
    )
    plain = _seconds(theirs)
    return {
        "method": method,
        "against": against,
        "points": len(x),
        "seconds": round(ours, 4),
        "their_seconds": round(plain, 2),
        "ratio": round(plain / ours, 1),
    }


def _kde_entropy(points: Floats, rng: np.random.Generator) -> float:
    return -KernelDensity(bandwidth=_BANDWIDTH).fit(points).score_samples(points).mean()


def _against_refitting(per_mode: int, rng: np.random.Generator) -> list[dict[str, Any]]:
    """Time the fast tests against the paper's three fits per permutation, with the same model."""
    x, y = blob(per_mode, False, rng)

    def refitting(entropy: refit.Entropy) -> Callable[[], object]:
        refit.differences(x, y, entropy, 1, rng)
        return lambda: refit.differences(x, y, entropy, _RESAMPLES, rng)

    against, kde = "refitting with scikit-learn", refitting(_kde_entropy)
    return [
        _ratio("hdiv-kde", against, x, y, kde, bandwidth=_BANDWIDTH),
        _ratio("hdiv-gmm", against, x, y, refitting(refit.mixture_entropy(10)), components=10),
    ]


def _against_hyppo(rng: np.random.Generator) -> dict[str, Any]:
    from hyppo.ksample import MMD

    x, y = rng.normal(size=(2, 1000, 10))
    MMD().test(x[:20], y[:20], reps=2, auto=False)  # compiles, which is not what is timed
    return _ratio("mmd", "hyppo", x, y, lambda: MMD().test(x, y, reps=_RESAMPLES, auto=False))


def _large(method: str, rng: np.random.Generator) -> dict[str, Any]:
    x, y = rng.normal(size=(2, _LARGE, 10))
    tracemalloc.start()
    try:
        seconds = _seconds(lambda: two_sample_test(x, y, method=method))
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    return {"method": method, "seconds": round(seconds, 1), "megabytes": round(peak / 1e6)}


def run(seed: int, progress: Progress) -> dict[str, Any]:
    package_file("hyppo", "")
    rng, ratios, large = np.random.default_rng(seed), [], []
    for step, per_mode in enumerate((20, 100)):
        progress(step, 5, "Refitting with scikit-learn")
        ratios += _against_refitting(per_mode, rng)
    progress(2, 5, "hyppo's MMD")
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # of few permutations
        ratios.append(_against_hyppo(rng))
    for step, method in enumerate(("hdiv", "mmd"), 3):
        progress(step, 5, f"{method} at {_LARGE:,} points a side")
        large.append(_large(method, rng))
    return {"n_resamples": _RESAMPLES, "ratios": ratios, "large_points": _LARGE, "large": large}
