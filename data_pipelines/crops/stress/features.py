"""The stresses of a growing season, from monthly temperature and precipitation."""

from typing import Any

import numpy as np

from data_pipelines.crops.stress.seasons import Season
from data_pipelines.crops.stress.traits import Traits
from data_pipelines.weather import sun
from hdiv_core.arrays import Floats, Integers

#: Each term of the prior mean, and its usual swing from year to year.
SCALES = {
    "warmth": 0.6,
    "heat": 0.15,
    "dry": 0.1,
    "dry_late": 0.12,
    "wet": 0.2,
    "cold": 0.15,
    "frost": 0.3,
}
#: The kernel reads the season's mean ``temperature``, and ``moisture``: the log of water supply
#: over demand. ``warmth`` is that temperature without the degrees above the crop's heat threshold.
TERMS = [*SCALES, "temperature", "moisture"]
#: The standard deviation of hourly temperatures around a month's mean, in °C.
SPREAD = 5.0
#: The parts of heat and of dryness that irrigation removes.
HEAT_RELIEF, DRY_RELIEF = 0.4, 0.8
MONTHS_BEFORE = 3
FROST = -5.0
#: Single precision halves the time of a projection.
_SINGLE: Any = np.float32


def expected_excess(margin: Floats) -> Floats:
    """Mean degrees beyond a threshold, in a month whose mean is ``margin`` beyond it (Thom)."""
    z = margin / SPREAD
    square = z * z
    # Page's (1977) approximation of the normal distribution function is several times as fast.
    below = 0.5 + 0.5 * np.tanh(z * (0.7978846 + 0.0356774 * square))
    return SPREAD * (np.exp(-0.5 * square) * (2 * np.pi) ** -0.5 + z * below)


def with_year_before(monthly: Floats) -> Floats:
    """From (place, consecutive year, 12 months) to 24 months: the year before, then the year."""
    both: Floats = np.full((*monthly.shape[:2], 24), np.nan, _SINGLE)
    both[:, 1:, :12], both[..., 12:] = monthly[:, :-1], monthly
    return both


def months_read(season: Season) -> tuple[Integers, Integers]:
    """As (place, step): a season's months and the three before it, counted from the start of the
    year in which it ends, and where ``with_year_before`` has them.
    """
    end = season.end[:, None]
    steps = np.floor(end - season.length).astype(int) + np.arange(-MONTHS_BEFORE, season.length + 1)
    columns = 12 + np.minimum(steps, np.ceil(end).astype(int) - 1)
    # Ahead of a very long season, a month of two years ago is taken from one year ago.
    return steps, np.where(columns < 0, columns + 12, columns)


def season_terms(
    temperature: Floats,
    rain: Floats,
    lat: Floats,
    season: Season,
    traits: Traits,
    irrigated: Floats,
) -> Floats:
    """From ``with_year_before`` to (place, year, term), in the order of ``TERMS``.

    A season that lacks a month, or one of the three before it, is NaN.
    """
    end, start = season.end[:, None], season.end[:, None] - season.length
    (steps, columns), places = months_read(season), np.arange(len(end))[:, None]

    def mean(values: Floats, first: Floats, last: Floats, part: slice = slice(None)) -> Floats:
        """Over a span of time, with part months weighted. ``values`` holds a part of the steps."""
        overlap = (np.minimum(last, steps + 1) - np.maximum(first, steps)).clip(0) / (last - first)
        return (overlap[:, None, part].astype(_SINGLE) @ values)[:, 0]

    # (place, step, year)
    warmth, water = (months[places, :, columns].astype(_SINGLE) for months in (temperature, rain))
    demand = evaporation(warmth, radiation_above_air(lat)[places, columns % 12, None])
    middle, earlier = (start + end) / 2, start - MONTHS_BEFORE
    inside, ahead = slice(MONTHS_BEFORE, None), slice(MONTHS_BEFORE + 1)

    supply = mean(water, start, end) + 0.3 * mean(water, earlier, start) + 5
    late_supply = mean(water, middle, end) + 0.5 * mean(water, start, middle) + 5
    moisture = supply / mean(demand, start, end)
    hot = mean(expected_excess(warmth[:, inside] - traits.heat_threshold), start, end, inside)
    rainfed = 1 - DRY_RELIEF * irrigated[:, None]
    mean_temperature = mean(warmth, start, end)
    terms = [
        mean_temperature - hot,
        (1 - HEAT_RELIEF * irrigated[:, None]) * 0.3 * np.log1p(hot / 0.3),
        rainfed * np.log1p(1 / moisture),
        rainfed * np.log1p(mean(demand, middle, end) / late_supply),
        np.log1p(moisture**2),
        mean(expected_excess(traits.cold_threshold - warmth[:, inside]), start, end, inside),
        mean(expected_excess(FROST - warmth[:, ahead]), earlier, start, ahead),
        mean_temperature,
        np.log(moisture),
    ]
    return np.stack(terms, axis=-1, dtype=_SINGLE)


def evaporation(temperature: Floats, radiation: Floats) -> Floats:
    """Hargreaves's potential evaporation in mm a month, for a daily range of 11 °C. At least 5."""
    return (0.0023 * 11**0.5 * 30.4 * radiation * (temperature + 17.8)).clip(5)


def radiation_above_air(lat: Floats) -> Floats:
    """Sunlight above the air as mm of water a day, as (place, month)."""
    return (4.92 * 0.408 * sun.full_sun_hours(lat[:, None], sun.MID_MONTH)).astype(_SINGLE)
