"""The 512 features that a ResNet-18 trained on ImageNet sees in an image. Needs PyTorch."""

from collections.abc import Mapping

import numpy as np
import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor
from torch.nn import functional

from data_pipelines.testbench.benchmarks.inputs import Unavailable
from hdiv_core.arrays import Floats

NETWORK = "timm/resnet18.a1_in1k"
_MEAN, _DEVIATION = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)  # of ImageNet's colours
_BATCH = 32


def pretrained_weights() -> dict[str, Tensor]:
    """The network's weights (47 MB), downloaded from Hugging Face into its cache."""
    try:
        return load_file(hf_hub_download(NETWORK, "model.safetensors"))
    except OSError as error:
        raise Unavailable(f"It needs {NETWORK} from Hugging Face: {error}") from error


def features(images: Floats, weights: Mapping[str, Tensor], side: int) -> Floats:
    """Features of (n, height, width, 3) images from 0 to 1, enlarged to ``side`` pixels."""
    scaled = torch.from_numpy(((images - _MEAN) / _DEVIATION).astype(np.float32))
    with torch.inference_mode():
        found = [
            _forward(functional.interpolate(batch, (side, side), mode="bilinear"), weights)
            for batch in scaled.permute(0, 3, 1, 2).split(_BATCH)
        ]
    return torch.cat(found).double().numpy()


def _forward(x: Tensor, weights: Mapping[str, Tensor]) -> Tensor:
    def layer(x: Tensor, convolution: str, norm: str, stride: int = 1) -> Tensor:
        kernel = weights[f"{convolution}.weight"]
        x = functional.conv2d(x, kernel, stride=stride, padding=kernel.shape[-1] // 2)
        mean, variance, scale, shift = (
            weights[f"{norm}.{part}"] for part in ("running_mean", "running_var", "weight", "bias")
        )
        return functional.batch_norm(x, mean, variance, scale, shift)

    x = functional.max_pool2d(layer(x, "conv1", "bn1", 2).relu_(), 3, stride=2, padding=1)
    for block in (f"layer{stage}.{index}" for stage in (1, 2, 3, 4) for index in (0, 1)):
        halves = f"{block}.downsample.0.weight" in weights
        inner = layer(x, f"{block}.conv1", f"{block}.bn1", 2 if halves else 1).relu_()
        skipped = layer(x, f"{block}.downsample.0", f"{block}.downsample.1", 2) if halves else x
        x = (layer(inner, f"{block}.conv2", f"{block}.bn2") + skipped).relu_()
    return x.mean(dim=(2, 3))
