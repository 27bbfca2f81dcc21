"""GHCN-Daily and its summaries, GSOM and GSOY: one file holds all the years of a station."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import pandas as pd

from data_pipelines.errors import UserError
from data_pipelines.fetch import station_choice
from data_pipelines.fetch.downloader import Downloader
from data_pipelines.fetch.remote import Remote, days_ago, settled
from data_pipelines.fetch.request import Request
from data_pipelines.fetch.services import GHCN, NCEI
from data_pipelines.fetch.station_choice import Selection
from data_pipelines.ingest.readers.ghcn_daily import ELEMENTS
from data_pipelines.ingest.readers.ghcn_units import unit_of

_TEMPERATURE = {"TAVG", "TMAX", "TMIN"}
_READ = _TEMPERATURE | {"PRCP", "AWND", "TSUN"}
# Stated, so that one station's faulty numbers are not taken for evidence of other units.
_METRIC = {name: unit for code, (name, _) in ELEMENTS.items() if (unit := unit_of(code, "metric"))}
#: NCEI has kept the summaries under both names.
_OTHER_FOLDERS = {"gsom": "global-summary-of-the-month", "gsoy": "global-summary-of-the-year"}


def _list(name: str, starts: str) -> Remote:
    return Remote(GHCN, name, f"lists/{name}", days_ago(station_choice.LIST_DAYS), starts)


def _inventory(path: Path, elements: set[str]) -> Iterator[tuple[str, int, int]]:
    with path.open(encoding="latin-1") as lines:
        for line in lines:
            first, last = line[36:40], line[41:45]
            if line[31:35] in elements and first.isdecimal() and last.isdecimal():
                yield line[:11], int(first), int(last)


def _stations(request: Request, downloader: Downloader) -> tuple[Selection, pd.Index]:
    """Select stations by their record of temperature, since two thirds measure only rain."""
    station_list = _list("ghcnd-stations.txt", r"^\S{11} +-?\d+\.\d+ +-?\d+\.\d+")
    inventory = _list("ghcnd-inventory.txt", r"^\S{11} .{18} \w{4} \d{4} \d{4}")
    elements = _READ if request.all_stations else _TEMPERATURE
    rows = pd.DataFrame(
        _inventory(downloader.require(inventory), elements), columns=["station", "first", "last"]
    )
    if rows.empty:
        raise UserError(f"{inventory.url} lists no station with temperatures.")
    spans = rows.groupby("station").agg({"first": "min", "last": "max"})
    spans = spans[station_choice.wanted(station_choice.years_covered(spans, request), request)]
    stations = station_choice.stations_in_place(downloader.require(station_list), request, spans)
    stations = station_choice.require_stations(stations, request)
    last_years = spans["last"].reindex(stations.index)
    return Selection([], station_list, stations, last_years=last_years), stations.index


def select_daily(request: Request, downloader: Downloader) -> Selection:
    """One compressed file for each station. They may or may not have a header."""
    chosen, ids = _stations(request, downloader)
    fresh_after = settled(request.span[1])
    files = [
        Remote(
            GHCN,
            f"csv.gz/by_station/{station}.csv.gz",
            f"ghcn-daily/{station}.csv.gz",
            fresh_after,
            starts=f"^ID,DATE|^{station},",
        )
        for station in ids
    ]
    return replace(chosen, files=files)


def select_summaries(request: Request, downloader: Downloader) -> Selection:
    """For the world, one archive in place of thousands of requests, if NCEI serves it."""
    chosen, ids = _stations(request, downloader)
    product = request.source

    def file(folder: str, name: str, starts: str = "") -> Remote:
        return Remote(
            NCEI,
            f"data/{product}/{folder}/{name}",
            f"{product}/{name}",
            settled(request.span[1]),
            starts,
            other_path=f"data/{_OTHER_FOLDERS[product]}/{folder}/{name}",
        )

    if request.is_worldwide:
        bundle = file("archive", f"{product}-latest.tar.gz")
        if downloader.cache.holds(bundle) or downloader.typical_size([bundle]):
            return replace(chosen, files=[bundle], is_bundle=True, units=_METRIC)
    files = [file("access", f"{station}.csv", "STATION.*DATE") for station in ids]
    return replace(chosen, files=files, units=_METRIC)
