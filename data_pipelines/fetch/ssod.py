"""SSOD. Its station list has no years and its archives change name, so the server is listed."""

import re
from datetime import date

import pandas as pd

from data_pipelines.errors import UserError
from data_pipelines.fetch import station_choice
from data_pipelines.fetch.downloader import Downloader
from data_pipelines.fetch.listing import Entry
from data_pipelines.fetch.remote import Remote, days_ago
from data_pipelines.fetch.request import Request
from data_pipelines.fetch.services import NCEI
from data_pipelines.fetch.station_choice import Selection
from data_pipelines.weather.periods import format_years

_BUCKET = "oa/synoptic-summary-of-the-day/"
_LIST = "oa/global-historical-climatology-network/hourly/doc/ghcnh-station-list.csv"
_ARCHIVE = re.compile(r"v2/archive/ssod_v[\d.]+_d(\d{4})_c(\d{8})\.tar\.gz")
_STATION_YEAR = re.compile(r"v2/access/by-year/\d{4}/csv/SSOD_([\w-]{11})_(\d{4})\.csv")


def _remote(entry: Entry, name: str, starts: str = "") -> Remote:
    return Remote(NCEI, _BUCKET + entry.key, f"ssod/{name}", entry.modified, starts, entry.size)


def _archives(downloader: Downloader, years: range) -> list[Remote]:
    """The most recently created archive of each year."""
    entries = downloader.listed(NCEI, _BUCKET, ["v2/archive/"])
    named = [(match, entry) for entry in entries if (match := _ARCHIVE.fullmatch(entry.key))]
    newest = {int(match[1]): entry for match, entry in sorted(named, key=lambda pair: pair[0][2])}
    if not newest.keys() & set(years):
        raise UserError(f"NOAA lists no SSOD archive for {format_years(years)}.")
    return [_remote(newest[year], f"{year}.tar.gz") for year in years if year in newest]


def _station_years(
    downloader: Downloader, ids: pd.Index, years: range
) -> dict[tuple[str, int], Entry]:
    """The files that these stations have. Ids start with their country, which narrows the lists."""
    starts = sorted(set(ids.str[:2]))
    prefixes = [f"v2/access/by-year/{year}/csv/SSOD_{start}" for year in years for start in starts]
    return {
        (match[1], int(match[2])): entry
        for entry in downloader.listed(NCEI, _BUCKET, prefixes)
        if (match := _STATION_YEAR.fullmatch(entry.key)) and match[1] in ids
    }


def select(request: Request, downloader: Downloader) -> Selection:
    """Archives for the world, since they are compressed, and single files for a part of it."""
    age = days_ago(station_choice.LIST_DAYS)
    station_list = Remote(NCEI, _LIST, "lists/ghcnh-station-list.csv", age, starts="GHCN_ID")
    path = downloader.require(station_list)
    years = range(request.span[0], min(request.span[1], date.today().year) + 1)
    if request.is_worldwide:
        return Selection(_archives(downloader, years), station_list, None, not request.all_stations)

    stations = station_choice.stations_in_place(path, request, None)
    entries = _station_years(downloader, stations.index, years)
    found = pd.DataFrame(list(entries), columns=["station", "year"])
    covered = pd.crosstab(found["station"], found["year"]).reindex(columns=years, fill_value=0) > 0
    is_wanted = station_choice.wanted(covered, request)
    stations = station_choice.require_stations(stations.loc[covered.index[is_wanted]], request)
    files = [
        _remote(entry, f"{year}/{station}.csv", starts="STATION.*mean_temperature")
        for (station, year), entry in entries.items()
        if station in stations.index
    ]
    return Selection(files, station_list, stations)
