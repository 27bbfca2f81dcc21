import numpy as np
import pytest

from data_pipelines import bundled
from data_pipelines.decisions.cooling import Cooling
from data_pipelines.decisions.degree_hours import degrees_above
from data_pipelines.errors import UserError
from data_pipelines.library import load_weather
from data_pipelines.weather.dataset import open_dataset
from data_pipelines.weather.sun import DAYS_IN_MONTH
from tests.pipelines.decisions.amounts import amounts
from tests.weather import made_up, run, series

SEASONS = -12 * np.cos(np.arange(12) * np.pi / 6)
MONTHS = series(14, 16, 0.4)[..., None] + SEASONS
WARMING = made_up(temperature_monthly=MONTHS)


@pytest.mark.parametrize(("z", "loss"), [(-1, 1.0833), (0, 0.3989), (1, 0.0833), (2, 0.0085)])
def test_the_table_of_the_unit_normal_loss(z, loss):
    assert degrees_above(20, 20 + 3 * z, 3) / 3 == pytest.approx(loss, abs=5e-5)


def test_the_formula_gives_the_degree_days_counted_from_daily_records():
    korea = open_dataset(bundled.SAMPLE)
    months = korea["temperature_monthly"].to_numpy()
    ratio = degrees_above(months, 18, 2.5) @ DAYS_IN_MONTH / korea["cooling_degree_days"]
    assert float(ratio.median()) == pytest.approx(1, abs=0.03)


def test_a_case_worked_by_hand():
    # A degree of capacity costs 0.5 USD/m², and saves 0.04 − 0.0002 in each hour that needs it.
    # That pays up to 12.6 of the 2,348 working hours, which is 2.55 deviations above 23.6 °C.
    result = run(
        made_up(temperature_monthly=np.full((1, 39, 12), 20)), "cooling", **Cooling.version_1
    )
    assert result.table["action_before"].item() == "81 W/m², enough for 31.2 °C outside"
    running = 8.6 * 2348 * 0.005 * 0.04
    assert result.table["loss_before"].item() == pytest.approx(8.1 + running + 0.51, abs=0.02)


def test_two_degrees_of_warming_raise_the_design_temperature_by_two():
    result = run(WARMING, "cooling")
    assert result.table["status"].item() == "detected"
    assert result.table["advice"].item().startswith("Install")
    np.testing.assert_allclose(amounts(result) - amounts(result, "before"), [10, 2], rtol=0.21)


RAISING = [
    ("capacity_cost", 200, -1),
    ("load_per_degree", 7, 1),
    ("balance_temperature", 18, -1),
    ("work_lost_percent", 4, 1),
    ("work_value", 4, 1),
    ("hours_per_week", 80, 1),
    ("running_cost", 0.5, 0),
    ("temperature_spread", 6, 1),
]


@pytest.mark.parametrize(("name", "value", "direction"), RAISING)
def test_raising_a_parameter(name, value, direction):
    assert {name for name, *_ in RAISING} == set(Cooling.parameters()) - {"current"}
    usual, raised = run(WARMING, "cooling"), run(WARMING, "cooling", **{name: value})
    change = amounts(raised)[0] - amounts(usual)[0]
    assert np.sign(change) == direction if direction else -1 <= change <= 0
    dearer = raised.table["loss_after"].item() > usual.table["loss_after"].item()
    assert dearer == (name != "balance_temperature")


def test_measured_maxima_replace_the_assumed_afternoon():
    assumed = run(WARMING, "cooling")
    measured = run(
        made_up(temperature_monthly=MONTHS, temperature_max_monthly=MONTHS + 10), "cooling"
    )
    assert amounts(measured)[1] - amounts(assumed)[1] == pytest.approx(4.4, abs=0.3)
    assert ["afternoons" in r.about["comment"] for r in (assumed, measured)] == [True, False]


def design_temperature(dataset, **parameters):
    return amounts(run(dataset, "cooling", **parameters))[1]


def test_a_place_with_even_days_gets_a_plant_for_its_own_heat():
    months = np.full((1, 39, 12), 28.0)
    tropics = made_up(temperature_monthly=months, temperature_max_monthly=months + 3.5, lat=1.0)
    own = tropics.assign(daily_spread=(("station", "month"), np.full((1, 12), 1.0)))
    assert design_temperature(own) < design_temperature(tropics) < 35
    assert design_temperature(own, **Cooling.version_1) > 37.5


def test_hours_above_the_design_temperature_match_a_count_of_simulated_hours():
    days = np.random.default_rng(0).normal(0, 2, (40_000, 1))
    hours = 25 + days + 5 * np.cos((np.arange(9.25, 18, 0.5) - 15) * np.pi / 12)
    dataset = made_up(temperature_monthly=np.full((1, 39, 12), 25))
    dataset["daily_spread"] = ("station", "month"), np.full((1, 12), 2.0)
    row = run(dataset, "cooling", {"scenario": {"warming": 2}}, current=34).table.iloc[0]
    counted = [2348 * (hours + warming > 34).mean() for warming in (0, 2)]
    assert [row["failure_before"], row["failure_after"]] == pytest.approx(counted, rel=0.15)


def test_wages_follow_income_unless_they_are_given():
    rich, poor = (made_up(temperature_monthly=MONTHS, country=code) for code in ("USA", "KEN"))
    assert "(2.6 USD an hour here)" in run(poor, "cooling").about["comment"]
    assert design_temperature(poor) < design_temperature(rich) - 2
    assert design_temperature(poor, work_value=2) == design_temperature(rich, work_value=2)


def test_the_ends_of_the_range_and_a_missing_month():
    dataset = made_up(temperature_monthly=np.concatenate([MONTHS - 30, MONTHS + 30]))
    dataset["temperature_monthly"][0, 2, 6] = np.nan
    cold, hot = run(dataset, "cooling").table.itertuples()
    assert (cold.action_after, cold.years_before) == ("No cooling", 18)
    assert "largest on offer" in hot.caution


def test_yearly_temperature_is_not_enough():
    with pytest.raises(UserError, match=r"needs monthly temperature.*only by year"):
        run(made_up(temperature=series(10, 11, 1)), "cooling")


def test_plants_in_korea_and_japan_have_ordinary_sizes(shared):
    for path in (bundled.SAMPLE, shared / "japan" / "station_months.csv.gz"):
        tested = run(load_weather(path), "cooling").tested
        watts = tested["action_after"].str.split().str[0].astype(float)
        assert len(tested) > 40
        assert watts.between(40, 130).all()


def test_a_plant_for_a_mild_summer_is_flagged():
    flags = run(made_up(temperature_monthly=np.concatenate([MONTHS - 17, MONTHS])), "cooling").table
    assert ["mild" in codes.split() for codes in flags["flags"]] == [True, False]
