"""Classifier two-sample tests: C2ST-S (Lopez-Paz and Oquab 2017) and C2ST-L (Liu et al. 2020)."""

from typing import Literal

import numpy as np
import torch

from hdiv_core.arrays import Floats
from hdiv_core.inference.method import Tester
from hdiv_core.inference.mmd.scaling import scaler
from hdiv_core.inference.neural.networks import Perceptron, check_settings, descend, tensor
from hdiv_core.inference.permutation import labellings, resampled
from hdiv_core.inference.result import TestResult

HIDDEN, STEPS, LEARNING_RATE = 32, 1000, 0.008
_FOLDS = 5
#: Rows of each side in a step, and steps between looks at the held-out rows.
_BATCH, _INTERVAL = 48, 50
#: Held-out rows of each side that a look uses, at most.
_MOST_HELD_OUT = 2000
#: Below this training loss there is nothing left to learn.
_LEARNED = 0.002


def tune(
    x: Floats,
    y: Floats,
    *,
    rng: np.random.Generator,
    output: Literal["label", "probability"],
    hidden: int = HIDDEN,
    steps: int = STEPS,
    learning_rate: float = LEARNING_RATE,
    standardise: bool = True,
) -> Tester:
    """Train a classifier. The statistic is its mean output on x less that on y."""
    scaled = scaler(np.vstack([x, y]), standardise)
    networks, kept = train(scaled(x), scaled(y), rng, hidden, steps, learning_rate)

    def witness(points: Floats) -> Floats:
        """The probability of x less that of y."""
        return np.tanh(networks.predict(scaled(points))[..., 0] / 2).mean(axis=0)

    def test(x: Floats, y: Floats, *, n_resamples: int, rng: np.random.Generator) -> TestResult:
        margins = witness(np.vstack([x, y]))
        outputs = (margins > 0).astype(float) if output == "label" else margins / 2
        outputs -= outputs[0]  # equal outputs then give exactly 0
        of_x = np.array([outputs @ in_x for in_x in labellings(len(x), len(y), n_resamples, rng)])
        accuracy = (np.mean(margins[: len(x)] > 0) + np.mean(margins[len(x) :] <= 0)) / 2
        return resampled(
            of_x / len(x) - (outputs.sum() - of_x) / len(y),
            witness=witness,
            details={"balanced_accuracy": float(accuracy), "steps": kept},
        )

    return test


def train(
    x: Floats, y: Floats, rng: np.random.Generator, hidden: int, steps: int, learning_rate: float
) -> tuple[Perceptron, int]:
    """Networks whose output is the log-odds of x, and the number of steps that they took.

    Each leaves out one fold of the rows. They are kept from the step at which the rows left out
    were best told apart. So every row helps both to train and to decide when to stop.
    """
    check_settings(hidden, steps, learning_rate)
    folds = min(_FOLDS, len(x), len(y))
    networks = Perceptron([x.shape[1], hidden, hidden, hidden, 1], rng, (folds,))
    sides = [tensor(rng.permutation(side)) for side in (x, y)]
    signs = tensor(np.repeat([-1, 1], _BATCH)[:, None])
    # Row i is in fold i mod folds.
    seen = [[np.flatnonzero(np.arange(len(s)) % folds != k) for k in range(folds)] for s in sides]
    counts = [np.array([[len(rows)] for rows in side]) for side in seen]
    tables = [np.array([np.resize(rows, max(map(len, side))) for rows in side]) for side in seen]
    held_out = [
        side[: min(len(side), _MOST_HELD_OUT) // folds * folds].unflatten(0, (-1, folds))
        for side in sides
    ]

    def loss() -> torch.Tensor:
        batch = [
            side[np.take_along_axis(table, rng.integers(count, size=(folds, _BATCH)), axis=1)]
            for side, table, count in zip(sides, tables, counts, strict=True)
        ]
        return torch.nn.functional.softplus(networks(torch.cat(batch, dim=1)) * signs).mean()

    def separation() -> float:
        a, b = (networks(side.transpose(0, 1)).div(2).tanh() for side in held_out)
        return float(
            (a.mean() - b.mean()) / (a.var() / a.numel() + b.var() / b.numel() + 1e-12).sqrt()
        )

    best, kept, weights = -np.inf, 0, [part.clone() for part in networks.parameters]
    with torch.no_grad():
        for step, value in enumerate(descend(networks.parameters, loss, steps, learning_rate), 1):
            last = step == steps or value < _LEARNED
            if (last or step % _INTERVAL == 0) and (score := separation()) > best:
                best, kept, weights = score, step, [part.clone() for part in networks.parameters]
            if last:
                break
        for part, chosen in zip(networks.parameters, weights, strict=True):
            part.copy_(chosen)
    return networks, kept
