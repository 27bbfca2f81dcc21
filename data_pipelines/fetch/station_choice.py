"""Which of a list's stations a request means."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from data_pipelines.errors import Remedy, UserError
from data_pipelines.fetch.remote import Remote
from data_pipelines.fetch.request import Request
from data_pipelines.ingest.log import Log
from data_pipelines.ingest.options import Options
from data_pipelines.ingest.stations import describe_stations, read_station_list
from data_pipelines.wording import years_in_words

LONG_RECORD = 0.75
"""The share of the years that a long record spans: a comparison needs as much of each period."""
LIST_DAYS = 7
"""How long a station list is used before the server is asked for a newer one."""


@dataclass(frozen=True)
class Selection:
    """The weather files of a request.

    ``stations`` has name, lat, lon and country by id, or is None if only the data can tell.
    ``holds_short_records`` says that the files have stations which must be left out after
    reading. ``is_bundle`` says that the one file is an archive to pick the stations' files from.
    ``units`` are those of variables whose files do not name them. ``station_list`` is None
    where places are asked for by position.
    """

    files: list[Remote]
    station_list: Remote | None
    stations: pd.DataFrame | None
    holds_short_records: bool = False
    is_bundle: bool = False
    units: dict[str, str] | None = None
    #: The last year that NOAA's inventory gives for each station.
    last_years: pd.Series | None = None


def stations_in_place(path: Path, request: Request, spans: pd.DataFrame | None) -> pd.DataFrame:
    """The stations of a list that lie in the requested place, as the dataset will describe them.

    ``spans`` narrows them to its ids, and gives the ``first`` and ``last`` year of each.
    """
    listed = read_station_list(path, Options()).drop_duplicates("station")
    # An id becomes part of a file's name.
    listed = listed[listed["station"].str.fullmatch(r"[0-9A-Za-z_-]{11}")]
    if spans is None:
        listed = listed.assign(last=request.span[1])
    else:
        listed = listed.drop(columns=["first", "last"]).join(spans, on="station", how="inner")
    if listed.empty:
        return listed.set_index("station")
    table = describe_stations(listed, None, Log())
    if request.countries:
        table = table[table["country"].isin(request.countries)]
    return table[request.box.holds(table["lat"], table["lon"])] if request.box else table


def years_covered(spans: pd.DataFrame, request: Request) -> pd.DataFrame:
    """True by id and requested year where the id reports. Years that no id reaches are left out."""
    first, last = int(spans["first"].min()), int(spans["last"].max())
    years = np.arange(max(request.span[0], first), min(request.span[1], last) + 1)
    if not len(years):
        raise UserError(f"{request.source} runs from {first} to {last}. Choose years in that span.")
    inside = (spans[["first"]].to_numpy() <= years) & (years <= spans[["last"]].to_numpy())
    return pd.DataFrame(inside, spans.index, years)


def wanted(covered: pd.DataFrame, request: Request) -> pd.Series:
    """Which rows of ``years_covered`` are long enough for the request."""
    return covered.any(axis=1) if request.all_stations else covered.mean(axis=1) >= LONG_RECORD


def require_stations(stations: pd.DataFrame, request: Request) -> pd.DataFrame:
    """The stations' names and places, or a message that says how to find some."""
    if stations.empty:
        years = years_in_words(*request.span)
        record = "data in" if request.all_stations else f"a record that spans {LONG_RECORD:.0%} of"
        remedies = [] if request.all_stations else [Remedy("all_stations")]
        raise UserError(
            f"No {request.source} station in {request.place} has {record} {years}. "
            "Try other years, a larger place or another source.",
            *remedies,
        )
    return stations[["name", "lat", "lon", "country"]]
