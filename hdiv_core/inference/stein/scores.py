"""Score functions: the gradient of a model's log density."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from hdiv_core.arrays import Floats
from hdiv_core.inference.linear.space import by_blocks
from hdiv_core.samples import as_points, require_same_names

Score = Callable[[Floats], ArrayLike]


@dataclass(frozen=True, eq=False)
class _ModelScore:
    """A score function that checks its points against the model's columns."""

    gradient: Callable[[Floats], Floats]
    width: int
    columns: Iterable[Any] | None

    def __call__(self, points: ArrayLike) -> Floats:
        checked = as_points(points, "points")
        if checked.shape[1] != self.width:
            raise ValueError(
                f"The model has {self.width} columns, but the data have {checked.shape[1]}."
            )
        require_same_names(points, self, "the model")
        return self.gradient(checked)


def evaluate(score: Score, points: Floats) -> Floats:
    """The score at each point, checked."""
    if not callable(score):
        raise ValueError(
            "score must be a function from points to the gradient of the log density, not "
            f"{type(score).__name__}. gaussian_score and mixture_score make one."
        )
    returned = score(points.copy())  # it may work in place
    if returned is None:
        raise ValueError("The score function returned nothing.")
    scores = as_points(returned, "The score")
    if scores.shape != points.shape:
        raise ValueError(
            f"The score must have one gradient for each point, of shape {points.shape}, but its "
            f"shape is {np.shape(returned)}. It is the gradient of the log density, not the log "
            "density."
        )
    return scores


def gaussian_score(mean: ArrayLike, covariance: ArrayLike) -> Callable[[ArrayLike], Floats]:
    """The score function of a Gaussian, for ``goodness_of_fit_test``.

    Parameters
    ----------
    mean
        One number for each column.
    covariance
        A positive definite matrix, a variance for each column, or one variance for all.

    Returns
    -------
    callable
        Maps (n, d) points to the (n, d) gradients of the log density.

    References
    ----------
    Jitkrittum, Xu, Szabó, Fukumizu and Gretton (2017), A linear-time kernel goodness-of-fit test,
    NIPS.

    Examples
    --------
    >>> from hdiv_core import gaussian_score
    >>> gaussian_score([0, 0], [1, 4])([[2, 2]]).tolist()
    [[-2.0, -0.5]]
    """
    centre = as_points(np.ravel(mean), "mean")[:, 0]
    columns = len(centre)
    matrix = as_points(np.atleast_1d(covariance), "covariance")
    if np.shape(covariance) in ((), (columns,)):
        matrix = np.eye(columns) * matrix
    if matrix.shape != (columns, columns):
        raise ValueError(
            f"The mean has {columns} values, so the covariance must be {columns} by {columns}, "
            f"but its shape is {np.shape(covariance)}."
        )
    precision = _inverse(matrix)
    names = getattr(covariance, "columns", None)
    if names is not None and hasattr(mean, "keys") and list(mean.keys()) != list(names):
        raise ValueError("The mean and the covariance must name the same columns in one order.")
    return _ModelScore(lambda points: (centre - points) @ precision, columns, names)


def mixture_score(mixture: Any) -> Callable[[ArrayLike], Floats]:
    """The score of a fitted ``sklearn.mixture.GaussianMixture``, for ``goodness_of_fit_test``.

    Parameters
    ----------
    mixture
        The model, of any covariance type, after its ``fit`` method was called.

    Returns
    -------
    callable
        Maps (n, d) points to the (n, d) gradients of the log density.

    References
    ----------
    Jitkrittum, Xu, Szabó, Fukumizu and Gretton (2017), A linear-time kernel goodness-of-fit test,
    NIPS.

    Examples
    --------
    >>> from sklearn.mixture import GaussianMixture
    >>> from hdiv_core import mixture_score
    >>> mixture_score(GaussianMixture().fit([[-1], [1]]))([[2]]).round(3).tolist()
    [[-2.0]]
    """
    if not all(hasattr(mixture, name) for name in ("weights_", "means_", "covariances_")):
        raise ValueError(
            "mixture must be a Gaussian mixture of scikit-learn, after its fit method was called."
        )
    means, columns = np.array(mixture.means_, dtype=float), mixture.means_.shape[1]
    covariances = np.asarray(mixture.covariances_, dtype=float)
    if mixture.covariance_type in ("diag", "spherical"):
        covariances = covariances.reshape(len(means), 1, -1) * np.eye(columns)
    covariances = np.broadcast_to(covariances, (len(means), columns, columns))
    precisions = np.array([_inverse(matrix) for matrix in covariances])
    offsets = np.log(mixture.weights_) - np.linalg.slogdet(covariances)[1] / 2

    def score(points: Floats) -> Floats:
        gaps = means[:, None] - points
        pulls = gaps @ precisions
        logs = offsets[:, None] - np.einsum("kij,kij->ki", gaps, pulls) / 2
        weights = np.exp(logs - logs.max(axis=0))
        return np.einsum("ki,kij->ij", weights / weights.sum(axis=0), pulls)

    names = getattr(mixture, "feature_names_in_", None)
    return _ModelScore(lambda points: by_blocks(score, points, means.size), columns, names)


def _inverse(covariance: Floats) -> Floats:
    """Invert a covariance through its correlations, so that columns may be in any units."""
    variances = np.diag(covariance)
    if (variances <= 0).any():
        raise ValueError(f"The variance of column {np.argmax(variances <= 0)} must be positive.")
    scale = np.outer(np.sqrt(variances), np.sqrt(variances))
    correlation = covariance / scale
    if not np.allclose(correlation, correlation.T, atol=1e-5):
        raise ValueError("The covariance must be symmetric.")
    if np.linalg.eigvalsh(correlation)[0] < 1e-13:
        raise ValueError(
            "The covariance must be positive definite. One column may follow from the others."
        )
    return np.linalg.inv(correlation) / scale
