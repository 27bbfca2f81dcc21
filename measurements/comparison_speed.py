"""10,000 stations × 39 years × 10 actions × 999 shuffles, against a loop over SciPy's test.

Our time includes the serial-correlation allowance, the bootstrap ranges and the q-values. The
loop computes p-values alone, on the first 200 stations, and its time is scaled up.
"""

import resource
import time

import numpy as np
import xarray as xr
from scipy.stats import permutation_test

from hdiv_core import compare_periods
from hdiv_core.arrays import Floats, Integers
from measurements.recorded import record

STATIONS, LOOPED, SHUFFLES = 10_000, 200, 999
YEARS = np.arange(1981, 2020)


def scipy_p_value(table: Floats, *, vectorized: bool) -> float:
    def statistic(first: Integers, second: Integers, axis: int = -1) -> Floats:
        p, q = table[first].mean(axis=-2), table[second].mean(axis=-2)
        return ((p + q).min(axis=-1) - p.min(axis=-1) - q.min(axis=-1)) / 2

    rows = np.arange(19), np.arange(19, 39)
    return permutation_test(
        rows, statistic, n_resamples=SHUFFLES, vectorized=vectorized, alternative="greater", rng=0
    ).pvalue


def main() -> None:
    # Pure noise is the hard case: any action can win, so none can be left out of the shuffles.
    table = np.random.default_rng(0).normal(size=(STATIONS, len(YEARS), 10))
    losses = xr.DataArray(table, dims=("station", "year", "action"), coords={"year": YEARS})
    start = time.perf_counter()
    ours = compare_periods(losses, YEARS[:19], YEARS[19:], n_resamples=SHUFFLES)
    seconds = time.perf_counter() - start
    print(f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")
    times = {"`compare_periods`": seconds}

    for vectorized, kind in ((False, "plain"), (True, "vectorised")):
        start = time.perf_counter()
        theirs = [scipy_p_value(station, vectorized=vectorized) for station in table[:LOOPED]]
        times[f"SciPy, {kind} statistic"] = (time.perf_counter() - start) * STATIONS / LOOPED
        print(
            f"The p-values correlate by {np.corrcoef(theirs, ours['p_value'][:LOOPED])[0, 1]:.3f}"
        )
    for name, taken in times.items():
        row = {"Method": name, "Seconds": f"{taken:.1f}", "Times as long": f"{taken / seconds:.0f}"}
        record("comparison", row)


if __name__ == "__main__":
    main()
