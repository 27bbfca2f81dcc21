"""The models that ship with the program."""

import numpy as np
import pandas as pd
import pytest

from data_pipelines.crops.base import CHECKS
from data_pipelines.crops.calories import ENERGY
from data_pipelines.crops.model import MEAN_WEATHER, bundled_models
from data_pipelines.decisions.base import InputData
from data_pipelines.decisions.crops.choice import CropChoice
from scripts.build_crop_models import build_mean_weather
from tests.weather import run


def change(model, crop, country, *, warming=0, rain=1):
    normal = model.arrays["normal"].sel(country=country).to_numpy()
    weather = np.array([[normal, normal * [1, rain] + [warming, 0]]])
    return np.diff(model.response(weather, np.array([country]))[0, :, model.crops.index(crop)])


def test_they_match_a_rebuild(shared):
    rebuilt = build_mean_weather(shared)
    assert list(rebuilt) == list(MEAN_WEATHER)
    for name in MEAN_WEATHER:
        model = bundled_models()[name]
        # Coefficients of a wide kernel differ between machines while their sum does not.
        for array in set(model.arrays.data_vars) - {"coefficient"}:
            ours, theirs = model.arrays[array], rebuilt[name].arrays[array]
            tolerance = 0.01 if array in CHECKS else 1e-4  # rounding can tip a few resamples
            np.testing.assert_allclose(ours, theirs, atol=tolerance, err_msg=f"{name}: {array}")
        ends = np.linspace(model.arrays["low"].values.min(0), model.arrays["high"].values.max(0))
        ours, theirs = (m.response(ends[None], np.array(["USA"])) for m in (model, rebuilt[name]))
        np.testing.assert_allclose(ours, theirs, atol=1e-4)


@pytest.mark.parametrize("name", MEAN_WEATHER)
def test_they_agree_with_what_farmers_know(name):
    model = bundled_models()[name]
    assert len(model.crops) >= 10
    assert set(model.crops) <= set(ENERGY)
    assert change(model, "Rice", "JPN", warming=-2) < 0
    assert change(model, "Rice", "IND", warming=2) < 0
    assert change(model, "Maize", "USA", warming=3) < 0
    assert change(model, "Maize", "USA", rain=0.6) < 0
    assert change(model, "Soybeans", "USA", rain=0.6) < 0
    assert change(model, "Soybeans", "KOR", rain=1.6) < 0


@pytest.mark.parametrize("exclude_breaks", [True, False])
def test_the_worlds_best_crops_are_those_that_it_grows(world, exclude_breaks):
    tested = run(world, "crop-choice", {"exclude_breaks": exclude_breaks}).tested
    assert len(tested) > 200
    north = tested[tested["lat"] > 55]
    assert len(north) > 10
    model = CropChoice().choose_model(InputData(world, bundled_models()))
    ranks = pd.DataFrame(model.area_shares(tested["country"]), tested.index, model.crops)
    ranks = ranks.rank(axis=1, ascending=False).stack()
    for action in ("action_before", "action_after", "action_pooled"):
        assert "Rice" not in set(north[action])
        assert (ranks[list(tested[action].items())] <= 3).mean() >= 0.8
