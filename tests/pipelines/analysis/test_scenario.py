"""Scenarios, and the experiments on one station that are built from them."""

import numpy as np
import pytest
import xarray as xr

from dashboard.text import statements
from data_pipelines.analysis import drivers
from data_pipelines.analysis.stations import analyse
from data_pipelines.climate import shifts
from data_pipelines.crops.model import bundled_models
from data_pipelines.decisions.base import InputData
from data_pipelines.errors import UserError
from data_pipelines.spec.spec import make_spec
from tests.weather import LATER, made_up, run, series

GRID = {"start": 0, "stop": 30, "step": 0.25}
SQUARED = {"kind": "formula", "loss": "(temperature - a)**2", "actions": GRID}
SAME_YEARS = {"before": "2000-2019", "after": "2000-2019"}


def test_warming_costs_its_square_and_is_not_tested():
    dataset = made_up(temperature=np.tile([9.0, 11.0], 20)[:39])
    result = run(dataset, settings=SAME_YEARS | {"scenario": {"warming": 2}}, **SQUARED)
    row = result.table.iloc[0]
    assert (row["status"], row["action_before"], row["action_after"]) == (
        "scenario",
        "10.0",
        "12.0",
    )
    assert (row["regret"], row["temperature_after"]) == pytest.approx((4, 12))
    assert row[["p_value", "q_value", "chance_level", "regret_low", "change_share"]].isna().all()
    assert "scenario" in result.about["comment"]


def test_rain_and_wind_shift_by_percent_in_months_too():
    dataset = made_up(precipitation_monthly=np.full((1, 39, 12), 50), wind_speed=np.full(39, 4))
    spec = make_spec({"scenario": {"rain_percent": -10, "wind_percent": 25}})
    shifted = shifts.shifted(dataset, spec.scenario.change(), ["precipitation", "wind_speed"])
    means = [
        float(shifted[n].mean()) for n in ("precipitation", "precipitation_monthly", "wind_speed")
    ]
    assert means == pytest.approx([540, 45, 5])


@pytest.mark.parametrize(
    ("variable", "refused", "allowed"),
    [("frost_days", "warming", "rain_percent"), ("rainy_days", "rain_percent", "warming")],
)
def test_a_variable_that_the_shift_cannot_update_is_refused(variable, refused, allowed):
    dataset, decision = made_up(**{variable: series(20, 20, 2)}), {"loss": f"abs({variable} - a)"}
    assert len(run(dataset, settings={"scenario": {allowed: 2}}, **SQUARED | decision).tested) == 1
    with pytest.raises(UserError, match=f"uses {variable.replace('_', ' ')}"):
        run(dataset, settings={"scenario": {refused: 2}}, **SQUARED | decision)


def test_a_scenario_does_not_change_the_calibration():
    dataset = made_up(temperature=series(11, 11, 0.5), rainy_days=series(160, 160, 8, seed=1))
    mild, hot = (
        run(dataset, "crop-shares", SAME_YEARS | {"scenario": {"warming": warming}}).table.iloc[0]
        for warming in (1, 4)
    )
    assert mild["action_before"] == hot["action_before"]
    assert 0 < mild["regret"] < hot["regret"]


@pytest.mark.parametrize(
    ("first_year", "expected", "note"), [(1981, 13, "adjusted"), (2041, 18, "counts as change")]
)
def test_a_model_run_as_the_second_period(first_year, expected, note):
    observed = made_up(temperature=np.full((2, 39), 10))
    years = np.arange(first_year, 2061)
    model = made_up(years=years, temperature=np.where(years > 2020, 18, 15))  # 5 °C too warm
    scenario = {"dataset": model.attrs["identity"]}
    spec = make_spec({"after": "2041-2060", "scenario": scenario, "decision": SQUARED})
    result = analyse(InputData(observed, second=model), spec)
    assert result.table["temperature_after"].iloc[0] == pytest.approx(expected)
    assert result.table["status"].tolist() == ["scenario", "too_few_years"]
    assert note in result.about["comment"]
    with pytest.raises(UserError, match="not on hand"):
        analyse(InputData(observed), spec)


def test_drivers_split_the_cost_by_what_caused_it():
    dataset = made_up(
        temperature=np.where(LATER, 13, 10),
        wind_speed=np.where(LATER, 5, 4),
        precipitation=np.full(39, 800),
    )
    loss = "(temperature + wind_speed + precipitation / 800 - a)**2"
    spec = make_spec({"decision": SQUARED | {"loss": loss}})
    parts = drivers.drivers(InputData(dataset), spec, "000")
    # The regret is (3 + 1)², and the cross term 2·3·1 is shared equally.
    assert parts.to_dict() == pytest.approx(
        {"Temperature": 12, "Wind": 4, "Rain": 0, drivers.REST: 0}
    )


def test_a_change_in_swings_alone_is_not_put_down_to_the_mean():
    swings = np.where(LATER, 4, 1) * np.resize([0, *[1, -1] * 19], 39)
    spec = make_spec({"decision": SQUARED | {"loss": "a + 9 * max(temperature - a, 0)"}})
    parts = drivers.drivers(InputData(made_up(temperature=10 + swings)), spec, "000")
    assert parts["Temperature"] == pytest.approx(0)
    assert parts[drivers.REST] == pytest.approx(10.5)


@pytest.mark.parametrize("kind", ["crop-shares", "energy-mix", "water"])
@pytest.mark.parametrize("settings", [{}, {"after": "2000-2019", "scenario": {"warming": 2}}])
def test_drivers_add_up_to_the_regret(kind, settings):
    dataset = made_up(
        temperature=series(10, 12, 0.5),
        precipitation=series(900, 700, 90, seed=1),
        wind_speed=series(4, 3.5, 0.2, seed=2),
        rainy_days=series(120, 100, 8, seed=3),
    )
    result = run(dataset, kind, settings)
    parts = drivers.drivers(InputData(dataset, bundled_models()), result.spec, "000")
    assert parts.sum(skipna=False) == pytest.approx(result.table["regret"].item())
    assert parts.sum() > 0


def test_the_warming_at_which_the_choice_flips():
    dataset = made_up(temperature=np.where(LATER, 11, 10))
    spec = make_spec({"decision": SQUARED | {"actions": [10, 14.5]}})
    response = drivers.warming_response(InputData(dataset), spec, "000")
    assert response.index[response["flipped"]][0] == 1.3  # the midpoint is 1.25 °C above 11
    assert response.loc[1.3, "advice"] == "Change a from 10 to 14.5"
    assert drivers.responds_to_warming(["temperature", "rainy_days"])
    assert not drivers.responds_to_warming(["wind_speed"])


def test_a_what_if_shifts_the_first_period_by_default():
    dataset = made_up(temperature=np.where(LATER, 13, 10))
    row = run(dataset, settings={"scenario": {"warming": 0.01}}, **SQUARED).table.iloc[0]
    assert (row["regret"], row["changed"]) == (0, False)


def test_a_what_if_on_later_years_shows_the_past_apart():
    dataset = made_up(temperature=np.where(LATER, 13, 10))
    tiny, large = (
        run(dataset, settings={"after": "2000-2019", "scenario": {"warming": w}}, **SQUARED)
        for w in (0.01, 2)
    )
    parts = ["regret", "regret_past", "regret_shift", "changed"]
    assert large.table.iloc[0][parts].tolist() == pytest.approx([25, 9, 4, True])
    assert tiny.changed.empty
    assert "the shift itself would not change" in statements.finding(tiny)
    assert "the past one, up to 2000–2019, costs 9.0 units" in " ".join(statements.doubts(large))


def test_a_shift_that_touches_no_input_is_named():
    dataset = made_up(temperature=series(10, 10, 1))
    result = run(dataset, settings={"scenario": {"wind_percent": 20}}, **SQUARED)
    assert "The shift in wind changes nothing here" in statements.qualifications(result)[0]


def with_model(observed, model, decision):
    scenario = {"dataset": model.attrs["identity"]}
    spec = make_spec({"after": "2041-2060", "scenario": scenario, "decision": decision})
    return analyse(InputData(observed, second=model), spec).table.iloc[0]


def test_a_break_in_years_that_are_never_read_drops_no_station():
    observed = made_up(temperature=series(10, 10, 0.1))
    observed["temperature_break"] = 5.0 * (observed["year"] == 2005) + 0 * observed["temperature"]
    model = made_up(years=np.arange(2041, 2061), temperature=np.full(20, 12))
    assert with_model(observed, model, SQUARED)["status"] == "scenario"
    assert run(observed, **SQUARED).table["reason_code"].item() == "break"


@pytest.mark.parametrize(("name", "most"), [("rainy_days", 366), ("humidity", 100)])
def test_corrected_weather_stays_possible(name, most):
    years, decision = np.arange(1981, 2061), SQUARED | {"loss": f"abs({name} - a)"}
    model = made_up(years=years, **{name: np.where(years > 2020, 0.9, 0.5) * most})
    row = with_model(made_up(**{name: np.full(39, 0.8 * most)}), model, decision)
    assert row[f"{name}_after"] == most


@pytest.mark.parametrize("settings", [{"before": "1999", "after": "2000"}, {"permutations": 1}])
def test_a_test_that_could_detect_nothing_says_so(settings):
    result = run(made_up(temperature=series(10, 20, 0.1)), settings=settings, **SQUARED)
    assert result.table.iloc[0][["flags", "grade"]].tolist() == ["undetectable", "none"]
    assert "could not detect a change of any size" in statements.finding(result)


def test_a_list_of_two_years_is_not_taken_for_a_period():
    with pytest.raises(UserError, match='Write "1981-1999"'):
        make_spec({"before": [1981, 1999]})


def test_further_warming_is_flagged_once_it_leaves_the_table():
    table = {"kind": "table", "variable": "temperature", "points": [8, 13]}
    spec = make_spec({"decision": table | {"payoffs": {"cool": [2, 0], "warm": [0, 1]}}})
    dataset = made_up(temperature=np.where(LATER, 11, 10))
    flags = drivers.warming_response(InputData(dataset), spec, "000")["flags"]
    assert (flags[1.0], flags[6.0]) == ("", "beyond_table")


def test_an_own_amount_moves_by_the_ratio_whatever_its_name():
    def weather(value):
        return xr.Dataset(dict.fromkeys(("deficit", "humidity_deficit"), ("year", value)))

    moved = shifts.move_means(weather([1.0, 9.0]), weather([5.0, 5.0]), weather([1.0, 1.0]))
    assert moved["humidity_deficit"].values == pytest.approx([0.2, 1.8])
    assert moved["deficit"].values == pytest.approx([0.2, 1.8])
