"""What gridded maps say about a place: the first guesses, and the features that correct them."""

import numpy as np
import pandas as pd
from scipy import ndimage
from scipy.spatial import KDTree

from data_pipelines import bundled
from data_pipelines.places.geography import in_space
from data_pipelines.weather import sun
from hdiv_core.arrays import Floats
from scripts.world.inputs import Grid, Inputs

LAPSE = 0.0055  # °C a metre
#: Cells of the topography across one of the temperature map, with its interpolation.
TEMPERATURE_CELL = 11
SOLAR_CONSTANT = 1361  # W/m²
#: A map of the land says nothing about an island further from it than this many km.
LAND_REACH, COARSE_REACH = 60, 350


class _Scattered:
    """Values at scattered positions, as (position, column)."""

    def __init__(self, lat: Floats, lon: Floats, values: Floats, reach: float) -> None:
        self.tree, self.values, self.reach = KDTree(in_space(lat, lon)), values, reach

    def at(self, lat: Floats, lon: Floats) -> Floats:
        """The four nearest, weighted by inverse distance. NaN out of reach."""
        km, nearest = self.tree.query(in_space(lat, lon), 4)
        weights = (km + self.reach / 10)[..., None] ** -2.0
        values = (weights * self.values[nearest]).sum(axis=1) / weights.sum(axis=1)
        return np.where(km[:, :1] < self.reach, values, np.nan)


def _above_air(lat: Floats) -> Floats:
    """Sunlight on level ground above the air in W/m², as (position, month)."""
    return SOLAR_CONSTANT * sun.full_sun_hours(lat[:, None], sun.MID_MONTH) / 24


def _gldas(inputs: Inputs) -> _Scattered:
    """Yearly clearness of the sky, wind and specific humidity."""
    file = inputs.packed("pvcz", "PVCZ-2019_ver0p2_world_PV_climate_stressors_and_zones.csv")
    columns = ["GHI_mean", "wind_speed_rms", "specific_humidity_mean"]
    table = pd.read_csv(file, usecols=["lat", "lon", *columns])
    lat, lon = table["lat"].to_numpy(), table["lon"].to_numpy()
    table["GHI_mean"] *= 1000 / 24 / _above_air(lat).mean(axis=1)
    return _Scattered(lat, lon, table[columns].to_numpy(), LAND_REACH)


def _merra(inputs: Inputs) -> _Scattered:
    """Monthly clearness of the sky."""
    name = "data/merra2_rad3x3_2011-2015_pdfs_land_prox.npz"
    with np.load(inputs.packed("gsee_climate_data", name)) as stored:
        light = (stored["xk"] * stored["pk"]).sum(axis=-1)
        lat, lon = np.meshgrid(stored["lat"], stored["lon"], indexing="ij")
    known = np.isfinite(light).all(axis=-1)
    clearness = light[known] / _above_air(lat[known]).clip(10)
    return _Scattered(lat[known], lon[known], clearness, COARSE_REACH)


def _land_shares() -> Grid:
    """The share of land in squares of 0.3°, 1.5° and 7°."""
    with np.load(bundled.FOLDER / "farmland.npz") as cover:
        land = np.pad(cover["land"][::-1] / np.float32(4), 1, "edge")
    shares = [ndimage.uniform_filter(land, size, mode=("nearest", "wrap")) for size in (3, 15, 71)]
    lat, lon = (0.1 * (np.arange(size) - (size - 1) / 2) for size in land.shape)
    return Grid(lat, lon, np.stack(shares, axis=-1))


class Maps:
    """The gridded inputs, read once."""

    def __init__(self, inputs: Inputs) -> None:
        self.temperature, self.rain = inputs.temperature(), inputs.rain()
        fine = inputs.topography()
        self.height = Grid(
            fine.lat, fine.lon, ndimage.uniform_filter(fine.values, TEMPERATURE_CELL)
        )
        self.land, self.gldas, self.merra = _land_shares(), _gldas(inputs), _merra(inputs)

    def features(self, lat: Floats, lon: Floats, elevation: Floats) -> dict[str, Floats]:
        """Each as (place, month). ``temperature`` is already brought to the place's height."""
        above_map = (elevation - self.height.at(lat, lon))[:, None]
        temperature = self.temperature.at(lat, lon) - 273.15 - LAPSE * above_map
        rain, clearness = self.rain.at(lat, lon), self.merra.at(lat, lon)
        yearly = temperature.mean(axis=1, keepdims=True)
        yearly_clearness, wind, moisture = self.gldas.at(lat, lon).T[..., None]
        shore, coast, continent = self.land.at(lat, lon).T[..., None]
        features = {
            "temperature": temperature,
            "yearly_temperature": yearly,
            "season": temperature - yearly,
            "spring": np.roll(temperature, -1, axis=1) - np.roll(temperature, 1, axis=1),
            "yearly_range": np.ptp(temperature, axis=1, keepdims=True),
            "precipitation": rain,
            "yearly_rain": rain.sum(axis=1, keepdims=True),
            "rain_season": rain / (rain.mean(axis=1, keepdims=True) + 1),
            "latitude": np.abs(lat)[:, None],
            "elevation": elevation[:, None],
            "above_map": above_map,
            "shore": shore,
            "coast": coast,
            "continent": continent,
            "sunlight": _above_air(lat),
            "clearness": clearness,
            "yearly_clearness": yearly_clearness,
            "wind": wind,
            "dampness": moisture * np.exp(-0.065 * yearly),
        }
        return {name: np.broadcast_to(values, rain.shape) for name, values in features.items()}
