"""Against the worked examples of FAO Irrigation and Drainage Paper 56."""

import numpy as np
import pandas as pd
import pytest

from data_pipelines.weather import sun

SOLAR_CONSTANT = 0.0820 * 60  # MJ/m² an hour


@pytest.mark.parametrize(
    ("lat", "day", "radiation", "daylight"), [(-20, 246, 32.2, 11.7), (-22.9, 135, 25.1, 10.9)]
)
def test_examples_8_to_10(lat, day, radiation, daylight):
    assert SOLAR_CONSTANT * sun.full_sun_hours(lat, day) == pytest.approx(radiation, abs=0.05)
    assert sun.daylight_hours(lat, day) == pytest.approx(daylight, abs=0.05)


def test_radiation_from_hours_of_sunshine_in_example_10():
    reaching = sun.clearness(7.1 / sun.daylight_hours(-22.9, 135))
    above_air = SOLAR_CONSTANT * sun.full_sun_hours(-22.9, 135)
    assert reaching * above_air == pytest.approx(14.5, abs=0.05)


def test_polar_day_and_night():
    assert sun.daylight_hours(80, [172, 355]).tolist() == [24, 0]
    output = sun.panel_output(np.array([80.0]), 1)[0]
    assert (output[5] > 0).all()
    assert (output[11] == 0).all()


@pytest.mark.parametrize(("lat", "sunny"), [(37.5, 1), (-34.0, 1), (52.0, 0), (5.0, 1)])
def test_panels_against_pvlib_through_a_whole_year(lat, sunny):
    from pvlib import irradiance, pvsystem, solarposition, temperature

    times = pd.date_range("2019-01-01 00:30", periods=8760, freq="h", tz="UTC")
    position = solarposition.ephemeris(times, lat, 0)
    zenith, above_air = position["zenith"], irradiance.get_extra_radiation(times)
    ground = sun.clearness(sunny) * above_air * np.cos(np.radians(zenith)).clip(0)
    light = irradiance.erbs(ground, zenith, times)
    on_panel = irradiance.get_total_irradiance(
        *(min(abs(lat), 40), 180 * (lat > 0), zenith, position["azimuth"]),
        *(light["dni"], ground, light["dhi"], above_air),
        albedo=0.2,
        model="haydavies",
    )["poa_global"]
    power = pvsystem.pvwatts_dc(on_panel, temperature.faiman(on_panel, 20), 1, -0.0037)
    expected = power.mean() * (1 - 0.1408) * 0.96
    assert sun.panel_output(np.array([lat]), sunny).mean() == pytest.approx(expected, rel=0.015)


def test_the_published_formulas_are_those_of_pvlib():
    from pvlib import irradiance, pvsystem, temperature

    above_air = irradiance.get_extra_radiation(sun.MID_MONTH)
    np.testing.assert_allclose(sun._above_air(sun.MID_MONTH), above_air)
    light = np.linspace(10, 1300, 50)
    split = irradiance.erbs(light, np.zeros(50), 100)
    np.testing.assert_allclose(sun._diffuse_share(split["kt"]), split["dhi"] / light)
    power = pvsystem.pvwatts_dc(light, temperature.faiman(light, 20), 1, -0.0037)
    delivered = power * (1 - pvsystem.pvwatts_losses() / 100) * sun.INVERTER_EFFICIENCY
    np.testing.assert_allclose(sun._power(light), delivered)
