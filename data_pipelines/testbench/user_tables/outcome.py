"""Answer a question on the samples, and keep all that the words and the picture need."""

from dataclasses import dataclass, replace
from importlib.metadata import version
from typing import Any

import numpy as np
import pandas as pd

from data_pipelines.errors import UserError
from data_pipelines.progress import Progress
from data_pipelines.testbench.questions import methods
from data_pipelines.testbench.user_tables.cautions import cautions
from data_pipelines.testbench.user_tables.columns import quoted
from data_pipelines.testbench.user_tables.questions import Request
from data_pipelines.testbench.user_tables.samples import Samples
from hdiv_core import TestResult, independence_test, two_sample_test

LEVEL = 0.05
FORMAT_VERSION = 1


@dataclass(frozen=True, eq=False)
class Outcome:
    request: Request
    samples: Samples
    result: TestResult
    #: What ``samples.x`` was held against: the other table or side, or draws from the model.
    other: pd.DataFrame

    @property
    def detected(self) -> bool:
        return self.result.pvalue <= LEVEL

    @property
    def columns(self) -> list[str]:
        """The tested columns, in the order of the result's importance and locations."""
        return [*self.samples.x, *(self.other if self.request.question == "independence" else ())]

    def record(self) -> dict[str, Any]:
        """The outcome for a program to read."""
        found, null = self.result, self.result.null_distribution
        return {
            "format_version": FORMAT_VERSION,
            "hdiv_version": version("hdiv-atlas"),
            "question": self.request.question,
            "method": found.method,
            "statistic": found.statistic,
            "pvalue": found.pvalue,
            "level": LEVEL,
            "detected": self.detected,
            "n_resamples": None if null is None else len(null),
            "seed": self.request.seed,
            "components": self.request.components if self.request.question == "fit" else None,
            "rows": [len(frame) for frame in self.samples.frames],
            "columns": self.columns,
            "importance": None if found.importance is None else found.importance.tolist(),
            "locations": None if found.locations is None else found.locations.tolist(),
            "notes": self.samples.notes,
            "warnings": self.samples.warnings,
        }


def answer(samples: Samples, asked: Request, progress: Progress) -> Outcome:
    least = methods(asked.question)[asked.method].least_rows
    tested = samples.frames[:1] if asked.question == "fit" else samples.frames
    for name, frame in zip(samples.names, tested, strict=False):
        if len(frame) < least:
            raise UserError(
                f"The method {asked.method} needs at least {least} rows, and {name} has "
                f"{len(frame)} that can be used."
            )
    samples = _without_constants(samples, asked)
    x = samples.x.to_numpy()
    try:
        if asked.question == "fit":
            from data_pipelines.testbench.user_tables.fitting import fit_test

            reference = None if samples.y is None else samples.y.to_numpy()
            result, draws = fit_test(x, reference, asked, progress)
            other = pd.DataFrame(draws, columns=samples.x.columns)
        else:
            other = samples.frames[1]
            test = two_sample_test if asked.question == "two-sample" else independence_test
            options: dict[str, Any] = {}
            if (asked.question, asked.method) == ("two-sample", "hdiv"):
                options["progress"] = lambda done, total: progress(done, total, "Fitting models")
            result = test(
                x,
                other.to_numpy(),
                method=asked.method,
                n_resamples=asked.resamples,
                rng=asked.seed,
                **options,
            )
    except ValueError as error:
        raise UserError(f"{asked.method} cannot test these tables. {error}") from error
    warnings = samples.warnings + cautions(samples, asked.question)
    if asked.method == "hdiv-angular" and max(np.abs(f).max().max() for f in tested) > 2 * np.pi:
        warnings.append("This method is for angles in radians, and some values are beyond 2π.")
    return Outcome(asked, replace(samples, warnings=warnings), result, other)


def _without_constants(samples: Samples, asked: Request) -> Samples:
    """Drop constant columns. For two samples, a column must be constant across both."""
    frames = samples.frames
    if asked.question == "two-sample":
        flat = [pd.concat(frames).nunique() < 2] * 2
    elif asked.question == "fit":
        flat = [(frames[0].nunique() < 2) | (frames[-1].nunique() < 2)] * len(frames)
    else:
        flat = [frame.nunique() < 2 for frame in frames]
    names = list(dict.fromkeys(name for mask in flat for name in mask.index[mask]))
    if any(mask.all() for mask in flat):
        raise UserError(f"There is nothing to test: every row has the same {quoted(names)}.")
    x, *y = (frame.loc[:, ~mask] for frame, mask in zip(frames, flat, strict=True))
    notes = [f"Left out, because all rows have one value: {quoted(names)}."] if names else []
    return replace(samples, x=x, y=y[0] if y else None, notes=samples.notes + notes)
