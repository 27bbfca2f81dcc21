"""How much each column matters to what a test found."""

from collections.abc import Callable

import numpy as np

from hdiv_core.arrays import Floats, Integers

#: Importance and witnesses are estimated on at most this many rows of a sample.
DESCRIBING_ROWS = 5000


def shuffle_losses(
    term: Callable[[int], Floats],
    total: Floats,
    signal: Callable[[Floats], float],
    columns: int,
    order: Integers,
) -> Floats:
    """How much ``signal`` falls when the rows of one column are put in another order.

    The signal depends on the data through ``total``, the sum of each column's ``term``. So one
    column can be shuffled without computing the others again.
    """
    whole = signal(total)
    terms = (term(column) for column in range(columns))
    return np.array([whole - signal(total + (part[order] - part)) for part in terms])


def shares(amounts: Floats) -> Floats:
    """The positive parts as shares of their sum. Equal shares if none is positive."""
    positive = np.maximum(amounts, 0)
    return positive / positive.sum() if positive.any() else np.full(len(amounts), 1 / len(amounts))
