"""Bytes as text. Every reader of a user's file gets its text here."""

import chardet

from data_pipelines.errors import Remedy, UserError

#: Text in these is known for what it is. Any other detected encoding is a guess.
UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
# What spreadsheets write on Windows. Code pages for which Western European names are often
# mistaken (cp950, cp1250, cp1257, cp1258) are left out, and have to be stated.
_CODE_PAGES = ("gb18030", *(f"cp{page}" for page in (874, 932, 949, *range(1251, 1257))))


def decode(data: bytes, name: str, encoding: str | None = None) -> tuple[str, str]:
    """The text of the file ``name``, and its encoding. A stated ``encoding`` is strict."""
    used = (
        encoding
        or chardet.detect(
            data,
            include_encodings=UNICODE + _CODE_PAGES,
            max_bytes=len(data) + 1,
            compat_names=False,
        )["encoding"]
    )
    if not used:
        raise UserError(f"{name} is not text, a workbook or a format that hdiv reads.")
    try:
        return data.decode(used).removeprefix("\ufeff"), used
    except UnicodeError as error:
        raise UserError(f"{name} is not text in {used}.", Remedy("encoding")) from error
