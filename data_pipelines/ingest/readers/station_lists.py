"""NOAA's lists of stations: ``isd-history.csv``, the GHCNh list, and GHCN-Daily's two lists."""

import re
from collections.abc import Iterator

import pandas as pd

from data_pipelines.files.archives import Member
from data_pipelines.ingest.log import Log
from data_pipelines.ingest.readers.fixed_width import FixedWidth
from data_pipelines.ingest.readers.ghcn_daily import STATION_ID
from data_pipelines.ingest.readers.noaa_tables import POSITION, read_fields
from data_pipelines.ingest.records import Reader, Reading
from data_pipelines.ingest.sites import NO_USAF

# CTRY is a FIPS code, in which GM is Germany and CH is China. ISO_CODE is true ISO alpha-2.
ISD_TEXTS = {"USAF": "usaf", "WBAN": "wban", "STATION_NAME": "name", "CTRY": "fips", "END": "end"}
ISD_NUMBERS = {"LAT": "lat", "LON": "lon", "ELEV(M)": "elevation"}
GHCNH_TEXTS = {"GHCN_ID": "station", "NAME": "name", "ISO_CODE": "country"}
GHCND_NUMBERS = {"lat": (13, 20), "lon": (22, 30), "elevation": (32, 37)}
GHCND_ID, GHCND_NAME = (1, 11), (42, 71)
_GHCND_LINE = re.compile(rf"{STATION_ID} [ \-\d.]{{8}} [ \-\d.]{{9}} ([A-Z]\w{{3}} )?".encode())


def _table(
    member: Member, reading: Reading, texts: dict[str, str], numbers: dict[str, str]
) -> pd.DataFrame:
    fields = read_fields(member, reading, list(texts), list(numbers))
    table = pd.DataFrame(fields.texts).astype("str").assign(**fields.numbers)
    return table.rename(columns=texts | numbers)


def _without_placeholders(table: pd.DataFrame, log: Log) -> pd.DataFrame:
    bogus = table["name"].str.startswith("BOGUS").to_numpy(bool)
    reason = "a station list has a placeholder, named BOGUS"
    log.drop_where(bogus, "row", reason, lambda row: f"station {table['station'].iloc[row]}")
    return table[~bogus]


def _read_isd(member: Member, reading: Reading) -> Iterator[pd.DataFrame]:
    table = _table(member, reading, ISD_TEXTS, ISD_NUMBERS)
    table["usaf"] = table["usaf"].str.zfill(6)
    table["station"] = table["usaf"] + table["wban"].str.zfill(5)
    table = _without_placeholders(table, reading.log)
    yield table
    # People key their own tables by the USAF number alone. Its latest holder describes it.
    latest = table.sort_values("end", kind="stable") if "end" in table else table
    latest = latest[latest["usaf"] != NO_USAF].drop_duplicates("usaf", keep="last")
    yield latest.assign(station=latest["usaf"])


def _read_ghcnh(member: Member, reading: Reading) -> Iterator[pd.DataFrame]:
    table = _table(member, reading, GHCNH_TEXTS, POSITION)
    yield _without_placeholders(table.assign(fips=table["station"].str[:2]), reading.log)


def _read_ghcnd(member: Member, reading: Reading) -> Iterator[pd.DataFrame]:
    lines = FixedWidth(member, GHCND_NAME[1], GHCND_NUMBERS["elevation"][1])
    table = pd.DataFrame({"station": lines.text(*GHCND_ID)}).astype("str")
    line = _GHCND_LINE.match(member.first_line)
    is_inventory = bool(line and line[1])
    for name in ["lat", "lon"] if is_inventory else GHCND_NUMBERS:
        table[name] = lines.numbers(*GHCND_NUMBERS[name])
    if not is_inventory:
        table["name"] = lines.text(*GHCND_NAME).astype("str")
    yield table.drop_duplicates("station").assign(fips=table["station"].str[:2])


ISD = Reader(
    "NOAA's ISD station list", lambda head: head.has("USAF", "WBAN", "STATION_NAME"), _read_isd
)
GHCNH = Reader(
    "NOAA's GHCNh station list", lambda head: head.has("GHCN_ID", "NAME", "LATITUDE"), _read_ghcnh
)
GHCND = Reader(
    "NOAA's GHCN-Daily station list",
    lambda head: bool(_GHCND_LINE.match(head.first_line)),
    _read_ghcnd,
)
