"""Bytes as text. Every reader of a user's file gets its text here."""

import io
import re

import chardet

from data_pipelines.errors import Remedy, UserError

#: Text in these is known for what it is. Any other detected encoding is a guess.
UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
# Code pages of spreadsheets on Windows. Central European and Baltic have to be stated: in a table's
# few letters, Western European text would be mistaken for them.
_CODE_PAGES = (
    *("cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256"),
    *("cp874", "cp932", "cp949", "cp950", "gb18030"),
)
_BLANK_NUMBERS = bytes.maketrans(b"0123456789,;.-", b" " * 14)
# A whole word in the capitals that the Western and Turkish code pages share. Other scripts' words
# seldom fit, and UTF-8's letters never do.
_CAPITALS = re.compile(
    rb"(?<![\w\x80-\xff])(?=[\xc0-\xdc]*+[A-Z])[A-Z\xc0-\xcf\xd1-\xdc]{2,}+(?![\w\x80-\xff])"
)


def _words(data: bytes) -> bytes:
    """A table's distinct words. The library knows prose, which has few numbers and capitals."""
    lines = dict.fromkeys(io.BytesIO(data.translate(_BLANK_NUMBERS)))
    words = b" ".join(dict.fromkeys(word for line in lines for word in line.split())) or b" "
    return _CAPITALS.sub(lambda word: word[0].decode("latin-1").lower().encode("latin-1"), words)


def decode(data: bytes, name: str, encoding: str | None = None) -> tuple[str, str]:
    """The text of the file ``name``, and its encoding. A stated ``encoding`` is strict."""
    used = (
        encoding
        or chardet.detect(
            words := _words(data),
            include_encodings=UNICODE + _CODE_PAGES,
            max_bytes=len(words) + 1,
            compat_names=False,
        )["encoding"]
    )
    if not used:
        raise UserError(f"{name} is not text, a workbook or a format that hdiv reads.")
    try:
        return data.decode(used).removeprefix("\ufeff"), used
    except UnicodeError as error:
        raise UserError(f"{name} is not text in {used}.", Remedy("encoding")) from error
