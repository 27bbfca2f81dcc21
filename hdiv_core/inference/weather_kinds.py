"""Which kind of weather became more or less common: an ME test whose observations are years.

Months of one year, and stations of one region, are not independent witnesses. So ME's feature, a
kernel around a location, is averaged over each year's months and stations, and whole years are
split and shuffled. Every third year chooses the locations. The others test and measure them.

With two variables at most, all locations on a grid can be tried. Unlike an ascent, that cannot end
in an empty corner, and it can leave out a variable that has nothing to do with the change.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np

from hdiv_core.arrays import Floats, Integers, Mask
from hdiv_core.inference.kernels import Kernel
from hdiv_core.inference.permutation import labellings, resampled
from hdiv_core.periods import serial

#: Years that each period needs: four to choose with and eight to test with.
LEAST_YEARS = 12
LEVEL = 0.05
#: Weather within so many standard deviations of a location is of its kind.
RADIUS = 1.0
#: A kind has at least this share of the weather. Rarer ones cannot be counted in so few years.
LEAST_SHARE = 0.1

_KERNEL = Kernel("gaussian", RADIUS)
#: A location's coordinates, in standard deviations. NaN leaves the variable out.
_STEPS = (np.nan, -1.5, -1.0, 0.0, 1.0, 1.5)
#: A kind is named by two variables only if that beats one by so many standard errors.
_SECOND_VARIABLE = 1.0
_RANGE = 1.645  # standard errors, for 90%


@dataclass(frozen=True)
class Kind:
    """Weather near a location. Its p-value and shares come from years that did not choose it."""

    location: Floats  # in standard deviations; NaN for a variable that can be anything
    gained: bool  # whether it became more common in the years that chose it
    before: float
    after: float
    margin: float  # half of the 90% range of ``after - before``
    pvalue: float  # allows for the other kind's having been tried too

    @property
    def detected(self) -> bool:
        change = self.after - self.before
        return self.pvalue <= LEVEL and (change if self.gained else -change) > self.margin


def squared_distance(points: Floats, location: Floats) -> Floats:
    """From (..., variable) to (...), over the variables that the location names."""
    named = ~np.isnan(location)
    return np.asarray(((points[..., named] - location[named]) ** 2).sum(axis=-1))


def tuning_years(first: Mask) -> Mask:
    """Every third year of each period, so that a trend looks the same in both parts."""
    return np.asarray(np.where(first, first.cumsum(), (~first).cumsum()) % 3 == 2)


@dataclass(frozen=True)
class Record:
    """Standardised anomalies, in which a month lacks all variables or none.

    Every year must have some weather.
    """

    points: Floats  # (station, year, month, variable)
    weights: Floats  # (station,)
    years: Integers
    first: Mask  # (year,): whether it is in the first period

    @cached_property
    def mass(self) -> Floats:
        """The weight of each (station, year, month), and 0 where it is missing."""
        return self.weights[:, None, None] * ~np.isnan(self.points[..., 0])

    def yearly(self, values: Floats) -> Floats:
        """Each year's mean of (station, year, month), whichever stations report in it.

        A station adds only its departure from its own mean, so its coming or going moves nothing.
        """
        mass = self.mass
        sums = np.where(mass > 0, values * mass, 0)
        own = sums.sum(axis=1, keepdims=True) / mass.sum(axis=1, keepdims=True).clip(1e-300)
        departures = (sums - own * mass).sum(axis=(0, 2)) / mass.sum(axis=(0, 2))
        return departures + sums.sum() / mass.sum()

    def nearness(self, location: Floats) -> Floats:
        """ME's feature for each year."""
        return self.yearly(_KERNEL.profile(squared_distance(self.points, location)))

    def inside(self, location: Floats) -> Floats:
        """1 for each (station, year, month) that is of the kind, and 0 for the others."""
        return (squared_distance(self.points, location) <= RADIUS**2).astype(float)

    def at(self, years: Mask) -> "Record":
        return Record(self.points[:, years], self.weights, self.years[years], self.first[years])


def changed_kinds(
    record: Record, *, adjust: bool = True, n_resamples: int = 999, seed: int = 0
) -> list[Kind]:
    """The kinds of weather with the largest estimated gain and loss in frequency."""
    tuning = tuning_years(record.first)
    chosen = _choose(record.at(tuning))
    if not chosen:
        return []
    held = record.at(~tuning)
    order = np.argsort(~held.first, kind="stable")
    sides = labellings(
        held.first.sum(), (~held.first).sum(), n_resamples, np.random.default_rng(seed)
    )
    contrasts = _contrast(sides)

    scores, by_chance, widenings = [], [], []
    for gained, location in chosen.items():
        series = held.nearness(location)[order]
        score = (1 if gained else -1) * (contrasts @ series) / max(series.std(), 1e-12)
        widening, leak = _allowance(record, tuning, location) if adjust else (1.0, 0.0)
        scores.append(score[0])
        by_chance.append(widening * (score[1:] + leak * score[1:].std()))
        widenings.append(widening)

    kinds = []
    for (gained, location), score, widening in zip(chosen.items(), scores, widenings, strict=True):
        shares = held.yearly(held.inside(location))
        before, after = (float(shares[side].mean().clip(0, 1)) for side in _sides(held))
        margin = _RANGE * widening * _standard_error(shares, held)
        pvalue = resampled(np.append(score, np.max(by_chance, axis=0))).pvalue
        kinds.append(Kind(location, gained, before, after, margin, pvalue))
    return kinds


def _sides(record: Record) -> tuple[Mask, Mask]:
    return record.first, ~record.first


def _contrast(first: Mask) -> Floats:
    """Weights on (..., year) that give the second period's mean less the first's."""
    return ~first / (~first).sum(-1, keepdims=True) - first / first.sum(-1, keepdims=True)


def _standard_error(series: Floats, record: Record) -> float:
    return float(np.sqrt(sum(series[side].var(ddof=1) / side.sum() for side in _sides(record))))


def _choose(record: Record) -> dict[bool, Floats]:
    """The locations with the best of ME's power criterion, for a gain (True) and for a loss."""
    mass, contrast = record.mass, _contrast(record.first)
    known = mass > 0
    points, mass = record.points[known], mass[known] / mass.sum()
    locations, criteria, penalties = [], [], []
    for location in map(np.array, product(_STEPS, repeat=points.shape[1])):
        squares, named = squared_distance(points, location), np.isfinite(location).sum()
        # Weather that is called warm must not take in the usual.
        vague = not named or 0 < np.nansum(location**2) <= RADIUS**2
        if vague or mass @ (squares <= RADIUS**2) < LEAST_SHARE:
            continue
        feature, series = _KERNEL.profile(squares), record.nearness(location)
        spread = np.sqrt(mass @ (feature - mass @ feature) ** 2 + 1e-5)
        locations.append(location)
        criteria.append(contrast @ series / spread)
        penalties.append(_SECOND_VARIABLE * (named - 1) * _standard_error(series, record) / spread)
    chosen = {}
    for gained, signed in ((True, np.array(criteria)), (False, -np.array(criteria))):
        if (signed > 0).any():
            chosen[gained] = locations[np.where(signed > 0, signed - penalties, -np.inf).argmax()]
    return chosen


def _allowance(record: Record, tuning: Mask, location: Floats) -> tuple[float, float]:
    """What serial correlation does to the test years' difference: its spread, and its mean.

    A run of warm years spans both parts, so the luck that chose a kind tends to confirm it. The
    chosen difference is about one standard error by luck, and the correlation of the two parts'
    differences is how much of that carries over.
    """
    order = np.argsort(~record.first, kind="stable")
    series = record.nearness(location)[order]
    rho = serial.lag_correlation(
        (series - series.mean())[None], record.years[order][None], int(record.first.sum())
    )
    parts = np.zeros((2, len(tuning)))
    for row, part in zip(parts, (tuning, ~tuning), strict=True):
        row[part] = _contrast(record.first[part])
    covariance = parts @ rho ** np.abs(record.years - record.years[:, None]) @ parts.T
    leak = covariance[0, 1] / np.sqrt(covariance[0, 0] * covariance[1, 1])
    return serial.inflation(record.years[None, ~tuning], parts[1, ~tuning], rho)[0], leak
