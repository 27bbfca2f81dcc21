"""Positions of rows that name a country or a province, and positions outside their country."""

import numpy as np
import pandas as pd
import shapely

from data_pipelines.ingest.log import Log
from data_pipelines.places import geography
from data_pipelines.places.catalogue import known_regions
from data_pipelines.places.search import codes_named

# Outlines lack small islands, and a station can stand just across a border.
_OUTSIDE_DEGREES = 1.0


def country_named(name: str) -> str | None:
    """The alpha-3 code of a country under any of its usual names."""
    codes = codes_named("country", name)
    return codes[0] if len(codes) == 1 else None


def place_regions(table: pd.DataFrame, log: Log) -> None:
    """Put the countries and provinces that have no position at their centres."""
    unplaced = table["lat"].isna()
    for level in ("country", "province"):
        rows = table[unplaced & (table["network"] == level)]
        if rows.empty:
            continue
        codes = rows["country"] if level == "country" else _provinces(rows)
        regions = known_regions(level).reindex(codes.to_numpy()).set_axis(rows.index)
        regions = regions[regions["name"].notna()]
        if regions.empty:
            continue
        if level == "country":
            centres = geography.countries().set_index("country").loc[codes[regions.index]]
            table.loc[regions.index, ["lat", "lon"]] = centres[["lat", "lon"]].to_numpy()
        else:
            shapes = regions["geometry"].to_numpy()
            middle = shapely.centroid(shapes)
            inside = np.where(
                shapely.contains(shapes, middle), middle, shapely.point_on_surface(shapes)
            )
            table.loc[regions.index, ["lon", "lat"]] = shapely.get_coordinates(inside).round(3)
            table.loc[regions.index, "country"] = regions["parent"]
        reason = f"is a {level}, and is placed at its centre"
        log.assume("station", reason, f"station {regions.index[0]}", len(regions))


def _provinces(rows: pd.DataFrame) -> pd.Series:
    """Each name's one province: in the stated country, or in the one that has most of the names."""
    parents = known_regions("province")["parent"]
    found = [codes_named("province", name) for name in rows["name"]]
    votes = pd.Series(
        [c for codes in found for c in set(parents[codes])], dtype="str"
    ).value_counts()
    leads = len(votes) and 2 * votes.iloc[0] > len(rows) and (votes == votes.iloc[0]).sum() == 1
    codes = []
    for candidates, stated in zip(found, rows["country"], strict=True):
        country = stated or (votes.index[0] if leads else "")
        fitting = [code for code in candidates if parents[code] == country]
        codes.append(fitting[0] if len(fitting) == 1 else "")
    return pd.Series(codes, rows.index)


def warn_of_wrong_country(table: pd.DataFrame, log: Log) -> None:
    """Warn of positions far from the country that is stated with them."""
    table = table[table["lat"].notna() & (table["country"] != "")]
    if table.empty:
        return
    table = table[geography.country_at(table["lat"], table["lon"]) != table["country"]]
    shapes = (
        geography.countries().set_index("country").geometry.reindex(table["country"]).to_numpy()
    )
    lat, lon = table["lat"].to_numpy(), table["lon"].to_numpy()
    outside = shapely.distance(shapes, shapely.points(lon, lat)) > _OUTSIDE_DEGREES
    swapped = outside & shapely.dwithin(shapes, shapely.points(lat, lon), _OUTSIDE_DEGREES)
    for wrong, hint in [
        (swapped, "latitude and longitude seem to be swapped"),
        (outside & ~swapped, "a minus sign may be missing"),
    ]:
        if wrong.any():
            reason = f"its position is not in its country; {hint}"
            log.warn("station", reason, f"station {table.index[wrong][0]}", int(wrong.sum()))
