"""What a benchmark is made of: problems, and cells that try one method on one of them."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from data_pipelines.testbench.questions import Question
from hdiv_core.arrays import Floats

#: Maps (the value on the axis, whether the null is to be true, a generator) to a test's two
#: arguments: two samples, two paired samples, or a sample and a score function.
Sampler = Callable[[float, bool, np.random.Generator], tuple[Floats, Any]]


@dataclass(frozen=True)
class Problem:
    """A way to draw samples, with one quantity that varies, such as their size."""

    name: str
    question: Question
    title: str
    #: Two or three plain sentences: what the samples are, and how they differ.
    description: str
    #: The axis title for the quantity that varies.
    axis: str
    draw: Sampler
    #: Whether it needs nothing but NumPy, so that a visitor can rerun it anywhere.
    simulated: bool = True
    #: Whether it has no alternative, and so measures only false alarms.
    null_only: bool = False
    #: For a finite pool: cuts it in two, and gives a way to draw from each part. A method that
    #: learned from one part then cannot recognise rows of the other.
    halves: Callable[[np.random.Generator], tuple[Sampler, Sampler]] | None = None


@dataclass(frozen=True)
class Cell:
    """One method on one problem at one value of its axis."""

    problem: Problem
    value: float
    method: str
    trials: int
    null_trials: int
    n_resamples: int = 99
    options: Mapping[str, Any] = field(default_factory=dict)
    #: For a tuned method: it gets a separate training sample of the same size, as in the papers,
    #: and a new one after this many trials. With 0 it splits each trial's own sample.
    trials_per_training: int = 0

    @property
    def label(self) -> str:
        return label(self.method, self.options)


def label(method: str, options: Mapping[str, Any]) -> str:
    settings = ", ".join(f"{name} {value}" for name, value in options.items())
    return f"{method} ({settings})" if settings else method


def grid(
    problem: Problem, values: Iterable[float], methods: Iterable[str], **settings: Any
) -> list[Cell]:
    """A cell for every value and method."""
    methods = list(methods)
    return [Cell(problem, value, method, **settings) for value in values for method in methods]
