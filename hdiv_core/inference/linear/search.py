"""Finding the locations and widths at which a test has the most power."""

from collections.abc import Callable
from numbers import Integral
from typing import cast

import numpy as np
from scipy.optimize import Bounds, minimize

from hdiv_core.arrays import Floats, Integers
from hdiv_core.inference.kernels import Kernel, KernelName
from hdiv_core.inference.linear.space import Space, at_most, typical_distance

#: Tuning sees at most this many rows of a sample, and the search for a start this many.
TUNING_ROWS = 10_000
SCREENING_ROWS = 1500
#: Maps parameters to a criterion in units of χ², and to its gradient.
Criterion = Callable[[Floats], tuple[float, Floats]]
STEPS = 30
#: What moving a parameter by one unit costs, in units of χ².
PULL = 5.0


def check_count(value: object, name: str, most: int) -> None:
    if isinstance(value, bool) or not (isinstance(value, Integral) and 1 <= int(value) <= most):
        raise ValueError(f"{name} must be a whole number from 1 to {most}, not {value!r}.")


def median_kernel(
    points: Floats, name: KernelName, standardise: bool, rng: np.random.Generator
) -> tuple[Space, Kernel]:
    """What a test uses without tuning: the points' space, and their median distance as width."""
    points = points[at_most(TUNING_ROWS, len(points), rng)]
    space = Space.of(points, standardise)
    return space, Kernel(name, typical_distance(space(points), rng))


def single(values: Floats) -> Floats:
    """Convert to single precision, which is enough to rank candidates and is faster."""
    return cast(Floats, values.astype(np.float32))


def some_rows(points: Floats, count: int, rng: np.random.Generator) -> Floats:
    """Random rows, which repeat only if there are too few."""
    return points[rng.choice(len(points), count, replace=count > len(points))]


def gaussian_draws(points: Floats, count: int, rng: np.random.Generator) -> Floats:
    """Draws from the Gaussian with the mean and covariance of the points."""
    centre = points.mean(axis=0)
    weights = rng.standard_normal((count, len(points))) / np.sqrt(len(points))
    return centre + weights @ (points - centre)


def forward_selection(
    means: Floats, variances: Floats, covariances: Callable[[int], Floats], count: int
) -> tuple[Integers, float]:
    """Pick features one by one, each adding the most to mᵀΣ⁻¹m. Returns them and that total.

    ``covariances(j)`` is column j of Σ, whose diagonal is ``variances``.
    """
    means, left = means.astype(float), variances.astype(float)
    factors, total = np.zeros((count, len(means))), 0.0
    chosen = np.zeros(count, dtype=np.intp)
    for step in range(count):
        gains = means**2 / left
        gains[chosen[:step]] = -1
        best = chosen[step] = gains.argmax()
        total += gains[best]
        spread = np.sqrt(left[best])
        factors[step] = (covariances(best) - factors[:, best] @ factors) / spread
        means -= factors[step] * means[best] / spread
        left = np.maximum(left - factors[step] ** 2, 1e-4 * variances)
    return chosen, total


def climb(criterion: Criterion, start: Floats, low: Floats, high: Floats) -> Floats:
    """The parameters within the bounds that L-BFGS finds best.

    A pull towards the start acts as a prior: a parameter moves only as far as the evidence for
    it goes, so hundreds of them can be tuned on hundreds of rows.
    """
    start = np.clip(start, low, high)

    def loss(parameters: Floats) -> tuple[float, Floats]:
        value, gradient = criterion(parameters)
        moved = parameters - start
        return float(PULL * moved @ moved) - value, 2 * PULL * moved - gradient

    options = {"maxiter": STEPS, "maxfun": 2 * STEPS, "ftol": 1e-4}
    found = minimize(
        loss, start, jac=True, method="L-BFGS-B", bounds=Bounds(low, high), options=options
    )
    return found.x


def pack(locations: Floats, *widths: float) -> Floats:
    """Locations and the logarithms of widths, as one vector of parameters."""
    return np.r_[locations.ravel(), np.log(widths)]


def limits(points: Floats, count: int, *widths: float) -> tuple[Floats, Floats]:
    """Bounds that keep locations within the data's range, and widths near the given ones."""
    low, high = (np.tile(edge, (count, 1)) for edge in (points.min(axis=0), points.max(axis=0)))
    return pack(low, *np.divide(widths, 2)), pack(high, *np.multiply(widths, 4))


def kernel_gradient(
    kernel: Kernel,
    points: Floats,
    locations: Floats,
    squares: Floats,
    values: Floats,
    by_value: Floats,
) -> tuple[Floats, float]:
    """The chain rule, from a gradient by k(points, locations) to locations and log width."""
    by_square = by_value * kernel.slope(values)
    by_location = 2 * (by_square.sum(axis=0)[:, None] * locations - by_square.T @ points)
    return by_location, -2 * float(np.vdot(by_square, squares))
