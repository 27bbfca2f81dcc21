"""The pooled sample, and the permutation test that joins the divergences of several models.

Whatever is chosen from the pool without its labels (scales, bandwidths, starting fits) is the same
for every relabelling, so the test stays exact.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import logsumexp

from hdiv_core.arrays import Floats, Mask
from hdiv_core.inference.permutation import labellings, resampled
from hdiv_core.inference.preparation import centre_and_scale, varying
from hdiv_core.inference.result import TestResult
from hdiv_core.phi import Phi
from hdiv_core.samples import as_points

#: Values further out than this many standard deviations are drawn in.
_FAR = 6.0
#: Divergences are computed in single precision. Differences below this many nats are rounding.
_ROUNDING = 1e-6
#: How close the soft maximum of standardised divergences is to the plain one.
_SHARPNESS = 4.0


@dataclass(frozen=True)
class Pool:
    """Both samples in random order. ``in_x`` has a row for each labelling, the true one first."""

    points: Floats
    in_x: Mask
    #: Maps rows in the data's units to rows like ``points``.
    transform: Callable[[Floats], Floats]

    def side_means(self, values: Floats) -> Floats:
        """The mean of one number for each point, over x and over y: (2, labellings)."""
        n_x = self.in_x[0].sum()
        in_x = np.array([values @ labels for labels in self.in_x])
        return np.stack([in_x / n_x, (values.sum() - in_x) / (len(values) - n_x)])


@dataclass(frozen=True)
class Model:
    """A model's mean losses, each as an array with a row for x and one for y by labelling."""

    name: str
    #: Under the action fitted to the pool.
    pooled: Floats
    #: How much lower they are under the action fitted to that side alone.
    gain: Floats
    #: Takes rows like those of the pool.
    witness: Callable[[Floats], Floats]

    def divergence(self, phi: Phi) -> Floats:
        theta, lam = self.pooled.mean(axis=0) - self.pooled + self.gain
        return np.asarray(phi(theta, lam), dtype=float)


def make_pool(
    x: Floats,
    y: Floats,
    n_resamples: int,
    rng: np.random.Generator,
    *,
    standardise: bool = True,
) -> Pool:
    points = np.vstack([x, y])
    transform = _standardiser(points) if standardise else np.asarray
    order = rng.permutation(len(points))
    in_x = labellings(len(x), len(y), n_resamples, rng).take(order, axis=1)

    def checked(rows: Floats) -> Floats:
        if (rows := as_points(rows, "The witness's input")).shape[1] != x.shape[1]:
            raise ValueError(f"The witness takes rows of {x.shape[1]} columns.")
        return transform(rows)

    return Pool(transform(points[order]), in_x, checked)


def _standardiser(points: Floats) -> Callable[[Floats], Floats]:
    """Drops constant columns, and scales the others so that no outlier can flatten the rest.

    A divergence of log-losses does not change under such a one-to-one map of a column.
    """
    columns = varying(points) if len(varying(points)) else np.array([0])
    points = points[:, columns]
    low = np.quantile(points, 0.01, axis=0, method="higher")
    high = np.quantile(points, 0.99, axis=0, method="lower")
    centre, scale = centre_and_scale(np.where(high > low, points.clip(low, high), points))

    def transform(rows: Floats) -> Floats:
        with np.errstate(over="ignore"):
            z = np.nan_to_num((rows[:, columns] - centre) / scale)
        near = z.clip(-_FAR, _FAR)
        return near + np.arcsinh(np.arcsinh(z - near))

    return transform


def conclude(pool: Pool, models: Sequence[Model], phi: Phi) -> TestResult:
    """The test of one model's divergence, or of the soft maximum of several standardised ones."""
    divergences = np.array([model.divergence(phi) for model in models])
    spread = divergences.std(axis=1, keepdims=True)
    flat = spread < _ROUNDING / len(pool.points) * 10
    scores = (divergences - divergences.mean(axis=1, keepdims=True)) / np.where(
        flat, np.inf, spread
    )
    if len(models) > 1:
        statistics = (logsumexp(_SHARPNESS * scores, axis=0) - np.log(len(models))) / _SHARPNESS
    else:
        statistics = np.where(flat[0], divergences[0, 0], divergences[0])
    best = int(np.argmax(scores[:, 0]))
    witness, transform = models[best].witness, pool.transform
    return resampled(
        statistics,
        tolerance=10 * _ROUNDING,
        witness=lambda rows: witness(transform(rows)),
        details={
            "model": models[best].name,
            "divergence": float(divergences[best, 0]),
            "scores": {m.name: float(z) for m, z in zip(models, scores[:, 0], strict=True)},
        },
    )


def positive(name: str, values: float | Sequence[float], *, whole: bool = False) -> Floats:
    """An option that is one positive number or several."""
    kind = "whole number" if whole else "number"
    wrong = ValueError(f"{name} must be a positive {kind} or a list of them, not {values!r}.")
    array = np.atleast_1d(values)
    if array.dtype.kind not in ("iu" if whole else "iuf") or array.ndim != 1 or not array.size:
        raise wrong
    if not (np.isfinite(array) & (array > 0)).all():
        raise wrong
    return np.unique(array)
