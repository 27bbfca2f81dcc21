"""Refit the world model and the exposure of provinces. bundled/NOTICE.md describes the inputs.

python -m scripts.build_world_model DATA WHEELS NATURAL_EARTH
"""

import numpy as np
import pandas as pd
import shapely
import xarray as xr

from data_pipelines import bundled
from data_pipelines.files import storage
from data_pipelines.ingest.noaa_sources import GSOD
from data_pipelines.places.catalogue import known_regions
from data_pipelines.places.geography import distance_km, in_space
from data_pipelines.sources import Source, encode_sources
from data_pipelines.weather.dataset import content_digest
from scripts.world.countries import country_figures
from scripts.world.fit import fit_model
from scripts.world.inputs import Inputs
from scripts.world.points import province_points
from scripts.world.stations import climat_coefficients, climat_months

SOURCES = [
    Source("CLIMAT reports", "WMO members, through Deutscher Wetterdienst"),
    Source(
        "CRU TS, through the World Bank's Climate Change Knowledge Portal",
        "Climatic Research Unit, University of East Anglia",
        "CC BY 4.0",
    ),
    Source("ERA5, through the Weighted Climate Dataset (Gortan et al. 2024)", "Copernicus"),
    Source("Maps of temperature, rain and height: P.1510, P.837 and P.1511", "ITU-R"),
    Source("GLDAS, MERRA-2 and MODIS land cover", "NASA"),
    Source("MIRCA2000 crop areas", "Portmann et al. 2010"),
    Source("Towns and their population", "GeoNames", "CC BY 4.0"),
    GSOD,
]
#: Coefficients keep this many binary digits, so that the file compresses.
DIGITS = 11


def _centre(points: pd.DataFrame, outline: shapely.Geometry) -> tuple[float, float]:
    """The weighted centre, or if that is outside the province, its nearest point inside."""
    x, y, z = points["weight"].to_numpy() @ in_space(points["lat"], points["lon"])
    centre = np.degrees([np.arctan2(y, x), np.arctan2(z, np.hypot(x, y))])
    spots = np.vstack([centre, points[["lon", "lat"]]]).round(3)
    inside = spots[shapely.contains_xy(outline, spots)]
    if not len(inside):
        inside = shapely.get_coordinates(shapely.point_on_surface(outline))
    lon, lat = inside[distance_km(inside[:, 1], inside[:, 0], centre[1], centre[0]).argmin()]
    return lat, lon


def _places(provinces: pd.DataFrame, points: pd.DataFrame) -> xr.Dataset:
    groups = points.groupby("province")
    lat, lon = np.transpose([_centre(own, provinces.at[code, "geometry"]) for code, own in groups])
    height = (points["weight"] * points["elevation"]).groupby(points["province"]).sum()
    columns = {
        "station": provinces.index.to_numpy(str),
        "name": provinces["name"].to_numpy(str),
        "lat": lat,
        "lon": lon,
        "elevation": height.round().to_numpy(),
        "country": provinces["parent"].to_numpy(str),
    }
    return xr.Dataset(coords={name: ("station", values) for name, values in columns.items()})


def _rounded(values: xr.DataArray) -> xr.DataArray:
    if "station" not in values.dims:
        return values
    mantissa, exponent = np.frexp(values)
    return np.ldexp((mantissa * 2**DIGITS).round(), exponent - DIGITS).astype(np.float32)


def main() -> None:
    inputs = Inputs.from_command_line()
    provinces, points = known_regions("province").sort_index(), province_points(inputs)
    exposure = points.groupby("province")[["people", "cropland_ha"]].sum()
    exposure.round().astype(int).to_csv(bundled.PROVINCE_EXPOSURE)
    country_figures(inputs).to_csv(bundled.COUNTRY_FIGURES, float_format="%.0f")

    climat = climat_coefficients(climat_months(inputs))
    outlines = provinces["geometry"].to_numpy()
    model = fit_model(inputs, climat, _places(provinces, points), points, outlines).map(_rounded)
    model["daily_spread"].attrs = {
        "long_name": "Standard deviation of daily maxima about their month's mean",
        "units": "K",
    }
    model.attrs = {"sources": encode_sources(SOURCES), "identity": content_digest(model)}
    storage.write_netcdf(model, bundled.WORLD_MODEL)


if __name__ == "__main__":
    main()
