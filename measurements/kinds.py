"""False alarms, power and bias of "which weather became more common", on simulated weather.

python -m measurements.kinds [TRIALS] [SEED]
"""

import sys
from dataclasses import dataclass

import numpy as np
from scipy.signal import lfilter

from data_pipelines.analysis.weather_kinds import anomalies_of
from hdiv_core.arrays import Floats
from hdiv_core.inference.weather_kinds import Record, changed_kinds

YEARS = np.arange(1981, 2020)
FIRST = YEARS < 2000
_WINTER = np.cos(2 * np.pi * np.arange(12) / 12)


@dataclass(frozen=True)
class Case:
    """Seasonal temperature and skewed rain. A yearly mean temperature varies by about 0.55 °C."""

    stations: int = 1
    persistence: float = 0.0  # lag-1 correlation of the part that lasts a year
    warming: float = 0.0  # °C, between the periods
    monthly: bool = True
    turnover: bool = False  # cold, dry stations close early, and warm, wet ones open late


CASES = [
    Case(),
    Case(persistence=0.3),
    Case(persistence=0.55),
    Case(persistence=0.55, monthly=False),
    Case(12),
    Case(12, 0.55),
    Case(12, 0.3, turnover=True),
    Case(12, 0.8),
    Case(1, 0.2, 0.5),
    Case(1, 0.2, 1.0),
    Case(1, 0.2, 1.0, monthly=False),
    Case(12, 0.2, 0.5),
    Case(12, 0.2, 1.0),
]


def _persistent(shape: tuple[int, ...], rho: float, rng: np.random.Generator) -> Floats:
    """Variance 1, and correlated along the last axis."""
    shocks = rng.normal(size=shape)
    shocks[..., 1:] *= np.sqrt(1 - rho**2)
    return lfilter([1], [1, -rho], shocks)


def simulate(case: Case, rng: np.random.Generator) -> Floats:
    """(station, year, month, variable). Any two stations correlate at 0.7."""
    count, years = case.stations + 1, len(YEARS)
    slow = _persistent((2, count, years), case.persistence, rng)[..., None]
    fast = _persistent((2, count, 12 * years), 0.25, rng).reshape(2, count, years, 12)
    swings = np.sqrt(0.2) * slow + np.sqrt(0.8) * fast
    heat, wet = np.sqrt(0.7) * swings[:, :1] + np.sqrt(0.3) * swings[:, 1:]
    south = np.linspace(0, 1, case.stations)[:, None, None]
    temperature = 5 + 15 * south - 10 * _WINTER + (1 + 0.3 * _WINTER) * heat
    temperature += case.warming * ~FIRST[:, None]
    skew = 0.8 - 0.5 * south
    rain = (40 + 100 * south) * (1 - 0.7 * _WINTER) * np.exp(skew * (0.95 * wet - 0.3 * heat))
    weather = np.stack([temperature, rain], axis=-1)
    if case.turnover:
        weather[: case.stations // 2, -15:] = weather[case.stations // 2 :, :14] = np.nan
    return weather if case.monthly else weather.mean(axis=2, keepdims=True)


def record_of(case: Case, rng: np.random.Generator) -> Record:
    return Record(anomalies_of(simulate(case, rng))[1], np.ones(case.stations), YEARS, FIRST)


def measure(case: Case, trials: int, seed: int = 0) -> tuple[float, float, float]:
    """The share of trials that report a kind, and two errors of the quoted gain in share.

    Both are against fresh weather: the mean over all trials, and over those that report the kind.
    """
    rng, reported, errors = np.random.default_rng(seed), 0, []
    for trial in range(trials):
        kinds = changed_kinds(record_of(case, rng), n_resamples=199, seed=trial)
        reported += any(kind.detected for kind in kinds)
        if case.warming and kinds[0].gained:
            fresh = record_of(case, rng)
            shares = fresh.yearly(fresh.inside(kinds[0].location))
            truth = shares[~FIRST].mean() - shares[FIRST].mean()
            errors.append((kinds[0].after - kinds[0].before - truth, kinds[0].detected))
    if not errors:
        return reported / trials, np.nan, np.nan
    error, detected = np.array(errors).T
    return reported / trials, error.mean(), error[detected > 0].mean()


if __name__ == "__main__":
    count, seed = (*map(int, sys.argv[1:]), *(400, 0)[len(sys.argv) - 1 :])
    print("stations persistence warming monthly turnover | reported, error in all, in reported")
    for each in CASES:
        figures = (f"{value:6.1%}".replace("nan%", "") for value in measure(each, count, seed))
        print(*(f"{value:6g}" for value in vars(each).values()), "|", *figures, flush=True)
