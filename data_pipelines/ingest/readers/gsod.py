"""NOAA's Global Surface Summary of the Day, as CSV or in the older fixed-width ``.op`` files."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from data_pipelines.errors import UserError
from data_pipelines.files.archives import Member
from data_pipelines.ingest.noaa_sources import GSOD
from data_pipelines.ingest.readers import synoptic
from data_pipelines.ingest.readers.fixed_width import FixedWidth
from data_pipelines.ingest.readers.noaa_tables import POSITION, read_fields, stations_of
from data_pipelines.ingest.records import Reader, Reading, Records, calendar_dates
from data_pipelines.ingest.units import convert

# Header: variable, unit, code for missing, positions in an .op line.
COLUMNS = {
    "TEMP": ("temperature", "°F", 9999.9, (25, 30)),
    "DEWP": ("dew_point", "°F", 9999.9, (36, 41)),
    "WDSP": ("wind_speed", "knots", 999.9, (79, 83)),
    "MAX": ("temperature_max", "°F", 9999.9, (103, 108)),
    "MIN": ("temperature_min", "°F", 9999.9, (111, 116)),
    "PRCP": ("precipitation", "inches", 99.99, (119, 123)),
}
OP_TEXTS = {"STATION": (1, 12), "PRCP_ATTRIBUTES": (124, 124), "FRSHTT": (133, 138)}
OP_DATE = ((15, 18), (19, 20), (21, 22))
OP_HEADER, OP_WIDTH = b"STN--- WBAN", 138
ID_LENGTH = 11


def _finish(
    records: Records,
    numbers: dict[str, np.ndarray],
    texts: dict[str, pd.Categorical],
    reading: Reading,
) -> Records:
    ids = records.stations["station"].str.replace(r"[ \-]", "", regex=True).str.zfill(ID_LENGTH)
    odd = ids[~ids.str.fullmatch(rf"\w{{{ID_LENGTH}}}")]
    if len(odd):
        raise UserError(
            f"{records.origin}: '{odd.iloc[0]}' is not a GSOD station id. A spreadsheet may have "
            "rounded it; use the file as NOAA gives it."
        )
    records.stations = records.stations.assign(station=ids, network="gsod")
    for header, (name, unit, missing, _) in COLUMNS.items():
        if header in numbers:
            values = np.where(numbers[header] == missing, np.nan, numbers[header])
            records.values[name] = convert(values, name, unit)
    if "PRCP" in numbers and "PRCP_ATTRIBUTES" in texts:
        synoptic.apply_precipitation_flags(records, texts["PRCP_ATTRIBUTES"], reading.log)
    elif records.values.pop("precipitation", None) is not None:
        reason = "without PRCP_ATTRIBUTES, a zero in PRCP may be a day that was not measured"
        reading.log.drop("column", reason, records.origin)
    if "FRSHTT" in texts:
        synoptic.add_rainy_days(records, texts["FRSHTT"], reading.log)
    return records


def _read_csv(member: Member, reading: Reading) -> Iterator[Records]:
    fields = read_fields(member, reading, [*OP_TEXTS, "DATE", "NAME"], [*COLUMNS, *POSITION])
    synoptic.require_days(fields.step, member.name)
    records = Records("day", *stations_of(fields), fields.dates, {}, member.name)
    yield _finish(records, fields.numbers, fields.texts, reading)


def _read_op(member: Member, reading: Reading) -> Iterator[Records]:
    lines = FixedWidth(member, OP_WIDTH, OP_WIDTH, OP_HEADER)
    texts = {header: lines.text(*span) for header, span in OP_TEXTS.items()}
    numbers = {header: lines.numbers(*span) for header, (*_, span) in COLUMNS.items()}
    dates = calendar_dates(*(lines.numbers(*span).astype(int) for span in OP_DATE))
    if np.isnat(dates).any():
        raise UserError(f"{member.name} has a date that the calendar does not have.")
    stations = pd.DataFrame({"station": texts["STATION"].categories})
    records = Records("day", stations, texts["STATION"].codes.astype(int), dates, {}, member.name)
    yield _finish(records, numbers, texts, reading)


CSV = Reader(
    "NOAA GSOD",
    lambda head: (
        head.has("STATION", "DATE")
        and (head.has("FRSHTT") or head.has("TEMP_ATTRIBUTES") or head.has("WDSP", "DEWP", "MXSPD"))
    ),
    _read_csv,
    GSOD,
    header_lines=1,
)
OP = Reader(
    "NOAA GSOD (.op)",
    lambda head: OP_HEADER in head.first_line[:16],
    _read_op,
    GSOD,
    header_lines=1,
)
