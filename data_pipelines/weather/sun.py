"""Daylight and sunlight from latitude and date (FAO Irrigation and Drainage Paper 56)."""

import numpy as np
from numpy.typing import ArrayLike

from hdiv_core.arrays import Floats

DAYS_IN_MONTH = np.array([31, 28.25, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31])
MID_MONTH = DAYS_IN_MONTH.cumsum() - DAYS_IN_MONTH / 2
STEEPEST = np.radians(40)
INVERTER_EFFICIENCY = 0.96


def _angles(lat: ArrayLike, day: ArrayLike) -> tuple[Floats, Floats, Floats]:
    """Latitude, declination (equation 24) and sunset angle (25), in radians."""
    phi = np.radians(lat)
    declination = 0.409 * np.sin(2 * np.pi * np.asarray(day) / 365 - 1.39)
    return phi, declination, np.arccos(np.clip(-np.tan(phi) * np.tan(declination), -1, 1))


def daylight_hours(lat: ArrayLike, day: ArrayLike) -> Floats:
    """Hours from sunrise to sunset on a day of the year (equation 34)."""
    return 24 * _angles(lat, day)[2] / np.pi


def full_sun_hours(lat: ArrayLike, day: ArrayLike) -> Floats:
    """Daylight hours, each counted by the strength of the sun on level ground above the air.

    This is the extraterrestrial radiation of equation 21 over the solar constant.
    """
    phi, declination, sunset = _angles(lat, day)
    nearness = 1 + 0.033 * np.cos(2 * np.pi * np.asarray(day) / 365)
    height = sunset * np.sin(phi) * np.sin(declination)
    height += np.cos(phi) * np.cos(declination) * np.sin(sunset)
    return 24 / np.pi * nearness * height


def clearness(sunny_share: ArrayLike) -> Floats:
    """The share of extraterrestrial radiation that reaches the ground (Ångström, equation 35).

    ``sunny_share`` is the hours of sunshine over the hours of daylight.
    """
    return 0.25 + 0.5 * np.asarray(sunny_share)


def monthly_daylight(lat: Floats) -> Floats:
    """Hours of daylight in each month, on a new last axis."""
    return daylight_hours(lat[..., None], MID_MONTH) * DAYS_IN_MONTH


def panel_output(lat: Floats, sunny_share: float) -> Floats:
    """Output over rating of fixed panels, as (latitude, month, each half hour from noon on).

    The morning mirrors the afternoon. Panels face the equator, tilted by the latitude up to 40°.
    pvlib splits the light into direct and diffuse (Erbs), turns it onto the panel (Hay and Davies)
    and applies the PVWatts model with its standard losses, in air of 20 °C.
    """
    from pvlib import irradiance, pvsystem, temperature  # slow to import, and seldom needed

    phi, declination, _ = _angles(lat[:, None, None], MID_MONTH[:, None])
    hour_angle = np.radians(np.arange(3.75, 180, 7.5))

    def cos_zenith(latitude: Floats) -> Floats:
        by_season = np.sin(latitude) * np.sin(declination)
        return by_season + np.cos(latitude) * np.cos(declination) * np.cos(hour_angle)

    height = cos_zenith(phi)
    zenith = np.degrees(np.arccos(height.clip(-1, 1)))
    above_air = irradiance.get_extra_radiation(MID_MONTH)[:, None]
    ground = clearness(sunny_share) * above_air * height.clip(0)
    light = irradiance.erbs(ground, zenith, MID_MONTH[:, None])

    # A panel that faces the equator lies parallel to level ground that much nearer to it.
    tilt = phi.clip(-STEEPEST, STEEPEST)
    facing, degrees = cos_zenith(phi - tilt).clip(0), np.degrees(np.abs(tilt))
    gain = facing / height.clip(0.05)
    sky = irradiance.haydavies(
        degrees, None, light["dhi"], light["dni"], above_air, projection_ratio=gain
    )
    on_panel = light["dni"] * facing + sky + irradiance.get_ground_diffuse(degrees, ground, 0.2)
    direct_current = pvsystem.pvwatts_dc(on_panel, temperature.faiman(on_panel, 20), 1, -0.0037)
    return direct_current * (1 - pvsystem.pvwatts_losses() / 100) * INVERTER_EFFICIENCY
