"""ME against hyppo's ME, and how often ME points at the one column that differs."""

from typing import Any

import numpy as np

from data_pipelines.progress import Progress
from data_pipelines.testbench.benchmarks.inputs import package_file
from data_pipelines.testbench.benchmarks.problems.linear_time import GMD, GVD
from data_pipelines.testbench.benchmarks.rates import rate
from hdiv_core import two_sample_test

CASES = [(GMD, 100), (GMD, 200), (GMD, 400), (GVD, 250), (GVD, 500), (GVD, 1000)]
TRIALS, LEVEL = 100, 0.05


def run(seed: int, progress: Progress, trials: int = TRIALS) -> dict[str, Any]:
    package_file("hyppo", "")  # says what to install
    from hyppo.ksample import MeanEmbeddingTest

    rng, cases = np.random.default_rng(seed), []
    for done, (problem, n) in enumerate(CASES):
        progress(done, len(CASES), f"{problem.title}, {n} points")
        pvalues: dict[str, list[float]] = {"me": [], "hyppo": [], "hyppo, rescaled": []}
        by_location = by_importance = 0
        for _ in range(trials):
            x, y = problem.draw(n, False, rng)
            result = two_sample_test(x, y, method="me", n_resamples=199, rng=rng)
            pvalues["me"].append(result.pvalue)
            offset = np.asarray(result.locations)[0] - np.vstack([x, y]).mean(axis=0)
            by_location += int(np.abs(offset).argmax() == 0)
            by_importance += int(np.asarray(result.importance).argmax() == 0)
            # Its width is fixed at 1, so it also gets data whose distances are of about that size.
            for name, scale in (("hyppo", 1), ("hyppo, rescaled", np.sqrt(x.shape[1]))):
                state = int(rng.integers(1, 2**31))
                found = MeanEmbeddingTest().test(x / scale, y / scale, random_state=state)
                pvalues[name].append(found.pvalue)
        cases.append(
            {
                "problem": problem.name,
                "title": problem.title,
                "columns": x.shape[1],
                "n": n,
                "rates": {name: rate([own], LEVEL, False) for name, own in pvalues.items()},
                "by_location": by_location,
                "by_importance": by_importance,
            }
        )
    return {"level": LEVEL, "trials": trials, "cases": cases}
