"""Where a Gaussian mixture fails to describe two weather variables, by FSSD.

The test needs independent rows, and months and stations are not. So the dataset is cut into
*slices*, which are its dates or, if they are more, its stations. A third of the slices, no two of
them adjacent, give one row each to the test. The others fit the mixture and tune the test.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import xarray as xr

from data_pipelines.decisions.coverage import keeps_most_years
from data_pipelines.errors import UserError
from data_pipelines.weather.variables import Variable, described
from hdiv_core.arrays import Floats
from hdiv_core.inference.goodness_of_fit import METHODS
from hdiv_core.inference.permutation import resampled
from hdiv_core.inference.stein.scores import mixture_score

LEAST_ROWS = 60
LEVEL = 0.05
#: The shares of the mixture's weather that its contours hold.
HELD = (0.5, 0.8, 0.95)
_FITTED_ROWS = 3000
_GRID_POINTS = 70
#: Of a variable's variance, added to each component's so that none collapses on tied values.
_RIDGE = 1e-3


@dataclass(frozen=True)
class MixtureFit:
    variables: dict[str, Variable]
    step: str  # "month" or "year"
    components: int
    tested: Floats  # (row, variable)
    pvalue: float
    axes: Floats  # (variable, point)
    misfit: Floats  # FSSD's power criterion, as (first variable, second variable)
    density: Floats  # the mixture's, likewise
    levels: Floats  # of the density, at the contours
    below_zero: dict[str, float]  # the mixture's share of values that a variable cannot have

    @property
    def fails(self) -> bool:
        return self.pvalue <= LEVEL

    @property
    def worst(self) -> Floats:
        """The weather at which the misfit is clearest, moved into the range that was seen."""
        peak = self.axes[[0, 1], np.unravel_index(self.misfit.argmax(), self.misfit.shape)]
        return peak.clip(self.tested.min(axis=0), self.tested.max(axis=0))


def check_mixture(
    dataset: xr.Dataset, variables: Sequence[str], components: int, seed: int = 0
) -> MixtureFit:
    """Fit a mixture to two variables over all stations, and test it on other rows."""
    from scipy.special import ndtr
    from sklearn.mixture import GaussianMixture

    rng, about = np.random.default_rng(seed), described(dataset.attrs)
    fitted, tested, fitted_slices, step = _rows(dataset, variables, rng)
    centre, scale = fitted.mean(axis=0), fitted.std(axis=0)
    training, held = (fitted - centre) / scale, (tested - centre) / scale
    mixture = GaussianMixture(components, reg_covar=_RIDGE, max_iter=500, random_state=seed)
    score = mixture_score(mixture.fit(training))
    tester = METHODS["fssd"].tune(training, score(training), rng)
    result = tester(held, score(held), n_resamples=999, rng=rng)
    assert result.null_distribution is not None
    assert result.witness

    # Even a mixture of the right form is off by the luck of the rows that it was fitted on. That
    # adds at most n/m to the variance of a mean over n rows, if there were m independent ones.
    floor, widening = result.null_distribution.min(), 1 + len(tested) / fitted_slices
    by_chance = floor + widening * (result.null_distribution - floor)

    axes = np.linspace(held.min(axis=0) - 0.6, held.max(axis=0) + 0.6, _GRID_POINTS).T
    grid = np.stack(np.meshgrid(*axes, indexing="ij"), axis=-1).reshape(-1, 2)
    spreads = np.sqrt(np.diagonal(mixture.covariances_, axis1=1, axis2=2))
    negative = mixture.weights_ @ ndtr((-centre / scale - mixture.means_) / spreads)
    at_draws = np.exp(mixture.score_samples(mixture.sample(_FITTED_ROWS)[0]))
    return MixtureFit(
        variables={name: about[name] for name in variables},
        step=step,
        components=components,
        tested=tested,
        pvalue=resampled(np.append(result.statistic, by_chance)).pvalue,
        axes=axes * scale[:, None] + centre[:, None],
        misfit=result.witness(grid).reshape(_GRID_POINTS, -1),
        density=np.exp(mixture.score_samples(grid)).reshape(_GRID_POINTS, -1),
        levels=np.quantile(at_draws, 1 - np.array(HELD)),
        below_zero={
            name: float(share)
            for name, share in zip(variables, negative, strict=True)
            if about[name].unit != "°C" and about[name].kind != "own"
        },
    )


def _rows(
    dataset: xr.Dataset, variables: Sequence[str], rng: np.random.Generator
) -> tuple[Floats, Floats, int, str]:
    """Rows to fit on, rows to test on, the slices behind the first, and the time that a row is."""
    monthly = [f"{name}_monthly" for name in variables]
    by_month = keeps_most_years(dataset, monthly, variables)
    arrays = [dataset[name].to_numpy() for name in (monthly if by_month else variables)]
    table = np.stack([array.reshape(len(array), -1) for array in arrays], axis=-1)
    known = ~np.isnan(table).any(axis=-1)
    table, known = table[known.any(axis=1)], known[known.any(axis=1)]
    if len(table) > known.any(axis=0).sum():
        turn = rng.permutation(len(table))
    else:
        table, known = table.swapaxes(0, 1), known.T
        turn = np.arange(len(table))
        turn += turn // 12 if by_month else 0  # so that every calendar month has its turn
    fitting, testing = (
        np.flatnonzero(known.any(axis=1) & side) for side in (turn % 3 > 0, turn % 3 == 0)
    )
    if min(len(testing), len(fitting)) < LEAST_ROWS:
        raise UserError(
            f"Too little data. This needs both variables in about {3 * LEAST_ROWS} different "
            f"months, years or stations, and the dataset has {len(testing) + len(fitting)}."
        )

    def draw(slices: Sequence[int]) -> Floats:
        return np.array([table[s, rng.choice(np.flatnonzero(known[s]))] for s in slices], float)

    # Every slice weighs the same in both parts, or a growing network would pass for misfit.
    fitted = draw(np.resize(fitting, len(fitting) * max(1, _FITTED_ROWS // len(fitting))).tolist())
    for name, column in zip(variables, fitted.T, strict=True):
        if not np.ptp(column):
            label = described(dataset.attrs)[name].label
            raise UserError(f"{label} never varies here, so no mixture can fit it.")
    return fitted, draw(testing.tolist()), len(fitting), "month" if by_month else "year"
