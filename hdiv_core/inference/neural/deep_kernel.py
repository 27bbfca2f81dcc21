"""MMD-D (Liu et al., ICML 2020): MMD with a kernel on the features of a trained network."""

from functools import partial

import numpy as np
import torch

from hdiv_core.arrays import Floats
from hdiv_core.inference.kernels import median_distance, squared_distances
from hdiv_core.inference.method import Tester
from hdiv_core.inference.mmd.quadratic import kernel_test
from hdiv_core.inference.mmd.scaling import scaler
from hdiv_core.inference.neural.classifier import HIDDEN, LEARNING_RATE, STEPS, train
from hdiv_core.inference.neural.networks import descend, tensor

#: The ascent of the power criterion: its steps, its rows of each side, and the rates for the
#: network's weights and for the logarithms of the kernel's three settings.
_STEPS, _BATCH, _RATE, _SETTINGS_RATE = 100, 128, 3e-4, 0.02


def tune(
    x: Floats,
    y: Floats,
    *,
    rng: np.random.Generator,
    hidden: int = HIDDEN,
    steps: int = STEPS,
    learning_rate: float = LEARNING_RATE,
    standardise: bool = True,
) -> Tester:
    """Learn the kernel [(1 − ε)·κ(f(x), f(y)) + ε]·q(x, y), where κ and q are Gaussian.

    f starts as a trained classifier, which the options describe: on small batches, the criterion
    alone does not find a faint difference. Then f, ε and both widths climb the criterion, which
    is MMD² over its standard error.
    """
    scaled = scaler(np.vstack([x, y]), standardise)
    x, y = scaled(x), scaled(y)
    networks, _ = train(x, y, rng, hidden, steps, learning_rate)
    pooled, size = np.vstack([x, y]), min(_BATCH, len(x), len(y))
    spread = networks.predict(pooled).mean(axis=0).std()
    start = tensor(np.log([max(spread, 1e-3), median_distance(pooled, rng), 0.1]))
    moved, signs = tensor(np.zeros(3)), tensor(np.repeat([1, -1], size))

    def settings() -> torch.Tensor:
        """The widths of κ and q, and the odds of ε."""
        return (start + moved * (_SETTINGS_RATE / _RATE)).exp()

    def loss() -> torch.Tensor:
        rows = tensor(np.vstack([rng.choice(side, size, replace=False) for side in (x, y)]))
        feature_width, width, odds = settings()
        learned, centred = networks(rows).mean(dim=0) / feature_width, rows - rows.mean(dim=0)
        kappa = (-0.5 * (learned - learned.T).square()).exp()
        gram = (
            (kappa + odds) / (1 + odds) * (torch.cdist(centred, centred) ** 2 / -2 / width**2).exp()
        )
        at_x, at_y = ((gram @ signs - signs) / size).split(size)
        return (at_y.mean() - at_x.mean()) / (at_x.var() + at_y.var() + 1e-8).sqrt()

    for _ in descend([*networks.parameters, moved], loss, _STEPS, _RATE):
        pass
    feature_width, width, odds = settings().tolist()
    epsilon = odds / (1 + odds)

    def features(points: Floats) -> Floats:
        rows = scaled(points)
        return np.hstack([networks.predict(rows).mean(axis=0) / feature_width, rows / width])

    def kernel(a: Floats, b: Floats) -> Floats:
        kappa = np.exp(-0.5 * (a[:, :1] - b[:, 0]) ** 2)
        q = np.exp(-0.5 * squared_distances(a[:, 1:], b[:, 1:]))
        return ((1 - epsilon) * kappa + epsilon) * q

    details = {"feature_width": feature_width, "width": width, "epsilon": epsilon}
    return partial(kernel_test, features, kernel, details)
