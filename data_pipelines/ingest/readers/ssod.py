"""NOAA's Synoptic Summary of the Day, version 2, which succeeds GSOD and is metric."""

from collections.abc import Iterator

import numpy as np

from data_pipelines.files.archives import Member
from data_pipelines.ingest.noaa_sources import SSOD
from data_pipelines.ingest.readers import synoptic
from data_pipelines.ingest.readers.noaa_tables import NAMES, POSITION, read_fields, stations_of
from data_pipelines.ingest.records import Reader, Reading, Records

COLUMNS = {
    "MEAN_TEMPERATURE": "temperature",
    "MEAN_DEW_POINT_TEMPERATURE": "dew_point",
    "MEAN_WIND_SPEED": "wind_speed",
    "MAX_TEMPERATURE": "temperature_max",
    "MIN_TEMPERATURE": "temperature_min",
    "TOTAL_PRECIPITATION": "precipitation",
}
PRECIPITATION_FLAG = "TOTAL_PRECIPITATION_MEASUREMENT_CODE"
WEATHER_SEEN = "OBSERVED_PRES_WX"
MISSING = -9999.9


def _read(member: Member, reading: Reading) -> Iterator[Records]:
    texts = ["STATION", "DATE", *NAMES, PRECIPITATION_FLAG, WEATHER_SEEN]
    fields = read_fields(member, reading, texts, [*COLUMNS, *POSITION])
    synoptic.require_days(fields.step, member.name)
    values = {
        name: np.where(fields.numbers[header] == MISSING, np.nan, fields.numbers[header])
        for header, name in COLUMNS.items()
        if header in fields.numbers
    }
    stations, codes = stations_of(fields)
    stations["fips"] = stations["station"].str[:2]
    records = Records("day", stations, codes, fields.dates, values, member.name)
    synoptic.apply_precipitation_flags(records, fields.texts[PRECIPITATION_FLAG], reading.log)
    if WEATHER_SEEN in fields.texts:
        synoptic.add_rainy_days(records, fields.texts[WEATHER_SEEN], reading.log)
    yield records


CSV = Reader(
    "NOAA SSOD",
    lambda head: head.has("STATION", "DATE", "TOTAL_PRECIPITATION", PRECIPITATION_FLAG),
    _read,
    SSOD,
    header_lines=1,
)
