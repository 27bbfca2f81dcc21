"""NOAA's CSV files: fast as NOAA writes them, and still right after a spreadsheet saved them."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from data_pipelines.errors import UserError
from data_pipelines.files.archives import Member
from data_pipelines.files.numbers import read_numbers
from data_pipelines.files.sheets import read_sheets
from data_pipelines.ingest.file_head import noaa_header, noaa_header_score, noaa_spelling
from data_pipelines.ingest.records import Reading, Step
from data_pipelines.ingest.table.dates import read_date_column
from data_pipelines.ingest.table.rows import drop_other_rows

POSITION = {"LATITUDE": "lat", "LONGITUDE": "lon", "ELEVATION": "elevation"}
NAMES = ("NAME", "STATION_NAME")
TEXT = pa.dictionary(pa.int32(), pa.string())
_BLANKS = ["unknown", *(" " * width for width in range(9))]
_ISO_DATES: dict[Step, str] = {"day": r"\d{4}-\d\d-\d\d", "month": r"\d{4}-\d\d", "year": r"\d{4}"}
_LARGEST_NUMBER = 100_000


@dataclass
class Fields:
    """Columns by header in capitals. Those that the file lacks are absent.

    ``step`` and ``dates`` come from the column DATE, if it was asked for.
    """

    header: list[str]
    texts: dict[str, pd.Categorical]
    numbers: dict[str, np.ndarray]
    step: Step = "day"
    dates: np.ndarray = field(default_factory=lambda: np.empty(0))


def read_fields(
    member: Member, reading: Reading, texts: Sequence[str], numbers: Sequence[str]
) -> Fields:
    """The named columns of a table."""
    try:
        return _as_published(member, texts, numbers)
    except (ValueError, pa.ArrowException) as error:
        if member.is_joined:
            raise UserError(f"{member.name} is not as NOAA writes it.") from error
    return _as_saved(member, reading, texts, numbers)


def _as_published(member: Member, texts: Sequence[str], numbers: Sequence[str]) -> Fields:
    header = noaa_header(member.first_line)
    if not header:
        raise ValueError("the header is not the first line")
    types = dict.fromkeys(texts, TEXT) | dict.fromkeys(numbers, pa.float64())
    table = pyarrow.csv.read_csv(
        pa.BufferReader(pa.py_buffer(member.data)),
        pyarrow.csv.ReadOptions(column_names=header, skip_rows=1, use_threads=False),
        convert_options=pyarrow.csv.ConvertOptions(
            column_types=types,
            include_columns=[name for name in types if name in header],
            null_values=_BLANKS,
        ),
    )
    if not len(table):
        raise ValueError("there are no rows")
    fields = Fields(
        header,
        {name: categorical(table[name].combine_chunks()) for name in texts if name in header},
        {name: table[name].to_numpy() for name in numbers if name in header},
    )
    if any(np.isinf(values).any() for values in fields.numbers.values()):
        raise ValueError("a number is infinite")
    if "STATION" in fields.texts and "" in fields.texts["STATION"].categories:
        raise ValueError("a row has no station")
    if (dates := fields.texts.get("DATE")) is not None:
        steps = [s for s, form in _ISO_DATES.items() if dates.categories.str.fullmatch(form).all()]
        if not steps:
            raise ValueError("dates are not ISO dates")
        fields.step = steps[0]
        fields.dates = dates.categories.to_numpy(str).astype("datetime64[D]")[dates.codes]
    return fields


def categorical(column: pa.DictionaryArray) -> pd.Categorical:
    """Arrow's encoded texts as pandas's, trimmed."""
    merged, texts = pd.factorize(column.dictionary.to_pandas().str.strip())
    return pd.Categorical.from_codes(merged[column.indices.to_numpy()], texts, validate=False)


def _as_saved(
    member: Member, reading: Reading, texts: Sequence[str], numbers: Sequence[str]
) -> Fields:
    sheets = read_sheets(member, noaa_header_score, encoding=reading.options.encoding)
    sheet = max(sheets, key=lambda sheet: noaa_header_score(sheet.header))
    reading.log.note_encoding(sheet)
    at = {name: position for position, name in enumerate(noaa_spelling(sheet.header))}
    known = {"date": at["DATE"]} if "DATE" in at else {"station": 0}
    drop_other_rows(sheet, known, at.get("STATION", at.get("ID")), reading.log)
    if sheet.cells.empty:
        raise UserError(f"{sheet.origin} has a header but no rows of data.")
    largest = {
        at[n]: 360.0 if n[:3] in ("LAT", "LON") else _LARGEST_NUMBER for n in numbers if n in at
    }
    read = read_numbers(sheet, largest, reading.options.decimal)
    fields = Fields(
        list(at),
        {name: sheet.text(at[name]) for name in texts if name in at},
        {name: read[at[name]] for name in numbers if name in at},
    )
    if "DATE" in fields.texts:
        fields.step, fields.dates = read_date_column(sheet, at["DATE"], reading)
    return fields


def where_text(column: pd.Categorical, pattern: str) -> np.ndarray:
    """Which rows hold a text that matches the whole pattern."""
    return np.asarray(column.categories.str.fullmatch(pattern), bool)[column.codes]


def stations_of(fields: Fields) -> tuple[pd.DataFrame, np.ndarray]:
    """The stations of a table, each as its last row describes it, and each row's station."""
    column = fields.texts["STATION"]
    codes = column.codes.astype(np.int32)
    last_row = np.zeros(len(column.categories), int)
    np.maximum.at(last_row, codes, np.arange(len(codes)))
    stations = pd.DataFrame({"station": column.categories})
    for header, name in POSITION.items():
        if header in fields.numbers:
            stations[name] = fields.numbers[header][last_row]
    for header in set(NAMES) & set(fields.texts):
        # NOAA ends a name with the FIPS country, after the state in the USA: "BRANSON, MO US".
        names = pd.Series(fields.texts[header][last_row]).astype("str")
        parts = names.str.normalize("NFC").str.extract(
            r"(?s)^(.*?)(?:, (?:[A-Z]{2} )?([A-Z]{2}))?$"
        )
        stations["name"], stations["fips"] = parts[0], parts[1]
    return stations, codes
