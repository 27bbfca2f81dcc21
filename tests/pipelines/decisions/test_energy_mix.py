import numpy as np
import pytest

from data_pipelines.decisions.energy.mix import EnergyMix, solar_resource
from data_pipelines.errors import UserError
from tests.weather import made_up, run, series


def station(wind=(3.8, 3.8), rainy=(110, 110), lat=35.0):
    return made_up(lat=lat, wind_speed=series(*wind, 0.15), rainy_days=series(*rainy, 8, seed=1))


def mix(dataset, period="after", **parameters):
    text = run(dataset, "energy-mix", **parameters).table[f"action_{period}"].item()
    return {source: int(share[:-1]) for share, source in map(str.split, text.split(", "))}


def test_the_default_is_a_mix_and_not_one_source():
    shares = mix(station())
    assert sum(shares.values()) == 100
    assert min(shares.values()) > 0


DIRECTIONS = [
    ("wind_cost", 60, "wind", -1),
    ("solar_cost", 70, "solar", -1),
    ("conventional_cost", 70, "conventional", 1),
    ("shortfall_cost", 600, "conventional", 1),
    ("surplus_value", 150, "wind", 1),
    ("integration_cost", 70, "conventional", 1),
    ("good_wind_speed", 5, "wind", -1),
    ("min_conventional_percent", 60, "conventional", 1),
]


@pytest.mark.parametrize(("name", "value", "source", "direction"), DIRECTIONS)
def test_each_parameter_moves_the_mix_as_expected(name, value, source, direction):
    site = station(wind=(3.3, 3.3))  # where the least conventional share does not bind
    assert np.sign(mix(site, **{name: value})[source] - mix(site)[source]) == direction


def test_no_parameter_is_left_untested():
    assert {name for name, *_ in DIRECTIONS} == set(EnergyMix.parameters())


def test_less_wind_and_more_rain_lower_their_shares():
    calmer, rainier = station(wind=(4, 3.4)), station(wind=(2, 2), rainy=(80, 150))
    assert mix(calmer)["wind"] < mix(calmer, "before")["wind"]
    assert mix(rainier)["solar"] < mix(rainier, "before")["solar"]
    row = run(calmer, "energy-mix").table.iloc[0]
    assert row["status"] == "detected"
    assert row["advice"].startswith("Change wind from")


@pytest.mark.parametrize(("speed", "cost"), [(4.0, 33), (4 / 2 ** (1 / 3), 66)])
def test_wind_has_its_published_cost_at_a_good_site_and_follows_the_cube(speed, cost):
    dataset = made_up(wind_speed=np.full(39, speed), rainy_days=np.full(39, 100))
    free = {"integration_cost": 0, "min_conventional_percent": 0, "solar_cost": 1000}
    assert run(dataset, "energy-mix", **free).table["loss_after"].item() == pytest.approx(cost)


def test_solar_follows_sunny_days_and_counts_summer_for_more():
    rainy = np.zeros((3, 39, 12))
    rainy[1, :, 0] = rainy[2, :, 6] = 20
    dry, wet_winter, wet_summer = solar_resource(made_up(rainy_days_monthly=rainy))[:, 0]
    assert dry > wet_winter > wet_summer
    half = solar_resource(made_up(rainy_days=np.full(39, 365.25 / 2)))[0, 0]
    assert half == pytest.approx(dry / 2)


def test_a_poor_site_gets_less():
    assert mix(station(lat=80.0))["solar"] < mix(station())["solar"] / 2
    assert mix(made_up(wind_speed=np.zeros(39), rainy_days=np.full(39, 365)))["conventional"] == 100


def test_what_is_missing_is_named():
    assert "No position" in run(station(lat=np.nan), "energy-mix").table["reason"].item()
    with pytest.raises(UserError, match="energy-mix needs wind_speed and rainy_days"):
        run(made_up(temperature=series(1, 1, 1)), "energy-mix")
