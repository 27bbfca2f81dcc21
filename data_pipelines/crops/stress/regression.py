"""Kernel ridge regression of log yield around an agronomic prior mean, over a panel of countries.

Only swings around each country's trend are evidence. The heat slope is given. The other stresses
can only harm, and are shrunk towards slopes that the main crops share.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy.cluster.vq import kmeans2
from scipy.optimize import lsq_linear

from data_pipelines.crops.regression import LANDMARKS, MAX_SWING
from data_pipelines.crops.stress.features import TERMS
from data_pipelines.crops.stress.model import (
    KERNEL_TERMS,
    OWN_TERMS,
    SCALE,
    departures,
    kernel,
    shared_response,
)
from data_pipelines.crops.stress.traits import MAIN_CROPS
from hdiv_core.arrays import Floats, Integers, Mask

#: Technology is a line plus a Gaussian process of this length, as variable as the noise.
TREND_YEARS = 8
BLOCK_YEARS = 5
#: Ridge penalties, in harvests' worth of evidence.
WARMTH_RIDGE, STRESS_RIDGE, KERNEL_RIDGE, OWN_RIDGE = 100, 1000, 300, 60
GAIN_SPREAD, GAIN_LIMITS = 0.4, (-0.6, 1)
#: The part of the shared loss from warming that a country's own slopes may cancel. Warm years are
#: often sunny years, and a warmer climate brings no more sun.
MAX_OFFSET = 0.5
HEAT = TERMS.index("heat")
SLOPES = len(SCALE) - 1  # that are fitted: warmth, then every stress but heat


@dataclass(frozen=True)
class Panel:
    """One crop's harvests, as (country, year)."""

    years: Integers
    log_yield: Floats  # NaN where the harvest or its weather is unknown
    production: Floats  # (country,)
    terms: Floats  # (country, year, term)
    usual: Floats  # (country, 1, term)
    warmer: Floats  # the same, a degree warmer
    heat_slope: float

    @property
    def known(self) -> Mask:
        return ~np.isnan(self.log_yield)


def swings(values: Floats, years: Integers, fitted: Mask) -> Floats:
    """(country, year, column) less a trend for each country that only the ``fitted`` years set."""
    time = (years - years.mean()) / 10
    wiggle = np.exp(-0.5 * ((years[:, None] - years) / TREND_YEARS) ** 2)
    covariance = 1e4 * (1 + np.outer(time, time)) + wiggle
    both = fitted[:, :, None] & fitted[:, None]
    seen = np.where(fitted[..., None], values, 0)
    return values - covariance @ np.linalg.solve(both * covariance + np.eye(len(years)), seen)


def yield_swings(panel: Panel, fitted: Mask) -> Floats:
    """Detrended and clipped log yields, the target of every model."""
    return swings(panel.log_yield[..., None], panel.years, fitted)[..., 0].clip(
        -MAX_SWING, MAX_SWING
    )


def row_weights(target: Floats, production: Floats, fitted: Mask) -> Floats:
    """Large producers and steady series count for more. The mean is 1."""
    spread = np.sqrt((np.where(fitted, target, 0) ** 2).sum(axis=1) / fitted.sum(axis=1))
    weights = np.broadcast_to((production**0.25 / spread.clip(0.02))[:, None], fitted.shape)[fitted]
    return weights / weights.mean()


def blocks(years: Integers) -> list[Mask]:
    """The runs of years that are held out in turn."""
    block = (years - years.min()) // BLOCK_YEARS
    return [block == each for each in np.unique(block)]


def explained(target: Floats, predicted: Floats, weights: Floats | None = None) -> float:
    """R² over (country, year), with a weight for each country."""
    errors, variance = (np.nansum(x**2, axis=1) for x in (target - predicted, target))
    return float(1 - np.average(errors, weights=weights) / np.average(variance, weights=weights))


def bounded_ridge(
    gram: Floats, moment: Floats, prior: Floats, ridge: Floats, most: Floats
) -> Floats:
    """Ridge regression towards ``prior``, with upper bounds on the coefficients."""
    root = np.linalg.cholesky(gram + np.diag(ridge))
    rotated = np.linalg.solve(root, moment + ridge * prior)
    return lsq_linear(root.T, rotated, (-np.inf, most), method="bvls").x


class _Design:
    """One crop's swings and normal equations, for the years that are fitted."""

    def __init__(self, panel: Panel, years: Mask) -> None:
        self.panel, self.fitted = panel, panel.known & years
        fitted, points = self.fitted, panel.terms[..., KERNEL_TERMS].astype(float)
        self.centre, self.spread = points[fitted].mean(axis=0), points[fitted].std(axis=0)
        points = (points - self.centre) / self.spread
        # Rounded, so that a cluster of one does not keep a training row.
        self.landmarks = kmeans2(points[fitted], LANDMARKS, minit="++", rng=0)[0].round(1)
        values, vectors = np.linalg.eigh(kernel(self.landmarks, self.landmarks))
        self.whitening = vectors / np.sqrt(values.clip(1e-6))  # Nyström's features
        scaled = panel.terms[..., : len(SCALE)] / SCALE
        columns = [np.delete(scaled, HEAT, -1), kernel(points, self.landmarks) @ self.whitening]
        columns += [scaled[..., [HEAT]] * SCALE[HEAT], departures(panel.terms, panel.usual)]
        self.x, heat, self.own = np.split(
            swings(np.concatenate(columns, axis=-1), panel.years, fitted),
            [-OWN_TERMS - 1, -OWN_TERMS],
            axis=-1,
        )
        self.heat, self.target = panel.heat_slope * heat[..., 0], yield_swings(panel, fitted)
        weighted = self.x[fitted].T * row_weights(self.target, panel.production, fitted)
        self.gram = weighted @ self.x[fitted]
        self.moment = weighted @ (self.target - self.heat)[fitted]

    def fit(self, prior: Floats) -> tuple[dict[str, Floats], Floats]:
        """The arrays of a model, and the swings that they predict in every year."""
        fitted, sizes = self.fitted, [1, SLOPES - 1, LANDMARKS]
        variance = self.x[fitted][:, SLOPES:].var(axis=0).sum()
        weights = bounded_ridge(
            self.gram,
            self.moment,
            np.pad(prior, (0, LANDMARKS)),
            np.repeat([WARMTH_RIDGE, STRESS_RIDGE, KERNEL_RIDGE * variance], sizes),
            np.repeat([np.inf, 0, np.inf], sizes),
        )
        shared = self.x @ weights + self.heat
        signal, left = (np.where(fitted, x, 0) for x in (shared, self.target - shared))
        noise = (left**2).sum(axis=1) / fitted.sum(axis=1)
        gain = (signal * left).sum(axis=1) / ((signal**2).sum(axis=1) + noise / GAIN_SPREAD**2)
        gain = gain.clip(*GAIN_LIMITS)
        left -= gain[:, None] * signal
        own = np.where(fitted[..., None], self.own, 0)
        gram = own.mT @ own + OWN_RIDGE * np.eye(OWN_TERMS)
        slopes = np.linalg.solve(gram, own.mT @ left[..., None])
        slope = weights[:SLOPES] / np.delete(SCALE, HEAT)
        arrays = {
            "slope": np.insert(slope, HEAT, self.panel.heat_slope),
            "centre": self.centre,
            "spread": self.spread,
            "landmark_position": self.landmarks,
            "coefficient": self.whitening @ weights[SLOPES:],
            "gain": gain,
        }
        usual, warmer = self.panel.usual, self.panel.warmer
        change = (shared_response(arrays, warmer) - shared_response(arrays, usual))[:, 0]
        step = departures(warmer, usual)
        excess = (step @ slopes)[:, 0, 0] + MAX_OFFSET * (1 + gain) * change
        slopes[:, 0, 0] -= np.where(change < 0, excess.clip(0), 0) / step[:, 0, 0]
        arrays["national_slope"] = slopes[..., 0]
        return arrays, (1 + gain[:, None]) * shared + (self.own @ slopes)[..., 0]


def _pooled_prior(designs: Mapping[str, _Design]) -> Floats:
    """The slopes of one fit over the main crops, or over all if none is a main crop."""
    main = [d for crop, d in designs.items() if crop in MAIN_CROPS] or list(designs.values())
    prior = bounded_ridge(
        np.sum([design.gram[:SLOPES, :SLOPES] for design in main], axis=0),
        np.sum([design.moment[:SLOPES] for design in main], axis=0),
        np.zeros(SLOPES),
        np.ones(SLOPES),
        np.repeat([np.inf, 0], [1, SLOPES - 1]),
    )
    return np.append(0, prior[1:])


def fit_panels(
    panels: Mapping[str, Panel], years: Mask
) -> dict[str, tuple[dict[str, Floats], Floats, Floats]]:
    """For each crop: its arrays, and the actual and predicted swings, with only ``years`` seen."""
    designs = {crop: _Design(panel, years) for crop, panel in panels.items()}
    prior = _pooled_prior(designs)
    fits = {crop: design.fit(prior) for crop, design in designs.items()}
    return {crop: (arrays, designs[crop].target, guess) for crop, (arrays, guess) in fits.items()}
