"""How often the per-station test finds a change in simulated weather that has none."""

from typing import Literal

import numpy as np
import xarray as xr
from scipy.signal import lfilter

from hdiv_core import compare_periods
from measurements.recorded import record

YEARS = np.arange(1981, 2020)
BEFORE, AFTER = YEARS[:19], YEARS[19:]


def simulated_losses(stations: int, correlation: float, rng: np.random.Generator) -> xr.DataArray:
    """Squared losses on a grid, for stationary AR(1) series of unit variance."""
    noise = rng.normal(size=(stations, 100 + len(YEARS))) * np.sqrt(1 - correlation**2)
    weather = lfilter([1], [1, -correlation], noise)[:, 100:] + rng.random((stations, 1))
    actions = np.arange(-3, 4.01, 0.125)
    return xr.DataArray(
        (weather[..., None] - actions) ** 2,
        dims=("station", "year", "action"),
        coords={"year": YEARS, "action": actions},
    )


def false_positive_rate(
    correlation: float, treatment: Literal["adjust", "ignore"], batches: int
) -> float:
    """The share of p ≤ 0.05 among ``batches`` × 1,000 series. Each batch has its own shuffles."""
    rng = np.random.default_rng(0)
    rejected = []
    for _ in range(batches):
        losses = simulated_losses(1000, correlation, rng)
        result = compare_periods(
            losses, BEFORE, AFTER, n_resamples=999, serial_correlation=treatment, rng=rng
        )
        rejected.append(float((result["p_value"] <= 0.05).mean()))
    return float(np.mean(rejected))


def main() -> None:
    for treatment in ("adjust", "ignore"):
        rates = {
            f"{correlation:g}": f"{false_positive_rate(correlation, treatment, 20):.1%}"
            for correlation in (0, 0.3, 0.55, 0.7, 0.8, 0.9)
        }
        record("false_positives", {"Lag-1 correlation": f"`{treatment}`"} | rates)


if __name__ == "__main__":
    main()
