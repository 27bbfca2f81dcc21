import json

import numpy as np
import pytest

from data_pipelines.testbench.benchmarks.experiments import feature_selection, sample_quality
from data_pipelines.testbench.benchmarks.images.corruptions import CORRUPTIONS
from data_pipelines.testbench.benchmarks.results import bundled_experiment

IMAGES = np.random.default_rng(1).uniform(0.2, 0.8, (60, 8, 8, 3))


def test_the_bundled_ranking_of_adult_is_what_the_code_gives():
    pytest.importorskip("mglearn", reason="needs the benchmark extra")
    found, bundled = feature_selection.run(0, print), bundled_experiment("feature-selection")
    assert found["people"] == 32_561
    for coding in ("categories", "codes"):
        for weighting, divergences in found[coding].items():
            assert divergences == pytest.approx(bundled[coding][weighting], abs=1e-7)


@pytest.mark.parametrize("corrupt", CORRUPTIONS.values())
def test_damage_starts_at_none_and_rises(corrupt):
    damaged = np.array([corrupt(IMAGES, s, np.random.default_rng(1)) for s in (0, 0.2, 0.6, 1)])
    distances = np.abs(damaged - IMAGES).mean(axis=(1, 2, 3, 4))
    assert distances[0] == 0
    assert (np.diff(distances) > 0).all()
    assert 0 <= damaged.min() < damaged.max() <= 1


def test_clean_and_damaged_images_are_disjoint_and_every_level_is_scored():
    seen = []

    def features(images):
        seen.append({image.tobytes() for image in images})
        return np.column_stack([images.mean(axis=(1, 2, 3)), images.std(axis=(1, 2, 3))])

    found = sample_quality.measure(IMAGES, features, np.random.default_rng(1), print)
    assert len(seen[0] | seen[1]) == 60
    assert json.loads(json.dumps(found)).keys() <= bundled_experiment("sample-quality").keys()
    for runs in found["curves"]["blur"].values():
        assert np.shape(runs) == (1 + sample_quality.REPEATS, 1 + sample_quality.LEVELS)
        assert runs[0][-1] > runs[0][0]


def test_the_network_passes_an_image_through_its_shortcuts():
    torch = pytest.importorskip("torch", reason="needs the deep extra")
    pytest.importorskip("huggingface_hub", reason="needs the benchmark extra")
    from data_pipelines.testbench.benchmarks.images import resnet

    layers = [("conv1", "bn1", 1.0), ("layer2.0.downsample.0", "layer2.0.downsample.1", 2.0)]
    for block in (f"layer{stage}.{index}" for stage in (1, 2, 3, 4) for index in (0, 1)):
        layers += [(f"{block}.conv{i}", f"{block}.bn{i}", 0.0) for i in (1, 2)]
    weights = {}
    for convolution, norm, gain in layers:
        weights[f"{convolution}.weight"] = gain * torch.eye(3)[:, :, None, None]
        for part, value in {"running_mean": 0, "running_var": 1, "weight": 1, "bias": 0}.items():
            weights[f"{norm}.{part}"] = torch.full((3,), float(value))
    white = (1 - np.array([0.485, 0.456, 0.406])) / [0.229, 0.224, 0.225]
    found = resnet.features(np.ones((40, 8, 8, 3)), weights, 16)
    assert found == pytest.approx(np.tile(2 * white, (40, 1)), rel=1e-4)
