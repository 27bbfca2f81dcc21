"""The test of which kind of weather changed, on simulated weather."""

from dataclasses import replace

import numpy as np
import pytest

from hdiv_core.inference.weather_kinds import Record, changed_kinds, tuning_years
from measurements.kinds import FIRST, YEARS, Case, measure, record_of


def noise(seed, stations=1):
    return np.random.default_rng(seed).normal(size=(stations, len(YEARS), 12, 2))


def record(points):
    return Record(points, np.ones(len(points)), YEARS, FIRST)


@pytest.mark.parametrize(
    ("shift", "signs"), [([1, 0], [1, np.nan]), ([0, -1], [np.nan, -1]), ([0.8, -0.8], [1, -1])]
)
def test_a_kind_is_named_by_the_variables_that_moved(shift, signs):
    side = np.where(FIRST, -0.5, 0.5)[:, None, None]
    gained, lost = changed_kinds(record(noise(0, stations=10) + side * shift))
    np.testing.assert_array_equal(np.sign(gained.location), signs)
    np.testing.assert_array_equal(np.sign(lost.location), np.negative(signs))
    assert gained.detected
    assert lost.detected
    assert gained.after > gained.before
    assert lost.after < lost.before


def test_wider_swings_make_usual_weather_rarer():
    _, lost = changed_kinds(record(noise(0, 5) * np.where(FIRST, 0.6, 1.3)[:, None, None]))
    assert lost.detected
    assert not np.nansum(np.abs(lost.location))


def test_the_years_that_choose_neither_test_nor_count():
    points = noise(1)
    points[:, tuning_years(FIRST) & ~FIRST, :, 0] += 2
    gained, _ = changed_kinds(record(points), adjust=False)
    assert gained.location[0] > 0
    assert not gained.detected
    assert gained.after == pytest.approx(gained.before, abs=0.1)


def test_copies_of_a_station_add_no_evidence():
    alone = record_of(Case(warming=0.5), np.random.default_rng(0))
    copied = replace(alone, points=alone.points.repeat(20, axis=0), weights=np.ones(20))
    for one, many in zip(changed_kinds(alone), changed_kinds(copied), strict=True):
        assert (many.pvalue, many.after) == pytest.approx((one.pvalue, one.after))


def test_stations_that_come_and_go_move_nothing():
    values = np.ones((2, len(YEARS), 12)) * [[[0.1]], [[0.9]]]
    points = noise(0, stations=2)
    points[0, -15:] = points[1, :15] = np.nan
    assert np.ptp(record(points).yearly(values)) < 1e-12


def test_runs_of_similar_years_are_allowed_for():
    rng, found = np.random.default_rng(2), []
    for _ in range(100):
        each = record_of(Case(persistence=0.55, monthly=False), rng)
        both = (changed_kinds(each, adjust=adjust, n_resamples=99) for adjust in (True, False))
        found.append([any(kind.detected for kind in kinds) for kinds in both])
    adjusted, plain = np.sum(found, axis=0)
    assert adjusted <= 13  # what an exact test stays under 999 times in 1,000
    assert plain > adjusted + 5


def test_a_degree_of_warming_is_found_and_not_overstated():
    power, error, _ = measure(Case(1, 0.2, 1.0), 30, seed=2)
    assert power > 0.8
    assert abs(error) < 0.04
