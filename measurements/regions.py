"""False positives and ranges of a region's test, on simulated stations that are correlated.

python -m measurements.regions [TRIALS]
"""

import sys
from dataclasses import dataclass
from typing import Any

import numpy as np
import xarray as xr
from scipy import sparse

from hdiv_core.arrays import Floats
from hdiv_core.periods.comparison import Comparison
from hdiv_core.periods.regional import compare_regions, sums_of
from hdiv_core.periods.rules import PickOne

YEARS = np.arange(1981, 2020)
LATER = YEARS >= 2000
ACTIONS = np.linspace(-3, 3, 25)


@dataclass(frozen=True)
class Case:
    """Weather of variance 1: a part that the region shares, and each station's own."""

    stations: int
    shared: float  # the correlation between any two stations
    persistence: float  # lag-1 correlation of the shared part
    own_persistence: float
    missing: float = 0.0  # share of station-years
    shift: float = 0.0  # between the periods; its square is the true regret


CASES = [
    Case(5, 0.7, 0.0, 0.0),
    Case(30, 0.0, 0.0, 0.0),
    Case(30, 0.7, 0.0, 0.0),
    Case(30, 0.7, 0.0, 0.0, missing=0.1),
    Case(30, 0.0, 0.55, 0.55),
    Case(30, 0.7, 0.55, 0.55),
    Case(30, 0.7, 0.55, 0.55, missing=0.1),
    Case(30, 0.5, 0.55, 0.0),
    Case(100, 0.3, 0.55, 0.55),
    Case(30, 0.3, 0.8, 0.8),
    Case(30, 0.5, 0.2, 0.2, shift=0.5),
    Case(30, 0.1, 0.0, 0.0, shift=0.5),
    Case(30, 0.5, 0.2, 0.2, shift=1.0),
]


def _persistent(count: int, rho: float, generator: np.random.Generator) -> Floats:
    series = generator.normal(size=(count, len(YEARS)))
    for year in range(1, len(YEARS)):
        series[:, year] = rho * series[:, year - 1] + np.sqrt(1 - rho**2) * series[:, year]
    return series


def simulate(case: Case, generator: np.random.Generator) -> xr.DataArray:
    """The losses of guessing one region's weather."""
    shared = np.sqrt(case.shared) * _persistent(1, case.persistence, generator)
    own = np.sqrt(1 - case.shared) * _persistent(case.stations, case.own_persistence, generator)
    weather = shared + own + case.shift * LATER
    weather[generator.random(weather.shape) < case.missing] = np.nan
    losses = (weather[..., None] - ACTIONS) ** 2
    return xr.DataArray(losses, dims=["station", "year", "action"], coords={"year": YEARS})


def measure(case: Case, trials: int, *, seed: int = 0, **settings: Any) -> tuple[float, float]:
    """The share of regions with p ≤ 0.05, and the share whose range holds the true regret."""
    generator, rejected, covered = np.random.default_rng(seed), 0, 0
    for trial in range(trials):
        periods = YEARS[~LATER].tolist(), YEARS[LATER].tolist()
        comparison = Comparison(*periods, min_years=5, n_resamples=199, seed=trial, **settings)
        weights = sparse.csr_array(generator.dirichlet(np.full(case.stations, 2.0), 1))
        batches = comparison.batches(simulate(case, generator), PickOne())
        found = compare_regions(comparison, [sums_of(comparison, batches, weights)], weights)
        rejected += found["p_value"][0] <= 0.05
        covered += found["regret_low"][0] <= case.shift**2 <= found["regret_high"][0]
    return rejected / trials, covered / trials


if __name__ == "__main__":
    count = int(sys.argv[1]) if len(sys.argv) > 1 else 400
    print("stations shared persistence own missing shift | p ≤ 0.05, range holds the truth")
    for each in CASES:
        rates = (f"{rate:6.1%}" for rate in measure(each, count))
        print(*(f"{value:6g}" for value in vars(each).values()), "|", *rates, flush=True)
