"""Small networks and their training. All randomness comes from a NumPy generator."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from numbers import Integral, Real

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor

from hdiv_core.arrays import Floats

#: Inputs further out than this would overflow single precision inside a network.
_FAR = 1e12


def tensor(values: ArrayLike) -> Tensor:
    return torch.from_numpy(np.array(values, dtype=np.float32))


def check_settings(hidden: int, steps: int, learning_rate: float) -> None:
    for name, count in (("hidden", hidden), ("steps", steps)):
        if isinstance(count, bool) or not (isinstance(count, Integral) and count >= 1):
            raise ValueError(f"{name} must be a positive whole number, not {count!r}.")
    if not (isinstance(learning_rate, Real) and 0 < learning_rate < 1):
        raise ValueError(f"learning_rate must be between 0 and 1, not {learning_rate!r}.")


class Perceptron:
    """Linear layers of these sizes with SiLU between them.

    With ``copies``, as many independent networks run side by side along a leading axis.
    """

    def __init__(
        self, sizes: Sequence[int], rng: np.random.Generator, copies: tuple[int, ...] = ()
    ) -> None:
        self.layers = [
            (
                tensor(rng.normal(0, inputs**-0.5, (*copies, inputs, outputs))),
                tensor(rng.normal(0, inputs**-0.5, (*copies, 1, outputs))),
            )
            for inputs, outputs in pairwise(sizes)
        ]
        for part in self.layers[0]:
            part *= 2  # so that the first layer bends within the range of standardised data
        self.parameters = [part for layer in self.layers for part in layer]

    def __call__(self, values: Tensor) -> Tensor:
        for depth, (weights, bias) in enumerate(self.layers):
            values = (torch.nn.functional.silu(values) if depth else values) @ weights + bias
        return values

    def predict(self, points: Floats) -> Floats:
        rows = tensor(np.clip(points, -_FAR, _FAR))
        with torch.no_grad():
            blocks = [self(block) for block in rows.split(4096)]
        return torch.cat(blocks, dim=-2).double().numpy()


def descend(
    parameters: list[Tensor], loss: Callable[[], Tensor], steps: int, learning_rate: float
) -> Iterator[float]:
    """Take steps of Adam, and yield the loss before each."""
    optimiser = torch.optim.Adam(
        [p.requires_grad_() for p in parameters], learning_rate, fused=True
    )
    for _ in range(steps):
        optimiser.zero_grad()
        with torch.enable_grad():
            value = loss()
            value.backward()
        optimiser.step()
        yield value.item()
