"""A small convolutional GAN (Radford, Metz and Chintala 2016) that imitates 28 × 28 digits."""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn
from torch.nn.functional import softplus
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

_LATENT, _BATCH = 32, 64


def imitate(images: NDArray[np.uint8], count: int, steps: int, seed: int) -> NDArray[np.uint8]:
    """Train on rows of 784 grey levels, then draw ``count`` new rows with the same 256 levels."""
    real = torch.tensor(images / 255, dtype=torch.float32).reshape(-1, 1, 28, 28)
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        generator = _train(real, steps)
        with torch.no_grad():
            drawn = torch.cat(
                [_draw(generator, n) for n in map(len, torch.empty(count).split(500))]
            )
    return (255 * drawn).round().reshape(count, -1).numpy().astype(np.uint8)


def _draw(generator: nn.Module, count: int) -> torch.Tensor:
    # A plain sigmoid never reaches black or white, and that alone would give every image away.
    return (1.1 * generator(torch.randn(count, _LATENT)).sigmoid() - 0.05).clamp(0, 1)


def _train(real: torch.Tensor, steps: int) -> nn.Module:
    """The moving average of the generator's weights, which draws better than the last ones."""
    generator = nn.Sequential(
        nn.Linear(_LATENT, 48 * 7 * 7),
        nn.Unflatten(1, (48, 7, 7)),
        nn.BatchNorm2d(48),
        nn.ReLU(),
        nn.ConvTranspose2d(48, 24, 4, 2, 1),
        nn.BatchNorm2d(24),
        nn.ReLU(),
        nn.ConvTranspose2d(24, 1, 4, 2, 1),
    )
    critic = nn.Sequential(
        nn.Conv2d(1, 16, 4, 2, 1),
        nn.LeakyReLU(0.2),
        nn.Conv2d(16, 32, 4, 2, 1),
        nn.LeakyReLU(0.2),
        nn.Conv2d(32, 64, 3, 2, 1),
        nn.LeakyReLU(0.2),
        nn.Flatten(),
        nn.Linear(64 * 4 * 4, 1),
    )
    average = AveragedModel(generator, multi_avg_fn=get_ema_multi_avg_fn(0.99))
    improve_generator, improve_critic = (
        torch.optim.Adam(network.parameters(), 1e-3, betas=(0.5, 0.999), fused=True)
        for network in (generator, critic)
    )
    for _ in range(steps):
        fake, batch = _draw(generator, _BATCH), real[torch.randint(len(real), (_BATCH,))]
        improve_critic.zero_grad()
        (softplus(-critic(batch)) + softplus(critic(fake.detach()))).mean().backward()
        improve_critic.step()
        improve_generator.zero_grad()
        softplus(-critic(fake)).mean().backward(inputs=list(generator.parameters()))
        improve_generator.step()
        average.update_parameters(generator)
    return average
