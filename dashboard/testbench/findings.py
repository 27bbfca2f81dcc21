"""Descriptive statistics that locate a test's finding in the columns and rows."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from data_pipelines.testbench.user_tables.outcome import Outcome

#: At most this many rows of a table are drawn as dots.
MOST_DOTS = 1000
#: The share of rows that are marked as the most telling.
MARKED_SHARE = 0.2


@dataclass(frozen=True, eq=False)
class Findings:
    #: Positions in ``Outcome.columns``, the most telling first. For independence, one of each side.
    order: list[int]
    #: Random rows of each table. For independence, one array of both sides.
    rows: list[np.ndarray]
    #: For independence, the rows at which the witness is highest.
    marked: np.ndarray | None
    #: Only of a detection: otherwise the method has learned nothing but noise.
    importance: np.ndarray | None
    location: np.ndarray | None


def findings(outcome: Outcome) -> Findings:
    x, other, result = outcome.samples.x, outcome.other, outcome.result
    related = outcome.request.question == "independence"
    tables = [np.hstack([x, other])] if related else [x.to_numpy(), other.to_numpy()]
    rng = np.random.default_rng(0)
    rows = [table[rng.permutation(len(table))[:MOST_DOTS]] for table in tables]
    importance = result.importance if outcome.detected else None
    if not related:
        gaps = [gap(x[name].to_numpy(), other[name].to_numpy()) for name in x]
        order = np.argsort(-np.array(gaps if importance is None else importance)).tolist()
    elif importance is None:
        order = _closest_pair(rows[0], x.shape[1])
    else:
        left, right = np.split(importance, [x.shape[1]])
        order = [int(left.argmax()), len(left) + int(right.argmax())]
    marked = location = None
    if outcome.detected and related and result.witness:
        heights = result.witness(rows[0])
        marked = heights > max(np.quantile(heights, 1 - MARKED_SHARE), 0)
    if outcome.detected and result.locations is not None:
        location = result.locations[0]
        # A method may look from outside the data, at a temperature or a rainfall that cannot be.
        pooled = np.vstack(tables[:1] if outcome.request.question == "fit" else tables)
        if ((location < pooled.min(axis=0)) | (location > pooled.max(axis=0)))[order[:2]].any():
            location = None
    return Findings(order, rows, marked, importance, location)


def gap(a: np.ndarray, b: np.ndarray) -> float:
    """Kuiper's distance between two distribution functions, which sees shifts and spreads."""
    at = np.concatenate([a, b])
    first, second = (np.searchsorted(np.sort(s), at, "right") / len(s) for s in (a, b))
    return float(np.ptp(first - second))


def _closest_pair(rows: np.ndarray, left: int) -> list[int]:
    """The column of each side whose ranks, or their distances from the middle, agree most."""
    ranks = pd.DataFrame(rows).rank(pct=True).to_numpy()
    shapes = np.stack([ranks, np.abs(ranks - 0.5)])
    shapes -= shapes.mean(axis=1, keepdims=True)
    shapes /= np.maximum(np.linalg.norm(shapes, axis=1, keepdims=True), 1e-9)
    agreement = (np.einsum("anj,bnk->abjk", shapes[..., :left], shapes[..., left:]) ** 2).sum(
        (0, 1)
    )
    a, b = np.unravel_index(agreement.argmax(), agreement.shape)
    return [int(a), left + int(b)]
