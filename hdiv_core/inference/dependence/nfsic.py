"""NFSIC, of Jitkrittum et al. (2017): the covariance of two kernels at a few pairs of locations."""

from dataclasses import dataclass, replace
from functools import partial
from itertools import product

import numpy as np

from hdiv_core.arrays import Floats, Integers
from hdiv_core.inference.dependence.groups import Grouped, Groups
from hdiv_core.inference.dependence.sides import Side, joint_witness
from hdiv_core.inference.kernels import SMOOTH, Kernel, KernelName, check_kernel, squared_distances
from hdiv_core.inference.linear import nulls, search
from hdiv_core.inference.linear.importance import DESCRIBING_ROWS, shares, shuffle_losses
from hdiv_core.inference.linear.space import at_most, blocks
from hdiv_core.inference.permutation import resampled
from hdiv_core.inference.result import TestResult

#: Tuning adds this share of each product's variance, and this amount, to the covariance.
RIDGE, FLOOR = 0.01, 1e-7


@dataclass(frozen=True)
class Nfsic:
    sides: tuple[Side, Side]
    #: In the sides' spaces: the columns of x, then those of y.
    locations: Floats

    def __call__(
        self, x: Floats, y: Grouped, *, n_resamples: int, rng: np.random.Generator
    ) -> TestResult:
        (first, second), groups = self.sides, y.groups
        at_x, at_y = np.hsplit(self.locations, [x.shape[1]])
        a, b = groups.centre(first.features(x, at_x)), groups.centre(second.features(y.y, at_y))
        result = test_products(a, b, groups, n_resamples, rng)
        order = np.argsort(-np.abs(result.details["z"]), kind="stable")
        rows = at_most(DESCRIBING_ROWS, len(x), rng)
        a, b, few = a[rows], b[rows], groups[rows]
        direction = _direction(a, b)
        losses = [
            _losses(first, x[rows], at_x, few.centre(b) * direction, few.shuffle(rng)[0]),
            _losses(second, y.y[rows], at_y, few.centre(a) * direction, few.shuffle(rng)[0]),
        ]
        return replace(
            result,
            locations=first.space.beside(second.space).restore(self.locations[order]),
            witness=joint_witness(self.sides, x, y.y, groups, rng),
            importance=np.concatenate([shares(side) / 2 for side in losses]),
            details={"z": result.details["z"][order], "widths": np.r_[first.widths, second.widths]},
        )


def test_products(
    a: Floats, b: Floats, groups: Groups, n_resamples: int, rng: np.random.Generator
) -> TestResult:
    """Test whether each centred column of a is uncorrelated with the same column of b.

    The sums of products are whitened by their covariance under independence.
    """
    n = len(a)
    covariance = (a.T @ a) * (b.T @ b) / (n - 1)
    white, sums = nulls.whitening(covariance), np.einsum("ij,ij->j", a, b)
    details = {"z": nulls.standard_scores(sums, np.diag(covariance))}
    if len(groups) == 1 and n >= nulls.LEAST_TERMS:
        degrees = white.shape[1]
        if nulls.near_normal(_fourth_moment(a, b, white * np.sqrt(n)), np.ones(degrees), n):
            return nulls.chi_squared(np.sum((sums @ white) ** 2), degrees, details=details)
    shuffled = [
        np.einsum("ij,kij->kj", a, b.take(orders, axis=0))
        for orders in groups.orders(n_resamples, a.shape[1], rng)
    ]
    return resampled(np.sum((np.vstack(shuffled) @ white) ** 2, axis=1), details=details)


def _fourth_moment(a: Floats, b: Floats, white: Floats) -> float:
    """The mean of ‖(aᵢ ∘ bⱼ)·white‖⁴ over all i and j."""
    left, right = np.triu_indices(a.shape[1])
    sizes = np.sqrt(np.mean(a**2, axis=0)), np.sqrt(np.mean(b**2, axis=0))
    white = white * (sizes[0] * sizes[1])[:, None]
    weights = (white @ white.T)[left, right] * np.where(left == right, 1, 2)
    moments = np.zeros((2, len(left), len(left)))
    for side, features in enumerate((a, b)):
        for rows in blocks(len(a), len(left)):
            unit = nulls.standard_scores(features[rows], sizes[side] ** 2).T.copy()
            pairs = unit[left] * unit[right]
            moments[side] += pairs @ pairs.T / len(a)
    # The sum cancels to rounding noise where features nearly repeat, so add a bound on that.
    terms = np.outer(weights, weights) * moments[0] * moments[1]
    return float(terms.sum() + 1e-16 * np.abs(terms).sum())


def _losses(side: Side, points: Floats, at: Floats, weights: Floats, order: Integers) -> Floats:
    points = side.space(points)
    return shuffle_losses(
        lambda column: (points[:, column, None] - at[:, column]) ** 2,
        squared_distances(points, at),
        lambda total: float(np.vdot(side.kernel.profile(np.abs(total)), weights)),
        points.shape[1],
        order,
    )


def _direction(a: Floats, b: Floats) -> Floats:
    """Σ⁻¹ times the mean product. Σ is the mean of its observed and its null covariance.

    Either alone rewards chance: the first, two small regions that share no row; the second, two
    that share one.
    """
    products, n = a * b, len(a)
    covariance = (products.T @ products / n + (a.T @ a) * (b.T @ b) / n**2) / 2
    covariance += np.diag(RIDGE * np.diag(covariance) + FLOOR)
    return np.linalg.solve(covariance, products.mean(axis=0))


def criterion(
    name: KernelName, x: Floats, y: Floats, groups: Groups, parameters: Floats
) -> tuple[float, Floats]:
    kernels = [Kernel(name, width) for width in np.exp(parameters[-2:])]
    locations = np.hsplit(parameters[:-2].reshape(-1, x.shape[1] + y.shape[1]), [x.shape[1]])
    squares = [squared_distances(*pair) for pair in zip((x, y), locations, strict=True)]
    values = [kernel.profile(square) for kernel, square in zip(kernels, squares, strict=True)]
    a, b = map(groups.centre, values)
    direction, products = _direction(a, b), a * b
    outer = np.outer(direction, direction) + RIDGE * np.diag(direction**2)
    by_product = 2 * direction - products @ outer
    gradients = [
        search.kernel_gradient(
            kernels[side],
            (x, y)[side],
            locations[side],
            squares[side],
            values[side],
            groups.centre(by_product * other - own @ (outer * (other.T @ other) / len(x))),
        )
        for side, (own, other) in enumerate([(a, b), (b, a)])
    ]
    by_location, by_width = zip(*gradients, strict=True)
    return float(products.sum(axis=0) @ direction), np.r_[np.hstack(by_location).ravel(), by_width]


def tune(
    x: Floats,
    y: Grouped,
    *,
    rng: np.random.Generator,
    kernel: KernelName = "gaussian",
    n_locations: int = 10,
    standardise: bool = True,
) -> Nfsic:
    rows = at_most(search.TUNING_ROWS, len(x), rng)
    sides = _sides(x[rows], y.y[rows], kernel, n_locations, standardise, rng)
    first, second, groups = sides[0].space(x[rows]), sides[1].space(y.y[rows]), y.groups[rows]
    locations, widths = _start(sides, first, second, groups, n_locations, rng)
    found = search.climb(
        partial(criterion, kernel, first, second, groups),
        search.pack(locations, *widths),
        *search.limits(np.hstack([first, second]), n_locations, *widths),
    )
    tuned = [
        replace(side, kernel=Kernel(kernel, width))
        for side, width in zip(sides, np.exp(found[-2:]), strict=True)
    ]
    return Nfsic((tuned[0], tuned[1]), found[:-2].reshape(n_locations, -1))


def median_test(
    x: Floats,
    y: Grouped,
    *,
    n_resamples: int,
    rng: np.random.Generator,
    kernel: KernelName = "gaussian",
    n_locations: int = 10,
    standardise: bool = True,
) -> TestResult:
    sides = _sides(x, y.y, kernel, n_locations, standardise, rng)
    # Drawn apart for x and y: a true pair as a location would itself look like dependence.
    locations = [
        side.space(search.some_rows(points, n_locations, rng))
        for side, points in zip(sides, (x, y.y), strict=True)
    ]
    return Nfsic(sides, np.hstack(locations))(x, y, n_resamples=n_resamples, rng=rng)


def _sides(
    x: Floats, y: Floats, name: KernelName, count: int, standardise: bool, rng: np.random.Generator
) -> tuple[Side, Side]:
    check_kernel(name, SMOOTH)
    search.check_count(count, "n_locations", 30)
    return Side.by_median(x, name, standardise, rng), Side.by_median(y, name, standardise, rng)


def _start(
    sides: tuple[Side, Side],
    x: Floats,
    y: Floats,
    groups: Groups,
    count: int,
    rng: np.random.Generator,
) -> tuple[Floats, tuple[float, float]]:
    """The best widths on a grid, with the best pairs among all of some locations for each side."""
    rows = at_most(2 * search.SCREENING_ROWS, len(x), rng)
    x, y, groups = x[rows], y[rows], groups[rows]
    candidates = _candidates(x, y, groups, rng), _candidates(y, x, groups, rng)
    choices = []
    for side, points, at in zip(sides, (x, y), candidates, strict=True):
        squares = squared_distances(points, at)
        powers = range(-3 if points.shape[1] <= 2 else -2, 1)
        kernels = [replace(side.kernel, width=side.kernel.width * 2.0**p) for p in powers]
        choices.append([(k.width, groups.centre(k.profile(squares))) for k in kernels])
    starts = [
        (*_select(a, b, count), (width_x, width_y))
        for (width_x, a), (width_y, b) in product(*choices)
    ]
    chosen, _, widths = max(starts, key=lambda start: start[1])
    in_x, in_y = np.divmod(chosen, len(candidates[1]))
    return np.hstack([candidates[0][in_x], candidates[1][in_y]]), widths


def _candidates(points: Floats, other: Floats, groups: Groups, rng: np.random.Generator) -> Floats:
    """Rows of the data, and points along the direction that covaries most with the other side."""
    centred, way = groups.centre(points), rng.standard_normal(points.shape[1:])
    for _ in range(8):
        way = centred.T @ (other @ (other.T @ (centred @ way)))
        way /= max(float(np.linalg.norm(way)), 1e-100)
    along = np.outer([-2, -1, 0, 1, 2], way * np.std(points @ way))
    return np.vstack([search.some_rows(points, 20 if points.shape[1] == 1 else 40, rng), along])


def _select(a: Floats, b: Floats, count: int) -> tuple[Integers, float]:
    """Forward selection among the products of every column of a with every column of b."""
    n = len(a)
    a, b = (search.single(np.where(np.abs(side) > 1e-8, side, 0)) for side in (a, b))
    of_a, of_b = a.T @ a / n, b.T @ b / n

    def covariances(pair: int) -> Floats:
        i, j = divmod(pair, b.shape[1])
        observed = a.T @ (b * (a[:, i] * b[:, j])[:, None]) / n
        return (observed + np.outer(of_a[i], of_b[j])).ravel() / 2

    variances = ((a**2).T @ b**2 / n + np.outer(np.diag(of_a), np.diag(of_b))) / 2
    means = (a.T @ b).ravel() / n
    return search.forward_selection(
        means, (1 + RIDGE) * variances.ravel() + FLOOR, covariances, count
    )
