"""GSOD: a file for each station and year on AWS, and an archive of each year at NCEI."""

from pathlib import Path

import pandas as pd

from data_pipelines.fetch import station_choice
from data_pipelines.fetch.downloader import Downloader
from data_pipelines.fetch.remote import Remote, days_ago, settled
from data_pipelines.fetch.request import Request
from data_pipelines.fetch.services import GSOD, ISD, NCEI
from data_pipelines.fetch.station_choice import Selection
from data_pipelines.ingest.log import Log
from data_pipelines.ingest.sites import site_of_each_id

FIRST_YEAR, LAST_YEAR = 1929, 2025


def _spans(path: Path) -> pd.DataFrame:
    """The first and last year of each id. The list is of ISD, which starts earlier than GSOD."""
    table = pd.read_csv(path, dtype=str, encoding="latin-1", on_bad_lines="skip")
    table.index = pd.Index(table["USAF"] + table["WBAN"], name="station")
    first, last = (pd.to_numeric(table[end].str[:4], errors="coerce") for end in ("BEGIN", "END"))
    # Copies of the list differ in age, and an id that reported when one was made may have gone on.
    last = last.mask(last == last.max(), LAST_YEAR)
    spans = pd.DataFrame(
        {"first": first.clip(lower=FIRST_YEAR), "last": last.clip(upper=LAST_YEAR)}
    )
    return spans[~spans.index.duplicated()].dropna()


def _archive(year: int) -> Remote:
    path = f"data/global-summary-of-the-day/archive/{year}.tar.gz"
    return Remote(NCEI, path, f"gsod/{year}.tar.gz", settled(year))


def _station_year(station: str, year: int) -> Remote:
    path = f"{year}/{station}.csv"
    return Remote(GSOD, path, f"gsod/{path}", settled(year), starts="STATION.*TEMP")


def select(request: Request, downloader: Downloader) -> Selection:
    """Archives for the world, since they are compressed, and single files for a part of it."""
    name, age = "isd-history.csv", days_ago(station_choice.LIST_DAYS)
    station_list = Remote(ISD, name, f"lists/{name}", age, starts="USAF.*WBAN.*BEGIN.*END")
    path = downloader.require(station_list)
    spans = _spans(path)
    covered = station_choice.years_covered(spans, request)
    ids = station_choice.stations_in_place(path, request, spans[covered.any(axis=1)])
    # A site that changed its id has a long record, although none of its ids has.
    sites = site_of_each_id(ids.assign(network="gsod"), Log()) if len(ids) else ids["name"]
    is_wanted = station_choice.wanted(covered.loc[sites.index].groupby(sites).any(), request)
    stations = station_choice.require_stations(ids.loc[is_wanted.index[is_wanted]], request)

    if request.is_worldwide:
        archives = [_archive(int(year)) for year in covered.columns]
        if any(map(downloader.cache.holds, archives)) or downloader.typical_size(archives):
            return Selection(archives, station_list, stations, not request.all_stations)
        downloader.notes.append(
            "NCEI is not serving its yearly archives, so the stations come one by one from AWS, "
            "which is a larger download."
        )
    chosen = covered.loc[sorted(sites.index[sites.isin(stations.index)])]
    files = [
        _station_year(station, int(year))
        for year, reports in zip(chosen.columns, chosen.to_numpy().T, strict=True)
        for station in chosen.index[reports]
    ]
    return Selection(files, station_list, stations)
