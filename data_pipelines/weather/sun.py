"""Daylight and sunlight from latitude and date (FAO Irrigation and Drainage Paper 56)."""

import numpy as np
from numpy.typing import ArrayLike

from hdiv_core.arrays import Floats

DAYS_IN_MONTH = np.array([31, 28.25, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31])
MID_MONTH = DAYS_IN_MONTH.cumsum() - DAYS_IN_MONTH / 2
STEEPEST = np.radians(40)
INVERTER_EFFICIENCY = 0.96
ALBEDO = 0.2
#: PVWatts' soiling, shading, mismatch, wiring, connections, ageing in light, rating and outages.
_AFTER_LOSSES = np.prod(1 - np.array([2, 3, 2, 2, 0.5, 1.5, 1, 3]) / 100)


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


def _above_air(day: Floats) -> Floats:
    """The sun's strength in W/m² on a day of the year (Spencer 1971)."""
    angle = 2 * np.pi * (day - 1) / 365
    yearly = 0.034221 * np.cos(angle) + 0.00128 * np.sin(angle)
    return 1366.1 * (1.00011 + yearly + 0.000719 * np.cos(2 * angle) + 7.7e-5 * np.sin(2 * angle))


def _diffuse_share(clear: Floats) -> Floats:
    """The share of the light on level ground that is diffuse, by clearness (Erbs et al. 1982)."""
    partly = np.polyval([12.336, -16.638, 4.388, -0.1604, 0.9511], clear)
    return np.select([clear <= 0.22, clear <= 0.8], [1 - 0.09 * clear, partly], 0.165)


def _power(on_panel: Floats) -> Floats:
    """Output over rating for light in W/m² (PVWatts, Dobos 2014).

    The cells are as warm as in air of 20 °C and a wind of 1 m/s (Faiman 2008).
    """
    cells = 20 + on_panel / (25 + 6.84)
    return on_panel / 1000 * (1 - 0.0037 * (cells - 25)) * _AFTER_LOSSES * INVERTER_EFFICIENCY


def panel_output(lat: Floats, sunny_share: float) -> Floats:
    """Output over rating of fixed panels, as (latitude, month, each half hour from noon on).

    The morning mirrors the afternoon. Panels face the equator, tilted by the latitude up to 40°.
    Part of the diffuse light comes from around the sun, the rest from all the sky (Hay and Davies
    1980). Within 3° of the horizon, all light counts as diffuse.
    """
    phi, declination, _ = _angles(lat[:, None, None], MID_MONTH[:, None])
    hour_angle = np.radians(np.arange(3.75, 180, 7.5))

    def cos_zenith(latitude: Floats) -> Floats:
        by_season = np.sin(latitude) * np.sin(declination)
        return (by_season + np.cos(latitude) * np.cos(declination) * np.cos(hour_angle)).clip(0)

    height, above_air = cos_zenith(phi), _above_air(MID_MONTH)[:, None]
    ground = clearness(sunny_share) * above_air * height
    share = _diffuse_share(ground / (above_air * height.clip(0.065)))
    diffuse = ground * np.where(height < np.sin(np.radians(3)), 1, share)
    direct = (ground - diffuse) / height.clip(0.05)

    # A panel that faces the equator lies parallel to level ground that much nearer to it.
    tilt = phi.clip(-STEEPEST, STEEPEST)
    facing, sky_seen = cos_zenith(phi - tilt), (1 + np.cos(tilt)) / 2
    near_sun = direct / above_air
    sky = diffuse * (near_sun * facing / height.clip(0.05) + (1 - near_sun) * sky_seen)
    return _power(direct * facing + sky + ALBEDO * ground * (1 - sky_seen))
