"""From a station's mean wind to the share of the time that a wind farm spends at each output."""

from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from hdiv_core.arrays import Floats

TURBINE = "the IEA 3.4 MW reference turbine (Bortolotti et al. 2019, in NREL's turbine archive)"
CUT_IN, RATED, CUT_OUT = 4.0, 9.8, 25.0  # m/s
MAST_HEIGHT, HUB_HEIGHT = 10, 110  # m
#: Outputs as shares of the rating. They are closest where a large farm first meets the demand.
LEVELS = np.array([0, 0.07, 0.12, 0.18, 0.25, 0.33, 0.42, 0.52, 0.65, 0.8, 1])
_MEANS = np.linspace(0, 30, 601)
_SPEEDS = np.linspace(0, CUT_OUT, 501)


def at_height(speed: ArrayLike, height: float = HUB_HEIGHT) -> Floats:
    """A mast's wind higher up, by the one-seventh power law for open country."""
    return np.asarray(speed) * (height / MAST_HEIGHT) ** (1 / 7)


def power_curve(speed: Floats) -> Floats:
    """Output as a share of the rating. Below the rated speed it follows the cube of the wind."""
    return np.where((speed >= CUT_IN) & (speed <= CUT_OUT), (speed / RATED).clip(max=1) ** 3, 0)


def time_faster_than(speed: ArrayLike, mean: ArrayLike) -> Floats:
    """The share of the time that the wind exceeds a speed, under a Rayleigh distribution."""
    return np.exp(-np.pi / 4 * (np.asarray(speed) / np.maximum(mean, 1e-6)) ** 2)


def among_levels(values: Floats, levels: Floats) -> Floats:
    """Weights on a new last axis that share each value between its two nearest levels.

    The weighted mean of the levels is the value, so no energy is gained or lost.
    """
    return np.stack([np.interp(values, levels, one) for one in np.eye(len(levels))], axis=-1)


@cache
def _times() -> Floats:
    """(each of ``_MEANS``, level)."""
    in_bin = -np.diff(time_faster_than(_SPEEDS, _MEANS[:, None]))
    table = in_bin @ among_levels(power_curve((_SPEEDS[1:] + _SPEEDS[:-1]) / 2), LEVELS)
    table[:, 0] += time_faster_than(CUT_OUT, _MEANS)
    return table


def time_at_levels(hub_mean: Floats) -> Floats:
    """The share of the time at each of ``LEVELS``, on a new last axis."""
    place = (hub_mean / _MEANS[1]).clip(0, len(_MEANS) - 1)
    row = np.nan_to_num(place).astype(int).clip(max=len(_MEANS) - 2)
    times = np.diff(_times(), axis=0).take(row, axis=0)
    times *= (place - row)[..., None]
    times += _times().take(row, axis=0)
    return times
