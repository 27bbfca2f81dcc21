"""GHCN with a column for each element: daily files, GSOM, GSOY, and Climate Data Online exports."""

import re
from collections.abc import Iterator

import numpy as np
import pandas as pd

from data_pipelines.files.archives import Member
from data_pipelines.ingest.file_head import FileHead
from data_pipelines.ingest.log import Log
from data_pipelines.ingest.noaa_sources import GHCN_DAILY, GSOM, GSOY
from data_pipelines.ingest.readers.ghcn_daily import ELEMENTS, MISSING, STATION_ID, flagged
from data_pipelines.ingest.readers.ghcn_units import WITNESSES, unit_of, unit_system
from data_pipelines.ingest.readers.noaa_tables import (
    NAMES,
    POSITION,
    read_fields,
    stations_of,
    where_text,
)
from data_pipelines.ingest.records import Reader, Reading, Records
from data_pipelines.ingest.table.headers import Column, with_stated_unit
from data_pipelines.ingest.units import convert

# The summaries' day counts and degree days have other thresholds than ours, and are not read.
SOURCES = {"day": GHCN_DAILY, "month": GSOM, "year": GSOY}
MISSING_CODES = (MISSING, -999.9)
ATTRIBUTES = {element: f"{element}_ATTRIBUTES" for element in ELEMENTS}
# A daily value's attributes are its measurement, quality and source flags, joined by commas.
_FAILED = r"[^,]*,\s*[^,\s].*"
_PRESUMED_ZERO = r"P,.*"
_FROM_GSOD = r"[^,]*,[^,]*,S(?:,.*)?"


def _read(member: Member, reading: Reading) -> Iterator[Records]:
    texts = ["STATION", "DATE", *NAMES, *ATTRIBUTES.values()]
    fields = read_fields(member, reading, texts, [*ELEMENTS, *WITNESSES, *POSITION])
    reading.sources.append(SOURCES[fields.step])
    reading.headers.update(fields.header)
    stations, codes = stations_of(fields)
    stations["station"] = stations["station"].str.removeprefix("GHCND:")
    stations["fips"] = stations["station"].str[:2]
    records = Records(fields.step, stations, codes, fields.dates, {}, member.name)
    records.offer_midpoint = fields.step == "day"

    units = {}
    for element in (element for element in ELEMENTS if element in fields.numbers):
        values = fields.numbers[element]
        values = np.where(np.isin(values, MISSING_CODES), np.nan, values)
        if fields.step == "day" and ATTRIBUTES[element] in fields.texts:
            attributes = fields.texts[ATTRIBUTES[element]]
            values[_flagged(element, values, attributes, records, reading.log)] = np.nan
        fields.numbers[element] = values
        units[element] = with_stated_unit(
            Column(element, ELEMENTS[element][0]), reading.options
        ).unit

    is_open = any(unit is None and unit_of(element, "metric") for element, unit in units.items())
    system = unit_system(fields, member.name, reading) if is_open else "metric"
    for element, stated in units.items():
        name, stored = ELEMENTS[element]
        unit = stated or unit_of(element, system) or stored
        records.values[name] = convert(fields.numbers[element], name, unit, records.days)
    yield records


def _flagged(
    element: str, values: np.ndarray, attributes: pd.Categorical, records: Records, log: Log
) -> np.ndarray:
    failed, presumed_zero, from_gsod = (
        where_text(attributes, pattern) & ~np.isnan(values)
        for pattern in (_FAILED, _PRESUMED_ZERO, _FROM_GSOD)
    )
    dry = (values == 0) & (element == "PRCP")
    return flagged(failed, presumed_zero, from_gsod & dry, records.place, log)


def _reader(name: str, date_pattern: str) -> Reader:
    def recognises(head: FileHead) -> bool:
        # The id tells it from someone's own table that happens to have TMAX or PRCP.
        row = head.first_row
        return bool(
            re.fullmatch(f"(GHCND:)?{STATION_ID}", row.get("STATION", ""))
            and re.fullmatch(date_pattern, row.get("DATE", ""))
            and any(head.has(element) for element in ELEMENTS)
        )

    return Reader(name, recognises, _read, header_lines=1)


YEARLY = _reader("NOAA GSOY", r"\d{4}")
MONTHLY = _reader("NOAA GSOM", r"\d{4}-\d\d|[A-Za-z]{3}-\d\d")
DAILY = _reader("NOAA GHCN-Daily (wide, or from Climate Data Online)", r".+")
