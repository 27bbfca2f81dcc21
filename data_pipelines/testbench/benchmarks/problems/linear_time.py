"""The standard problems of the linear-time tests (Jitkrittum et al. 2016, 2017a and 2017b)."""

from functools import partial
from itertools import product

import numpy as np

from data_pipelines.testbench.benchmarks.cells import Cell, Problem, grid
from hdiv_core import gaussian_score
from hdiv_core.arrays import Floats
from hdiv_core.inference.stein.scores import Score

Rng = np.random.Generator


def gaussians(
    n: float, null: bool, rng: Rng, *, columns: int, shift: float = 0, variance: float = 1
) -> tuple[Floats, Floats]:
    """Standard normal samples, but for the first column of the second."""
    x, y = rng.standard_normal((2, int(n), columns))
    if not null:
        y[:, 0] = y[:, 0] * np.sqrt(variance) + shift
    return x, y


def blobs(n: float, null: bool, rng: Rng) -> tuple[Floats, Floats]:
    x, y = gaussians(n, null, rng, columns=2, variance=2)
    centres = 5 * (rng.integers(4, size=(2, int(n), 2)) - 1.5)
    return x + centres[0], y + centres[1]


def sinusoid(n: float, null: bool, rng: Rng, frequency: int = 4) -> tuple[Floats, Floats]:
    """Density ∝ 1 + sin(ωx)·sin(ωy). As p(x, y) + p(x, −y) is constant, a rejected y is negated."""
    x, y = rng.uniform(-np.pi, np.pi, (2, int(n), 1))
    kept = rng.uniform(0, 2, x.shape) < 1 + np.sin(frequency * x) * np.sin(frequency * y)
    return x, y if null else np.where(kept, y, -y)


def gaussian_sign(n: float, null: bool, rng: Rng, columns: int = 3) -> tuple[Floats, Floats]:
    x, y = rng.standard_normal((int(n), columns)), rng.standard_normal((int(n), 1))
    return x, y if null else np.abs(y) * np.sign(x).prod(axis=1, keepdims=True)


def laplace(n: float, null: bool, rng: Rng, columns: int = 5) -> tuple[Floats, Score]:
    shape = (int(n), columns)
    x = rng.standard_normal(shape) if null else rng.laplace(0, np.sqrt(0.5), shape)
    return x, gaussian_score(np.zeros(columns), 1)


def boltzmann(n: float, null: bool, rng: Rng) -> tuple[Floats, Score]:
    """p(x, h) ∝ exp(½xᵀBh + bᵀx + cᵀh − ½‖x‖²). Ten hidden signs are few enough to list."""
    weights = rng.choice([-1.0, 1.0], (50, 10))
    visible, hidden = rng.standard_normal(50), rng.standard_normal(10)
    actual = weights if null else weights + 0.03 * rng.standard_normal(weights.shape)
    states = np.array(list(product([-1.0, 1.0], repeat=10)))
    means = states @ actual.T / 2 + visible
    logs = states @ hidden + np.sum(means**2, axis=1) / 2
    chances = np.exp(logs - logs.max())
    x = rng.choice(means, int(n), p=chances / chances.sum()) + rng.standard_normal((int(n), 50))
    return x, lambda at: visible - at + np.tanh(at @ weights / 2 + hidden) @ weights.T / 2


_EACH, _PAIRS, _POINTS = "Points in each sample", "Pairs", "Points"
SG = Problem(
    "sg",
    "two-sample",
    "Same Gaussian",
    "Both samples come from one round cloud with 50 columns. Every rejection is a false alarm.",
    _EACH,
    partial(gaussians, columns=50),
    null_only=True,
)
GMD = Problem(
    "gmd",
    "two-sample",
    "Gaussian mean difference",
    "Two round clouds with 100 columns. One column of the second is shifted by one standard "
    "deviation, and the other 99 are noise.",
    _EACH,
    partial(gaussians, columns=100, shift=1),
)
GVD = Problem(
    "gvd",
    "two-sample",
    "Gaussian variance difference",
    "Two round clouds with 50 columns. One column of the second has twice the variance, and the "
    "other 49 are noise.",
    _EACH,
    partial(gaussians, columns=50, variance=2),
)
BLOBS = Problem(
    "blobs",
    "two-sample",
    "Blobs",
    "Sixteen round clouds on a grid. In the second sample each is stretched sideways, to twice "
    "the variance. This is not the problem called Blob.",
    _EACH,
    blobs,
)
SG_INDEPENDENCE = Problem(
    "sg-independence",
    "independence",
    "Independent Gaussians",
    "Two unrelated round clouds with 10 columns each. Every rejection is a false alarm.",
    _PAIRS,
    partial(gaussians, columns=10),
    null_only=True,
)
SIN = Problem(
    "sin",
    "independence",
    "Sinusoid",
    "Pairs are common and rare by turns, like the squares of a chessboard (ω = 4). Each variable "
    "on its own is evenly spread, so the dependence shows only close up.",
    _PAIRS,
    sinusoid,
)
GSIGN = Problem(
    "gsign",
    "independence",
    "Gaussian sign",
    "The sign of y is the product of the signs of x's three columns. Any two of them say nothing "
    "about y. This favours hdiv, whose cells are cut at each column's median.",
    _PAIRS,
    gaussian_sign,
)
GAUSSIAN_FIT = Problem(
    "gaussian-fit",
    "fit",
    "Gaussian model, Gaussian data",
    "The points come from the model, a round cloud with 5 columns. Every rejection is a false "
    "alarm.",
    _POINTS,
    lambda n, _, rng: laplace(n, True, rng),
    null_only=True,
)
LAPLACE = Problem(
    "laplace",
    "fit",
    "Gaussian model, Laplace data",
    "The model is a round Gaussian cloud with 5 columns. The points have its mean and variance, "
    "but a sharper peak and longer tails.",
    _POINTS,
    laplace,
)
RBM = Problem(
    "rbm",
    "fit",
    "Restricted Boltzmann machine",
    "The model has 50 columns and 10 hidden switches, and the tests see only its score. The points "
    "come from a copy whose weights of ±1 have noise of standard deviation 0.03.",
    _POINTS,
    boltzmann,
)

_TWO_SAMPLE = ["me", "me-grid", "scf", "mmd-linear"]
_FEATURES = ["nfsic-median", "hsic-nystrom", "hsic-rff", "rdc"]
_INDEPENDENCE = ["nfsic", *_FEATURES, "hsic", "hdiv"]
_FIT = ["fssd", "fssd-random", "ksd-linear", "ksd"]
_power = partial(grid, trials=100, null_trials=0, n_resamples=199)
_level = partial(grid, trials=0, null_trials=1000, n_resamples=199)

# Each test meets 1,000 true nulls at a size where it resamples. Many meet 1,000 more at a size
# where a limiting distribution takes over. Whichever problem is cheapest supplies them.
CELLS: list[Cell] = [
    *_level(SG, [100], _TWO_SAMPLE),
    *_level(SG, [400], _TWO_SAMPLE, null_trials=100),
    *_level(SG, [1200], ["me"]),
    *_level(SG, [1200], ["me-grid", "scf", "mmd-linear"], null_trials=100),
    *_power(GMD, [50, 100, 200, 400], [*_TWO_SAMPLE, "mmd"]),
    *_power(GMD, [50, 100, 200], ["hdiv"]),
    *_power(GVD, [250, 500, 1000], _TWO_SAMPLE),
    *_power(GVD, [250, 500], ["mmd"]),
    *_power(GVD, [250], ["hdiv"]),
    *_power(BLOBS, [500], [*_TWO_SAMPLE, "mmd"]),
    *_power(BLOBS, [1500], ["me", "me-grid", "mmd-linear"]),
    *_power(BLOBS, [1500], ["scf"], null_trials=1000),
    *_power(BLOBS, [4000], ["me", "me-grid", "scf"]),
    *_power(BLOBS, [4000], ["mmd-linear"], null_trials=1000),
    *_level(SG_INDEPENDENCE, [100], ["nfsic", *_FEATURES, "hsic"]),
    *_level(SG_INDEPENDENCE, [400], ["nfsic", *_FEATURES], null_trials=100),
    *_level(SG_INDEPENDENCE, [2000], ["nfsic-median", "hsic-nystrom", "hsic-rff"]),
    *_level(SG_INDEPENDENCE, [2000], ["nfsic", "rdc"], null_trials=100),
    *_power(SIN, [250], ["nfsic", *_FEATURES, "hsic"]),
    *_power(SIN, [250], ["hdiv"], null_trials=1000),
    *_power(SIN, [500, 1000, 2000], _INDEPENDENCE),
    *_power(GSIGN, [100, 200, 400], _INDEPENDENCE),
    *_level(GAUSSIAN_FIT, [100], _FIT),
    *_level(GAUSSIAN_FIT, [400], _FIT, null_trials=100),
    *_level(GAUSSIAN_FIT, [1500], ["fssd", "fssd-random", "ksd-linear"]),
    *_power(LAPLACE, [100, 200, 400, 800], _FIT),
    *_power(RBM, [100, 200, 400], _FIT),
]
