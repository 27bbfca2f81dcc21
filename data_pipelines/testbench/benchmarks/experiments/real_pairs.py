"""Whether a passage's words depend on its year, with the pairs broken as the null."""

from itertools import product
from typing import Any

import numpy as np

from data_pipelines.progress import Progress
from data_pipelines.testbench.benchmarks.addresses import PASSAGE_WORDS, passages, word_weights
from data_pipelines.testbench.benchmarks.rates import rate
from hdiv_core import independence_test
from hdiv_core.inference.independence import METHODS

YEARS, VOCABULARY, SIZES, TRIALS, LEVEL = (1946, 2024), 100, (25, 50, 100), 50, 0.05


def run(seed: int, progress: Progress, trials: int = TRIALS) -> dict[str, Any]:
    table, rng = passages(), np.random.default_rng(seed)
    table = table[table["year"].between(*YEARS)]
    weights, years = word_weights(table["text"], VOCABULARY)[0], table["year"].to_numpy()
    cells = []
    for done, (n, broken) in enumerate(product(SIZES, (False, True))):
        progress(done, 2 * len(SIZES), f"{n} passages")
        pvalues: dict[str, list[float]] = {method: [] for method in METHODS}
        for _ in range(trials):
            rows = rng.choice(len(years), n, replace=False)
            x, y = weights[rows], years[rng.permutation(rows) if broken else rows]
            for method, own in pvalues.items():
                own.append(independence_test(x, y, method=method, n_resamples=199, rng=rng).pvalue)
        cells += [
            {"n": n, "broken": broken, "method": method, **rate([own], LEVEL, False)}
            for method, own in pvalues.items()
        ]
    return {
        "level": LEVEL,
        "trials": trials,
        "years": list(YEARS),
        "passages": len(years),
        "passage_words": PASSAGE_WORDS,
        "vocabulary": VOCABULARY,
        "cells": cells,
    }
