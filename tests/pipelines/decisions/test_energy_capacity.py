import numpy as np
import pandas as pd
import pytest
from scipy.integrate import quad

from data_pipelines.decisions.energy import solar_output, wind_output
from data_pipelines.decisions.energy.capacity import (
    PLANS,
    EnergyCapacity,
    time_together,
    unmet_share,
)
from data_pipelines.errors import UserError
from data_pipelines.weather import sun
from hdiv_core.periods.rules import PickOne
from measurements.sunshine_proxy import measure
from tests.pipelines.decisions.amounts import amounts
from tests.weather import made_up, run, series

KIND = "energy-capacity"
SUNSHINE = series(2200, 2200, 60)
MIXED = made_up(lat=37, wind_speed=series(3.1, 3.1, 0.1), sunshine_hours=SUNSHINE)


def test_the_power_curve_against_the_reference_turbines_table():
    speeds = np.array([3.9, 6.11, 8.09, 9.2, 15, 25.1])
    kilowatts = [0, 819, 1901, 2799, 3370, 0]
    np.testing.assert_allclose(3370 * wind_output.power_curve(speeds), kilowatts, rtol=0.005)


@pytest.mark.parametrize(("at_10", "at_50", "power"), [(4.4, 5.6, 200), (6.0, 7.5, 500)])
def test_height_and_distribution_against_the_us_wind_atlas_classes(at_10, at_50, power):
    assert wind_output.at_height(at_10, 50) == pytest.approx(at_50, abs=0.07)
    mean_cube = quad(lambda v: 3 * v**2 * wind_output.time_faster_than(v, at_50), 0, 60)[0]
    assert 1.225 / 2 * mean_cube == pytest.approx(power, rel=0.03)


def test_fuel_use_against_a_simulation_of_single_hours():
    rng, hours, lat = np.random.default_rng(0), 100_000, np.array([45.0])
    winds, sunny = np.linspace(5, 9, 12), np.linspace(0.7, 0.2, 12)
    month = rng.choice(12, hours, p=sun.DAYS_IN_MONTH / 365.25)
    wind = 0.85 * wind_output.power_curve(rng.rayleigh(winds[month] * np.sqrt(2 / np.pi)))
    skies = np.concatenate([sun.panel_output(lat, sky) for sky in (0, 1)])
    solar = skies[(rng.random(hours) < sunny[month]) * 1, month, rng.integers(24, size=hours)]
    simulated = [(1 - (w * wind + s * solar) / 100).clip(0).mean() for w, s in PLANS]
    times = (
        wind_output.time_at_levels(winds[None, None]),
        solar_output.time_at_levels(lat, sunny[None, None]),
    )
    np.testing.assert_allclose(
        unmet_share(time_together(*times), PLANS)[0, 0], simulated, atol=0.006
    )


def test_with_nothing_built_a_megawatt_hour_costs_fuel_carbon_and_the_plant():
    row = run(MIXED, KIND, wind_cost=10_000, solar_cost=10_000).table.iloc[0]
    assert row["action_after"] == "0 MW wind, 0 MW solar"
    assert row["loss_after"] == pytest.approx(60 + 50 * 0.44 + 100_000 / 8766)


def test_no_amount_of_solar_covers_the_night():
    desert = made_up(lat=23, wind_speed=series(0, 0, 0), sunshine_hours=series(4300, 4300, 0))
    free = {"solar_cost": 100, "yearly_charge_percent": 1, "backup_cost": 0, "carbon_price": 0}
    row = run(desert, KIND, fuel_cost=1000, **free).table.iloc[0]
    assert 500 < row["loss_after"] < 600
    assert "the most on offer" in row["caution"]


RAISING = [  # the direction of wind, of solar and of the cost
    ("site_wind_factor", 1.8, (1, -1, -1)),
    ("site_wind_speed", 8, (1, -1, -1)),
    ("wind_cost", 1900, (-1, 1, 1)),
    ("solar_cost", 1300, (1, -1, 1)),
    ("yearly_charge_percent", 20, (-1, -1, 1)),
    ("fuel_cost", 150, (1, 1, 1)),
    ("carbon_price", 250, (1, 1, 1)),
    ("emissions", 2, (1, 1, 1)),
    ("backup_cost", 200, (0, 0, 1)),
]


@pytest.mark.parametrize(("name", "value", "directions"), RAISING)
def test_raising_a_parameter(name, value, directions):
    assert {name for name, *_ in RAISING} == set(EnergyCapacity.parameters())
    usual, raised = (
        np.append(amounts(result), result.table["loss_after"])
        for result in (run(MIXED, KIND), run(MIXED, KIND, **{name: value}))
    )
    assert tuple(np.sign(raised - usual)) == directions


def test_an_exposed_station_is_not_lifted_and_the_note_names_the_factor():
    cape = made_up(wind_speed=series(7, 7, 0.2), sunshine_hours=SUNSHINE)
    plain, lifted = (run(cape, KIND, site_wind_factor=factor) for factor in (1, 2))
    assert plain.table["loss_after"].item() == lifted.table["loss_after"].item()
    assert "multiplied by up to 2 " in lifted.about["comment"]


def test_stilling_moves_the_plan_from_wind_to_solar():
    stilling = made_up(lat=37, wind_speed=series(4.5, 2, 0.1), sunshine_hours=SUNSHINE)
    row = run(stilling, KIND).table.iloc[0]
    assert row["status"] == "detected"
    assert "build no wind instead of 120 MW, and" in row["advice"]


def test_wind_is_worth_more_in_the_dark_months():
    winter = 3.5 + 1.5 * np.cos(np.arange(12) * np.pi / 6) + np.zeros((1, 39, 1))
    north, south = (
        run(
            made_up(lat=lat, wind_speed_monthly=winter, sunshine_hours=SUNSHINE),
            KIND,
            fuel_cost=200,
        )
        for lat in (50, -50)
    )
    assert north.table["loss_after"].item() < south.table["loss_after"].item() - 1


def test_rainy_days_stand_in_for_sunshine_only_where_it_is_scarce_and_say_so():
    wind, rainy = series(2, 2, 0.1, 3), series(60, 160, 5, 3)
    sunshine = series(2200, 2200, 50, 3)
    measured = run(made_up(wind_speed=wind, rainy_days=rainy, sunshine_hours=sunshine), KIND)
    assert measured.inputs == ["wind_speed", "sunshine_hours"]
    assert "without rain" not in measured.about["comment"]

    sunshine[1:] = np.nan
    scarce = {"wind_speed": wind, "rainy_days": rainy, "sunshine_hours": sunshine}
    proxy = run(made_up(lat=[30, 60, np.nan], **scarce), KIND)
    assert "correlation 0.44" in proxy.about["comment"]
    south, north, nowhere = proxy.table.itertuples()
    assert (south.impact > 0, south.caution) == (True, "")
    assert "overstated" in north.caution
    assert nowhere.reason.startswith("No position")


def test_the_proxys_constants_are_the_measured_ones():
    found = measure()
    assert (
        round(found["sunshine for each dry hour of daylight"], 2) == solar_output.SUN_PER_DRY_HOUR
    )
    assert round(found["year to year, median correlation"], 2) == solar_output.PROXY_CORRELATION


def test_leaving_out_hopeless_plans_changes_nothing(monkeypatch):
    wind = series(1, 0.9, 0.08, 12) * np.linspace(2, 5, 12)[:, None]
    dataset = made_up(wind_speed=wind, rainy_days=series(100, 120, 15, 12, seed=1))
    quick = run(dataset, KIND, {"permutations": 199}).table
    monkeypatch.setattr(PickOne, "contenders", lambda _, table, *rest: ~np.isnan(table[..., 0]))
    pd.testing.assert_frame_equal(quick, run(dataset, KIND, {"permutations": 199}).table, atol=1e-9)


def test_it_needs_wind_and_some_measure_of_sun():
    with pytest.raises(UserError, match="either sunshine_hours or rainy_days"):
        run(made_up(wind_speed=series(3, 3, 0.1)), KIND)
