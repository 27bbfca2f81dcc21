"""The rows of a FAOSTAT file, one at a time, from CSV, gzip, a bulk zip or a workbook."""

import codecs
import csv
import gzip
import io
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import IO, cast

from data_pipelines import limits
from data_pipelines.errors import UserError
from data_pipelines.faostat.layout import is_heading
from data_pipelines.files.guards.spreadsheet import sheets_as_text

_MAX_LINE = 100_000
_TITLE_ROWS = 30
_DELIMITERS = ",;\t|"
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"


class NotFaostat(UserError):
    """The file has no FAOSTAT heading."""


@dataclass
class Sheet:
    """A table's heading and its numbered rows. The ``delimiter`` is empty for a workbook."""

    heading: list[str]
    rows: Iterator[tuple[int, list[str]]]
    delimiter: str = ""
    flag_meanings: dict[str, str] = field(default_factory=dict)


# FAO changed from Latin-1 to UTF-8 in 2024. Bytes that are not UTF-8 are read the earlier way,
# as they come, so that a large file needs one pass.
def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("faostat-1252", _as_windows_1252)


def _lines(stream: IO[bytes], name: str) -> Iterator[str]:
    start = stream.read(2)
    stream.seek(0)
    encoding = "utf-16" if start in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE) else "utf-8-sig"
    text = io.TextIOWrapper(stream, encoding, errors="faostat-1252")
    size = 0
    while line := text.readline(_MAX_LINE):
        size += len(line)
        if size > limits.MAX_FAOSTAT_BYTES:
            raise UserError(
                f"{name} expands past the limit of {limits.MAX_FAOSTAT_BYTES / 1e9:g} GB."
            )
        yield line.rstrip("\n")


def _split(line: str, delimiter: str) -> list[str]:
    """Lines are parsed alone, so that a stray quote in a note cannot swallow the next row."""
    return next(csv.reader((line,), delimiter=delimiter, skipinitialspace=True))


def _text_sheet(stream: IO[bytes], name: str) -> Sheet | None:
    lines = enumerate(_lines(stream, name), start=1)
    for _, line in islice(lines, _TITLE_ROWS):
        for delimiter in _DELIMITERS:
            if is_heading(heading := _split(line, delimiter)):
                return Sheet(heading, ((n, _split(row, delimiter)) for n, row in lines), delimiter)
    return None


def _workbook_sheets(path: Path) -> Iterator[Sheet | None]:
    for _, _, cells in sheets_as_text(path.read_bytes(), path.name):
        rows = enumerate(cells, start=1)
        heading = next((row for _, row in islice(rows, _TITLE_ROWS) if is_heading(row)), None)
        yield Sheet(heading, rows) if heading else None


def _zip_sheets(archive: zipfile.ZipFile) -> Iterator[Sheet | None]:
    names = [name for name in archive.namelist() if name.lower().endswith(".csv")]
    meanings = {}
    for name in names:
        if name.lower().endswith(("flags.csv", "symboles.csv")):
            rows = csv.reader(_lines(archive.open(name), name), skipinitialspace=True)
            meanings = {row[0].strip(): row[1] for row in rows if len(row) > 1}
    for name in names:
        if "_NOFLAG" in name and name.replace("_NOFLAG", "") in names:
            continue
        if sheet := _text_sheet(archive.open(name), name):
            sheet.flag_meanings = meanings
            yield sheet


def _only(sheets: Iterable[Sheet | None], path: Path) -> Sheet:
    found = list(islice(filter(None, sheets), 2))
    if not found:
        raise NotFaostat(
            f"{path.name} is not a FAOSTAT table: no row has the headings Area, Item and Element. "
            "Use a bulk file or a CSV export from FAO's website."
        )
    if len(found) > 1:
        raise UserError(f"{path.name} holds several FAOSTAT tables. Give them one at a time.")
    return found[0]


@contextmanager
def open_sheet(path: Path) -> Iterator[Sheet]:
    """The one FAOSTAT table in a file, which is recognised by its content."""
    if not path.is_file():
        raise UserError(f"There is no file {path}.")
    try:
        with path.open("rb") as stream:
            magic = stream.read(4)
            stream.seek(0)
            if magic == _OLD_EXCEL:
                yield _only(_workbook_sheets(path), path)
            elif magic == b"PK\x03\x04":
                archive = zipfile.ZipFile(stream)
                workbook = {"xl/workbook.xml", "content.xml"} & set(archive.namelist())
                yield _only(_workbook_sheets(path) if workbook else _zip_sheets(archive), path)
            elif magic.startswith(b"\x1f\x8b"):
                with gzip.open(stream) as expanded:
                    yield _only([_text_sheet(cast(IO[bytes], expanded), path.name)], path)
            else:
                yield _only([_text_sheet(stream, path.name)], path)
    except (OSError, EOFError, zlib.error, zipfile.BadZipFile, csv.Error) as error:
        raise UserError(
            f"{path.name} is damaged or cut short, and cannot be read: {error}"
        ) from error
