"""False alarms and power of the mixture check, on simulated months of correlated stations.

python -m measurements.mixture_fit [TRIALS] [SEED]
"""

import sys

import numpy as np
import xarray as xr
from scipy.signal import lfilter

from data_pipelines.analysis.mixture_fit import check_mixture

VARIABLES = ("temperature", "precipitation")
STATIONS, YEARS = 10, 60
#: The correlation from month to month, whether rain is skewed, and the mixture's components.
CASES = [(0.5, False, 1), (0.5, False, 3), (0.5, True, 1), (0.5, True, 3)]


def simulate(persistence: float, skewed: bool, rng: np.random.Generator) -> xr.Dataset:
    """Any two stations correlate at 0.7. Without the skew, one Gaussian is the truth."""
    shocks = rng.normal(size=(2, 1 + STATIONS, 12 * YEARS))
    swings = lfilter([np.sqrt(1 - persistence**2)], [1, -persistence], shocks)
    heat, wet = np.sqrt(0.7) * swings[:, :1] + np.sqrt(0.3) * swings[:, 1:]
    values = 12 + 3 * heat, 80 * np.exp(0.8 * wet) if skewed else 100 + 15 * wet
    return xr.Dataset(
        {
            f"{name}_monthly": (("station", "year", "month"), table.reshape(STATIONS, YEARS, 12))
            for name, table in zip(VARIABLES, values, strict=True)
        }
    )


if __name__ == "__main__":
    count, seed = (*map(int, sys.argv[1:]), *(100, 0)[len(sys.argv) - 1 :])
    print("persistence skewed components | misfit reported")
    for persistence, skewed, components in CASES:
        generator = np.random.default_rng(seed)
        fails = [
            check_mixture(simulate(persistence, skewed, generator), VARIABLES, components, n).fails
            for n in range(count)
        ]
        print(f"{persistence:6g} {skewed:6} {components:6} | {np.mean(fails):6.1%}", flush=True)
