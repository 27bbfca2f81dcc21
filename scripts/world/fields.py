"""Monthly coefficients at any place, by regression kriging.

A first guess from the maps is corrected by boosted trees on the maps' features, and then by the
residuals of nearby stations at a like height.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import xarray as xr
from scipy.optimize import minimize
from scipy.spatial import KDTree
from scipy.special import expit, logit
from sklearn.ensemble import HistGradientBoostingRegressor

from data_pipelines.places.geography import in_space
from hdiv_core.arrays import Floats, Integers
from scripts.world.maps import Maps

NEIGHBOURS = 12
#: Stations this many typical errors from what their neighbours say count as that much noisier.
ODD = 2.5


@dataclass(frozen=True)
class Scale:
    """The scale on which a coefficient's errors are alike everywhere, and the way back."""

    forth: Callable[[Floats], Floats]
    back: Callable[[Floats], Floats]


def _logarithm(offset: float) -> Scale:
    return Scale(lambda x: np.log(x + offset), lambda y: (np.exp(y) - offset).clip(0))


def _share(whole: float, margin: float) -> Scale:
    width = 1 + 2 * margin
    return Scale(
        lambda x: logit(((x / whole).clip(0, 1) + margin) / width),
        lambda y: whole * (expit(y) * width - margin).clip(0, 1),
    )


_PLAIN = Scale(np.asarray, np.asarray)
#: In the order of fitting. The first two start from the maps, and then replace them as features.
SCALES = {
    "temperature": _PLAIN,
    "precipitation": _logarithm(5),
    "rise": _logarithm(0),
    "fall": _logarithm(0),
    "wet_share": _share(1, 0.02),
    "humidity": _share(100, 0.1),
    "sunny_share": _share(1, 0.1),
    "wind_speed": _logarithm(0.5),
    "temperature_swing": _logarithm(0.01),
    "rain_swing": _logarithm(0.01),
    "rain_coherence": _logarithm(0.01),
    "humidity_swing": _logarithm(0.1),
    "sunny_swing": _logarithm(0.01),
    "monthly_link": _PLAIN,
    "daily_spread": _logarithm(0),
}


def _sites(places: xr.Dataset) -> Floats:
    """Each place's position in space and its height, in km."""
    lat, lon, elevation = (places[name].to_numpy() for name in ("lat", "lon", "elevation"))
    return np.column_stack([in_space(lat, lon), elevation / 1000])


class Kriging:
    """Simple kriging of (station, month) residuals, tuned by leaving each station out."""

    def __init__(self, sites: Floats, residuals: Floats) -> None:
        self.sites, self.residuals, self.tree = sites, residuals, KDTree(sites[:, :3])
        self.noisiness = np.ones(len(sites))
        others = self._gaps(sites, skip=1)

        def errors(logarithms: Floats) -> Floats:
            return np.abs(self._estimate(np.exp(logarithms), *others) - residuals).mean(axis=1)

        # The reach in km, the reach in km of height, and the noise against the signal's variance.
        start, bounds = np.log([600, 2, 0.3]), np.log([(100, 3000), (0.3, 20), (0.03, 10)])
        first = errors(start)
        self.noisiness = (first / np.median(first) / ODD).clip(1) ** 2
        best = minimize(
            lambda x: errors(x).mean(), start, method="Nelder-Mead", bounds=bounds,
            options={"maxfev": 40, "initial_simplex": start + np.eye(4, 3)},
        )  # fmt: skip
        self.settings = np.exp(best.x)

    def _gaps(self, sites: Floats, skip: int = 0) -> tuple[Integers, Floats, Floats]:
        """Each site's neighbours, and the distances and heights between all of these and it."""
        nearest = self.tree.query(sites[:, :3], NEIGHBOURS + skip)[1][:, skip:]
        group = np.concatenate([self.sites[nearest], sites[:, None]], axis=1).astype(np.float32)
        gaps = group[:, :-1, None] - group[:, None]
        return nearest, np.linalg.norm(gaps[..., :3], axis=-1), np.abs(gaps[..., 3])

    def _estimate(self, settings: Floats, nearest: Integers, km: Floats, height: Floats) -> Floats:
        reach, rise, noise = settings
        alike = np.exp(-km / reach - height / rise)
        own = noise * self.noisiness[nearest][..., None] * np.eye(NEIGHBOURS)
        weights = np.linalg.solve(alike[..., :-1] + own, alike[..., -1:])
        return (weights * self.residuals[nearest]).sum(axis=1)

    def at(self, sites: Floats) -> Floats:
        """The residual to expect at each site."""
        batches = np.array_split(sites, len(sites) // 10_000 + 1)
        return np.concatenate([self._estimate(self.settings, *self._gaps(b)) for b in batches])


def _table(features: dict[str, Floats], rows: slice | Integers) -> Floats:
    return np.stack([values[rows].ravel() for values in features.values()], axis=1)


def monthly_coefficients(maps: Maps, stations: xr.Dataset, places: xr.Dataset) -> xr.Dataset:
    """Carry each of the stations' coefficients to other places. Both are along ``station``."""
    count = stations.sizes["station"]
    where = [np.concatenate([stations[k], places[k]]) for k in ("lat", "lon", "elevation")]
    features, sites = maps.features(*where), np.concatenate([_sites(stations), _sites(places)])
    found = {}
    for name, scale in SCALES.items():
        observed = scale.forth(stations[name].transpose("station", "month").to_numpy())
        whole = np.flatnonzero(np.isfinite(observed).all(axis=1))
        guess = scale.forth(features[name]) if name in features else np.zeros((len(sites), 12))
        trees = HistGradientBoostingRegressor(
            max_iter=80, learning_rate=0.12, max_leaf_nodes=20, min_samples_leaf=120,
            early_stopping=False, random_state=0,
        )  # fmt: skip
        wrong = observed[whole] - guess[whole]
        trees.fit(_table(features, whole), wrong.clip(*np.quantile(wrong, [0.002, 0.998])).ravel())
        guess = guess + trees.predict(_table(features, slice(None))).reshape(-1, 12)
        kriging = Kriging(sites[whole], observed[whole] - guess[whole])
        values = scale.back(guess + kriging.at(sites))
        if name in features:
            features[name] = values
        found[name] = (("station", "month"), values[count:])
    return xr.Dataset(found, places.coords).assign_coords(month=np.arange(1, 13))
