"""GHCN-Daily with one observation after another: ``.dly`` files and the long CSV."""

import re
from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from data_pipelines.errors import UserError
from data_pipelines.files.archives import MEBIBYTE, Member
from data_pipelines.ingest.log import Log
from data_pipelines.ingest.noaa_sources import GHCN_DAILY
from data_pipelines.ingest.readers.fixed_width import FixedWidth
from data_pipelines.ingest.readers.noaa_tables import TEXT, categorical, read_fields, where_text
from data_pipelines.ingest.records import Reader, Reading, Records, calendar_dates
from data_pipelines.ingest.units import convert

# Element: variable, unit as stored. MDPR, the rain of several days together, is not among them.
ELEMENTS = {
    "TAVG": ("temperature", "0.1 °C"),
    "TMAX": ("temperature_max", "0.1 °C"),
    "TMIN": ("temperature_min", "0.1 °C"),
    "ADPT": ("dew_point", "0.1 °C"),
    "RHAV": ("humidity", "%"),
    "AWND": ("wind_speed", "0.1 m/s"),
    "PRCP": ("precipitation", "0.1 mm"),
    "TSUN": ("sunshine_hours", "minutes"),
}
MISSING = -9999
STATION_ID = r"[A-Z]{2}[A-Z0-9][A-Za-z0-9_\-]{8}"
LONG_COLUMNS = ["ID", "DATE", "ELEMENT", "DATA_VALUE", "M_FLAG", "Q_FLAG", "S_FLAG", "OBS_TIME"]
_DLY_WIDTH, _DLY_FIRST_DAY, _DLY_DAY_WIDTH = 269, 22, 8
_RAIN = list(ELEMENTS).index("PRCP")
_OBSERVATIONS_AT_ONCE = 2_000_000


def flagged(
    failed: np.ndarray,
    presumed_zero: np.ndarray,
    zero_from_gsod: np.ndarray,
    place: Callable[[int], str],
    log: Log,
) -> np.ndarray:
    """Which observations to drop, given masks made from their quality, measurement and source."""
    log.drop_where(failed, "value", "failed one of NOAA's quality checks", place)
    reason = "was missing, and only presumed by NOAA to be zero"
    log.drop_where(presumed_zero & ~failed, "value", reason, place)
    if zero_from_gsod.any():
        reason = "a dry day was copied from GSOD, where a zero can stand for no report"
        log.note("value", reason, place(int(zero_from_gsod.argmax())), int(zero_from_gsod.sum()))
    return failed | presumed_zero


def _usable(
    station: pd.Categorical,
    dates: np.ndarray,
    element: np.ndarray,
    value: np.ndarray,
    flags: tuple[np.ndarray, np.ndarray, np.ndarray],
    log: Log,
) -> pd.DataFrame:
    """The observations that count. ``flags`` mark failed, presumed zero and copied from GSOD."""
    wanted = (element >= 0) & (value != MISSING) & ~np.isnan(value)

    def place(row: int) -> str:
        return f"station {station[row]}, {dates[row]}"

    log.drop_where(wanted & np.isnat(dates), "value", "the calendar has no such day", place)
    wanted &= ~np.isnat(dates)
    failed, presumed_zero, from_gsod = (flag & wanted for flag in flags)
    dry = (element == _RAIN) & (value == 0)
    wanted &= ~flagged(failed, presumed_zero, from_gsod & dry, place, log)
    return pd.DataFrame(
        {
            "station": station[wanted],
            "day": dates[wanted].astype(np.int32),
            "element": element[wanted].astype(np.int8),
            "value": value[wanted].astype(np.float32),
        }
    )


def _element_numbers(elements: pd.Categorical) -> np.ndarray:
    """Each row's position in ``ELEMENTS``, or −1."""
    return pd.Index(list(ELEMENTS)).get_indexer(elements.categories)[elements.codes]


def _side_by_side(parts: list[pd.DataFrame], origin: str) -> Iterator[Records]:
    """One row for each station and day, for a bounded number of stations at a time."""
    ids = pd.Index(sorted(set().union(*(part["station"].cat.categories for part in parts))))
    for part in parts:
        part["station"] = part["station"].cat.set_categories(ids).cat.codes
    stations = pd.DataFrame({"station": ids, "fips": ids.str[:2]})
    groups = -(-sum(map(len, parts)) // _OBSERVATIONS_AT_ONCE)
    for group in range(groups):
        table = pd.concat([part[part["station"].to_numpy(int) % groups == group] for part in parts])
        codes, days, element = (table[name].to_numpy(int) for name in ("station", "day", "element"))
        keys = (codes << 32) + days
        # A repeated observation gets a row of its own, so that it is checked as a duplicate.
        repeated = pd.Index(keys * len(ELEMENTS) + element).duplicated()
        _, first, rows = np.unique(keys, return_index=True, return_inverse=True)
        rows[repeated] = len(first) + np.arange(repeated.sum())
        first = np.r_[first, np.flatnonzero(repeated)]
        wide = np.full((len(ELEMENTS), len(first)), np.nan)
        wide[element, rows] = table["value"].to_numpy()
        values = {
            name: convert(column, name, unit)
            for column, (name, unit) in zip(wide, ELEMENTS.values(), strict=True)
            if not np.isnan(column).all()
        }
        dates = days[first].astype("datetime64[D]")
        yield Records("day", stations, codes[first], dates, values, origin, offer_midpoint=True)


def _read_dly(member: Member, reading: Reading) -> Iterator[Records]:
    # Editors strip the three blank flags at the end of a line.
    lines = FixedWidth(member, _DLY_WIDTH, _DLY_WIDTH - 3)
    lines.keep(_element_numbers(lines.text(18, 21)) >= 0)
    if not len(lines.characters):
        raise UserError(f"{member.name} has none of the elements {', '.join(ELEMENTS)}.")
    year, month = (lines.numbers(*span).astype(int)[:, None] for span in ((12, 15), (16, 17)))
    dates = calendar_dates(year, month, np.arange(1, 32)).ravel()
    value = lines.numbers(_DLY_FIRST_DAY, _DLY_FIRST_DAY + 4, repeats=31, stride=_DLY_DAY_WIDTH)
    slots = lines.characters[:, _DLY_FIRST_DAY - 1 :].reshape(-1, _DLY_DAY_WIDTH)
    flags = (slots[:, 6] != ord(" "), slots[:, 5] == ord("P"), slots[:, 7] == ord("S"))
    station, element = lines.text(1, 11).repeat(31), _element_numbers(lines.text(18, 21)).repeat(31)
    yield from _side_by_side(
        [_usable(station, dates, element, value, flags, reading.log)], member.name
    )


def _from_columns(
    texts: dict[str, pd.Categorical], dates: np.ndarray, value: np.ndarray, log: Log
) -> pd.DataFrame:
    flags = (
        where_text(texts["Q_FLAG"], ".+"),
        where_text(texts["M_FLAG"], "P"),
        where_text(texts["S_FLAG"], "S"),
    )
    return _usable(texts["ID"], dates, _element_numbers(texts["ELEMENT"]), value, flags, log)


def _stream_long(member: Member, log: Log) -> list[pd.DataFrame]:
    """The file in blocks, since one year of the world is over a gigabyte."""
    header = [name.upper() for name in re.findall(r"\w+", member.first_line.decode("latin-1"))]
    has_header = "ELEMENT" in header
    types = dict.fromkeys(LONG_COLUMNS[:-1], TEXT) | {
        "DATE": pa.int32(),
        "DATA_VALUE": pa.float64(),
    }
    blocks = pyarrow.csv.open_csv(
        pa.BufferReader(pa.py_buffer(member.data)),
        pyarrow.csv.ReadOptions(
            column_names=header if has_header else LONG_COLUMNS,
            skip_rows=int(has_header),
            block_size=16 * MEBIBYTE,
            use_threads=False,
        ),
        convert_options=pyarrow.csv.ConvertOptions(column_types=types, include_columns=list(types)),
    )
    parts = []
    for block in blocks:
        texts = {name: categorical(block[name]) for name in types if types[name] == TEXT}
        numbers, rows = np.unique(block["DATE"].fill_null(0).to_numpy(), return_inverse=True)
        dates = calendar_dates(numbers // 10000, numbers // 100 % 100, numbers % 100)[rows]
        value = block["DATA_VALUE"].to_numpy(zero_copy_only=False)
        parts.append(_from_columns(texts, dates, value, log))
    return parts


def _read_long(member: Member, reading: Reading) -> Iterator[Records]:
    log = Log()
    try:
        parts = _stream_long(member, log)
        reading.log.extend(log.rows())
    except pa.ArrowException as error:
        if _LONG_LINE.match(member.first_line):
            raise UserError(f"{member.name} has a damaged line: {error}") from error
        fields = read_fields(
            member, reading, [*LONG_COLUMNS[:3], *LONG_COLUMNS[4:7]], ["DATA_VALUE"]
        )
        parts = [
            _from_columns(fields.texts, fields.dates, fields.numbers["DATA_VALUE"], reading.log)
        ]
    yield from _side_by_side(parts, member.name)


_START = rf"(?:\xef\xbb\xbf)?{STATION_ID}"
_DLY_LINE = re.compile(rf"{_START}\d{{6}}[A-Z]\w{{3}}[ \-\d]{{5}}".encode())
_LONG_LINE = re.compile(rf"{_START},\d{{8}},[A-Z]\w{{3}},".encode())

DLY = Reader(
    "NOAA GHCN-Daily (.dly)",
    lambda head: bool(_DLY_LINE.match(head.first_line)),
    _read_dly,
    GHCN_DAILY,
    header_lines=0,
)
LONG = Reader(
    "NOAA GHCN-Daily (long)",
    lambda head: bool(_LONG_LINE.match(head.first_line)) or head.has(*LONG_COLUMNS[:-1]),
    _read_long,
    GHCN_DAILY,
)
