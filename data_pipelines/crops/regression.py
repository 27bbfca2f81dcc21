"""Kernel ridge regression of one crop's log yield on weather, over a panel of countries.

Each country's linear trend stands for its technology and is removed. That leaves two kinds of
evidence: how countries' mean yields differ, which wealth confounds, and how yields swing from year
to year within a country. A decision compares one place with itself, so every setting is chosen for
predicting the swings, the weight of the first kind of evidence among them.

The kernel gives a response that all countries share. Each country then gets slopes of its own on
what is left, shrunk towards zero: a warm summer is good for rice in Japan, but not everywhere.
"""

from dataclasses import dataclass
from itertools import product

import numpy as np
import pandas as pd
from scipy.cluster.vq import kmeans2
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import ridge_regression

from hdiv_core.arrays import Floats, Integers, Mask
from hdiv_core.inference.dependence import panel

LANDMARKS = 24
FOLDS = 5
GAMMAS = (0.06, 0.2, 0.6)  # per feature: the kernel's gamma is this over the number of features
RIDGES = np.array([0.03, 0.3, 3, 30, 300])
#: A swing beyond double or half the trend counts as that much: most are errors in the statistics.
MAX_SWING = np.log(2)
#: A country's own slopes fade out at about this many usual swings from its normal weather.
REACH = 4
#: Standard errors by which skill must exceed zero: a one-sided test at 5%.
MARGIN = 1.645


@dataclass(frozen=True)
class Recipe:
    """The settings that cross-validation chooses among."""

    #: Weight of the differences between countries, relative to the swings within them.
    level_weights: tuple[float, ...] = (0.1, 0.01, 0.001)
    #: Shrinkage of a country's own slopes, as years of evidence that they are zero.
    national_ridges: tuple[float, ...] = (np.inf, 100, 40, 15)


def _by_country(values: Floats, country: Integers) -> Floats:
    """Sums of (row, ...) as (country, ...)."""
    sums = np.zeros((country.max() + 1, *values.shape[1:]))
    np.add.at(sums, country, values)
    return sums


@dataclass(frozen=True)
class Panel:
    """Columns of values split into a mean per country and swings around the country's trend."""

    means: Floats  # (country, column)
    swings: Floats  # (row, column)

    @classmethod
    def split(cls, values: Floats, country: Integers, year: Floats) -> "Panel":
        def mean(columns: Floats) -> Floats:
            return pd.DataFrame(columns).groupby(country).mean().to_numpy()

        time = year[:, None] - mean(year)[country]
        slopes = mean(values * time) / mean(time**2)
        means = mean(values)
        return cls(means, values - means[country] - slopes[country] * time)


@dataclass(frozen=True)
class Design:
    """Kernel features and log yields, ready for a fit on any subset of rows."""

    x: Panel
    y: Panel
    country: Integers

    def fit(self, rows: Mask, level_weight: float, ridges: Floats) -> tuple[Floats, Floats, Floats]:
        """Coefficients, errors of every country's mean and of every swing, each as (..., ridge)."""
        years = np.bincount(self.country[rows], minlength=len(self.x.means))
        x_means = self.x.means - self.x.means[years > 0].mean(axis=0)
        y_means = self.y.means - self.y.means[years > 0].mean()
        weights = (
            ridge_regression(
                np.vstack([self.x.swings[rows], x_means]),
                np.tile(np.vstack([self.y.swings[rows], y_means]), len(ridges)),
                alpha=ridges,
                sample_weight=np.concatenate([np.ones(rows.sum()), level_weight * years]),
                solver="cholesky",
                check_input=False,
            )
            .reshape(len(ridges), -1)
            .T
        )
        return weights, y_means - x_means @ weights, self.y.swings - self.x.swings @ weights


def _fair_choice(errors: Floats, fold: Integers) -> Integers:
    """For each row of (row, setting), the setting that does best in the other folds.

    Scored with these, trying many settings does not pass for skill.
    """
    squares = np.array([(errors[fold == each] ** 2).sum(axis=0) for each in range(FOLDS)])
    return (squares.sum(axis=0) - squares).argmin(axis=1)[fold]


def _pick(errors: Floats, setting: Integers) -> Floats:
    return errors[np.arange(len(errors)), setting]


def _test_on_countries(
    designs: list[Design], level_weights: tuple[float, ...]
) -> tuple[int, dict[str, float]]:
    """The best of the settings (design, level weight, ridge), and skill in held-out countries."""
    country, target = designs[0].country, designs[0].y
    fold = np.random.default_rng(0).permutation(len(target.means)) % FOLDS
    count = len(designs) * len(level_weights) * len(RIDGES)
    mean_errors, swing_errors = np.empty((len(fold), count)), np.empty((len(country), count))
    guess_errors = np.empty(len(fold))
    for held in (fold == each for each in range(FOLDS)):
        rows = held[country]
        fits = [d.fit(~rows, weight, RIDGES) for d, weight in product(designs, level_weights)]
        mean_errors[held] = np.hstack([means[held] for _, means, _ in fits])
        swing_errors[rows] = np.hstack([swings[rows] for _, _, swings in fits])
        guess_errors[held] = target.means[held, 0] - target.means[~held].mean()

    setting = _fair_choice(swing_errors, fold[country])
    variance = (target.swings**2).sum()
    gains = _by_country(target.swings[:, 0] ** 2 - _pick(swing_errors, setting) ** 2, country)
    between = _pick(mean_errors, setting[np.unique(country, return_index=True)[1]])
    return int((swing_errors**2).sum(axis=0).argmin()), {
        "skill": 1 - (between**2).sum() / (guess_errors**2).sum(),
        "skill_swings": gains.sum() / variance,
        "skill_margin": MARGIN * gains.std(ddof=1) * np.sqrt(len(gains)) / variance,
    }


def _national_slopes(
    x: Floats, left: Floats, country: Integers, rows: Mask, ridge: float
) -> Floats:
    """One ridge regression for each country, as (country, feature)."""
    if np.isinf(ridge):
        return np.zeros((country.max() + 1, x.shape[1]))
    used = x * rows[:, None]
    gram = _by_country(used[:, :, None] * used[:, None], country) + ridge * np.diag(x.var(axis=0))
    return np.linalg.solve(gram, _by_country(used * left, country)[..., None])[..., 0]


def fit_response(
    points: Floats,
    departures: Floats,
    log_yield: Floats,
    country: Integers,
    year: Floats,
    recipe: Recipe,
) -> dict[str, Floats | float]:
    """Fit one crop. The keys are those of ``mean_model.ARRAYS`` and ``base.CHECKS``.

    ``points`` is standardised weather, and ``departures`` its distance from each country's normal.
    """
    # Rounded, so that a cluster of one does not keep a training row.
    landmarks = kmeans2(points, LANDMARKS, minit="++", rng=0)[0].round(1)
    target = Panel.split(log_yield[:, None], country, year)
    target = Panel(target.means, target.swings.clip(-MAX_SWING, MAX_SWING))
    kernels = [
        Nystroem(gamma=gamma / points.shape[1], n_components=LANDMARKS, random_state=0)
        for gamma in GAMMAS
    ]
    designs = [
        Design(Panel.split(kernel.fit(landmarks).transform(points), country, year), target, country)
        for kernel in kernels
    ]
    best, skills = _test_on_countries(designs, recipe.level_weights)
    settings = list(product(zip(kernels, designs, strict=True), recipe.level_weights, RIDGES))
    (kernel, design), level_weight, ridge = settings[best]

    reach = REACH * Panel.split(departures, country, year).swings.std(axis=0)
    nearby = Panel.split(np.tanh(departures / reach), country, year).swings
    span = np.asarray(pd.qcut(year, FOLDS, labels=False))
    errors = np.empty((len(year), len(recipe.national_ridges)))
    for held in (span == each for each in range(FOLDS)):
        left = design.fit(~held, level_weight, np.array([ridge]))[2]
        for column, shrinkage in enumerate(recipe.national_ridges):
            slopes = _national_slopes(nearby, left, country, ~held, shrinkage)
            errors[held, column] = (left[:, 0] - (nearby * slopes[country]).sum(axis=1))[held]
    residuals = _pick(errors, _fair_choice(errors, span))
    unexplained = _by_country(residuals**2, country)
    variance = _by_country(target.swings[:, 0] ** 2, country)

    everything = np.ones(len(year), dtype=bool)
    shrinkage = recipe.national_ridges[(errors**2).sum(axis=0).argmin()]
    weights, _, left = design.fit(everything, level_weight, np.array([ridge]))
    return {
        "landmark_position": kernel.components_,
        "coefficient": kernel.normalization_.T @ weights[:, 0],
        "gamma": kernel.gamma,
        "ridge": ridge,
        "level_weight": level_weight,
        "reach": reach,
        "national_slope": _national_slopes(nearby, left, country, everything, shrinkage),
        "national_ridge": shrinkage,
        "national_skill": 1 - unexplained / variance.clip(1e-12),
        "skill_years": 1 - unexplained.sum() / variance.sum(),
        **skills,
        **dependence_checks(departures, target.swings[:, 0], residuals, country, year.astype(int)),
    }


def dependence_checks(
    weather: Floats, harvests: Floats, residuals: Floats, country: Integers, year: Integers
) -> dict[str, float]:
    """The outcomes in ``base.CHECKS``. They need the training rows, which no model keeps."""
    x, y, left = np.hsplit(
        panel.swings(np.column_stack([weather, harvests, residuals]), country, year), [-2, -1]
    )
    return {
        "p_yield": panel.dependence_pvalue(x, y, country, year),
        "p_residual": panel.dependence_pvalue(x, left, country, year),
    }
