"""Four kinds of damage to small images, after those of Hendrycks and Dietterich (2019).

Each maps (n, height, width, 3) values from 0 to 1, and a severity from 0 (none) to 1, to the same.
"""

from collections.abc import Callable

import numpy as np
from scipy import ndimage

from hdiv_core.arrays import Floats


def speckle(images: Floats, severity: float, rng: np.random.Generator) -> Floats:
    """Noise in proportion to each value, with a standard deviation of up to 25%."""
    return np.clip(images * rng.normal(1, 0.25 * severity, images.shape), 0, 1)


def impulse(images: Floats, severity: float, rng: np.random.Generator) -> Floats:
    """Up to 7.5% of the values are set to 0 or 1."""
    hit = rng.random(images.shape) < 0.075 * severity
    return np.where(hit, rng.integers(2, size=images.shape), images)


def snow(images: Floats, severity: float, rng: np.random.Generator) -> Floats:
    """Flakes start at up to 4% of the pixels and fall for four, through up to 25% of white haze."""
    flakes = (rng.random(images.shape[:3]) < 0.04 * severity).astype(float)
    cover = np.full(flakes.shape, 0.25 * severity)
    for image, wind in enumerate(rng.uniform(-1, 1, len(images))):
        for step, opacity in enumerate((0.25, 0.4, 0.6, 0.5)):
            cover[image] += opacity * np.roll(flakes[image], (step, round(step * wind)), (0, 1))
    return images + np.minimum(cover, 1)[..., None] * (1 - images)


def blur(images: Floats, severity: float, rng: np.random.Generator) -> Floats:
    """Gaussian blur with a standard deviation of up to 2 pixels."""
    return ndimage.gaussian_filter(images, 2 * severity, axes=(1, 2))


CORRUPTIONS: dict[str, Callable[[Floats, float, np.random.Generator], Floats]] = {
    "speckle": speckle,
    "impulse": impulse,
    "snow": snow,
    "blur": blur,
}
