"""What a reader may look at to recognise its format."""

import csv
import io
import re
from collections.abc import Iterable
from functools import cached_property, lru_cache

from data_pipelines.errors import UserError
from data_pipelines.files.archives import HEAD_BYTES, Member
from data_pipelines.files.sheets import read_sheets
from data_pipelines.limits import OutOfTime

# NOAA's tables all have at least two of these headers.
_NOAA_HEADERS = {"STATION", "DATE", "ID", "ELEMENT", "USAF", "WBAN", "GHCN_ID", "LATITUDE"}


def noaa_spelling(header: Iterable[str]) -> list[str]:
    """Headers in capitals, with underscores between their words."""
    return ["_".join(cell.upper().split()) for cell in header]


def noaa_header_score(row: list[str]) -> int:
    """How much a row looks like the header of one of NOAA's tables."""
    return len(_NOAA_HEADERS.intersection(noaa_spelling(row)))


def _csv_rows(data: bytes) -> Iterable[list[str]]:
    return csv.reader(io.StringIO(data.decode("utf-8-sig", errors="replace"), newline=""))


@lru_cache(maxsize=64)
def noaa_header(line: bytes) -> list[str]:
    """The cells of a line of CSV if it is such a header, which thousands of files may share."""
    header = noaa_spelling(next(iter(_csv_rows(line)), []))
    return header if noaa_header_score(header) >= 2 else []


class FileHead:
    """The start of a file, as bytes and as a table."""

    def __init__(self, member: Member) -> None:
        self._member = member
        self.first_line = member.first_line

    @cached_property
    def first_row(self) -> dict[str, str]:
        """The cells of the first row of data, by their headers in NOAA's spelling."""
        header = noaa_header(self.first_line)
        if header:
            rows = _csv_rows(self._member.data[len(self.first_line) : HEAD_BYTES // 4])
        else:
            header, rows = self._from_sheet()
        # An id or a date has digits, which a row of units or a note lacks.
        row = next((row for row in rows if re.search(r"\d\d", "".join(row[:6]))), [])
        return dict.fromkeys(header, "") | dict(zip(header, map(str.strip, row), strict=False))

    def has(self, *headers: str) -> bool:
        """Whether the file is a table with all these headers."""
        present = noaa_header(self.first_line) or self.first_row
        return all(header in present for header in headers)

    def _from_sheet(self) -> tuple[list[str], Iterable[list[str]]]:
        try:
            sheets = read_sheets(self._member.head(), noaa_header_score, rows=5)
        except OutOfTime:
            raise
        except UserError:
            return [], []
        if not sheets:
            return [], []
        sheet = max(sheets, key=lambda sheet: noaa_header_score(sheet.header))
        return noaa_spelling(sheet.header), sheet.cells.astype("str").to_numpy().tolist()
