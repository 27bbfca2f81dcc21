"""The kernels that all tests share, and the distances behind them."""

from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np

from hdiv_core.arrays import Floats

KernelName = Literal["gaussian", "laplace", "cauchy", "polynomial"]
#: Analytic and integrable: a few locations tell any two distributions apart.
SMOOTH = ("gaussian", "cauchy")


def check_kernel(name: object, allowed: tuple[str, ...] = get_args(KernelName)) -> None:
    if not isinstance(name, str) or name not in allowed:
        raise ValueError(f"kernel must be one of {', '.join(allowed)}, not {name!r}.")


def squared_distances(a: Floats, b: Floats) -> Floats:
    """‖aᵢ − bⱼ‖² for all pairs of rows, in the precision of the inputs."""
    centre = b.mean(axis=0)  # far from the origin, the expansion would cancel to noise
    a, b = a - centre, b - centre
    squares = a @ (-2 * b).T
    squares += np.einsum("ij,ij->i", a, a)[:, None]
    squares += np.einsum("ij,ij->i", b, b)
    return np.maximum(squares, 0, out=squares)


def median_distance(points: Floats, rng: np.random.Generator) -> float:
    """The median distance between unequal rows, among 1,000 at most. 1 if all are equal."""
    from scipy.spatial.distance import pdist

    if len(points) > 1000:
        points = points[rng.choice(len(points), 1000, replace=False)]
    distances = pdist(points)
    return float(np.median(distances[distances > 0])) if distances.any() else 1.0


@dataclass(frozen=True)
class Kernel:
    """A kernel of width σ, with r = ‖x − y‖.

    ========== ====================
    gaussian   exp(−r²/2σ²)
    laplace    exp(−r/σ)
    cauchy     1/(1 + r²/σ²)
    polynomial (1 + x·y/σ²)^degree
    ========== ====================
    """

    name: KernelName = "gaussian"
    width: float = 1.0
    degree: int = 3

    def __post_init__(self) -> None:
        check_kernel(self.name)
        if not 0 < self.width < np.inf:
            raise ValueError(f"A kernel's width must be a positive number, not {self.width}.")

    def __call__(self, a: Floats, b: Floats) -> Floats:
        """The Gram matrix of two sets of rows."""
        if self.name == "polynomial":
            return (1 + a @ b.T / self.width**2) ** self.degree
        return self.profile(squared_distances(a, b))

    def paired(self, a: Floats, b: Floats) -> Floats:
        """The diagonal of that matrix."""
        if self.name == "polynomial":
            return (1 + np.einsum("ij,ij->i", a, b) / self.width**2) ** self.degree
        gaps = a - b
        return self.profile(np.einsum("ij,ij->i", gaps, gaps))

    def profile(self, squares: Floats) -> Floats:
        """The kernel's value at these squared distances. Not for the polynomial."""
        if self.name == "cauchy":
            return 1 / (1 + squares / self.width**2)
        if self.name == "laplace":
            return np.exp(np.sqrt(squares) / -self.width)
        return np.exp(squares / (-2 * self.width**2))

    def slope(self, values: Floats) -> Floats:
        """A smooth profile's derivative by the squared distance, where it has these values."""
        return (values**2 if self.name == "cauchy" else values / 2) / -(self.width**2)

    def curvature(self, values: Floats) -> Floats:
        """Its second derivative."""
        return (2 * values**2 * values if self.name == "cauchy" else values / 4) / self.width**4

    def frequencies(self, columns: int, count: int, rng: np.random.Generator) -> Floats:
        """Rows ω for which cos(ω·(x − y)) has the kernel as its mean. Not for the polynomial."""
        draws = rng.standard_normal((count, columns)) / self.width
        if self.name == "cauchy":
            return draws * np.sqrt(2 * rng.standard_exponential((count, 1)))
        if self.name == "laplace":
            return draws / rng.standard_normal((count, 1))
        return draws
