"""A variational autoencoder with a Gaussian decoder, for any table of numbers.

The decoder predicts each column from the latent code and, linearly, from a few earlier columns.
In an image these turn out to be the neighbouring pixels. The noise has one scale for all columns.
"""

from dataclasses import dataclass

import numpy as np
import torch
from scipy.sparse import csc_array

from hdiv_core.arrays import Floats
from hdiv_core.inference.neural.networks import Perceptron, descend, tensor

_LATENT, _NEIGHBOURS, _BATCH = 8, 8, 100
#: The rows that the dependence between columns is estimated from.
_MOST_ROWS = 2000
#: The least variance of the noise, and the ridge of the regressions, for data of variance 1.
LEAST_NOISE, _RIDGE = 1e-3, 0.02
#: Added to the encoder's log-variance, so that the code starts sharp enough to be of use.
_SHARP = -4.0


@dataclass(frozen=True)
class Encoding:
    """The autoencoder's outputs for some rows, decoded from the mean code."""

    code: Floats
    log_variance: Floats
    #: The part of each column that earlier columns predict, and what the code then leaves of it.
    predicted: Floats
    residual: Floats


class Autoencoder:
    def __init__(
        self,
        points: Floats,
        rng: np.random.Generator,
        hidden: int,
        steps: int,
        learning_rate: float,
    ) -> None:
        """Maximise the ELBO of rows in random order, at the best scale of the noise."""
        n, d = points.shape
        # Dividing by the range and not the standard deviation keeps rarely lit pixels quiet.
        spans = np.ptp(points, axis=0) if np.ptp(points, axis=0).all() else np.ones(d)
        self._centre = points.mean(axis=0)
        self._scale = spans * (np.sqrt((points / spans).var(axis=0).mean()) or 1)
        scaled = (points - self._centre) / self._scale
        self._dependence = _dependence(scaled[:_MOST_ROWS])
        latent = min(_LATENT, d)
        self._encoder = Perceptron([d, hidden, 2 * latent], rng)
        self._decoder = Perceptron([latent, hidden, d], rng)
        for part in self._decoder.layers[-1]:
            part *= 0.01
        inputs, targets = tensor(scaled), tensor(scaled - scaled @ self._dependence)

        def negative_elbo() -> torch.Tensor:
            rows = rng.choice(n, min(n, _BATCH), replace=False)
            mean, log_variance = self._encoder(inputs[rows]).split(latent, dim=1)
            log_variance = (log_variance + _SHARP).clamp(max=5)
            code = mean + (log_variance / 2).exp() * tensor(rng.normal(size=mean.shape))
            noise = torch.nn.functional.mse_loss(self._decoder(code), targets[rows]) + LEAST_NOISE
            from_prior = (mean.square() + log_variance.exp() - log_variance).sum(dim=1).mean()
            return (d * noise.log() + from_prior) / 2

        parameters = [*self._encoder.parameters, *self._decoder.parameters]
        for _ in descend(parameters, negative_elbo, steps, learning_rate):
            pass

    def __call__(self, points: Floats) -> Encoding:
        scaled = (points - self._centre) / self._scale
        code, log_variance = np.split(self._encoder.predict(scaled), 2, axis=1)
        predicted = scaled @ self._dependence
        residual = scaled - predicted - self._decoder.predict(code)
        return Encoding(code, log_variance + _SHARP, predicted, residual)


def _dependence(points: Floats) -> csc_array:
    """The coefficients of each column on the earlier columns most correlated with it."""
    columns = np.ascontiguousarray(points.T)
    d, n = columns.shape
    lengths = np.maximum(np.linalg.norm(columns, axis=1), 1e-12)
    chosen, coefficients = [], []
    for j, column in enumerate(columns):
        products = columns[:j] @ column
        nearest = np.argsort(np.abs(products) / lengths[:j])[-_NEIGHBOURS:]
        gram = columns[nearest] @ columns[nearest].T + _RIDGE * n * np.eye(len(nearest))
        chosen.append(nearest)
        coefficients.append(np.linalg.solve(gram, products[nearest]))
    starts = np.cumsum([0, *map(len, chosen)])
    return csc_array((np.concatenate(coefficients), np.concatenate(chosen), starts), shape=(d, d))
