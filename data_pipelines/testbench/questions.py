"""The three questions that a hypothesis test can answer, and the methods for each."""

from collections.abc import Callable
from typing import Literal

from hdiv_core.inference import goodness_of_fit, independence, two_sample
from hdiv_core.inference.method import Method
from hdiv_core.inference.result import TestResult

Question = Literal["two-sample", "independence", "fit"]
TESTS: dict[Question, tuple[Callable[..., TestResult], dict[str, Method]]] = {
    "two-sample": (two_sample.two_sample_test, two_sample.METHODS),
    "independence": (independence.independence_test, independence.METHODS),
    "fit": (goodness_of_fit.goodness_of_fit_test, goodness_of_fit.METHODS),
}


def methods(question: Question) -> dict[str, Method]:
    return TESTS[question][1]
