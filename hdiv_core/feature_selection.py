"""Feature selection: how much each column tells about a label, for a chosen cost of mistakes."""

from collections.abc import Hashable, Mapping

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import xlogy

from hdiv_core.arrays import Floats, Integers
from hdiv_core.inference.preparation import centre_and_scale
from hdiv_core.phi import Phi, as_phi
from hdiv_core.samples import finite, unmasked


def feature_divergences(
    x: ArrayLike,
    labels: ArrayLike,
    *,
    class_weight: Mapping[Hashable, float] | None = None,
    phi: str | float | Phi = "min",
) -> Floats:
    """For each column, the H-divergence between p(column, label) and p(column) p(label), in nats.

    The actions are logistic regressions on the one column, and the loss is their cross-entropy
    (section 5.2 of the paper). The product of the marginals is exact, so nothing is random.

    Parameters
    ----------
    x
        An array or a data frame with one row per observation. A column of numbers gets one slope.
        One of text or of pandas' ``category`` type gets a coefficient for each category, so many
        rare categories score high by chance alone.
    labels
        Each row's class, of two or more.
    class_weight
        How much the loss of each class counts; 1 for a class that is not named. Only the ratios
        matter.
    phi
        As in ``h_divergence``. The default is the paper's max(θ, λ).

    Returns
    -------
    numpy.ndarray
        One divergence for each column. Higher tells more about the label.

    References
    ----------
    Zhao, Sinha, He, Perreault, Song and Ermon (2022), Comparing distributions by measuring
    differences that affect decision making, ICLR.

    Examples
    --------
    >>> import numpy as np
    >>> from hdiv_core import feature_divergences
    >>> x = np.random.default_rng(0).normal(size=(200, 3))
    >>> int(feature_divergences(x, x[:, 1] > 0).argmax())
    1
    """
    x, labels = unmasked(x, labels)
    join, table = as_phi(phi), _as_table(x)
    label, weights = _classes(labels, len(table), class_weight or {})
    divergences = []
    for _, column in table.items():
        value, distinct = pd.factorize(column)
        joint = np.zeros((len(distinct), len(weights)))
        np.add.at(joint, (value, label), weights[label] / weights[label].sum())
        product = np.outer(np.bincount(value) / len(value), joint.sum(axis=0))
        # A line through two values fits them as freely as a coefficient for each.
        sloped = pd.api.types.is_numeric_dtype(column) and len(distinct) > 2
        mixed, related = (
            _logistic_loss(np.asarray(distinct, float), mass) if sloped else _free_loss(mass)
            for mass in ((joint + product) / 2, joint)
        )
        unrelated = _free_loss(product)  # the best prediction is a constant, which any model has
        theta, lam = np.asarray(mixed - related), np.asarray(mixed - unrelated)
        divergences.append(finite(join(theta, lam), "The H-divergence"))
    return np.maximum(np.array(divergences, dtype=float), 0)


def _free_loss(mass: Floats) -> float:
    """The least cross-entropy with any prediction for each row of a table of values by classes."""
    return float(-xlogy(mass, mass / mass.sum(axis=1, keepdims=True)).sum())


def _logistic_loss(values: Floats, mass: Floats) -> float:
    """The least cross-entropy with log-odds that are linear in the value."""
    from scipy.optimize import minimize

    centre, scale = centre_and_scale(values[:, None])
    design = np.array([np.ones(len(values)), values / scale - centre / scale])
    by_class, totals = np.ascontiguousarray(mass.T), mass.sum(axis=1)

    def loss(coefficients: Floats) -> tuple[float, Floats]:
        logits = coefficients.reshape(-1, 2) @ design
        log_p = logits - np.logaddexp.reduce(logits)
        return -np.sum(by_class * log_p), ((totals * np.exp(log_p) - by_class) @ design.T).ravel()

    start = np.column_stack([np.log(mass.sum(axis=0)), np.zeros(len(by_class))]).ravel()
    return float(minimize(loss, start, jac=True, method="BFGS", options={"gtol": 1e-8}).fun)


def _as_table(x: ArrayLike) -> pd.DataFrame:
    table = pd.DataFrame(x).infer_objects()
    if table.empty:
        raise ValueError(f"x must have rows and columns, but its shape is {table.shape}.")
    for name, column in table.items():
        if (unusable := (column.isna() | column.isin([np.inf, -np.inf])).to_numpy()).any():
            raise ValueError(
                f"x has a missing or infinite value in row {unusable.argmax()}, column {name!r}."
            )
    return table


def _classes(
    labels: ArrayLike, rows: int, class_weight: Mapping[Hashable, float]
) -> tuple[Integers, Floats]:
    """The number of each row's class, and each class's weight."""
    if np.shape(labels) != (rows,):
        raise ValueError(f"x has {rows} rows, but labels has the shape {np.shape(labels)}.")
    label, distinct = pd.factorize(pd.Series(labels))
    classes = distinct.tolist()
    if label.min() < 0:
        raise ValueError(f"labels has a missing value in row {label.argmin()}.")
    if not 2 <= len(classes) <= max(rows / 2, 2):
        raise ValueError(
            f"labels must hold two or more classes that recur, but its {rows} rows have "
            f"{len(classes)}. Cut a measurement into a few ranges first."
        )
    if unknown := [name for name in class_weight if name not in classes]:
        raise ValueError(f"class_weight names {unknown[0]!r}, but the classes are {classes}.")
    weights = np.array([class_weight.get(name, 1) for name in classes], dtype=float)
    if not (np.isfinite(weights).all() and weights.min() > 0):
        raise ValueError("Each class's weight must be a positive number.")
    return label, weights / weights.max()
