"""A test's outcome as sentences. Plain text: the page escapes it."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

from dashboard.testbench.findings import Findings, gap
from dashboard.text import phrases
from data_pipelines.testbench.user_tables.columns import quoted
from data_pipelines.testbench.user_tables.outcome import LEVEL, Outcome
from data_pipelines.wording import counted

INDEPENDENT_ROWS = (
    "The test assumes that rows are independent of each other. Successive days, or neighbouring "
    "stations, usually are not."
)
#: For each question: what is detected, what is not, the null, and what the test must not imply.
_PHRASES = {
    "two-sample": (
        "The two tables differ",
        "No difference was detected",
        "If both tables came from the same source, a difference this large",
        "This does not show that they are the same",
    ),
    "independence": (
        "The two sides are related",
        "No relation was detected",
        "If the two sides were unrelated, a relation this strong",
        "This does not show that they are unrelated",
    ),
    "fit": (
        "The model does not fit",
        "No misfit was detected",
        "If the model were right, a misfit this large",
        "This does not show that the model is right",
    ),
}


@dataclass(frozen=True)
class Verdict:
    headline: str
    evidence: str
    #: Where the finding lies. Empty without a detection.
    where: str
    #: What was tested, and how.
    basis: str


def verdict(outcome: Outcome, found: Findings) -> Verdict:
    yes, no, null, caveat = _PHRASES[outcome.request.question]
    evidence = f"{null} would turn up by chance {_how_often(outcome)}."
    if not outcome.detected:
        rows = " and ".join(dict.fromkeys(f"{len(f):,}" for f in outcome.samples.frames))
        evidence += f" {caveat}: with {rows} rows, the test can miss what more rows would show."
        return Verdict(no, evidence, "", _basis(outcome))
    if outcome.result.pvalue > LEVEL / 5:
        evidence += " That is modest evidence, above all if you tried several methods or columns."
    where = _relation if outcome.request.question == "independence" else _difference
    return Verdict(yes, evidence, where(outcome, found), _basis(outcome))


def _how_often(outcome: Outcome) -> str:
    p, null = outcome.result.pvalue, outcome.result.null_distribution
    if null is not None and p * (len(null) + 1) < 1.5:
        return f"1 time in {len(null) + 1:,} or less (p ≤ {phrases.number(p).rstrip('0')})"
    if p < 1e-4:
        return "less than 1 time in 10,000 (p < 0.0001)"
    if p > 0.995:
        return "almost every time (p ≈ 1)"
    often = f"{p * 100:.0f} times in 100" if p >= 0.015 else f"1 time in {phrases.number(1 / p)}"
    return f"about {often} (p = {phrases.number(p)})"


def _amounts(values: np.ndarray, spread: float) -> list[str]:
    """Format values with enough decimals to resolve a tenth of their spread."""
    decimals = max(0, 1 - math.floor(math.log10(spread or 1)))
    if decimals > 8 or np.abs(values).max() >= 1e12:
        return [f"{value:.4g}" for value in values]
    return [f"{value:z,.{decimals}f}".replace("-", "−") for value in values]


def _difference(outcome: Outcome, found: Findings) -> str:
    name, fit = outcome.columns[found.order[0]], outcome.request.question == "fit"
    a, b = outcome.samples.x[name].to_numpy(), outcome.other[name].to_numpy()
    if len(outcome.columns) == 1:
        lead = "The"
    elif not _alone_differs(a, b, len(outcome.columns)):
        return (
            "No single column shows it clearly. It may be spread over several, or lie in how they "
            "go together."
        )
    elif found.importance is None:
        lead = f"Taken one column at a time, '{name}' stands out most. Its"
    else:
        lead = f"The {'misfit' if fit else 'difference'} is clearest in '{name}'. Its"
    quantiles = np.array([np.quantile(values, [0.1, 0.5, 0.9]) for values in (a, b)])
    spread = np.ptp(quantiles) / 4 or max(a.std(), b.std())
    (a1, a5, a9), (b1, b5, b9) = (_amounts(row, spread) for row in quantiles)
    first, second = outcome.samples.names[0], "the model" if fit else outcome.samples.names[1]
    return (
        f"{lead} middle value is {a5} in {first} and {b5} in {second}. Eight rows in ten lie from "
        f"{a1} to {a9}, against {b1} to {b9}."
    )


def _alone_differs(a: np.ndarray, b: np.ndarray, columns: int) -> bool:
    """Whether a column's gap is significant by Kuiper's test, given the number of columns."""
    root = (1 / len(a) + 1 / len(b)) ** -0.5
    scaled = gap(a, b) * (root + 0.155 + 0.24 / root)
    return scaled > 1 and 2 * (4 * scaled**2 - 1) * math.exp(-2 * scaled**2) * columns < 0.2


def _relation(outcome: Outcome, found: Findings) -> str:
    a, b = (outcome.columns[position] for position in found.order)
    first, second = (pd.Series(found.rows[0][:, position]).rank() for position in found.order)
    agreement = first.corr(second) if min(first.nunique(), second.nunique()) > 1 else 0
    if abs(agreement) < max(0.1, 2 / math.sqrt(len(first))):
        shape = f"'{a}' and '{b}' show it best, but they do not simply rise or fall together."
    else:
        shape = (
            f"Where '{a}' is higher, '{b}' tends to be {'higher' if agreement > 0 else 'lower'} "
            f"(rank correlation {phrases.number(agreement)})."
        )
    return f"{shape} That does not show that one causes the other."


def _basis(outcome: Outcome) -> str:
    asked, samples = outcome.request, outcome.samples
    sizes = [
        f"{counted(len(frame), 'row')} of {name}"
        for name, frame in zip(samples.names, samples.frames, strict=False)
    ]
    columns = quoted(list(samples.x))
    if asked.question == "two-sample":
        tested = f"{columns} in {sizes[0]} against {sizes[1]}"
    elif asked.question == "independence":
        tested = f"{columns} against {quoted(list(outcome.other))}, in {len(samples.x):,} rows"
    else:
        model = (
            f"a mixture of {asked.components} Gaussians" if asked.components > 1 else "a Gaussian"
        )
        source = sizes[1] if samples.y is not None else "those rows"
        tested = (
            f"{columns} in {sizes[0]} against {model} fitted to {source}. The p-value allows for "
            "that fitting"
        )
    return f"Tested: {tested}. Method: {asked.method}. Detected means p ≤ {LEVEL}."
