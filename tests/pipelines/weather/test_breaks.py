import itertools

import numpy as np
import pytest
import xarray as xr

from data_pipelines.weather.breaks import detection as detector
from data_pipelines.weather.breaks import mark_breaks, steps, suspected_breaks
from data_pipelines.weather.breaks.rules import RULES
from data_pipelines.weather.variables import VARIABLES
from measurements.breaks import (
    CLIMATES,
    YEARS,
    covered,
    detection,
    flagged,
    isolated,
    read_world,
    simulate,
)

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def plant(weather, variable, station, year, size):
    weather[variable].values[station] += size * (year <= YEARS)


def breaks_of(weather, variable, station=0):
    sizes = mark_breaks(weather)[f"{variable}_break"].values[station]
    return dict(zip(YEARS[sizes != 0].tolist(), sizes[sizes != 0].tolist(), strict=True))


def complete_region(variable, rng):
    """Ten stations with every year."""
    weather = simulate(variable, 1, rng)
    return weather.fillna(weather.mean("station"))


def test_every_variable_but_the_extremes_of_rain_has_a_rule():
    assert VARIABLES.keys() - RULES == {"wettest_day", "wettest_five_days", "longest_dry_spell"}


@pytest.mark.parametrize(
    ("variable", "size", "neighbours"),
    [
        ("temperature", 1, True),
        ("wind_speed", 1, True),
        ("rainy_days", 40, True),
        ("precipitation", 400, True),
        ("temperature", 3, False),
        ("wind_speed", 1.5, False),
        ("rainy_days", 60, False),
    ],
)
def test_planted_steps_are_found_and_spare_the_neighbours(variable, size, neighbours, rng):
    found, others = detection(variable, size, neighbours=neighbours, regions=60, rng=rng)
    assert found >= 0.9
    assert others <= 0.02


def test_a_small_step_does_not_count(rng):
    found, _ = detection("temperature", 0.2, neighbours=True, regions=100, rng=rng)
    assert found <= 0.03


def test_a_step_that_climate_could_make_takes_neighbours_to_find(rng):
    compared, _ = detection("temperature", 0.75, neighbours=True, regions=100, rng=rng)
    alone, _ = detection("temperature", 0.75, neighbours=False, regions=100, rng=rng)
    assert compared > 0.8
    assert alone < 0.1


@pytest.mark.parametrize("variable", CLIMATES)
def test_smooth_change_raises_few_alarms(variable, rng):
    weather = simulate(variable, 100, rng)
    assert flagged(weather, variable).mean() <= 0.02
    assert flagged(isolated(weather), variable).mean() <= 0.02


def test_a_temperature_jump_that_the_neighbours_share_is_climate(rng):
    weather = simulate("temperature", 1, rng)
    plant(weather, "temperature", slice(None), 2000, 4)
    assert not flagged(weather, "temperature").any()
    assert flagged(isolated(weather), "temperature").all()


def test_new_reporting_in_most_of_a_network_spares_the_rest(rng):
    weather = simulate("rainy_days", 1, rng)
    plant(weather, "rainy_days", slice(8), 2000, 80)
    assert flagged(weather, "rainy_days").tolist() == [True] * 8 + [False] * 2


def test_a_drift_too_large_for_climate_counts(rng):
    weather = simulate("rainy_days", 1, rng)
    weather["rainy_days"] += 3 * (YEARS - 2000)
    assert flagged(weather, "rainy_days").all()


@pytest.mark.parametrize("stations", [2, 3, 4, 5])
def test_one_faulty_station_in_a_small_network_condemns_no_other(stations, rng):
    weather = complete_region("temperature", rng).isel(station=slice(stations))
    plant(weather, "temperature", 0, 2000, 4)
    assert flagged(weather, "temperature").tolist() == [True] + [False] * (stations - 1)


def test_years_and_sizes_of_a_step_there_and_back(rng):
    weather = complete_region("wind_speed", rng)
    plant(weather, "wind_speed", 0, 1993, 2)
    plant(weather, "wind_speed", 0, 2005, -2)
    assert breaks_of(weather, "wind_speed") == pytest.approx({1993: 2, 2005: -2}, abs=0.3)


def test_a_step_during_a_gap_is_dated_to_the_first_year_after_it(rng):
    weather = complete_region("temperature", rng)
    plant(weather, "temperature", 0, 1997, -1.5)
    weather["temperature"].values[0, (YEARS >= 1995) & (YEARS < 2001)] = np.nan
    assert breaks_of(weather, "temperature") == pytest.approx({2001: -1.5}, abs=0.25)


def test_one_odd_year_is_not_a_step(rng):
    weather = complete_region("rainy_days", rng)
    weather["rainy_days"].values[0, 20] = 0
    assert breaks_of(weather, "rainy_days") == {}


def test_neighbours_that_open_and_close_make_no_step(rng):
    weather = complete_region("temperature", rng)
    weather["temperature"].values[1:5] += 8
    weather["temperature"].values[1:5, YEARS >= 2002] = np.nan
    weather["temperature"].values[5:, YEARS < 1998] = np.nan
    assert not flagged(weather, "temperature").any()


def test_neighbours_are_found_across_the_date_line(rng):
    weather = complete_region("temperature", rng)
    plant(weather, "temperature", 0, 2000, -1)
    weather = weather.assign_coords(lon=("station", [179.5] + [-179.5] * 9))
    assert flagged(weather, "temperature").tolist() == [True] + [False] * 9


def test_counts_break_with_their_temperature_and_not_with_warming(rng):
    weather = complete_region("temperature", rng)
    plant(weather, "temperature", 0, 2000, 1.5)
    weather["heating_degree_days"] = 250 * (22 - weather["temperature"])
    # Only this station is warm enough to gain cooling degree days as the region warms.
    weather["cooling_degree_days"] = 0 * weather["temperature"]
    weather["cooling_degree_days"][1] = 400 * (weather["temperature"][1] - 9)
    assert breaks_of(weather, "heating_degree_days") == pytest.approx({2000: -375}, rel=0.15)
    assert not flagged(weather, "cooling_degree_days").any()


def test_counts_are_tested_themselves_where_there_is_no_temperature(rng):
    weather = complete_region("rainy_days", rng).rename(rainy_days="frost_days")
    plant(weather, "frost_days", 0, 2000, -80)
    assert list(breaks_of(weather, "frost_days")) == [2000]
    weather["temperature_min"] = weather["frost_days"] * np.nan
    assert list(breaks_of(weather, "frost_days")) == [2000]


@pytest.mark.parametrize("fill", [np.nan, 0.0, 7.0])
@pytest.mark.parametrize(("stations", "years"), [(10, 39), (1, 39), (10, 1), (10, 9), (0, 39)])
def test_empty_constant_and_short_series_have_no_breaks(fill, stations, years, rng):
    weather = simulate("temperature", 1, rng).isel(station=slice(stations), year=slice(years))
    weather = weather.assign(dict.fromkeys(VARIABLES, xr.full_like(weather["temperature"], fill)))
    marked = mark_breaks(weather)
    assert all((marked[f"{name}_break"] == 0).all() for name in RULES)
    assert suspected_breaks(marked, list(VARIABLES), 1981, 2019).tolist() == [""] * stations


def test_the_order_and_blocks_of_stations_make_no_difference(rng, monkeypatch):
    weather = simulate("wind_speed", 6, rng)
    plant(weather, "wind_speed", slice(None, None, 7), 2000, 1)
    untouched = weather.copy(deep=True)
    marked = mark_breaks(weather)
    xr.testing.assert_identical(weather, untouched)
    monkeypatch.setattr(detector, "BLOCK_STATIONS", 7)
    order = rng.permutation(60)
    shuffled = mark_breaks(weather.isel(station=order))
    xr.testing.assert_identical(shuffled, marked.isel(station=order))


def test_the_partition_is_the_best_of_all(rng):
    values = rng.normal(scale=3, size=(20, 8))
    sums = np.pad(values.cumsum(axis=1), ((0, 0), (1, 0)))
    found = steps._best_partition(sums, np.full(20, 8), np.ones(20))
    cuts = [cut for count in range(8) for cut in itertools.combinations(range(1, 8), count)]
    for series, starts in zip(values, found, strict=True):
        costs = [
            sum(len(part) * part.var() + steps.CANDIDATE_PENALTY for part in np.split(series, cut))
            for cut in cuts
        ]
        assert tuple(np.flatnonzero(starts)) == cuts[np.argmin(costs)]


def with_breaks(**breaks):
    """One station at a level of 4, with the given {year: size} for each variable."""
    arrays = {}
    for name, sizes in breaks.items():
        arrays[name] = (("station", "year"), np.full((1, len(YEARS)), 4.0))
        arrays[f"{name}_break"] = (("station", "year"), [[sizes.get(y, 0.0) for y in YEARS]])
    return xr.Dataset(arrays, {"year": YEARS})


def test_the_reason_names_the_largest_break_of_each_variable_asked_for():
    dataset = with_breaks(
        wind_speed={1990: 0.7, 1997: -1.23}, rainy_days={2003: 61.4}, humidity={2000: 6}
    )

    def reason(*variables):
        return suspected_breaks(dataset, variables, 1981, 2019).item()

    assert reason("wind_speed") == "Suspected break in wind speed in 1997 (a step of −1.2 m/s)"
    assert reason("rainy_days", "humidity") == (
        "Suspected break in rainy days in 2003 (a step of +61 days a year)"
        " and in relative humidity in 2000 (a step of +6.0 percentage points)"
    )
    assert reason("temperature") == reason() == ""


@pytest.mark.parametrize(
    ("first", "last", "size", "counts"),
    [
        (1981, 1996, 9, False),
        (1997, 2019, 9, False),
        (1996, 1997, 0.7, True),
        (1995, 2019, 0.7, False),
        (1995, 2019, 2, True),
        (1981, 1997, 3, True),
        (2030, 2040, 9, False),
    ],
)
def test_a_break_counts_when_it_divides_the_years_asked_for(first, last, size, counts):
    dataset = with_breaks(wind_speed={1997: size})
    assert bool(suspected_breaks(dataset, ["wind_speed"], first, last).item()) == counts


def test_a_break_does_not_count_when_the_years_on_one_side_are_missing():
    dataset = with_breaks(wind_speed={1997: 2})
    dataset["wind_speed"].values[0, (YEARS >= 1988) & (YEARS < 1997)] = np.nan
    assert suspected_breaks(dataset, ["wind_speed"], 1988, 2019).item() == ""


def test_the_world_table(shared):
    world = mark_breaks(read_world(shared / "world"))

    def reasons(*variables):
        return suspected_breaks(world, variables, 1981, 2019)

    names = world["name"].values
    assert "rainy days in 1993 (a step of +1" in reasons("rainy_days")[names == "YONAGO"].item()
    temperature = reasons("temperature")
    assert (temperature[world["temperature_source"].values == "jma"] == "").mean() > 0.95
    # The Arctic's fast warming is real.
    assert (temperature[np.isin(names, ["LONGYEAR", "OSTROV VIZE"])] == "").tolist() == [True] * 2
    energy = ("wind_speed", "rainy_days")
    assert (covered(world, *energy) & (reasons(*energy) == "")).sum() > 500
