import numpy as np
import pandas as pd
import pytest

from data_pipelines.analysis import preparation
from data_pipelines.analysis.evidence import evidence
from data_pipelines.decisions.base import InputData
from data_pipelines.errors import UserError
from tests.weather import YEARS, made_up, run, series

SQUARED = {"loss": "(temperature - a)**2", "actions": {"start": 0, "stop": 20, "step": 0.25}}


@pytest.fixture
def dataset():
    """A change, no change, a short record, and a change with a suspected break."""
    temperature = np.vstack([series(10, after, 0.4, seed=0) for after in (12, 10, 12, 12)])
    temperature[2, :6] = np.nan
    steps = np.zeros_like(temperature)
    steps[3, YEARS == 2000] = 2
    return made_up(temperature=temperature).assign(temperature_break=(("station", "year"), steps))


def test_every_station_has_a_row_and_untested_ones_have_no_numbers(dataset):
    table = run(dataset, "formula", **SQUARED).table
    assert table["status"].tolist() == [
        "detected",
        "not_detected",
        "too_few_years",
        "not_applicable",
    ]
    assert table["years_before"].tolist() == [19, 19, 13, 19]
    assert "13 and 20 years of the two periods; needs 15 and 15" in table["reason"]["002"]
    assert "break in mean temperature in 2000" in table["reason"]["003"]
    numbers = table[["h_divergence", "regret", "impact", "p_value", "q_value", "regret_share"]]
    assert numbers.iloc[:2].notna().all().all()
    assert numbers.iloc[2:].isna().all().all()
    assert (table["action_after"].iloc[2:] == "").all()


def test_the_limits_can_be_lifted_and_a_kept_break_is_flagged(dataset):
    table = run(dataset, "formula", {"exclude_breaks": False, "min_years": 10}, **SQUARED).table
    assert (table["status"].iloc[2:] == "detected").all()
    assert table["caution"].str.contains("Suspected break").tolist() == [False] * 3 + [True]


def test_a_year_counts_only_with_all_inputs():
    wind, rainy = series(4, 4, 0.2), series(100, 100, 5)
    wind[0, :2], rainy[0, 2:4] = np.nan, np.nan
    row = run(made_up(wind_speed=wind, rainy_days=rainy), "energy-mix").table.iloc[0]
    assert row["years_before"] == 15
    assert row["wind_speed_before"] == pytest.approx(wind[0, 4:19].mean())


def test_one_change_among_many_stations_gets_the_shuffles_to_be_detected():
    temperature = np.vstack([series(10, 13, 0.4), series(10, 10, 0.4, stations=200)])
    dataset = made_up(temperature=temperature)
    first = run(dataset, "formula", **SQUARED).table.iloc[0]
    assert (first["permutations"], first["status"]) == (9999, "detected")
    assert run(dataset, "formula", {"permutations": 999}, **SQUARED).changed.empty


def test_chunks_make_no_difference(dataset, monkeypatch):
    whole = run(dataset, "formula", **SQUARED).table
    monkeypatch.setattr(preparation, "_CHUNK", 1)
    pd.testing.assert_frame_equal(run(dataset, "formula", **SQUARED).table, whole)


def test_the_evidence_is_what_the_row_was_made_from(dataset):
    result = run(dataset, "formula", **SQUARED)
    for station, row in result.tested.iterrows():
        found = evidence(InputData(dataset), result.spec, station, int(row["permutations"]))
        matches = (found.shuffled >= row["h_divergence"] - 1e-12).sum()
        assert row["p_value"] == (1 + matches) / (1 + len(found.shuffled))
        assert found.mean_losses["after"].idxmin() == row["action_after"]
        assert found.mean_losses["before"].min() == pytest.approx(row["loss_before"])


def test_when_no_station_can_be_tested_the_table_still_says_why(dataset):
    table = run(dataset, "formula", {"after": "2010-2040"}, **SQUARED).table
    assert (table["status"] == "too_few_years").all()
    table = run(dataset, "formula", loss="temperature / a", actions=[0, 1]).table
    assert table["reason"].str.contains("no value").tolist() == [True, True, False, False]


def test_a_period_outside_the_data_is_refused(dataset):
    with pytest.raises(
        UserError, match=r"no year of the period 2030-2049\. It covers 1981 to 2019"
    ):
        run(dataset, "formula", {"after": "2030-2049"}, **SQUARED)
