"""Figure 5 of the paper: H-divergence and FID between clean images and ever more damaged ones."""

from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from typing import Any

import numpy as np

from data_pipelines.progress import Progress
from data_pipelines.testbench.benchmarks.images.corruptions import CORRUPTIONS
from data_pipelines.testbench.benchmarks.inputs import Unavailable, input_file
from hdiv_core import frechet_distance, mixture_divergence
from hdiv_core.arrays import Floats

#: Images are enlarged to this many pixels each way. The network's own 224 cost five times as much.
SIDE = 96
LEVELS = 5
COMPONENTS = 4
#: The scores are taken again on this many random parts of the images, to see whether they hold.
REPEATS, REPEAT_SHARE = 5, 0.8


def run(seed: int, progress: Progress) -> dict[str, Any]:
    if not all(map(find_spec, ("torch", "huggingface_hub", "safetensors"))):
        raise Unavailable(
            'It needs a neural network. In the folder of hdiv, run: pip install ".[deep,benchmark]"'
        )
    from data_pipelines.testbench.benchmarks.images import resnet

    with np.load(input_file("cifar10_2000.npz")) as stored:
        images = stored["images"] / 255
    features = partial(resnet.features, weights=resnet.pretrained_weights(), side=SIDE)
    found = measure(images, features, np.random.default_rng(seed), progress)
    return {"network": resnet.NETWORK, "side": SIDE, **found}


def measure(
    images: Floats,
    features: Callable[[Floats], Floats],
    rng: np.random.Generator,
    progress: Progress,
) -> dict[str, Any]:
    """Half of the images stay clean, and the other half are damaged. Level 0 is no damage.

    Each curve is a list of runs, the first on all images, and each run has a score for each level.
    """
    n = len(images) // 2
    clean, others = np.split(rng.permutation(images)[: 2 * n], 2)
    reference = features(clean)
    parts = [np.arange(n), *(rng.permutation(n)[: int(REPEAT_SHARE * n)] for _ in range(REPEATS))]
    measures: dict[str, Callable[[Floats, Floats], float]] = {
        "hdiv": partial(mixture_divergence, components=COMPONENTS, rng=rng),
        "fid": frechet_distance,
    }

    def scores(damaged: Floats) -> list[list[float]]:
        seen = features(damaged)
        return [[score(reference[p], seen[p]) for p in parts] for score in measures.values()]

    undamaged, curves = scores(others), {}
    for index, (name, corrupt) in enumerate(CORRUPTIONS.items()):
        by_level = [undamaged]
        for level in range(1, LEVELS + 1):
            progress(
                index * LEVELS + level - 1, len(CORRUPTIONS) * LEVELS, f"{name}, level {level}"
            )
            by_level.append(scores(corrupt(others, level / LEVELS, rng)))
        curves[name] = dict(zip(measures, np.stack(by_level, axis=-1).tolist(), strict=True))
    return {
        "images": n,
        "repeat_images": len(parts[-1]),
        "features": reference.shape[1],
        "components": COMPONENTS,
        "curves": curves,
    }
