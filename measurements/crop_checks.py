"""False alarms and power of the crop checks, on simulated countries that share their years.

python -m measurements.crop_checks [TRIALS] [SEED]
"""

import sys

import numpy as np
from scipy.signal import lfilter

from hdiv_core import independence_test
from hdiv_core.arrays import Floats
from hdiv_core.inference.dependence import panel

COUNTRIES, REGIONS, YEARS = 40, 4, 40
COUNTRY, YEAR = np.indices((COUNTRIES, YEARS)).reshape(2, -1)
#: The correlation within a region, that from year to year, and the share that weather explains.
CASES = [(0.0, 0.0, 0.0), (0.5, 0.5, 0.0), (0.5, 0.3, 0.03), (0.5, 0.3, 0.1)]


def series(shared: float, persistence: float, rng: np.random.Generator) -> Floats:
    """A column of variance 1."""
    regional = np.repeat(rng.normal(size=(REGIONS, YEARS)), COUNTRIES // REGIONS, axis=0)
    shocks = np.sqrt(shared) * regional + np.sqrt(1 - shared) * rng.normal(size=regional.shape)
    return lfilter([np.sqrt(1 - persistence**2)], [1, -persistence], shocks).reshape(-1, 1)


def simulate(
    shared: float, persistence: float, explained: float, rng: np.random.Generator
) -> tuple[Floats, Floats]:
    """Swings of weather and of yield. Before they are taken, both rise along the same curve."""
    weather = np.hstack([series(shared, persistence, rng) for _ in range(2)])
    harvest = np.sqrt(1 - explained) * series(shared, persistence, rng)
    harvest -= np.sqrt(explained) * weather[:, :1]
    rise = (3 * (YEAR / YEARS) ** 2 + COUNTRY)[:, None]
    return panel.swings(weather + rise, COUNTRY, YEAR), panel.swings(harvest + rise, COUNTRY, YEAR)


if __name__ == "__main__":
    count, seed = (*map(int, sys.argv[1:]), *(200, 0)[len(sys.argv) - 1 :])
    print("shared persistence explained | p ≤ 0.05: the check, shuffling within countries")
    for case in CASES:
        generator, found = np.random.default_rng(seed), []
        for _ in range(count):
            x, y = simulate(*case, generator)
            plain = independence_test(x, y, groups=COUNTRY, n_resamples=99, n_locations=2)
            found.append([panel.dependence_pvalue(x, y, COUNTRY, YEAR), plain.pvalue])
        rates = (f"{rate:6.1%}" for rate in (np.array(found) <= 0.05).mean(axis=0))
        print(*(f"{value:6g}" for value in case), "|", *rates, flush=True)
