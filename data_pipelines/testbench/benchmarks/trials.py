"""Running a batch of trials of one cell."""

import time
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from data_pipelines.testbench.benchmarks.cells import Cell
from data_pipelines.testbench.questions import TESTS, methods
from hdiv_core.inference.result import TestResult

#: Trials in a batch, which is the unit of parallel work and of what a stopped run loses.
BATCH = 25


@dataclass(frozen=True)
class Batch:
    cell: Cell
    null: bool
    start: int
    count: int
    seed: int

    def generator(self, trial: int, purpose: str) -> np.random.Generator:
        """A trial's generator. It ignores the method, so all methods get the same samples."""
        place = f"{self.cell.problem.name} {self.cell.value:g} {purpose}"
        return np.random.default_rng([self.seed, zlib.crc32(place.encode()), self.null, trial])


@dataclass(frozen=True)
class Trials:
    pvalues: list[float]
    #: The median processor time of one test, and that of a separate training.
    seconds: float
    training_seconds: float


def batches(cell: Cell, seed: int) -> list[Batch]:
    size = cell.trials_per_training or BATCH
    return [
        Batch(cell, null, start, min(size, trials - start), seed)
        for null, trials in ((False, cell.trials), (True, cell.null_trials))
        for start in range(0, trials, size)
    ]


def run_batch(batch: Batch) -> Trials:
    cell, problem = batch.cell, batch.cell.problem
    test: Callable[..., TestResult] = partial(
        TESTS[problem.question][0], method=cell.method, **cell.options
    )
    method, training_seconds = methods(problem.question)[cell.method], 0.0
    method.function({})  # so that no trial is timed with the imports
    draw = draw_training = problem.draw
    if cell.trials_per_training:
        if problem.halves:
            draw_training, draw = problem.halves(batch.generator(batch.start, "halves"))
        sample = draw_training(cell.value, batch.null, batch.generator(batch.start, "training"))
        began = time.process_time()
        test = method.tune(*sample, batch.generator(batch.start, "tuning"), **cell.options)
        training_seconds = time.process_time() - began
    pvalues, seconds = [], []
    for trial in range(batch.start, batch.start + batch.count):
        sample = draw(cell.value, batch.null, batch.generator(trial, "sample"))
        began = time.process_time()
        result = test(*sample, n_resamples=cell.n_resamples, rng=batch.generator(trial, "test"))
        seconds.append(time.process_time() - began)
        pvalues.append(float(result.pvalue))
    return Trials(pvalues, float(np.median(seconds)), training_seconds)
