"""Summaries: the monthly sums of some input, in a form that can be stored and combined.

A summary's table has ``station``, ``year`` and ``month`` (0 for a whole year) and, for each
variable, a sum and a mask whose bit d − 1 says that day d is in the sum. So a month that is
spread over files can be put together, and the completeness rule is applied only at the end.
Months summed from days also have the ``DAILY_DETAIL`` that the year's extremes need.
"""

import json
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from data_pipelines import limits
from data_pipelines.errors import Remedy, remedies_from
from data_pipelines.files.storage import replacing
from data_pipelines.ingest import quality
from data_pipelines.ingest.derive import with_derived
from data_pipelines.ingest.log import Log
from data_pipelines.ingest.records import Records
from data_pipelines.sources import Source, decode_sources, encode_sources
from data_pipelines.weather.variables import VARIABLES, Variable, own_variable

MASK = ":days"
# The mask of a value that the input gives for the whole month or year.
GIVEN = np.uint32(2**32 - 1)
#: For a variable, more columns: each one's suffix, and how two parts of a month combine. ``each``
#: holds the amounts of 31 days as float32, with 0 where there is none.
DAILY_DETAIL: dict[str, dict[str, np.ufunc]] = {
    "temperature_max": {"highest": np.fmax, "squares": np.add},
    "precipitation": {"each": np.add},
}
_EACH_DAY = pa.binary(31 * 4)
_KEYS = pa.schema({"station": pa.string(), "year": pa.int16(), "month": pa.int8()})


@dataclass
class Summary:
    """Tables of sums, and all else that was learnt from the input.

    Rows of ``stations`` that came with weather have ``first`` and ``last`` years and ``months``.
    ``failures`` are the causes and remedies of the files that could not be read.
    """

    tables: list[pa.Table] = field(default_factory=list)
    stations: list[pd.DataFrame] = field(default_factory=list)
    log: Log = field(default_factory=Log)
    sources: list[Source] = field(default_factory=list)
    failures: list[tuple[str, tuple[Remedy, ...]]] = field(default_factory=list)
    headers: set[str] = field(default_factory=set)
    uses_station_list: bool = False
    rows: int = 0  # that were kept
    own: list[tuple[str, Variable]] = field(default_factory=list)

    def add_records(self, records: Records) -> None:
        """Check the records and add their sums."""
        limits.checkpoint()
        for name in [name for name in records.values if name in VARIABLES]:
            if VARIABLES[name].kind == "extreme" and records.step != "year":
                del records.values[name]
                self.log.drop("column", f"{name} is read only from yearly tables", records.origin)
        records = quality.check(records, self.log)
        self.rows += len(records.codes)
        stations = records.stations.reset_index(drop=True)
        if not len(records.codes):
            return
        columns = _sum_months(records)
        codes = columns.pop("code")
        ids = pa.array(stations["station"], pa.string()).take(pa.array(codes))
        self.tables.append(pa.table({"station": ids, **columns}))
        years = (
            pd.Series(columns["year"]).groupby(codes).agg(first="first", last="last", months="size")
        )
        self.stations.append(stations.join(years, how="inner"))

    def fail(self, message: str, name: str, remedies: tuple[Remedy, ...] = ()) -> None:
        """Count a file that could not be read."""
        self.failures.append((message, remedies))
        self.log.add("dropped", "file", message.replace(name, "the file"), 1, name, remedies)

    def extend(self, other: "Summary") -> None:
        """Add everything in another summary."""
        self.tables += other.tables
        self.stations += other.stations
        self.log.extend(other.log.rows())
        self.sources = list(dict.fromkeys(self.sources + other.sources))
        self.own = list(dict.fromkeys(self.own + other.own))
        self.rows += other.rows
        self.failures += other.failures
        self.headers |= other.headers
        self.uses_station_list |= other.uses_station_list

    def require_room(self) -> None:
        """Refuse to go on when many files, each within the limits, add up to too much."""
        if (allowed := limits.files()).shared:
            rows = max(sum(map(len, self.tables)), sum(map(len, self.stations)))
            allowed.require(rows, allowed.rows, "The files have over {} rows", "Give fewer of them")

    def station_table(self) -> pd.DataFrame:
        """All rows of ``stations``, with every column that they can have."""
        text, numbers = (
            ["station", "name", "country", "fips", "network"],
            ["lat", "lon", "elevation"],
        )
        table = pd.concat(self.stations or [pd.DataFrame()], ignore_index=True)
        table = table.reindex(columns=[*text, *numbers, "first", "last", "months"])
        table = table.astype({name: "str" if name in text else float for name in table})
        return table.mask(table.isin([""]))

    def save(self, path: Path) -> None:
        """Write the summary as one Parquet file, whole or not at all."""
        table = pa.concat_tables([_KEYS.empty_table(), *self.tables], promote_options="default")
        rest = {
            "stations": self.station_table().to_dict("list"),
            "log": self.log.rows(),
            "sources": encode_sources(self.sources),
            "rows": self.rows,
            "failures": self.failures,
            "headers": sorted(self.headers),
            "own": [[name, variable.label, variable.unit] for name, variable in self.own],
        }
        with (
            replacing(path) as temporary,
            pq.ParquetWriter(
                temporary, table.schema, use_dictionary=["station"], write_page_checksum=True
            ) as writer,
        ):
            writer.write_table(table)
            writer.add_key_value_metadata({"hdiv": json.dumps(rest)})


def _sum_months(records: Records) -> dict[str, np.ndarray]:
    """The columns of a summary's table, from sorted records; ``code`` stands for the station."""
    values = with_derived(records.values, records.step, both=records.offer_midpoint)
    months, bits = _months_and_bits(records)
    codes = records.codes
    starts = np.flatnonzero(np.r_[True, (months[1:] != months[:-1]) | (codes[1:] != codes[:-1])])
    year, month = np.divmod(months[starts], 12)
    columns = {
        "code": codes[starts],
        "year": (year + 1970).astype(np.int16),
        "month": ((month + 1) * (records.step != "year")).astype(np.int8),
    }
    for name, column in values.items():
        known = ~np.isnan(column)
        if known.any():
            columns[name] = np.add.reduceat(np.where(known, column, 0.0), starts)
            columns[name + MASK] = np.bitwise_or.reduceat(bits * known, starts)
            if records.step == "day" and name in DAILY_DETAIL:
                columns |= _daily_detail(name, column, bits, starts)
    return columns


def _daily_detail(
    name: str, days: np.ndarray, bits: np.ndarray, starts: np.ndarray
) -> dict[str, np.ndarray]:
    """A variable's columns of ``DAILY_DETAIL``, for months that begin at the rows ``starts``."""
    if name == "temperature_max":
        return {
            f"{name}:highest": np.fmax.reduceat(days, starts),
            f"{name}:squares": np.add.reduceat(np.nan_to_num(days) ** 2, starts),
        }
    each, rained = np.zeros((len(starts), 31), np.float32), np.flatnonzero(days > 0)
    month = np.searchsorted(starts, rained, side="right") - 1
    each[month, np.bitwise_count(bits[rained] - 1)] = days[rained]
    return {f"{name}:each": pa.Array.from_buffers(_EACH_DAY, len(each), [None, pa.py_buffer(each)])}


def _months_and_bits(records: Records) -> tuple[np.ndarray, np.ndarray]:
    """Each row's month since 1970, and its bit in that month's mask."""
    if records.step != "day":
        return records.dates.astype("datetime64[M]").astype(int), np.full(1, GIVEN)
    # Calendar arithmetic is slow, so it is done once for each day and then looked up.
    calendar = np.arange(records.dates.min(), records.dates.max() + 1)
    months = calendar.astype("datetime64[M]")
    bits = np.uint32(1) << (calendar - months).astype(np.uint32)
    offsets = (records.dates - calendar[0]).astype(int)
    return months.astype(int)[offsets], bits[offsets]


def load_without_tables(path: Path) -> Summary:
    """A stored summary, whose tables stay on disk for ``read_variable``."""
    rest = json.loads(pq.read_metadata(path).metadata[b"hdiv"])
    summary = Summary(
        stations=[pd.DataFrame(rest["stations"])],
        sources=decode_sources(rest["sources"]),
        failures=[(cause, remedies_from(remedies)) for cause, remedies in rest["failures"]],
        rows=rest["rows"],
        headers=set(rest["headers"]),
        own=[(name, own_variable(label, unit)) for name, label, unit in rest["own"]],
    )
    summary.log.extend(rest["log"])
    return summary


def is_whole(path: Path) -> bool:
    """Whether a stored summary is there and undamaged."""
    try:
        with pq.ParquetFile(path, page_checksum_verification=True) as file:
            file.scan_contents()
        load_without_tables(path)
    except (OSError, ValueError, KeyError):
        return False
    return True


def has_months(path: Path) -> bool:
    """Whether a stored summary has anything but yearly values."""
    return bool(pq.read_table(path, columns=["month"])["month"].to_numpy().any())


def read_variable(
    paths: Iterable[Path], name: str, detail: Collection[str] = ()
) -> Iterable[tuple[pd.DataFrame, dict[str, np.ndarray]]]:
    """One variable of stored summaries: ``station`` (categorical), year, month, value and days.

    Beside each table are its arrays of ``detail``. Rows that lack them are left out.
    """
    columns = [name, name + MASK, *(f"{name}:{suffix}" for suffix in detail)]
    for path in paths:
        with pq.ParquetFile(path, read_dictionary=["station"]) as file:
            if columns[-1] not in file.schema_arrow.names:
                continue
            table = file.read([*_KEYS.names, *columns], use_threads=False)
        table = table.rename_columns([*_KEYS.names, "value", "days", *detail]).drop_null()
        table = table.filter(table["days"].to_numpy() > 0)
        if len(table):
            arrays = {suffix: _numbers(table[suffix].combine_chunks()) for suffix in detail}
            yield table.drop_columns(list(detail)).to_pandas(use_threads=False), arrays


def _numbers(column: pa.Array) -> np.ndarray:
    if column.type != _EACH_DAY:
        return column.to_numpy()
    days = np.frombuffer(column.buffers()[1], np.float32, 31 * len(column), 124 * column.offset)
    return days.reshape(-1, 31)
