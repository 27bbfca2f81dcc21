"""Two categories of documents: whether they differ, and the words that tell them apart."""

from typing import Any

import numpy as np

from data_pipelines.progress import Progress
from data_pipelines.testbench.benchmarks.addresses import PASSAGE_WORDS, passages, word_weights
from data_pipelines.testbench.benchmarks.two_classes import LEVEL, compare, towards_first

VOCABULARY, TRIALS = 1000, 100
CATEGORIES = {"1790–1899": (1790, 1899), "1946–1980": (1946, 1980), "1981–2024": (1981, 2024)}
#: Two categories, and how many passages are drawn from each.
PAIRS = [("1790–1899", "1981–2024", 40), ("1946–1980", "1981–2024", 80), ("1981–2024", None, 80)]


def run(seed: int, progress: Progress, trials: int = TRIALS) -> dict[str, Any]:
    table, rng = passages(), np.random.default_rng(seed)
    weights, words = word_weights(table["text"], VOCABULARY)
    pools = {name: weights[table["year"].between(*years)] for name, years in CATEGORIES.items()}
    pairs = []
    for done, (first, second, n) in enumerate(PAIRS):
        progress(done, len(PAIRS), f"Passages of {first}")
        pair, located = compare(pools[first], pools[second] if second else None, n, trials, rng)
        if second:
            centre = (pools[first].mean(axis=0) + pools[second].mean(axis=0)) / 2
            side = towards_first(located, centre)
            importance = np.mean([np.asarray(result.importance) for result in located], axis=0)
            pair["words"] = [
                {
                    "word": words[column],
                    "importance": round(float(importance[column]), 4),
                    "category": first if side[column] > 0 else second,
                }
                for column in np.argsort(-importance)[:15]
            ]
        pairs.append({"first": first, "second": second or first, **pair})
    return {
        "level": LEVEL,
        "passage_words": PASSAGE_WORDS,
        "vocabulary": VOCABULARY,
        "passages": {name: len(pool) for name, pool in pools.items()},
        "pairs": pairs,
    }
