"""NFSIC for yearly series of many countries: whether two things swing together within them.

Shuffling each country's years on its own would take neighbours, who share their droughts and their
bad harvests, for independent witnesses. Here NFSIC's products are summed over all countries and
over each run of adjacent years, and the signs of those sums are flipped.
"""

import numpy as np

from hdiv_core.arrays import Floats, Integers
from hdiv_core.inference.dependence import nfsic
from hdiv_core.inference.dependence.groups import Grouped, Groups
from hdiv_core.inference.linear import nulls
from hdiv_core.inference.permutation import resampled

#: Of each country's trend. Two series that merely bend in the same decade are not dependent.
TREND_DEGREE = 3
#: The runs of years are few, and more locations would share their evidence too thinly.
LOCATIONS = 2


def swings(values: Floats, country: Integers, year: Integers) -> Floats:
    """Columns less each country's trend, in units of that country's usual swing."""
    left = np.zeros(values.shape)
    for rows in (country == each for each in np.unique(country)):
        trend = np.vander((year[rows] - year[rows].mean()) / 20, TREND_DEGREE + 1)
        rest = values[rows] - trend @ np.linalg.lstsq(trend, values[rows])[0]
        left[rows] = rest / np.where(rest.std(axis=0) > 1e-9, rest.std(axis=0), np.inf)
    return left


def dependence_pvalue(
    x: Floats, y: Floats, country: Integers, year: Integers, *, n_resamples: int = 999
) -> float:
    """The p-value for two tables of ``swings``. Every third year is set aside for tuning."""
    rng, tuning = np.random.default_rng(0), year % 3 == 0
    if tuning.all() or not tuning.any():
        return np.nan
    training = Grouped(y[tuning], Groups(country[tuning]))
    tuned = nfsic.tune(x[tuning], training, rng=rng, n_locations=LOCATIONS)

    countries, runs = Groups(country[~tuning]), Groups(year[~tuning] // 3)
    places = np.hsplit(tuned.locations, [x.shape[1]])
    a, b = (
        countries.centre(side.features(points[~tuning], at))
        for side, points, at in zip(tuned.sides, (x, y), places, strict=True)
    )
    sums = runs.means(a * b) * runs.sizes[:, None]
    white = sums @ nulls.whitening(sums.T @ sums)
    signs = np.vstack([np.ones(len(runs)), nulls.random_signs(n_resamples, len(runs), rng)])
    statistics = ((signs @ white) ** 2).sum(axis=1)
    # Removing a trend ties a country's years together, which independent signs overlook.
    statistics[1:] *= len(x) / (len(x) - (TREND_DEGREE + 1) * len(np.unique(country)))
    return resampled(statistics).pvalue
