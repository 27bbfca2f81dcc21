"""The H-divergence whose loss is a variational autoencoder's −ELBO, for all labellings at once.

The autoencoder is trained once on the pool, without the labels, so the test is exact. Each side of
each labelling then refits one part of it, with the encoder held: the prior, or the decoder's
output. Every such part gives an H-divergence, and the test fuses them.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from hdiv_core.arrays import Floats
from hdiv_core.inference.hdiv import kde, mixture
from hdiv_core.inference.hdiv.pool import Model, Pool, conclude, make_pool
from hdiv_core.inference.neural.autoencoder import LEAST_NOISE, Autoencoder, Encoding
from hdiv_core.inference.neural.networks import check_settings
from hdiv_core.inference.preparation import centre_and_scale
from hdiv_core.inference.result import TestResult
from hdiv_core.phi import Phi, as_phi


def test(
    x: Floats,
    y: Floats,
    *,
    n_resamples: int,
    rng: np.random.Generator,
    phi: str | float | Phi = "js",
    hidden: int = 64,
    steps: int | None = None,
    learning_rate: float = 0.003,
) -> TestResult:
    """Train on the pool, by default for 20 passes in 40 to 400 steps, then refit each side.

    An autoencoder that learns its rows by heart leaves no difference in its residuals.
    """
    if steps is None:
        steps = int(np.clip((len(x) + len(y)) // 5, 40, 400))
    check_settings(hidden, steps, learning_rate)
    join, pool = as_phi(phi), make_pool(x, y, n_resamples, rng)
    encode = Autoencoder(pool.points, rng, hidden, steps, learning_rate)
    found = encode(pool.points)
    # The three terms of each row's −ELBO, up to constants.
    squares = found.residual**2
    decoding = squares.sum(axis=1) / (squares.mean() + LEAST_NOISE) / 2
    prior = (found.code**2 + np.exp(found.log_variance)).sum(axis=1) / 2
    encoding = -found.log_variance.sum(axis=1) / 2

    def refit(
        part: str, field: str, others: Floats, fit: Callable[[Pool], list[Model]]
    ) -> list[Model]:
        """Density models of one field of the encoding, in place of its term of the loss."""
        centre, scale = centre_and_scale(getattr(found, field))
        held = pool.side_means(others)

        def witness(model: Model, rows: Floats) -> Floats:
            return model.witness((getattr(encode(rows), field) - centre) / scale)

        return [
            Model(f"{part}: {m.name}", m.pooled + held, m.gain, partial(witness, m))
            for m in fit(replace(pool, points=(getattr(found, field) - centre) / scale))
        ]

    models = [
        *refit(
            "prior", "code", decoding + encoding, lambda p: mixture.models(p, rng) + kde.models(p)
        ),
        *refit("noise", "residual", prior + encoding, lambda p: mixture.models(p, rng, np.ones(1))),
        _roughness(pool, encode, found, prior + encoding),
    ]
    return conclude(pool, models, join)


def _roughness(pool: Pool, encode: Autoencoder, found: Encoding, others: Floats) -> Model:
    """Refits two numbers: how strongly columns depend on earlier ones, and the noise's scale."""
    d = pool.points.shape[1]

    def moments(e: Encoding) -> Floats:
        pairs = (e.residual, e.residual), (e.residual, e.predicted), (e.predicted, e.predicted)
        floors = np.array([[LEAST_NOISE], [0], [LEAST_NOISE]])
        return np.array([np.einsum("ij,ij->i", a, b) / d for a, b in pairs]) + floors

    def fit(means: Floats) -> tuple[Floats, Floats]:
        slope = means[1] / means[2]
        return slope, means[0] - slope * means[1]

    def loss(means: Floats, slope: Floats, variance: Floats) -> Floats:
        error = means[0] - 2 * slope * means[1] + slope**2 * means[2]
        return d * (np.log(variance) + error / variance) / 2

    rows = moments(found)
    sides = np.array([pool.side_means(moment) for moment in rows])
    pooled = loss(sides, *fit(rows.mean(axis=1)))
    of_x, of_y = fit(sides[:, 0, 0]), fit(sides[:, 1, 0])

    def witness(points: Floats) -> Floats:
        own = moments(encode(points))
        return loss(own, *of_y) - loss(own, *of_x)

    gain = pooled - loss(sides, *fit(sides))
    return Model("noise: scale and dependence", pooled + pool.side_means(others), gain, witness)
