"""A named test, and how it is called.

A method without tuning is a function ``(x, y, *, n_resamples, rng, **options) -> TestResult``. A
tuned one is a function ``(x, y, *, rng, **options) -> Tester`` that sees the training rows alone.
In a test of fit, ``y`` is the score function. Both get checked (n, d) arrays and a generator.
"""

import difflib
import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from importlib import import_module
from numbers import Integral, Real
from typing import Any, Protocol

import numpy as np

from hdiv_core.arrays import Floats
from hdiv_core.inference.result import TestResult

#: Maps the share to tune on to the training pair and the test pair.
Splitter = Callable[[float], tuple[tuple[Floats, Any], tuple[Floats, Any]]]


class Tester(Protocol):
    """A tuned test, ready for the held-out rows."""

    def __call__(
        self, x: Floats, y: Any, *, n_resamples: int, rng: np.random.Generator
    ) -> TestResult: ...


@dataclass(frozen=True)
class Method:
    name: str
    #: ``module:function`` below ``hdiv_core.inference``, imported on first use.
    target: str
    summary: str
    #: The share of rows that it tunes on by default. 0 for a method without tuning.
    train_fraction: float = 0.0
    least_rows: int = 4
    needs_torch: bool = False
    #: Arguments that make this method out of a function that serves several.
    preset: Mapping[str, Any] = field(default_factory=dict)

    def function(self, options: Mapping[str, Any]) -> Callable[..., Any]:
        """The implementation, after checking that it takes these options."""
        module, name = self.target.split(":")
        try:
            function = getattr(import_module(f"hdiv_core.inference.{module}"), name)
        except ModuleNotFoundError as error:
            if error.name != "torch":
                raise
            raise ModuleNotFoundError(
                f"The method {self.name} needs PyTorch. In the folder of hdiv, run: "
                'pip install ".[deep]"',
                name="torch",
            ) from None
        parameters = inspect.signature(function).parameters.values()
        known = {p.name for p in parameters if p.kind is p.KEYWORD_ONLY}
        known -= {"n_resamples", "rng", *self.preset}
        if unknown := sorted(set(options) - known):
            known |= {"train_fraction"} if self.train_fraction else set()
            has = f"Its options are {', '.join(sorted(known))}." if known else "It has none."
            raise TypeError(f"The method {self.name} has no option {unknown[0]!r}. {has}")
        return function

    def tune(self, x: Floats, y: Any, rng: np.random.Generator, **options: Any) -> Tester:
        return self.function(options)(x, y, rng=rng, **self.preset, **options)

    def run(
        self,
        x: Floats,
        y: Any,
        split: Splitter,
        n_resamples: int,
        rng: np.random.Generator,
        options: Mapping[str, Any],
    ) -> TestResult:
        if isinstance(n_resamples, bool) or not (
            isinstance(n_resamples, Integral) and n_resamples >= 1
        ):
            raise ValueError(f"n_resamples must be a positive whole number, not {n_resamples!r}.")
        options = dict(options)
        if self.train_fraction:
            fraction = options.pop("train_fraction", self.train_fraction)
            if not (isinstance(fraction, Real) and 0 < float(fraction) < 1):
                raise ValueError(f"train_fraction must be between 0 and 1, not {fraction!r}.")
            training, held_out = split(float(fraction))
            tester = self.tune(*training, rng, **options)
            result = tester(*held_out, n_resamples=int(n_resamples), rng=rng)
        else:
            result = self.function(options)(
                x, y, n_resamples=int(n_resamples), rng=rng, **self.preset, **options
            )
        return replace(result, method=self.name)


def catalogue(*methods: Method) -> dict[str, Method]:
    return {method.name: method for method in methods}


def find(methods: Mapping[str, Method], name: str) -> Method:
    if isinstance(name, str) and name in methods:
        return methods[name]
    close = difflib.get_close_matches(str(name).lower(), methods, 1)
    hint = f" Did you mean {close[0]!r}?" if close else ""
    raise ValueError(f"There is no method {name!r}.{hint} The methods are {', '.join(methods)}.")
