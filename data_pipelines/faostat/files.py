"""The FAOSTAT table in a file, a part at a time: FAO's whole production table is about 600 MB."""

import csv
import mmap
import re
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from data_pipelines import limits
from data_pipelines.errors import UserError
from data_pipelines.faostat.layout import is_heading
from data_pipelines.files.archives import Member, is_workbook, members_of
from data_pipelines.files.sheets import Sheet, read_sheets
from data_pipelines.files.text import decode

PART_BYTES = 6 * limits.MB
_MOST_FILES = 20  # a bulk zip has under ten


@dataclass(frozen=True)
class Table:
    """Where the table is, its heading, and what the flag file beside it says."""

    member: Member
    heading: Sheet
    flag_meanings: dict[str, str]


def _headings(member: Member) -> list[Sheet]:
    """The FAOSTAT headings in a file, without their rows."""
    try:
        sheets = read_sheets(member.head(), is_heading, rows=int(is_workbook(member)))
    except UserError:
        return []
    return [sheet for sheet in sheets if is_heading(sheet.header)]


def _flag_meanings(member: Member) -> dict[str, str]:
    sheets = read_sheets(member, len, header_rows={"": 1}, loose=True)
    return {flag.strip(): "".join(text) for one in sheets for flag, *text in one.cells.to_numpy()}


def find_table(path: Path) -> Table:
    """The one FAOSTAT table in a file or an archive, which is recognised by its content."""
    if not path.is_file():
        raise UserError(f"There is no file {path}.")
    found, meanings = [], {}
    with closing(members_of(path)) as members:
        for member in islice(members, _MOST_FILES):
            if not isinstance(member, Member):
                raise UserError(member.message)
            if member.name != path.name and re.search(r"(?i)(flags|symboles)\.csv$", member.name):
                meanings = _flag_meanings(member)
            found += [(member, heading) for heading in _headings(member)]
    flagged = {member.name for member, _ in found if "_NOFLAG" not in member.name}
    found = [(m, heading) for m, heading in found if m.name in flagged or not flagged]
    if not found:
        raise UserError(
            f"{path.name} is not a FAOSTAT table: no row has the headings Area, Item and Element. "
            "Use a bulk file or a CSV export from FAO's website."
        )
    if len(found) > 1:
        raise UserError(f"{path.name} holds several FAOSTAT tables. Give them one at a time.")
    if len(found[0][0].data) > (most := limits.MAX_FAOSTAT_BYTES):
        raise UserError(f"{path.name} expands past the limit of {most / 1e9:g} GB.")
    return Table(*found[0], meanings)


def _pieces(data: bytes | mmap.mmap, is_wide_text: bool) -> Iterator[bytes]:
    """Whole lines. UTF-16, which only a spreadsheet writes, is not cut."""
    start = 0
    while start < len(data):
        end = 0 if is_wide_text else data.find(b"\n", start + PART_BYTES) + 1
        yield data[start : end or None]
        start = end or len(data)
        if isinstance(data, mmap.mmap) and hasattr(mmap, "MADV_DONTNEED"):
            data.madvise(mmap.MADV_DONTNEED)


def parts(table: Table, *, ends_with_note: bool) -> Iterator[tuple[Sheet, int | None]]:
    """The rows under their numbers in the file. The last part of a text has its last row's width.

    FAO does not escape quotation marks in its notes, so a note that has any is emptied.
    """
    member, heading = table.member, table.heading
    if is_workbook(member):
        sheets = read_sheets(member, is_heading)
        yield from ((sheet, None) for sheet in sheets if sheet.title == heading.title)
        return
    mark = heading.delimiter or ","
    bad_note = re.compile(rf'[{mark}]"[^"\r\n]*+(?:"[^{mark}\r\n][^\r\n]*+|(?!"))')
    pieces = _pieces(member.data, b"\0" in member.data[:100])
    rows_before, header_row, top, left = 0, len(heading.above) + 1, "", len(member.data)
    for piece in pieces:
        limits.checkpoint()
        text, left = decode(piece, member.name)[0], left - len(piece)
        text = bad_note.sub(mark, text) if ends_with_note else text
        name = f"{member.name}, counting from row {rows_before + 1}" if top else member.name
        part = Member(name, (top + text).encode())
        (sheet,) = read_sheets(part, is_heading, encoding="utf-8", header_rows={"": header_row})
        sheet.origin, sheet.cells.index = member.name, sheet.cells.index + rows_before
        last = csv.reader(text[-100_000:].rstrip("\r\n").splitlines()[-1:], delimiter=mark)
        yield sheet, None if left else len(next(last, []))
        rows_before += len(sheet.cells) + header_row - 1
        header_row, top = 1, mark.join(f'"{cell}"' for cell in heading.header) + "\n"
