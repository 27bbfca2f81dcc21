"""A country, a province or one of the user's zones, as shares of the world model's provinces."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import geopandas as gpd
import h5py
import pandas as pd
import shapely

from data_pipelines.climate.world import world_dataset
from data_pipelines.decisions.base import InputData
from data_pipelines.errors import UserError
from data_pipelines.files.guards import hdf5
from data_pipelines.files.storage import damage_explained
from data_pipelines.places.boundaries import own_regions
from data_pipelines.places.catalogue import Region, known_regions, regions_of, regions_with_codes
from data_pipelines.places.exposure import province_exposure
from data_pipelines.places.network import Stations
from data_pipelines.places.search import find_region, province_network
from data_pipelines.places.weights import grounds
from data_pipelines.weather.dataset import station_table

#: A zone takes in a province that it overlaps by more than this share of either.
SLIVER = 0.02
#: The user's stations speak for a place when they have so many years and cover so much of it.
OWN_YEARS, OWN_COVERAGE = 20, 0.5
#: A place lies low when provinces below this height have this share of its people.
LOW_METRES, LOW_SHARE = 25, 0.25
#: The countries without a coast on the oceans. The outlines cannot tell a lake's shore from one.
_LANDLOCKED = (
    "AFG AND ARM AUT AZE BDI BFA BLR BOL BTN BWA CAF CHE CZE ETH HUN KAZ KGZ LAO LIE LSO LUX MDA "
    "MKD MLI MNG MWI NER NPL PRY RWA SMR SRB SSD SVK SWZ TCD TJK TKM UGA UZB VAT XKX ZMB ZWE"
)
#: In square degrees, the most land of an island state (not Australia), and of a small one.
_ISLAND, _SMALL_ISLAND = 100, 3


@dataclass(frozen=True)
class Area:
    region: Region
    shares: pd.Series  # by province, how much of its land lies within

    @cached_property
    def people(self) -> pd.Series:
        """By province. In a zone, they are taken to be spread evenly over a province."""
        return province_exposure()["people"].reindex(self.shares.index).fillna(0) * self.shares

    @property
    def weights(self) -> dict[str, float]:
        """Each province's weight in the place's climate."""
        return (self.people + 1e-6 * self.shares).to_dict()

    @cached_property
    def country(self) -> str:
        """The alpha-3 code of the country with most of its people."""
        countries = known_regions("province")["parent"][self.shares.index]
        return str(self.people.groupby(countries).sum().idxmax())

    @property
    def is_coastal_country(self) -> bool:
        return self.region.level == "country" and self.region.code not in _LANDLOCKED.split()

    @cached_property
    def lies_low(self) -> bool:
        heights = world_dataset(self.shares.index.tolist())["elevation"].to_series()
        people = pd.Series(self.weights)
        low = people[heights < LOW_METRES].sum() >= LOW_SHARE * people.sum()
        return bool(low) and self.country not in _LANDLOCKED.split()

    @cached_property
    def is_insular(self) -> bool:
        """Whether it is a country without land borders, or a part of a small one."""
        countries = gpd.GeoSeries(known_regions("country")["geometry"])
        land = countries[self.country]
        most = _ISLAND if self.region.level == "country" else _SMALL_ISLAND
        return land.area < most and len(countries.sindex.query(land, "intersects")) == 1

    @property
    def spec_region(self) -> str | None:
        """The smallest bundled region that holds it, for a spec."""
        if self.region.level != "own":
            return self.region.code
        countries = known_regions("province")["parent"][self.shares.index].unique()
        continents = known_regions("country")["parent"][countries].unique()
        return next((str(codes[0]) for codes in (countries, continents) if len(codes) == 1), None)


def find_area(name: str, zones: gpd.GeoDataFrame | None = None) -> Area:
    """The place with a name or code. ``zones`` are the user's outlines, from ``read_outlines``."""
    network = province_network()
    if zones is not None:
        network = Stations(network.table, True, zones.assign(stations=[[] for _ in zones.index]))
    region = find_region(network, name)
    if region.level in ("world", "continent"):
        raise UserError(
            f"{region.name} is too large for one page. Name a country or a province, or map all of "
            "it with the world model in Explore."
        )
    shares = (
        _overlaps(region.geometry) if region.level == "own" else pd.Series(1.0, region.stations)
    )
    if shares.empty:
        raise UserError(f"The world model has no province in {region.full_name}.")
    return Area(region, shares)


def _overlaps(zone: shapely.Geometry) -> pd.Series:
    provinces = gpd.GeoSeries(known_regions("province")["geometry"])
    near = provinces.iloc[sorted(provinces.sindex.query(zone))].make_valid()
    within = near.intersection(zone).area
    shares = within / near.area
    return shares[(shares > SLIVER) | (within > SLIVER * within.sum())].clip(upper=1)


@dataclass(frozen=True)
class OwnStations:
    """A dataset's stations in a place."""

    input_data: InputData
    weights: dict[str, float]  # by the land that each stands for
    coverage: float

    @property
    def cover_it(self) -> bool:
        return self.coverage >= OWN_COVERAGE


def may_reach(path: Path, area: Area) -> bool:
    """Whether a stored dataset can have stations in a place. Reading all of it takes far longer."""
    if area.region.level == "own":  # a zone heeds no border
        return True
    with damage_explained(path.name):
        hdf5.contained_bytes(path, path.name)  # refuses links to other files
        with h5py.File(path) as file:
            return area.country in file["country"].asstr()[:]


def own_stations(area: Area, datasets: Iterable[InputData]) -> OwnStations | None:
    """Of the datasets with long records of temperature in a place, the one that covers it best."""
    found = []
    for each in (each for each in datasets if "temperature" in each.dataset):
        long_enough = each.dataset["temperature"].count("year").to_numpy() >= OWN_YEARS
        network, level = Stations(station_table(each.dataset)[long_enough]), area.region.level
        if network.table.empty:
            continue
        if level == "own":
            names = {"code": [area.region.code], "name": [area.region.name]}
            outline = gpd.GeoDataFrame(names, geometry=[area.region.geometry], crs=4326)
            network = Stations(network.table, boundaries=own_regions(network, outline))
            (region,) = regions_of(network, level, empty=True)
        else:
            (region,) = regions_with_codes(network, level, pd.Index([area.region.code]))
        if len(region.stations):
            (ground,) = grounds(network, [region])
            weights = pd.Series(ground.weights("area"), network.table.index[ground.stations])
            found.append(OwnStations(each, weights.to_dict(), ground.coverage("area")))
    return max(found, key=lambda each: (round(each.coverage, 1), len(each.weights)), default=None)
