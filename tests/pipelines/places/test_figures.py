"""Weights, flags and verdicts of regions."""

import numpy as np
import pandas as pd
import pytest

from data_pipelines.analysis.by_region import region_figures, with_regions
from data_pipelines.analysis.stations import analyse
from data_pipelines.decisions.base import InputData
from data_pipelines.errors import UserError
from data_pipelines.places.search import find_region
from data_pipelines.places.weights import WEIGHTINGS, grounds, station_weights
from tests.weather import made_up, run, series

PARIS = [(48.85 + 0.03 * row, 2.3 + 0.03 * column) for row in range(3) for column in range(3)]
TOULOUSE, MADRID = (43.6, 1.4), (40.4, -3.7)
NILE_DELTA, SAHARA = (30.8, 31.0), (24.0, 27.0)


def figures(result, name, weighting=None):
    return region_figures(result, find_region(result, name), weighting)


def test_a_cluster_does_not_outvote_the_rest(analysed):
    result = with_regions(*analysed([*PARIS, TOULOUSE], warming=[2] * 9 + [0]))
    france = find_region(result, "France")
    assert station_weights(result, france, "equal").iloc[-1] == pytest.approx(0.1)
    assert 0.3 < station_weights(result, france, "area").iloc[-1] < 0.5
    for weighting in WEIGHTINGS:
        row, weights = (
            figures(result, "France", weighting),
            station_weights(result, france, weighting),
        )
        for name in ("regret", "h_divergence", "impact"):
            assert row[name] == pytest.approx(weights @ result.table[name])
            assert row[f"{name}_low"] <= row[name] <= row[f"{name}_high"]
        assert (row["status"], row["tested"], row["changed"]) == ("detected", 10, 9)
        assert row["regret_share"] == pytest.approx(row["regret"] / row["stake"])


def test_farmland_leaves_out_the_desert(analysed):
    result = with_regions(*analysed([NILE_DELTA, SAHARA]))
    egypt = find_region(result, "Egypt")
    assert station_weights(result, egypt, "area").iloc[0] < 0.5
    assert station_weights(result, egypt, "farmland").iloc[0] > 0.95
    assert "mostly on one station, Place 0" in figures(result, "Egypt", "farmland")["flag"]
    assert "Thin coverage" in figures(result, "Egypt", "area")["flag"]


def test_areas_are_true(analysed):
    _, result = analysed([MADRID, (-17.8, 178.0)])
    spain, fiji = grounds(result, [find_region(result, name) for name in ("Spain", "Fiji")])
    assert spain.total[0] == pytest.approx(506_000, rel=0.02)
    assert spain.sizes[0, 0] == pytest.approx(np.pi * 250**2, rel=0.08)
    assert fiji.total[0] == pytest.approx(18_300, rel=0.06)


def test_one_station_is_flagged_and_agrees_with_the_station(analysed):
    result = with_regions(*analysed([*PARIS, MADRID]))
    row, station = figures(result, "Spain"), result.table.iloc[-1]
    assert row["flag"].startswith("Rests on one station. Thin coverage")
    names = ["regret", "regret_low", "regret_high", "chance_level", "p_value", "q_value", "status"]
    assert row[names].tolist() == station[names].tolist()


def test_no_data_has_empty_numbers(analysed):
    result = with_regions(*analysed([TOULOUSE, MADRID], warming=[2, np.nan]))
    for name, stations in (("Spain", 1), ("Nigeria", 0)):
        row = figures(result, name)
        assert (row["status"], row["stations"], row["tested"]) == ("no_data", stations, 0)
        assert row[["regret", "regret_low", "regret_share", "p_value"]].isna().all()
    nothing = with_regions(*analysed([MADRID], warming=np.nan))
    assert set(nothing.regions["status"]) == {"no_data"}


def test_no_change_is_not_detected(analysed):
    row = figures(with_regions(*analysed(PARIS, warming=0)), "France")
    assert (row["status"], row["regret_low"]) == ("not_detected", 0)
    assert row["h_divergence"] <= row["chance_level"]


def test_a_scenario_and_a_result_without_its_dataset_get_no_test(analysed):
    scenario = with_regions(*analysed(PARIS, scenario={"warming": 2}))
    alone = with_regions(None, analysed(PARIS)[1])
    for result, status in ((scenario, "scenario"), (alone, "untested")):
        row = figures(result, "France")
        assert row["status"] == status
        assert row["regret"] > 3
        assert row[["regret_low", "p_value", "q_value"]].isna().all()


def test_stations_without_positions_count_equally(analysed):
    spec = analysed([MADRID])[1].spec
    dataset = made_up(lat=np.nan, lon=np.nan, temperature=series(10, 12, 0.5, 3))
    result = with_regions(InputData(dataset), analyse(InputData(dataset), spec))
    row = figures(result, "France", "farmland")
    assert row["regret"] == pytest.approx(result.table["regret"].mean())
    assert "count equally" in row["flag"]


def test_a_region_does_not_depend_on_stations_elsewhere(analysed):
    names = ["regret", "regret_low", "regret_high", "chance_level", "p_value"]
    rows = [
        figures(with_regions(*analysed(places, warming=0.3, permutations=999)), "France")[names]
        for places in (PARIS, [*PARIS, MADRID, NILE_DELTA])
    ]
    pd.testing.assert_series_equal(*rows)


def test_crops_are_weighted_by_farmland(analysed):
    weather = made_up(temperature=series(11, 12, 0.5), precipitation=series(700, 700, 50))
    assert run(weather, "crop-shares").default_weighting == "farmland"
    result = analysed([MADRID])[1]
    assert result.default_weighting == "area"
    with pytest.raises(UserError, match="no weighting 'people'"):
        figures(result, "Spain", "people")
