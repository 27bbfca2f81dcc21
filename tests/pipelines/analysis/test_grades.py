"""Findings that must never be a headline or advice."""

import numpy as np
import pytest

from dashboard.text import changes, grades, statements, words
from data_pipelines import bundled, library
from data_pipelines.analysis.stations import analyse
from data_pipelines.results.grades import FLAGS, grade_of, has_flag
from data_pipelines.results.world_results import bundled_result
from data_pipelines.spec.spec import make_spec
from tests.weather import LATER, made_up, run, series

SQUARED = {"loss": "(temperature - a)**2", "actions": {"start": 0, "stop": 30, "step": 0.1}}


def test_every_flag_that_lowers_a_grade_has_a_reason():
    assert set(grades.REASONS) == {code for code, grade in FLAGS.items() if grade != "high"}
    assert (grade_of(""), grade_of("held snow"), grade_of("break held")) == (
        "high",
        "medium",
        "low",
    )


def test_a_change_that_neighbours_do_not_share_is_withheld():
    weather = series(10, 10, 0.3) + series(0, 0, 0.05, stations=8, seed=1)
    weather[0] += np.linspace(0, 3, len(LATER))
    alone = run(made_up(lat=np.linspace(48, 49, 8), temperature=weather), "formula", **SQUARED)
    assert alone.changed.index.tolist() == ["000"]
    assert alone.changed["flags"].item().startswith("unshared")
    assert "no change in the best choice can be stated with confidence" in statements.finding(alone)
    assert (changes.changes(alone, 3), words.advice(alone.table).any()) == ([], False)

    weather[1:] += np.linspace(0, 3, len(LATER))
    shared = run(made_up(lat=np.linspace(48, 49, 8), temperature=weather), "formula", **SQUARED)
    assert shared.table["grade"].tolist() == ["high"] * 8


def test_busan_s_wind_is_no_finding():
    spec = make_spec(
        {"before": "1973-1992", "after": "2004-2023", "decision": {"kind": "energy-mix"}}
    )
    result = analyse(library.load_input_data(bundled.SAMPLE), spec)
    busan = result.table.loc["159"]
    assert (busan["changed"], busan["grade"]) == (True, "low")
    assert {"station_wind", "small_step"} <= set(busan["flags"].split())
    assert result.sound.empty


@pytest.mark.parametrize(
    ("key", "code"), [("energy-mix", "JP-13"), ("energy-mix", "USA"), ("crop-shares", "IND")]
)
def test_regions_on_thin_evidence_are_graded_low(key, code):
    regions = bundled_result(f"world-{key}").regions
    assert set(regions.loc[regions["code"] == code, "grade"]) == {"low"}


def test_advice_to_build_less_for_more_rain_is_graded_low():
    spec = make_spec({"projection": {"warming_level": 3}, "decision": {"kind": "water"}})
    rows = analyse(library.world_data("Kenya"), spec).tested
    less = rows[rows["direction"] == "down"]
    assert len(less) > 3
    assert has_flag(less, "less_for_more_rain").all()
    assert set(less["grade"]) == {"low"}


def test_a_gain_from_more_rain_is_graded_low_where_the_plan_stays():
    spec = make_spec({"projection": {"warming_level": 2}, "decision": {"kind": "water"}})
    rows = analyse(library.world_data("Bangladesh"), spec).tested
    gains = rows[(rows["damage"] < 0) & (rows["direction"] != "down")]
    assert len(gains) > 0
    assert has_flag(gains, "less_for_more_rain").all()
    assert set(gains["grade"]) == {"low"}
