"""Where each province's people live and farm, as weighted points."""

import numpy as np
import pandas as pd
import shapely
from scipy import ndimage
from scipy.spatial import KDTree

from data_pipelines import bundled
from data_pipelines.places import geography
from data_pipelines.places.catalogue import known_regions
from data_pipelines.places.geography import in_space
from hdiv_core.arrays import Floats
from scripts.world.countries import country_figures
from scripts.world.inputs import Grid, Inputs

CELL, PIXELS = 0.1, 4  # degrees and MODIS pixels in a cell of the bundled land cover
BLOCK = 5  # cells along the side of one of MIRCA's
#: The cropped share of a pixel that MODIS classes as cropland (over 60%) or a mosaic (40 to 60%).
CROPPED = 0.8
#: Settlements lie this far from a cell's mean height towards that of its lowest neighbour:
#: the share at which CLIMAT stations in rough country are as often above as below.
VALLEY = 0.4
#: Towns can add up to more than the country, because some are listed with their districts too.
MOST_IN_TOWNS = 0.9
#: How the people outside listed towns are spread: like cropland, small towns and any green land.
COUNTRYSIDE = {"cropland_ha": 0.4, "settlements": 0.2, "green_ha": 0.4}
#: They are denser where towns are, as this power of the townspeople within about so many degrees.
TOWN_POWER, TOWN_DEGREES = 0.8, 0.75
#: Places of one province are merged within so many degrees and metres of height.
MERGE_DEGREES, MERGE_METRES = 0.5, 250
#: The points that together hold this little of a province's people and cropland are left out.
NEGLIGIBLE = 0.005
COAST_DEGREES = 0.3
#: People on a km² of a usual city, which gives its radius, and of the densest province.
CITY_DENSITY, DENSEST = 8000, 25_000
#: South of this latitude is the ice sheet, where only listed stations count.
ICE = -66
#: Towns within so many km of each other count as one sign of a settled countryside.
CROWD_KM = 10


def settled_height(topography: Grid, lat: Floats, lon: Floats) -> Floats:
    """The likely height in m of a settlement or field, which is below the mean in mountains."""
    lowest = ndimage.minimum_filter(topography.values, 3)
    heights = (1 - VALLEY) * topography.values + VALLEY * lowest
    return Grid(topography.lat, topography.lon, heights).at(lat, lon)


def _land_cells(inputs: Inputs) -> pd.DataFrame:
    """Each cell of land, with its hectares. MIRCA adds the small fields that MODIS misses."""
    with np.load(bundled.FOLDER / "farmland.npz") as cover:
        row, column = np.nonzero(cover["land"][: round((90 - ICE) / CELL)])
        land, green, cropland = (cover[k][row, column] for k in ("land", "green", "cropland"))
    lat, lon = 90 - (row + 0.5) * CELL, (column + 0.5) * CELL - 180
    pixel_ha = 100 * (CELL * geography.KM_PER_DEGREE) ** 2 * np.cos(np.radians(lat)) / PIXELS

    across = round(360 / CELL / BLOCK)
    block = row // BLOCK * across + column // BLOCK
    crops = pd.read_csv(inputs.data / "crops/crop_area_halfdegree.csv.gz")
    their_block = (90 - crops["lat"]) // 0.5 * across + (crops["lon"] + 180) // 0.5
    hectares = crops["rainfed_ha"] + crops["irrigated_ha"]
    harvested = np.bincount(their_block.astype(int), hectares, across**2)[block]

    seen = CROPPED * cropland * pixel_ha
    missed = (harvested - np.bincount(block, seen)[block]).clip(0)
    likely = cropland + 0.25 * green + 0.005 * land
    missed *= likely / np.bincount(block, likely)[block]
    return pd.DataFrame(
        {
            "lat": lat,
            "lon": lon,
            "green_ha": (green + 0.01 * land) * pixel_ha,
            "cropland_ha": np.minimum(seen + missed, CROPPED * land * pixel_ha),
        }
    )


def _with_province(places: pd.DataFrame, provinces: pd.DataFrame) -> pd.DataFrame:
    """The places that lie in a province, with its code."""
    tree = shapely.STRtree(shapely.points(places["lon"], places["lat"]))
    shape, place = tree.query(provinces["geometry"].to_numpy(), "contains")
    found = places.iloc[place].assign(province=provinces.index[shape])
    return found[~found.index.duplicated()]


def _without_districts(towns: pd.DataFrame) -> Floats:
    """Populations, less those of the smaller places within each city: GeoNames lists both."""
    people = towns["townspeople"].to_numpy(float, copy=True)
    positions = in_space(towns["lat"].to_numpy(), towns["lon"].to_numpy())
    cities = np.flatnonzero(people > 100_000)
    cities = cities[people[cities].argsort()]
    radii = np.sqrt(people[cities] / CITY_DENSITY / np.pi)
    within, listed = KDTree(positions).query_ball_point(positions[cities], radii), people.copy()
    for city, places in zip(cities, within, strict=True):
        people[city] -= min(people[places] @ (listed[places] < listed[city]), people[city])
    return people


def _towns(inputs: Inputs, provinces: pd.DataFrame) -> pd.DataFrame:
    """Towns by province. One just off the simplified coast goes to the nearest."""
    names = {"latitude": "lat", "longitude": "lon", "population": "townspeople"}
    towns = inputs.geonames("cities500").rename(columns=names)[list(names.values())]
    towns["settlements"] = np.sqrt(towns["townspeople"].clip(500, 100_000))
    towns["townspeople"] = _without_districts(towns)
    positions = in_space(towns["lat"].to_numpy(), towns["lon"].to_numpy())
    crowd = KDTree(positions).query_ball_point(positions, CROWD_KM, return_length=True)
    towns["settlements"] /= crowd
    inland = _with_province(towns, provinces)
    coastal = towns.drop(inland.index)
    parts, owner = shapely.get_parts(provinces["geometry"].to_numpy(), return_index=True)
    town, part = shapely.STRtree(parts).query_nearest(
        shapely.points(coastal["lon"], coastal["lat"]), COAST_DEGREES, all_matches=False
    )
    towns = pd.concat([inland, coastal.iloc[town].assign(province=provinces.index[owner[part]])])
    # A city is listed at one point, and would all be counted in its central borough.
    degrees = towns["province"].map(provinces["geometry"].map(shapely.area))
    km2 = degrees * geography.KM_PER_DEGREE**2 * np.cos(np.radians(towns["lat"]))
    listed = towns.groupby("province")["townspeople"].transform("sum")
    return towns.assign(townspeople=towns["townspeople"] * (DENSEST * km2 / listed).clip(upper=1))


def _townspeople_around(places: pd.DataFrame) -> Floats:
    """A smooth density of townspeople at each place. It is nowhere zero."""
    row, column = ((places[k] + end) // CELL for k, end in (("lat", 90), ("lon", 180)))
    cells = row.to_numpy(int), column.to_numpy(int) % round(360 / CELL)
    people = np.zeros((round(180 / CELL), round(360 / CELL)))
    np.add.at(people, cells, places["townspeople"].to_numpy())
    return ndimage.gaussian_filter(people, TOWN_DEGREES / CELL, mode=("nearest", "wrap"))[cells] + 2


def _people(places: pd.DataFrame, country: pd.Series, population: pd.Series) -> pd.Series:
    """Townspeople, and the rest of each country's population spread over its countryside."""
    signs = places[list(COUNTRYSIDE)].mul(_townspeople_around(places) ** TOWN_POWER, axis=0)
    signs["townspeople"] = places["townspeople"]
    totals = signs.groupby(country).transform("sum")
    shares = (signs / totals).fillna(0)
    everyone = country.map(population)
    in_towns = np.minimum(totals["townspeople"], MOST_IN_TOWNS * everyone)
    rural = shares[list(COUNTRYSIDE)] @ pd.Series(COUNTRYSIDE)
    rural /= rural.groupby(country).transform("sum")
    return in_towns * shares["townspeople"] + (everyone - in_towns) * rural


def _merged(places: pd.DataFrame) -> pd.DataFrame:
    """Fewer points with the same totals, each at the heaviest of the places that it stands for."""
    amounts = ["people", "cropland_ha"]
    totals = places.groupby("province")[amounts].sum()
    shares = (places[amounts] / totals.loc[places["province"]].to_numpy()).fillna(0)
    weight = shares.sum(axis=1) + 1e-12 * places["green_ha"]
    places = places.assign(weight=weight, height=weight * places["elevation"]).sort_values("weight")
    keys = [places[k] // MERGE_DEGREES for k in ("lat", "lon")]
    groups = places.groupby(["province", *keys, places["elevation"] // MERGE_METRES])
    points = groups[["weight", "height", *amounts]].sum().join(groups[["lat", "lon"]].last())
    points = points.droplevel([1, 2, 3]).sort_values("weight").reset_index()
    points["elevation"] = points["height"] / points["weight"]

    weights = points.groupby("province")["weight"]
    points = points[weights.cumsum() > NEGLIGIBLE * weights.transform("sum")]
    kept = points.groupby("province")[amounts].transform("sum")
    points[amounts] = (points[amounts] / kept).fillna(0) * totals.loc[points["province"]].to_numpy()
    columns = ["province", "lat", "lon", "elevation", *amounts]
    return points.sort_values(["province", "lat", "lon"], ignore_index=True)[columns]


def province_points(inputs: Inputs) -> pd.DataFrame:
    """Points with ``province``, ``lat``, ``lon``, ``elevation``, ``people`` and ``cropland_ha``.

    ``weight`` adds up to 1 in each province: people and cropland, a hectare counting as a person.
    """
    provinces = known_regions("province")
    cells = _with_province(_land_cells(inputs), provinces)
    # A province that is smaller than a cell gets a point all the same.
    small = provinces.drop(cells["province"].unique())
    inside = shapely.point_on_surface(small["geometry"].to_numpy())
    specks = pd.DataFrame(shapely.get_coordinates(inside), columns=["lon", "lat"])
    specks = specks.assign(province=small.index, green_ha=1000.0)
    places = pd.concat([cells, specks, _towns(inputs, provinces)], ignore_index=True).fillna(0)

    lat, lon = places["lat"].to_numpy(), places["lon"].to_numpy()
    places["elevation"] = settled_height(inputs.topography(), lat, lon)
    country = places["province"].map(provinces["parent"])
    places["people"] = _people(places, country, country_figures(inputs)["population"])
    points = _merged(places)
    size = points["people"] + points["cropland_ha"] + 1e-6
    return points.assign(weight=size / size.groupby(points["province"]).transform("sum"))
