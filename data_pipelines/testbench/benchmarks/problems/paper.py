"""The problems of Zhao et al. (2022) and Liu et al. (2020), and one that no mixture suits."""

from functools import cache, partial
from typing import Any

import numpy as np
import pandas as pd

from data_pipelines.testbench.benchmarks.cells import Cell, Problem, Sampler, grid
from data_pipelines.testbench.benchmarks.inputs import input_file
from hdiv_core.arrays import Floats

_CENTRES = np.array([(i // 3, i % 3) for i in range(9)], dtype=float)
_BLOB_VARIANCE = 0.03
_BLOB_COVARIANCES = (-0.020, -0.022, -0.024, -0.026, 0, 0.020, 0.022, 0.024, 0.026)
#: HIGGS stores its angles scaled to this size.
_HIGGS_PI = 1.743


def blob(per_mode: float, null: bool, rng: np.random.Generator) -> tuple[Floats, Floats]:
    """Draw Blob, with the Cholesky factor on the wrong side as in the published samplers."""

    def side(tilted: bool) -> Floats:
        covariances = [
            [[_BLOB_VARIANCE, c * tilted], [c * tilted, _BLOB_VARIANCE]] for c in _BLOB_COVARIANCES
        ]
        modes = rng.integers(9, size=9 * int(per_mode))
        factors = np.linalg.cholesky(covariances)[modes]
        return _CENTRES[modes] + np.einsum("ni,nij->nj", rng.normal(size=(len(modes), 2)), factors)

    return side(False), side(not null)


def hdgm(
    total: float, null: bool, rng: np.random.Generator, dimension: int = 10
) -> tuple[Floats, Floats]:
    def side(correlation: float) -> Floats:
        points = rng.normal(size=(2, int(total) // 4, dimension))
        signed = correlation * np.array([[1], [-1]])
        points[..., 1] = signed * points[..., 0] + np.sqrt(1 - signed**2) * points[..., 1]
        points[1] += 0.5
        return rng.permutation(points.reshape(-1, dimension))

    return side(0), side(0 if null else 0.5)


@cache
def _higgs_pools() -> tuple[Floats, Floats]:
    events = pd.read_csv(input_file("higgs_jet_angles.csv.gz"))
    signal = events.pop("signal").to_numpy() == 1
    radians = events.to_numpy(float) * np.pi / _HIGGS_PI
    return radians[~signal], radians[signal]


def higgs(
    total: float, null: bool, rng: np.random.Generator, pools: tuple[Floats, Floats] | None = None
) -> tuple[Floats, Floats]:
    (background, signal), m = pools or _higgs_pools(), int(total) // 2
    drawn = rng.choice(background, 2 * m if null else m, replace=False)
    return drawn[:m], drawn[m:] if null else rng.choice(signal, m, replace=False)


def _higgs_halves(rng: np.random.Generator) -> tuple[Sampler, Sampler]:
    background, signal = (rng.permutation(pool) for pool in _higgs_pools())
    return (
        partial(higgs, pools=(background[::2], signal[::2])),
        partial(higgs, pools=(background[1::2], signal[1::2])),
    )


def rings(total: float, null: bool, rng: np.random.Generator) -> tuple[Floats, Floats]:
    def side(ripple: float) -> Floats:
        m = int(total) // 2
        angle = rng.uniform(0, 2 * np.pi, m)
        radius = rng.integers(1, 3, m) + ripple * np.sin(5 * angle) + 0.06 * rng.standard_t(3, m)
        return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])

    return side(0), side(0 if null else 0.12)


_BOTH = "Points in both samples together"
_HDGM = (
    "Two overlapping clouds. In the second sample, the first two columns rise together in one "
    "cloud and move against each other in the other. Every column on its own is unchanged."
)
BLOB = Problem(
    "blob",
    "two-sample",
    "Blob",
    "Nine small round clouds on a grid. In the second sample eight of them are stretched and "
    "tilted. The difference is in fine detail, which tests that look at the whole picture miss.",
    "Points in each cloud, per sample",
    blob,
)
HDGM = Problem("hdgm", "two-sample", "HDGM by size", f"{_HDGM} There are 10 columns.", _BOTH, hdgm)
HDGM_BY_DIMENSION = Problem(
    "hdgm-dimension",
    "two-sample",
    "HDGM by dimension",
    f"{_HDGM} There are 4,000 points in all, and each added column is more noise to see through.",
    "Columns",
    lambda dimension, null, rng: hdgm(4000, null, rng, int(dimension)),
)
HIGGS = Problem(
    "higgs",
    "two-sample",
    "HIGGS",
    "The directions of four jets in simulated particle collisions, with and without a Higgs boson "
    "(Baldi, Sadowski and Whiteson 2014). Trials draw from a pool of 18,478 events, so large "
    "samples overlap. hdiv-angular is told that the columns are angles; no other method is.",
    _BOTH,
    higgs,
    simulated=False,
    halves=_higgs_halves,
)
RINGS = Problem(
    "rings",
    "two-sample",
    "Rings",
    "Two thin rings with occasional far outliers. In the second sample the rings ripple. Unlike "
    "Blob and HDGM, this is no mixture of Gaussians, so it does not favour that model.",
    _BOTH,
    rings,
)

_OURS: dict[str, Any] = {"trials": 200, "null_trials": 50}
_THOROUGH: dict[str, Any] = {"trials": 1000, "null_trials": 1000}
_QUICK: dict[str, Any] = {"trials": 200, "null_trials": 100}
_SLOW: dict[str, Any] = {"trials": 50, "null_trials": 20}
#: As in the papers, a baseline that tunes sees a second sample of the same size. Ours do not.
_TUNED: dict[str, Any] = {"trials": 100, "null_trials": 50, "trials_per_training": 10}
_TUNED_SLOW: dict[str, Any] = {"trials": 60, "null_trials": 15, "trials_per_training": 15}
_NEURAL = ("mmd-d", "c2st-s", "c2st-l")
_TEN, _FOUR, _KDE = {"components": 10}, {"components": 4}, {"family": "kde"}
_REFIT: dict[str, Any] = {"trials": 200, "n_resamples": 19}

CELLS: list[Cell] = [
    *grid(BLOB, [10], ["hdiv", "hdiv-kde"], **_THOROUGH),
    *grid(BLOB, [10, 20], ["hdiv-gmm"], options=_TEN, **_THOROUGH),
    *grid(BLOB, [20], ["hdiv", "hdiv-kde"], trials=400, null_trials=100),
    *grid(BLOB, [5, 40], ["hdiv", "hdiv-kde"], **_OURS),
    *grid(BLOB, [5, 40], ["hdiv-gmm"], options=_TEN, **_OURS),
    *grid(
        BLOB,
        [10],
        ["hdiv-refit"],
        null_trials=1000,
        trials_per_training=50,
        **_REFIT,
        options=_KDE,
    ),
    *grid(BLOB, [5, 10, 20, 40], ["mmd", "mmd-fuse"], **_QUICK),
    *grid(BLOB, [5, 10, 20, 40], ["mmd-o", "me", "scf"], **_TUNED),
    *grid(BLOB, [10, 20], _NEURAL, **_TUNED_SLOW),
    *grid(HDGM, [1000, 2000, 4000], ["hdiv"], **_OURS),
    *grid(HDGM, [1000, 2000, 4000], ["hdiv-gmm"], options=_FOUR, **_OURS),
    *grid(HDGM, [1000, 2000, 4000], ["mmd", "mmd-fuse"], **_SLOW),
    *grid(HDGM, [1000, 2000, 4000], ["mmd-o", "me", "scf"], **_TUNED_SLOW),
    *grid(HDGM, [2000, 4000], _NEURAL, **_TUNED_SLOW),
    *grid(HIGGS, [1000], ["hdiv-angular"], **_THOROUGH),
    *grid(HIGGS, [2000, 3000, 5000], ["hdiv-angular"], trials=1000, null_trials=200),
    *grid(HIGGS, [1000, 2000, 3000], ["hdiv"], **_OURS),
    # Twice the paper's sizes: as much data in all as a method with a training sample sees.
    *grid(HIGGS, [4000], ["hdiv"], trials=100, null_trials=25),
    *grid(HIGGS, [6000], ["hdiv"], trials=100, null_trials=100),
    *(  # ten trainings, as in the paper, with fewer trials of each
        Cell(HIGGS, total, "hdiv-refit", 10 * each, each, options=_KDE, trials_per_training=each)
        for total, each in ((1000, 20), (2000, 10), (3000, 6))
    ),
    *grid(HIGGS, [1000, 2000, 3000], ["mmd", "mmd-fuse"], **_SLOW),
    *grid(HIGGS, [1000, 2000, 3000], ["mmd-o", "me", "scf"], **_TUNED_SLOW),
    *grid(HIGGS, [1000, 3000], _NEURAL, **_TUNED_SLOW),
    *grid(RINGS, [200, 400, 800], ["hdiv", "hdiv-kde", "mmd", "mmd-fuse"], **_OURS),
    *grid(RINGS, [200, 400, 800], ["mmd-o", "me", "scf"], **_TUNED),
    *grid(RINGS, [800], _NEURAL, **_TUNED_SLOW),
    *grid(HDGM_BY_DIMENSION, [3, 5, 10, 15, 20], ["hdiv-gmm"], options=_FOUR, **_OURS),
    *grid(HDGM_BY_DIMENSION, [5, 20], ["hdiv"], trials=200, null_trials=25),
    *grid(HDGM_BY_DIMENSION, [3, 10, 20], ["mmd"], **_SLOW),
    *grid(HDGM_BY_DIMENSION, [3, 10, 20], ["me", "scf"], **_TUNED_SLOW),
]
