"""The default test's models for large pools against the full fits, on the same permutations.

At these sizes Blob and HDGM are always told apart. So only a share of the second sample comes from
the alternative, which leaves the power far from both 0 and 1.
"""

from typing import Any

import numpy as np

from data_pipelines.progress import Progress
from data_pipelines.testbench.benchmarks.cells import Sampler
from data_pipelines.testbench.benchmarks.problems.paper import blob, hdgm
from data_pipelines.testbench.benchmarks.rates import rate
from hdiv_core.inference.hdiv import fused, large
from hdiv_core.inference.hdiv.pool import conclude, make_pool
from hdiv_core.phi import as_phi

_RESAMPLES = 19
_MODELS = {"shortcut": large.models, "full": fused.small_models}
#: The problem, its sampler and size, the share from the alternative, and the trials.
_CASES: list[tuple[str, Sampler, int, float, int]] = [
    ("blob", blob, 300, 0.2, 100),
    ("hdgm", hdgm, 5400, 0.55, 100),
    ("blob", blob, 2222, 0.075, 20),
    ("hdgm", hdgm, 40_000, 0.2, 20),
    ("blob", blob, 300, 0, 200),
]


def run(seed: int, progress: Progress) -> dict[str, Any]:
    rows = []
    for case, (name, draw, size, share, trials) in enumerate(_CASES):
        pvalues: dict[str, list[float]] = {way: [] for way in _MODELS if share or way == "shortcut"}
        for trial in range(trials):
            progress(case, len(_CASES), f"{name}, trial {trial + 1} of {trials}")
            rng = np.random.default_rng([seed, case, trial])
            x, y = draw(size, True, rng)
            changed = round(share * len(y))
            y[:changed] = draw(size, False, rng)[1][:changed]
            pool = make_pool(x, y, _RESAMPLES, rng)
            for way, found in pvalues.items():
                found.append(conclude(pool, list(_MODELS[way](pool, rng)), as_phi("js")).pvalue)
        rates = {way: rate([found], 0.05, clustered=False) for way, found in pvalues.items()}
        rows.append({"problem": name, "points": len(x), "share": share, "trials": trials} | rates)
    return {"n_resamples": _RESAMPLES, "rows": rows}
