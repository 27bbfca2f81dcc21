"""One site under several GSOD ids.

An id is a USAF number and a WBAN number, and either may change while the instruments stay. Both
kinds of number are also given to other places later, so a shared number alone proves nothing.
"""

from itertools import combinations

import pandas as pd
from scipy.cluster.hierarchy import DisjointSet

from data_pipelines.ingest.log import Log
from data_pipelines.places.geography import distance_km

NO_USAF, NO_WBAN = "999999", "99999"
SAME_SITE_KM = 5.0
SAME_SITE_HEIGHT_M = 50.0


def site_of_each_id(stations: pd.DataFrame, log: Log) -> pd.Series:
    """For each id the id of its site, which is the one with the latest and longest record.

    The result is ordered so that ids whose days should be preferred come first.
    """
    ranked = stations.sort_values(["last", "months"], ascending=False, kind="stable")
    candidates = ranked[(ranked["network"] == "gsod") & ranked["lat"].notna()]
    places = {
        str(station): place
        for station, *place in candidates[["lat", "lon", "elevation"]].itertuples()
    }
    sharing: dict[str, list[str]] = {}
    for station in places:
        for number in {station[:6], station[6:]} - {NO_USAF, NO_WBAN}:
            sharing.setdefault(number, []).append(station)

    sites = DisjointSet(ranked.index)
    for one, other in (pair for ids in sharing.values() for pair in combinations(ids, 2)):
        (lat, lon, height), (other_lat, other_lon, other_height) = places[one], places[other]
        is_near = distance_km(lat, lon, other_lat, other_lon) <= SAME_SITE_KM
        if is_near and not abs(height - other_height) > SAME_SITE_HEIGHT_M:
            sites.merge(one, other)

    ids = ranked.index.to_series()
    site = ids.groupby([sites[station] for station in ids]).transform("first")
    merged = site[site != ids]
    if len(merged):
        reason = (
            f"is one site with another id: they share a number and lie within {SAME_SITE_KM:g} km"
        )
        log.assume("station", reason, f"{merged.index[0]} joins {merged.iloc[0]}", len(merged))
    return site
