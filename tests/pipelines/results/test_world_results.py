"""The bundled world results are what the code gives today. If not, rebuild them."""

import pandas as pd
import pytest

from data_pipelines.analysis.sensitivity import trials_for
from data_pipelines.analysis.stations import analyse
from data_pipelines.ingest.noaa_sources import GSOD
from data_pipelines.results.columns import FIRST_COLUMNS
from data_pipelines.results.world_results import WORLD_RESULTS, bundled_result
from data_pipelines.spec.spec import make_spec
from scripts.build_world_results import world_input_data


@pytest.fixture(scope="module")
def world(shared):
    return world_input_data(shared / "world" / "station_years.csv")


@pytest.mark.parametrize("key", WORLD_RESULTS)
def test_they_are_not_stale(world, key):
    saved = bundled_result(key)
    fresh = analyse(world, saved.spec, regions=True)
    assert saved.about["dataset_identity"] == fresh.about["dataset_identity"]
    stations = [*FIRST_COLUMNS, "damage", "changed", "reason_code"]
    pd.testing.assert_frame_equal(saved.table[stations], fresh.table[stations])
    pd.testing.assert_frame_equal(saved.regions.loc[:, :"damage"], fresh.regions.loc[:, :"damage"])

    # All the reruns would take a minute, so their list is checked and one is repeated.
    trials, reruns = trials_for(fresh.spec, world.dataset["year"].to_numpy()), saved.sensitivity
    listed = reruns.trials[["setting", "value"]].to_numpy().tolist()
    assert listed == [[trial.setting, trial.value] for trial in trials]
    rerun = analyse(world, make_spec(fresh.spec.fields() | trials[-1].fields))
    pd.testing.assert_series_equal(
        reruns.regret.iloc[:, -1], rerun.table["regret"], check_names=False
    )


@pytest.mark.parametrize("key", WORLD_RESULTS)
def test_they_carry_the_credits(key):
    sources = bundled_result(key).sources
    assert GSOD in sources
    assert "Japan Meteorological Agency" in {source.provider for source in sources}
    assert "user's own" not in " ".join(map(str, sources))


@pytest.mark.parametrize("key", WORLD_RESULTS)
def test_no_mean_is_a_single_years_observation(key):
    result = bundled_result(key)
    for period in ("before", "after"):
        means = result.table[[f"{name}_{period}" for name in result.inputs]]
        assert means[result.table[f"years_{period}"] < 10].isna().all(axis=None)
        assert means.loc[result.tested.index].notna().all(axis=None)
