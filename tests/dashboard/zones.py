"""A user's own zones: the two halves of South Korea, in its national grid."""

import geopandas as gpd
import shapely

DIVIDE = 127.6


def save_zones(folder):
    halves = [shapely.box(124, 33, DIVIDE, 39), shapely.box(DIVIDE, 33, 131.5, 39)]
    names = {"basin": ["<b>West</b>", "*East*"], "number": [1, 2]}
    gpd.GeoDataFrame(names, geometry=halves, crs=4326).to_crs(5179).to_file(folder / "own.gpkg")
    return folder / "own.gpkg"
