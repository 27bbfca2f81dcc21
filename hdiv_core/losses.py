"""Losses. All that an H-divergence needs of one is its smallest expected value on a sample."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import entr

from hdiv_core.arrays import Floats
from hdiv_core.samples import as_points


class Loss(Protocol):
    """A loss ℓ(x, a) together with its minimiser over the actions.

    Any object with the method ``minimum`` is a loss. It need not inherit from this class.

    References
    ----------
    Zhao, Sinha, He, Perreault, Song and Ermon (2022), Comparing distributions by measuring
    differences that affect decision making, ICLR, section 3.

    Examples
    --------
    The absolute error, whose best action is a median:

    >>> from hdiv_core import h_entropy
    >>> class AbsoluteLoss:
    ...     def minimum(self, x, weights):
    ...         return min(weights @ abs(x - action) for action in x)
    >>> h_entropy([0, 1, 1, 8], AbsoluteLoss())
    2.0
    """

    def minimum(self, x: NDArray[Any], weights: Floats) -> float:
        """min over a of Σᵢ weights[i] · ℓ(x[i], a). The weights are positive and sum to 1."""
        ...


@dataclass(frozen=True)
class TableLoss:
    """A loss over finitely many actions.

    ``TableLoss()`` takes samples that are already tables of losses: one row per observation and
    one column per action.

    Parameters
    ----------
    function
        ``function(x, action)`` returns one loss for each row of ``x``, to fill that table.
    actions
        The actions to pass to ``function``.

    References
    ----------
    Zhao, Sinha, He, Perreault, Song and Ermon (2022), Comparing distributions by measuring
    differences that affect decision making, ICLR, section 5.

    Examples
    --------
    Capacity costs 1 a unit, and unmet demand 3:

    >>> from hdiv_core import TableLoss, h_entropy
    >>> loss = TableLoss(lambda demand, size: size + 3 * (demand - size).clip(0), range(10))
    >>> h_entropy([2, 3, 4, 8], loss)
    7.0
    """

    function: Callable[[NDArray[Any], Any], ArrayLike] | None = None
    actions: Sequence[Any] | NDArray[Any] = ()

    def __post_init__(self) -> None:
        if (self.function is None) != (len(self.actions) == 0):
            raise ValueError("Give both a function and its actions, or neither.")

    def minimum(self, x: NDArray[Any], weights: Floats) -> float:
        table = x
        if self.function is not None:
            columns = [np.broadcast_to(self.function(x, a), len(x)) for a in self.actions]
            table = np.column_stack(columns)
        if table.ndim != 2:
            raise ValueError("A table of losses has one row per observation, a column per action.")
        if np.isnan(means := weights @ table.astype(float, copy=False)).any():
            first = np.isnan(means).argmax()
            action = self.actions[first] if self.function else first
            raise ValueError(f"The loss of the action {action} is not a number in some row.")
        return float(means.min())


class SquaredLoss:
    """ℓ(x, a) = ‖x − a‖². The best action is the mean, and the H-entropy the total variance.

    References
    ----------
    Zhao, Sinha, He, Perreault, Song and Ermon (2022), Comparing distributions by measuring
    differences that affect decision making, ICLR, section 3.

    Examples
    --------
    The divergence is a quarter of the squared distance between the means:

    >>> from hdiv_core import SquaredLoss, h_divergence
    >>> h_divergence([0, 2], [4, 6], SquaredLoss())
    4.0
    """

    def minimum(self, x: NDArray[Any], weights: Floats) -> float:
        points = as_points(x.reshape(len(x), -1), "x")
        return float(np.sum(weights @ (points - weights @ points) ** 2))


@dataclass(frozen=True)
class KernelLoss:
    """ℓ(x, a) = 4‖k(x, ·) − a‖², whose Jensen-Shannon form is MMD² (Theorem 1).

    Parameters
    ----------
    kernel
        Maps an (n, d) and an (m, d) array to their (n, m) Gram matrix, as the functions of
        ``sklearn.metrics.pairwise`` do.

    References
    ----------
    Zhao, Sinha, He, Perreault, Song and Ermon (2022), Comparing distributions by measuring
    differences that affect decision making, ICLR.

    Examples
    --------
    With the linear kernel, MMD is the distance between the means:

    >>> from hdiv_core import KernelLoss, h_divergence
    >>> h_divergence([0, 2], [3, 5], KernelLoss(lambda a, b: a @ b.T))
    9.0
    """

    kernel: Callable[[Floats, Floats], Floats]

    def minimum(self, x: NDArray[Any], weights: Floats) -> float:
        points = x.reshape(len(x), -1)
        if points.dtype.kind in "biuf":
            points = points.astype(float, copy=False)
        total = 0.0
        step = 512  # rows of the Gram matrix held at once
        for start in range(0, len(points), step):
            rows = slice(start, start + step)
            gram = self.kernel(points[rows], points)
            total += float(weights[rows] @ (np.diagonal(gram, offset=start) - gram @ weights))
        return 4 * total


class LogLoss:
    """ℓ(x, a) = −log a(x) for distributions a over categories: Shannon's entropy, in nats.

    Each distinct row is a category. The H-divergence is then the Jensen-Shannon divergence.

    References
    ----------
    Lin (1991), Divergence measures based on the Shannon entropy, IEEE Transactions on Information
    Theory 37.

    Examples
    --------
    >>> from hdiv_core import LogLoss, h_entropy
    >>> round(h_entropy(["wet", "dry", "dry", "wet"], LogLoss()), 3)
    0.693
    """

    def minimum(self, x: NDArray[Any], weights: Floats) -> float:
        _, category = np.unique(
            x.astype(str) if x.dtype.kind == "O" else x, axis=0, return_inverse=True
        )
        return float(entr(np.bincount(category.ravel(), weights)).sum())
